//! The game's font and this machine's pieces, laid out as `screen.s` draws them.
//!
//! A byte of the screen shows seven pixels, the lowest bit leftmost. A lone pixel, lit or dark,
//! takes a hue, so only runs of two or more are white or black. Hence `art/pieces.txt`, where no
//! stroke or gap is narrower than two.

use ferric_game::art::{FIRST_GLYPH, GLYPHS, glyph_row};

const SHEET: &[u8] = include_bytes!("../art/pieces.txt");
const PIECE_WIDTH: usize = 21;
/// A square's last row is never drawn on.
const PIECE_HEIGHT: usize = 21;

/// The first glyphs lie in the picture's holes: the bytes of it that are not shown.
const HIDDEN_GLYPHS: usize = 64;
/// Six pieces, then the dot on a square that a piece may move to.
const SHAPES: usize = 7;
const DOT: u8 = 7;
/// Each third of a square has a column of its own: a blank row, every shape's, and a blank row.
const SHAPE_ROWS: usize = SHAPES * PIECE_HEIGHT + 2;

#[unsafe(export_name = "apple_hidden_font")]
#[cfg_attr(target_arch = "avr", unsafe(link_section = "ONCE"))]
static HIDDEN_FONT: [[u8; 8]; HIDDEN_GLYPHS] = font(0);

#[unsafe(export_name = "apple_font")]
#[cfg_attr(target_arch = "avr", unsafe(link_section = "ART"))]
static FONT: [[u8; 8]; GLYPHS - HIDDEN_GLYPHS] = font(HIDDEN_GLYPHS);

/// The pixels that take the piece's own colour. Its edge is worked out as it is drawn.
#[unsafe(export_name = "apple_bodies")]
#[cfg_attr(target_arch = "avr", unsafe(link_section = "ART"))]
static BODIES: [[u8; SHAPE_ROWS]; 3] = bodies();

/// The screen byte for the seven lowest bits of `pixels`, of which the highest is leftmost.
const fn screen_byte(pixels: u32) -> u8 {
    (pixels as u8).reverse_bits() >> 1
}

/// The game's M, W, m and w have strokes of one pixel, so this machine has its own.
const fn character_row(ascii: u8, y: usize) -> u32 {
    const LETTERS: &[u8] = include_bytes!("../art/letters.txt");
    let letter = match ascii {
        b'M' => 0,
        b'W' => 1,
        b'm' => 2,
        b'w' => 3,
        _ => return glyph_row(ascii, y) as u32,
    };
    sheet_row(LETTERS, y * 4 + letter, 6, b'#') << 1
}

const fn font<const N: usize>(first: usize) -> [[u8; 8]; N] {
    let mut font = [[0; 8]; N];
    let mut at = 0;
    while at < 8 * N {
        let (y, glyph) = (at % 8, first + at / 8);
        font[at / 8][y] = screen_byte(character_row(FIRST_GLYPH + glyph as u8, y));
        at += 1;
    }
    font
}

/// The pixels drawn with `pen` in a sheet's `index`th run of `width`, counted in reading order.
const fn sheet_row(sheet: &[u8], index: usize, width: usize, pen: u8) -> u32 {
    let (mut row, mut x) = (0, 0);
    while x < width {
        row = row << 1 | (sheet[index * (width + 1) + x] == pen) as u32;
        x += 1;
    }
    row
}

/// A row of a shape's body, which the sheet draws with `#`. The lines inside it are left open.
const fn body(shape: u8, y: usize) -> u32 {
    const fn centred(width: usize) -> u32 {
        ((1 << width) - 1) << ((PIECE_WIDTH - width) / 2)
    }
    match (shape, y) {
        (DOT, 8 | 13) => centred(5),
        (DOT, 9..=12) => centred(7),
        (DOT, _) => 0,
        _ => sheet_row(SHEET, y * 6 + shape as usize - 1, PIECE_WIDTH, b'#'),
    }
}

const fn bodies() -> [[u8; SHAPE_ROWS]; 3] {
    let mut plane = [[0; SHAPE_ROWS]; 3];
    let mut at = 0;
    while at < SHAPES * PIECE_HEIGHT {
        let row = body((at / PIECE_HEIGHT) as u8 + 1, at % PIECE_HEIGHT);
        at += 1;
        plane[0][at] = screen_byte(row >> 14);
        plane[1][at] = screen_byte(row >> 7);
        plane[2][at] = screen_byte(row);
    }
    plane
}

/// Keeps the tables in the program: only assembly reads them, and the lowering drops a static that
/// no Rust mentions.
#[cfg(target_arch = "avr")]
pub fn keep() {
    use core::ptr::read_volatile as read;
    // SAFETY: they are references.
    _ = unsafe { (read(&HIDDEN_FONT[0][0]), read(&FONT[0][0]), read(&BODIES[0][0])) };
}
