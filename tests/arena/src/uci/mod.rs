//! A small blocking UCI client, which can also play an xboard engine by the clock.
//!
//! ```no_run
//! use ferric_arena::uci::{Engine, EngineCommand};
//! use std::time::Duration;
//!
//! let mut engine = Engine::start(&EngineCommand::parse("stockfish")?.option("Hash", 16))?;
//! engine.new_game()?;
//! let answer = engine.search("startpos moves e2e4", "nodes 300", Duration::from_secs(10))?;
//! println!("{} {:?}", answer.best_move, answer.score);
//! # anyhow::Ok(())
//! ```

mod command;
mod xboard;

use std::fmt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
pub use ferric_process::Failure;
use ferric_process::Process;
use serde::{Deserialize, Serialize};

pub use command::EngineCommand;
use xboard::Xboard;

/// How long an engine may take over anything that is not a search.
const PATIENCE: Duration = Duration::from_secs(20);

/// Makes Ctrl-C and SIGTERM end every engine, even a hung one, and then this program. Without it,
/// engines end when they find their input closed.
pub fn end_engines_on_interrupt() {
    // This fails where a signal is ignored, as under nohup; that choice stands.
    let _ = ctrlc::try_set_handler(|| ferric_process::end_all_and_exit(130));
}

/// A search's score, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// Hundredths of a pawn.
    Cp(i32),
    /// Moves to mate; zero or less when the side to move is mated.
    Mate(i32),
}

impl Score {
    /// The score in hundredths of a pawn, with any mate as ±30,000.
    pub fn centipawns(self) -> i32 {
        match self {
            Self::Cp(cp) => cp,
            Self::Mate(1..) => 30_000,
            Self::Mate(_) => -30_000,
        }
    }

    /// Reads what [`fmt::Display`] writes.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        match text.split_once('M') {
            Some((sign, moves)) => format!("{sign}{moves}").parse().ok().map(Self::Mate),
            None => Some(Self::Cp((text.parse::<f64>().ok()? * 100.0).round() as i32)),
        }
    }
}

/// As PGN comments give it: `+0.35`, `-M3`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Cp(cp) => write!(f, "{:+.2}", f64::from(cp) / 100.0),
            Self::Mate(moves @ 1..) => write!(f, "+M{moves}"),
            Self::Mate(moves) => write!(f, "-M{}", moves.unsigned_abs()),
        }
    }
}

/// What a search printed: its move, and the last score, depth and node count before it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The word after `bestmove`, unchecked.
    pub best_move: String,
    /// The last score.
    pub score: Option<Score>,
    /// The last depth, or 0.
    pub depth: u32,
    /// The last node count, or 0.
    pub nodes: u64,
    /// The last nodes and milliseconds that one line gave together.
    pub timed_nodes: Option<(u64, u64)>,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = self.score.map_or("no score".into(), |score| score.to_string());
        write!(f, "{} ({score}, {} nodes)", self.best_move, self.nodes)
    }
}

impl Answer {
    /// Whether move, score and nodes agree.
    pub(crate) fn is_same_search(&self, other: &Self) -> bool {
        (&self.best_move, self.score, self.nodes) == (&other.best_move, other.score, other.nodes)
    }

    /// Takes in a line of a search's output, and tells whether it was the last.
    pub(crate) fn read(&mut self, line: &str) -> bool {
        let mut words = line.split_ascii_whitespace();
        match words.next() {
            Some("bestmove") => {
                self.best_move = words.next().unwrap_or_default().to_owned();
                return true;
            }
            Some("info") => self.read_info(words),
            _ => {}
        }
        false
    }

    fn read_info<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) {
        fn number<T: std::str::FromStr>(word: Option<&str>) -> Option<T> {
            word?.parse().ok()
        }
        let (mut nodes, mut time) = (None, None);
        while let Some(word) = words.next() {
            match word {
                "depth" => self.depth = number(words.next()).unwrap_or(self.depth),
                "nodes" => nodes = number(words.next()),
                "time" => time = number(words.next()),
                "cp" => self.score = number(words.next()).map(Score::Cp).or(self.score),
                "mate" => self.score = number(words.next()).map(Score::Mate).or(self.score),
                "multipv" if words.next() != Some("1") => return,
                "string" => break,
                _ => {}
            }
        }
        self.nodes = nodes.unwrap_or(self.nodes);
        self.timed_nodes = nodes.zip(time).or(self.timed_nodes);
    }
}

/// An option as the engine declared it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Declared {
    pub name: String,
    /// The rest of the line, from `type` on.
    pub details: String,
}

impl Declared {
    /// `None` for a button.
    pub fn default_value(&self) -> Option<String> {
        let mut words = self.details.split(' ').skip_while(|&word| word != "default");
        words.next()?;
        let is_string = self.details.starts_with("type string");
        let value = words.take_while(|word| is_string || !["min", "max", "var"].contains(word));
        Some(value.collect::<Vec<_>>().join(" "))
    }
}

