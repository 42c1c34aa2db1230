//! The screen: 25 rows of 40 characters on black. Each cell has one colour of its own.

use ferric_game::art::FIRST_GLYPH;
use ferric_game::{Ink, Look, mark};

use crate::glyphs::{BLACK, CURSOR_GLYPH, DOT_FIGURE, FIGURE_GLYPHS, GLYPH_SET, INVERSE, PLAIN};

unsafe extern "C" {
    fn c64_cell(column: u8, row: u8, glyph: u8, colour: u8);
}

// Beside multicolour cells, only the first eight colours can be a cell's own.
const WHITE: u8 = 1;
const RED: u8 = 2;
const CYAN: u8 = 3;
const PURPLE: u8 = 4;
const GREEN: u8 = 5;
const BLUE: u8 = 6;
const YELLOW: u8 = 7;
const MULTICOLOUR: u8 = 8;

/// The colour of each [`Ink`].
const INKS: [u8; 4] = [WHITE, GREEN, YELLOW, WHITE];
/// In each palette, the colour of a light square, of a dark one, and of each mark. Attackers are
/// marked only while no piece is chosen, so the two can share a colour.
const GROUNDS: [[u8; 8]; 4] = [
    [YELLOW, GREEN, CYAN, PURPLE, PURPLE, RED, PURPLE, BLUE],
    [YELLOW, RED, GREEN, CYAN, CYAN, PURPLE, CYAN, BLUE],
    [CYAN, PURPLE, YELLOW, GREEN, GREEN, RED, GREEN, BLUE],
    [YELLOW, PURPLE, GREEN, CYAN, CYAN, RED, CYAN, BLUE],
];

#[inline(never)]
pub fn put(column: u8, row: u8, ascii: u8, ink: Ink) {
    let at = usize::from(ascii - FIRST_GLYPH);
    let glyph = if ink == Ink::Selected { INVERSE[at] } else { PLAIN[at] };
    // SAFETY: the game draws only on the screen.
    unsafe { c64_cell(column, row, glyph, INKS[ink as usize]) }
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

pub fn square(place: u8, look: Look, tally: u8, palette: u8) {
    let (file, rank) = (place & 7, place >> 3);
    let (left, top) = (file * 3 + 1, rank * 3);
    let (mut figure, mut marked) = (look.role(), look.mark());
    if figure == 0 && marked == mark::TARGET {
        (figure, marked) = (DOT_FIGURE, mark::NONE);
    } else if look.is_black() {
        figure |= BLACK;
    }
    let shade = if marked == mark::NONE { (file ^ rank) & 1 } else { marked + 1 };
    let ground = GROUNDS.as_flattened()[usize::from(palette * 8 + shade)];
    let (first, mut cell) = (figure * 8 + figure, 0);
    for row in top..top + 3 {
        for column in left..left + 3 {
            let mut glyph = FIGURE_GLYPHS[usize::from(first + cell)];
            if look.has_cursor() {
                glyph = framed(glyph, cell);
            }
            // SAFETY: the cell is on the board.
            unsafe { c64_cell(column, row, glyph, ground | MULTICOLOUR) }
            cell += 1;
        }
    }
    // A count would cut into a piece.
    let tally = if look.role() == 0 { tally } else { 0 };
    if tally >> 4 != 0 {
        put(left, top + 2, b'0' + (tally >> 4), Ink::Selected);
    }
    if tally & 15 != 0 {
        put(left + 2, top, b'0' + (tally & 15), Ink::Plain);
    }
}

/// Paints the cursor's glyph for one of a square's cells: `glyph` with its share of a black frame.
#[inline(never)]
fn framed(glyph: u8, cell: u8) -> u8 {
    /// The pixels of each cell that the frame's sides leave.
    const INSIDE: [u8; 9] = [0x3F, 0xFF, 0xFC, 0x3F, 0xFF, 0xFC, 0x3F, 0xFF, 0xFC];
    const FIRST: usize = CURSOR_GLYPH as usize * 8;
    let rows = (&raw mut GLYPH_SET).cast::<u8>();
    for y in 0..8_u8 {
        let is_edge = cell < 3 && y < 2 || cell >= 6 && y >= 6;
        let inside = if is_edge { 0 } else { INSIDE[usize::from(cell)] };
        // SAFETY: both glyphs are in the set, and there is one thread. Only the VIC reads the new one.
        unsafe {
            let pixels = rows.add(usize::from(glyph) * 8 + usize::from(y)).read();
            rows.add(FIRST + usize::from(cell * 8 + y)).write_volatile(pixels & inside);
        }
    }
    CURSOR_GLYPH + cell
}
