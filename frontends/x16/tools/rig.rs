//! The X16 on the rig's own 6502, and in its own emulator where that has been installed.

#[path = "emulator.rs"]
mod emulator;
#[path = "kernal.rs"]
mod kernal;

use std::path::Path;

use anyhow::{Context, Result, bail};
use ferric_build::Segment;
use ferric_game::key::{DOWN, LEFT, RIGHT, SELECT, UP};

use crate::boot::described::Parts;
use crate::boot::formats::{Loaded, prg};
use crate::boot::models::{Model, Place, Time, new};
use crate::boot::ram::Ram;
use kernal::Kernal;

pub(in crate::boot) const PARTS: Parts = Parts {
    formats: &[("x16-prg", with_vectors)],
    models: &[("x16", new::<X16>)],
    drivers: &[("x16emu", emulator::DRIVER)],
};

const BANKS: u8 = 64;
const TABLE_BANKS: std::ops::Range<u8> = 24..32;
const BANK_BYTES: usize = 0x2000;
const WINDOW: u16 = 0xA000;
const VERA: std::ops::Range<u16> = 0x9F20..0x9F40;

fn with_vectors(file: &[u8]) -> Result<Loaded> {
    let mut loaded = prg(file)?;
    loaded.parts.push((kernal::IRQ_VECTOR, kernal::handler()?.to_le_bytes().into()));
    Ok(loaded)
}

/// The cell at an address of the window. Bank 1, which the game has, keeps its own addresses.
fn banked(bank: u8, address: u16) -> usize {
    let shift = if bank == 1 { 0 } else { 0x6000 + usize::from(bank) * BANK_BYTES };
    usize::from(address) + shift
}

/// The middle of what a click's key stands for, on the screen.
fn pointed(key: u8) -> [u16; 2] {
    let number = u16::from(key & 63);
    match key {
        ferric_game::key::ROW.. => [520, 56 + 16 * number],
        _ => [40 + 48 * (number % 8), 72 + 48 * (number / 8)],
    }
}

/// The banks and the KERNAL. The VERA takes what it is given, and shows nothing.
#[derive(Default)]
struct X16 {
    bank: u8,
    kernal: Kernal,
}

impl Model for X16 {
    fn cells(&self) -> usize {
        banked(BANKS, WINDOW)
    }

    fn first_cell(&self, segment: &Segment) -> usize {
        banked(if ["ENTRY", "DRIVER"].contains(&&*segment.name) { 2 } else { 1 }, segment.start)
    }

    fn is_unlinked_ram(&self, cell: usize) -> bool {
        (banked(TABLE_BANKS.start, WINDOW)..banked(TABLE_BANKS.end, WINDOW)).contains(&cell)
    }

    fn place(&self, address: u16) -> Place {
        match address {
            ..2 | 0x9F00..WINDOW | 0xC000.. => Place::Chip,
            // Bank 0 is the KERNAL's.
            WINDOW.. if !(1..BANKS).contains(&self.bank) => Place::Rom,
            WINDOW.. => Place::Ram(banked(self.bank, address)),
            _ => Place::Ram(address.into()),
        }
    }

    fn read(&mut self, address: u16, _: Time) -> u8 {
        if address == 0 { self.bank } else { self.kernal.read(address) }
    }

    fn write(&mut self, address: u16, value: u8, ram: &mut Ram) -> Result<()> {
        match address {
            0 => self.bank = value,
            1 if value == 0 => {}
            _ if VERA.contains(&address) => {}
            _ if kernal::PORTS.contains(&address) => {
                self.kernal.write(address, value, &mut self.bank, ram)?;
            }
            _ => bail!("the model has nothing at ${address:04X}"),
        }
        Ok(())
    }

    fn hold(&mut self, key: Option<u8>) {
        (self.kernal.pad, self.kernal.is_clicked) = (0, false);
        match key {
            Some(key @ ferric_game::key::SQUARE..) => {
                (self.kernal.pointer, self.kernal.is_clicked) = (pointed(key), true);
            }
            Some(key @ LEFT..=DOWN) => {
                self.kernal.key = [0x9D, 0x1D, 0x91, 0x11][usize::from(key - 1)]
            }
            Some(key) => self.kernal.key = key.to_ascii_uppercase(),
            None => {}
        }
    }

    fn push(&mut self, switch: u8) -> Result<()> {
        let bit = [RIGHT, LEFT, DOWN, UP, 0, 0, 0, SELECT].iter().position(|&it| it == switch);
        self.kernal.pad = 1 << bit.context("a pad has no such switch")?;
        Ok(())
    }

    fn mount(&mut self, folder: &Path) {
        self.kernal.folder = folder.into();
    }

    fn end_frame(&mut self) -> bool {
        self.kernal.is_due = true;
        false
    }

    fn wants_irq(&self) -> bool {
        self.kernal.is_due
    }
}
