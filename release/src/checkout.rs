//! A tree of Ferric's source, with or without `.git`.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use ferric_ship::Shipyard;
use serde_json::Value;

use crate::command;
use crate::format::Files;

pub struct Checkout {
    pub root: PathBuf,
}

impl Checkout {
    /// The checkout that holds the current directory.
    pub fn find() -> Result<Self> {
        let here = std::env::current_dir().context("cannot read the current directory")?;
        let root = here.ancestors().find(|folder| folder.join("pins.toml").is_file());
        let root = root.with_context(|| {
            format!("{} is not inside a checkout of Ferric; change to one", here.display())
        })?;
        Ok(Self { root: root.to_owned() })
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        crate::format::read_file(&self.root.join(name))
    }

    pub fn read_text(&self, name: &str) -> Result<String> {
        String::from_utf8(self.read(name)?).with_context(|| format!("{name} is not UTF-8"))
    }

    /// Writes files of the source. Git is told of new ones, so that they count as source at once,
    /// and `git commit -a` takes them.
    pub fn write(&self, files: &Files) -> Result<()> {
        for (name, bytes) in files {
            ferric_files::write_atomically(self.root.join(name), bytes)?;
            if self.has_git() {
                self.git(&["add", "--intent-to-add", "--", name])?;
            }
        }
        Ok(())
    }

    pub fn read_toml(&self, name: &str) -> Result<Value> {
        toml::from_str(&self.read_text(name)?).with_context(|| format!("cannot read {name}"))
    }

    pub fn pins(&self) -> Result<Value> {
        self.read_toml("pins.toml")
    }

    pub fn version(&self) -> Result<String> {
        let manifest = self.read_toml("Cargo.toml")?;
        let version = manifest["workspace"]["package"]["version"].as_str();
        Ok(version.context("Cargo.toml has no workspace.package.version")?.to_owned())
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = command::new(program);
        command.current_dir(&self.root);
        command
    }

    /// One of this source's own tools: `build`, `page`, `gate`, `rig` or `arena`. It is built as
    /// this program was, so that the two share their libraries.
    pub fn tool(&self, name: &str) -> Result<Command> {
        if std::env::var_os(ferric_ship::MARK).is_some() {
            return Ok(self.command(self.shipped(&format!("ferric-{name}"))?));
        }
        Ok(self.tested_tool(name))
    }

    /// The same, as the tests build it: with the rig's models of the machines optimised.
    pub fn tested_tool(&self, name: &str) -> Command {
        let mut cargo = self.command("cargo");
        cargo.args(["run", "--locked", "--bin", &format!("ferric-{name}"), "--"]);
        cargo
    }

    /// Builds `ferric` as it ships, and returns its path.
    pub fn engine(&self) -> Result<PathBuf> {
        self.shipped(ferric_ship::ENGINE)
    }

    fn shipped(&self, program: &str) -> Result<PathBuf> {
        Shipyard::new(&self.root, None)?.build(self.command("cargo"), program)
    }

    /// This source's `./x TASK`.
    pub fn task(&self, task: &str) -> Command {
        let mut x = self.command("bash");
        x.args(["x", task]);
        x
    }

    pub fn has_git(&self) -> bool {
        self.root.join(".git").exists()
    }

    pub fn git(&self, arguments: &[&str]) -> Result<String> {
        Ok(command::read(self.command("git").args(arguments))?.trim_end().to_owned())
    }

    /// The source: the files that git tracks or, without git, all that `.gitignore` lets through.
    /// A clean clone and its source archive give the same set.
    pub fn source(&self) -> Result<Files> {
        let mut names = Vec::new();
        if self.has_git() {
            let tracked = self.git(&["ls-files", "-z"])?;
            names.extend(tracked.split_terminator('\0').map(str::to_owned));
            names.retain(|name| self.root.join(name).symlink_metadata().is_ok());
        } else {
            walk(&self.root, "", IgnoreRules::default(), &mut names)?;
        }
        let read = |name: String| {
            ensure!(!self.root.join(&name).is_symlink(), "{name} is a link; make it a file");
            let bytes = self.read(&name)?;
            Ok((name, bytes))
        };
        names.into_iter().map(read).collect()
    }
}

