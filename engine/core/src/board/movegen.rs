//! The move arena, and quiet moves.
//!
//! Between them `push_specials`, and `push_captures` and `push_quiets` of each piece, give every
//! pseudo-legal move once.

use super::geometry::{FIRST_STEP, REACH, SLIDES, STEPS};
use super::state::{NO_PASSANT, State};
use super::types::{Origin, Piece, Role, Setup, Side, Square};

/// The most moves that one piece has.
pub(crate) const MOST_PUSHED: u8 = 27;

impl State {
    #[inline(always)]
    pub fn push(&mut self, origin: u8, to: Square) {
        self.origins[self.top] = Origin(origin);
        self.targets[self.top] = to;
        self.top += 1;
    }

    #[inline(never)]
    fn push_rare(&mut self, origin: u8, to: Square) {
        self.push(origin, to);
    }

    /// Takes the top move off the arena and in hand.
    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
        self.hold(self.origins[self.top], self.targets[self.top]);
    }

    /// Takes the best-ranked move above `base` off the arena and in hand, and notes its rank.
    ///
    /// Most nodes never need the rest, so they are not sorted.
    #[inline(never)]
    pub fn pop_best(&mut self, base: u8) {
        self.top -= 1;
        if self.top == base {
            self.rank = self.ranks[base];
            return self.hold(self.origins[base], self.targets[base]);
        }
        self.pop_best_above(base.wrapping_sub(1));
    }

    #[inline(never)]
    fn pop_best_above(&mut self, sentinel: u8) {
        // A rank that nothing beats ends the scan, which saves testing the index at each step.
        let hidden = self.ranks[sentinel];
        self.ranks[sentinel] = u8::MAX;
        let mut index = self.top;
        let best = loop {
            let (best, rank) = (index, self.ranks[index]);
            index = index.wrapping_sub(1);
            while self.ranks[index] <= rank {
                index = index.wrapping_sub(1);
            }
            if index == sentinel {
                break best;
            }
        };
        self.ranks[sentinel] = hidden;
        self.pop_at(best);
    }

    /// Takes a move in hand, and fills its place with the one at `top`.
    // Inlined, it would make LLVM carry a pointer round the scan above.
    #[inline(never)]
    fn pop_at(&mut self, best: u8) {
        self.rank = self.ranks[best];
        self.hold(self.origins[best], self.targets[best]);
        self.origins[best] = self.origins[self.top];
        self.targets[best] = self.targets[self.top];
        self.ranks[best] = self.ranks[self.top];
    }

    /// Puts the move in hand back on the arena.
    #[inline(never)]
    pub fn push_back(&mut self, rank: u8) {
        self.ranks[self.top] = rank;
        self.push(self.origin.0, self.to);
    }

    /// Pushes the quiet moves of the piece on `from`, and all its underpromotions.
    #[inline(never)]
    pub fn push_quiets(&mut self, from: Square) {
        let piece = self.board[from];
        if piece.is(Role::Pawn) {
            return self.push_pawn_quiets(from);
        }
        let mut run = FIRST_STEP[piece];
        if REACH[piece] & SLIDES != 0 {
            while STEPS[run] != 0 {
                let step = STEPS[run];
                let mut to = from.plus(step);
                while self.board[to] == Piece::NONE {
                    self.push(from.0, to);
                    to = to.plus(step);
                }
                run += 1;
            }
            return;
        }
        while STEPS[run] != 0 {
            let to = from.plus(STEPS[run]);
            if self.board[to] == Piece::NONE {
                self.push(from.0, to);
            }
            run += 1;
        }
        if piece.is(Role::King) && self.flags[self.ply] & Setup::ALL_RIGHTS != 0 {
            self.push_castling(from.plus(2));
            self.push_castling(from.minus(2));
        }
    }

    #[inline(always)]
    fn push_pawn_quiets(&mut self, from: Square) {
        let forward = self.us.forward();
        let to = from.plus(forward);
        if to.is_on_end_rank() {
            self.push_underpromotions(from, to);
        } else if self.board[to] == Piece::NONE {
            self.push(from.0, to);
            // A pawn on one of these ranks that does not promote is at home.
            if (from.0 < 0x20 || from.0 >= 0x60) && self.board[to.plus(forward)] == Piece::NONE {
                self.push(from.0, to.plus(forward));
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn push_underpromotions(&mut self, from: Square, ahead: Square) {
        let mut to = ahead.minus(1);
        while to != ahead.plus(2) {
            let piece = self.board[to];
            if if to == ahead { piece == Piece::NONE } else { piece.is_of(self.us.other()) } {
                self.push_rare(from.0 | Origin::BISHOP, to);
                self.push_rare(from.0 | Origin::ROOK, to);
                self.push_rare(from.0 | Origin::KNIGHT, to);
            }
            to = to.plus(1);
        }
    }

    #[inline(never)]
    fn push_castling(&mut self, to: Square) {
        if self.may_castle(to) {
            self.push_rare(self.king(self.us).0, to);
        }
    }

    /// Whether the king has the right and the room to castle to `to`. Checks are for `is_safe`.
    #[inline(never)]
    fn may_castle(&self, to: Square) -> bool {
        let (mut right, mut corner) = (Setup::WHITE_SHORT, to.plus(1));
        if to.0 & 4 == 0 {
            (right, corner) = (Setup::WHITE_LONG, to.minus(2));
        }
        if self.us == Side::BLACK {
            right <<= Setup::BLACK_SHIFT;
        }
        self.flags[self.ply] & right != 0 && self.attacks(corner, self.king(self.us))
    }

    /// Whether the generators would give the move in hand, which may be from another position.
    #[inline(never)]
    pub fn is_pseudo_legal(&self) -> bool {
        let (from, to) = (self.from, self.to);
        let (mover, victim) = (self.board[from], self.board[to]);
        if !mover.is_of(self.us) || victim.is_of(self.us) {
            return false;
        }
        if self.origin.underpromotes() && !(mover.is(Role::Pawn) && to.is_on_end_rank()) {
            return false;
        }
        if mover.is(Role::Pawn) {
            if victim == Piece::NONE && (to != self.passant[self.ply] || to == NO_PASSANT) {
                let ahead = from.plus(self.us.forward());
                return to == ahead
                    || (to == ahead.plus(self.us.forward())
                        && self.board[ahead] == Piece::NONE
                        && (from.0 < 0x20 || from.0 >= 0x60));
            }
        } else if mover.is(Role::King) && (to == from.plus(2) || to == from.minus(2)) {
            return self.may_castle(to);
        }
        self.attacks(from, to)
    }
}
