//! Is this release whole, and whose is it? Nothing here builds or runs anything.

pub mod part;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use crate::build::unpack_source;
use crate::format::manifest::Manifest;
use crate::format::sign::{Verifier, signature_name};
use crate::format::statement::{Attestation, Origin, Provenance, Statement};
use crate::format::sums::{self, Sums};
use crate::format::{
    Files, MANIFEST, MAX_BYTES, NOTES, PROVENANCE, PUBLIC_KEY, SOURCE, SUMS, archive, get,
    is_host_zip, keys, sha256, some_of,
};

#[derive(Serialize)]
pub struct Verified {
    version: String,
    ladder: String,
    files: usize,
    #[serde(flatten)]
    pub signature: Signature,
    unpinned: Vec<String>,
    #[serde(flatten)]
    origin: Origin,
    /// How many other keys attest that they reproduced the release.
    attestations: usize,
    attested_by: Vec<Attester>,
    /// What lay in the folder, and is no part of the release.
    pub passed_over: Vec<String>,
}

/// Who signed the sums.
#[derive(Default, Serialize)]
pub struct Signature {
    /// The key that did, if one did.
    pub public_key: Option<String>,
    /// Whether the user named that key, or an earlier one that vouches for it. Otherwise it came
    /// with the release.
    key_trusted: bool,
    /// That earlier key.
    succeeds: Option<String>,
    #[serde(skip)]
    key: Option<Verifier>,
}

#[derive(Serialize)]
struct Attester {
    public_key: String,
    sampled_games: Option<u32>,
}

pub fn verify(files: &Files, trusted: Option<&Verifier>) -> Result<Verified> {
    let sums = sums::parse(get(files, SUMS)?)?;
    let signature = check_signature(files, trusted)?;
    let key = signature.key.as_ref();
    check_sums(files, &sums)?;
    check_present(files, &sums)?;
    let manifest = Manifest::read(files)?;
    check_manifest(files, &manifest, &sums)?;
    let provenance = check_provenance(files, &sums, key)?;
    let attested_by = check_attestations(files, key)?;
    let mut known: BTreeSet<_> = provenance.byproducts().into_keys().collect();
    let attestations = files.keys().filter(|name| Attestation::is_file_name(name));
    for signed in attestations.map(String::as_str).chain([PROVENANCE]) {
        known.extend([signed.to_owned(), signature_name(signed)]);
    }
    Ok(Verified {
        version: manifest.version,
        ladder: manifest.ladder,
        files: sums.len(),
        passed_over: check_archives_and_extras(files, &sums, known)?,
        signature,
        unpinned: manifest.unpinned,
        origin: provenance.origin(),
        attestations: attested_by.len(),
        attested_by,
    })
}

/// `./x dist` signs nothing, so a folder with no trace of a key passes, as unsigned.
fn check_signature(files: &Files, trusted: Option<&Verifier>) -> Result<Signature> {
    let traces = [PUBLIC_KEY, NOTES, &signature_name(SUMS), &signature_name(PROVENANCE)];
    if trusted.is_none() && !traces.iter().any(|name| files.contains_key(*name)) {
        return Ok(Signature::default());
    }
    get(files, &signature_name(SUMS)).context("the release is not signed")?;
    let enclosed = match trusted {
        Some(trusted) if !files.contains_key(PUBLIC_KEY) => trusted.clone(),
        _ => Verifier::parse(get(files, PUBLIC_KEY)?).context(PUBLIC_KEY)?,
    };
    // The keys vouch for one another, so it does no harm that the source is not yet checked.
    let succeeds = trusted.filter(|trusted| {
        let source = || unpack_source(files.get(SOURCE)?).ok();
        trusted.text() != enclosed.text()
            && source().is_some_and(|source| keys::vouches(&source, trusted, &enclosed))
    });
    let key = trusted.filter(|_| succeeds.is_none()).unwrap_or(&enclosed);
    key.check(files, SUMS)?;
    ensure!(key.text() == enclosed.text(), "{PUBLIC_KEY} is not the key that signed {SUMS}");
    Ok(Signature {
        public_key: Some(enclosed.text()),
        key_trusted: trusted.is_some(),
        succeeds: succeeds.map(Verifier::text),
        key: Some(enclosed),
    })
}

