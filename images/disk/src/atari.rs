//! Atari executables (`.xex`) and single-density boot disks (`.atr`).
//!
//! The boot sectors and the program know the sector numbers below: see `frontends/atari/disk.inc`.

use crate::{Error, SLOT_BYTES, SLOTS, Segment, Slots, fit, put, word};

const MAGIC: [u8; 2] = [0x96, 0x02];
const HEADER: usize = 16;
const SECTOR: usize = 128;
const SECTORS: usize = 720;
const BOOT_BYTES: usize = 3 * SECTOR;
/// The program writes only to a disk that has the label here. The first two save slots follow it.
const LABEL_SECTOR: usize = 4;
const LABEL: &[u8] = b"FERRIC SAVES 1";
const PROGRAM_SECTOR: usize = 29;
/// The other six lie beyond the sectors of a DOS's directory.
const MORE_SECTOR: usize = 385;
/// DOS keeps its map here. Left as zeros, it tells DOS that the disk is full.
const DOS_MAP_SECTOR: usize = 360;

/// A loader jumps through these once a segment has set them: at once, and when the file ends.
const INIT_VECTOR: u16 = 0x2E2;
const RUN_VECTOR: u16 = 0x2E0;
/// The system's text screen starts here on a machine with BASIC off.
const LOAD_LIMIT: usize = 0xBC00;

/// Where a sector, counted from 1, starts in the image.
fn offset(sector: usize) -> usize {
    HEADER + (sector - 1) * SECTOR
}

/// A disk that boots by `boot`, with empty save slots and `program` in consecutive sectors.
///
/// The last word of the three boot sectors is set to the number of the program's sectors.
///
/// # Errors
///
/// If either part is too long.
pub fn atr(boot: &[u8], program: &[u8]) -> Result<Vec<u8>, Error> {
    fit("the boot code", boot.len(), BOOT_BYTES - 2)?;
    fit("the program", program.len(), (DOS_MAP_SECTOR - PROGRAM_SECTOR) * SECTOR)?;
    let mut image = vec![0; offset(SECTORS + 1)];
    put(&mut image, 0, [MAGIC, word(SECTORS * SECTOR / 16), word(SECTOR)].as_flattened());
    put(&mut image, offset(1), boot);
    put(&mut image, offset(1) + BOOT_BYTES - 2, &word(program.len().div_ceil(SECTOR)));
    put(&mut image, offset(LABEL_SECTOR), LABEL);
    put(&mut image, offset(PROGRAM_SECTOR), program);
    Ok(image)
}

/// An executable that loads and calls `prepare`, then loads and runs `program`.
///
/// # Errors
///
/// If either part is empty or would be loaded over the screen.
pub fn xex(prepare: Segment, program: Segment) -> Result<Vec<u8>, Error> {
    xex_in_stages(&[prepare], program)
}

/// The same with several parts that are loaded and called first.
pub fn xex_in_stages(stages: &[Segment], program: Segment) -> Result<Vec<u8>, Error> {
    let mut file = vec![0xFF, 0xFF];
    for (part, vector) in stages.iter().map(|&it| (it, INIT_VECTOR)).chain([(program, RUN_VECTOR)])
    {
        if part.bytes.is_empty() {
            return Err(Error::Layout("a part of the executable is empty"));
        }
        fit("the program", part.bytes.len(), LOAD_LIMIT.saturating_sub(part.start()))?;
        for segment in [part, Segment { address: vector, bytes: &part.address.to_le_bytes() }] {
            file.extend([word(segment.start()), word(segment.end() - 1)].as_flattened());
            file.extend(segment.bytes);
        }
    }
    Ok(file)
}

/// The bytes before the first sector, if `image` is an Atari disk. An `.xfd` has none.
fn header(image: &[u8]) -> Option<usize> {
    let is_bare = || [SECTORS, 1040].map(|sectors| sectors * SECTOR).contains(&image.len());
    if image.starts_with(&MAGIC) { Some(HEADER) } else { is_bare().then_some(0) }
}

fn slot_offset(slot: usize, header: usize) -> usize {
    let (first, slot) = if slot < 2 { (LABEL_SECTOR + 1, slot) } else { (MORE_SECTOR, slot - 2) };
    offset(first) - HEADER + header + slot * SLOT_BYTES
}

/// The save slots, if `image` is an Atari disk.
pub(crate) fn slots(image: &[u8]) -> Option<Slots> {
    let (header, cut_short) = (header(image)?, || Error::Damaged("it is cut short"));
    let slot = |slot: usize| {
        let start = slot_offset(slot, header);
        image.get(start..start + SLOT_BYTES).map(<[u8]>::to_vec).ok_or_else(cut_short)
    };
    Some(match image.get(slot_offset(0, header) - SECTOR..slot_offset(0, header)) {
        Some(label) if label.starts_with(LABEL) => Ok((0..SLOTS).map(slot).collect()),
        Some(_) => Err(Error::NoSlots),
        None => Err(cut_short()),
    })
}

/// A copy with `save` in a slot, if `image` is an Atari disk.
pub(crate) fn with_save(image: &[u8], slot: usize, save: &[u8]) -> Option<Result<Vec<u8>, Error>> {
    let start = slot_offset(slot, header(image)?);
    Some(slots(image)?.and_then(|mut slots| slots.swap_remove(slot)).map(|_| {
        let mut image = image.to_vec();
        put(&mut image, start, save);
        image
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::save_slots;

    #[test]
    fn the_disk_has_its_header_count_and_slots() {
        let mut image = atr(&[1], &[2; 300 * SECTOR + 1]).unwrap();
        assert_eq!((image.len(), &image[..6]), (92_176, &[0x96, 2, 0x80, 0x16, 0x80, 0][..]));
        assert_eq!(image[398..400], 301_u16.to_le_bytes());
        assert_eq!(save_slots(&image), Ok(vec![]));
        put(&mut image, offset(17), &[7; SLOT_BYTES]);
        assert_eq!(save_slots(&image), Ok(vec![vec![7; SLOT_BYTES]]));
        assert_eq!(image[offset(PROGRAM_SECTOR)], 2);
        image[offset(LABEL_SECTOR)] = 0;
        assert_eq!(save_slots(&image), Err(Error::NoSlots));
    }

    #[test]
    fn the_executable_prepares_before_it_loads() {
        let prepare = Segment { address: 0x600, bytes: &[0x60] };
        let file = xex(prepare, Segment { address: 0x2000, bytes: &[1, 2] }).unwrap();
        let expected: [&[u8]; 5] = [
            &[0xFF, 0xFF],
            &[0, 6, 0, 6, 0x60],
            &[0xE2, 2, 0xE3, 2, 0, 6],
            &[0, 0x20, 1, 0x20, 1, 2],
            &[0xE0, 2, 0xE1, 2, 0, 0x20],
        ];
        assert_eq!(file, expected.concat());
    }
}
