//! The Oric's `.dsk`: whole tracks as the controller sees them, with their gaps and checksums.
//!
//! | Tracks, of 16 sectors | Hold |
//! |---|---|
//! | 0 | what the Microdisc's ROM reads: a label, a directory, and the boot code as `SYSTEM.DOS` |
//! | 1-8 | a save slot each |
//! | 9-24 | the book |
//! | 25 on | the packed program |

use std::ops::Range;

use crc::{CRC_16_IBM_3740, Crc};

use crate::{Error, Parts, SLOTS, Segment, Slots, fit, put, word};

pub(crate) const PARTS: Parts = Parts { slots, with_save };

const MAGIC: &[u8] = b"MFM_DISK";
const HEADER: usize = 256;
const TRACK: usize = 6400;
const TRACKS: usize = 40;
const SECTOR: usize = 256;
const SECTORS: usize = 16;

// `oric.inc` knows these too.
const LABEL: &[u8] = b"FERRIC SAVES 1";
const LABEL_OFFSET: usize = 24;
const SAVE_TRACK: usize = 1;
const SAVE_SECTORS: usize = 5;
const BOOK_TRACK: usize = 9;
const PROGRAM_TRACK: usize = 25;

const DIRECTORY_SECTOR: u8 = 2;
/// The ROM shows the text that a DOS has loaded here, and looks for its end for ever.
const GREETING: Segment = Segment { address: 0x9FD0, bytes: b"FERRIC\0" };

const SYNC: [u8; 3] = [0xA1; 3];
const ID_MARK: u8 = 0xFE;
const DATA_MARK: u8 = 0xFB;
const GAP: u8 = 0x4E;

/// A disk that starts `boot`, with empty save slots.
///
/// # Errors
///
/// If a part is too long.
pub fn disk(boot: Segment, program: &[u8], book: &[u8]) -> Result<Vec<u8>, Error> {
    let track_bytes = SECTORS * SECTOR;
    let mut plain = vec![0; TRACKS * track_bytes];
    let first = first_track(boot);
    for (what, bytes, tracks) in [
        ("the boot code", &first[..], 0..SAVE_TRACK),
        ("the book", book, BOOK_TRACK..PROGRAM_TRACK),
        ("the program", program, PROGRAM_TRACK..TRACKS),
    ] {
        fit(what, bytes.len(), tracks.len() * track_bytes)?;
        put(&mut plain, tracks.start * track_bytes, bytes);
    }
    // One side, and the tracks in their plain order.
    let mut image = [MAGIC, [1, TRACKS as u32, 1].map(u32::to_le_bytes).as_flattened()].concat();
    image.resize(HEADER, 0);
    for (track, sectors) in (0..).zip(plain.chunks(track_bytes)) {
        let end = image.len() + TRACK;
        image.extend([GAP; 60]);
        for (sector, bytes) in (1..).zip(sectors.chunks(SECTOR)) {
            for (field, gap) in
                [(field(ID_MARK, &[track, 0, sector, 1]), 22), (field(DATA_MARK, bytes), 54)]
            {
                image.extend([&[0; 12], &field[..], &vec![GAP; gap]].concat());
            }
        }
        image.resize(end, GAP);
    }
    Ok(image)
}

/// The system sector, the directory, and `SYSTEM.DOS`. With no free sector, a DOS takes the disk as full.
fn first_track(boot: Segment) -> Vec<u8> {
    let pieces = (boot.address..).step_by(240).zip(boot.bytes.chunks(240));
    let pieces = pieces.map(|(address, bytes)| Segment { address, bytes }).chain([GREETING]);
    let pieces = Vec::from_iter(pieces);
    let (first, count) = (DIRECTORY_SECTOR + 1, pieces.len() as u8);
    let last = first + count - 1;
    let mut track = vec![0; usize::from(last) * SECTOR];
    let start = |sector: u8| usize::from(sector - 1) * SECTOR;
    track[0] = TRACKS as u8;
    track[18] = DIRECTORY_SECTOR;
    put(&mut track, LABEL_OFFSET, LABEL);
    let entry = [&[0, 0, 1], &b"SYSTEMDOS"[..], &[count, 0, first, 0, last, 0]].concat();
    put(&mut track, start(DIRECTORY_SECTOR), &entry);
    for (sector, piece) in (first..).zip(pieces) {
        // A link to the next sector, and a record: its first and last address, the entry, and its bytes.
        let link = [0, if sector == last { 0 } else { sector + 1 }, 0xFF, 0];
        let addresses = [piece.start(), piece.end() - 1, boot.start()].map(word);
        let record = [&link, addresses.as_flattened(), &[piece.bytes.len() as u8], piece.bytes];
        put(&mut track, start(sector), &record.concat());
    }
    track
}

