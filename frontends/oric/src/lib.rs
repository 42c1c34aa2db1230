//! Ferric on the Oric Atmos. It uses no ROM, and the work is done in the assembly files beside this crate.
#![no_std]

mod art;

use ferric_core::Clue;
use ferric_game::{Disk, Ink, Look, Platform, SaveBuffer, Sound};
use ferric_kit::{book, dos::PEEK, keys, look_bits};

unsafe extern "C" {
    safe fn oric_clear();
    fn oric_put(column: u8, row: u8, ascii: u8, ink: Ink);
    safe fn oric_frame(flipped: bool);
    fn oric_square(place: u8, look: u8, tally: u8);
    safe fn oric_tone(period: u8, mixer: u8, fade: u8);
    fn oric_transfer(buffer: *mut SaveBuffer, task: u8, slot: u8) -> Disk;
    fn oric_read_book(buffer: *mut u8, page: u8) -> u8;
    safe fn oric_quit();
    static mut oric_palette: u8;
}

// The sound chip's mixer, with one voice switched on.
const TONE: u8 = 0x7E;
const NOISE: u8 = 0x77;

/// The machine.
pub struct Oric;

impl Platform for Oric {
    const KILOHERTZ: u32 = ferric_game::kilohertz!("../machine.toml");
    const IS_ANIMATED: bool = true;
    const HOLDS_BOOK: bool = false;

    fn look_up(&mut self, clue: &Clue) -> Option<[u8; 2]> {
        // SAFETY: the routine fills the page and no more.
        book::look_up(clue, |page| unsafe { oric_read_book(page, clue.page) } == 0)
    }

    fn clear(&mut self) {
        oric_clear();
    }

    fn put(&mut self, column: u8, row: u8, ascii: u8, ink: Ink) {
        // SAFETY: the game draws only on the screen.
        unsafe { oric_put(column, row, ascii, ink) }
    }

    fn frame(&mut self, flipped: bool) {
        oric_frame(flipped);
    }

    fn square(&mut self, place: u8, look: Look, tally: u8) {
        // SAFETY: the game draws only the 64 places.
        unsafe { oric_square(place, look_bits(look), tally) }
    }

    fn set_palette(&mut self, palette: u8) {
        // SAFETY: there is one thread.
        unsafe { (&raw mut oric_palette).write_volatile(palette) }
    }

    fn sound(&mut self, sound: Sound) {
        oric_tone([142, 71, 255][sound as usize], TONE, [3, 10, 6][sound as usize]);
    }

    fn sound_capture(&mut self) {
        oric_tone(0, NOISE, 3);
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

    fn peek(&mut self, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        // SAFETY: the routine touches the buffer alone, and returns one of the enum's values.
        unsafe { oric_transfer(buffer, PEEK, slot) }
    }

    fn transfer(&mut self, write: bool, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        // SAFETY: as in `peek`.
        unsafe { oric_transfer(buffer, write.into(), slot) }
    }

    fn slots(&self) -> u8 {
        8
    }

    fn quit(&mut self) {
        oric_quit();
    }
}

#[cfg(target_arch = "avr")]
ferric_game::entry!(Oric = Oric, |_| art::keep());
