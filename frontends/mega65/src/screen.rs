//! The VIC-IV at 640 by 400, in cells of 16 by 8 pixels that each show a character.
//!
//! Every letter in every ink, and every piece, is painted once at the start, so that most drawing
//! is only the changing of characters' numbers. A square with the cursor or a count on it is
//! painted afresh, in characters of its own.

use ferric_game::{Ink, Look, art, mark};

use crate::chips::{Register, send};
use crate::colours::{self, PAPER, TEXT_BANK};
use crate::paint::{Brush, Contents};
use crate::pictures::DOT;

pub const COLUMNS: u8 = 40;
const CELL_ROWS: u8 = 50;
/// The character in each cell, two bytes each. They follow the letters.
const CHARACTERS: u32 = 0x1_E000;
const COLOURS: u32 = 0xFF8_0000;
const SIXTEEN_PIXELS_WIDE: u8 = 0x08;

// A character's number is the address of its 64 bytes, over 64.
/// The letters: two characters each, one above the other, for each of the four inks.
const LETTERS: u16 = (0x1_2000_u32 / 64) as u16;
/// Pictures of squares, each in three columns of six characters: first the board's own 64, then
/// the stock of `STOCK` with no cursor or count.
const SQUARES: u16 = (0x4_0000_u32 / 64) as u16;
const STOCK: u8 = 64;
/// In the stock, each piece lies at its role, plus 8 if it is Black's, and the dot lies here.
const STOCK_DOT: u8 = DOT + 1;

/// Registers from $D000, and their values. Those up to $D031 make the chip work out the borders.
#[rustfmt::skip]
const MODE: [[u8; 2]; 22] = [
    [0x5D, 0xC0], [0x1A, 0], [0x15, 0], [0x11, 0x1B], [0x16, 0xC8], [0x30, 0x04],
    // 640 by 400; then characters of 16 bits in full colour, 40 in each of 50 rows.
    [0x31, 0xC8], [0x5D, 0x40], [0x54, 0x45], [0x58, 2 * COLUMNS], [0x59, 0], [0x5E, COLUMNS],
    [0x7B, CELL_ROWS - 1],
    [0x60, CHARACTERS as u8], [0x61, (CHARACTERS >> 8) as u8], [0x62, (CHARACTERS >> 16) as u8],
    [0x63, 0], [0x64, 0], [0x65, 0], [0x70, 0x00], [0x20, PAPER], [0x21, PAPER],
];

pub struct Screen {
    brush: Brush,
    /// The colour memory's bytes for three cells.
    attributes: [[u8; 2]; 3],
}

impl Screen {
    pub const fn new() -> Self {
        Screen { brush: Brush::new(), attributes: [[0; 2]; 3] }
    }

    pub fn switch_on(&mut self) {
        for glyph in 0..art::GLYPHS as u8 {
            for ink in 0..4 {
                self.brush.paint_letter(letter(glyph, ink), glyph, ink);
            }
        }
        for piece in 0..15 {
            let contents = Contents { piece, has_cursor: false, tally: 0 };
            self.brush.paint_square(picture(STOCK + piece), contents);
        }
        self.clear();
        for entry in 0..MODE.len() as u8 {
            let [register, value] = MODE[usize::from(entry)];
            Register(0xD000).at(register).set(value);
        }
        // Only now is the palette that can be written the one on show.
        colours::load_palette(0);
    }

    #[inline(never)]
    pub fn clear(&mut self) {
        for at in 0..cell(0, CELL_ROWS) {
            show(at, letter(0, Ink::Plain as u8));
            self.choose_bank(at, TEXT_BANK);
        }
    }

    /// Sets the bank of colours of three cells in a row.
    #[inline(never)]
    fn choose_bank(&mut self, first_cell: u16, bank: u8) {
        self.attributes = [[SIXTEEN_PIXELS_WIDE, bank << 4 | 15]; 3];
        send(COLOURS + u32::from(first_cell * 2), self.attributes.as_flattened());
    }

    #[inline(never)]
    pub fn put(&mut self, column: u8, row: u8, ascii: u8, ink: Ink) {
        let (at, top) = (cell(column, row * 2), letter(ascii - art::FIRST_GLYPH, ink as u8));
        show(at, top);
        show(at + u16::from(COLUMNS), top + 1);
    }

    pub fn square(&mut self, place: u8, look: Look, tally: u8) {
        let (file, rank) = (place & 7, place >> 3);
        let mut piece = if look.is_black() { look.role() | 8 } else { look.role() };
        let mut marked = look.mark();
        if piece == 0 && marked == mark::TARGET {
            (piece, marked) = (STOCK_DOT, mark::NONE);
        }
        let mut first = picture(STOCK + piece);
        if look.has_cursor() || tally != 0 {
            first = picture(place);
            self.brush
                .paint_square(first, Contents { piece, has_cursor: look.has_cursor(), tally });
        }
        for row in 0..6 {
            let at = cell(1 + file * 3, rank * 6 + row);
            for third in 0..3_u8 {
                show(at + u16::from(third), first + u16::from(third * 6 + row));
            }
            self.choose_bank(at, marked * 2 + ((file ^ rank) & 1));
        }
    }
}

fn letter(glyph: u8, ink: u8) -> u16 {
    LETTERS + (u16::from(glyph) << 3 | u16::from(ink << 1))
}

#[inline(never)]
fn picture(number: u8) -> u16 {
    SQUARES + u16::from(number) * 18
}

#[inline(never)]
fn cell(column: u8, row: u8) -> u16 {
    (u16::from(row * 5) << 3) + u16::from(column)
}

#[inline(never)]
fn show(cell: u16, character: u16) {
    send(CHARACTERS + u32::from(cell * 2), &character.to_le_bytes());
}
