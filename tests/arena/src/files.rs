//! Reading, writing and hashing files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
pub(crate) use ferric_text::excerpt;
use sha2::{Digest, Sha256};

/// The most text that one file may hold, after unpacking.
const MAX_BYTES: u64 = 256 << 20;

/// Reads text as it is found in the wild: plain or gzipped, in any common encoding.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let read = || {
        let file = File::open(path)?;
        check_size(file.metadata()?.len())?;
        let mut bytes = read_bounded(file)?;
        if bytes.starts_with(&[0x1f, 0x8b]) {
            bytes = read_bounded(flate2::read::MultiGzDecoder::new(&bytes[..]))
                .context("it is gzipped, and does not unpack")?;
        }
        ferric_text::decode(&bytes).map_err(anyhow::Error::msg)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_BYTES, "it is over the limit of {} MiB; split it", MAX_BYTES >> 20);
    Ok(())
}

fn read_bounded(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    Ok(ferric_files::write_atomically(path, text.as_bytes())?)
}

/// Called before hours of play, so that a bad output path is found first.
pub(crate) fn make_folder_for(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), "{} is a folder; name a file", path.display());
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub(crate) fn sha256_of_file(path: &Path) -> Result<String> {
    let mut hasher = Sha256::new();
    File::open(path)
        .and_then(|mut file| std::io::copy(&mut file, &mut hasher))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(format!("{:x}", hasher.finalize()))
}

/// Text for a terminal. Names come from engines and files, and must not act as commands there.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_control() && c != '\n' { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    shown
}
