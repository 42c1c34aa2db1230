//! The rules as a player meets them: legal moves, playing one, and the end of the game.

use super::error::MoveError;
use super::movegen::MOST_PUSHED;
use super::state::{FIFTY_MOVES, LONGEST_CLOCK, State};
use super::types::{Color, Move, Piece, Role, Side, Square};

/// The deepest perft for which the move arena has room in every position.
pub const MAX_PERFT_DEPTH: u8 = u8::MAX / MOST_PUSHED;

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The side to move has lost.
    Checkmate,
    /// The side to move has no move and is not in check.
    Stalemate,
    /// The position has occurred three times.
    Repetition,
    /// Each side has made fifty moves without a capture or a pawn move.
    FiftyMoves,
    /// Neither side has the material to mate.
    DeadMaterial,
}

/// The batches that make up a position's moves: one for each of a side's slots, and the specials.
pub(crate) const BATCHES: u8 = 17;

impl State {
    /// Pushes one batch of pseudo-legal moves.
    #[inline(never)]
    pub fn push_batch(&mut self, batch: u8) {
        self.least_gain = 0;
        let slot = self.us.king_slot() + batch;
        if batch == BATCHES - 1 {
            self.push_specials();
        } else if slot < self.list_end[self.us] && !self.squares[slot].is_marker() {
            self.push_captures(slot, slot + 1);
            self.push_quiets(self.squares[slot]);
        }
    }

    /// Whether the side to move can move at all. It needs room for one batch.
    #[cold]
    #[inline(never)]
    pub fn has_legal_move(&mut self) -> bool {
        let base = self.top;
        // A check is most often met by the king. Otherwise a pawn's move is the quickest to find.
        let first = if self.in_check() { 0 } else { self.officers_end[self.us] & 15 };
        let mut batch = first;
        loop {
            self.push_batch(batch);
            while self.top != base {
                self.pop();
                if self.is_safe() {
                    self.top = base;
                    return true;
                }
            }
            batch += 1;
            if batch == BATCHES {
                batch = 0;
            }
            if batch == first {
                return false;
            }
        }
    }

    fn count_lines(&mut self, depth: u8, leaves: &mut u64) {
        let base = self.top;
        let mut found = 0u8;
        let mut batch = 0;
        while batch != BATCHES {
            self.push_batch(batch);
            while self.top != base {
                self.pop();
                if !self.is_safe() {
                } else if depth == 1 {
                    found += 1;
                } else {
                    self.make();
                    self.count_lines(depth - 1, leaves);
                    self.unmake();
                }
            }
            batch += 1;
        }
        *leaves += u64::from(found);
    }

    /// Whether the only pieces are kings and one knight, or kings and bishops of one shade.
    fn is_dead(&self) -> bool {
        let (mut knights, mut shades) = (0u8, 0u8);
        let mut square = Square(0);
        while !square.is_marker() {
            let piece = self.board[square];
            if piece.is(Role::Knight) {
                knights += 1;
            } else if piece.is(Role::Bishop) {
                shades |= if square.is_light() { 1 } else { 2 };
            } else if piece != Piece::NONE && !piece.is(Role::King) {
                return false;
            }
            square = square.next();
        }
        if knights == 0 { shades != 3 } else { knights == 1 && shades == 0 }
    }

