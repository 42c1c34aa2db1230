//! Making and unmaking moves.
//!
//! The key and the evaluation are not touched here. A node that needs them catches up by itself,
//! and neither is ever unmade, since each ply has its own.

use super::geometry::{FORCE, OFFSETS, REACH, SLIDES, castling_rook};
use super::state::{NO_PASSANT, NOWHERE, Special, State, TWO_CHECKERS};
use super::types::{Origin, Piece, Role, Setup, Square};
use crate::column::Column;

/// The flags that survive a move from or to each square.
static KEPT_FLAGS: Column<u8, 120> = {
    let mut table = [0xFF; 120];
    table[0x00] = !Setup::WHITE_LONG;
    table[0x04] = !(Setup::WHITE_LONG | Setup::WHITE_SHORT);
    table[0x07] = !Setup::WHITE_SHORT;
    table[0x70] = !Setup::BLACK_LONG;
    table[0x74] = !(Setup::BLACK_LONG | Setup::BLACK_SHORT);
    table[0x77] = !Setup::BLACK_SHORT;
    Column(table)
};

impl State {
    /// Makes the legal move in hand.
    #[inline(never)]
    pub fn make(&mut self) {
        let ply = self.ply;
        self.made_origin[ply] = self.origin;
        self.made_to[ply] = self.to;
        *self.flags.after(ply) = self.flags[ply] & KEPT_FLAGS[self.from] & KEPT_FLAGS[self.to];
        *self.passant.after(ply) = NO_PASSANT;
        *self.clock.after(ply) = self.clock[ply] + 1;
        self.special = Special::Plain;
        self.victim = self.board[self.to];
        self.taken[ply] = self.victim;
        if self.victim != Piece::NONE {
            self.take(self.to);
        }
        self.mover = self.board[self.from];
        self.shift(self.from, self.to);
        self.us = self.us.other();
        if self.mover.is(Role::Pawn) {
            self.finish_pawn_move();
        } else if self.mover.is(Role::King) && self.is_king_move_castling() {
            self.finish_castling();
        }
        self.made_special[self.ply] = self.special;
        self.ply += 1;
        if self.special == Special::Plain {
            self.checker[self.ply] = self.checker_after_plain_move();
        } else {
            self.find_checker();
        }
    }

    /// Takes back the last move.
    #[inline(never)]
    pub fn unmake(&mut self) {
        self.us = self.us.other();
        self.ply -= 1;
        self.hold(self.made_origin[self.ply], self.made_to[self.ply]);
        self.shift(self.to, self.from);
        if self.made_special[self.ply] != Special::Plain {
            self.unmake_special();
        } else if self.taken[self.ply] != Piece::NONE {
            self.restore(self.to);
        }
    }

    /// Takes in hand again what the last `make` left there, so that its node can start anew.
    #[cold]
    #[inline(never)]
    pub fn hold_last_move(&mut self) {
        self.unmake();
        self.make();
    }

    /// Gives the move to the other side, which must not be in check.
    #[inline(always)]
    pub fn pass(&mut self) {
        let ply = self.ply;
        self.made_special[ply] = Special::Pass;
        self.made_to[ply] = Square(0);
        self.taken[ply] = Piece::NONE;
        self.special = Special::Pass;
        // To the key and the evaluation, a pass is a king's move to its own square.
        self.from = self.king(self.us);
        self.to = self.from;
        self.mover = self.us.piece(Role::King);
        self.victim = Piece::NONE;
        *self.flags.after(ply) = self.flags[ply];
        *self.passant.after(ply) = NO_PASSANT;
        // No repetition counts across a pass.
        *self.clock.after(ply) = 0;
        *self.checker.after(ply) = NOWHERE;
        self.us = self.us.other();
        self.ply += 1;
    }

    #[inline(always)]
    pub fn unpass(&mut self) {
        self.us = self.us.other();
        self.ply -= 1;
    }

    #[inline(always)]
    fn shift(&mut self, from: Square, to: Square) {
        self.board[to] = self.board[from];
        self.board[from] = Piece::NONE;
        let slot = self.slots[from];
        self.slots[to] = slot;
        self.squares[slot] = to;
    }

    #[cold]
    #[inline(never)]
    fn shift_rook(&mut self, from: Square, to: Square) {
        self.shift(from, to);
    }

    /// Strikes `self.victim`, which stands on `square`, off the piece list.
    #[inline(never)]
    fn take(&mut self, square: Square) {
        self.victim_square = square;
        let slot = self.slots[square];
        self.squares[slot] = NOWHERE;
        self.reaches[slot] = 0;
        self.taken_slot[self.ply] = slot;
        *self.clock.after(self.ply) = 0;
        self.counts[self.victim] -= 1;
        self.force[self.victim.side()] -= FORCE[self.victim];
    }

