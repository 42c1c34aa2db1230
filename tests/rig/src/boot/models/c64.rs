//! The C64: the processor's port, the raster, and CIA 1's keyboard and timer.

use anyhow::Result;

use super::{Model, Place, Ram, Registers, Time};
use crate::boot::vice::switches;

/// The processor's port, which chooses what is in view.
pub(super) const BANKS: u16 = 1;
const RASTER_HIGH: u16 = 0xD011;
const RASTER: u16 = 0xD012;
const PORT_A: u16 = 0xDC00;
const PORT_B: u16 = 0xDC01;
const INTERRUPTS: u16 = 0xDC0D;
const PAL_LINES: u64 = 312;

#[derive(Default)]
pub(super) struct C64 {
    registers: Registers,
    /// The closed switches of the keyboard: a line of port A and one of port B.
    closed: Vec<(usize, usize)>,
    timer_interrupts: bool,
    timer_fired: bool,
}

/// What `address` leads to while the processor's port holds `banks`.
pub(super) fn place(banks: u8, address: u16) -> Place {
    match address {
        ..=BANKS => Place::Chip,
        0xA000..0xC000 if banks & 3 == 3 => Place::Rom,
        0xD000..0xE000 if banks & 3 != 0 => Place::Chip,
        0xE000.. if banks & 2 != 0 => Place::Rom,
        _ => Place::Ram(address.into()),
    }
}

impl Model for C64 {
    fn place(&self, address: u16) -> Place {
        place(self.registers.get(BANKS), address)
    }

    fn read(&mut self, address: u16, now: Time) -> u8 {
        let line = now.cycles % now.frame_cycles * PAL_LINES / now.frame_cycles;
        match address {
            RASTER_HIGH => (line >> 1) as u8 & 0x80,
            RASTER => line as u8,
            PORT_B => {
                let driven = |(a, _): &&(usize, usize)| self.registers.get(PORT_A) >> a & 1 == 0;
                self.closed.iter().filter(driven).fold(0xFF, |lines, (_, b)| lines & !(1 << b))
            }
            INTERRUPTS => 0x81 * u8::from(std::mem::take(&mut self.timer_fired)),
            _ => self.registers.get(address),
        }
    }

    fn write(&mut self, address: u16, value: u8, _: &mut Ram) -> Result<()> {
        match address {
            INTERRUPTS if value & 1 != 0 => self.timer_interrupts = value & 0x80 != 0,
            _ => self.registers.set(address, value),
        }
        Ok(())
    }

    fn hold(&mut self, key: Option<u8>) {
        self.closed = key.and_then(|key| switches(key).ok()).unwrap_or_default();
    }

    fn end_frame(&mut self) -> bool {
        self.timer_fired = self.timer_interrupts;
        false
    }

    fn wants_irq(&self) -> bool {
        self.timer_fired
    }
}
