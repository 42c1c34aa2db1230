//! The saves that release 0.1.0 wrote, put where a program of today will look for them.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use ferric_disk::store::Store;
use ferric_disk::{dos_order, save_slots};
use ferric_game::SAVE_BYTES;
use ferric_game::saved::SavedGame;
use ferric_machine::Description;

const FOLDER: &str = "../compat/releases/0.1.0/stored/saves";

pub struct OldSaves {
    slots: Vec<Vec<u8>>,
    /// The disk of 0.1.0 itself, for a program that comes on none.
    disk: Option<PathBuf>,
}

impl OldSaves {
    /// If `file` is a disk, copies the saves to its scratch copy at `path`. Otherwise leaves the
    /// old disk beside that, or the saves themselves if the machine has no disk.
    pub fn for_file(machine: &Description, file: &ferric_machine::File, path: &Path) -> Self {
        let disk = machine.files.iter().find(|file| file.disk).filter(|_| !file.disk);
        let extension = &disk.unwrap_or(file).extension;
        let old = stored_disk(extension);
        let slots = save_slots(&old).unwrap();
        let disk = disk.map(|_| path.with_extension(extension));
        match &disk {
            Some(disk) => fs::write(disk, old).unwrap(),
            None if file.disk => copy_saves(&slots, &file.format, path),
            None => import(&slots, path.parent().unwrap()),
        }
        Self { slots, disk }
    }

    pub fn disk(&self) -> Option<&Path> {
        self.disk.as_deref()
    }

    /// As the host's drive holds them.
    pub fn slots(&self) -> [Option<Vec<u8>>; 2] {
        [0, 1].map(|slot| Some(self.slots[slot][..SAVE_BYTES].to_vec()))
    }

    /// The moves of the newer one. `tests/compat` holds this reader to what was played.
    pub fn moves(&self) -> Vec<String> {
        let moves = SavedGame::newest(&self.slots).unwrap().moves;
        assert!(!moves.is_empty(), "an empty game would not show that it was loaded");
        moves
    }
}

/// The disk of this kind that 0.1.0 saved on. A save is the same on every machine, so for a new
/// kind of disk the C64's will do.
fn stored_disk(extension: &str) -> Vec<u8> {
    let mut disks = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let ending = format!(".{extension}.gz");
    let disk = disks.find(|path| path.to_string_lossy().ends_with(&ending));
    let file = File::open(disk.unwrap_or(Path::new(FOLDER).join("c64.d64.gz"))).unwrap();
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(file).read_to_end(&mut bytes).unwrap();
    bytes
}

/// Puts `slots` on the disk at `path`, where 0.1.0 kept them.
fn copy_saves(slots: &[Vec<u8>], format: &str, path: &Path) {
    let overwrite = |mut disk: Vec<u8>, start: usize| {
        let slots = slots.concat();
        disk[start..][..slots.len()].copy_from_slice(&slots);
        disk
    };
    let disk = fs::read(path).unwrap();
    let disk = match format {
        "apple2-dsk" => dos_order(&overwrite(dos_order(&disk), 8 * 512)),
        "apple2-po" => overwrite(disk, 8 * 512),
        "atari-atr" => overwrite(disk, 16 + 4 * 128),
        "c64-d64" | "mega65-d81" => return copy_with_c1541(slots, path),
        _ => return import(slots, path),
    };
    fs::write(path, disk).unwrap();
}

/// For a kind of place that 0.1.0 did not have.
fn import(slots: &[Vec<u8>], place: &Path) {
    for (slot, bytes) in slots.iter().enumerate() {
        Store::open(place).unwrap().write(slot, &bytes[..SAVE_BYTES]).unwrap();
    }
}

fn copy_with_c1541(slots: &[Vec<u8>], path: &Path) {
    for (slot, bytes) in slots.iter().enumerate() {
        let file = path.with_extension("sav");
        fs::write(&file, bytes).unwrap();
        let mut c1541 = Command::new("c1541");
        let name = format!("ferric.sav{slot}");
        c1541.arg(path).args(["-delete", &name, "-write"]).arg(file).arg(name + ",s");
        let output = c1541.output().expect("c1541 comes with VICE");
        assert!(output.status.success(), "{output:?}");
    }
}
