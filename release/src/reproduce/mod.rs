//! Rebuilds a release from its own source archive, and compares it file by file.

pub mod difference;

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::build::tools::{self, Tools};
use crate::build::{self, ladder, step};
use crate::checkout::Checkout;
use crate::command;
use crate::format::manifest::Manifest;
use crate::format::sign::Signer;
use crate::format::statement::{Attestation, Observed, Provenance, Resource, Statement};
use crate::format::{self, Files, MANIFEST, PROVENANCE, SBOM, SOURCE, SUMS, archive, sums};

#[derive(clap::Args)]
pub struct Options {
    /// Replay this many of the published games, and not the whole ladder
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// Rebuild and compare the images alone, which needs no Stockfish
    #[arg(long, conflicts_with_all = ["sample", "attest"])]
    images: bool,
    /// If all is the same, write an attestation, signed with this minisign secret key
    #[arg(long, value_name = "KEY_FILE")]
    attest: Option<PathBuf>,
    /// Where the attestation goes [default: the release's folder, or here for a URL]
    #[arg(long, value_name = "FOLDER", requires = "attest")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Reproduction {
    version: String,
    pub reproduced: bool,
    /// Whether nothing but the images was compared.
    images_only: bool,
    sampled_games: Option<u32>,
    /// Why only Ferric's moves of those games were replayed, if so.
    without_stockfish: Option<String>,
    /// Why the rebuild stopped, if it did.
    stopped: Option<String>,
    files: Vec<Comparison>,
    /// Tools that are not the ones that built the release.
    tools: Vec<ToolDifference>,
    attestation: Option<PathBuf>,
}

#[derive(Serialize)]
struct Comparison {
    name: String,
    verdict: Verdict,
    /// The first place where the rebuilt file differs.
    place: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Same,
    Differs,
    /// A host zip that this machine cannot be expected to repeat.
    OtherEnvironment,
}

#[derive(Serialize)]
struct ToolDifference {
    name: String,
    theirs: String,
    ours: String,
}

/// `published` must have been verified: this runs the code in it.
pub fn reproduce(
    published: &Files,
    options: &Options,
    default_out: PathBuf,
) -> Result<Reproduction> {
    let signer = options.attest.as_deref().map(Signer::load).transpose()?;
    let manifest = Manifest::read(published)?;
    let scratch = tempfile::Builder::new().prefix("ferric-reproduce-").tempdir()?;
    let checkout = Checkout { root: scratch.path().join(build::SOURCE_FOLDER) };
    archive::extract(&build::unpack_source(format::get(published, SOURCE)?)?, &checkout.root)?;

    step(&format!("Rebuilding Ferric {} in {}", manifest.version, checkout.root.display()));
    let mut result = Reproduction {
        version: manifest.version.clone(),
        reproduced: false,
        images_only: options.images,
        sampled_games: options.sample,
        without_stockfish: None,
        stopped: None,
        files: Vec::new(),
        tools: Vec::new(),
        attestation: None,
    };
    if !options.images {
        let rebuilt = result.rebuild(published, &manifest, &checkout, scratch.path());
        match rebuilt {
            Ok(rebuilt) => {
                let ours = observed(&rebuilt)?;
                result.tools = tool_differences(&observed(published)?, &ours);
                result.files = compare(published, &rebuilt, &result.tools, &checkout)?;
                result.reproduced =
                    result.files.iter().all(|file| file.verdict != Verdict::Differs);
                if let (true, Some(signer)) = (result.reproduced, signer) {
                    ensure!(
                        result.without_stockfish.is_none(),
                        "the files are the same, but an attestation needs the pinned Stockfish"
                    );
                    let (public_key, sampled_games) = (signer.public.text(), options.sample);
                    let claim = Attestation { public_key, sampled_games, observed: ours };
                    let folder = options.out.clone().unwrap_or(default_out);
                    result.attestation =
                        Some(attest(published, &manifest.version, claim, &signer, folder)?);
                }
                return Ok(result);
            }
            // Whatever stopped it, the images may show why, or be right all the same.
            Err(error) => (result.stopped, result.images_only) = (Some(format!("{error:#}")), true),
        }
    }
    result.compare_images(published, &manifest, &checkout)?;
    Ok(result)
}

impl Reproduction {
    fn rebuild(
        &mut self,
        published: &Files,
        manifest: &Manifest,
        checkout: &Checkout,
        scratch: &Path,
    ) -> Result<Files> {
        let mut x = checkout.task("dist");
        x.env_remove("CARGO_TARGET_DIR").args(["--pinned", "--skip-gate"]);
        x.args((manifest.ladder == "full").then_some("--full"));
        // The `dist` of 0.1.0, which made no bill of materials, lacks these flags.
        if published.contains_key(SBOM) {
            build::lend_host_zips(&mut x, published, &scratch.join("zips"))?;
            // If there is none, `./x` installs the system's.
            if tools::find_stockfish().is_some()
                && let Err(cause) = tools::check_opponent(&checkout.pins()?)
            {
                self.without_stockfish = Some(format!("{:#}", cause.root_cause()));
                self.sampled_games.get_or_insert(ladder::DEFAULT_SAMPLE);
                x.arg("--without-stockfish");
            }
        }
        if let Some(games) = self.sampled_games {
            let folder = scratch.join("ladder");
            archive::extract(&ladder::of_release(published)?, &folder)?;
            x.arg("--ladder-from").arg(folder).args(["--sample", &games.to_string()]);
        }
        command::show(&mut x)?;
        format::read_folder(&checkout.root.join("dist"))
    }

