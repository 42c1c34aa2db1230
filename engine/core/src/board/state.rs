//! The board, the piece list, and the state of each ply between the root and here.

use super::geometry::{FORCE, REACH};
use super::grid::Grid;
use super::types::{Move, Origin, Piece, Role, Side, Square};
use crate::MAX_PLY;
use crate::column::{Column, PerPly};

/// No square: where a captured piece stands, and the checker when there is no check.
pub(crate) const NOWHERE: Square = Square(0x80);
/// The checker in a double check: off the board, so that no move captures or blocks it.
pub(crate) const TWO_CHECKERS: Square = Square(0x08);
/// The en passant square when there is none. No pawn crosses a1.
pub(crate) const NO_PASSANT: Square = Square(0);

/// The halfmove clock stops here, which leaves a search room to count on in one byte.
pub(crate) const LONGEST_CLOCK: u8 = 200;

/// Plies without a capture or pawn move that draw the game. No repetition looks further back.
pub(crate) const FIFTY_MOVES: u8 = 100;

const HISTORY: usize = (FIFTY_MOVES + MAX_PLY) as usize + 1;

/// The keys of the game's positions that could recur, then the root's, then each ply's.
#[derive(Clone)]
pub(crate) struct Keys {
    pub low: Column<u8, HISTORY>,
    pub middle: Column<u8, HISTORY>,
    pub high: Column<u8, HISTORY>,
}

impl Keys {
    pub const fn new() -> Self {
        Self { low: Column::of(0), middle: Column::of(0), high: Column::of(0) }
    }
}

/// What a move does besides moving one piece and taking what stood in its way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Special {
    Plain,
    Castling,
    EnPassant,
    Promotion,
    /// The search's null move.
    Pass,
}

type PerSide = Column<u8, 17>;

/// A position, with the line of moves that led to it from the root.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct State {
    /// The side to move.
    pub us: Side,
    /// Plies made since the root. It is 0 between public calls.
    pub ply: u8,
    /// The first free entry of the move arena.
    pub top: u8,
    /// The move in hand, which is tested and made where it lies: passing it would cost more.
    pub origin: Origin,
    pub from: Square,
    pub to: Square,
    /// What the last `make` moved and took, for the key and the evaluation to catch up with.
    pub mover: Piece,
    pub victim: Piece,
    pub victim_square: Square,
    pub special: Special,
    /// Captures of a smaller `GAIN` are not generated.
    pub least_gain: u8,
    /// The rank of the last move picked.
    pub rank: u8,
    /// Where the root lies in `keys`: the count of earlier positions that could still recur.
    pub root_key: u8,
    pub fullmove: u16,

    /// The slot of the piece on each occupied square.
    pub slots: Column<u8, 120>,
    // A ray's address starts before the board. Among the scalars, that would cost them zero page.
    pub board: Grid,
    /// The piece list: each slot's square. A side's slots run king, queens, rooks, bishops,
    /// knights, pawns, but a promoted piece keeps its pawn's slot until the next `list_pieces`.
    pub squares: Column<Square, 32>,
    /// Each slot's `REACH`. It is 0 for pawns and captured pieces, so scans need no other test.
    pub reaches: Column<u8, 32>,
    /// No slot from here to the side's `list_end` holds anything but a pawn.
    pub officers_end: PerSide,
    pub list_end: PerSide,
    /// The sum of each side's `FORCE`.
    pub force: PerSide,
    pub counts: Column<u8, { Piece::CODES }>,

    /// The castling rights, and the `Side` bit of each side that may have a pawn about to promote.
    pub flags: PerPly<u8>,
    /// The en passant square, only if a capture there is legal.
    pub passant: PerPly<Square>,
    /// Plies since a capture or a pawn move.
    pub clock: PerPly<u8>,
    pub checker: PerPly<Square>,

    /// The move made at each ply, and what `unmake` needs.
    pub made_origin: PerPly<Origin>,
    pub made_to: PerPly<Square>,
    pub made_special: PerPly<Special>,
    pub taken: PerPly<Piece>,
    pub taken_slot: PerPly<u8>,
    pub old_officers_end: PerPly<u8>,

    pub keys: Keys,
    /// The move arena: a stack of the moves that each ply has yet to try.
    pub origins: Column<Origin, 256>,
    pub targets: Column<Square, 256>,
    /// The highest rank is tried first. None is 255.
    pub ranks: Column<u8, 256>,
}

