//! The screen: this machine's pieces and colours, for the kit's board of characters.

use ferric_kit::cells::Cells;
use ferric_kit::glyphs::{Glyph, Layout};

unsafe extern "C" {
    fn plus4_cell(column: u8, row: u8, glyph: u8, colour: u8);
}

// Beside multicolour cells, only the first eight hues can be a cell's own. Each has eight lights.
const fn hue(number: u8) -> [u8; 8] {
    [
        number,
        0x10 | number,
        0x20 | number,
        0x30 | number,
        0x40 | number,
        0x50 | number,
        0x60 | number,
        0x70 | number,
    ]
}
const GREY: [u8; 8] = hue(1);
const RED: [u8; 8] = hue(2);
const CYAN: [u8; 8] = hue(3);
const PURPLE: [u8; 8] = hue(4);
const GREEN: [u8; 8] = hue(5);
const BLUE: [u8; 8] = hue(6);
const YELLOW: [u8; 8] = hue(7);

#[unsafe(export_name = "plus4_glyphs")]
#[cfg_attr(target_arch = "avr", unsafe(link_section = "GLYPHS"))]
static mut GLYPH_SET: [Glyph; Ted::LAYOUT.used] = Ted::LAYOUT.set();

pub struct Ted;

// SAFETY: `GLYPH_SET` is the layout's.
unsafe impl Cells for Ted {
    const LAYOUT: Layout = Layout::new(include_bytes!("../art/pieces.txt"));
    const INKS: [u8; 4] = [GREY[7], BLUE[5], YELLOW[6], BLUE[7]];
    const GROUNDS: [[u8; 8]; 4] = [
        [BLUE[6], BLUE[4], YELLOW[5], GREEN[5], GREEN[5], RED[4], RED[5], CYAN[5]],
        [YELLOW[6], RED[3], CYAN[5], GREEN[5], GREEN[5], PURPLE[4], PURPLE[5], BLUE[5]],
        [YELLOW[6], GREEN[3], CYAN[5], BLUE[5], BLUE[5], RED[4], RED[5], BLUE[5]],
        [GREY[6], GREY[4], YELLOW[5], GREEN[5], GREEN[5], RED[4], RED[5], BLUE[5]],
    ];

    fn glyph_set() -> *mut u8 {
        (&raw mut GLYPH_SET).cast()
    }

    fn cell(column: u8, row: u8, glyph: u8, colour: u8) {
        // SAFETY: the cell is on the screen.
        unsafe { plus4_cell(column, row, glyph, colour) }
    }
}
