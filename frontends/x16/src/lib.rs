//! Ferric on the Commander X16.
//!
//! The game fills low memory and one bank. So drawing and input are assembly, in another bank.
#![no_std]

use ferric_core::Clue;
use ferric_game::{Disk, Ink, Look, Platform, SaveBuffer, Sound};
use ferric_kit::{book, dos, keys, look_bits};

unsafe extern "C" {
    safe fn x16_clear();
    safe fn x16_put(column: u8, row: u8, ascii: u8, ink: Ink);
    safe fn x16_frame(flipped: bool);
    safe fn x16_square(place: u8, look: u8, tally: u8);
    safe fn x16_palette(palette: u8);
    safe fn x16_tone(pitch: u8, waveform: u8, fading: u8);
    fn x16_read_book(buffer: *mut u8, page: u8);
    safe fn x16_exchange(low: u8, middle: u8, high: u8, entry: &mut [u8; 8], is_written: bool);
    safe fn x16_quit();
}

const SAWTOOTH: u8 = 0x7F;
const TRIANGLE: u8 = 0xBF;
const NOISE: u8 = 0xFF;

/// The machine.
pub struct X16;

impl Platform for X16 {
    const KILOHERTZ: u32 = ferric_game::kilohertz!("../machine.toml");
    const IS_ANIMATED: bool = true;
    const NAMES_OPENINGS: bool = true;
    const HOLDS_BOOK: bool = false;
    const HAS_TABLE: bool = true;
    const HAS_POINTER: bool = true;

    fn look_up(&mut self, clue: &Clue) -> Option<[u8; 2]> {
        book::look_up(clue, |page| {
            // SAFETY: the routine fills the page and no more.
            unsafe { x16_read_book(page, clue.page) };
            true
        })
    }

    fn exchange(&mut self, [low, middle, high]: [u8; 3], entry: &mut [u8; 8], is_written: bool) {
        x16_exchange(low, middle, high, entry, is_written);
    }

    fn tenths(&mut self, _searching: bool) -> u8 {
        keys::tenths()
    }

    fn key(&mut self) -> u8 {
        keys::key()
    }

    fn clear(&mut self) {
        x16_clear();
    }

    fn put(&mut self, column: u8, row: u8, ascii: u8, ink: Ink) {
        x16_put(column, row, ascii, ink);
    }

    fn frame(&mut self, flipped: bool) {
        x16_frame(flipped);
    }

    fn square(&mut self, place: u8, look: Look, tally: u8) {
        x16_square(place, look_bits(look), tally);
    }

    fn set_palette(&mut self, palette: u8) {
        x16_palette(palette);
    }

    fn random(&mut self) -> u8 {
        keys::random()
    }

    fn sound(&mut self, sound: Sound) {
        let waveform = if sound == Sound::Refusal { SAWTOOTH } else { TRIANGLE };
        x16_tone([5, 9, 1][sound as usize], waveform, [5, 2, 3][sound as usize]);
    }

    fn sound_capture(&mut self) {
        x16_tone(24, NOISE, 5);
    }

    fn transfer(&mut self, write: bool, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        dos::transfer(write.into(), slot, buffer)
    }

    fn peek(&mut self, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        dos::transfer(dos::PEEK, slot, buffer)
    }

    fn slots(&self) -> u8 {
        8
    }

    fn quit(&mut self) {
        x16_quit();
    }
}

#[cfg(target_arch = "avr")]
ferric_game::entry!(X16 = X16);
