//! What the evaluation must be told about endings: when a lead cannot win, and how to mate.

use crate::board::geometry::from_middle;
use crate::board::state::State;
use crate::board::types::{Piece, Role, Side, Square};

/// The lead that a won ending starts from, so that the search steers into one.
const WON: i16 = 400;

impl State {
    /// Corrects `score`, the side to move's, in a position where a side has no pawns.
    #[inline(never)]
    pub fn judge_ending(&self, score: i16) -> i16 {
        let mut leader = if score >= 0 { self.us } else { self.us.other() };
        if self.force[leader] | self.counts[leader.piece(Role::Pawn)] == 0 {
            // A bare king leads nothing, whatever the network thinks.
            leader = leader.other();
        }
        let trailer = leader.other();
        let (force, defence) = (self.force[leader], self.force[trailer]);
        if self.counts[leader.piece(Role::Pawn)] == 0 {
            let two_knights = force == 6 && self.counts[leader.piece(Role::Knight)] == 2;
            if force <= 3 || two_knights {
                return 0;
            }
            if force <= defence + 3 {
                return score >> 2;
            }
        }
        if defence != 0 || self.counts[trailer.piece(Role::Pawn)] != 0 {
            return score;
        }
        let material = force + self.counts[leader.piece(Role::Pawn)];
        let won = if force >= 5 {
            WON + (i16::from(material) << 6) + (i16::from(self.mating_progress(leader)) << 1)
        } else if material == 1 {
            i16::from(self.lone_pawn(leader)) << 2
        } else {
            return score;
        };
        if leader == self.us { won } else { -won }
    }

    /// A quarter of the score of king and pawn against king: high only if it is a textbook win.
    fn lone_pawn(&self, leader: Side) -> u8 {
        // Each square is turned so that the pawn moves up the board.
        let turn = if leader == Side::WHITE { 0 } else { 0x70 };
        let pawn = Square(self.find(leader.piece(Role::Pawn)).0 ^ turn);
        let (guard, enemy) =
            (Square(self.king(leader).0 ^ turn), Square(self.king(leader.other()).0 ^ turn));
        let tempo = u8::from(self.us == leader);
        let outruns = distance(enemy, Square(pawn.0 | 0x70)) + tempo > 8 - pawn.rank();
        // The key squares lie two ranks ahead of the pawn, and from the fifth rank one ahead too.
        let key_rank = pawn.rank() + if pawn.rank() >= 4 { 1 } else { 2 };
        let holds_key = guard.rank().wrapping_sub(key_rank) < 2
            && guard.file().abs_diff(pawn.file()) <= 1
            && pawn.file().wrapping_sub(1) < 6
            && distance(enemy, pawn) + tempo >= distance(guard, pawn);
        if outruns || holds_key {
            60 + 8 * pawn.rank()
        } else {
            7 - distance(guard, pawn.plus(0x10))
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
    fn find(&self, piece: Piece) -> Square {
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

/// The king's moves between two squares.
#[inline(never)]
fn distance(a: Square, b: Square) -> u8 {
    a.file().abs_diff(b.file()).max(a.rank().abs_diff(b.rank()))
}
