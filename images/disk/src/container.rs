//! The wrappers that emulators and flash drives put round a disk's sectors, or round one file.

use std::ops::Range;

use crate::Error;

/// How each other format starts, what it is, and what to make of it.
const OTHERS: [(&[u8], &str, &str); 13] = [
    (b"GCR-15", "a .g64 or .g71 of raw tracks", ".d64"),
    (b"P64-1541", "a .p64 of raw tracks", ".d64"),
    (b"MNIB-1541", "a .nib of raw tracks", ".d64"),
    (b"C64S tape", "a .t64 tape", ".d64"),
    (b"C64 tape", "a .t64 tape", ".d64"),
    (b"WOZ", "a .woz of raw tracks", ".po or .dsk"),
    (b"\x4E\xF5\x46\xE9", "a ShrinkIt archive", ".po or .dsk"),
    (b"AT8X", "an .atx of raw tracks", ".atr"),
    (b"HXC", "an .hfe of raw tracks", "disk image"),
    (b"SCP", "an .scp of raw tracks", "disk image"),
    (b"PK\x03\x04", "a zip, and not a disk image", "disk image"),
    (b"\x1F\x8B\x08", "a gzip file, and not a disk image", "disk image"),
    (b"7z\xBC\xAF", "a 7-Zip archive, and not a disk image", "disk image"),
];
const NIBBLES: Error = Error::OtherFormat("a .nib of raw tracks", ".po or .dsk");
/// An Apple disk as nibbles, which has no header.
const NIBBLE_BYTES: usize = 35 * 6656;

/// Where a file's contents lie, within any wrapper.
pub(crate) fn sectors_in(file: &[u8]) -> Result<Range<usize>, Error> {
    let number = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let range = if file.starts_with(b"2IMG") {
        if number(0x0C) == Some(2) {
            return Err(NIBBLES);
        }
        // Some writers give only the number of blocks.
        let length =
            number(0x1C).filter(|&it| it != 0).or(number(0x14).map(|it| it.saturating_mul(512)));
        number(0x18).zip(length).map(|(start, length)| start..start.saturating_add(length))
    } else if file.starts_with(b"\x43\x15\x41\x64") {
        // An .x64.
        Some(64..file.len())
    } else if file.starts_with(b"C64File\0") {
        // A .p00 or an .s00.
        Some(26..file.len())
    } else if let Some((_, name, wanted)) = OTHERS.iter().find(|it| file.starts_with(it.0)) {
        return Err(Error::OtherFormat(name, wanted));
    } else if file.len() == NIBBLE_BYTES {
        return Err(NIBBLES);
    } else {
        Some(0..file.len())
    };
    range.filter(|range| file.get(range.clone()).is_some()).ok_or(Error::Damaged("it is cut short"))
}