    /// Puts the piece taken at this ply back on `square`.
    #[inline(never)]
    fn restore(&mut self, square: Square) {
        let (victim, slot) = (self.taken[self.ply], self.taken_slot[self.ply]);
        self.board[square] = victim;
        self.slots[square] = slot;
        self.squares[slot] = square;
        self.counts[victim] += 1;
        if FORCE[victim] != 0 {
            self.reaches[slot] = REACH[victim];
            self.force[victim.side()] += FORCE[victim];
        }
    }

    /// The pawn has arrived and the side to move has changed, but the ply has not.
    #[inline(always)]
    fn finish_pawn_move(&mut self) {
        *self.clock.after(self.ply) = 0;
        let to = self.to;
        if to.0 < 0x20 || to.0 >= 0x60 {
            *self.flags.after(self.ply) |= self.us.other().0;
            if to.is_on_end_rank() {
                self.promote();
            }
        } else if self.from.0 ^ to.0 == 0x20 {
            let enemy = self.us.piece(Role::Pawn);
            if self.board[to.minus(1)] == enemy || self.board[to.plus(1)] == enemy {
                *self.passant.after(self.ply) = self.passant_if_legal(Square(to.0 ^ 0x10));
            }
        } else if to == self.passant[self.ply] {
            self.take_in_passing();
        }
    }

    /// `crossed` if the side to move can legally take en passant there, or else `NO_PASSANT`.
    #[cold]
    #[inline(never)]
    pub fn passant_if_legal(&mut self, crossed: Square) -> Square {
        let pawn = Square(crossed.0 ^ 0x10);
        let legal = self.is_safe_in_passing(pawn.minus(1), crossed)
            || self.is_safe_in_passing(pawn.plus(1), crossed);
        if legal { crossed } else { NO_PASSANT }
    }

    #[cold]
    fn take_in_passing(&mut self) {
        let square = Square(self.to.0 ^ 0x10);
        self.special = Special::EnPassant;
        self.victim = self.board[square];
        self.taken[self.ply] = self.victim;
        self.board[square] = Piece::NONE;
        self.take(square);
    }

    #[cold]
    fn promote(&mut self) {
        let side = self.us.other();
        let piece = side.piece(Origin::promotion(self.origin));
        self.special = Special::Promotion;
        self.board[self.to] = piece;
        self.reaches[self.slots[self.to]] = REACH[piece];
        self.counts[self.mover] -= 1;
        self.counts[piece] += 1;
        self.force[side] += FORCE[piece];
        self.old_officers_end[self.ply] = self.officers_end[side];
        self.officers_end[side] = self.list_end[side];
    }

    #[cold]
    fn finish_castling(&mut self) {
        self.special = Special::Castling;
        let (corner, beside) = castling_rook(self.to);
        self.shift_rook(corner, beside);
    }

    #[cold]
    #[inline(never)]
    fn unmake_special(&mut self) {
        let mut square = self.to;
        match self.made_special[self.ply] {
            Special::Castling => {
                let (corner, beside) = castling_rook(square);
                self.shift_rook(beside, corner);
            }
            Special::EnPassant => square.0 ^= 0x10,
            _ => {
                let (piece, pawn) = (self.board[self.from], self.us.piece(Role::Pawn));
                self.board[self.from] = pawn;
                self.reaches[self.slots[self.from]] = 0;
                self.counts[pawn] += 1;
                self.counts[piece] -= 1;
                self.force[self.us] -= FORCE[piece];
                self.officers_end[self.us] = self.old_officers_end[self.ply];
            }
        }
        if self.taken[self.ply] != Piece::NONE {
            self.restore(square);
        }
    }

    /// Only the piece that moved, or one behind the square that it left, can give check.
    #[inline(always)]
    fn checker_after_plain_move(&self) -> Square {
        let king = self.king(self.us);
        let mut checker = NOWHERE;
        if OFFSETS.reach[king.offset_from(self.to)] & REACH[self.mover] != 0
            && self.attacks(self.to, king)
        {
            checker = self.to;
        }
        let offset = self.from.offset_from(king);
        if OFFSETS.reach[offset] & SLIDES != 0 {
            let uncovered = self.checker_along(OFFSETS.step[offset]);
            if !uncovered.is_marker() && uncovered != checker {
                return if checker.is_marker() { uncovered } else { TWO_CHECKERS };
            }
        }
        checker
    }
}