    /// The piece on `square`.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        Some(self.board[square]).filter(|&piece| piece != Piece::NONE)
    }

    /// Whose turn it is.
    pub fn side_to_move(&self) -> Color {
        if self.us == Side::WHITE { Color::White } else { Color::Black }
    }

    /// Lists the legal moves for `legal_move`, and returns their number.
    #[inline(never)]
    pub fn legal_moves(&mut self) -> u8 {
        let mut count = 0;
        let mut batch = 0;
        // No position has more than 218 moves, so the arena always has room for another batch.
        while batch != BATCHES {
            self.push_batch(batch);
            while count != self.top {
                self.hold(self.origins[count], self.targets[count]);
                if self.is_safe() {
                    count += 1;
                } else {
                    self.pop();
                    self.origins[count] = self.origin;
                    self.targets[count] = self.to;
                }
            }
            batch += 1;
        }
        self.top = 0;
        count
    }

    /// A move of the last `legal_moves`. The list lasts until the next `&mut` call.
    pub fn legal_move(&self, index: u8) -> Move {
        self.export(self.origins[index], self.targets[index])
    }

    /// Takes a move in hand, and says why it is not legal.
    #[inline(never)]
    pub fn check_move(&mut self, candidate: Move) -> Result<(), MoveError> {
        self.hold(candidate.origin, candidate.to());
        if !self.board[self.from].is_of(self.us) {
            return Err(MoveError::NoPiece);
        }
        if !self.is_pseudo_legal() {
            return Err(MoveError::Unreachable);
        }
        if self.export(self.origin, self.to).target != candidate.target {
            return Err(MoveError::Promotion);
        }
        if self.is_safe() { Ok(()) } else { Err(MoveError::KingInCheck) }
    }

    /// Reads a legal move in UCI's notation. A king that takes its own rook castles.
    pub fn parse_move(&mut self, text: &[u8]) -> Result<Move, MoveError> {
        let promotion = match *text {
            [_, _, _, _] => None,
            [_, _, _, _, letter] => {
                Some(Piece::from_letter(letter).ok_or(MoveError::Syntax)?.role())
            }
            _ => return Err(MoveError::Syntax),
        };
        let from = Square::parse(text[0], text[1]).ok_or(MoveError::Syntax)?;
        let mut to = Square::parse(text[2], text[3]).ok_or(MoveError::Syntax)?;
        if from == self.king(self.us) && self.board[to] == self.us.piece(Role::Rook) {
            if to == from.plus(3) {
                to = from.plus(2);
            } else if to == from.minus(4) {
                to = from.minus(2);
            }
        }
        let parsed = Move::new(from, to, promotion);
        self.check_move(parsed).map(|()| parsed)
    }

    /// Plays the legal move in hand for good: its position becomes the root.
    #[inline(always)]
    pub fn advance(&mut self) {
        self.make();
        self.update_key();
        self.advance_root_key();
        self.ply = 0;
        self.flags[0] = self.flags[1];
        self.passant[0] = self.passant[1];
        self.checker[0] = self.checker[1];
        self.clock[0] = self.clock[1].min(LONGEST_CLOCK);
        if self.us == Side::WHITE {
            self.fullmove = self.fullmove.saturating_add(1);
        }
    }

    /// Why the game is over, if it is. Mate comes before any draw.
    #[inline(never)]
    pub fn outcome(&mut self) -> Option<Outcome> {
        if !self.has_legal_move() {
            Some(if self.checker[0].is_marker() { Outcome::Stalemate } else { Outcome::Checkmate })
        } else if self.is_dead() {
            Some(Outcome::DeadMaterial)
        } else if self.clock[0] >= FIFTY_MOVES {
            Some(Outcome::FiftyMoves)
        } else if self.repetitions() >= 2 {
            Some(Outcome::Repetition)
        } else {
            None
        }
    }

    /// The number of lines of `depth` plies. A depth over [`MAX_PERFT_DEPTH`] gives 0.
    #[inline(never)]
    pub fn perft(&mut self, depth: u8) -> u64 {
        let mut leaves = u64::from(depth == 0);
        if (1..=MAX_PERFT_DEPTH).contains(&depth) {
            self.count_lines(depth, &mut leaves);
        }
        leaves
    }

    /// The number of lines of `depth` plies that start with `first`; 0 if that is not legal.
    pub fn perft_after(&mut self, first: Move, depth: u8) -> u64 {
        if depth == 0 || self.check_move(first).is_err() {
            return 0;
        }
        self.make();
        let leaves = self.perft(depth - 1);
        self.unmake();
        leaves
    }
}
