//! The command line.

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand};
use ferric_arena::printable;
use serde::Serialize;
use serde_json::json;

use crate::build::{self, repeat};
use crate::checkout::Checkout;
use crate::cut::{self, figures, key, prepare, screenshots};
use crate::forge::{self, publish};
use crate::format::manifest::Manifest;
use crate::format::{self, Files, SUMS, sums};
use crate::place::Place;
use crate::report::Strength;
use crate::verify::{Incomplete, part, verify};
use crate::{check, crosscheck, hosts, reproduce};

/// Builds, checks, reproduces and publishes Ferric's releases.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    task: Task,
    /// Print the result as JSON, alone on standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Task {
    /// Build the images, run the gate and the ladder, and write the reports and checksums
    Dist {
        #[command(flatten)]
        options: build::Options,
        /// Where the files go
        #[arg(long, value_name = "FOLDER", default_value = "dist")]
        out: PathBuf,
    },
    /// Check a release's sums, manifest and signature, or one download against its sums
    Verify(Place),
    /// Replay published games and recompute every figure. This runs the release's own engine
    Check {
        #[command(flatten)]
        place: Place,
        #[command(flatten)]
        options: check::Options,
    },
    /// Rebuild a release from its source archive, and compare. This runs the release's own code
    Reproduce {
        #[command(flatten)]
        place: Place,
        #[command(flatten)]
        options: reproduce::Options,
    },
    /// Make every edit that a release needs: version, changelog, key, screenshots and figures
    Prepare(prepare::Options),
    /// Hand over from the release key to a new one
    NewKey(key::Change),
    /// Check, test, build twice, sign and tag
    Release(cut::Options),
    /// Upload a release to GitHub, Gitea or Forgejo, with the token in FERRIC_TOKEN
    Publish {
        /// The repository, as https://HOST/OWNER/NAME
        #[arg(long, value_name = "URL")]
        to: String,
        /// What the server is [default: ask it]
        #[arg(long)]
        forge: Option<forge::Kind>,
        /// What `release` wrote
        #[arg(default_value = "dist")]
        folder: PathBuf,
    },
    /// Build twice, under different conditions, and compare
    Repeat {
        /// The images, the browser's game and the source archive alone
        #[arg(long)]
        images: bool,
        /// The zips for Windows and ARM Linux too
        #[arg(long, conflicts_with = "images")]
        hosts: bool,
    },
    /// Build the zips for this computer, Windows and ARM Linux, and run them under Wine and qemu
    Hosts {
        /// Where the zips go
        #[arg(long, value_name = "FOLDER", default_value = "target/zips")]
        out: PathBuf,
    },
    /// Zip the engine and this tool for this computer
    HostZip {
        /// Where the zip goes
        #[arg(long, value_name = "FOLDER", default_value = "target")]
        out: PathBuf,
    },
    /// Rewrite every figure in the docs, from a full ladder's report
    Figures {
        /// The report
        #[arg(default_value = "dist/strength.json")]
        report: PathBuf,
        /// Accept the short ladder, for a rehearsal
        #[arg(long)]
        short: bool,
        /// Rewrite only what the docs take from each machine.toml, which needs no report
        #[arg(long, conflicts_with_all = ["report", "short"])]
        machines: bool,
    },
    /// Boot the images and keep their pictures in doc/screenshots
    Screenshots {
        /// Only check that the pictures are current
        #[arg(long)]
        check: bool,
    },
    /// Compile the engine's IR with llvm-mos, and compare nodes and cycles with our lowering
    Crosscheck {
        /// Only retarget the IR, and have stock LLVM verify it
        #[arg(long)]
        ir_only: bool,
    },
}

/// Runs the `ferric-release` command.
pub fn main() -> ExitCode {
    crate::names::use_built_in_sources();
    let cli = Cli::parse();
    let Err(error) = cli.run() else { return ExitCode::SUCCESS };
    if let Some(Incomplete { matched, .. }) = error.downcast_ref() {
        if cli.json { eprint!("{matched}") } else { print!("{matched}") }
    }
    eprintln!("error: {}", printable(&format!("{error:#}")));
    ExitCode::FAILURE
}

fn refuse(what: &str, obstacles: &[String]) -> Result<()> {
    ensure!(obstacles.is_empty(), "cannot {what}:\n- {}", obstacles.join("\n- "));
    Ok(())
}

impl Cli {
    fn print(&self, data: &impl Serialize, text: &impl Display) -> Result<()> {
        let bytes = if self.json {
            format::to_json(data)?
        } else {
            printable(&text.to_string()).into_bytes()
        };
        Ok(std::io::stdout().write_all(&bytes)?)
    }

    fn show(&self, result: &(impl Serialize + Display)) -> Result<()> {
        self.print(result, result)
    }

