//! A release's version: in Cargo.toml, in the changelog, and as a tag.

use anyhow::{Context, Result, ensure};

use crate::checkout::Checkout;
use crate::command;
use crate::format::manifest::is_version;
use crate::format::{self, Files};

pub const CHANGELOG: &str = "CHANGELOG.md";
const UNRELEASED: &str = "Unreleased";

pub struct Version {
    /// As in `1.2.0`.
    pub number: String,
    pub tag: String,
    /// The last release before this one.
    pub previous_tag: Option<String>,
}

impl Version {
    pub fn new(checkout: &Checkout, given: &str) -> Result<Self> {
        let number = given.strip_prefix('v').unwrap_or(given).to_owned();
        ensure!(
            is_version(&number),
            "{number:?} is not a version; write it as 1.2.0 or 1.2.0-rc.1"
        );
        ensure!(checkout.has_git(), "a release is cut from a git clone, and this is not one");
        // A release candidate sorts before its release.
        let list =
            "-c versionsort.suffix=- tag --merged HEAD --sort=-version:refname --list v[0-9]*";
        let (tags, tag) =
            (checkout.git(&list.split(' ').collect::<Vec<_>>())?, format!("v{number}"));
        let previous_tag = tags.lines().find(|earlier| *earlier != tag).map(str::to_owned);
        Ok(Self { number, tag, previous_tag })
    }

    pub fn check_order(&self) -> Result<()> {
        let order = |version: &str| {
            let (numbers, suffix) = version.split_once('-').unwrap_or((version, ""));
            let numbers: Vec<u64> =
                numbers.split('.').filter_map(|number| number.parse().ok()).collect();
            (numbers, suffix.is_empty())
        };
        let (number, Some(previous)) = (&self.number, &self.previous_tag) else { return Ok(()) };
        ensure!(
            order(number) >= order(&previous[1..]),
            "{number} is older than the last release, {previous}"
        );
        Ok(())
    }

    pub fn check_declared(&self, checkout: &Checkout) -> Result<()> {
        let (declared, number) = (checkout.version()?, &self.number);
        ensure!(
            declared == *number,
            "Cargo.toml has version {declared}; run `./x prepare {number}`, and commit"
        );
        Ok(())
    }

    /// Whether the tag exists. It may, on this very commit: the same source gives the same release.
    pub fn check_tag(&self, checkout: &Checkout, commit: &str) -> Result<bool> {
        let tag = &self.tag;
        if checkout.git(&["tag", "--list", tag])?.is_empty() {
            let identity =
                command::converse(checkout.command("git").args(["var", "GIT_COMMITTER_IDENT"]), "");
            identity.context("git cannot tag without a name; set user.name and user.email")?;
            return Ok(false);
        }
        let tagged = checkout.git(&["rev-list", "-1", &format!("refs/tags/{tag}")])?;
        ensure!(tagged == commit, "{tag} already tags commit {tagged:.12}; choose a new version");
        Ok(true)
    }

    /// Cargo.toml with this version.
    pub fn manifest(&self, checkout: &Checkout) -> Result<String> {
        let (text, old) =
            (checkout.read_text("Cargo.toml")?, format!("\"{}\"", checkout.version()?));
        let table =
            text.find("[workspace.package]").context("Cargo.toml has no [workspace.package]")?;
        let (before, after) = text.split_at(table);
        ensure!(after.contains(&old), "Cargo.toml does not give its version as {old}");
        Ok(before.to_owned() + &after.replacen(&old, &format!("\"{}\"", self.number), 1))
    }

    /// The changelog's section, under `## 1.2.0` or `## [1.2.0] - DATE`.
    pub fn changes(&self, source: &Files) -> Result<String> {
        let (text, number) = (format::plain_text(format::get(source, CHANGELOG)?), &self.number);
        let section = section(&text, number).with_context(|| {
            format!("{CHANGELOG} has no heading `## {number}`; `./x prepare {number}` adds one")
        })?;
        ensure!(!section.is_empty(), "{CHANGELOG} says nothing under `## {number}`");
        Ok(section)
    }

    /// The changelog with a section for this version: its own, or the unreleased one, or else one
    /// that lists the commits since the last release. What is unreleased joins its own.
    pub fn changelog(&self, checkout: &Checkout) -> Result<String> {
        let (original, number) = (checkout.read_text(CHANGELOG)?, &self.number);
        let text = format::plain_text(original.as_bytes());
        let [own, unreleased] =
            [number, UNRELEASED].map(|name| section(&text, name).unwrap_or_default());
        let news = match (&*unreleased, &*own) {
            ("", "") => {
                let since =
                    self.previous_tag.as_ref().map_or("HEAD".into(), |tag| format!("{tag}..HEAD"));
                checkout.git(&["log", "--no-merges", "--reverse", "--format=- %s", &since, "--"])?
            }
            ("", _) => return Ok(original),
            _ => format!("{unreleased}\n{own}"),
        };
        ensure!(
            !news.is_empty(),
            "nothing has changed since the last release; write `## {UNRELEASED}` in {CHANGELOG}"
        );
        let (head, rest) = text.split_at(text.find("\n## ").map_or(text.len(), |at| at + 1));
        let mut new = format!("{}\n\n## {number}\n\n{}\n\n", head.trim_end(), news.trim());
        let mut is_kept = true;
        for line in rest.split_inclusive('\n') {
            is_kept = heading(line)
                .map_or(is_kept, |name| name != number && !name.eq_ignore_ascii_case(UNRELEASED));
            new += if is_kept { line } else { "" };
        }
        Ok(new.trim_end().to_owned() + "\n")
    }
}

fn heading(line: &str) -> Option<&str> {
    Some(line.strip_prefix("## ")?.split_whitespace().next()?.trim_matches(['[', ']', 'v']))
}

fn section(changelog: &str, name: &str) -> Option<String> {
    let is_ours = |line: &str| heading(line).is_some_and(|word| word.eq_ignore_ascii_case(name));
    let mut lines = changelog.lines().skip_while(|line| !is_ours(line));
    lines.next()?;
    let section: Vec<_> = lines.take_while(|line| !line.starts_with("## ")).collect();
    Some(section.join("\n").trim().to_owned())
}