/// Bytes behind their mark, with their checksum.
fn field(mark: u8, bytes: &[u8]) -> Vec<u8> {
    let field = [&SYNC[..], &[mark], bytes].concat();
    let checksum = Crc::<u16>::new(&CRC_16_IBM_3740).checksum(&field);
    [field, checksum.to_be_bytes().into()].concat()
}

/// Where a sector of the first side has its [`field`]. A drive that wrote it may have moved it a little.
fn find(image: &[u8], track: usize, sector: usize) -> Result<Range<usize>, Error> {
    let number = |at: usize| image.get(at).copied().map(usize::from);
    let is_interleaved = number(16) == Some(2) && number(8) == Some(2);
    let start = HEADER + (track << u8::from(is_interleaved)) * TRACK;
    let bytes = image.get(start..start + TRACK).ok_or(Error::Damaged("it is cut short"))?;
    let after = |at: usize, mark: u8| {
        Some(at + bytes.get(at..)?.windows(4).position(|it| it[..3] == SYNC && it[3] == mark)?)
    };
    let mut at = 0;
    while let Some(id) = after(at, ID_MARK)
        && let Some(data) = after(id, DATA_MARK).filter(|data| data + SECTOR + 6 <= TRACK)
    {
        at = data + SECTOR + 6;
        if usize::from(bytes[id + 6]) == sector {
            return Ok(start + data..start + at);
        }
    }
    Err(Error::Damaged("a sector is missing"))
}

fn read(image: &[u8], track: usize, sector: usize) -> Result<&[u8], Error> {
    Ok(&image[find(image, track, sector)?][4..][..SECTOR])
}

fn slots(image: &[u8]) -> Option<Slots> {
    let slot = |slot: usize| {
        let sectors = (1..=SAVE_SECTORS).map(|sector| read(image, SAVE_TRACK + slot, sector));
        Ok(sectors.collect::<Result<Vec<_>, _>>()?.concat())
    };
    image.starts_with(MAGIC).then(|| match read(image, 0, 1)?[LABEL_OFFSET..].starts_with(LABEL) {
        true => Ok((0..SLOTS).map(slot).collect()),
        false => Err(Error::NoSlots),
    })
}

fn with_save(image: &[u8], slot: usize, save: &[u8]) -> Option<Result<Vec<u8>, Error>> {
    Some(slots(image)?.and_then(|_| {
        let (mut changed, mut save) = (image.to_vec(), save.to_vec());
        save.resize(SAVE_SECTORS * SECTOR, 0);
        for (sector, bytes) in (1..).zip(save.chunks(SECTOR)) {
            changed[find(image, SAVE_TRACK + slot, sector)?]
                .copy_from_slice(&field(DATA_MARK, bytes));
        }
        Ok(changed)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{all_slots, save_slots};

    fn blank() -> Vec<u8> {
        disk(Segment { address: 0xB000, bytes: &[1; 300] }, &[2; 9000], &[3; 512]).unwrap()
    }

    #[test]
    fn a_sectors_mark_has_the_checksum_that_the_controller_gives_it() {
        assert_eq!(field(ID_MARK, &[0, 0, 1, 2])[8..], [0xCA, 0x6F]);
    }

    #[test]
    fn a_save_that_looks_like_marks_reads_back_and_leaves_the_others() {
        let save = field(ID_MARK, &[4, 0, 2, 1]).repeat(128);
        let image = crate::with_save(&blank(), 3, &save).unwrap();
        assert_eq!(save_slots(&image), Ok(vec![save]));
        assert_eq!(all_slots(&image).unwrap().iter().flatten().count(), SLOTS);
    }

    #[test]
    fn another_disk_and_one_that_is_cut_short_get_their_cause() {
        let mut image = blank();
        for length in [8, 300, 7000] {
            assert_eq!(save_slots(&image[..length]), Err(Error::Damaged("it is cut short")));
        }
        let label = find(&image, 0, 1).unwrap().start + 4 + LABEL_OFFSET;
        image[label] = 0;
        assert_eq!(crate::with_save(&image, 0, &[1]), Err(Error::NoSlots));
    }
}
