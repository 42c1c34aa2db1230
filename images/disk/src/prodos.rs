//! A 140 KB ProDOS volume for the Apple II, in block order (`.po`) or DOS 3.3 order (`.dsk`).
//!
//! The boot block and the program know the block numbers below: see `frontends/apple2/disk.inc`.

use crate::{Error, SLOT_BYTES, SLOTS, Slots, fit, put, word};

const SECTOR: usize = 256;
const BLOCK: usize = 512;
const BLOCKS: usize = 280;
const DIRECTORY: std::ops::Range<usize> = 2..6;
const BITMAP: usize = 6;
/// Each file is an index block followed at once by its data, but for the saves after the second.
const SAVES_INDEX: usize = 7;
const SYSTEM_INDEX: usize = 14;
const MORE_SAVES: usize = 96;
const BOOK_INDEX: usize = 119;
const SLOT_BLOCKS: usize = SLOT_BYTES / BLOCK;

const ENTRY: usize = 39;
const ENTRIES_IN_BLOCK: usize = 13;
const SAPLING: u8 = 2;
const VOLUME_HEADER: u8 = 15;
/// May be read, written, renamed and deleted.
const FULL_ACCESS: u8 = 0xC3;
const SAVES_NAME: &[u8] = b"FERRIC.SAVES";
/// ProDOS loads a system file at $2000, below its own page at $BF00.
const SYSTEM_ADDRESS: usize = 0x2000;
const SYSTEM_ROOM: usize = 0xBE00 - SYSTEM_ADDRESS;

/// A volume that holds `system` as FERRIC.SYSTEM, and empty save slots.
///
/// `boot` opens block 0. It must fit in the one sector that a Disk II loads, whose last byte is set
/// to the number of the system file's data blocks.
///
/// # Errors
///
/// If either part is too long.
pub fn prodos_volume(boot: &[u8], system: &[u8]) -> Result<Vec<u8>, Error> {
    prodos_volume_with_book(boot, system, &[])
}

/// The same with FERRIC.BOOK, unless that is empty.
pub fn prodos_volume_with_book(boot: &[u8], system: &[u8], book: &[u8]) -> Result<Vec<u8>, Error> {
    fit("the book", book.len(), (BLOCKS - BOOK_INDEX - 1) * BLOCK)?;
    fit("the boot block", boot.len(), SECTOR - 1)?;
    fit("the system file", system.len(), SYSTEM_ROOM)?;
    let mut image = vec![0; BLOCKS * BLOCK];
    let system_blocks = system.len().div_ceil(BLOCK);
    put(&mut image, 0, boot);
    image[SECTOR - 1] = system_blocks as u8;

    for block in DIRECTORY {
        let link = |to| word(if DIRECTORY.contains(&to) { to } else { 0 });
        put(&mut image, block * BLOCK, [link(block - 1), link(block + 1)].as_flattened());
    }
    let mut header = named_entry(VOLUME_HEADER, b"FERRIC");
    put(&mut header, 0x1F, &[ENTRY as u8, ENTRIES_IN_BLOCK as u8]);
    for free in SAVES_INDEX..BLOCKS {
        image[BITMAP * BLOCK + free / 8] |= 0x80 >> (free % 8);
    }
    let mut system_entry = add_file(&mut image, b"FERRIC.SYSTEM", 0xFF, SYSTEM_INDEX.., system);
    put(&mut system_entry, 0x1F, &word(SYSTEM_ADDRESS));
    let saves = std::iter::once(SAVES_INDEX).chain((0..).map(save_block));
    let mut files = vec![system_entry];
    files.push(add_file(&mut image, SAVES_NAME, 0x06, saves, &[0; SLOTS * SLOT_BYTES]));
    if !book.is_empty() {
        files.push(add_file(&mut image, b"FERRIC.BOOK", 0x06, BOOK_INDEX.., book));
    }
    put(&mut header, 0x21, [word(files.len()), word(BITMAP), word(BLOCKS)].as_flattened());
    put(&mut image, DIRECTORY.start * BLOCK + 4, &[&header, files.as_flattened()].concat());
    Ok(image)
}

/// The same disk with its sectors in DOS 3.3 order. Applied twice, it changes nothing.
#[must_use]
pub fn dos_order(volume: &[u8]) -> Vec<u8> {
    let mut image = volume.to_vec();
    for track in image.chunks_exact_mut(16 * SECTOR) {
        // The first and last sectors stay, and the others change ends.
        track.as_chunks_mut::<SECTOR>().0[1..15].reverse();
    }
    image
}

fn named_entry(storage: u8, name: &[u8]) -> [u8; ENTRY] {
    let mut entry = [0; ENTRY];
    entry[0] = storage << 4 | name.len() as u8;
    put(&mut entry, 1, name);
    entry[0x1E] = FULL_ACCESS;
    entry
}

/// Where the program looks for a block of the saves' file.
fn save_block(position: usize) -> usize {
    match position.checked_sub(2 * SLOT_BLOCKS) {
        None => SAVES_INDEX + 1 + position,
        Some(more) => MORE_SAVES + more,
    }
}

/// Writes a file's index and then its data in these places, and returns its directory entry.
fn add_file(
    image: &mut [u8],
    name: &[u8],
    kind: u8,
    places: impl Iterator<Item = usize>,
    bytes: &[u8],
) -> [u8; ENTRY] {
    let blocks = bytes.len().div_ceil(BLOCK);
    let places = Vec::from_iter(places.take(blocks + 1));
    let index = places[0];
    for (position, (&data, part)) in places[1..].iter().zip(bytes.chunks(BLOCK)).enumerate() {
        [image[index * BLOCK + position], image[index * BLOCK + 256 + position]] = word(data);
        put(image, data * BLOCK, part);
    }
    for used in places {
        image[BITMAP * BLOCK + used / 8] &= !(0x80 >> (used % 8));
    }
    let mut entry = named_entry(SAPLING, name);
    entry[0x10] = kind;
    put(&mut entry, 0x11, [word(index), word(blocks + 1), word(bytes.len())].as_flattened());
    put(&mut entry, 0x25, &word(DIRECTORY.start));
    entry
}

