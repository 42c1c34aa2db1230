//! `release`: checks, tests, builds twice, signs and tags. It uploads nothing.

pub mod figures;
pub mod key;
mod measures;
mod notes;
pub mod prepare;
pub mod screenshots;
mod version;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use reqwest::Url;
use serde::Serialize;

use crate::build::tools::{self, Tools};
use crate::build::{self, ladder, repeat, step};
use crate::checkout::Checkout;
use crate::command;
use crate::format::sign::Signer;
use crate::format::statement::{Provenance, Statement};
use crate::format::{self, Files, MANIFEST, NOTES, PROVENANCE, PUBLIC_KEY, STRENGTH, SUMS};
use crate::hosts::{self, cross};
use crate::report::Strength;
use crate::verify::verify;
use key::Secret;
use version::Version;

#[derive(clap::Args)]
pub struct Options {
    /// As in Cargo.toml and CHANGELOG.md, such as 1.2.0
    version: String,
    #[command(flatten)]
    key: Secret,
    /// Print the plan and all that stands in its way, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Play the short ladder, for a rehearsal. The release says so
    #[arg(long)]
    short: bool,
    /// Leave out `./x test`, which has passed on this commit elsewhere. The notes say so
    #[arg(long)]
    skip_tests: bool,
    /// Take the ladder from this folder: merged shards, or the last release if the engine is the same
    #[arg(long, value_name = "FOLDER")]
    ladder_from: Option<PathBuf>,
    /// Also release this zip from `./x host-zip` on another system
    #[arg(long, value_name = "ZIP")]
    include: Vec<PathBuf>,
    /// Leave out the zips for Windows and ARM Linux, where their compilers cannot be had
    #[arg(long)]
    skip_hosts: bool,
    /// The repository that the provenance names [default: the workflow's, or git's remote]
    #[arg(long, value_name = "URL", value_parser = crate::forge::parse_url)]
    repository: Option<Url>,
    /// Where the release goes
    #[arg(long, value_name = "FOLDER", default_value = "dist")]
    out: PathBuf,
}

/// What a release will do, and what stands in its way.
#[derive(Serialize)]
pub struct Plan {
    tag: String,
    commit: String,
    previous_tag: Option<String>,
    steps: Vec<String>,
    pub obstacles: Vec<String>,
    done: bool,
}

/// Each failure, in words.
fn obstacles(checks: impl IntoIterator<Item = Result<()>>) -> Vec<String> {
    checks.into_iter().filter_map(|check| Some(format!("{:#}", check.err()?))).collect()
}

/// Whatever can be known without the tests and the builds is checked first, in a dry run too.
pub fn release(checkout: &Checkout, options: &Options) -> Result<Plan> {
    let (version, source) = (Version::new(checkout, &options.version)?, checkout.source()?);
    let (commit, pins) = (checkout.git(&["rev-parse", "HEAD"])?, checkout.pins()?);
    let tools = Tools::observe(checkout, &pins, false);
    let mut signer = None;
    let mut checks = vec![
        check_tree(checkout, &commit),
        version.check_declared(checkout),
        version.check_order(),
        version.check_tag(checkout, &commit).map(drop),
        version.changes(&source).map(drop),
        figures::check_present(&source),
        screenshots::check(&source),
        tools.check(true),
        tools::check_opponent(&pins),
        if options.skip_hosts { Ok(()) } else { cross::check_compilers() },
        options.key.load(&source).map(|loaded| signer = Some(loaded)),
        included(options, &tools.observed["host"]).map(drop),
        format::check_replaceable(&options.out),
    ];
    step("Figures in the docs");
    match build::engine_hash(checkout) {
        Err(error) => checks.push(Err(error)),
        Ok(image) => {
            checks.push(figures::check(&source, &image, !options.short));
            checks.push(figures::check_stamps(&source, &image));
            checks.extend(options.ladder_from.as_ref().map(|folder| {
                let ladder = ladder::read_given(folder, !options.short, &image)?;
                figures::check_ladder(&source, format::get(&ladder, STRENGTH)?)
            }));
        }
    }
    let mut plan = Plan {
        tag: version.tag.clone(),
        previous_tag: version.previous_tag.clone(),
        steps: steps(options, &version.tag, &commit),
        commit,
        obstacles: obstacles(checks),
        done: false,
    };
    if let (false, [], Some(signer)) = (options.dry_run, &plan.obstacles[..], signer) {
        let included = included(options, &tools.observed["host"])?;
        carry_out(checkout, options, &version, &plan.commit, &signer, included)?;
        plan.done = true;
    }
    Ok(plan)
}

