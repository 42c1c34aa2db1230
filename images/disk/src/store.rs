//! Saves where a user has them: on a disk image, or as files in a folder, as on an SD card.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{Error, SLOT_BYTES, SLOTS, all_slots, save_slots, with_save, write_atomically};

/// No more than a ProDOS volume can hold is read, so a device or a huge file cannot fill memory.
const LARGEST_IMAGE: usize = 33 << 20;

/// What has been read of such a place.
pub enum Store {
    /// The file, and its bytes.
    Image(PathBuf, Vec<u8>),
    /// Each slot's file, and its bytes.
    Folder(Vec<(PathBuf, Vec<u8>)>),
}

/// The start of a file, or all of it if it has no more than `most` bytes.
pub fn read_at_most(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Store {
    /// Reads an image, or a folder that has the game or a save in it.
    pub fn open(path: &Path) -> io::Result<Self> {
        if !path.is_dir() {
            return Ok(Self::Image(path.into(), read_at_most(path, LARGEST_IMAGE)?));
        }
        // A card's names have no case, and may be shown in either.
        let mut names = Vec::new();
        for entry in fs::read_dir(path)? {
            let (entry, upper) =
                entry.map(|it| (it.path(), it.file_name().to_ascii_uppercase()))?;
            names.extend(upper.into_string().ok().map(|name| (name, entry)));
        }
        names.sort();
        let is_ours = |name: &str| {
            name.starts_with("FERRIC.SAV") || name.starts_with("FERRIC") && name.ends_with(".PRG")
        };
        if !names.iter().any(|(name, _)| is_ours(name)) {
            return Err(io::Error::other("this folder has neither Ferric's .prg nor its saves"));
        }
        let slot = |slot: usize| {
            let name = format!("FERRIC.SAV{slot}");
            match names.iter().find(|(found, _)| *found == name) {
                Some((_, file)) => Ok((file.clone(), read_at_most(file, SLOT_BYTES)?)),
                None => Ok((path.join(name), Vec::new())),
            }
        };
        (0..SLOTS).map(slot).collect::<io::Result<_>>().map(Self::Folder)
    }

    /// As [`save_slots`].
    pub fn saves(&self) -> Result<Vec<Vec<u8>>, Error> {
        match self {
            Self::Image(_, image) => save_slots(image),
            Self::Folder(_) => {
                Ok(self.slots()?.into_iter().flatten().filter(|it| !it.is_empty()).collect())
            }
        }
    }

    /// As [`all_slots`].
    pub fn slots(&self) -> Result<Vec<Option<Vec<u8>>>, Error> {
        match self {
            Self::Image(_, image) => all_slots(image),
            Self::Folder(files) => Ok(files.iter().map(|(_, bytes)| Some(bytes.clone())).collect()),
        }
    }

    /// Puts `save` in one of [`Store::slots`].
    pub fn write(self, slot: usize, save: &[u8]) -> io::Result<()> {
        match self {
            Self::Image(_, image) if image.len() >= LARGEST_IMAGE => {
                Err(io::Error::other("the image is larger than any of Ferric's disks"))
            }
            Self::Image(path, image) => {
                write_atomically(path, with_save(&image, slot, save).map_err(io::Error::other)?)
            }
            Self::Folder(files) => write_atomically(&files[slot].0, save),
        }
    }
}
