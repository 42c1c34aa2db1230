//! A folder in which to run the arena, with engines that any machine knows by the same hashes.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use crate::Tools;
use crate::tools::parse;

/// Scripts that start the arena's mock engine. Stored journals hold their hashes.
const MOCKS: [(&str, &str); 3] = [
    ("ours", "--depth 1 --name Ours"),
    ("theirs", "--name Theirs"),
    ("crashing", "--fault crash --name Crashing"),
];

/// Rules under which the oracle takes a moment. Both commits are built as today's Ferric.
const RULES: &str = include_str!("../rules.toml");

/// A temporary folder that holds the mock engines `ours`, `theirs` and `crashing`, and `ferric`.
pub struct Scratch {
    tools: &'static Tools,
    folder: TempDir,
}

impl Scratch {
    /// Makes one.
    pub fn new() -> Result<Self> {
        let scratch = Self { tools: Tools::get()?, folder: tempfile::tempdir()? };
        for (name, flags) in MOCKS {
            let text = format!("{name}.sh");
            fs::write(
                scratch.path(&text),
                format!("#!/bin/sh\nexec mock-engine {flags} \"$@\"\n"),
            )?;
            // A child makes the program, since a file that any thread has open to write cannot run.
            scratch.run(&format!("install {text} {name}"))?;
        }
        let ferric = scratch.tools.programs().get("ferric").context("ferric is gone")?;
        symlink(ferric, scratch.path("ferric"))?;
        Ok(scratch)
    }

    /// Makes one that the oracle can work in: it also holds `ferric-sim65.bin`, `rules.toml`, and
    /// a git repository whose two commits have the same hashes every time.
    pub fn for_oracle() -> Result<Self> {
        let scratch = Self::new()?;
        symlink(scratch.tools.sim_image()?, scratch.path("ferric-sim65.bin"))?;
        fs::write(scratch.path("rules.toml"), RULES)?;
        scratch.run("git init --object-format=sha1")?;
        for subject in ["Base", "Candidate"] {
            fs::write(scratch.path("change"), subject)?;
            scratch.run("git add change")?;
            scratch.run(&format!("git commit -m {subject}"))?;
        }
        Ok(scratch)
    }

    /// A file in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A [`Tools::command`] to run in the folder.
    pub fn command(&self, line: &str) -> Result<Command> {
        let mut command = self.tools.command(line)?;
        command.current_dir(self.folder.path());
        // A hook that runs the tests would lead git to the real repository.
        command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        command.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_SYSTEM", "/dev/null")]);
        for role in ["AUTHOR", "COMMITTER"] {
            let who = [("NAME", "Test"), ("EMAIL", "test@example.invalid"), ("DATE", "@0 +0000")];
            command.envs(who.map(|(key, value)| (format!("GIT_{role}_{key}"), value)));
        }
        Ok(command)
    }

    /// The standard output of a command that must succeed.
    pub fn run(&self, line: &str) -> Result<String> {
        ferric_command::read(&mut self.command(line)?)
    }

    /// The same with `--json`.
    pub fn json(&self, line: &str) -> Result<Value> {
        parse(line, &self.run(&format!("{line} --json"))?)
    }

    /// The oracle's entry for the two commits, whatever its verdict. It keeps `register.jsonl`.
    pub fn judge(&self, path_and_flags: &str) -> Result<Value> {
        const VERDICTS: [i32; 3] = [0, 3, 4];
        let line = format!(
            "ferric-arena oracle {path_and_flags} HEAD~ HEAD --rules rules.toml \
             --register register.jsonl --workers 1 --json"
        );
        let output = ferric_command::capture(&mut self.command(&line)?)?;
        let has_verdict = output.status.code().is_some_and(|code| VERDICTS.contains(&code));
        ensure!(has_verdict, "`{line}` failed:\n{}", ferric_command::said(output));
        parse(&line, str::from_utf8(&output.stdout)?)
    }
}
