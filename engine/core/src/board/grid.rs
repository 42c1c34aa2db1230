//! The 0x88 board, walled in so that no step needs a test of its own for the edge.

use core::ops::{Index, IndexMut};

use super::types::{Piece, Square};

/// Walls before a1, as far as a knight jumps, so that a constant step can be part of an address.
const MARGIN: usize = 33;

/// Every byte is a valid index. Those that are not squares hold `Piece::WALL`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Grid([Piece; MARGIN + 256]);

impl Grid {
    pub const fn new() -> Self {
        Self([Piece::NONE; MARGIN + 256])
    }

    /// Builds the walls and empties the squares.
    #[inline(never)]
    pub fn clear(&mut self) {
        // A `fill` would take a pointer, which keeps all that follows the grid out of zero page.
        for index in 0..=u8::MAX {
            self[index] = if index & 0x88 == 0 { Piece::NONE } else { Piece::WALL };
            self.0[usize::from(index).min(MARGIN - 1)] = Piece::WALL;
        }
    }

    /// What lies a constant `step` from `square`.
    #[inline(always)]
    pub fn near(&self, square: Square, step: isize) -> Piece {
        self.0[usize::from(square.0).wrapping_add(MARGIN.wrapping_add_signed(step))]
    }

    /// What a ray of a constant `step` meets first, or nothing if it runs the length of the board.
    /// Written out, each square costs one load and one branch.
    #[inline(always)]
    pub fn first_along(&self, square: Square, step: isize) -> Piece {
        macro_rules! look {
            ($($distance:literal)*) => {$(
                let piece = self.near(square, $distance * step);
                if piece != Piece::NONE {
                    return piece;
                }
            )*};
        }
        look!(1 2 3 4 5 6);
        self.near(square, 7 * step)
    }

    /// The bits of all that lies at two or four constant `steps` from `square`: one `ora` for each.
    #[inline(always)]
    pub fn at_any<const N: usize>(&self, square: Square, steps: [isize; N]) -> Piece {
        let at = |index| steps.get(index).map_or(0, |&step: &isize| self.near(square, step).0);
        const { assert!(N <= 4) };
        Piece(at(0) | at(1) | at(2) | at(3))
    }
}

impl<I: Into<u8>> Index<I> for Grid {
    type Output = Piece;

    #[inline(always)]
    fn index(&self, index: I) -> &Piece {
        &self.0[usize::from(index.into()) + MARGIN]
    }
}

impl<I: Into<u8>> IndexMut<I> for Grid {
    #[inline(always)]
    fn index_mut(&mut self, index: I) -> &mut Piece {
        &mut self.0[usize::from(index.into()) + MARGIN]
    }
}
