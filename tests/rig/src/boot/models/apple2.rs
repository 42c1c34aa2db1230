//! The Apple II+: the language card, the keyboard, and a block device in slot 7.

use anyhow::{Context, Result};
use ferric_build::Segment;

use super::{Model, Place, Ram, Time};

const KEYBOARD: u16 = 0xC000;
const KEY_STROBE: u16 = 0xC010;
/// A write here carries out the request that stands in zero page.
const DRIVE: u16 = 0xC0F0;
/// The drive's firmware: its signature, and from byte 6 a driver of `STA DRIVE`, `CLC` and `RTS`.
const FIRMWARE: [u8; 11] = [0, 0x20, 0, 0, 0, 0x03, 0x8D, 0xF0, 0xC0, 0x18, 0x60];
/// Where the card's first bank of $D000 lies among the cells, and the segments that are in it.
const BANK1: usize = 0x1_0000;
const IN_BANK1: [&str; 3] = ["BANKED", "ART", "PACKED_BANK1"];

#[derive(Default)]
pub(super) struct Apple2 {
    /// The low bits of the card's last switch that was touched. 0 stands for the ROM.
    card: u8,
    /// The keyboard holds a key until the program takes it.
    key: Option<u8>,
    disk: Vec<u8>,
}

impl Apple2 {
    fn transfer(&mut self, ram: &mut Ram) -> Result<()> {
        let word = |at| usize::from(ram.get(at)) | usize::from(ram.get(at + 1)) << 8;
        let (writes, buffer, block) = (ram.get(0x42) == 2, word(0x44), word(0x46));
        let reorder =
            if self.disk[0x404] >> 4 == 15 { <[u8]>::to_vec } else { ferric_disk::dos_order };
        let mut volume = reorder(&self.disk);
        let bytes = volume.chunks_mut(512).nth(block).context("the disk has no such block")?;
        for (byte, cell) in bytes.iter_mut().zip(buffer..) {
            if writes { *byte = ram.get(cell) } else { ram.set(cell, *byte)? }
        }
        self.disk = reorder(&volume);
        Ok(())
    }

    /// A switch works whether it is read or written.
    fn touch(&mut self, address: u16) {
        match address {
            KEY_STROBE => self.key = None,
            0xC080..0xC090 => self.card = address as u8 & 0x0F,
            _ => {}
        }
    }
}

impl Model for Apple2 {
    fn cells(&self) -> usize {
        BANK1 + 0x1000
    }

    fn first_cell(&self, segment: &Segment) -> usize {
        let shift = if IN_BANK1.contains(&&*segment.name) { BANK1 - 0xD000 } else { 0 };
        usize::from(segment.start) + shift
    }

    /// The picture, and the text screen's holes, which the drive is lent.
    fn is_unlinked_ram(&self, cell: usize) -> bool {
        (0x2000..0x4000).contains(&cell) || (0x400..0x800).contains(&cell) && cell & 0x78 == 0x78
    }

    fn place(&self, address: u16) -> Place {
        match address {
            0xC000..0xC100 | 0xC700..0xC800 => Place::Chip,
            0xC100..0xD000 => Place::Rom,
            0xD000.. if self.card & 3 != 3 => Place::Rom,
            0xD000..0xE000 if self.card & 8 != 0 => {
                Place::Ram(usize::from(address) - 0xD000 + BANK1)
            }
            _ => Place::Ram(address.into()),
        }
    }

    fn read(&mut self, address: u16, _: Time) -> u8 {
        self.touch(address);
        match address {
            KEYBOARD => self.key.map_or(0, |key| key.to_ascii_uppercase() | 0x80),
            0xC7FF => 6,
            0xC700.. => FIRMWARE.get(usize::from(address as u8)).copied().unwrap_or(0),
            // With no joystick, buttons and paddles read high.
            _ => 0xFF,
        }
    }

    fn write(&mut self, address: u16, _: u8, ram: &mut Ram) -> Result<()> {
        self.touch(address);
        if address == DRIVE { self.transfer(ram) } else { Ok(()) }
    }

    fn hold(&mut self, key: Option<u8>) {
        self.key = key.or(self.key);
    }

    fn disk(&mut self) -> Option<&mut Vec<u8>> {
        Some(&mut self.disk)
    }
}
