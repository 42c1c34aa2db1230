//! Ferric on the Commodore 64.
#![no_std]

mod screen;

use ferric_game::{Disk, Ink, Look, Platform, SaveBuffer, Sound};
use ferric_kit::cells::Cells;
use ferric_kit::{dos, keys};
use screen::Vic;

unsafe extern "C" {
    safe fn c64_clear();
    safe fn c64_tone(pitch: u8, waveform: u8, decay: u8);
    safe fn c64_quit();
}

/// The machine.
pub struct C64 {
    palette: u8,
}

impl C64 {
    /// The machine at power-on.
    #[allow(clippy::new_without_default)]
    pub const fn new() -> Self {
        C64 { palette: 0 }
    }
}

impl Platform for C64 {
    const KILOHERTZ: u32 = ferric_game::kilohertz!("../machine.toml");
    const COLUMNS: u8 = 40;
    const ROWS: u8 = 24;
    const PANEL: u8 = 26;
    const IS_ANIMATED: bool = true;
    const NAMES_OPENINGS: bool = true;

    fn clear(&mut self) {
        c64_clear();
    }

    fn put(&mut self, column: u8, row: u8, ascii: u8, ink: Ink) {
        Vic::put(column, row, ascii, ink);
    }

    fn frame(&mut self, flipped: bool) {
        Vic::frame(flipped);
    }

    fn square(&mut self, place: u8, look: Look, tally: u8) {
        Vic::square(place, look, tally, self.palette);
    }

    fn set_palette(&mut self, palette: u8) {
        self.palette = palette;
    }

    fn key(&mut self) -> u8 {
        keys::key()
    }

    fn tenths(&mut self, _searching: bool) -> u8 {
        keys::tenths()
    }

    fn random(&mut self) -> u8 {
        keys::random()
    }

    #[inline(never)]
    fn sound(&mut self, sound: Sound) {
        const TRIANGLE: u8 = 0x10;
        const SAWTOOTH: u8 = 0x20;
        let sound = sound as usize;
        c64_tone(
            [0x1C, 0x38, 0x07][sound],
            [TRIANGLE, TRIANGLE, SAWTOOTH][sound],
            [5, 9, 7][sound],
        );
    }

    fn sound_capture(&mut self) {
        const NOISE: u8 = 0x80;
        c64_tone(0x10, NOISE, 5);
    }

    fn slots(&self) -> u8 {
        8
    }

    fn peek(&mut self, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        dos::transfer(dos::PEEK, slot, buffer)
    }

    fn transfer(&mut self, write: bool, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        dos::transfer(write.into(), slot, buffer)
    }

    fn quit(&mut self) {
        c64_quit();
    }
}

#[cfg(target_arch = "avr")]
ferric_game::entry!(C64 = C64::new());