fn walk(root: &Path, prefix: &str, mut rules: IgnoreRules, names: &mut Vec<String>) -> Result<()> {
    let folder = root.join(prefix);
    // A release that was written inside the tree is no part of its source, unless tests keep it.
    if !prefix.is_empty() && !prefix.starts_with("tests/") && crate::format::holds_release(&folder)
    {
        return Ok(());
    }
    if let Ok(text) = fs::read_to_string(folder.join(".gitignore")) {
        rules.add(prefix, &text)?;
    }
    for entry in fs::read_dir(&folder).with_context(|| folder.display().to_string())? {
        let entry = entry?;
        let Ok(name) = entry.file_name().into_string() else {
            bail!("the name of {} is not UTF-8; rename it", entry.path().display());
        };
        let path = format!("{prefix}{name}");
        if rules.ignores(&path, &name) {
            continue;
        }
        if entry.file_type()?.is_dir() {
            walk(root, &format!("{path}/"), rules.clone(), names)?;
        } else {
            names.push(path);
        }
    }
    Ok(())
}

/// The forms of `.gitignore` line that the project uses: `/path`, `name` and `*suffix`.
#[derive(Clone, Default)]
struct IgnoreRules(Vec<String>);

impl IgnoreRules {
    /// Adds the rules of the `.gitignore` in the folder `prefix`.
    fn add(&mut self, prefix: &str, text: &str) -> Result<()> {
        for (index, line) in text.lines().enumerate() {
            let rule = line.trim().trim_end_matches('/');
            if rule.is_empty() || rule.starts_with('#') {
                continue;
            }
            ensure!(
                !rule.strip_prefix('*').unwrap_or(rule).contains(['*', '?', '[', '!', '\\']),
                "{prefix}.gitignore:{}: `{rule}` cannot be followed without git; write it as `/path`, \
                 `name` or `*suffix`",
                index + 1
            );
            let path = format!("/{prefix}{}", rule.trim_start_matches('/'));
            self.0.push(if rule.contains('/') { path } else { rule.to_owned() });
        }
        Ok(())
    }

    fn ignores(&self, path: &str, name: &str) -> bool {
        self.0.iter().any(|rule| match rule.strip_prefix('*') {
            Some(suffix) => name.ends_with(suffix),
            None if rule.contains('/') => rule.trim_start_matches('/') == path,
            None => rule == name,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(files: &[(&str, &str)]) -> Result<Vec<String>> {
        let folder = tempfile::tempdir()?;
        for (name, text) in files {
            ferric_files::write_atomically(folder.path().join(name), text)?;
        }
        Ok(Checkout { root: folder.path().to_owned() }.source()?.into_keys().collect())
    }

    #[test]
    fn without_git_its_rules_are_followed() {
        let rules =
            [(".gitignore", "# built\r\n/target\n*.key\ncache/\n"), ("a/.gitignore", "/b\n")];
        let names = ["target/x", "a/target", "a/my.key", "a/cache/x", "a/b", "b"];
        let files: Vec<_> = rules.into_iter().chain(names.map(|name| (name, ""))).collect();
        assert_eq!(source(&files).unwrap(), [".gitignore", "a/.gitignore", "a/target", "b"]);
    }

    #[test]
    fn a_built_release_is_no_source_and_a_stored_one_is() {
        let kept = ["tests/old/SHA256SUMS", "tests/old/manifest.json"];
        let files = [["out/SHA256SUMS", "out/manifest.json"], kept].concat();
        let files: Vec<_> = files.into_iter().map(|name| (name, "")).collect();
        assert_eq!(source(&files).unwrap(), kept);
    }

    #[test]
    fn a_rule_that_would_be_misread_is_refused() {
        let error = source(&[("a/.gitignore", "/target\n!keep")]).unwrap_err();
        assert!(error.to_string().starts_with("a/.gitignore:2:"), "{error}");
    }
}
