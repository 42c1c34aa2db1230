//! `prepare`: every edit that a release needs. It commits nothing.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::figures::{self, Record};
use super::key::{self, Secret};
use super::version::{CHANGELOG, Version};
use super::{obstacles, screenshots};
use crate::build::tools::{self, Tools};
use crate::build::{self, ladder, step};
use crate::checkout::Checkout;
use crate::command;
use crate::format::{self, Files, STRENGTH, keys};

#[derive(clap::Args)]
pub struct Options {
    /// Such as 1.2.0
    version: String,
    #[command(flatten)]
    key: Secret,
    /// Print the edits and all that stands in their way, and make none
    #[arg(long)]
    dry_run: bool,
    /// If the figures are stale, take them from the short ladder, for a rehearsal
    #[arg(long)]
    short: bool,
    /// If they are stale, take strength.json and games.pgn, merged from shards, from this folder
    #[arg(long, value_name = "FOLDER")]
    ladder_from: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Plan {
    version: String,
    edits: Vec<String>,
    pub obstacles: Vec<String>,
    /// The files that changed.
    written: Vec<String>,
    done: bool,
}

enum Edit {
    /// A file, and its new text.
    Write(&'static str, String),
    Lock,
    FirstKey,
    Screenshots(Vec<String>),
    /// With the record, if that is still good and only the pages are not.
    Figures(Option<Record>),
}

pub fn prepare(checkout: &Checkout, options: &Options) -> Result<Plan> {
    let (version, source) = (Version::new(checkout, &options.version)?, checkout.source()?);
    let (mut edits, mut checks) = (Vec::new(), Vec::new());
    for (name, text) in
        [("Cargo.toml", version.manifest(checkout)), (CHANGELOG, version.changelog(checkout))]
    {
        checks.push(text.map(|text| {
            if source.get(name).is_none_or(|old| old != text.as_bytes()) {
                edits.push(Edit::Write(name, text));
                edits.extend((name != CHANGELOG).then_some(Edit::Lock));
            }
        }));
    }
    let is_first_key = keys::all(&source)?.is_empty();
    edits.extend(is_first_key.then_some(Edit::FirstKey));
    if is_first_key && options.key.file().exists() {
        checks.push(options.key.load(&source).map(drop));
    }
    let due = screenshots::due(&source)?;
    edits.extend((!due.is_empty()).then_some(Edit::Screenshots(due)));

    step("The engine");
    let (pins, image, full) = (checkout.pins()?, build::engine_hash(checkout)?, !options.short);
    let tools = Tools::observe(checkout, &pins, false);
    if figures::check(&source, &image, full).is_err() {
        let record = Record::current(&source, &image, full).ok();
        if record.is_none() {
            checks.push(tools::check_opponent(&pins));
            checks.extend(
                options
                    .ladder_from
                    .as_ref()
                    .map(|from| ladder::read_given(from, full, &image).map(drop)),
            );
        }
        edits.push(Edit::Figures(record));
    }
    // A release on that commit would be the same one again, so only one with no edits may be.
    let head = if edits.is_empty() { checkout.git(&["rev-parse", "HEAD"])? } else { String::new() };
    checks.extend([
        version.check_order(),
        version.check_tag(checkout, &head).map(drop),
        tools.check(true),
        figures::check_present(&source),
        figures::check_stamps(&source, &image),
    ]);

    let mut plan = Plan {
        edits: edits.iter().map(|edit| edit.describe(&version, options)).collect(),
        version: version.number,
        obstacles: obstacles(checks),
        written: Vec::new(),
        done: false,
    };
    if !options.dry_run && plan.obstacles.is_empty() {
        // The version goes late, since it makes cargo build every tool again. The screenshots show
        // it, and the ratings.
        edits.sort_by_key(|edit| match edit {
            Edit::FirstKey | Edit::Figures(_) => 0,
            Edit::Write(..) | Edit::Lock => 1,
            Edit::Screenshots(_) => 2,
        });
        for edit in edits {
            plan.written.extend(edit.make(checkout, options, &image, &tools)?);
        }
        plan.done = true;
    }
    Ok(plan)
}

impl Edit {
    fn describe(&self, version: &Version, options: &Options) -> String {
        let (key, length) = (options.key.file(), ladder::length(!options.short));
        match self {
            Self::Write(CHANGELOG, _) => {
                format!("Give {CHANGELOG} its section for {}", version.number)
            }
            Self::Write(name, _) => format!("Set the version in {name}"),
            Self::Lock => "Bring Cargo.lock up to date with it".into(),
            Self::FirstKey => {
                let how = if key.exists() { "Take" } else { "Make" };
                format!(
                    "{how} the secret key {}, and record it as {}",
                    key.display(),
                    keys::path(1)
                )
            }
            Self::Screenshots(paths) => format!("Take {} again", paths.join(", ")),
            Self::Figures(Some(_)) => {
                format!("Rewrite the figures in the docs from {}", figures::RECORD)
            }
            Self::Figures(None) => format!(
                "Measure this engine, with the {length} ladder, and rewrite the figures in the docs"
            ),
        }
    }

    /// Returns the files that changed.
    fn make(
        self,
        checkout: &Checkout,
        options: &Options,
        image: &str,
        tools: &Tools,
    ) -> Result<Vec<String>> {
        match self {
            Self::Write(name, text) => {
                checkout.write(&Files::from([(name.to_owned(), text.into_bytes())]))?;
                Ok(vec![name.into()])
            }
            Self::Lock => {
                command::show(checkout.command("cargo").args([
                    "update",
                    "--workspace",
                    "--quiet",
                ]))?;
                Ok(vec!["Cargo.lock".into()])
            }
            Self::FirstKey => key::record(checkout, &options.key.file(), None),
            Self::Screenshots(_) => {
                step("Screenshots");
                // The manual shows a machine's picture once there is one.
                Ok([screenshots::update(checkout)?, figures::update_machines(checkout)?].concat())
            }
            Self::Figures(record) => {
                let report = match record {
                    Some(record) => record.report()?,
                    None => {
                        step("Ladder");
                        let (full, ladder_from) = (!options.short, options.ladder_from.clone());
                        let build = build::Options { full, ladder_from, ..Default::default() };
                        let ladder =
                            ladder::obtain(checkout, &build, &checkout.source()?, image, tools)?;
                        format::get(&ladder, STRENGTH)?.to_vec()
                    }
                };
                figures::update(checkout, &report, STRENGTH, image, options.short)
            }
        }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let version = &self.version;
        if self.edits.is_empty() {
            return writeln!(f, "No edit is needed for {version}.");
        } else if !self.done {
            writeln!(f, "The edits for {version}:")?;
            self.edits.iter().try_for_each(|edit| writeln!(f, "  - {edit}"))?;
            return writeln!(f, "Nothing was changed.");
        }
        self.written.iter().try_for_each(|path| writeln!(f, "Wrote {path}"))?;
        writeln!(
            f,
            "Look at the changes, and then:\n  git commit -am \"Release {version}\"\n  ./x release {version}"
        )
    }
}