/// A running engine. Dropping it ends the process.
pub struct Engine {
    process: Process,
    name: String,
    declared: Vec<Declared>,
    /// `None` for a UCI engine.
    xboard: Option<Xboard>,
}

impl Engine {
    /// Starts the engine, shakes hands and sets its options. An option that it lacks is an error,
    /// since a misspelt one would spoil a measurement silently.
    pub fn start(command: &EngineCommand) -> anyhow::Result<Self> {
        let process = Process::start_apart(command.to_command().stderr(Stdio::null()))
            .with_context(|| format!("cannot run `{command}`; give the path of a UCI engine"))?;
        let mut engine =
            Self { process, name: command.file_name(), declared: Vec::new(), xboard: None };
        let kind = if command.is_xboard() { "an xboard" } else { "a UCI" };
        let refusal = |failure| {
            anyhow::anyhow!("`{command}` {failure} on starting; check that it is {kind} engine")
        };
        if command.is_xboard() {
            engine.xboard = Some(Xboard::greet(&mut engine).map_err(refusal)?);
        } else {
            engine.greet().map_err(refusal)?;
        }
        for (name, value) in command.options() {
            if engine.declared(name).is_none() {
                let known: Vec<_> = engine.declared.iter().map(|option| &*option.name).collect();
                bail!("`{command}` has no option {name:?}; its options are: {}", known.join(", "));
            }
            engine.set_option(name, value).map_err(refusal)?;
        }
        engine.synchronise().map_err(refusal)?;
        Ok(engine)
    }

    /// The engine's `id name`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sends `setoption`.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Failure> {
        match value {
            _ if self.xboard.is_some() => self.process.send(&xboard::option(name, value)),
            "" => self.process.send(&format!("setoption name {name}\n")),
            _ => self.process.send(&format!("setoption name {name} value {value}\n")),
        }
    }

    /// Sends `ucinewgame`, and waits until the engine is ready.
    pub fn new_game(&mut self) -> Result<(), Failure> {
        self.process.send(self.xboard.as_mut().map_or("ucinewgame\n", Xboard::new_game))?;
        self.synchronise()
    }

    /// Sends `position {position}` and `go {limits}`, and waits up to `patience` for the move.
    pub fn search(
        &mut self,
        position: &str,
        limits: &str,
        patience: Duration,
    ) -> Result<Answer, Failure> {
        if let Some(xboard) = &mut self.xboard {
            return xboard.search(&mut self.process, position, limits, Instant::now() + patience);
        }
        let space = if limits.is_empty() { "" } else { " " };
        self.process.send(&format!("position {position}\ngo{space}{limits}\n"))?;
        let deadline = Instant::now() + patience;
        let mut answer = Answer::default();
        while !answer.read(&self.process.read_line(deadline)?) {}
        Ok(answer)
    }

    pub(crate) fn declared(&self, name: &str) -> Option<&Declared> {
        self.declared.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn interface(&self) -> &[Declared] {
        &self.declared
    }

    /// The most memory that the process has held. Only Linux tells.
    pub(crate) fn peak_memory_kib(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
    }

    fn greet(&mut self) -> Result<(), Failure> {
        self.process.send("uci\n")?;
        let deadline = Instant::now() + PATIENCE;
        loop {
            let line = self.process.read_line(deadline)?;
            let line = line.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            if line == "uciok" {
                return Ok(());
            } else if let Some(name) = line.strip_prefix("id name ") {
                name.clone_into(&mut self.name);
            } else if let Some(option) = line.strip_prefix("option name ") {
                let (name, details) =
                    option.split_at(option.find(" type ").unwrap_or(option.len()));
                self.declared.push(Declared { name: name.into(), details: details.trim().into() });
            }
        }
    }

    fn synchronise(&mut self) -> Result<(), Failure> {
        let (question, answer) = match &self.xboard {
            None => ("isready\n", "readyok"),
            Some(xboard) if xboard.has("ping") => ("ping 1\n", "pong 1"),
            Some(_) => return Ok(()),
        };
        self.process.send(question)?;
        let deadline = Instant::now() + PATIENCE;
        while self.process.read_line(deadline)?.trim() != answer {}
        Ok(())
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.process.dismiss("quit\n");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_figures_of_the_first_line_count() {
        let mut answer = Answer::default();
        for line in [
            "depth 3 seldepth 9 multipv 1 score cp -12 upperbound nodes 90 pv e2e4",
            "multipv 2 score cp -400",
            "string depth 99 nodes 1",
            "nodes 120 depth many",
        ] {
            answer.read_info(line.split(' '));
        }
        assert_eq!((answer.depth, answer.score, answer.nodes), (3, Some(Score::Cp(-12)), 120));
    }
}
