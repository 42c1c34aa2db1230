//! `dist`: from the source to the files of a release.

pub mod ladder;
mod origin;
pub mod repeat;
pub mod tools;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use reqwest::Url;
use serde::Deserialize;

use crate::checkout::Checkout;
use crate::command;
use crate::format::manifest::Manifest;
use crate::format::statement::{Provenance, Resource, Statement};
use crate::format::{
    self, Files, GAMES, MANIFEST, PROVENANCE, SBOM, SIM_IMAGE, SOURCE, STRENGTH, SUMS, archive,
    sums,
};
use crate::hosts::{self, cross, parts};
use crate::report::{self, Facts, MemoryMap};
use tools::Tools;

#[derive(clap::Args, Default)]
pub struct Options {
    /// Play the full ladder, as a release does, and not the short one
    #[arg(long)]
    pub full: bool,
    /// Take strength.json and games.pgn or games.zip from this folder, and replay only a sample
    #[arg(long, value_name = "FOLDER")]
    pub ladder_from: Option<PathBuf>,
    /// How many games that sample has [default: 16]
    #[arg(long, value_name = "N", requires = "ladder_from", value_parser = clap::value_parser!(u32).range(1..))]
    pub sample: Option<u32>,
    /// Replay only Ferric's moves of that sample
    #[arg(long, requires = "ladder_from")]
    pub without_stockfish: bool,
    /// Also build the zips for Windows and ARM Linux, as a release does
    #[arg(long)]
    pub hosts: bool,
    /// Offer this ferric-<host triple>.zip on the site, in place of any that is built here
    #[arg(long, value_name = "ZIP")]
    pub site_zip: Vec<PathBuf>,
    /// The repository that the provenance names [default: the workflow's, or git's remote]
    #[arg(long, value_name = "URL", value_parser = crate::forge::parse_url)]
    pub repository: Option<Url>,
    /// Leave out the gate, which shapes no file
    #[arg(long)]
    pub skip_gate: bool,
    /// Stop if a tool differs from its pin
    #[arg(long)]
    pub pinned: bool,
}

/// The one folder in the source archive.
pub const SOURCE_FOLDER: &str = "ferric";

pub fn step(what: &str) {
    eprintln!("\n== {what}");
}

pub fn build(checkout: &Checkout, options: &Options) -> Result<Files> {
    let (version, pins) = (checkout.version()?, checkout.pins()?);
    let source = checkout.source()?;
    let origin = origin::observe(checkout, options.repository.as_ref())?;
    let offered = read_host_zips(&options.site_zip)?;
    let mut tools = Tools::observe(checkout, &pins, options.hosts);
    tools.check(options.pinned)?;
    if options.hosts {
        cross::check_compilers()?;
    }
    if options.pinned && !options.without_stockfish {
        tools::check_opponent(&pins)?;
    }

    step("Images");
    let Images { files: mut downloads, maps } = images(checkout, &[])?;
    let image = format::sha256(format::get(&downloads, SIM_IMAGE)?);
    step("The game for browsers");
    let page = page(checkout)?;
    if !options.skip_gate {
        step("Gate");
        command::show(&mut checkout.tool("gate")?)?;
    }

    step("Ladder");
    let ladder = ladder::obtain(checkout, options, &source, &image, &tools)?;
    let strength = report::Strength::read(&ladder)?;
    tools.note_opponent(&strength, &pins, options.pinned)?;

    step("Programs for this computer");
    let mut zips = Files::from([hosts::native(checkout)?]);
    if options.hosts {
        zips.extend(cross::zips(checkout)?);
    }

    step("Reports and checksums");
    downloads.insert(STRENGTH.into(), format::get(&ladder, STRENGTH)?.to_vec());
    downloads.insert(GAMES.into(), ladder::games_zip(&ladder, &source)?);
    downloads.insert(SOURCE.into(), source_zip(source.clone())?);
    downloads.insert(SBOM.into(), parts::bill_of_materials(checkout)?);
    let (package, triple) = parts::PAGE;
    let notices = parts::notices(
        checkout,
        &[package],
        triple,
        &ferric_ship::crates(&checkout.root, triple)?,
    )?;
    let mut on_site = downloads.clone();
    on_site.extend(zips.clone().into_iter().chain(offered));
    on_site.extend([(report::PLAY.into(), page), (hosts::NOTICES.into(), notices)]);
    let facts = Facts { version: &version, strength: &strength, maps, on_site, source: &source };
    let mut files = report::render(facts)?;
    files.extend(downloads);
    let length = strength.length.to_string();
    let manifest = Manifest::new(&version, &length, pins, tools.unpinned(), &files);
    files.insert(MANIFEST.into(), format::to_json(&manifest)?);
    files.extend(zips);
    // Said again, since the first time has long scrolled away.
    tools.check(false)?;
    seal(files, Provenance::new(&length, tools.observed, origin))
}

