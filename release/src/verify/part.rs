//! Less than a whole release: one download, a few of them, or the unpacked site.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;

use super::{Signature, check_archives_and_extras, check_present, check_signature, check_sums};
use crate::format::sign::{Verifier, signature_name};
use crate::format::{
    self, Files, MANIFEST, MAX_BYTES, PUBLIC_KEY, SOURCE, SUMS, get, sha256, sums,
};

/// Files that match the sums.
#[derive(Serialize)]
pub struct Matched {
    /// As the sums name them.
    pub files: Vec<String>,
    /// The one file that was asked about, as the user named it.
    file: Option<String>,
    #[serde(flatten)]
    pub signature: Signature,
    pub passed_over: Vec<String>,
}

/// Whether these are the files of the site, whose sums list its pages and no manifest.
pub fn is_site(files: &Files) -> bool {
    let sums = files.get(SUMS).and_then(|bytes| sums::parse(bytes).ok());
    sums.is_some_and(|sums| sums.contains_key("index.html") && !sums.contains_key(MANIFEST))
}

pub fn site(files: &Files, trusted: Option<&Verifier>) -> Result<Matched> {
    let (sums, matched) = (sums::parse(get(files, SUMS)?)?, present(files, trusted)?);
    check_present(files, &sums)?;
    Ok(Matched {
        passed_over: check_archives_and_extras(files, &sums, BTreeSet::new())?,
        ..matched
    })
}

/// Checks the signature, and those of the listed files that are there.
pub fn present(files: &Files, trusted: Option<&Verifier>) -> Result<Matched> {
    let sums = sums::parse(get(files, SUMS)?)?;
    // Somebody who took only a few files may have left the key or the signature behind.
    let is_signed =
        [PUBLIC_KEY, &signature_name(SUMS)].iter().all(|name| files.contains_key(*name));
    let signature = if is_signed || trusted.is_some() {
        check_signature(files, trusted)?
    } else {
        Signature::default()
    };
    check_sums(files, &sums)?;
    let files = sums.into_keys().filter(|name| files.contains_key(name)).collect();
    Ok(Matched { files, file: None, signature, passed_over: Vec::new() })
}

/// Looks for a file's content in the sums beside it, so that it may have been renamed.
pub fn one_file(path: &Path, trusted: Option<&Verifier>) -> Result<Matched> {
    let read = |path: &Path| {
        let read = || format::read_within(std::fs::File::open(path)?, &mut { MAX_BYTES });
        read().with_context(|| format!("cannot read {}", path.display()))
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut beside = Files::new();
    // A browser may add `.txt` to a name that has no ending.
    for (file, role) in [("SHA256SUMS.txt", SUMS), (SUMS, SUMS)] {
        if path.with_file_name(file).is_file() {
            beside.insert(role.into(), read(&path.with_file_name(file))?);
        }
    }
    let listed = beside.get(SUMS).ok_or_else(|| {
        anyhow!("there is no {SUMS} beside {}; download it into that folder", path.display())
    });
    let sums = sums::parse(listed?)?;
    for file in [PUBLIC_KEY, &signature_name(SUMS)] {
        if path.with_file_name(file).is_file() {
            beside.insert(file.into(), read(&path.with_file_name(file))?);
        }
    }
    // It holds the hand-over from an earlier key.
    let source = trusted.and_then(|_| read(&path.with_file_name(SOURCE)).ok());
    let source = source.filter(|bytes| sums.get(SOURCE) == Some(&sha256(bytes)));
    beside.extend(source.map(|bytes| (SOURCE.to_owned(), bytes)));
    let signature = present(&beside, trusted)?.signature;

    let hash = sha256(&read(path)?);
    let same = sums.iter().filter(|(_, listed)| **listed == hash);
    let files: Vec<_> = same.map(|(name, _)| name.clone()).collect();
    match sums.get(&name) {
        _ if !files.is_empty() => {
            Ok(Matched { files, file: Some(name), signature, passed_over: Vec::new() })
        }
        Some(listed) => bail!(
            "{name} has changed, or is of another release: its SHA-256 is {hash}, not {listed}. A \
             disk changes when a game is saved on it; otherwise fetch it again"
        ),
        None => {
            bail!("{name:?} is none of the {} files in {SUMS}: its SHA-256 is {hash}", sums.len())
        }
    }
}

impl fmt::Display for Matched {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.file {
            Some(name) if self.files.contains(name) => writeln!(f, "{name} matches {SUMS}.")?,
            Some(name) => {
                writeln!(f, "{name:?} matches {SUMS}: it is {}.", self.files.join(" or "))?
            }
            None => writeln!(f, "All {} files here match {SUMS}.", self.files.len())?,
        }
        super::write_passed_over(f, &self.passed_over)?;
        match self.signature.public_key {
            Some(_) => write!(f, "{}", self.signature),
            None => writeln!(
                f,
                "No signature was checked: that takes a release's {SUMS}, with its .minisig and \
                 {PUBLIC_KEY}."
            ),
        }
    }
}
