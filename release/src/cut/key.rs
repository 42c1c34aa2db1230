//! The key that signs releases: where its secret half is, and its place among the project's keys.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::checkout::Checkout;
use crate::format::sign::Signer;
use crate::format::{Files, keys};

#[derive(clap::Args)]
pub struct Secret {
    /// The minisign secret key [default: $FERRIC_KEY_FILE, else ~/.minisign/minisign.key]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Change {
    /// The secret key that signs from now on. It is made, if there is no such file
    #[arg(value_name = "NEW_FILE")]
    new: PathBuf,
    #[command(flatten)]
    old: Secret,
    /// The present key is lost or stolen, so it does not vouch for the new one
    #[arg(long)]
    lost: bool,
}

impl Secret {
    pub fn file(&self) -> PathBuf {
        let named = self.key.clone().or(std::env::var_os("FERRIC_KEY_FILE").map(PathBuf::from));
        named.unwrap_or_else(|| {
            std::env::home_dir().unwrap_or_default().join(".minisign/minisign.key")
        })
    }

    /// Fails unless it is the project's present key, or the project has none.
    pub fn load(&self, source: &Files) -> Result<Signer> {
        let (file, recorded) = (self.file(), keys::all(source)?);
        ensure!(
            file.exists(),
            "no signing key at {}: name it with --key. `./x prepare` makes a project's first",
            file.display()
        );
        let signer = Signer::load(&file)?;
        ensure!(
            recorded.last().is_none_or(|key| key.text() == signer.public.text()),
            "{} is not the release key, which is {}. Name that one with --key; `./x new-key` \
             changes it",
            file.display(),
            keys::path(recorded.len())
        );
        Ok(signer)
    }
}

fn load_or_make(file: &Path) -> Result<Signer> {
    if file.exists() {
        return Signer::load(file);
    }
    let signer = Signer::generate(file)?;
    eprintln!("Made the secret key {}. Keep a copy somewhere safe.", file.display());
    Ok(signer)
}

/// Makes the key in `file` the project's next, signed by `previous`. Returns what it wrote.
pub fn record(checkout: &Checkout, file: &Path, previous: Option<&Signer>) -> Result<Vec<String>> {
    let (recorded, key) = (keys::all(&checkout.source()?)?, load_or_make(file)?.public);
    ensure!(
        recorded.iter().all(|earlier| earlier.identity() != key.identity()),
        "{} has been the release key already; name a new file",
        file.display()
    );
    let name = keys::path(recorded.len() + 1);
    let mut files = Files::from([(name.clone(), key.file()?)]);
    if let Some(previous) = previous {
        previous.sign(&mut files, &name, "successor")?;
    }
    checkout.write(&files)?;
    Ok(files.into_keys().collect())
}

pub fn change(checkout: &Checkout, change: &Change) -> Result<Vec<String>> {
    let source = checkout.source()?;
    let vouches = !change.lost && !keys::all(&source)?.is_empty();
    let previous = vouches.then(|| change.old.load(&source)).transpose();
    let previous =
        previous.context("the present key must sign its successor, unless it is --lost")?;
    record(checkout, &change.new, previous.as_ref())
}