fn steps(options: &Options, tag: &str, commit: &str) -> Vec<String> {
    let length = ladder::length(!options.short);
    let steps = [
        (!options.skip_tests).then(|| "Run ./x test".to_owned()),
        Some(match &options.ladder_from {
            Some(folder) => format!("Build, with the {length} ladder in {}", folder.display()),
            None => format!("Build, with the {length} ladder (played unless its games are kept)"),
        }),
        (!options.skip_hosts).then(|| "Build the zips for Windows and ARM Linux".to_owned()),
        Some("Build again from the source archive, under other conditions, and compare".to_owned()),
        Some(format!(
            "Write the notes, sign with {}, and put it all in {}",
            options.key.file().display(),
            options.out.display()
        )),
        Some(format!("Tag {commit:.12} as {tag}")),
    ];
    steps.into_iter().flatten().collect()
}

fn check_tree(checkout: &Checkout, commit: &str) -> Result<()> {
    let changes = checkout.git(&["status", "--porcelain"])?;
    ensure!(changes.is_empty(), "the tree has changes; commit or remove them:\n{changes}");
    ensure!(
        checkout.git(&["rev-parse", "HEAD"])? == commit,
        "HEAD has moved since the release began"
    );
    Ok(())
}

/// The zips from other computers. `host` is this one's triple.
fn included(options: &Options, host: &str) -> Result<Files> {
    let zips = build::read_host_zips(&options.include)?;
    let crossed = cross::TARGETS.iter().map(|target| target.triple).filter(|_| !options.skip_hosts);
    for name in crossed.chain([host]).map(hosts::zip_name) {
        ensure!(!zips.contains_key(&name), "{name} is built here; do not include another");
    }
    Ok(zips)
}

/// The tag comes last, so a failure at any step leaves nothing to undo.
fn carry_out(
    checkout: &Checkout,
    options: &Options,
    version: &Version,
    commit: &str,
    signer: &Signer,
    included: Files,
) -> Result<()> {
    let source = checkout.source()?;
    if !options.skip_tests {
        step("Tests");
        command::show(&mut checkout.task("test"))?;
    }

    let build = build::Options {
        full: !options.short,
        ladder_from: options.ladder_from.clone(),
        hosts: !options.skip_hosts,
        site_zip: options.include.clone(),
        repository: options.repository.clone(),
        // The tests include it.
        skip_gate: !options.skip_tests,
        pinned: true,
        ..Default::default()
    };
    let mut files = build::build(checkout, &build)?;
    let strength = Strength::read(&files)?;
    figures::check_ladder(&source, format::get(&files, STRENGTH)?)?;
    repeat::whole(&files, &included)?;
    check_tree(checkout, commit)?;

    step("Notes, signatures and tag");
    let mut provenance = Statement::<Provenance>::read(&files, PROVENANCE)?.predicate;
    files.retain(|name, _| name != SUMS && name != PROVENANCE);
    files.extend(included);
    let previous = version
        .previous_tag
        .as_deref()
        .map(|tag| notes::Previous::read(checkout, tag))
        .transpose()?;
    let changes = version.changes(&source)?;
    let notes =
        notes::write(&files, &changes, &strength, previous, &signer.public, options.skip_tests)?;
    provenance.add_byproduct(NOTES, notes.as_bytes());
    let mut files = build::seal(files, provenance)?;
    files.insert(NOTES.into(), notes.into_bytes());
    files.insert(PUBLIC_KEY.into(), signer.public.file()?);
    for name in [SUMS, PROVENANCE] {
        signer.sign(&mut files, name, &version.number)?;
    }
    verify(&files, Some(&signer.public))?;
    format::write_folder(&options.out, &files)?;

    if !version.check_tag(checkout, commit)? {
        let manifest = format::sha256(format::get(&files, MANIFEST)?);
        let message = notes::tag_message(&version.number, &manifest, &strength)?;
        checkout.git(&["tag", "--annotate", "--message", &message, &version.tag, commit])?;
    }
    Ok(())
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tag = &self.tag;
        if self.done {
            writeln!(f, "{tag} is built, signed and tagged. To publish it:")?;
            return writeln!(
                f,
                "  git push REMOTE {tag} HEAD\n  ./x publish --to https://HOST/OWNER/NAME"
            );
        }
        writeln!(f, "The plan for {tag}:")?;
        for (index, step) in self.steps.iter().enumerate() {
            writeln!(f, "  {}. {step}", index + 1)?;
        }
        writeln!(f, "Nothing was changed.")
    }
}
