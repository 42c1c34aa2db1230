//! The screen: this machine's pieces and colours, for the kit's board of characters.

use ferric_kit::cells::Cells;
use ferric_kit::glyphs::{Glyph, Layout};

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

#[unsafe(export_name = "c64_glyphs")]
#[cfg_attr(target_arch = "avr", unsafe(link_section = "GLYPHS"))]
static mut GLYPH_SET: [Glyph; Vic::LAYOUT.used] = Vic::LAYOUT.set();

pub struct Vic;

// SAFETY: `GLYPH_SET` is the layout's.
unsafe impl Cells for Vic {
    const LAYOUT: Layout = Layout::new(include_bytes!("../art/pieces.txt"));
    const INKS: [u8; 4] = [WHITE, GREEN, YELLOW, WHITE];
    /// Attackers are marked only while no piece is chosen, so the two can share a colour.
    const GROUNDS: [[u8; 8]; 4] = [
        [YELLOW, GREEN, CYAN, PURPLE, PURPLE, RED, PURPLE, BLUE],
        [YELLOW, RED, GREEN, CYAN, CYAN, PURPLE, CYAN, BLUE],
        [CYAN, PURPLE, YELLOW, GREEN, GREEN, RED, GREEN, BLUE],
        [YELLOW, PURPLE, GREEN, CYAN, CYAN, RED, CYAN, BLUE],
    ];

    fn glyph_set() -> *mut u8 {
        (&raw mut GLYPH_SET).cast()
    }

    fn cell(column: u8, row: u8, glyph: u8, colour: u8) {
        // SAFETY: the cell is on the screen.
        unsafe { c64_cell(column, row, glyph, colour) }
    }
}
