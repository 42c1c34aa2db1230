//! A board with the piece on each square, and moves in two bytes.

use alloc::vec::Vec;

use cozy_chess::{
    BitBoard, Board, Color, File, Move, Piece, Rank, Square, get_bishop_moves, get_knight_moves,
    get_pawn_attacks, get_rook_moves,
};

/// A piece of one colour: its role from 0, plus 6 for Black.
pub(crate) type Kind = usize;
/// In place of a [`Kind`]: an empty square.
pub(crate) const EMPTY: Kind = 12;

pub(crate) const fn kind_of(color: Color, role: Piece) -> Kind {
    6 * color as usize + role as usize
}

/// A move: its origin, its target, and the role that a promotion gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Packed(pub u16);

impl Packed {
    /// From a1 to a1, which is never legal.
    pub const NONE: Self = Self(0);

    pub fn new(chosen: Move) -> Self {
        Self::plain(chosen.from, chosen.to).promoting(chosen.promotion.unwrap_or(Piece::Pawn))
    }

    pub const fn plain(from: Square, to: Square) -> Self {
        Self(from as u16 | (to as u16) << 6)
    }

    pub const fn promoting(self, role: Piece) -> Self {
        Self(self.0 | (role as u16) << 12)
    }

    pub const fn from(self) -> Square {
        Square::index_const(self.0 as usize & 63)
    }

    pub const fn to(self) -> Square {
        Square::index_const(self.0 as usize >> 6 & 63)
    }

    /// The origin and the target together, below 4,096.
    pub const fn squares(self) -> usize {
        self.0 as usize & 0xFFF
    }

    pub const fn promotion(self) -> Option<Piece> {
        match self.0 >> 12 {
            role @ 1..=4 => Some(Piece::index_const(role as usize)),
            _ => None,
        }
    }

    pub const fn unpack(self) -> Move {
        Move { from: self.from(), to: self.to(), promotion: self.promotion() }
    }
}

/// A piece on a square.
pub(crate) type Placed = (u8, Square);

/// What a move takes off the board and puts on it.
#[derive(Clone, Copy)]
pub(crate) struct Change {
    pub left: Placed,
    pub reached: Placed,
    /// The victim, or the rook in its corner.
    pub removed: Option<Placed>,
    /// The rook beside the king.
    pub added: Option<Placed>,
}

#[derive(Clone)]
pub(crate) struct Position {
    pub board: Board,
    kinds: [u8; 64],
    /// The board's hash, but with an en passant square only if a pawn stands ready to use it.
    pub key: u64,
}

impl Position {
    pub fn new(board: Board) -> Self {
        let kinds =
            Square::ALL.map(|square| match (board.color_on(square), board.piece_on(square)) {
                (Some(color), Some(role)) => kind_of(color, role) as u8,
                _ => EMPTY as u8,
            });
        Self { key: key_of(&board), board, kinds }
    }

    #[inline]
    pub fn kind_on(&self, square: Square) -> Kind {
        usize::from(self.kinds[square as usize]).min(EMPTY)
    }

    /// The role on a square, from 0. An empty square counts as a pawn.
    #[inline]
    pub fn role_on(&self, square: Square) -> usize {
        const ROLES: u64 = 0x5432_1054_3210;
        ((ROLES >> (4 * self.kind_on(square)) & 7) as usize).min(5)
    }

    #[inline]
    pub fn us(&self) -> Color {
        self.board.side_to_move()
    }

    #[inline]
    pub fn in_check(&self) -> bool {
        !self.board.checkers().is_empty()
    }

    /// The square on which a pawn could take en passant, if any.
    #[inline]
    pub fn passant(&self) -> BitBoard {
        passant_of(&self.board).map_or(BitBoard::EMPTY, Square::bitboard)
    }

    /// The role that a legal move takes.
    #[inline]
    pub fn victim(&self, chosen: Packed) -> Option<Piece> {
        if self.board.colors(!self.us()).has(chosen.to()) {
            Piece::try_index(self.role_on(chosen.to()))
        } else {
            let sideways = chosen.from().file() != chosen.to().file();
            (sideways && self.board.pieces(Piece::Pawn).has(chosen.from())).then_some(Piece::Pawn)
        }
    }

    /// Whether a legal move neither captures nor promotes to a queen.
    #[inline]
    pub fn is_quiet(&self, chosen: Packed) -> bool {
        self.victim(chosen).is_none() && chosen.promotion() != Some(Piece::Queen)
    }

    /// For each role, the squares from which it would attack the enemy king.
    #[inline]
    pub fn checking_squares(&self) -> [BitBoard; 6] {
        let (king, occupied) = (self.board.king(!self.us()), self.board.occupied());
        let (diagonal, straight) =
            (get_bishop_moves(king, occupied), get_rook_moves(king, occupied));
        let (pawn, knight) = (get_pawn_attacks(king, !self.us()), get_knight_moves(king));
        [pawn, knight, diagonal, straight, diagonal | straight, BitBoard::EMPTY]
    }

