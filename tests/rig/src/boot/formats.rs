//! What a machine's loader takes from each kind of released file. `doc/machines.md` has the layouts.

use anyhow::{Context, Result};

pub(super) type Load = fn(&[u8]) -> Result<Loaded>;

/// The formats, by the names that descriptions use.
pub(super) const FORMATS: &[(&str, Load)] = &[
    ("apple2-dsk", |file| po(&ferric_disk::dos_order(file))),
    ("apple2-po", po),
    ("atari-atr", atr),
    ("atari-xex", xex),
    ("c64-d64", d64),
    ("c64-prg", prg),
    ("mega65-d81", d81),
    ("mega65-prg", prg),
];

/// A program as its loader leaves it in memory.
pub(super) struct Loaded {
    /// Each part's address and bytes.
    pub parts: Vec<(usize, Vec<u8>)>,
    pub entry: u16,
}

pub(super) fn word(bytes: &[u8], at: usize) -> usize {
    u16::from_le_bytes([bytes[at], bytes[at + 1]]).into()
}

fn at(entry: u16, bytes: &[u8]) -> Loaded {
    Loaded { parts: vec![(entry.into(), bytes.to_vec())], entry }
}

fn po(file: &[u8]) -> Result<Loaded> {
    let mut loaded = at(0x2000, &file[15 * 512..][..usize::from(file[255]) * 512]);
    // The boot block notes its drive where ProDOS would.
    loaded.parts.push((0xBF30, vec![0x70]));
    Ok(loaded)
}

fn atr(file: &[u8]) -> Result<Loaded> {
    Ok(at(0x1000, &file[16 + 28 * 128..][..word(file, 16 + 382) * 128]))
}

/// The two parts that an OS would call are only loaded, and the second's work is done for it.
fn xex(file: &[u8]) -> Result<Loaded> {
    const RUN_VECTOR: usize = 0x2E0;
    let (mut rest, mut parts) = (&file[2..], Vec::new());
    while !rest.is_empty() {
        let (start, last) = (word(rest, 0), word(rest, 2));
        let (bytes, after) = rest[4..].split_at(last + 1 - start);
        parts.push((start, bytes.to_vec()));
        rest = after;
    }
    parts.push((0xD800, parts.get(2).context("no second part")?.1[0x100..].to_vec()));
    let (_, run) = parts.iter().find(|(at, _)| *at == RUN_VECTOR).context("no run address")?;
    Ok(Loaded { entry: word(run, 0) as u16, parts })
}

pub(super) fn prg(file: &[u8]) -> Result<Loaded> {
    const SYS: u8 = 0x9E;
    let digits = file.iter().position(|&byte| byte == SYS).context("no SYS")? + 1;
    let entry = str::from_utf8(&file[digits..digits + 4])?.parse()?;
    Ok(Loaded { parts: vec![(word(file, 0), file[2..].to_vec())], entry })
}

pub(super) fn d64(file: &[u8]) -> Result<Loaded> {
    let sectors = |track| match track {
        ..=17 => 21,
        18..=24 => 19,
        25..=30 => 18,
        _ => 17,
    };
    // The first file only loads the second, through the KERNAL.
    prg(&read_file(file, [18, 1], 1, sectors)?)
}

fn d81(file: &[u8]) -> Result<Loaded> {
    prg(&read_file(file, [40, 3], 0, |_| 40)?)
}

/// A file of a Commodore disk that has so many `sectors` on each track.
fn read_file(
    disk: &[u8],
    directory: [u8; 2],
    index: usize,
    sectors: fn(u8) -> usize,
) -> Result<Vec<u8>> {
    let read = |[track, sector]: [u8; 2]| {
        let index = (1..track).map(sectors).sum::<usize>() + usize::from(sector);
        disk.chunks(256).nth(index).context("a link points off the disk")
    };
    let entry = &read(directory)?[32 * index..];
    let (mut sector, mut bytes) = (read([entry[3], entry[4]])?, Vec::new());
    while sector[0] != 0 && bytes.len() < disk.len() {
        bytes.extend(&sector[2..]);
        sector = read([sector[0], sector[1]])?;
    }
    bytes.extend(&sector[2..=sector[1].into()]);
    Ok(bytes)
}
