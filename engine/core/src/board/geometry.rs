//! How pieces move, as tables.

use super::types::{Piece, Square};
use crate::column::Column;

const WHITE_PAWN: u8 = 1;
const BLACK_PAWN: u8 = 2;
pub(crate) const KNIGHT: u8 = 4;
const KING: u8 = 8;
pub(crate) const DIAGONAL: u8 = 16;
pub(crate) const STRAIGHT: u8 = 32;
/// The ways of attacking that a piece in between can block.
pub(crate) const SLIDES: u8 = DIAGONAL | STRAIGHT;

/// A table with the same entry, pawn to king, for both colours.
pub(crate) const fn by_role(values: [u8; 6]) -> Column<u8, { Piece::CODES }> {
    let mut table = [0; Piece::CODES];
    let mut role = 0;
    while role < 6 {
        table[9 + role] = values[role];
        table[17 + role] = values[role];
        role += 1;
    }
    Column(table)
}

/// The ways in which each piece attacks.
pub(crate) static REACH: Column<u8, { Piece::CODES }> = {
    let mut table = by_role([WHITE_PAWN, KNIGHT, DIAGONAL, STRAIGHT, SLIDES, KING]);
    table.0[17] = BLACK_PAWN;
    table
};

/// Each piece's worth in pawns, for exchanges. Nothing pays for a king.
pub(crate) static WORTH: Column<u8, { Piece::CODES }> = by_role([1, 3, 3, 5, 9, 64]);

/// The most that taking each piece is expected to gain, in fours of score. A capture of nothing is
/// a promotion or en passant, and always worth trying.
pub(crate) static GAIN: Column<u8, { Piece::CODES }> = {
    let mut table = by_role([13, 45, 47, 70, QUEEN_GAIN, 0]);
    table.0[0] = u8::MAX;
    table
};
pub(crate) const QUEEN_GAIN: u8 = 135;

/// What each piece adds to its side's force: its worth, if it is neither pawn nor king.
pub(crate) static FORCE: Column<u8, { Piece::CODES }> = by_role([0, 3, 3, 5, 9, 0]);

/// Runs of steps, each ended by 0: the knight's, the bishop's, and the queen's, whose second half
/// is the rook's.
pub(crate) static STEPS: Column<u8, 23> = Column([
    0xDF, 0xE1, 0xEE, 0xF2, 0x0E, 0x12, 0x1F, 0x21, 0, //
    0xEF, 0xF1, 0x0F, 0x11, 0, //
    0xEF, 0xF1, 0x0F, 0x11, 0xF0, 0xFF, 0x01, 0x10, 0,
]);

/// Where each piece's run in `STEPS` starts.
pub(crate) static FIRST_STEP: Column<u8, { Piece::CODES }> = by_role([8, 0, 9, 18, 14, KING_STEPS]);
pub(crate) const KING_STEPS: u8 = 14;

/// The rook's corner, and the square that it reaches, when the king castles to `king`.
pub(crate) fn castling_rook(king: Square) -> (Square, Square) {
    if king.0 & 4 != 0 { (king.plus(1), king.minus(1)) } else { (king.minus(2), king.plus(1)) }
}

/// The king's moves between two squares. All sixteen values of each nibble count.
#[inline(never)]
pub(crate) fn distance(a: Square, b: Square) -> u8 {
    (a.0 & 15).abs_diff(b.0 & 15).max(a.rank().abs_diff(b.rank()))
}

/// The files plus the ranks between a square and the middle four.
#[inline(never)]
pub(crate) fn from_middle(square: Square) -> u8 {
    static LINES: Column<u8, 8> = Column([3, 2, 1, 0, 0, 1, 2, 3]);
    LINES[square.file()] + LINES[square.rank()]
}

/// Tables indexed by the offset between two squares. Aligned, so no look-up crosses a page.
#[repr(C, align(256))]
pub(crate) struct Offsets {
    /// The ways of attacking that span the offset on an empty board.
    pub reach: Column<u8, 256>,
    /// The step that walks the offset.
    pub step: Column<u8, 256>,
}

pub(crate) static OFFSETS: Offsets = {
    let (mut reach, mut step) = ([0; 256], [0; 256]);
    let mut index = 0;
    while index < 8 {
        let jump = STEPS.0[index];
        reach[jump as usize] = KNIGHT;
        step[jump as usize] = jump;
        let unit = STEPS.0[14 + index];
        let mut distance = 1;
        while distance < 8 {
            let offset = unit.wrapping_mul(distance) as usize;
            reach[offset] = if index < 4 { DIAGONAL } else { STRAIGHT };
            step[offset] = unit;
            distance += 1;
        }
        reach[unit as usize] |= match unit {
            0x0F | 0x11 => KING | WHITE_PAWN,
            0xEF | 0xF1 => KING | BLACK_PAWN,
            _ => KING,
        };
        index += 1;
    }
    Offsets { reach: Column(reach), step: Column(step) }
};
