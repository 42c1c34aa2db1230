//! Builds commits in a tree of its own under `target/oracle`, leaving the checkout alone.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::rules::{Fingerprint, Product};
use crate::files;

/// The git repository that holds the current folder. One oracle at a time may work in it.
pub(super) struct Repository {
    pub root: PathBuf,
    _lock: File,
}

impl Repository {
    pub fn open() -> Result<Self> {
        let root = output(Command::new("git").args(["rev-parse", "--show-toplevel"]));
        let root = PathBuf::from(
            root.context("the oracle judges commits; run it in a git checkout")?
                .trim_end_matches('\n'),
        );
        let path = root.join("target/oracle/lock");
        files::make_folder_for(&path)?;
        let lock =
            File::create(&path).with_context(|| format!("cannot create {}", path.display()))?;
        ensure!(
            !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)),
            "another oracle is at work in this checkout; wait for its verdict"
        );
        Ok(Self { root, _lock: lock })
    }

    pub fn folder(&self) -> PathBuf {
        self.root.join("target/oracle")
    }

    pub fn git(&self, arguments: &[&str]) -> Result<String> {
        output(Command::new("git").args(arguments).current_dir(&self.root))
    }

    pub fn commit(&self, name: &str) -> Result<String> {
        let hash = self.git(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{name}^{{commit}}"),
        ]);
        Ok(hash
            .ok()
            .with_context(|| format!("{name:?} is not a commit; give a hash, branch or tag"))?
            .trim()
            .to_owned())
    }

    /// A hash of the lines that a change adds and removes. It outlasts a rebase or a new message.
    pub fn change(&self, base: &str, candidate: &str) -> Result<String> {
        let diff = self.git(&["diff-tree", "-r", "-p", "-U0", "--binary", base, candidate])?;
        let lines: Vec<_> = diff
            .lines()
            .filter(|line| !line.starts_with("@@") && !line.starts_with("index "))
            .collect();
        Ok(files::sha256(lines.join("\n")))
    }

    /// A file as the last commit has it; empty if it has none.
    pub fn committed(&self, path: &Path) -> String {
        let path = std::path::absolute(path).unwrap_or_default();
        let show =
            |relative: &Path| self.git(&["show", &format!("HEAD:{}", relative.display())]).ok();
        path.strip_prefix(&self.root).ok().and_then(show).unwrap_or_default()
    }

    /// What each tool says of itself, and a hash of each of the instruments' sources.
    pub fn tools(&self, rules: &Fingerprint) -> Result<serde_json::Map<String, serde_json::Value>> {
        let mut tools = serde_json::Map::new();
        for tool in &rules.tools {
            let output = ferric_command::capture(command(tool)?.current_dir(&self.root))?;
            tools.insert(tool.clone(), ferric_command::said(output).trim().into());
        }
        for source in &rules.sources {
            let names = self.git(&["ls-files", "-z", "--", source])?;
            let hashes = names
                .split_terminator('\0')
                .map(|name| files::sha256_of_file(&self.root.join(name)));
            tools.insert(source.clone(), files::sha256(hashes.collect::<Result<String>>()?).into());
        }
        Ok(tools)
    }

    /// Builds a product of a commit, or finds it built. All such paths have one length, since a
    /// program's speed can depend on that.
    pub fn build(&self, commit: &str, product: &Product, toolchain: &str) -> Result<PathBuf> {
        let key = files::sha256(format!("{commit} {product:?} {toolchain}"));
        let kept = self.folder().join("builds").join(&key[..16]);
        if kept.is_file() {
            return Ok(kept);
        }
        eprintln!("Building {} of {commit:.10}", product.file.display());
        // One tree serves every commit, so only what differs is compiled again.
        let tree = self.folder().join("tree");
        fs::create_dir_all(&tree)?;
        let mut checkout = Command::new("git");
        checkout.arg("--work-tree").arg(&tree).args(["read-tree", "--reset", "-u", commit]);
        output(
            checkout.current_dir(&self.root).env("GIT_INDEX_FILE", self.folder().join("index")),
        )?;
        let built = tree.join(&product.file);
        // A build that writes nothing must not pass off the last commit's file as its own.
        let _ = fs::remove_file(&built);
        output(
            command(&product.command)?
                .current_dir(&tree)
                .env_remove("CARGO_TARGET_DIR")
                .env_remove("CARGO_BUILD_TARGET_DIR"),
        )
        .with_context(|| format!("commit {commit} does not build"))?;
        let partial = kept.with_extension("partial");
        files::make_folder_for(&kept)?;
        fs::copy(&built, &partial).with_context(|| {
            format!("`{}` did not make {}", product.command, product.file.display())
        })?;
        fs::rename(&partial, &kept)?;
        Ok(kept)
    }
}

fn command(text: &str) -> Result<Command> {
    let (program, arguments) = ferric_command::split(text)?;
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// A diff may hold text in any encoding.
fn output(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&ferric_command::run(command)?.stdout).into_owned())
}
