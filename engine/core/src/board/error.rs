//! Why a position or a move was refused.

use core::{error::Error, fmt};

/// Why a position was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PositionError {
    /// The FEN's first field is not eight ranks of eight squares.
    Board,
    /// The FEN's second field is not `w` or `b`.
    Side,
    /// The castling rights are unreadable, or a king or rook that they need is not at home.
    Castling,
    /// The en passant square is unreadable, or no pawn can just have crossed it.
    EnPassant,
    /// What follows the FEN's fourth field is not one or two numbers.
    Counters,
    /// A side has no king, or several.
    Kings,
    /// A pawn stands on the first or last rank.
    PawnOnEndRank,
    /// A side has more than its eight pawns could have become.
    TooManyPieces,
    /// The side that is not to move is in check.
    OpponentInCheck,
}

impl PositionError {
    /// The cause, in words.
    pub const fn cause(self) -> &'static str {
        match self {
            Self::Board => "the board is not 8 ranks of 8 squares",
            Self::Side => "the side to move is not w or b",
            Self::Castling => "the castling rights do not fit the board",
            Self::EnPassant => "the en passant square does not fit the board",
            Self::Counters => "the move counters are not two numbers",
            Self::Kings => "each side needs exactly one king",
            Self::PawnOnEndRank => "a pawn is on the first or last rank",
            Self::TooManyPieces => "a side has more pieces than promotions allow",
            Self::OpponentInCheck => "the side not to move is in check",
        }
    }
}

/// Why a move was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveError {
    /// The text is not two squares and perhaps a promotion letter.
    Syntax,
    /// The side to move has no piece on the first square.
    NoPiece,
    /// The piece cannot reach the second square.
    Unreachable,
    /// The promotion is missing, or the move is not one.
    Promotion,
    /// The king would be in check, or would castle out of or through it.
    KingInCheck,
}

impl MoveError {
    /// The cause, in words.
    pub const fn cause(self) -> &'static str {
        match self {
            Self::Syntax => "a move is written like e2e4 or e7e8q",
            Self::NoPiece => "the side to move has no piece there",
            Self::Unreachable => "the piece cannot move there",
            Self::Promotion => "a promotion, and no other move, ends in q, r, b or n",
            Self::KingInCheck => "the king would be in check",
        }
    }
}

impl fmt::Display for PositionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(Self::cause(*self))
    }
}

impl fmt::Display for MoveError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(Self::cause(*self))
    }
}

impl Error for PositionError {}
impl Error for MoveError {}
