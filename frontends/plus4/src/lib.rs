//! Ferric on the Commodore Plus/4.
#![no_std]

mod screen;

use ferric_game::{Disk, Ink, Look, Platform, SaveBuffer, Sound};
use ferric_kit::cells::Cells;
use ferric_kit::{dos, keys};
use screen::Ted;

unsafe extern "C" {
    safe fn plus4_clear();
    safe fn plus4_tone(pitch: u8, voice: u8, ticks: u8);
    safe fn plus4_quit();
}

const SQUARE_WAVE: u8 = 0x20;
const NOISE: u8 = 0x40;

/// The machine.
pub struct Plus4 {
    palette: u8,
}

impl Plus4 {
    /// The machine at power-on.
    #[allow(clippy::new_without_default)]
    pub const fn new() -> Self {
        Plus4 { palette: 0 }
    }
}

impl Platform for Plus4 {
    const KILOHERTZ: u32 = ferric_game::kilohertz!("../machine.toml");
    const COLUMNS: u8 = 40;
    const ROWS: u8 = 24;
    const PANEL: u8 = 26;
    const IS_ANIMATED: bool = true;

    fn clear(&mut self) {
        plus4_clear();
    }

    fn put(&mut self, column: u8, row: u8, ascii: u8, ink: Ink) {
        Ted::put(column, row, ascii, ink);
    }

    fn frame(&mut self, flipped: bool) {
        Ted::frame(flipped);
    }

    fn square(&mut self, place: u8, look: Look, tally: u8) {
        Ted::square(place, look, tally, self.palette);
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
        plus4_tone([0xBF, 0xE0, 0x10][sound as usize], SQUARE_WAVE, [4, 14, 10][sound as usize]);
    }

    fn sound_capture(&mut self) {
        plus4_tone(0xE8, NOISE, 7);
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
        plus4_quit();
    }
}

#[cfg(target_arch = "avr")]
ferric_game::entry!(Plus4 = Plus4::new());
