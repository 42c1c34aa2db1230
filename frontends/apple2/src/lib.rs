//! Ferric on the Apple II with 64 KB.
//!
//! The machine's own code and art live in the language card's first bank, which the game never
//! sees. Compiled code cannot run there, since its variables may lie in the bank that is hidden
//! meanwhile. So the work is done in the assembly files beside this crate.
#![no_std]

mod art;

use ferric_core::Clue;
use ferric_game::{Disk, Ink, Look, Platform, SaveBuffer, Sound};
use ferric_kit::{dos::PEEK, look_bits};

unsafe extern "C" {
    safe fn apple_clear();
    fn apple_put(column: u8, row: u8, ascii: u8, ink: Ink);
    safe fn apple_frame(flipped: bool);
    fn apple_square(place: u8, look: u8, tally: u8);
    safe fn apple_key() -> u8;
    safe fn apple_pass_time(work: u16) -> u8;
    safe fn apple_random() -> u8;
    safe fn apple_tone(half_period: u8, half_periods: u8);
    fn apple_transfer(task: u8, slot: u8, buffer: *mut SaveBuffer, scratch: *mut u8) -> Disk;
    fn apple_read_book(page: u8, scratch: *mut u8) -> u8;
    safe fn apple_quit();
    static mut apple_palette: u8;
    static mut ferric_window: u8;
}

/// The clock's units, of 64 cycles, in one of the search's units of work.
const WORK_UNITS: u16 = 16;
/// What the search has cost since its poll before the last.
static mut WORK: u16 = 0;

#[inline(never)]
fn transfer(task: u8, slot: u8, buffer: &mut SaveBuffer) -> Disk {
    // SAFETY: the routine touches the buffer and the window alone, and returns one of the enum's
    // values. Naming the window tells the lowering that what was there is gone.
    unsafe { apple_transfer(task, slot, buffer, &raw mut ferric_window) }
}

/// The machine.
pub struct Apple2;

impl Platform for Apple2 {
    const KILOHERTZ: u32 = ferric_game::kilohertz!("../machine.toml");
    const COLUMNS: u8 = 40;
    const ROWS: u8 = 24;
    const PANEL: u8 = 26;
    const IS_ANIMATED: bool = true;
    const HOLDS_BOOK: bool = false;
    const COUNTS_WORK: bool = true;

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
        // SAFETY: the game draws only the 64 places.
        unsafe { apple_square(place, look_bits(look), tally) }
    }

    fn key(&mut self) -> u8 {
        apple_key()
    }

    fn tenths(&mut self, searching: bool) -> u8 {
        // SAFETY: there is one thread.
        apple_pass_time(if searching { unsafe { WORK } } else { 0 })
    }

    fn count_work(&mut self, work: u16) {
        // SAFETY: there is one thread.
        unsafe { WORK = work * WORK_UNITS }
    }

    fn set_palette(&mut self, palette: u8) {
        // SAFETY: there is one thread, and the byte is always in view.
        unsafe { (&raw mut apple_palette).write_volatile(palette * 2) }
    }

    #[inline(never)]
    fn look_up(&mut self, clue: &Clue) -> Option<[u8; 2]> {
        let window = &raw mut ferric_window;
        // SAFETY: as in `transfer`. The page lies within the window, and nothing else uses that now.
        unsafe {
            let page = window.add(ferric_core::Engine::IDLE_BYTES.len() - 512).cast();
            if apple_read_book(clue.page, window) == 0 { clue.look_up(&*page) } else { None }
        }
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
        apple_quit();
    }
}

#[cfg(target_arch = "avr")]
ferric_game::entry!(Apple2 = Apple2, |_| art::keep());
