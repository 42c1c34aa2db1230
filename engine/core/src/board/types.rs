//! Squares, pieces, moves, and the rest of a position.

use core::fmt::{self, Write};
use core::ops::Not;

/// A square of the board.
// The byte is 0x88: the rank in the high nibble, the file in the low one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Square(pub(crate) u8);

impl Square {
    /// The square on `file` and `rank`, each counted from 0 and taken modulo 8.
    pub const fn new(file: u8, rank: u8) -> Self {
        Self((rank & 7) << 4 | file & 7)
    }

    /// The square with this number: 0 is a1, 7 is h1 and 63 is h8.
    pub const fn from_index(index: u8) -> Self {
        Self((index & 0x38) << 1 | index & 7)
    }

    /// Reads the two characters of a name such as `e4`.
    #[inline(never)]
    pub const fn parse(file: u8, rank: u8) -> Option<Self> {
        let (file, rank) = (file.wrapping_sub(b'a'), rank.wrapping_sub(b'1'));
        if file | rank < 8 { Some(Self(rank << 4 | file)) } else { None }
    }

    /// The file, from 0 for a.
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    /// The rank, from 0 for White's first.
    pub const fn rank(self) -> u8 {
        self.0 >> 4
    }

    /// The inverse of [`Square::from_index`].
    pub const fn index(self) -> u8 {
        (self.0 + self.file()) >> 1
    }

    pub(crate) const fn plus(self, step: u8) -> Self {
        Self(self.0.wrapping_add(step))
    }

    pub(crate) const fn minus(self, step: u8) -> Self {
        Self(self.0.wrapping_sub(step))
    }

    /// The step from `origin` to here, which on a 0x88 board names one direction and distance.
    pub(crate) const fn offset_from(self, origin: Self) -> u8 {
        self.0.wrapping_sub(origin.0)
    }

    /// Whether this is a marker for "no square". All markers have the sign bit.
    pub(crate) const fn is_marker(self) -> bool {
        self.0 & 0x80 != 0
    }

    pub(crate) const fn is_on_end_rank(self) -> bool {
        self.0 < 0x10 || self.0 >= 0x70
    }

    pub(crate) const fn is_light(self) -> bool {
        (self.0 ^ self.rank()) & 1 != 0
    }

    /// The next square in the order a1, b1, ..., h8, and then a marker.
    pub(crate) const fn next(self) -> Self {
        Self((self.0 + 9) & 0xF7)
    }
}

impl From<Square> for u8 {
    /// The square's 0x88 number: sixteen times its rank, plus its file.
    fn from(square: Square) -> u8 {
        square.0
    }
}

/// A player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    /// Moves first.
    White,
    /// Moves second.
    Black,
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::White { Self::Black } else { Self::White }
    }
}

/// A player as a bit of its own, so that one `and` tells own, enemy and empty squares apart.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Side(pub u8);

impl Side {
    pub const WHITE: Self = Self(8);
    pub const BLACK: Self = Self(16);

    pub const fn of(color: Color) -> Self {
        match color {
            Color::White => Self::WHITE,
            Color::Black => Self::BLACK,
        }
    }

    pub const fn other(self) -> Self {
        Self(self.0 ^ 24)
    }

    pub const fn piece(self, role: Role) -> Piece {
        Piece(self.0 | role as u8)
    }

    /// The first of this side's sixteen slots in the piece list, which is its king's.
    pub const fn king_slot(self) -> u8 {
        self.0 & 16
    }

    /// A pawn's step.
    pub const fn forward(self) -> u8 {
        // A look-up is half the cost of a branch.
        static STEPS: [u8; 9] = [0x10, 0, 0, 0, 0, 0, 0, 0, 0xF0];
        STEPS[self.0 as usize - Self::WHITE.0 as usize]
    }
}

impl From<Side> for u8 {
    fn from(side: Side) -> u8 {
        side.0
    }
}

/// A kind of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Role {
    Pawn = 1,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    const fn from_bits(bits: u8) -> Self {
        match bits {
            1 => Self::Pawn,
            2 => Self::Knight,
            3 => Self::Bishop,
            4 => Self::Rook,
            5 => Self::Queen,
            _ => Self::King,
        }
    }
}

/// A piece of one colour.
// The byte is a `Side` and a `Role`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Piece(pub(crate) u8);

static LETTERS: [u8; 8] = *b" PNBRQK ";

impl Piece {
    pub(crate) const NONE: Self = Self(0);
    /// Fills the squares off the board: neither empty nor of either side.
    pub(crate) const WALL: Self = Self(7);
    /// The length of a table with an entry for each piece.
    pub(crate) const CODES: usize = 23;

    /// The piece of this colour and role.
    pub const fn new(color: Color, role: Role) -> Self {
        Side::of(color).piece(role)
    }

    /// Whose it is.
    pub const fn color(self) -> Color {
        if self.is_of(Side::WHITE) { Color::White } else { Color::Black }
    }

    /// What it is.
    pub const fn role(self) -> Role {
        Role::from_bits(self.role_bits())
    }

    /// Its letter in FEN: upper case for White.
    pub fn letter(self) -> u8 {
        LETTERS[usize::from(self.role_bits())] | (self.0 & Side::BLACK.0) << 1
    }

