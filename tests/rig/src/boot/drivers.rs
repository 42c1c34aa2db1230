//! The emulators that a description may name, and the settings that each takes.

use std::path::Path;

use anyhow::Result;

use super::{Apple, AppleDrive, Atari, Atari800, C64, Emulator, Mame, Vice};

/// What to switch on with.
pub(super) struct Setup<'a> {
    pub file: &'a Path,
    /// A disk in the first drive, beside a `file` that is the program alone.
    pub disk: Option<&'a Path>,
    pub settings: &'a [String],
}

impl Setup<'_> {
    pub fn has(&self, setting: &str) -> bool {
        self.settings.iter().any(|word| word == setting)
    }
}

pub(super) struct Driver {
    /// The words that a trial may use.
    pub settings: &'static [&'static str],
    /// Why a trial is to be skipped here. An emulator that `./x` installs is never skipped.
    pub absence: fn() -> Option<String>,
    pub start: fn(&Setup) -> Result<Box<dyn Emulator>>,
}

/// The drivers, by the names that descriptions use.
pub(super) const DRIVERS: &[(&str, Driver)] = &[
    ("atari800", Driver { settings: &["pal", "ntsc", "basic"], absence: || None, start: atari800 }),
    (
        "mame-apple2",
        Driver { settings: &["floppy", "block-device"], absence: || None, start: mame },
    ),
    ("vice-c64", Driver { settings: &["pal", "ntsc"], absence: || None, start: vice }),
    ("xemu", XEMU),
];

fn atari800(setup: &Setup) -> Result<Box<dyn Emulator>> {
    let atari = Atari { ntsc: setup.has("ntsc"), basic: setup.has("basic"), ..Atari::default() };
    Ok(Box::new(Atari800::start_beside(setup.file, setup.disk, atari)?))
}

fn mame(setup: &Setup) -> Result<Box<dyn Emulator>> {
    let drive = if setup.has("block-device") { AppleDrive::Block } else { AppleDrive::Floppy };
    Ok(Box::new(Mame::start(setup.file, Apple { drive, ..Apple::default() })?))
}

fn vice(setup: &Setup) -> Result<Box<dyn Emulator>> {
    let c64 = C64 { ntsc: setup.has("ntsc"), ..C64::default() };
    Ok(Box::new(Vice::start_beside(setup.file, setup.disk, c64)?))
}

#[cfg(unix)]
const XEMU: Driver = Driver {
    settings: &["pal", "ntsc"],
    absence: || super::Xemu::card().err().map(|reason| reason.to_string()),
    start: |setup| Ok(Box::new(super::Xemu::start(setup.file, setup.disk, setup.has("ntsc"))?)),
};

#[cfg(not(unix))]
const XEMU: Driver = Driver {
    settings: &["pal", "ntsc"],
    absence: || Some("Xemu is driven through a Unix socket".into()),
    start: |_| anyhow::bail!("Xemu is driven through a Unix socket"),
};
