//! The Apple II+: the language card and the keyboard.

use std::ops::Range;

use anyhow::Result;
use ferric_build::Segment;

use super::{Model, Place, Ram, Time};

const KEYBOARD: u16 = 0xC000;
const KEY_STROBE: u16 = 0xC010;
/// Where the card's first bank of $D000 lies among the cells, and the segments that are in it.
const BANK1: usize = 0x1_0000;
const IN_BANK1: [&str; 3] = ["BANKED", "ART", "PACKED_BANK1"];

#[derive(Default)]
pub(super) struct Apple2 {
    /// The low bits of the card's last switch that was touched. 0 stands for the ROM.
    card: u8,
    /// The keyboard holds a key until the program takes it.
    key: Option<u8>,
}

impl Apple2 {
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

    /// The picture.
    fn unlinked_ram(&self) -> Range<usize> {
        0x2000..0x4000
    }

    fn place(&self, address: u16) -> Place {
        match address {
            0xC000..0xC100 => Place::Chip,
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
            // With no joystick, buttons and paddles read high.
            _ => 0xFF,
        }
    }

    fn write(&mut self, address: u16, _: u8, _: &mut Ram) -> Result<()> {
        self.touch(address);
        Ok(())
    }

    fn hold(&mut self, key: Option<u8>) {
        self.key = key.or(self.key);
    }
}