    /// Whether the side to move has more than its king and pawns.
    pub fn has_officers(&self) -> bool {
        let humble = self.board.pieces(Piece::Pawn) | self.board.pieces(Piece::King);
        !(self.board.colors(self.us()) - humble).is_empty()
    }

    /// Whether the side to move has at most one officer, and a king that cannot move. Having to move
    /// may then be worse than passing.
    #[inline]
    pub fn is_cramped(&self) -> bool {
        let (own, king) = (self.board.colors(self.us()), self.board.king(self.us()).bitboard());
        (own - self.board.pieces(Piece::Pawn)).len() <= 2
            && !self.board.generate_moves_for(king, |_| true)
    }

    pub fn is_stalemate(&self) -> bool {
        !self.in_check() && !self.board.generate_moves(|_| true)
    }

    #[inline]
    pub fn change(&self, chosen: Packed) -> Change {
        let (us, from, to) = (self.us(), chosen.from(), chosen.to());
        let mover = self.kinds[from as usize];
        let mut change =
            Change { left: (mover, from), reached: (mover, to), removed: None, added: None };
        if self.board.occupied().has(to) {
            change.removed = Some((self.kinds[to as usize], to));
            if self.board.colors(us).has(to) {
                let (king, rook) = if from < to { (File::G, File::F) } else { (File::C, File::D) };
                change.reached.1 = Square::new(king, from.rank());
                change.added = Some((self.kinds[to as usize], Square::new(rook, from.rank())));
            }
        } else if self.victim(chosen).is_some() {
            let passed = Square::new(to.file(), from.rank());
            change.removed = Some((kind_of(!us, Piece::Pawn) as u8, passed));
        }
        if let Some(role) = chosen.promotion() {
            change.reached.0 = kind_of(us, role) as u8;
        }
        change
    }

    /// The position after a legal move.
    pub fn after(&self, chosen: Packed) -> Self {
        self.after_change(chosen, &self.change(chosen))
    }

    #[inline(always)]
    pub fn after_change(&self, chosen: Packed, change: &Change) -> Self {
        let mut next = self.clone();
        next.board.play_unchecked(chosen.unpack());
        next.key = key_of(&next.board);
        next.kinds[change.left.1 as usize] = EMPTY as u8;
        if let Some((_, square)) = change.removed {
            next.kinds[square as usize] = EMPTY as u8;
        }
        next.kinds[change.reached.1 as usize] = change.reached.0;
        if let Some((kind, square)) = change.added {
            next.kinds[square as usize] = kind;
        }
        next
    }

    /// The position with the other side to move, unless this side is in check.
    pub fn after_pass(&self) -> Option<Self> {
        let mut board = self.board.null_move()?;
        // No repetition counts across a pass.
        board.set_halfmove_clock(0);
        Some(Self { key: board.hash(), board, kinds: self.kinds })
    }

    pub fn legal_moves(&self) -> Vec<Packed> {
        let mut moves = Vec::new();
        self.board.generate_moves(|set| {
            moves.extend(set.into_iter().map(Packed::new));
            false
        });
        moves
    }
}

#[inline]
fn passant_of(board: &Board) -> Option<Square> {
    Some(Square::new(board.en_passant()?, Rank::Sixth.relative_to(board.side_to_move())))
}

#[inline]
fn key_of(board: &Board) -> u64 {
    let us = board.side_to_move();
    match passant_of(board) {
        Some(to)
            if get_pawn_attacks(to, !us).is_disjoint(board.colored_pieces(us, Piece::Pawn)) =>
        {
            board.hash_without_ep()
        }
        _ => board.hash(),
    }
}

/// Seeded random games, as each position with the move played in it.
#[cfg(test)]
pub(crate) fn random_games(games: u64) -> impl Iterator<Item = Vec<(Position, Packed)>> {
    (0..games).map(|seed| {
        let (mut rng, mut next) = (fastrand::Rng::with_seed(seed), Position::new(Board::default()));
        let play = |_| {
            let chosen = rng.choice(next.legal_moves())?;
            let after = next.after(chosen);
            Some((core::mem::replace(&mut next, after), chosen))
        };
        (0..200).map_while(play).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_follow_the_board_through_every_kind_of_move() {
        let mut seen = [false; 3];
        for (position, chosen) in random_games(100).flatten() {
            let (change, next) = (position.change(chosen), position.after(chosen));
            assert_eq!(next.kinds, Position::new(next.board.clone()).kinds, "{}", position.board);
            let captures = next.board.occupied().len() < position.board.occupied().len();
            assert_eq!(position.victim(chosen).is_some(), captures);
            seen[0] |= change.added.is_some();
            seen[1] |= change.removed.is_some_and(|(_, square)| square != chosen.to());
            seen[2] |= chosen.promotion().is_some();
        }
        assert_eq!(seen, [true; 3]);
    }
}
