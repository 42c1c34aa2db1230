//! Reading, writing and hashing files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

/// The most text that one file may hold, after unpacking.
const MAX_BYTES: u64 = 256 << 20;

/// Reads text as it is found in the wild: plain or gzipped; UTF-8, UTF-16 or Latin-1; with or
/// without byte-order marks; with any line ending.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let read = || {
        let file = File::open(path)?;
        check_size(file.metadata()?.len())?;
        let mut bytes = read_bounded(file)?;
        if bytes.starts_with(&[0x1f, 0x8b]) {
            bytes = read_bounded(flate2::read::MultiGzDecoder::new(&bytes[..]))
                .context("it is gzipped, and does not unpack")?;
        }
        decode(&bytes)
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

fn decode(bytes: &[u8]) -> Result<String> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(
            &rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>(),
        )
    };
    let text = match bytes {
        [b'P', b'K', 3, 4, ..] => bail!("it is a zip archive; unpack it first"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0xfd, b'7', b'z', b'X', ..] | [b'B', b'Z', b'h', ..] => {
            bail!("it is packed with zstd, xz or bzip2; unpack it first")
        }
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => {
                let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
                bytes.iter().copied().map(char::from).collect()
            }
        },
    };
    ensure!(!text.contains('\0'), "it holds binary data, not text");
    Ok(text.replace(['\u{feff}', '\u{1a}'], "").replace("\r\n", "\n").replace('\r', "\n"))
}

pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    Ok(ferric_disk::write_atomically(path, text.as_bytes())?)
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

/// The start of a user's text, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let short: String = text.chars().take(40).collect();
    format!("{short:?}{}", if short.len() < text.len() { "..." } else { "" })
}
