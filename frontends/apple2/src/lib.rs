//! Ferric on the Apple II with 64 KB.
//!
//! The machine's own code and art live in the language card's first bank, which the game never
//! sees. Compiled code cannot run there, since its variables may lie in the bank that is hidden
//! meanwhile. So the work is done in the assembly files beside this crate.
#![no_std]

mod art;

use ferric_core::{NODE_CYCLES, POLL_NODES};
use ferric_game::{Disk, Ink, Look, Platform, SaveBuffer, Sound};

unsafe extern "C" {
    safe fn apple_clear();
    fn apple_put(column: u8, row: u8, ascii: u8, ink: Ink);
    safe fn apple_frame(flipped: bool);
    fn apple_square(place: u8, look: u8, tally: u8);
    safe fn apple_key() -> u8;
    safe fn apple_pass_time(work: u16) -> u8;
    safe fn apple_random() -> u8;
    safe fn apple_tone(half_period: u8, half_periods: u8);
    fn apple_transfer(write: bool, slot: u8, buffer: *mut SaveBuffer, scratch: *mut u8) -> Disk;
    safe fn apple_quit();
    static mut ferric_window: u8;
}

/// The work from one of the search's polls to the next, in units of 64 cycles.
const POLL_WORK: u16 = (NODE_CYCLES * POLL_NODES as u32 / 64) as u16;

/// The machine.
pub struct Apple2;

impl Platform for Apple2 {
    const KILOHERTZ: u32 = ferric_game::kilohertz!("../machine.toml");
    const COLUMNS: u8 = 40;
    const ROWS: u8 = 24;
    const PANEL: u8 = 26;
    const LOOKS_AHEAD: bool = false;

    fn clear(&mut self) {
        apple_clear();
    }

    fn put(&mut self, column: u8, row: u8, ascii: u8, ink: Ink) {
        // SAFETY: the game draws only on the screen.
        unsafe { apple_put(column, row, ascii, ink) }
    }

    fn frame(&mut self, flipped: bool) {
        apple_frame(flipped);
    }

    fn square(&mut self, place: u8, look: Look, tally: u8) {
        let look = look.role()
            | u8::from(look.is_black()) << 3
            | look.mark() << 4
            | u8::from(look.has_cursor()) << 7;
        // SAFETY: the game draws only the 64 places.
        unsafe { apple_square(place, look, tally) }
    }

    fn key(&mut self) -> u8 {
        apple_key()
    }

    fn tenths(&mut self, searching: bool) -> u8 {
        apple_pass_time(if searching { POLL_WORK } else { 0 })
    }

    fn random(&mut self) -> u8 {
        apple_random()
    }

    fn sound(&mut self, sound: Sound) {
        apple_tone([70, 45, 250][sound as usize], [24, 200, 40][sound as usize]);
    }

    fn sound_capture(&mut self) {
        apple_tone(130, 36);
    }

    #[inline(never)]
    fn transfer(&mut self, write: bool, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        // SAFETY: the routine touches the buffer and the window alone, and returns one of the enum's
        // values. Naming the window tells the lowering that what was there is gone.
        unsafe { apple_transfer(write, slot, buffer, &raw mut ferric_window) }
    }

    fn quit(&mut self) {
        apple_quit();
    }
}

#[cfg(target_arch = "avr")]
ferric_game::entry!(Apple2 = Apple2, |_| art::keep());
