//! Ferric on the Commodore 64: a 320 by 200 bitmap, with two colours in each cell.
#![no_std]

mod shapes;

use ferric_game::{Disk, Ink, Look, Platform, SaveBuffer, Sound, art, mark};
use shapes::{CURSOR, DIGITS, DOT, FONT, SHAPES, SPAN};

unsafe extern "C" {
    safe fn c64_clear();
    fn c64_blit(column: u8, row: u8, colour: u8, source: *const u8);
    safe fn c64_key() -> u8;
    safe fn c64_tone(pitch: u8, waveform: u8, decay: u8);
    fn c64_transfer(write: bool, slot: u8, buffer: *mut u8) -> u8;
    safe fn c64_quit();
    static c64_ticks: u8;
    static c64_tenths: u8;
}

const BLACK: u8 = 0;
const WHITE: u8 = 1;
const RED: u8 = 2;
const PURPLE: u8 = 4;
const GREEN: u8 = 5;
const YELLOW: u8 = 7;
const ORANGE: u8 = 8;
const PINK: u8 = 10;
const GREY: u8 = 12;
const LIGHT_BLUE: u8 = 14;

/// A cell's colours for each [`Ink`].
const INKS: [u8; 4] = [WHITE << 4, GREY << 4, YELLOW << 4, WHITE << 4 | ORANGE];
/// A light and a dark square's colour for each mark. Pieces of both colours show on all of them.
const GROUNDS: [[u8; 2]; 7] = [
    [GREY, ORANGE],
    [LIGHT_BLUE, LIGHT_BLUE],
    [GREEN, GREEN],
    [GREEN, GREEN],
    [RED, RED],
    [PINK, PINK],
    [PURPLE, PURPLE],
];

/// The machine.
pub struct C64 {
    /// The square being drawn: three rows of three cells.
    square: [u8; 3 * SPAN],
    tenths_seen: u8,
}

impl C64 {
    /// The machine at power-on.
    #[allow(clippy::new_without_default)]
    pub const fn new() -> Self {
        C64 { square: [0; 3 * SPAN], tenths_seen: 0 }
    }

    /// Adds a shape to the square.
    #[inline(never)]
    fn overlay(&mut self, shape: u8) {
        let start = shape * SPAN as u8;
        for to in 0..SPAN as u8 {
            let (at, to) = (usize::from(start + to), usize::from(to));
            self.square[to] |= SHAPES[0][at];
            self.square[SPAN + to] |= SHAPES[1][at];
            self.square[2 * SPAN + to] |= SHAPES[2][at];
        }
    }

    /// Draws the square's cell that starts at byte `at`.
    #[inline(never)]
    fn blit(&self, column: u8, row: u8, colour: u8, at: u8) {
        // SAFETY: the cell is on the screen, and `at` is a multiple of 8 below 72.
        unsafe { c64_blit(column, row, colour, &raw const self.square[usize::from(at)]) }
    }

    /// Draws a count, unless it is zero, in the half of a cell that `mask` covers. A cell has one
    /// ink, so the count takes the place of any sliver of a piece.
    #[inline(never)]
    fn draw_count(&mut self, column: u8, row: u8, colour: u8, count: u8, mask: u8) {
        if count == 0 {
            return;
        }
        for y in 0..8_u8 {
            let digit_row = y.wrapping_sub(1);
            self.square[usize::from(y)] =
                if digit_row < 5 { DIGITS[usize::from(count * 5 + digit_row)] & mask } else { 0 };
        }
        self.blit(column, row, colour, 0);
    }
}

impl Platform for C64 {
    const KILOHERTZ: u32 = ferric_game::kilohertz!("../machine.toml");

    fn clear(&mut self) {
        c64_clear();
    }

    #[inline(never)]
    fn put(&mut self, column: u8, row: u8, ascii: u8, ink: Ink) {
        let glyph = &FONT[usize::from(ascii - art::FIRST_GLYPH)];
        // SAFETY: the cell is on the screen, and a glyph has eight bytes.
        unsafe { c64_blit(column, row, INKS[ink as usize], glyph.as_ptr()) }
    }

    fn frame(&mut self, flipped: bool) {
        let mut cell = 1;
        for line in 0..8 {
            let line = if flipped { line ^ 7 } else { line };
            self.put(0, cell, b'8' - line, Ink::Dim);
            self.put(cell + 1, 24, b'a' + line, Ink::Dim);
            cell += 3;
        }
    }

    fn square(&mut self, place: u8, look: Look, tally: u8) {
        for at in 0..3 * SPAN as u8 {
            self.square[usize::from(at)] = 0;
        }
        let (file, rank) = (place & 7, place >> 3);
        let mut marked = look.mark();
        if look.role() != 0 {
            self.overlay(look.role() - 1);
        } else if marked == mark::TARGET {
            self.overlay(DOT);
            marked = mark::NONE;
        }
        if look.has_cursor() {
            self.overlay(CURSOR);
        }

        let ground = GROUNDS.as_flattened()[usize::from(marked * 2 + ((file ^ rank) & 1))];
        let (white, black) = (WHITE << 4 | ground, BLACK << 4 | ground);
        let colour = if look.role() != 0 && !look.is_black() { white } else { black };
        let (left, top) = (file * 3 + 1, rank * 3);
        let mut at = 0_u8;
        for row in top..top + 3 {
            for column in left..left + 3 {
                self.blit(column, row, colour, at);
                at += 8;
            }
        }
        self.draw_count(left, top, white, tally >> 4, 0xF0);
        self.draw_count(left + 2, top, black, tally & 15, 0x0F);
    }

    fn key(&mut self) -> u8 {
        c64_key()
    }

    fn tenths(&mut self, _searching: bool) -> u8 {
        // SAFETY: the interrupt changes this byte whole.
        let now = unsafe { (&raw const c64_tenths).read_volatile() };
        now.wrapping_sub(core::mem::replace(&mut self.tenths_seen, now))
    }

    fn random(&mut self) -> u8 {
        // SAFETY: the interrupt changes this byte whole.
        unsafe { (&raw const c64_ticks).read_volatile() }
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

    #[inline(never)]
    fn transfer(&mut self, write: bool, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        // SAFETY: the routine touches the buffer's first `SAVE_BYTES` and no more.
        match unsafe { c64_transfer(write, slot, buffer.as_mut_ptr()) } {
            ..=0x19 => Disk::Done,
            0x26 => Disk::Protected,
            0x62 => Disk::Empty,
            0x67 | 0x72 => Disk::Full,
            0x21 | 0x74 => Disk::Missing,
            _ => Disk::Failed,
        }
    }

    fn quit(&mut self) {
        c64_quit();
    }
}

#[cfg(target_arch = "avr")]
ferric_game::entry!(C64 = C64::new());
