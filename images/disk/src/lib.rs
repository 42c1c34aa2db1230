//! Program files and disk images: bytes in, bytes out.
//!
//! Boot and unpacking code is handed in as bytes. No image holds a date or anybody's DOS, so the
//! same input always gives the same image. `doc/machines.md` describes the layouts.

mod atari;
mod commodore;
mod container;
mod pack;
mod prodos;
#[doc(hidden)]
pub mod store;
/// The `tools/disk.rs` of each machine's folder.
#[doc(hidden)]
pub mod own {
    include!(concat!(env!("OUT_DIR"), "/own_disk.rs"));
}

pub use atari::{atr, xex};
pub use commodore::{d64, d81, packed_prg};
pub use ferric_files::write_atomically;
pub use pack::{Program, Segment, packed_segment, self_extracting};
pub use prodos::{dos_order, prodos_volume};
#[doc(hidden)]
pub use {atari::xex_in_stages, commodore::d64_with_loader, prodos::prodos_volume_with_book};

/// The save slots of a disk. Those of 0.1.0 have two.
const SLOTS: usize = 8;
/// The room in each.
const SLOT_BYTES: usize = 1536;

/// A kind of disk. Both functions give `None` for an image of another kind.
struct Parts {
    slots: fn(&[u8]) -> Option<Slots>,
    with_save: fn(&[u8], usize, &[u8]) -> Option<Changed>,
}

type Changed = Result<Vec<u8>, Error>;

/// The kinds, in the order in which they are tried.
fn kinds() -> impl Iterator<Item = &'static Parts> {
    const SHARED: &[Parts] = &[
        Parts { slots: atari::slots, with_save: atari::with_save },
        Parts { slots: commodore::slots, with_save: commodore::with_save },
        Parts { slots: prodos::slots, with_save: prodos::with_save },
    ];
    own::ALL.iter().map(|(_, parts)| parts).chain(SHARED)
}

/// Why an image could not be written or read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something does not fit.
    #[error("{what} takes {size} bytes and there is room for {room}; make it smaller")]
    TooLarge {
        /// What does not fit.
        what: &'static str,
        /// Its size in bytes.
        size: usize,
        /// The most that would fit.
        room: usize,
    },
    /// The parts handed in cannot work together.
    #[error("{0}")]
    Layout(&'static str),
    /// The bytes are not a disk image of a known kind.
    #[error(
        "not a disk image; give the unpacked .d64, .d81, .po, .dsk or .atr that you saved on, or the folder of the saves"
    )]
    UnknownImage,
    /// The file is of a kind that holds more than a disk's sectors.
    #[error("this is {0}, which Ferric cannot read; convert or unpack it to a plain {1} first")]
    OtherFormat(&'static str, &'static str),
    /// The disk has no place for saved games.
    #[error("this disk has no Ferric save slots; give the disk that you saved on")]
    NoSlots,
    /// The image is cut short, or its file system contradicts itself.
    #[error("the disk image is damaged ({0}); try another copy")]
    Damaged(&'static str),
}

/// The contents of the save slots that have been written, in slot order.
///
/// The kind of image is told from its contents. A slot may come back padded. A slot that cannot be
/// read is left out, so that it does not hide the others.
///
/// # Errors
///
/// If `image` is not a disk image, is not Ferric's, or is too damaged to give any slot.
pub fn save_slots(image: &[u8]) -> Result<Vec<Vec<u8>>, Error> {
    let mut written = Vec::new();
    let mut damage = None;
    for slot in read_slots(image)? {
        match slot {
            Ok(bytes) if bytes.iter().any(|&byte| byte != 0) => written.push(bytes),
            Ok(_) => {}
            Err(error) => damage = Some(error),
        }
    }
    match damage {
        Some(error) if written.is_empty() => Err(error),
        _ => Ok(written),
    }
}

/// Every slot in its place. One that was never written is empty, and one that cannot be read is
/// `None`.
#[doc(hidden)]
pub fn all_slots(image: &[u8]) -> Result<Vec<Option<Vec<u8>>>, Error> {
    let tidy =
        |bytes: Vec<u8>| if bytes.iter().all(|&byte| byte == 0) { Vec::new() } else { bytes };
    Ok(read_slots(image)?.into_iter().map(|slot| slot.ok().map(tidy)).collect())
}

/// `image` with `save` in one of [`all_slots`].
#[doc(hidden)]
pub fn with_save(image: &[u8], slot: usize, save: &[u8]) -> Result<Vec<u8>, Error> {
    fit("the save", save.len(), commodore::SAVE_BYTES)?;
    let range = container::sectors_in(image)?;
    let sectors = &image[range.clone()];
    let changed = (kinds().find_map(|kind| (kind.with_save)(sectors, slot, save)))
        .ok_or(Error::UnknownImage)??;
    Ok([&image[..range.start], &changed, &image[range.end..]].concat())
}

fn read_slots(image: &[u8]) -> Slots {
    let sectors = &image[container::sectors_in(image)?];
    (kinds().find_map(|kind| (kind.slots)(sectors)))
        .or_else(|| loose_slots(sectors))
        .ok_or(Error::UnknownImage)?
}

/// A save file that was copied off its disk, or that an SD2IEC wrote in a folder.
fn loose_slots(file: &[u8]) -> Option<Slots> {
    let is_save = |slot: &[u8]| slot.get(2..5) == Some(b"FER");
    let slots = || file.chunks(SLOT_BYTES);
    (file.len() <= SLOTS * SLOT_BYTES && slots().any(is_save))
        .then(|| Ok(slots().map(|slot| Ok(slot.to_vec())).collect()))
}

/// What a reader finds: the slots, each of which may be damaged on its own.
type Slots = Result<Vec<Result<Vec<u8>, Error>>, Error>;

fn fit(what: &'static str, size: usize, room: usize) -> Result<(), Error> {
    if size <= room { Ok(()) } else { Err(Error::TooLarge { what, size, room }) }
}

/// Copies `bytes` into `image` at `offset`.
fn put(image: &mut [u8], offset: usize, bytes: &[u8]) {
    image[offset..][..bytes.len()].copy_from_slice(bytes);
}

/// The low 16 bits of `value`, in the 6502's byte order.
fn word(value: usize) -> [u8; 2] {
    (value as u16).to_le_bytes()
}