    /// The inverse of [`Piece::letter`].
    #[inline(never)]
    pub fn from_letter(letter: u8) -> Option<Self> {
        let side = if letter & 0x20 == 0 { Side::WHITE } else { Side::BLACK };
        let mut role = Role::King as u8;
        while role != 0 {
            if LETTERS[usize::from(role)] == letter & !0x20 {
                return Some(Self(side.0 | role));
            }
            role -= 1;
        }
        None
    }

    pub(crate) const fn role_bits(self) -> u8 {
        self.0 & 7
    }

    pub(crate) const fn is(self, role: Role) -> bool {
        self.role_bits() == role as u8
    }

    pub(crate) const fn is_of(self, side: Side) -> bool {
        self.0 & side.0 != 0
    }

    pub(crate) const fn side(self) -> Side {
        Side(self.0 & 24)
    }
}

impl From<Piece> for u8 {
    /// A number below 23 that differs for each piece.
    fn from(piece: Piece) -> u8 {
        piece.0
    }
}

/// A move's first square, with the choice of promotion in the two bits that 0x88 leaves free.
///
/// Both are clear for a queen, and for a move that is no promotion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Origin(pub u8);

impl Origin {
    pub const KNIGHT: u8 = 0x08;
    pub const ROOK: u8 = 0x80;
    pub const BISHOP: u8 = 0x88;

    pub const fn square(self) -> Square {
        Square(self.0 & 0x77)
    }

    pub const fn underpromotes(self) -> bool {
        self.0 & 0x88 != 0
    }

    pub const fn promotion(self) -> Role {
        match self.0 & 0x88 {
            0 => Role::Queen,
            Self::KNIGHT => Role::Knight,
            Self::ROOK => Role::Rook,
            _ => Role::Bishop,
        }
    }
}

/// A move, in two bytes. Castling is the king's move of two squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(crate) origin: Origin,
    /// The square reached, and `PROMOTES`.
    pub(crate) target: u8,
}

impl Move {
    pub(crate) const PROMOTES: u8 = 0x80;

    /// The move between two squares. Promotion to a pawn or a king gives a move that is never legal.
    pub const fn new(from: Square, to: Square, promotion: Option<Role>) -> Self {
        let (choice, flag) = match promotion {
            None => (0, 0),
            Some(Role::Queen) => (0, Self::PROMOTES),
            Some(Role::Rook) => (Origin::ROOK, Self::PROMOTES),
            Some(Role::Bishop) => (Origin::BISHOP, Self::PROMOTES),
            Some(Role::Knight) => (Origin::KNIGHT, Self::PROMOTES),
            Some(Role::Pawn | Role::King) => (0, 0x08),
        };
        Self { origin: Origin(from.0 | choice), target: to.0 | flag }
    }

    /// The square left.
    pub const fn from(self) -> Square {
        self.origin.square()
    }

    /// The square reached.
    pub const fn to(self) -> Square {
        Square(self.target & 0x77)
    }

    /// What the pawn becomes.
    pub const fn promotion(self) -> Option<Role> {
        if self.target & Self::PROMOTES == 0 { None } else { Some(self.origin.promotion()) }
    }

    /// The move for storage. The encoding is the same in every release.
    pub const fn to_bytes(self) -> [u8; 2] {
        [self.origin.0, self.target]
    }

    /// The inverse of [`Move::to_bytes`]. Any bytes are safe to offer to `Engine::play`.
    pub const fn from_bytes(bytes: [u8; 2]) -> Self {
        Self { origin: Origin(bytes[0]), target: bytes[1] }
    }

    /// The move as UCI writes it. The fifth byte is 0 unless it is a promotion.
    pub fn text(self) -> [u8; 5] {
        let (from, to) = (self.from(), self.to());
        let promotion = self.promotion().map_or(0, |role| Side::BLACK.piece(role).letter());
        [b'a' + from.file(), b'1' + from.rank(), b'a' + to.file(), b'1' + to.rank(), promotion]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut letters = self.text().into_iter().filter(|&byte| byte != 0);
        letters.try_for_each(|byte| formatter.write_char(byte.into()))
    }
}

/// All of a position but its pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The side to move.
    pub side: Color,
    /// The castling rights, as a sum of [`Setup::WHITE_SHORT`] and its like.
    pub castling: u8,
    /// The square that a pawn has just crossed. It is dropped if no capture there is legal.
    pub en_passant: Option<Square>,
    /// Plies since a capture or a pawn move. The engine counts no further than 200.
    pub halfmove_clock: u8,
    /// The number of the move, from 1.
    pub fullmove: u16,
}

impl Setup {
    /// White may castle on the king's side.
    pub const WHITE_SHORT: u8 = 1;
    /// White may castle on the queen's side.
    pub const WHITE_LONG: u8 = 2;
    /// Black may castle on the king's side.
    pub const BLACK_SHORT: u8 = Self::WHITE_SHORT << Self::BLACK_SHIFT;
    /// Black may castle on the queen's side.
    pub const BLACK_LONG: u8 = Self::WHITE_LONG << Self::BLACK_SHIFT;

    /// Keeps the rights clear of the `Side` bits, with which they share a byte.
    pub(crate) const BLACK_SHIFT: u8 = 5;
    pub(crate) const ALL_RIGHTS: u8 =
        Self::WHITE_SHORT | Self::WHITE_LONG | Self::BLACK_SHORT | Self::BLACK_LONG;
}