    fn list(&self, written: &[String]) -> Result<()> {
        let text: String = written.iter().map(|path| format!("Wrote {path}\n")).collect();
        self.print(
            &json!({ "written": written }),
            &if text.is_empty() { "All is current.\n" } else { &text },
        )
    }

    fn run(&self) -> Result<()> {
        match &self.task {
            Task::Dist { options, out } => self.dist(options, out),
            Task::Verify(place) => self.verify(place),
            Task::Check { place, options } => {
                let (trusted, (files, _)) = (place.trusted()?, place.fetch()?);
                let matched = part::present(&files, trusted.as_ref())?;
                eprint!("{}", printable(&matched.to_string()));
                self.show(&check::check(&files, &matched, options)?)
            }
            Task::Reproduce { place, options } => {
                let (trusted, (files, _)) = (place.trusted()?, place.fetch()?);
                ensure!(!part::is_site(&files), "that is the site; name the release itself");
                eprint!("{}", printable(&verify(&files, trusted.as_ref())?.to_string()));
                let out = place.path().unwrap_or(Path::new("."));
                let reproduction = reproduce::reproduce(&files, options, out.into())?;
                self.show(&reproduction)?;
                ensure!(reproduction.reproduced, "the rebuild did not give the release's files");
                Ok(())
            }
            Task::Prepare(options) => {
                let plan = prepare::prepare(&Checkout::find()?, options)?;
                self.show(&plan)?;
                refuse("prepare", &plan.obstacles)
            }
            Task::NewKey(change) => self.list(&key::change(&Checkout::find()?, change)?),
            Task::Release(options) => {
                let plan = cut::release(&Checkout::find()?, options)?;
                self.show(&plan)?;
                refuse("release", &plan.obstacles)
            }
            Task::Publish { to, forge, folder } => {
                self.show(&publish::publish(&format::read_folder(folder)?, to, *forge)?)
            }
            Task::Repeat { images, hosts } => self.repeat(*images, *hosts),
            Task::Hosts { out } => self.show(&hosts::trial::hosts(&Checkout::find()?, out)?),
            Task::HostZip { out } => {
                let (name, bytes) = hosts::native(&Checkout::find()?)?;
                ferric_files::write_atomically(out.join(&name), bytes)?;
                self.list(&[out.join(name).display().to_string()])
            }
            Task::Figures { machines: true, .. } => {
                self.list(&figures::update_machines(&Checkout::find()?)?)
            }
            Task::Figures { report, short, .. } => {
                let (checkout, bytes) = (Checkout::find()?, format::read_file(report)?);
                let (name, image) = (report.to_string_lossy(), build::engine_hash(&checkout)?);
                self.list(&figures::update(&checkout, &bytes, &name, &image, *short)?)
            }
            Task::Screenshots { check: true } => {
                screenshots::check(&Checkout::find()?.source()?)?;
                self.list(&[])
            }
            Task::Screenshots { check: false } => {
                self.list(&screenshots::update(&Checkout::find()?)?)
            }
            Task::Crosscheck { ir_only } => {
                self.show(&crosscheck::crosscheck(&Checkout::find()?, *ir_only)?)
            }
        }
    }

    fn verify(&self, place: &Place) -> Result<()> {
        let trusted = place.trusted()?;
        if let Some(file) = place.path().filter(|path| path.is_file()) {
            return self.show(&part::one_file(file, trusted.as_ref())?);
        }
        let (files, litter) = place.fetch()?;
        if part::is_site(&files) {
            let mut matched = part::site(&files, trusted.as_ref())?;
            matched.passed_over.extend(litter);
            return self.show(&matched);
        }
        let mut verified = verify(&files, trusted.as_ref())?;
        verified.passed_over.extend(litter);
        self.show(&verified)
    }

    fn dist(&self, options: &build::Options, out: &Path) -> Result<()> {
        format::check_replaceable(out)?;
        let files = build::build(&Checkout::find()?, options)?;
        format::write_folder(out, &files)?;
        let strength = json!({ "strength": Strength::read(&files)?.view() });
        let mut text = String::new();
        for table in ["ratings.md", "ladder.md"] {
            text += &(crate::report::fill(table, &strength)? + "\n");
        }
        for (name, bytes) in &files {
            text += &format!("{:>10}  {}\n", bytes.len(), out.join(name).display());
        }
        self.print(&Manifest::read(&files)?, &text)
    }

    fn repeat(&self, images_only: bool, hosts: bool) -> Result<()> {
        let checkout = Checkout::find()?;
        let listed = if images_only {
            sums::write(&repeat::images(&checkout)?).into_bytes()
        } else {
            let files = build::build(&checkout, &build::Options { hosts, ..Default::default() })?;
            repeat::whole(&files, &Files::new())?;
            format::get(&files, SUMS)?.to_vec()
        };
        let text = format!("Both builds gave:\n{}", format::plain_text(&listed));
        self.print(&json!({ "sha256": sums::parse(&listed)? }), &text)
    }
}
