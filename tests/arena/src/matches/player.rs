//! One side of a match: an engine, and how long it may think.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files::sha256_of_file;
use crate::uci::{Engine, EngineCommand};

/// What follows `go`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Limit {
    Nodes(u64),
    /// Ferric's `Level` option and a plain `go`. `Seed` follows the opening, unless it is set.
    Level(u8),
    MoveTimeMs(u64),
    Clock {
        base_ms: u64,
        increment_ms: u64,
    },
}

impl Limit {
    /// Whether a game under this limit is the same every time.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Nodes(_) | Self::Level(_))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Nodes(1) => write!(f, "1 node"),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Self::Level(level) => write!(f, "level {level}"),
            Self::MoveTimeMs(ms) => write!(f, "{ms} ms a move"),
            Self::Clock { base_ms, increment_ms } => {
                write!(f, "{}+{} s", base_ms as f64 / 1e3, increment_ms as f64 / 1e3)
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub command: EngineCommand,
    pub limit: Limit,
    /// Stands in for the engine's own name.
    pub name: Option<String>,
}

/// A player as a report records it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub name: String,
    /// Of the program.
    pub sha256: String,
    /// One that names a file, such as a script, is given as that file's hash.
    pub arguments: Vec<String>,
    pub options: BTreeMap<String, String>,
    pub limit: Limit,
}

impl Player {
    pub fn new(command: EngineCommand, limit: Limit) -> Self {
        let command = match limit {
            Limit::Level(level) => command.option("Level", level),
            _ => command,
        };
        Self { command, limit, name: None }
    }

    /// Starts the engine once, which also proves that it can play.
    pub fn identify(&self) -> Result<Identity> {
        ensure!(
            !(self.command.is_xboard() && self.limit.repeats()),
            "`{}` speaks xboard, which has no limit of nodes; give it --tc or --movetime",
            self.command
        );
        let engine = Engine::start(&self.command)?;
        let argument = |text: &String| match Path::new(text) {
            file if file.is_file() => Ok(format!("sha256:{}", sha256_of_file(file)?)),
            _ => Ok(text.clone()),
        };
        Ok(Identity {
            name: self.name.as_deref().unwrap_or(engine.name()).to_owned(),
            sha256: sha256_of_file(self.command.program())?,
            arguments: self.command.arguments().iter().map(argument).collect::<Result<_>>()?,
            options: self.command.options().iter().cloned().collect(),
            limit: self.limit,
        })
    }

    /// The `Seed` to send for a pair, so that level 1 does not make the same mistakes in each game.
    pub fn seed(&self, pair: usize) -> Option<u16> {
        let set = self.command.options().iter().any(|(name, _)| name.eq_ignore_ascii_case("Seed"));
        (matches!(self.limit, Limit::Level(_)) && !set).then_some(pair as u16)
    }
}
