//! A character set for the VIC-II or the TED: the game's font and a machine's pieces, laid out at
//! compile time.
//!
//! A square is three cells by three, in multicolour: four wide pixels to a cell's row, each black,
//! white, grey or the square's own colour. Cells that look alike share a glyph.

use ferric_game::art::{FIRST_GLYPH, GLYPHS, glyph_row};

const WIDTH: usize = 12;

// A pixel's two bits. Start-up gives the chip the first three colours.
const BLACK_PIXEL: u8 = 0;
const WHITE_PIXEL: u8 = 1;
const GREY_PIXEL: u8 = 2;
const GROUND_PIXEL: u8 = 3;

/// What a square can hold: nothing, White's six pieces, the dot, nothing again, and Black's six.
pub(crate) const FIGURES: usize = 15;
/// The figure on an empty square that the chosen piece may move to.
pub(crate) const DOT_FIGURE: u8 = 7;
/// Added to a role, it gives Black's figure.
pub(crate) const BLACK: u8 = 8;
const DOT: Glyph = [0xFF, 0xCF, 0x03, 0x03, 0x03, 0x03, 0xCF, 0xFF];

/// Glyphs 1 to 9 are painted afresh for the square that has the cursor. Glyph 0 is blank.
pub(crate) const CURSOR_GLYPH: u8 = 1;
const FIXED_GLYPHS: usize = CURSOR_GLYPH as usize + 9;

/// Eight rows of pixels.
pub type Glyph = [u8; 8];

/// The glyphs, and which of them each character and figure has.
pub struct Layout {
    glyphs: [Glyph; 256],
    /// How many there are.
    pub used: usize,
    /// Light on dark, and dark on light. Marks that are never shown so have only their plain glyph.
    pub(crate) characters: [[u8; GLYPHS]; 2],
    /// Each figure's nine cells, in reading order.
    pub(crate) figures: [u8; 9 * FIGURES],
}

impl Layout {
    /// Lays out a sheet of six pieces side by side, each 12 by 24.
    pub const fn new(sheet: &[u8]) -> Self {
        let (glyphs, characters) = ([[0; 8]; 256], [[0; GLYPHS]; 2]);
        let mut layout = Self { glyphs, used: FIXED_GLYPHS, characters, figures: [0; _] };
        let mut at = 0;
        while at < GLYPHS {
            let ascii = FIRST_GLYPH + at as u8;
            let has_inverse = ascii.is_ascii_alphanumeric()
                || matches!(ascii, b' ' | b':' | b'-' | b'+' | b'.' | b'=' | b'?');
            layout.characters[0][at] = layout.add(character(ascii, 0));
            layout.characters[1][at] = layout.add(character(ascii, 0xFF * has_inverse as u8));
            at += 1;
        }
        at = 0;
        while at < 9 * FIGURES {
            layout.figures[at] = layout.add(cell(sheet, (at / 9) as u8, at % 9));
            at += 1;
        }
        layout
    }

    /// The set, for a static of [`Layout::used`] glyphs.
    pub const fn set<const N: usize>(&self) -> [Glyph; N] {
        *self.glyphs.first_chunk().expect("they fit")
    }

    const fn add(&mut self, glyph: Glyph) -> u8 {
        let mut code = 0;
        while code < self.used && u64::from_le_bytes(self.glyphs[code]) != u64::from_le_bytes(glyph)
        {
            code += 1;
        }
        if code == self.used {
            assert!(code < 256, "the font and the pieces need over 256 glyphs; share more cells");
            self.glyphs[code] = glyph;
            self.used += 1;
        }
        code as u8
    }
}

const fn character(ascii: u8, flip: u8) -> Glyph {
    let (mut glyph, mut y) = ([0; 8], 0);
    while y < 8 {
        glyph[y] = glyph_row(ascii, y) ^ flip;
        y += 1;
    }
    glyph
}

/// A sheet's pens are outline, body, lit side, shaded side, inner line and shadow: `#ohs-d`.
const fn pixel(pen: u8, is_black: bool) -> u8 {
    match (pen, is_black) {
        (b'.', _) => GROUND_PIXEL,
        (b'o' | b'h', false) => WHITE_PIXEL,
        (b'd', _) | (b's', false) | (b'h' | b'-', true) => GREY_PIXEL,
        _ => BLACK_PIXEL,
    }
}

/// One of a figure's nine cells.
const fn cell(sheet: &[u8], figure: u8, cell: usize) -> Glyph {
    let role = (figure & 7) as usize;
    if figure == DOT_FIGURE && cell == 4 {
        return DOT;
    } else if role == 0 || figure == DOT_FIGURE {
        return [0xFF; 8];
    }
    let (mut glyph, mut at) = ([0; 8], 0);
    while at < 32 {
        let (y, x) = (cell / 3 * 8 + at / 4, cell % 3 * 4 + at % 4);
        let pen = sheet[(y * 6 + role - 1) * (WIDTH + 1) + x];
        glyph[at / 4] = glyph[at / 4] << 2 | pixel(pen, figure >= BLACK);
        at += 1;
    }
    glyph
}
