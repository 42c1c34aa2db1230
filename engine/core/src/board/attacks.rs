//! Who attacks what: checks, pins and exchanges.

use super::geometry::{KING_STEPS, OFFSETS, REACH, SLIDES, STEPS, WORTH};
use super::state::{NOWHERE, State, TWO_CHECKERS};
use super::types::{Piece, Role, Side, Square};

impl State {
    /// Whether nothing stands between two squares that are in line or a knight's move apart.
    #[inline(always)]
    pub fn is_clear(&self, from: Square, to: Square) -> bool {
        let step = OFFSETS.step[to.offset_from(from)];
        let mut square = from;
        loop {
            square = square.plus(step);
            if square == to {
                return true;
            }
            if self.board[square] != Piece::NONE {
                return false;
            }
        }
    }

    /// Whether a piece on `from` attacks `to`.
    #[inline(never)]
    pub fn attacks(&self, from: Square, to: Square) -> bool {
        OFFSETS.reach[to.offset_from(from)] & REACH[self.board[from]] != 0
            && self.is_clear(from, to)
    }

    #[inline(always)]
    pub fn is_attacked_by_pawn(&self, target: Square, side: Side) -> bool {
        let (pawn, behind) = (side.piece(Role::Pawn), target.minus(side.forward()));
        self.board.near(behind, -1) == pawn || self.board.near(behind, 1) == pawn
    }

    /// The worth of `side`'s cheapest attacker of `target`, or 0 if it has none.
    #[inline(never)]
    pub fn cheapest_attacker(&self, target: Square, side: Side) -> u8 {
        if self.is_attacked_by_pawn(target, side) {
            return 1;
        }
        let first = side.king_slot();
        let mut slot = self.officers_end[side];
        loop {
            slot -= 1;
            if OFFSETS.reach[target.offset_from(self.squares[slot])] & self.reaches[slot] != 0 {
                let from = self.squares[slot];
                if self.is_clear(from, target) {
                    return WORTH[self.board[from]];
                }
            }
            if slot == first {
                return 0;
            }
        }
    }

    #[inline(always)]
    pub fn is_attacked(&self, target: Square, side: Side) -> bool {
        self.cheapest_attacker(target, side) != 0
    }

    /// The piece that checks the king of the side to move from the direction of `step`.
    #[inline(never)]
    pub fn checker_along(&self, step: u8) -> Square {
        let king = self.king(self.us);
        let mut square = king.plus(step);
        while self.board[square] == Piece::NONE {
            square = square.plus(step);
        }
        let piece = self.board[square];
        if !piece.is_of(self.us) && OFFSETS.reach[king.offset_from(square)] & REACH[piece] != 0 {
            square
        } else {
            NOWHERE
        }
    }

    /// Finds the checker by asking every enemy piece, where the last move gives no shortcut.
    #[cold]
    #[inline(never)]
    pub fn find_checker(&mut self) {
        let (king, them) = (self.king(self.us), self.us.other());
        let mut checker = NOWHERE;
        let mut slot = self.list_end[them];
        while slot != them.king_slot() {
            slot -= 1;
            let square = self.squares[slot];
            if !square.is_marker() && self.attacks(square, king) {
                checker = if checker.is_marker() { square } else { TWO_CHECKERS };
            }
        }
        self.checker[self.ply] = checker;
    }

    /// Whether the pseudo-legal move in hand leaves its own king safe. Nothing is made.
    #[inline(never)]
    pub fn is_safe(&mut self) -> bool {
        let king = self.king(self.us);
        if self.from == king {
            return self.is_safe_for_king();
        }
        if self.to == self.passant[self.ply]
            && self.to.0 != 0
            && self.board[self.from].is(Role::Pawn)
        {
            return self.is_safe_in_passing(self.from, self.to);
        }
        let checker = self.checker[self.ply];
        if !checker.is_marker() && self.to != checker {
            let step = OFFSETS.step[checker.offset_from(king)];
            let blocks = checker != TWO_CHECKERS
                && OFFSETS.step[self.to.offset_from(king)] == step
                && OFFSETS.step[checker.offset_from(self.to)] == step;
            if !blocks {
                return false;
            }
        }
        let offset = self.from.offset_from(king);
        if OFFSETS.reach[offset] & SLIDES == 0 {
            return true;
        }
        let step = OFFSETS.step[offset];
        if OFFSETS.step[self.to.offset_from(king)] == step {
            return true;
        }
        let mover = self.board[self.from];
        self.board[self.from] = Piece::NONE;
        let pinner = self.checker_along(step);
        self.board[self.from] = mover;
        pinner.is_marker()
    }

