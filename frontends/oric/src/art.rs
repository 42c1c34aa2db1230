//! The font and the pieces, from the pictures in `art/`, in the form that `screen.s` draws.
#![cfg_attr(not(target_arch = "avr"), allow(dead_code))]

use ferric_game::art::GLYPHS;

/// Bands of thirteen characters, each six by eight. After `z` come the eight ranks' digits.
const FONT_SHEET: &[u8] = include_bytes!("../art/font.txt");
/// Pawn to king and the dot, each 18 by 24: `#` is the body, and `-` a line in it.
const PIECE_SHEET: &[u8] = include_bytes!("../art/pieces.txt");
const HEIGHT: usize = 24;

/// So many pixels from `at` on, set where the sheet has one of `pens`.
const fn pixels(sheet: &[u8], at: usize, width: usize, pens: [u8; 2]) -> u32 {
    let (mut bits, mut x) = (0, at);
    while x < at + width {
        bits = bits << 1 | (sheet[x] == pens[0] || sheet[x] == pens[1]) as u32;
        x += 1;
    }
    bits
}

#[unsafe(export_name = "oric_font")]
#[cfg_attr(target_arch = "avr", unsafe(link_section = "ART"))]
static FONT: [u8; 8 * (GLYPHS + 8)] = {
    let (mut font, mut at) = ([0; _], 0);
    while at < font.len() {
        let (line, place) = (at / 8 / 13 * 8 + at % 8, at / 8 % 13);
        font[at] = pixels(FONT_SHEET, (line * 13 + place) * 7, 6, *b"##") as u8;
        at += 1;
    }
    font
};

/// A row of a figure. Figure 0 is blank, and so is all above and below one.
const fn row(figure: usize, y: usize, pens: [u8; 2]) -> u32 {
    if figure == 0 || y >= HEIGHT {
        0
    } else {
        pixels(PIECE_SHEET, (y * 7 + figure - 1) * 19, 18, pens)
    }
}

/// The figures' rows, as three cells each. Rows that are alike, or overlap, share them.
struct Rows {
    /// Where each row's cells start.
    starts: [u8; 8 * HEIGHT],
    /// The bits that a cell leaves of the square: all but the piece and its outline.
    keeps: [u8; 256],
    bodies: [u8; 256],
    used: usize,
}

impl Rows {
    /// Whether these cells may start at `start`.
    const fn fit(&self, start: usize, keeps: [u8; 3], bodies: [u8; 3]) -> bool {
        let mut at = start;
        while at < start + 3 && at < self.used {
            if self.keeps[at] != keeps[at - start] || self.bodies[at] != bodies[at - start] {
                return false;
            }
            at += 1;
        }
        true
    }
}

const fn cells(row: u32, flip: u8) -> [u8; 3] {
    [(row >> 12) as u8 & 63 ^ flip, (row >> 6) as u8 & 63 ^ flip, row as u8 & 63 ^ flip]
}

const ROWS: Rows = {
    let (mut rows, mut at) = (Rows { starts: [0; _], keeps: [0; _], bodies: [0; _], used: 0 }, 0);
    while at < rows.starts.len() {
        let (figure, y) = (at / HEIGHT, at % HEIGHT);
        let whole = row(figure, y, *b"#-");
        let beside = row(figure, y.wrapping_sub(1), *b"#-") | row(figure, y + 1, *b"#-");
        let keeps = cells(whole | whole << 1 | whole >> 1 | beside, 0xFF);
        let (bodies, mut start, mut cell) = (cells(row(figure, y, *b"##"), 0), 0, 0);
        while !rows.fit(start, keeps, bodies) {
            start += 1;
        }
        assert!(start + 3 <= 256, "the pieces need over 256 cells; make more rows alike");
        while cell < 3 {
            (rows.keeps[start + cell], rows.bodies[start + cell]) = (keeps[cell], bodies[cell]);
            cell += 1;
        }
        if rows.used < start + 3 {
            rows.used = start + 3;
        }
        rows.starts[at] = start as u8;
        at += 1;
    }
    rows
};

#[unsafe(export_name = "oric_rows")]
#[cfg_attr(target_arch = "avr", unsafe(link_section = "ART"))]
static STARTS: [u8; 8 * HEIGHT] = ROWS.starts;

#[unsafe(export_name = "oric_keeps")]
#[cfg_attr(target_arch = "avr", unsafe(link_section = "ART"))]
static KEEPS: [u8; ROWS.used] = *ROWS.keeps.first_chunk().expect("they fit");

#[unsafe(export_name = "oric_bodies")]
#[cfg_attr(target_arch = "avr", unsafe(link_section = "ART"))]
static BODIES: [u8; ROWS.used] = *ROWS.bodies.first_chunk().expect("they fit");

/// The lowering keeps only what Rust names.
pub fn keep() {
    for first in [FONT.as_ptr(), STARTS.as_ptr(), KEEPS.as_ptr(), BODIES.as_ptr()] {
        // SAFETY: none is empty.
        unsafe { first.read_volatile() };
    }
}
