//! Queen against rook, which a network that was trained on games cannot win.
//!
//! Six tables estimate how far off the win is, each from the offset between two squares. They are a
//! least-squares fit to the tablebase's plies, times three, on positions beside the lines of best play.

use crate::board::state::State;
use crate::board::types::{Role, Side, Square};
use crate::column::Column;

/// The score of a win that is at hand. It is below that of a queen against a bare king.
const NEAREST: i16 = 326;

/// Each table has a row for the greater of the files and the ranks apart, and in it the lesser.
static DELAYS: Column<u8, 164> = Column([
    // The hunted king, from the nearest corner
    0, //
    15, 25, //
    23, 38, 53, //
    28, 46, 62, 72, //
    // The rook, likewise
    0, //
    4, 15, //
    8, 23, 36, //
    11, 27, 38, 45, //
    // The two kings
    0, //
    0, 0, //
    0, 2, 9, //
    11, 12, 21, 29, //
    24, 25, 30, 36, 42, //
    36, 38, 39, 46, 49, 53, //
    47, 48, 51, 56, 56, 65, 73, //
    56, 61, 65, 64, 63, 69, 75, 65, //
    // The rook and its king
    0, //
    35, 41, //
    36, 41, 40, //
    34, 45, 35, 45, //
    32, 27, 38, 0, 16, //
    23, 31, 33, 19, 2, 22, //
    32, 28, 33, 26, 13, 13, 24, //
    32, 32, 29, 32, 22, 16, 25, 31, //
    // The rook and the hunter's king
    0, //
    0, 0, //
    0, 0, 5, //
    14, 9, 12, 16, //
    24, 12, 14, 17, 21, //
    27, 10, 17, 20, 20, 22, //
    24, 23, 22, 23, 29, 23, 26, //
    28, 25, 20, 32, 28, 29, 35, 21, //
    // The rook and the queen
    0, //
    6, 14, //
    5, 9, 14, //
    7, 9, 9, 14, //
    0, 9, 13, 15, 25, //
    11, 20, 15, 25, 25, 14, //
    16, 20, 34, 26, 28, 27, 34, //
    20, 24, 22, 30, 43, 45, 40, 42, //
]);
static ROW: Column<u8, 8> = Column([0, 1, 3, 6, 10, 15, 21, 28]);

#[inline(never)]
fn delay(table: u8, a: Square, b: Square) -> i16 {
    let (files, ranks) = (a.file().abs_diff(b.file()), a.rank().abs_diff(b.rank()));
    DELAYS[table + ROW[files.max(ranks)] + files.min(ranks)].into()
}

#[inline(never)]
fn corner(square: Square) -> Square {
    let near = square.0 & 0x44;
    Square(near | near >> 1 | near >> 2)
}

impl State {
    /// The score for `hunter`, who has just a queen against just a rook.
    #[cold]
    #[inline(never)]
    pub(super) fn queen_against_rook(&self, hunter: Side) -> i16 {
        let (prey, rook) = (self.king(hunter.other()), self.find(hunter.other().piece(Role::Rook)));
        let mut score = NEAREST - delay(0, prey, corner(prey));
        score -= delay(10, rook, corner(rook));
        score -= delay(20, prey, self.king(hunter));
        score -= delay(56, rook, prey);
        score -= delay(92, rook, self.king(hunter));
        score - delay(128, rook, self.find(hunter.piece(Role::Queen)))
    }
}