    fn compare_images(
        &mut self,
        published: &Files,
        manifest: &Manifest,
        checkout: &Checkout,
    ) -> Result<()> {
        let listing =
            command::read(checkout.task("images").env_remove("CARGO_TARGET_DIR").arg("--json"));
        let rebuilt = build::read_images(checkout, &listing.context("NOT reproduced")?)?.files;
        let listed = manifest.files.iter().map(|entry| &entry.name);
        let names: BTreeSet<_> =
            listed.filter(|name| format::is_image(name)).chain(rebuilt.keys()).collect();
        let compare = |name: &String| {
            let place =
                difference::describe(name, published.get(name), rebuilt.get(name), checkout);
            let verdict = if place.is_some() { Verdict::Differs } else { Verdict::Same };
            Comparison { name: name.clone(), verdict, place }
        };
        self.files = names.into_iter().map(compare).collect();
        let mut ours = Tools::observe(checkout, &checkout.pins()?, false).observed;
        ours.retain(|tool, _| ["rust", "cc65"].contains(&tool.as_str()));
        self.tools = tool_differences(&observed(published)?, &ours);
        self.reproduced =
            self.stopped.is_none() && self.files.iter().all(|file| file.verdict == Verdict::Same);
        Ok(())
    }
}

fn observed(files: &Files) -> Result<Observed> {
    Ok(Statement::<Provenance>::read(files, PROVENANCE)?.predicate.observed().clone())
}

fn tool_differences(theirs: &Observed, ours: &Observed) -> Vec<ToolDifference> {
    let differs = |(name, ours): (&String, &String)| {
        let theirs = theirs.get(name).filter(|theirs| *theirs != ours)?.clone();
        Some(ToolDifference { name: name.clone(), theirs, ours: ours.clone() })
    };
    ours.iter().filter_map(differs).collect()
}

fn compare(
    published: &Files,
    rebuilt: &Files,
    tools: &[ToolDifference],
    built_in: &Checkout,
) -> Result<Vec<Comparison>> {
    let other_system = tools.iter().any(|tool| tools::shapes_host_zips(&tool.name));
    let mut names = BTreeSet::new();
    for files in [published, rebuilt] {
        names.extend(sums::parse(format::get(files, SUMS)?)?.into_keys());
    }
    let compare = |name: String| {
        let (theirs, ours) = (published.get(&name), rebuilt.get(&name));
        let is_host = format::is_host_zip(&name);
        let place = difference::describe(&name, theirs, ours, built_in);
        let (verdict, place) = match place {
            None => (Verdict::Same, None),
            Some(_) if is_host && theirs.is_none() => return None,
            Some(_) if is_host && (other_system || ours.is_none()) => {
                (Verdict::OtherEnvironment, None)
            }
            place => (Verdict::Differs, place),
        };
        Some(Comparison { name, verdict, place })
    };
    Ok(names.into_iter().filter_map(compare).collect())
}

fn attest(
    published: &Files,
    version: &str,
    claim: Attestation,
    signer: &Signer,
    folder: PathBuf,
) -> Result<PathBuf> {
    let subject = vec![Resource::file(MANIFEST, format::get(published, MANIFEST)?)];
    let name = Attestation::file_name(&signer.public.id());
    let mut files =
        Files::from([(name.clone(), format::to_json(&Statement::new(subject, claim))?)]);
    signer.sign(&mut files, &name, version)?;
    for (name, bytes) in &files {
        ferric_files::write_atomically(folder.join(name), bytes)
            .context("the release was reproduced, but the attestation cannot be written")?;
    }
    Ok(folder.join(name))
}

impl fmt::Display for Reproduction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Comparison { name, verdict, place } in &self.files {
            match verdict {
                Verdict::Same => writeln!(f, "same     {name}")?,
                Verdict::Differs => {
                    writeln!(f, "DIFFERS  {name}: {}", place.as_deref().unwrap_or(""))?
                }
                Verdict::OtherEnvironment => {
                    writeln!(f, "other    {name}: from another environment, so not compared")?
                }
            }
        }
        for ToolDifference { name, theirs, ours } in &self.tools {
            writeln!(f, "The release had {name} {theirs:?}; this machine has {ours:?}.")?;
        }
        let (version, not) = (&self.version, if self.reproduced { "" } else { "NOT " });
        if let Some(cause) = &self.stopped {
            return writeln!(
                f,
                "Ferric {version} is NOT reproduced. Only the images were compared, since the \
                 rebuild stopped: {cause}"
            );
        } else if self.images_only {
            return writeln!(
                f,
                "The images of Ferric {version} are {not}reproduced. Nothing else was compared."
            );
        }
        if let Some(cause) = &self.without_stockfish {
            writeln!(f, "Only Ferric's own moves were replayed: {cause}.")?;
        }
        let games = self.sampled_games.map_or(
            "Every game was replayed, and each figure compared.".into(),
            |games| {
                format!(
                    "A sample of {games} games was replayed; the other games were taken as given."
                )
            },
        );
        writeln!(f, "Ferric {version} is {not}reproduced. {games}")?;
        self.attestation.iter().try_for_each(|path| {
            writeln!(
                f,
                "Wrote {} and its signature. `verify` counts them beside the release. To have \
                 everyone's `verify` count them, offer both to the repository, in \
                 release/attestations/v{version}/.",
                path.display()
            )
        })
    }
}
