//! Ferric on the Atari XL and XE, with the ROMs switched off.
#![no_std]

mod glyphs;
mod input;
mod screen;

use ferric_game::{Disk, Ink, Look, Platform, SaveBuffer, Sound};

unsafe extern "C" {
    safe fn atari_clear();
    safe fn atari_take_tenths() -> u8;
    safe fn atari_tone(pitch: u8, frames: u8);
    fn atari_transfer(task: u8, slot: u8, buffer: *mut SaveBuffer) -> Disk;
    safe fn atari_set_hues(shift: u8);
    safe fn atari_quit();
}

/// POKEY's noise.
const RANDOM: *const u8 = 0xD20A as _;

/// The task of the transfer that follows reading and writing.
const PEEK: u8 = 2;

fn transfer(task: u8, slot: u8, buffer: &mut SaveBuffer) -> Disk {
    // SAFETY: the routine touches the buffer alone, and returns one of the enum's values.
    unsafe { atari_transfer(task, slot, buffer) }
}

/// The machine.
pub struct Atari;

impl Platform for Atari {
    const KILOHERTZ: u32 = ferric_game::kilohertz!("../machine.toml");
    const COLUMNS: u8 = 40;
    const ROWS: u8 = 24;
    const PANEL: u8 = 26;
    const IS_ANIMATED: bool = true;

    fn clear(&mut self) {
        atari_clear();
    }

    fn put(&mut self, column: u8, row: u8, ascii: u8, ink: Ink) {
        screen::put(column, row, ascii, ink);
    }

    fn frame(&mut self, flipped: bool) {
        screen::frame(flipped);
    }

    fn square(&mut self, place: u8, look: Look, tally: u8) {
        screen::square(place, look, tally);
    }

    fn set_palette(&mut self, palette: u8) {
        // Brown, green, blue and violet.
        atari_set_hues([0, 0xA0, 0x70, 0x40][usize::from(palette)]);
    }

    fn key(&mut self) -> u8 {
        input::key()
    }

    fn tenths(&mut self, _searching: bool) -> u8 {
        atari_take_tenths()
    }

    fn random(&mut self) -> u8 {
        // SAFETY: on this machine the address is a register that may always be read.
        unsafe { RANDOM.read_volatile() }
    }

    fn sound(&mut self, sound: Sound) {
        atari_tone([72, 35, 230][sound as usize], [7, 15, 11][sound as usize]);
    }

    fn sound_capture(&mut self) {
        atari_tone(121, 12);
    }

    fn slots(&self) -> u8 {
        8
    }

    fn peek(&mut self, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        transfer(PEEK, slot, buffer)
    }

    fn transfer(&mut self, write: bool, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        transfer(write.into(), slot, buffer)
    }

    fn quit(&mut self) {
        atari_quit();
    }
}

#[cfg(target_arch = "avr")]
ferric_game::entry!(Atari = Atari, |_| glyphs::keep());
