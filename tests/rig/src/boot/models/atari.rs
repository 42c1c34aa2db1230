//! The Atari XL: the ROMs' switches, POKEY's keyboard, and the vertical blank.

use anyhow::Result;

use super::{Model, Place, Ram, Registers, Time};
use crate::boot::atari800::key_code;

const TRIG0: u16 = 0xD010;
const PAL: u16 = 0xD014;
const KBCODE: u16 = 0xD209;
const RANDOM: u16 = 0xD20A;
const SKSTAT: u16 = 0xD20F;
const PORTB: u16 = 0xD301;
const NMIEN: u16 = 0xD40E;

#[derive(Default)]
pub(super) struct Atari {
    registers: Registers,
    last_key: u8,
    key_is_down: bool,
    blank_interrupts: bool,
}

impl Model for Atari {
    fn place(&self, address: u16) -> Place {
        let banks = self.registers.get(PORTB);
        match address {
            0xD000..0xD800 => Place::Chip,
            0xA000..0xC000 if banks & 2 == 0 => Place::Rom,
            0xC000.. if banks & 1 != 0 => Place::Rom,
            _ => Place::Ram(address.into()),
        }
    }

    fn read(&mut self, address: u16, now: Time) -> u8 {
        match address {
            TRIG0 | PAL => 1,
            KBCODE => key_code(self.last_key).unwrap_or(0) as u8,
            RANDOM => now.cycles as u8,
            SKSTAT if self.key_is_down => 0xFB,
            SKSTAT => 0xFF,
            _ => self.registers.get(address),
        }
    }

    fn write(&mut self, address: u16, value: u8, _: &mut Ram) -> Result<()> {
        match address {
            NMIEN => self.blank_interrupts = value & 0x40 != 0,
            _ => self.registers.set(address, value),
        }
        Ok(())
    }

    fn hold(&mut self, key: Option<u8>) {
        (self.last_key, self.key_is_down) = (key.unwrap_or(self.last_key), key.is_some());
    }

    fn end_frame(&mut self) -> bool {
        self.blank_interrupts
    }
}