/// Whether `image` is a ProDOS volume in block order.
pub(crate) fn is_volume(image: &[u8]) -> bool {
    block(image, DIRECTORY.start).is_ok_and(|key| {
        key[..2] == [0, 0]
            && key[4] >> 4 == VOLUME_HEADER
            && key[0x23..0x25] == [ENTRY as u8, ENTRIES_IN_BLOCK as u8]
    })
}

/// The save slots, if `image` is a ProDOS volume in either order.
pub(crate) fn slots(image: &[u8]) -> Option<Slots> {
    if is_volume(image) {
        return Some(read_slots(image));
    }
    let reordered = dos_order(image);
    is_volume(&reordered).then(|| read_slots(&reordered))
}

/// A copy with `save` in a slot, if `image` is a ProDOS volume in either order.
pub(crate) fn with_save(image: &[u8], slot: usize, save: &[u8]) -> Option<Result<Vec<u8>, Error>> {
    Some(slots(image)?.and_then(|_| write_slot(image, slot, save)))
}

fn write_slot(image: &[u8], slot: usize, save: &[u8]) -> Result<Vec<u8>, Error> {
    let reorder = if is_volume(image) { <[u8]>::to_vec } else { dos_order };
    let image = reorder(image);
    let entry = saves_entry(&image)?;
    let index = block(&image, number(entry[0x11], entry[0x12]))?;
    let mut changed = image.clone();
    for (position, part) in (slot * SLOT_BLOCKS..).zip(save.chunks(BLOCK)) {
        // The program itself looks only where a disk of ours has these blocks.
        let data = save_block(position);
        if number(index[position], index[256 + position]) != data {
            return Err(Error::NoSlots);
        }
        block(&image, data)?;
        put(&mut changed, data * BLOCK, part);
    }
    Ok(reorder(&changed))
}

fn block(image: &[u8], number: usize) -> Result<&[u8], Error> {
    image.get(number * BLOCK..(number + 1) * BLOCK).ok_or(Error::Damaged("a block is missing"))
}

fn number(low: u8, high: u8) -> usize {
    u16::from_le_bytes([low, high]).into()
}

fn read_slots(image: &[u8]) -> Slots {
    let entry = saves_entry(image)?;
    let index = block(image, number(entry[0x11], entry[0x12]))?;
    let slot = |slot: usize| {
        let mut bytes = Vec::new();
        for position in slot * SLOT_BLOCKS..(slot + 1) * SLOT_BLOCKS {
            match number(index[position], index[256 + position]) {
                // ProDOS leaves a block of zeros out when it copies a file.
                0 => bytes.extend([0; BLOCK]),
                data => bytes.extend(block(image, data)?),
            }
        }
        Ok(bytes)
    };
    Ok((0..(number(entry[0x15], entry[0x16]) / SLOT_BYTES).clamp(2, SLOTS)).map(slot).collect())
}

fn saves_entry(image: &[u8]) -> Result<&[u8], Error> {
    let wanted = named_entry(SAPLING, SAVES_NAME);
    let mut next = DIRECTORY.start;
    for _ in 0..image.len() / BLOCK {
        let directory = block(image, next)?;
        let mut entries = directory[4..].chunks_exact(ENTRY);
        if let Some(entry) = entries.find(|entry| entry.starts_with(&wanted[..=SAVES_NAME.len()])) {
            return Ok(entry);
        }
        next = number(directory[2], directory[3]);
        if next == 0 {
            return Err(Error::NoSlots);
        }
    }
    Err(Error::Damaged("its directory forms a loop"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::save_slots;

    #[test]
    fn slots_are_found_in_either_order() {
        let mut image = prodos_volume(&[1], &[2; 5000]).unwrap();
        assert_eq!(save_slots(&image), Ok(vec![]));
        let save: Vec<u8> = (0..SLOT_BYTES).map(|at| (at / 7) as u8).collect();
        put(&mut image, 11 * BLOCK, &save);
        assert_eq!(save_slots(&image), Ok(vec![save.clone()]));
        assert_eq!(save_slots(&dos_order(&image)), Ok(vec![save]));
    }

    #[test]
    fn dos_order_puts_the_directory_in_sector_eleven() {
        let image = prodos_volume(&[1], &[2; 5000]).unwrap();
        assert_eq!(&dos_order(&image)[0xB05..0xB0B], b"FERRIC");
        assert_eq!(dos_order(&dos_order(&image)), image);
    }

    #[test]
    fn the_boot_block_and_the_bitmap_know_the_length() {
        let image = prodos_volume(&[1], &[2; 10 * BLOCK + 1]).unwrap();
        let free: u32 = block(&image, BITMAP).unwrap().iter().map(|byte| byte.count_ones()).sum();
        assert_eq!((image[SECTOR - 1], free), (11, 280 - 15 - 11 - 18));
        assert!(matches!(prodos_volume(&[1; SECTOR], &[2]), Err(Error::TooLarge { .. })));
    }

    #[test]
    fn another_volume_has_no_slots() {
        let mut image = prodos_volume(&[1], &[2]).unwrap();
        image[2 * BLOCK + 4 + 2 * ENTRY] = 0;
        assert_eq!(save_slots(&image), Err(Error::NoSlots));
    }
}
