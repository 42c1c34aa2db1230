//! Generating captures and promotions to a queen, ranked by victim and then by attacker.

use super::geometry::{DIAGONAL, GAIN, KNIGHT, STRAIGHT, by_role};
use super::state::{NO_PASSANT, State};
use super::types::{Piece, Role, Side, Square};
use crate::column::Column;

/// Every capture is ranked at least this, until it is found to lose material.
pub(crate) const CAPTURE_RANK: u8 = 192;
/// Captures beyond this place in the arena are dropped. Only a deep ply can get so far.
const LAST_PLACE: u8 = 254;

/// The rank of taking each piece, before the attacker's role is taken off.
static VICTIM_RANK: Column<u8, { Piece::CODES }> = {
    let mut table = by_role([200, 208, 208, 216, 232, 0]);
    table.0[0] = 224;
    table
};

impl State {
    #[inline(never)]
    fn push_capture(&mut self, from: Square, to: Square) {
        let victim = self.board[to];
        if GAIN[victim] >= self.least_gain && self.top < LAST_PLACE {
            self.ranks[self.top] = VICTIM_RANK[victim] - self.board[from].role_bits();
            self.push(from.0, to);
        }
    }

    /// Pushes all that `push_specials` and `push_captures` give.
    #[inline(never)]
    pub fn push_forcing_moves(&mut self) {
        self.push_specials();
        self.push_captures(self.us.king_slot(), self.officers_end[self.us]);
        // With the side a constant, a pawn that attacks nothing costs half as much.
        if self.us == Side::WHITE {
            self.push_captures_of_pawns(Side::WHITE, 16);
        } else {
            self.push_captures_of_pawns(Side::BLACK, -16);
        }
    }

    #[inline(always)]
    fn push_captures_of_pawns(&mut self, side: Side, forward: isize) {
        let mut slot = self.officers_end[side];
        while slot != self.list_end[side] {
            if self.board.at_any(self.squares[slot], [forward - 1, forward + 1]).is_of(side.other())
            {
                self.push_pawn_captures(slot);
            }
            slot += 1;
        }
    }

    /// Pushes the captures of the pieces from `slot` up to `end`, which is a later slot.
    #[inline(never)]
    pub fn push_captures(&mut self, mut slot: u8, end: u8) {
        let them = self.us.other();
        loop {
            let (from, reach) = (self.squares[slot], self.reaches[slot]);
            if reach >= DIAGONAL {
                self.push_slider_captures(slot, from, them);
            } else if reach > KNIGHT {
                self.push_leaps(from, [-17, -15, 15, 17], them);
                self.push_leaps(from, [-16, -1, 1, 16], them);
            } else if reach == KNIGHT {
                self.push_leaps(from, [-33, -31, -18, -14], them);
                self.push_leaps(from, [14, 18, 31, 33], them);
            } else if !from.is_marker() {
                self.push_pawn_captures(slot);
            }
            slot += 1;
            if slot == end {
                return;
            }
        }
    }

    #[inline(always)]
    fn push_leaps(&mut self, from: Square, steps: [isize; 4], them: Side) {
        // Most kings and knights attack nothing, which one look at four squares shows.
        if self.board.at_any(from, steps).is_of(them) {
            self.push_leap(from, steps[0], them);
            self.push_leap(from, steps[1], them);
            self.push_leap(from, steps[2], them);
            self.push_leap(from, steps[3], them);
        }
    }

    #[inline(always)]
    fn push_leap(&mut self, from: Square, step: isize, them: Side) {
        if self.board.near(from, step).is_of(them) {
            self.push_capture_along(from, step as u8);
        }
    }

    #[inline(always)]
    fn push_slider_captures(&mut self, slot: u8, from: Square, them: Side) {
        if self.reaches[slot] != STRAIGHT {
            self.push_ray_capture(from, -17, them);
            self.push_ray_capture(from, -15, them);
            self.push_ray_capture(from, 15, them);
            self.push_ray_capture(from, 17, them);
        }
        if self.reaches[slot] != DIAGONAL {
            self.push_ray_capture(from, -16, them);
            self.push_ray_capture(from, -1, them);
            self.push_ray_capture(from, 1, them);
            self.push_ray_capture(from, 16, them);
        }
    }

    #[inline(always)]
    fn push_ray_capture(&mut self, from: Square, step: isize, them: Side) {
        if self.board.first_along(from, step).is_of(them) {
            self.push_capture_along(from, step as u8);
        }
    }

    #[inline(never)]
    fn push_capture_along(&mut self, from: Square, step: u8) {
        let mut to = from.plus(step);
        while self.board[to] == Piece::NONE {
            to = to.plus(step);
        }
        self.push_capture(from, to);
    }

    /// The pawn may have been captured.
    #[inline(never)]
    fn push_pawn_captures(&mut self, slot: u8) {
        let from = self.squares[slot];
        if from.is_marker() {
            return;
        }
        let ahead = from.plus(self.us.forward());
        if self.board.near(ahead, -1).is_of(self.us.other()) {
            self.push_capture(from, ahead.minus(1));
        }
        if self.board.near(ahead, 1).is_of(self.us.other()) {
            self.push_capture(from, ahead.plus(1));
        }
    }

    /// Pushes en passant captures, and promotions to a queen that capture nothing.
    #[inline(always)]
    pub fn push_specials(&mut self) {
        if self.flags[self.ply] & self.us.0 != 0 || self.passant[self.ply] != NO_PASSANT {
            self.find_specials();
        }
    }

    #[cold]
    #[inline(never)]
    fn find_specials(&mut self) {
        let crossed = self.passant[self.ply];
        if crossed != NO_PASSANT {
            self.push_if_pawn(Square(crossed.0 ^ 0x10).minus(1), crossed);
            self.push_if_pawn(Square(crossed.0 ^ 0x10).plus(1), crossed);
        }
        let pawn = self.us.piece(Role::Pawn);
        let mut from = Square(if self.us == Side::WHITE { 0x60 } else { 0x10 });
        while from.0 & 8 == 0 {
            if self.board[from] == pawn {
                self.push_if_pawn(from, Square(from.0 ^ 0x10));
            }
            from.0 += 1;
        }
    }

    #[inline(never)]
    fn push_if_pawn(&mut self, from: Square, to: Square) {
        if self.board[from] == self.us.piece(Role::Pawn) && self.board[to] == Piece::NONE {
            self.push_capture(from, to);
        }
    }
}