impl State {
    pub const fn new() -> Self {
        Self {
            us: Side(0),
            ply: 0,
            top: 0,
            origin: Origin(0),
            from: Square(0),
            to: Square(0),
            mover: Piece::NONE,
            victim: Piece::NONE,
            victim_square: Square(0),
            special: Special::Plain,
            least_gain: 0,
            rank: 0,
            root_key: 0,
            fullmove: 0,
            board: Grid::new(),
            slots: Column::of(0),
            squares: Column::of(Square(0)),
            reaches: Column::of(0),
            officers_end: Column::of(0),
            list_end: Column::of(0),
            force: Column::of(0),
            counts: Column::of(0),
            flags: Column::of(0),
            passant: Column::of(NO_PASSANT),
            clock: Column::of(0),
            checker: Column::of(Square(0)),
            made_origin: Column::of(Origin(0)),
            made_to: Column::of(Square(0)),
            made_special: Column::of(Special::Plain),
            taken: Column::of(Piece::NONE),
            taken_slot: Column::of(0),
            old_officers_end: Column::of(0),
            keys: Keys::new(),
            origins: Column::of(Origin(0)),
            targets: Column::of(Square(0)),
            ranks: Column::of(0),
        }
    }

    #[inline(always)]
    pub fn king(&self, side: Side) -> Square {
        self.squares[side.king_slot()]
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        !self.checker[self.ply].is_marker()
    }

    /// The pieces at the root, kings included.
    #[inline(always)]
    pub fn pieces(&self) -> u8 {
        self.list_end[Side::WHITE] + self.list_end[Side::BLACK] - Side::BLACK.king_slot()
    }

    /// One for each of White's roles, and then Black's.
    #[cfg(feature = "tune")]
    pub fn bitboards(&self) -> [u64; 12] {
        let mut boards = [0; 12];
        for (side, first) in [(Side::WHITE, 0), (Side::BLACK, 6)] {
            for square in (side.king_slot()..self.list_end[side]).map(|slot| self.squares[slot]) {
                if !square.is_marker() {
                    let role = usize::from(self.board[square].role_bits()) - 1;
                    boards[first + role] |= 1 << square.index();
                }
            }
        }
        boards
    }

    /// Takes a move in hand.
    #[inline(always)]
    pub fn hold(&mut self, origin: Origin, to: Square) {
        self.origin = origin;
        self.from = origin.square();
        self.to = to;
    }

    /// Whether the move in hand is this one.
    #[inline(always)]
    pub fn holds(&self, origin: Origin, to: Square) -> bool {
        self.to == to && self.origin == origin
    }

    /// Whether the move in hand neither captures nor promotes. En passant counts as quiet.
    #[inline(always)]
    pub fn is_quiet(&self) -> bool {
        self.board[self.to] == Piece::NONE
            && !(self.board[self.from].is(Role::Pawn) && self.to.is_on_end_rank())
    }

    /// The public form of a move of this position.
    #[inline(never)]
    pub fn export(&self, origin: Origin, to: Square) -> Move {
        let promotes = to.is_on_end_rank() && self.board[origin.square()].is(Role::Pawn);
        Move { origin, target: if promotes { to.0 | Move::PROMOTES } else { to.0 } }
    }

    /// Builds the piece list from the board, which must hold at most sixteen pieces a side.
    ///
    /// A search starts with this, so that its order of moves depends on the position alone.
    #[inline(never)]
    pub fn list_pieces(&mut self) {
        self.flags[0] &= !(Side::WHITE.0 | Side::BLACK.0);
        self.list_side(Side::WHITE);
        self.list_side(Side::BLACK);
    }

    #[inline(never)]
    fn list_side(&mut self, side: Side) {
        // Black's scan mirrors White's, so that both sides' most advanced pieces come first.
        let mirror = if side == Side::WHITE { 0x70 } else { 0 };
        let mut slot = side.king_slot();
        let mut piece = side.piece(Role::King);
        self.force[side] = 0;
        while piece.0 != side.0 {
            self.officers_end[side] = slot;
            let mut left = self.counts[piece];
            let mut scan = Square(0);
            while left != 0 {
                let square = Square(scan.0 ^ mirror);
                if self.board[square] == piece {
                    self.slots[square] = slot;
                    self.squares[slot] = square;
                    self.reaches[slot] = REACH[piece];
                    self.force[side] += FORCE[piece];
                    if piece.is(Role::Pawn) {
                        self.reaches[slot] = 0;
                        if scan.0 < 0x20 {
                            self.flags[0] |= side.0;
                        }
                    }
                    slot += 1;
                    left -= 1;
                }
                scan = scan.next();
            }
            piece.0 -= 1;
        }
        self.list_end[side] = slot;
    }
}
