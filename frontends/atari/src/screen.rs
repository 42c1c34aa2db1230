//! The screen: 25 rows of 40 characters, in dark ink on light paper.
//!
//! Colour comes from the four players, which lie under the ink. Three of them, each eight cells
//! wide, make the dark squares, and the fourth is the cursor. Text is in inverse, so light on dark.

use ferric_game::art::FIRST_GLYPH;
use ferric_game::{Ink, Look, mark};

use crate::glyphs::{BLACK, CHARACTER_GLYPHS, CORES, DOT_FIGURE, FIGURE_GLYPHS};

unsafe extern "C" {
    fn atari_cell(column: u8, row: u8, code: u8);
    fn atari_tint(column: u8, row: u8, lines: u8);
    fn atari_cursor(column: u8, row: u8, shown: bool);
}

const INVERSE: u8 = 0x80;

/// Which of a cell's four pairs of lines are dark: on a light square, on a dark one, and then for each mark.
static TINTS: [u8; 8] = [0b0000, 0b1111, 0b0101, 0b0011, 0b0011, 0b0011, 0b0011, 0b0101];

fn glyph(ascii: u8) -> u8 {
    CHARACTER_GLYPHS[usize::from(ascii - FIRST_GLYPH)]
}

#[inline(never)]
pub fn put(column: u8, row: u8, ascii: u8, ink: Ink) {
    let code = glyph(ascii) | if ink == Ink::Selected { 0 } else { INVERSE };
    // SAFETY: the game draws only on the screen.
    unsafe { atari_cell(column, row, code) }
}

pub fn frame(flipped: bool) {
    let mut cell = 1;
    for line in 0..8 {
        let line = if flipped { line ^ 7 } else { line };
        put(0, cell, b'8' - line, Ink::Dim);
        put(cell + 1, 24, b'a' + line, Ink::Dim);
        cell += 3;
    }
}

pub fn square(place: u8, look: Look, tally: u8) {
    let (file, rank) = (place & 7, place >> 3);
    let (left, top) = (file * 3 + 1, rank * 3);
    let (mut figure, mut marked) = (look.role(), look.mark());
    if figure == 0 && marked == mark::TARGET {
        (figure, marked) = (DOT_FIGURE, mark::NONE);
    } else if figure != 0 && look.is_black() {
        figure += BLACK;
    }
    let tint =
        TINTS[usize::from(if marked == mark::NONE { (file ^ rank) & 1 } else { marked + 1 })];
    let mut cell = figure * 8 + figure;
    let cores = if figure < DOT_FIGURE { figure * 3 } else { 0 };
    for line in 0..3 {
        let (row, middle) = (top + line, tint & !CORES.as_flattened()[usize::from(cores + line)]);
        for column in left..left + 3 {
            // SAFETY: the cell is on the board.
            unsafe {
                atari_cell(column, row, FIGURE_GLYPHS[usize::from(cell)]);
                atari_tint(column, row, if column == left + 1 { middle } else { tint });
            }
            cell += 1;
        }
    }
    // SAFETY: the cell is the top left one of a square.
    unsafe { atari_cursor(left, top, look.has_cursor()) }
    // A count would cut into a piece.
    let tally = if look.role() == 0 { tally } else { 0 };
    if tally >> 4 != 0 {
        put(left, top + 2, b'0' + (tally >> 4), Ink::Selected);
    }
    if tally & 15 != 0 {
        put(left + 2, top, b'0' + (tally & 15), Ink::Plain);
    }
}