/// Fails if a file that is there is not the listed one.
fn check_sums(files: &Files, sums: &Sums) -> Result<()> {
    // The manifest may itself be damaged. Here it only helps to name the cause.
    let entries = Manifest::read(files).map(|manifest| manifest.files).unwrap_or_default();
    let sizes: BTreeMap<_, _> = entries.iter().map(|entry| (&entry.name, entry.bytes)).collect();
    let mut faults = Vec::new();
    for (name, hash) in sums {
        let Some(bytes) = files.get(name) else { continue };
        faults.push(match (sha256(bytes), sizes.get(name)) {
            (found, _) if found == *hash => continue,
            (_, Some(&size)) if bytes.len() < size => {
                format!("{name} is truncated: it has {} of {size} bytes", bytes.len())
            }
            (found, _) => format!("{name} has changed: its SHA-256 is {found}, not {hash}"),
        });
    }
    ensure!(faults.is_empty(), "{}\nFetch or build the release again.", faults.join("\n"));
    Ok(())
}

/// Some listed files are missing, and all the others are right.
#[derive(Debug)]
pub struct Incomplete {
    /// A line about those that are right.
    pub matched: String,
    missing: String,
}

impl fmt::Display for Incomplete {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.missing)
    }
}

impl std::error::Error for Incomplete {}

/// Call this after [`check_sums`].
fn check_present(files: &Files, sums: &Sums) -> Result<()> {
    let (present, absent): (Vec<_>, Vec<_>) =
        sums.keys().partition(|name| files.contains_key(*name));
    let missing = match &absent[..] {
        [] => return Ok(()),
        [name] => format!("{name} is missing; fetch it again"),
        _ => format!(
            "{} of the {} listed files are missing, so this is not the whole release. To check one \
             download, name the file. Missing: {}",
            absent.len(),
            sums.len(),
            some_of(&absent)
        ),
    };
    let matched = match &present[..] {
        [] => String::new(),
        [name] => format!("{name} matches {SUMS}.\n"),
        _ => format!("{} match {SUMS}.\n", some_of(&present)),
    };
    Err(Incomplete { matched, missing }.into())
}

fn check_manifest(files: &Files, manifest: &Manifest, sums: &Sums) -> Result<()> {
    ensure!(sums.contains_key(MANIFEST), "{SUMS} does not list {MANIFEST}");
    for entry in &manifest.files {
        let name = &entry.name;
        let hash = sums.get(name);
        let hash =
            hash.with_context(|| format!("{name} is in {MANIFEST}, but missing from {SUMS}"))?;
        ensure!(
            *hash == entry.sha256 && get(files, name)?.len() == entry.bytes,
            "{name} has changed: it is not the file that {MANIFEST} describes"
        );
    }
    let described: BTreeSet<_> = manifest.files.iter().map(|entry| &entry.name).collect();
    for name in sums.keys().filter(|name| *name != MANIFEST && !is_host_zip(name)) {
        ensure!(
            described.contains(name),
            "{name} is extra: it is in {SUMS}, but not in {MANIFEST}"
        );
    }
    Ok(())
}

fn check_provenance(files: &Files, sums: &Sums, key: Option<&Verifier>) -> Result<Provenance> {
    key.map(|key| get(files, PUBLIC_KEY).and_then(|_| key.check(files, PROVENANCE))).transpose()?;
    let statement = Statement::<Provenance>::read(files, PROVENANCE)?;
    let subjects = statement.subjects();
    let mut names = sums.keys().chain(subjects.keys());
    if let Some(name) = names.find(|name| sums.get(*name) != subjects.get(*name)) {
        bail!("{PROVENANCE} and {SUMS} disagree about {name:?}; they are from different builds");
    }
    let byproducts = statement.predicate.byproducts();
    check_sums(files, &byproducts)?;
    check_present(files, &byproducts)?;
    Ok(statement.predicate)
}

