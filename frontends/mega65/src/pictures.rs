//! The art, packed at compile time.
//!
//! `pieces.txt` holds seven pictures of 48 by 48, one under another: pawn to king, then the dot
//! that marks a legal move. Its pens are those of [`PENS`].

use ferric_game::art;

/// A square's side, in pixels.
pub const SIDE: u8 = 48;
/// The picture after the six pieces.
pub const DOT: u8 = 6;
/// A run is its pen's number times 32, plus its length less one.
pub const LONGEST_RUN: u8 = 32;

/// Ground, soft edge, outline, outline into body, body, shade, line, soft line.
const PENS: &[u8; 8] = b".:#+os-~";
const SHEET: &[u8] = include_bytes!("../pieces.txt");
const PIXELS: usize = SIDE as usize * SIDE as usize;

const fn pen(pixel: usize) -> u8 {
    let mut pen = 0;
    while PENS[pen] != SHEET[pixel + pixel / SIDE as usize] {
        pen += 1;
    }
    pen as u8
}

/// The runs, how many there are, and where each picture's start.
const PACKED: ([u8; 4096], usize, [u16; 7]) = {
    let (mut runs, mut count, mut starts) = ([0; 4096], 0, [0; 7]);
    let mut pixel = 0;
    while pixel < 7 * PIXELS {
        let run = pen(pixel) * LONGEST_RUN;
        if pixel % PIXELS == 0 {
            starts[pixel / PIXELS] = count as u16;
        }
        if pixel % PIXELS != 0 && runs[count - 1] ^ run < LONGEST_RUN - 1 {
            runs[count - 1] += 1;
        } else {
            runs[count] = run;
            count += 1;
        }
        pixel += 1;
    }
    (runs, count, starts)
};

/// Out of view: read it with [`crate::chips::art`].
#[cfg_attr(target_arch = "avr", unsafe(link_section = "ART"))]
pub static RUNS: [u8; PACKED.1] = *PACKED.0.first_chunk().expect("the runs fit");
pub static STARTS: [u16; 7] = PACKED.2;

pub static FONT: [[u8; 8]; art::GLYPHS] = art::font();

/// Each digit's five rows, of three pixels.
pub static DIGITS: [u8; 50] = {
    let mut digits = [0; 50];
    let mut at = 0;
    while at < digits.len() {
        digits[at] = art::digit_row(at / 5, at % 5);
        at += 1;
    }
    digits
};
