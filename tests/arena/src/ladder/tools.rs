//! Finds the ladder's two engines, and knows each by what it does.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::uci::{Engine, EngineCommand};

/// What `bench` searches in Stockfish 15.1.
const PINNED_BENCH_NODES: u64 = 3_467_381;
const PINNED_NAME: &str = "Stockfish 15.1";
/// Of the program in the pinned package.
const PINNED_SHA256: &str = "af67e5f96d92cf6a730f89291ea439ba90ca5bf7921e5d740d79ccfc4584bc92";
const STOCKFISH_OPTIONS: [(&str, &str); 2] = [("Hash", "16"), ("Threads", "1")];

/// The engine that was measured. The host program's hash is left out, since it is not portable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EngineRecord {
    /// Its UCI name, less any version: a report holds for as long as the engine plays the same.
    pub name: String,
    /// What its `bench` searches.
    pub bench_nodes: Option<u64>,
    /// Of `ferric-sim65.bin`. `None` when no game was replayed on it.
    pub image_sha256: Option<String>,
}

/// The opponent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StockfishRecord {
    /// Its UCI name, with its version.
    pub name: String,
    /// What its `bench` searches.
    pub bench_nodes: Option<u64>,
    /// Of the program. Any build with the pinned bench count is recorded as the pinned one.
    pub sha256: String,
    /// Whether it is the version that published figures use, going by its bench count.
    pub pinned: bool,
    /// The options that it played with.
    pub options: BTreeMap<String, String>,
}

/// The path given, else `$FERRIC_STOCKFISH`, else `stockfish` on `PATH` or in `/usr/games`.
pub(crate) fn stockfish(path: Option<&Path>) -> Result<EngineCommand> {
    let command = match path {
        Some(path) => EngineCommand::parse(&path.to_string_lossy())?,
        None => EngineCommand::of(&ferric_command::stockfish()?),
    };
    Ok(STOCKFISH_OPTIONS.iter().fold(command, |command, (name, value)| command.option(name, value)))
}

pub(crate) fn ferric(path: &Path) -> Result<EngineCommand> {
    ensure!(
        path.is_file(),
        "{} is not there; build it with `cargo build --release -p ferric`",
        path.display()
    );
    Ok(EngineCommand::new(Path::new(".").join(path)))
}

impl EngineRecord {
    pub(super) fn new(command: &EngineCommand, image: Option<&[u8]>) -> Result<Self> {
        let engine = Engine::start(command)?;
        let words = engine.name().split(' ');
        let words = words.take_while(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
        Ok(Self {
            name: words.collect::<Vec<_>>().join(" "),
            bench_nodes: bench_nodes(command)?,
            image_sha256: image.map(files::sha256),
        })
    }
}

impl StockfishRecord {
    pub(super) fn new(command: &EngineCommand) -> Result<Self> {
        let name = Engine::start(command)?.name().to_owned();
        let bench_nodes = bench_nodes(command)?;
        let pinned = bench_nodes == Some(PINNED_BENCH_NODES);
        let (name, sha256) = if pinned {
            (PINNED_NAME.into(), PINNED_SHA256.into())
        } else {
            (name, files::sha256_of_file(command.program())?)
        };
        let options = command.options().iter().cloned().collect();
        Ok(Self { name, bench_nodes, sha256, pinned, options })
    }
}

/// Reads Stockfish's `Nodes searched : N`, or OpenBench's `N nodes M nps`.
pub(crate) fn bench_nodes(command: &EngineCommand) -> Result<Option<u64>> {
    let text = ferric_command::said(ferric_command::capture(command.to_command().arg("bench"))?);
    Ok(text.lines().rev().find_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["Nodes", "searched", ":", nodes] | [nodes, "nodes", _, "nps"] => nodes.parse().ok(),
        _ => None,
    }))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_pin_is_the_projects() {
        let pins = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../pins.toml"));
        let pins: toml::Table = pins.unwrap().parse().unwrap();
        assert_eq!(
            pins["stockfish"]["bench_nodes"].as_integer(),
            Some(super::PINNED_BENCH_NODES as i64)
        );
    }
}
