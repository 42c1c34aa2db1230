//! Setting up a position, and refusing one that is impossible.

use super::error::PositionError;
use super::state::{LONGEST_CLOCK, NO_PASSANT, State};
use super::types::{Color, Piece, Role, Setup, Side, Square};
use crate::column::Column;

static BACK_RANK: Column<Role, 8> = {
    use Role::{Bishop, King, Knight, Queen, Rook};
    Column([Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook])
};

impl State {
    /// Lays out the position in which a game starts, for `begin`.
    #[inline(always)]
    pub fn lay_out_start(&mut self) {
        self.board.clear();
        let mut file = 8;
        while file != 0 {
            file -= 1;
            self.board[file] = Side::WHITE.piece(BACK_RANK[file]);
            self.board[file + 0x10] = Side::WHITE.piece(Role::Pawn);
            self.board[file + 0x60] = Side::BLACK.piece(Role::Pawn);
            self.board[file + 0x70] = Side::BLACK.piece(BACK_RANK[file]);
        }
        self.lay_out(Setup {
            side: Color::White,
            castling: Setup::ALL_RIGHTS,
            en_passant: None,
            halfmove_clock: 0,
            fullmove: 1,
        });
    }

    /// Takes all of a position but its pieces, unchecked.
    #[inline(always)]
    pub fn lay_out(&mut self, setup: Setup) {
        self.us = Side::of(setup.side);
        self.flags[0] = setup.castling;
        // a1 is the engine's own "none", so it is swapped for another square that no pawn crosses.
        self.passant[0] = setup.en_passant.map_or(NO_PASSANT, |square| Square(square.0.max(1)));
        self.clock[0] = setup.halfmove_clock.min(LONGEST_CLOCK);
        self.fullmove = setup.fullmove;
    }

    /// The inverse of `lay_out`.
    pub fn setup(&self) -> Setup {
        Setup {
            side: self.side_to_move(),
            castling: self.flags[0] & Setup::ALL_RIGHTS,
            en_passant: Some(self.passant[0]).filter(|&square| square != NO_PASSANT),
            halfmove_clock: self.clock[0],
            fullmove: self.fullmove,
        }
    }

    /// Starts a game from what has been laid out, if that is possible.
    #[inline(always)]
    pub fn begin(&mut self) -> Result<(), PositionError> {
        self.accept()?;
        self.root_key = 0;
        self.recount_key();
        Ok(())
    }

    /// Checks what has been laid out, and derives all from it but the key.
    #[inline(always)]
    pub fn accept(&mut self) -> Result<(), PositionError> {
        self.count_pieces()?;
        self.check_material(Side::WHITE)?;
        self.check_material(Side::BLACK)?;
        if self.flags[0] & !self.possible_castling() != 0 {
            return Err(PositionError::Castling);
        }
        self.list_pieces();
        if self.is_attacked(self.king(self.us.other()), self.us) {
            return Err(PositionError::OpponentInCheck);
        }
        self.settle_passant()?;
        self.find_checker();
        Ok(())
    }

    /// The castling rights that the pieces on the board allow.
    #[inline(never)]
    pub fn possible_castling(&self) -> u8 {
        self.rights_at_home(Side::WHITE, Square(0))
            | self.rights_at_home(Side::BLACK, Square(0x70)) << Setup::BLACK_SHIFT
    }

    /// The rights, written as White's, that `side`'s pieces allow on the rank of `corner`.
    #[inline(never)]
    fn rights_at_home(&self, side: Side, corner: Square) -> u8 {
        let mut rights = 0;
        if self.board[corner.plus(4)] == side.piece(Role::King) {
            if self.board[corner] == side.piece(Role::Rook) {
                rights = Setup::WHITE_LONG;
            }
            if self.board[corner.plus(7)] == side.piece(Role::Rook) {
                rights |= Setup::WHITE_SHORT;
            }
        }
        rights
    }

    pub fn count_pieces(&mut self) -> Result<(), PositionError> {
        self.counts = Column::of(0);
        let mut square = Square(0);
        while !square.is_marker() {
            let piece = self.board[square];
            if piece.is(Role::Pawn) && square.is_on_end_rank() {
                return Err(PositionError::PawnOnEndRank);
            }
            self.counts[piece] += 1;
            square = square.next();
        }
        Ok(())
    }

    #[inline(never)]
    fn check_material(&self, side: Side) -> Result<(), PositionError> {
        static AT_THE_START: Column<u8, 6> = Column([0, 0, 2, 2, 2, 1]);
        if self.counts[side.piece(Role::King)] != 1 {
            return Err(PositionError::Kings);
        }
        let mut once_pawns = 0;
        let mut role = Role::Queen as u8;
        while role != 0 {
            once_pawns += self.counts[side.0 | role].saturating_sub(AT_THE_START[role]);
            role -= 1;
        }
        if once_pawns > 8 { Err(PositionError::TooManyPieces) } else { Ok(()) }
    }

    #[inline(always)]
    fn settle_passant(&mut self) -> Result<(), PositionError> {
        let crossed = self.passant[0];
        if crossed == NO_PASSANT {
            return Ok(());
        }
        let rank = if self.us == Side::WHITE { 0x50 } else { 0x20 };
        if crossed.0 & 0x70 != rank
            || self.board[crossed] != Piece::NONE
            || self.board[crossed.0 ^ 0x30] != Piece::NONE
            || self.board[crossed.0 ^ 0x10] != self.us.other().piece(Role::Pawn)
        {
            return Err(PositionError::EnPassant);
        }
        self.passant[0] = self.passant_if_legal(crossed);
        Ok(())
    }
}