/// Zips that were built on other computers.
pub fn read_host_zips(paths: &[PathBuf]) -> Result<Files> {
    let read = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        format::check_name(&name)?;
        ensure!(format::is_host_zip(&name), "{name} is not named ferric-<host triple>.zip");
        let bytes = format::read_file(path)?;
        archive::unpack(&bytes, &mut { format::MAX_BYTES }).with_context(|| name.clone())?;
        Ok((name, bytes))
    };
    paths.iter().map(read).collect()
}

/// Makes `dist`, a command that starts that task, offer a release's own host zips on its site,
/// and build those of them that it can. They are copied into `scratch`.
pub fn lend_host_zips(dist: &mut Command, release: &Files, scratch: &Path) -> Result<()> {
    let zips = || release.iter().filter(|(name, _)| format::is_host_zip(name));
    archive::extract(zips(), scratch)?;
    for (name, _) in zips() {
        dist.arg("--site-zip").arg(scratch.join(name));
    }
    let observed = Statement::<Provenance>::read(release, PROVENANCE)?.predicate.observed().clone();
    let can_cross = cfg!(all(target_os = "linux", target_arch = "x86_64"));
    dist.args((can_cross && observed.contains_key(cross::WINDOWS.compiler)).then_some("--hosts"));
    Ok(())
}

pub fn source_zip(source: Files) -> Result<Vec<u8>> {
    archive::pack(&archive::under(SOURCE_FOLDER, source))
}

/// The source inside `ferric-src.zip`.
pub fn unpack_source(zip: &[u8]) -> Result<Files> {
    let files = archive::unpack(zip, &mut { format::MAX_BYTES }).context(SOURCE)?;
    let strip = |(name, bytes): (String, Vec<u8>)| {
        let inner = name.strip_prefix(SOURCE_FOLDER).and_then(|name| name.strip_prefix('/'));
        let inner =
            inner.with_context(|| format!("{SOURCE}: {name:?} is outside {SOURCE_FOLDER}/"))?;
        Ok((inner.to_owned(), bytes))
    };
    files.into_iter().map(strip).collect()
}

/// Lists `files` in the sums, and adds the provenance of that list.
pub fn seal(mut files: Files, provenance: Provenance) -> Result<Files> {
    let subject = files.iter().map(|(name, bytes)| Resource::file(name, bytes)).collect();
    let listed = sums::write(&files);
    files.insert(SUMS.into(), listed.into_bytes());
    files.insert(PROVENANCE.into(), format::to_json(&Statement::new(subject, provenance))?);
    Ok(files)
}

pub struct Images {
    pub files: Files,
    maps: Vec<MemoryMap>,
}

/// Of these machines, or of all if none is named.
pub fn images(checkout: &Checkout, machines: &[&str]) -> Result<Images> {
    let mut build = checkout.tool("build")?;
    read_images(checkout, &command::read(build.args(["images", "--json"]).args(machines))?)
}

/// What figures are stamped with: the hash of the simulator image, which is the engine.
pub fn engine_hash(checkout: &Checkout) -> Result<String> {
    Ok(format::sha256(format::get(&images(checkout, &["sim"])?.files, SIM_IMAGE)?))
}

/// The browser's game: one page, which goes in the site.
fn page(checkout: &Checkout) -> Result<Vec<u8>> {
    read_page(checkout, &command::read(&mut checkout.tool("page")?)?)
}

fn read_page(checkout: &Checkout, printed_path: &str) -> Result<Vec<u8>> {
    checkout.read(printed_path.trim_end())
}

/// The files that the image builder says it wrote. Anything else in its folder may be stale.
pub fn read_images(checkout: &Checkout, listing: &str) -> Result<Images> {
    #[derive(Deserialize)]
    struct Listing {
        images: Vec<Image>,
        /// The builder of 0.1.0 gives none.
        #[serde(default)]
        machines: Vec<MemoryMap>,
    }
    #[derive(Deserialize)]
    struct Image {
        file: String,
    }
    let listing: Listing =
        serde_json::from_str(listing).context("cannot read the list of images")?;
    let read = |Image { file }| {
        let bytes = checkout.read(&format!("target/images/{file}"))?;
        Ok((file, bytes))
    };
    let files = listing.images.into_iter().map(read).collect::<Result<_>>()?;
    Ok(Images { files, maps: listing.machines })
}
