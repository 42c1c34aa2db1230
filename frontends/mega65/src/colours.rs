//! The palette: a bank of sixteen colours for each kind of square, so that a piece's edge can
//! blend into the square under it.

use crate::chips::Register;

// The colours in each bank.
pub const PAPER: u8 = 0;
pub const GROUND: u8 = 1;
const SOFT_EDGE: u8 = 2;
pub const OUTLINE: u8 = 3;
pub const GREY: u8 = 4;
pub const WHITE: u8 = 5;
pub const CURSOR: u8 = 11;
const DOT_BODY: u8 = 12;
const DOT_EDGE: u8 = 13;
pub const GOLD: u8 = 14;

/// Red, green and blue of the colours that all banks share.
#[rustfmt::skip]
const SHARED: [[u8; 3]; 16] = [
    [0x1C, 0x18, 0x16], [0, 0, 0], [0, 0, 0], [0x10, 0x10, 0x10],
    [0x90, 0x8A, 0x84], [0xFF, 0xFF, 0xFA], [0xD2, 0xCC, 0xC2], [0x28, 0x28, 0x28],
    [0x42, 0x40, 0x40], [0x26, 0x24, 0x24], [0xCC, 0xCC, 0xCC], [0x18, 0x58, 0xE0],
    [0x40, 0x80, 0x48], [0, 0, 0], [0xF8, 0xC0, 0x58], [0, 0, 0],
];
/// Each bank's square: a light one, then a dark one, for each mark.
#[rustfmt::skip]
pub const GROUNDS: [[u8; 3]; 14] = [
    [0xEE, 0xDA, 0xB8], [0xB8, 0x70, 0x44], [0xF2, 0xE0, 0x70], [0xD0, 0xA4, 0x38],
    [0x90, 0xC0, 0x78], [0x70, 0xA0, 0x58], [0xA8, 0xD0, 0x90], [0x80, 0xA8, 0x60],
    [0xF0, 0x58, 0x48], [0xE0, 0x40, 0x34], [0xF4, 0x98, 0x90], [0xE4, 0x78, 0x78],
    [0x98, 0xC4, 0xF0], [0x78, 0xA4, 0xDC],
];
/// Text is drawn in the dark square's bank, whose ground is the menu's bar.
pub const TEXT_BANK: u8 = 1;

/// The colour of each pen: for White's pieces, for Black's, and for the dot.
#[rustfmt::skip]
pub const PAINTS: [u8; 24] = [
    GROUND, SOFT_EDGE, OUTLINE, GREY, WHITE, 6, OUTLINE, GREY,
    GROUND, SOFT_EDGE, OUTLINE, 7, 8, 9, 10, GREY,
    GROUND, DOT_EDGE, DOT_BODY, 0, 0, 0, 0, 0,
];

/// The light and the dark square of the palettes after the first: green, blue and slate.
#[rustfmt::skip]
const BOARDS: [[u8; 3]; 6] = [
    [0xEC, 0xEE, 0xD4], [0x5C, 0x88, 0x4C], [0xDC, 0xE6, 0xEE], [0x5C, 0x80, 0xB0],
    [0xDC, 0xDC, 0xD8], [0x80, 0x84, 0x8C],
];

#[inline(never)]
pub fn load_palette(palette: u8) {
    for entry in 0..16 * GROUNDS.len() as u8 {
        for channel in 0..3 {
            let ground = match entry >> 4 {
                bank @ ..2 if palette != 0 => BOARDS[usize::from(2 * palette - 2 + bank)][channel],
                bank => GROUNDS[usize::from(bank)][channel],
            };
            let level = match entry & 15 {
                GROUND => ground,
                SOFT_EDGE => ground / 2 + SHARED[usize::from(OUTLINE)][channel] / 2,
                DOT_EDGE => ground / 2 + SHARED[usize::from(DOT_BODY)][channel] / 2,
                shared => SHARED[usize::from(shared)][channel],
            };
            Register(0xD100 + 0x100 * channel).at(entry).set(level.rotate_left(4));
        }
    }
}
