//! The squares that the side which has just moved attacks.

use cozy_chess::{
    BitBoard, Color, File, Piece, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_rook_moves,
};

use crate::position::Position;

#[derive(Clone, Copy)]
pub(crate) struct Threats {
    pub all: BitBoard,
    /// For each role, where a lesser piece would take it.
    pub by_lesser: [BitBoard; 6],
}

impl Threats {
    pub const NONE: Self = Self { all: BitBoard::EMPTY, by_lesser: [BitBoard::EMPTY; 6] };

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let (board, them) = (&position.board, !position.us());
        let (occupied, theirs) = (board.occupied(), |role| board.colored_pieces(them, role));
        let diagonal = |square| get_bishop_moves(square, occupied);
        let straight = |square| get_rook_moves(square, occupied);
        let pawns = theirs(Piece::Pawn);
        let beside = (pawns - File::A.bitboard()).0 >> 1 | (pawns - File::H.bitboard()).0 << 1;
        let pawns = BitBoard(if them == Color::White { beside << 8 } else { beside >> 8 });
        let minors = pawns
            | union(theirs(Piece::Knight), get_knight_moves)
            | union(theirs(Piece::Bishop), diagonal);
        let rooks = minors | union(theirs(Piece::Rook), straight);
        let queens = union(theirs(Piece::Queen), |square| diagonal(square) | straight(square));
        Self {
            all: rooks | queens | get_king_moves(board.king(them)),
            by_lesser: [BitBoard::EMPTY, pawns, pawns, minors, rooks, BitBoard::EMPTY],
        }
    }

    /// Whether a piece of the side to move can be taken by a lesser one.
    #[inline(always)]
    pub fn are_grave(&self, position: &Position) -> bool {
        let prey = |role: usize| self.by_lesser[role] & position.board.pieces(Piece::index(role));
        !(prey(1) | prey(2) | prey(3) | prey(4)).is_disjoint(position.board.colors(position.us()))
    }
}

#[inline(always)]
fn union(pieces: BitBoard, attacks: impl Fn(Square) -> BitBoard) -> BitBoard {
    pieces.into_iter().fold(BitBoard::EMPTY, |all, square| all | attacks(square))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lesser_piece_threatens_gravely() {
        for (fen, is_grave) in [
            ("4k3/8/8/p7/1N6/8/8/4K3 w", true),
            ("4k3/8/8/p7/7N/8/8/4K3 w", false),
            ("4k3/8/8/7n/6P1/8/8/4K3 b", true),
            ("4k3/8/8/1r6/1N6/8/8/4K3 w", false),
            ("4k3/8/8/1r6/1Q6/8/8/4K3 w", true),
        ] {
            let position = Position::new(format!("{fen} - - 0 1").parse().unwrap());
            assert_eq!(Threats::of(&position).are_grave(&position), is_grave, "{fen}");
        }
    }
}
