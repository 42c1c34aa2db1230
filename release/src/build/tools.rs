//! Which tools a build has, and whether they are the pinned ones.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use ferric_arena::ladder::check;
use serde_json::Value;

use crate::checkout::Checkout;
use crate::command::converse;
use crate::format::sha256;
use crate::format::statement::Observed;
use crate::hosts::cross;
use crate::report::Strength;

pub const STOCKFISH_HASH: &str = "stockfish-sha256";

pub struct Tools {
    pub observed: Observed,
    /// How each tool differs from its pin.
    differences: BTreeMap<&'static str, String>,
}

/// The line of a tool's answer that starts with `start`, without that.
fn ask(checkout: &Checkout, words: &[&str], input: &str, start: &str) -> Option<String> {
    let mut command = checkout.command(words[0]);
    let answer = converse(command.args(&words[1..]).env("LC_ALL", "C"), input)?;
    answer.lines().find_map(|line| Some(line.strip_prefix(start)?.trim().to_owned()))
}

/// Whether the host zips depend on this tool, and the portable files do not.
pub fn shapes_host_zips(tool: &str) -> bool {
    ["host", "c-compiler", "linker", "c-library"].contains(&tool)
        || cross::TARGETS.iter().any(|target| target.compiler == tool)
}

/// A name proves little. Any Stockfish whose `bench` searches the pinned count plays the same games.
pub fn check_opponent(pins: &Value) -> Result<()> {
    let found = check::find_stockfish(pins["stockfish"]["bench_nodes"].as_u64());
    found.map(drop).context("stockfish differs from its pin. Use Debian 12's, or `nix develop`")
}

/// The Stockfish that the ladder would play, if it is there.
pub fn find_stockfish() -> Option<Command> {
    ferric_command::stockfish().ok().filter(|command| Path::new(command.get_program()).is_file())
}

impl Tools {
    /// `hosts` adds the compilers for other computers.
    pub fn observe(checkout: &Checkout, pins: &Value, hosts: bool) -> Self {
        let rustc_says = |key| ask(checkout, &["rustc", "-vV"], "", key);
        let stockfish = find_stockfish();
        let introduce = |command: &Command| {
            let words = std::iter::once(command.get_program()).chain(command.get_args());
            let words: Vec<_> = words.map(|word| word.to_str()).collect::<Option<_>>()?;
            ask(checkout, &words, "uci\nquit\n", "id name")
        };
        let hash = |command: Command| Some(sha256(&std::fs::read(command.get_program()).ok()?));
        let first_line = |words: &[&str]| ask(checkout, words, "", "");
        let answers = [
            ("rust", rustc_says("release:")),
            ("cc65", ask(checkout, &["ca65", "--version"], "", "ca65")),
            ("stockfish", stockfish.as_ref().and_then(introduce)),
            (STOCKFISH_HASH, stockfish.and_then(hash)),
            ("host", rustc_says("host:")),
            ("c-compiler", first_line(&["cc", "--version"])),
            ("linker", first_line(&["ld", "--version"])),
            ("c-library", first_line(&["ldd", "--version"])),
        ];
        let known =
            |(name, answer): (&str, Option<_>)| (name.into(), answer.unwrap_or("none".into()));
        let compilers = cross::TARGETS.iter().filter(|_| hosts).map(|target| target.compiler);
        let compilers = compilers.map(|name| (name, first_line(&[name, "--version"])));
        let observed: Observed = answers.into_iter().chain(compilers).map(known).collect();

        let mut differences = BTreeMap::new();
        for (tool, key) in [("rust", "version"), ("cc65", "reports")] {
            let pin = |key| pins[tool][key].as_str().unwrap_or("unknown");
            if !observed[tool].split_whitespace().any(|word| word == pin(key)) {
                let (found, pin) = (&observed[tool], pin("version"));
                differences
                    .insert(tool, format!("{tool} differs from its pin, {pin}: found {found}"));
            }
        }
        Self { observed, differences }
    }

    /// The ladder has counted the nodes of Stockfish's `bench`.
    pub fn note_opponent(&mut self, strength: &Strength, pins: &Value, insist: bool) -> Result<()> {
        let (nodes, pin) = (strength.stockfish.bench_nodes, &pins["stockfish"]["bench_nodes"]);
        if nodes == pin.as_u64() {
            return Ok(());
        }
        let nodes = nodes.map_or("no".into(), |nodes| nodes.to_string());
        let how =
            format!("stockfish differs from its pin: its bench searches {nodes} nodes, not {pin}");
        self.differences.insert("stockfish", how);
        self.check(insist)
    }

    pub fn check(&self, insist: bool) -> Result<()> {
        for difference in self.differences.values() {
            ensure!(!insist, "{difference}. Use the pinned tools: Debian 12, or `nix develop`");
            eprintln!(
                "warning: {difference}. The files and figures may not be the published ones."
            );
        }
        Ok(())
    }

    pub fn unpinned(&self) -> Vec<String> {
        self.differences.keys().map(|&tool| tool.to_owned()).collect()
    }
}
