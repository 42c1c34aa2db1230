//! The workspace's programs, built from today's source.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use ferric_command::read;
use serde_json::Value;

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this is tests/compat")
}

/// Every program of the workspace, and the engine for sim65.
pub struct Tools {
    programs: BTreeMap<String, PathBuf>,
    images: OnceLock<Result<Value>>,
}

impl Tools {
    /// Builds the programs, once. After `cargo test --workspace` that compiles nothing.
    pub fn get() -> Result<&'static Self> {
        static TOOLS: OnceLock<Result<Tools>> = OnceLock::new();
        shared(TOOLS.get_or_init(Self::build))
    }

    fn build() -> Result<Self> {
        // With `--examples` cargo picks the features that it picks for tests.
        let mut build = cargo("build --locked --workspace --bins --examples --message-format=json");
        let mut programs = BTreeMap::new();
        for line in read(&mut build)?.lines() {
            let message: Value = serde_json::from_str(line)?;
            if let [Some(name), Some(path)] =
                [&message["target"]["name"], &message["executable"]].map(Value::as_str)
            {
                programs.insert(name.to_owned(), path.into());
            }
        }
        Ok(Self { programs, images: OnceLock::new() })
    }

    /// Each program's name and file.
    pub(crate) fn programs(&self) -> &BTreeMap<String, PathBuf> {
        &self.programs
    }

    /// A command line whose words hold no spaces, to run in the root. Our programs come first on
    /// its `PATH`.
    pub fn command(&self, line: &str) -> Result<Command> {
        let ours =
            self.programs.values().filter_map(|file| Some(file.parent()?.to_owned())).take(1);
        let usual = std::env::var_os("PATH").unwrap_or_default();
        let path = ours.chain(std::env::split_paths(&usual)).chain(["/usr/games".into()]);
        let mut words = line.split_whitespace();
        let name = words.next().unwrap_or_default();
        // A program that was renamed leaves its old file behind.
        ensure!(!name.starts_with("ferric") || self.programs.contains_key(name), "{name} is gone");
        let mut command = Command::new(name);
        command.args(words).current_dir(root()).env("PATH", std::env::join_paths(path)?);
        Ok(command)
    }

    /// The standard output of a [`Tools::command`] that must succeed.
    pub fn run(&self, line: &str) -> Result<String> {
        read(&mut self.command(line)?)
    }

    /// The same with `--json`.
    pub fn json(&self, line: &str) -> Result<Value> {
        parse(line, &self.run(&format!("{line} --json"))?)
    }

    /// Builds the engine for sim65, once, and gives the builder's report.
    pub(crate) fn images(&self) -> Result<&Value> {
        shared(self.images.get_or_init(|| self.json("ferric-build images sim")))
    }

    /// The file of that engine.
    pub(crate) fn sim_image(&self) -> Result<PathBuf> {
        self.images().map(|_| root().join("target/images/ferric-sim65.bin"))
    }
}

fn shared<T>(result: &Result<T>) -> Result<&T> {
    result.as_ref().map_err(|error| anyhow!("{error:#}"))
}

/// Cargo, in the root.
pub(crate) fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).current_dir(root()).stdin(Stdio::null());
    // Cargo sets these for a program that it runs, and a change makes build scripts run again.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(&name);
        }
    }
    cargo
}

pub(crate) fn parse(line: &str, printed: &str) -> Result<Value> {
    serde_json::from_str(printed).with_context(|| format!("`{line}` did not print JSON alone"))
}
