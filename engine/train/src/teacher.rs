//! A UCI engine that labels positions.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow, ensure};
use cozy_chess::{Board, Move, util::parse_uci_move};
use ferric_process::{Failure, Process};

/// The score that stands for any forced mate, in centipawns.
pub const MATE: i16 = 10_000;

/// The longest wait for any one answer. It only catches a hang: most searches take milliseconds.
const PATIENCE: Duration = Duration::from_secs(300);

/// What a teacher thinks of one move.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// The move.
    pub first: Move,
    /// The reply that it expects, if it names one.
    pub reply: Option<Move>,
    /// Centipawns for the side to move.
    pub score: i16,
}

/// A running UCI engine.
pub struct Teacher {
    process: Process,
    name: String,
    patience: Duration,
    /// When the answer to the last question is due.
    deadline: Instant,
}

impl Teacher {
    /// Starts `command`: a program and its arguments, split as a shell would. `stockfish` alone is
    /// the one that the other tools use.
    pub fn start(command: &str) -> Result<Self> {
        Self::start_with(command, PATIENCE)
    }

    fn start_with(command: &str, patience: Duration) -> Result<Self> {
        let found = match command {
            "stockfish" => ferric_command::stockfish(),
            _ => ferric_command::parse(command),
        };
        let process = found
            .and_then(|mut found| Ok(Process::start(&mut found)?))
            .with_context(|| format!("cannot start `{command}`; give --teacher a UCI engine"))?;
        let mut teacher =
            Self { process, name: command.to_owned(), patience, deadline: Instant::now() };
        teacher.send("uci\n")?;
        loop {
            let line = teacher.line()?;
            if let Some(name) = line.strip_prefix("id name ") {
                teacher.name = name.trim().to_owned();
            } else if line.trim() == "uciok" {
                break;
            }
        }
        // A small table is cleared quickly, and these searches never fill it.
        teacher.send("setoption name Hash value 1\n")?;
        Ok(teacher)
    }

    /// The name that the engine gives itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sets an option, given as `NAME=VALUE`. It becomes part of the teacher's name.
    pub fn set_option(&mut self, option: &str) -> Result<()> {
        let (name, value) = (option.split_once('=').filter(|_| !option.contains(char::is_control)))
            .with_context(|| format!("{option:?} is not of the form NAME=VALUE"))?;
        self.name = format!("{} with {option}", self.name);
        self.send(&format!("setoption name {name} value {value}\n"))
    }

    /// Asks for this many lines in each answer. An engine without `MultiPV` gives one.
    pub fn set_lines(&mut self, lines: u8) -> Result<()> {
        self.send(&format!("setoption name MultiPV value {lines}\n"))
    }

    /// Makes the next answers independent of the earlier ones.
    pub fn new_game(&mut self) -> Result<()> {
        self.send("ucinewgame\nisready\n")?;
        while self.line()?.trim() != "readyok" {}
        Ok(())
    }

    /// Searches `board`, which has a legal move, to `depth`. The best line comes first.
    pub fn judge(&mut self, board: &Board, depth: u8) -> Result<Vec<Line>> {
        self.send(&format!("position fen {board}\ngo depth {depth}\n"))?;
        let mut lines = BTreeMap::new();
        loop {
            let text = self.line()?;
            if text.starts_with("bestmove") {
                ensure!(
                    lines.contains_key(&1),
                    "{} gave no score with a legal move in {board}",
                    self.name
                );
                return Ok(lines.into_values().collect());
            }
            lines.extend(line_in(&text, board));
        }
    }

    fn send(&mut self, text: &str) -> Result<()> {
        self.deadline = Instant::now() + self.patience;
        self.process.send(text).map_err(|failure| self.explain(failure))
    }

    fn line(&mut self) -> Result<String> {
        let line = self.process.read_line(self.deadline).map(String::from);
        line.map_err(|failure| self.explain(failure))
    }

    fn explain(&self, failure: Failure) -> Error {
        let Self { name, patience, .. } = self;
        match failure {
            Failure::Crashed(how) => {
                anyhow!("{name} ended without an answer ({how}); is it a UCI engine?")
            }
            Failure::Hung => anyhow!(
                "{name} gave no answer in {patience:?}; check that it is a UCI engine, or lower --depth"
            ),
            other => anyhow!("{name} {other}; is it a UCI engine?"),
        }
    }
}

impl Drop for Teacher {
    fn drop(&mut self) {
        self.process.dismiss("quit\n");
    }
}

/// The line of an `info`, with its place among the others.
fn line_in(info: &str, board: &Board) -> Option<(u32, Line)> {
    let words: Vec<_> = info.split_ascii_whitespace().collect();
    let after = |key, count| words.get(words.iter().position(|&word| word == key)? + count);
    let value = after("score", 2)?.parse::<i32>().ok()?;
    let score = match *after("score", 1)? {
        "cp" => value.clamp(-i32::from(MATE), i32::from(MATE)) as i16,
        "mate" if value > 0 => MATE,
        _ => -MATE,
    };
    let first = parse_uci_move(board, after("pv", 1)?).ok().filter(|&m| board.is_legal(m))?;
    let reply = after("pv", 2).and_then(|text| text.parse().ok());
    let place = after("multipv", 1).map_or(Some(1), |place| place.parse().ok())?;
    Some((place, Line { first, reply, score }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_teacher_that_is_silent_or_never_comes_to_the_point_is_given_up() {
        for command in ["sleep 60", "yes"] {
            let error = Teacher::start_with(command, Duration::from_millis(50)).err().unwrap();
            assert!(error.to_string().contains("gave no answer in 50ms"), "{error}");
        }
    }

    #[test]
    fn scores_and_places_are_read_from_info_lines() {
        let read = |info| line_in(info, &Board::startpos()).map(|(at, line)| (at, line.score));
        assert_eq!(read("info depth 3 score cp -41 nodes 9 pv e2e4"), Some((1, -41)));
        assert_eq!(read("info multipv 2 score mate -2 pv f2f3 e7e5"), Some((2, -MATE)));
        assert_eq!(read("info score cp 99999 pv e2e4"), Some((1, MATE)));
        assert_eq!(read("info score cp 5 pv e2e5"), None);
        assert_eq!(read("info string hello"), None);
    }
}
