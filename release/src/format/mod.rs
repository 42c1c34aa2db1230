//! The files of a release: their names, their formats, and the folder that holds them.

pub mod archive;
pub mod keys;
pub mod manifest;
pub mod sign;
pub mod statement;
pub mod sums;

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

/// Contents by name. The order of the names is the order in every list and archive.
pub type Files = BTreeMap<String, Vec<u8>>;

pub const SUMS: &str = "SHA256SUMS";
pub const MANIFEST: &str = "manifest.json";
pub const SOURCE: &str = "ferric-src.zip";
pub const SITE: &str = "ferric-site.zip";
pub const GAMES: &str = "games.zip";
pub const STRENGTH: &str = "strength.json";
pub const SIM_IMAGE: &str = "ferric-sim65.bin";
pub const SBOM: &str = "ferric-sbom.cdx.json";
/// The ladder's games, in [`GAMES`].
pub const PGN: &str = "games.pgn";
/// The rated engines, and their games, also in [`GAMES`].
pub const ANCHOR: [&str; 2] = ["anchor/list.toml", "anchor/games.pgn"];

// These say who built a release, where and when, so they stay outside the sums.
pub const PROVENANCE: &str = "provenance.json";
pub const NOTES: &str = "notes.md";
pub const PUBLIC_KEY: &str = "minisign.pub";

/// The most that a release may hold, and the most that its archives may unpack to.
pub const MAX_BYTES: u64 = 512 << 20;
pub const MAX_FILES: usize = 1000;

pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// One hash for some of the files, names included.
pub fn fingerprint(files: &Files, wanted: impl Fn(&str) -> bool) -> String {
    let chosen = files.iter().filter(|(name, _)| wanted(name));
    sha256(sums::write(chosen).as_bytes())
}

/// Whether `name` is `ferric-<host triple>.zip`.
pub fn is_host_zip(name: &str) -> bool {
    let triple = name.strip_prefix("ferric-").and_then(|rest| rest.strip_suffix(".zip"));
    triple.is_some_and(|triple| triple.split('-').count() >= 3)
}

/// Whether `name` is a program or a disk for a 6502.
pub fn is_image(name: &str) -> bool {
    name.starts_with("ferric-") && !name.ends_with(".zip") && name != SBOM
}

/// A release is flat, and its names are safe in any file system, URL or terminal.
pub fn check_name(name: &str) -> Result<()> {
    ensure!(
        !name.contains(['/', '\\', ':']) && name != "..",
        "the name {name:?} leaves the release's folder"
    );
    let plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    ensure!(
        name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(plain),
        "{name:?} is not the name of a file in a release"
    );
    Ok(())
}

pub fn get<'a>(files: &'a Files, name: &str) -> Result<&'a [u8]> {
    files.get(name).map(Vec::as_slice).with_context(|| format!("{name} is missing"))
}

pub fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(value)? + "\n").into_bytes())
}

pub fn from_json<T: DeserializeOwned>(files: &Files, name: &str) -> Result<T> {
    serde_json::from_slice(get(files, name)?).with_context(|| format!("cannot read {name}"))
}

/// A small text file as an editor may have saved it.
pub fn plain_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes)
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// All of `reader`, unless that is more than `budget`, which shrinks by what was read.
pub fn read_within(reader: impl Read, budget: &mut u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(*budget + 1).read_to_end(&mut bytes)?;
    spend(bytes.len() as u64, budget)?;
    Ok(bytes)
}

pub fn spend(bytes: u64, budget: &mut u64) -> Result<()> {
    let left = budget.checked_sub(bytes);
    *budget = left.with_context(|| format!("oversized: the limit is {} MiB", MAX_BYTES >> 20))?;
    Ok(())
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The files of a folder. Folders in it, and what a file manager leaves, are passed over.
pub fn read_folder(folder: &Path) -> Result<Files> {
    Ok(read_folder_noting_litter(folder)?.0)
}

/// Also gives the names of what was passed over.
pub fn read_folder_noting_litter(folder: &Path) -> Result<(Files, Vec<String>)> {
    let entries = fs::read_dir(folder).with_context(|| {
        format!("cannot read the folder {}; `./x dist` builds dist/", folder.display())
    })?;
    let (mut files, mut litter, mut budget) = (Files::new(), Vec::new(), MAX_BYTES);
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let metadata = entry.metadata()?;
        if metadata.is_dir() {
            litter.push(name + "/");
        } else if is_litter(&name) {
            litter.push(name);
        } else {
            ensure!(metadata.is_file(), "{name:?} is extra: a release holds no links");
            spend(metadata.len(), &mut budget).with_context(|| format!("cannot read {name:?}"))?;
            files.insert(name, read_file(&entry.path())?);
        }
    }
    litter.sort();
    Ok((files, litter))
}

/// Whether macOS, Windows or a Linux desktop leaves files of this name. No released name is hidden.
fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with(":Zone.Identifier")
        || ["thumbs.db", "desktop.ini", "icon\r"].contains(&&*name.to_lowercase())
}

/// A few names of a list, in one line.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 8;
    let shown: Vec<_> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

pub fn holds_release(folder: &Path) -> bool {
    folder.join(SUMS).is_file() && folder.join(MANIFEST).is_file()
}

/// Fails unless replacing `folder` would lose nothing but an older build.
pub fn check_replaceable(folder: &Path) -> Result<()> {
    if !folder.exists() {
        return Ok(());
    }
    let entries = fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let ours = [SUMS, MANIFEST, GAMES, PROVENANCE, NOTES, PUBLIC_KEY]
            .iter()
            .chain(&["ferric-", "strength.", "attestation-"])
            .any(|start| name.starts_with(start));
        ensure!(
            ours && entry.file_type()?.is_file() && folder.join(MANIFEST).exists(),
            "{} holds {name:?}, which no build put there; move it, or name another folder",
            folder.display()
        );
    }
    Ok(())
}

/// Puts `files` in place of `folder`. A reader sees the old release or the new, never a mixture.
pub fn write_folder(folder: &Path, files: &Files) -> Result<()> {
    check_replaceable(folder)?;
    let write = || -> Result<()> {
        fs::create_dir_all(folder)?;
        let folder = folder.canonicalize()?;
        let parent = folder.parent().context("it has no parent")?;
        let scratch = tempfile::Builder::new().suffix(".partial").tempdir_in(parent)?;
        let new = scratch.path().join("new");
        for (name, bytes) in files {
            ferric_files::write_atomically(new.join(name), bytes)?;
        }
        fs::rename(&folder, scratch.path().join("old"))?;
        Ok(fs::rename(new, folder)?)
    };
    write().with_context(|| format!("cannot write {}", folder.display()))
}
