//! Enough of xboard's protocol, version 2, to play by the clock. It is driven in UCI's words.

use std::collections::BTreeSet;
use std::time::Instant;

use ferric_process::Process;

use super::{Answer, Declared, Engine, Failure, PATIENCE, Score};

pub(super) struct Xboard {
    /// The features that the engine switched on.
    features: BTreeSet<String>,
    /// How many plies of this game it knows. `None` before its first search.
    plies: Option<usize>,
}

/// The line that sets an option.
pub(super) fn option(name: &str, value: &str) -> String {
    match value {
        _ if name.eq_ignore_ascii_case("Hash") => format!("memory {value}\n"),
        "" => format!("option {name}\n"),
        _ => format!("option {name}={value}\n"),
    }
}

impl Xboard {
    /// Shakes hands, and notes the engine's name and options.
    pub fn greet(engine: &mut Engine) -> Result<Self, Failure> {
        engine.process.send("xboard\nprotover 2\n")?;
        let (mut features, deadline) = (BTreeSet::new(), Instant::now() + PATIENCE);
        while !features.contains("done") {
            let line = engine.process.read_line(deadline)?.into_owned();
            let words = line.strip_prefix("feature ").and_then(shlex::split).unwrap_or_default();
            for (name, value) in words.iter().filter_map(|word| word.split_once('=')) {
                let mut declare = |name: &str| {
                    engine.declared.push(Declared { name: name.into(), details: String::new() });
                };
                match (name, value) {
                    ("myname", _) => value.clone_into(&mut engine.name),
                    ("option", _) => declare(value.split(" -").next().unwrap_or(value)),
                    ("memory", "1") => declare("Hash"),
                    (_, "1") => _ = features.insert(name.to_owned()),
                    _ => {}
                }
                let verdict = if name == "san" { "rejected" } else { "accepted" };
                engine.process.send(&format!("{verdict} {name}\n"))?;
            }
        }
        Ok(Self { features, plies: None })
    }

    pub fn has(&self, feature: &str) -> bool {
        self.features.contains(feature)
    }

    /// The lines that begin a game: no pondering, and no move until one is asked for.
    pub fn new_game(&mut self) -> &'static str {
        self.plies = None;
        "new\nforce\neasy\npost\n"
    }

    /// `position` must continue the last one, by the move that this engine gave there.
    pub fn search(
        &mut self,
        process: &mut Process,
        position: &str,
        limits: &str,
        deadline: Instant,
    ) -> Result<Answer, Failure> {
        process.send(&self.request(position, limits)?)?;
        let mut answer = Answer::default();
        loop {
            let line = process.read_line(deadline)?;
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["move", word, ..] | [word @ "resign", ..] => {
                    word.clone_into(&mut answer.best_move);
                    break;
                }
                [depth, score, _time, nodes, ..] => {
                    if let (Ok(depth), Ok(score), Ok(nodes)) =
                        (depth.parse(), score.parse(), nodes.parse())
                    {
                        (answer.depth, answer.score, answer.nodes) =
                            (depth, Some(Score::Cp(score)), nodes);
                    }
                }
                _ => {}
            }
        }
        process.send("force\n")?;
        Ok(answer)
    }

    /// The moves that the engine has not seen, its clocks, and `go`.
    fn request(&mut self, position: &str, limits: &str) -> Result<String, Failure> {
        let (start, moves) = position.split_once(" moves ").unwrap_or((position, ""));
        let moves: Vec<_> = moves.split_whitespace().collect();
        let known = self.plies.replace(moves.len() + 1);
        let mut lines = String::new();
        if let (None, Some(fen)) = (known, start.strip_prefix("fen ")) {
            if !self.has("setboard") {
                return Err(Failure::Crashed("it takes no FEN; use a book of moves".into()));
            }
            lines += &format!("setboard {fen}\n");
        }
        let prefix = if self.has("usermove") { "usermove " } else { "" };
        for word in moves.iter().skip(known.unwrap_or(0)) {
            lines += &format!("{prefix}{word}\n");
        }

        let milliseconds = |key: &str| {
            let mut words = limits.split(' ').skip_while(|&word| word != key);
            words.nth(1).and_then(|word| word.parse::<u64>().ok())
        };
        let seconds = |key: &str| milliseconds(key).unwrap_or(0) as f64 / 1e3;
        let is_white = start.contains(" b ") == (moves.len() % 2 == 1);
        let [own, increment, other] =
            if is_white { ["wtime", "winc", "btime"] } else { ["btime", "binc", "wtime"] };
        if let Some((own, other)) = milliseconds(own).zip(milliseconds(other)) {
            if known.is_none() {
                let base = own.div_ceil(1000);
                lines +=
                    &format!("level 0 {}:{:02} {}\n", base / 60, base % 60, seconds(increment));
            }
            lines += &format!("time {}\notim {}\n", own / 10, other / 10);
        } else {
            lines += &format!("st {}\n", seconds("movetime"));
        }
        Ok(lines + "go\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_move_is_sent_once_with_the_movers_clock_first() {
        let features = ["setboard", "usermove"].map(str::to_owned).into();
        let mut xboard = Xboard { features, plies: None };
        let clocks = "wtime 90000 btime 120000 winc 500 binc 1000";
        assert_eq!(
            xboard.request("startpos moves e2e4", clocks).unwrap(),
            "usermove e2e4\nlevel 0 2:00 1\ntime 12000\notim 9000\ngo\n"
        );
        assert_eq!(
            xboard.request("startpos moves e2e4 e7e5 g1f3", "movetime 250").unwrap(),
            "usermove g1f3\nst 0.25\ngo\n"
        );
        xboard.new_game();
        assert_eq!(
            xboard.request("fen 4k3/8/8/8/8/8/4P3/4K3 b - - 0 1 moves e8e7", clocks).unwrap(),
            "setboard 4k3/8/8/8/8/8/4P3/4K3 b - - 0 1\nusermove e8e7\nlevel 0 1:30 0.5\n\
             time 9000\notim 12000\ngo\n"
        );
    }
}
