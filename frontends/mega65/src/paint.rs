//! Painting letters and squares into characters of 16 by 8 pixels, four bits to a pixel.

use ferric_game::Ink;

use crate::chips::{art, send};
use crate::colours::{CURSOR, GOLD, GREY, GROUND, OUTLINE, PAINTS, PAPER, WHITE};
use crate::pictures::{DIGITS, DOT, FONT, LONGEST_RUN, RUNS, SIDE, STARTS};

/// What is on a square.
#[derive(Clone, Copy)]
pub struct Contents {
    /// 0 for nothing; else one more than the picture's number, plus 8 for a black piece.
    pub piece: u8,
    pub has_cursor: bool,
    pub tally: u8,
}

pub struct Brush {
    /// One row of pixels, a byte each.
    line: [u8; SIDE as usize],
    packed: [u8; 8],
}

impl Brush {
    pub const fn new() -> Self {
        Brush { line: [0; SIDE as usize], packed: [0; 8] }
    }

    /// Makes sixteen pixels of the line, from `x` on, row `y` of a column of characters.
    #[inline(never)]
    fn store(&mut self, top_character: u16, y: u8, mut x: u8) {
        for pair in 0..8_u8 {
            self.packed[usize::from(pair)] =
                self.line[usize::from(x)] | self.line[usize::from(x + 1)] << 4;
            x += 2;
        }
        send(u32::from(top_character * 8 + u16::from(y)) << 3, &self.packed);
    }

    /// Paints a letter at twice the font's size, with its diagonals smoothed as Scale2x does.
    pub fn paint_letter(&mut self, character: u16, glyph: u8, ink: u8) {
        let glyph = &FONT[usize::from(glyph)];
        let paper = if ink == Ink::Selected as u8 { GROUND } else { PAPER };
        let ink = [WHITE, GREY, GOLD, WHITE][usize::from(ink)];
        let font_row = |y: u8| if y < 8 { glyph[usize::from(y)] } else { 0 };
        for y in 0..16_u8 {
            // The font stands on its seventh row, so a pixel down centres it in the menu's bar.
            let half = y.wrapping_sub(1);
            let here = font_row(half >> 1);
            let step = if half & 1 == 0 { u8::MAX } else { 1 };
            let near = font_row((half >> 1).wrapping_add(step));
            let far = font_row((half >> 1).wrapping_sub(step));
            let smooth = |beside: u8, opposite: u8| {
                let corner = !(beside ^ near) & (beside ^ far) & (near ^ opposite);
                // Only inner corners are filled: cutting the outer ones would thin the letters.
                here | corner & near
            };
            let mut halves = [smooth(here >> 1, here << 1), smooth(here << 1, here >> 1)];
            for x in 0..16_u8 {
                let bits = &mut halves[usize::from(x & 1)];
                self.line[usize::from(x)] = if *bits & 0x80 == 0 { paper } else { ink };
                *bits <<= 1;
            }
            self.store(character, y, 0);
        }
    }

    #[inline(never)]
    pub fn paint_square(&mut self, first_character: u16, contents: Contents) {
        let picture = (contents.piece & 7).wrapping_sub(1);
        let has_picture = picture <= DOT;
        let paints = if picture == DOT { 16 } else { contents.piece & 8 };
        let mut next_run = if has_picture { STARTS[usize::from(picture)] } else { 0 };
        let (mut run_left, mut paint) = (0_u8, GROUND);
        for y in 0..SIDE {
            for x in 0..SIDE {
                if has_picture {
                    if run_left == 0 {
                        let run = art(&RUNS[usize::from(next_run)]);
                        next_run += 1;
                        run_left = run % LONGEST_RUN + 1;
                        paint = PAINTS[usize::from(paints + run / LONGEST_RUN)];
                    }
                    run_left -= 1;
                }
                let is_framed = contents.has_cursor && (is_rim(x) || is_rim(y));
                self.line[usize::from(x)] = if is_framed { CURSOR } else { paint };
            }
            self.badge(y, 0, contents.tally >> 4, WHITE);
            self.badge(y, SIDE - BADGE_WIDTH, contents.tally & 15, OUTLINE);
            for third in 0..3_u8 {
                self.store(first_character + u16::from(third * 6), y, third * 16);
            }
        }
    }

    /// Lays row `y` of a count, on a badge of its side's colour, over the line.
    #[inline(never)]
    fn badge(&mut self, y: u8, left: u8, count: u8, colour: u8) {
        if count == 0 || y >= BADGE_HEIGHT {
            return;
        }
        let row = (y / 2).wrapping_sub(1);
        let mut bits = if row < 5 { DIGITS[usize::from(count * 5 + row)] << 4 } else { 0 };
        for x in left..left + BADGE_WIDTH {
            self.line[usize::from(x)] =
                if bits & 0x80 == 0 { colour } else { colour ^ WHITE ^ OUTLINE };
            bits <<= x & 1;
        }
    }
}

const BADGE_WIDTH: u8 = 10;
const BADGE_HEIGHT: u8 = 14;

fn is_rim(at: u8) -> bool {
    !(3..SIDE - 3).contains(&at)
}