    #[inline(always)]
    fn is_safe_for_king(&mut self) -> bool {
        if self.is_king_move_castling()
            && (self.in_check()
                || self.is_attacked(Square((self.from.0 + self.to.0) >> 1), self.us.other()))
        {
            return false;
        }
        // The king must not shelter behind itself.
        self.board[self.from] = Piece::NONE;
        let attacker = self.cheapest_attacker(self.to, self.us.other());
        self.board[self.from] = self.us.piece(Role::King);
        attacker == 0
    }

    /// The first place in `STEPS`, from `run` on, of a step that the king to move can take safely,
    /// or else the end of its steps. No piece that slides may be checking it.
    #[inline(never)]
    pub fn safe_king_step(&self, mut run: u8) -> u8 {
        while STEPS[run] != 0 {
            let to = self.king(self.us).plus(STEPS[run]);
            let piece = self.board[to];
            if piece != Piece::WALL
                && !piece.is_of(self.us)
                && !self.is_attacked(to, self.us.other())
            {
                break;
            }
            run += 1;
        }
        run
    }

    /// Whether the king to move is not in check, and yet has no safe step.
    #[inline(never)]
    pub fn is_king_confined(&self) -> bool {
        !self.in_check() && STEPS[self.safe_king_step(KING_STEPS)] == 0
    }

    /// Whether the king's move in hand is castling: no other keeps bit 0 and bit 4 of its square.
    #[inline(always)]
    pub fn is_king_move_castling(&self) -> bool {
        (self.from.0 ^ self.to.0) & 0x11 == 0
    }

    /// Whether the side to move has a pawn on `from` that may legally take en passant on `to`.
    #[cold]
    #[inline(never)]
    pub fn is_safe_in_passing(&mut self, from: Square, to: Square) -> bool {
        let (pawn, them) = (self.us.piece(Role::Pawn), self.us.other());
        if self.board[from] != pawn {
            return false;
        }
        let passed = Square(to.0 ^ 0x10);
        self.board[from] = Piece::NONE;
        self.board[passed] = Piece::NONE;
        self.board[to] = pawn;
        let attacked = self.is_attacked(self.king(self.us), them);
        self.board[to] = Piece::NONE;
        self.board[passed] = them.piece(Role::Pawn);
        self.board[from] = pawn;
        !attacked
    }

    /// Whether the move in hand loses material, judged by the next two captures on its square.
    #[inline(never)]
    pub fn loses_material(&mut self) -> bool {
        let mover = self.board[self.from];
        let (stake, gain) = (WORTH[mover], WORTH[self.board[self.to]]);
        if gain >= stake || mover.is(Role::King) {
            return false;
        }
        let slot = self.slots[self.from];
        let reach = self.reaches[slot];
        self.reaches[slot] = 0;
        self.board[self.from] = Piece::NONE;
        let defender = self.cheapest_attacker(self.to, self.us.other());
        let loses =
            defender != 0 && (defender < stake - gain || !self.is_attacked(self.to, self.us));
        self.board[self.from] = mover;
        self.reaches[slot] = reach;
        loses
    }

    /// Whether the move in hand attacks the enemy king with the piece that it moves.
    #[inline(always)]
    pub fn checks_directly(&self) -> bool {
        let king = self.king(self.us.other());
        OFFSETS.reach[king.offset_from(self.to)] & REACH[self.board[self.from]] != 0
            && self.is_clear(self.to, king)
    }
}
