//! What the evaluation must be told about endings: when a lead cannot win, and how to mate.

use crate::board::geometry::{distance, from_middle};
use crate::board::state::State;
use crate::board::types::{Piece, Role, Side, Square};

/// The lead that a won ending starts from, so that the search steers into one.
const WON: i16 = 400;
/// The shades of squares, as bits.
const LIGHT: u8 = 1;
const DARK: u8 = 2;

impl State {
    /// Corrects `score`, the side to move's, in a position where a side has no pawns.
    #[inline(never)]
    pub fn judge_ending(&self, score: i16) -> i16 {
        let mut leader = if score >= 0 { self.us } else { self.us.other() };
        if self.material(leader) == 0 {
            // A bare king leads nothing, whatever the network thinks.
            leader = leader.other();
        }
        let trailer = leader.other();
        let force = self.force[leader];
        let pawns = self.counts[leader.piece(Role::Pawn)];
        let won = if self.material(leader) == 1 && self.material(trailer) == 0 {
            i16::from(self.lone_pawn(leader)) << 1
        } else if self.cannot_win(leader) || force + pawns == 9 && self.pawn_holds_queen(trailer) {
            return 0;
        } else if self.material(trailer) == 0 && force >= 5 {
            if self.us == trailer && self.is_king_confined() {
                return 0;
            }
            WON + (i16::from(force + pawns) << 6) + (i16::from(self.mating_progress(leader)) << 1)
        } else if force + pawns == 9
            && self.material(trailer) == 5
            && self.counts[leader.piece(Role::Queen)] & self.counts[trailer.piece(Role::Rook)] != 0
        {
            self.queen_against_rook(leader)
        } else if self.is_likely_draw(leader) {
            return score >> 3;
        } else {
            return score;
        };
        if leader == self.us { won } else { -won }
    }

    /// A side's force, and one for each pawn.
    #[inline(never)]
    pub(super) fn material(&self, side: Side) -> u8 {
        self.force[side] + self.counts[side.piece(Role::Pawn)]
    }

    /// Whether the leader's men can force nothing: two knights, or bishops of one shade, even with
    /// pawns on a rook's file whose corner is of the other shade and is held by the enemy's king.
    #[inline(always)]
    fn cannot_win(&self, leader: Side) -> bool {
        let (mut shades, mut knights, mut is_held) = (0, false, true);
        let mut slot = self.list_end[leader] - 1;
        while slot != leader.king_slot() {
            let square = self.squares[slot];
            let piece = self.board[square];
            slot -= 1;
            if piece.is(Role::Knight) {
                knights = true;
            } else if piece.is(Role::Bishop) {
                shades |= if square.is_light() { LIGHT } else { DARK };
            } else if piece.is(Role::Pawn) && square.file().wrapping_sub(1) >= 6 {
                let corner = promotion_square(square, leader);
                shades |= if corner.is_light() { DARK } else { LIGHT };
                is_held = distance(self.king(leader.other()), corner) <= 1;
            } else if piece != Piece::WALL {
                return false;
            }
        }
        if knights {
            shades == 0 && self.force[leader] <= 6
        } else {
            shades != LIGHT | DARK && is_held
        }
    }

    /// Whether `trailer` has just a rook's or bishop's pawn, about to promote, which stalemate saves
    /// from a queen whose king is far away.
    #[inline(always)]
    fn pawn_holds_queen(&self, trailer: Side) -> bool {
        let leader = trailer.other();
        if self.material(trailer) != 1 || self.counts[leader.piece(Role::Queen)] == 0 {
            return false;
        }
        let pawn = self.find(trailer.piece(Role::Pawn));
        let goal = promotion_square(pawn, trailer);
        pawn.0 ^ goal.0 == 0x10
            && matches!(pawn.file(), 0 | 2 | 5 | 7)
            && !self.board[goal].is_of(leader)
            && distance(self.king(trailer), pawn) <= 2
            && distance(self.king(leader), pawn) > 3
    }

    /// Whether the books hold such an ending drawn, unless the search finds something at once.
    #[inline(always)]
    fn is_likely_draw(&self, leader: Side) -> bool {
        let trailer = leader.other();
        let (force, defence) = (self.force[leader], self.force[trailer]);
        let prey = self.king(trailer);
        match self.counts[leader.piece(Role::Pawn)] {
            0 => force <= defence + 3,
            1 if force <= defence => {
                // The king stands in the way of the last pawn.
                let pawn = self.find(leader.piece(Role::Pawn));
                prey.file() == pawn.file() && (prey.0 > pawn.0) == (leader == Side::WHITE)
            }
            _ => false,
        }
    }

    /// Grows as the bare king nears a corner in which it can be mated, and the other king nears it.
    fn mating_progress(&self, leader: Side) -> u8 {
        let (hunter, prey) = (self.king(leader), self.king(leader.other()));
        let apart = hunter.file().abs_diff(prey.file()) + hunter.rank().abs_diff(prey.rank());
        let edge = from_middle(prey);
        let mut progress = 2 * (14 - apart) + 4 * edge;
        if self.force[leader] == 6 && self.counts[leader.piece(Role::Bishop)] == 1 {
            // A bishop mates only in the corners of its own shade.
            let bishop = self.find(leader.piece(Role::Bishop));
            let file = if bishop.is_light() { 7 - prey.file() } else { prey.file() };
            progress = 2 * (14 - apart) + edge + 16 * (file + prey.rank()).abs_diff(7);
            progress += 7 - distance(self.find(leader.piece(Role::Knight)), prey);
        }
        progress
    }

    /// The square of one such piece, or of its king if there is none.
    #[inline(never)]
    pub(super) fn find(&self, piece: Piece) -> Square {
        let mut slot = self.list_end[piece.side()];
        loop {
            slot -= 1;
            let square = self.squares[slot];
            if slot == piece.side().king_slot() || self.board[square] == piece {
                return square;
            }
        }
    }
}

#[inline(never)]
fn promotion_square(pawn: Square, side: Side) -> Square {
    Square(if side == Side::WHITE { pawn.0 | 0x70 } else { pawn.file() })
}