/// Each key counts once, and the release's own key not at all.
fn check_attestations(files: &Files, maintainer: Option<&Verifier>) -> Result<Vec<Attester>> {
    let subject = Sums::from([(MANIFEST.to_owned(), sha256(get(files, MANIFEST)?))]);
    let mut attesters = BTreeMap::new();
    for name in files.keys().filter(|name| Attestation::is_file_name(name)) {
        let statement = Statement::<Attestation>::read(files, name)?;
        let key = Verifier::parse(statement.predicate.public_key.as_bytes());
        let key = key.with_context(|| format!("the key in {name}"))?;
        key.check(files, name)?;
        ensure!(statement.subjects() == subject, "{name} attests another release; remove it");
        if maintainer.is_none_or(|maintainer| maintainer.identity() != key.identity()) {
            let sampled_games = statement.predicate.sampled_games;
            attesters.insert(key.identity(), Attester { public_key: key.text(), sampled_games });
        }
    }
    Ok(attesters.into_values().collect())
}

/// Opens each archive, and refuses a file that is not listed, `known`, or unpacked from one of
/// them. Returns those that were unpacked.
fn check_archives_and_extras(
    files: &Files,
    sums: &Sums,
    mut known: BTreeSet<String>,
) -> Result<Vec<String>> {
    known.extend([SUMS.to_owned(), signature_name(SUMS), PUBLIC_KEY.to_owned()]);
    let is_extra = |name: &&String| !sums.contains_key(*name) && !known.contains(*name);
    let mut extras: BTreeSet<_> = files.keys().filter(is_extra).collect();
    let (mut unpacked, mut budget) = (Vec::new(), MAX_BYTES);
    for name in sums.keys().filter(|name| name.ends_with(".zip")) {
        let members =
            archive::unpack(get(files, name)?, &mut budget).with_context(|| name.clone())?;
        for (member, bytes) in members {
            if files.get(&member) == Some(&bytes) && extras.remove(&member) {
                unpacked.push(member);
            }
        }
    }
    let extras: Vec<_> = extras.iter().map(|name| format!("{name:?} is extra")).collect();
    ensure!(
        extras.is_empty(),
        "{}\nNothing vouches for a file that {SUMS} does not list. Remove it, or name the one file \
         that you want checked.",
        some_of(&extras)
    );
    Ok(unpacked)
}

fn write_passed_over(f: &mut fmt::Formatter, names: &[String]) -> fmt::Result {
    let names: Vec<_> = names.iter().map(|name| name.escape_debug().to_string()).collect();
    if names.is_empty() { Ok(()) } else { writeln!(f, "Passed over: {}.", some_of(&names)) }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.public_key, &self.succeeds) {
            (None, _) => writeln!(f, "It is NOT SIGNED, so nothing shows who built it."),
            (Some(key), Some(_)) => writeln!(
                f,
                "Signed by {key}.\nThe key that you named has handed over to that one; name the \
                 new key from now on."
            ),
            (Some(key), _) if self.key_trusted => {
                writeln!(f, "Signed by the key you named, {key}.")
            }
            (Some(key), _) => writeln!(
                f,
                "Signed by {key}.\nThat key came with the release. To insist on one that you \
                 trust, pass --public-key."
            ),
        }
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { version, ladder, files, .. } = self;
        let ladder = ladder.escape_debug();
        writeln!(
            f,
            "Ferric {version}, {ladder} ladder: all {files} files match {SUMS} and {MANIFEST}."
        )?;
        write_passed_over(f, &self.passed_over)?;
        write!(f, "{}", self.signature)?;
        let Origin { repository, commit, workflow } = &self.origin;
        let repository = repository.as_deref().unwrap_or("a repository that it does not name");
        let commit =
            commit.as_ref().map_or("no clean commit".into(), |id| format!("commit {id:.12}"));
        let builder = workflow.as_ref().map_or("on somebody's own computer".into(), |workflow| {
            format!("by the workflow {}", workflow.run)
        });
        let claim = format!("from {commit} of {repository}, {builder}");
        writeln!(f, "It says that it was built {}.", claim.replace('\n', " "))?;
        if !self.unpinned.is_empty() {
            writeln!(f, "Built with tools that differ from their pins: {:?}.", self.unpinned)?;
        }
        writeln!(f, "Attestations that others reproduced it: {}", self.attestations)?;
        for Attester { public_key, sampled_games } in &self.attested_by {
            match sampled_games {
                Some(games) => writeln!(f, "  {public_key} (replayed {games} games)")?,
                None => writeln!(f, "  {public_key} (replayed every game)")?,
            }
        }
        Ok(())
    }
}
