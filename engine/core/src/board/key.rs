//! The 24-bit hash key, and repetition.

use super::geometry::castling_rook;
use super::state::{FIFTY_MOVES, Special, State};
use super::types::{Piece, Role, Setup, Side, Square};
use crate::column::Column;

/// Bytes from a xorshift generator.
const fn noise<const N: usize>(mut state: u32) -> Column<u8, N> {
    let mut bytes = [0; N];
    let mut index = 0;
    while index < N {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        bytes[index] = (state.wrapping_mul(0x9E37_79B1) >> 24) as u8;
        index += 1;
    }
    Column(bytes)
}

type Shifts = Column<u8, { Piece::CODES }>;

#[repr(align(256))]
struct Page(Column<u8, 256>);

// A key byte is `NOISE` at the square plus a shift for the piece and byte: 325 bytes of tables,
// where one entry for each piece, square and byte would take 2,304.
static NOISE: Page = Page(noise(0x6502));
static LOW_SHIFT: Shifts = noise(0x1975);
static MIDDLE_SHIFT: Shifts = noise(0x1977);
static HIGH_SHIFT: Shifts = noise(0x1982);

/// Codes that no piece has, under which the rest of the state is hashed.
const RIGHTS: Piece = Piece(1);
const PASSANT: Piece = Piece(2);
const BLACK_TO_MOVE: u8 = 0xA7;

impl State {
    /// Where this ply's key lies.
    #[inline(always)]
    pub fn key_index(&self) -> u8 {
        self.root_key + self.ply
    }

    #[inline(never)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        let index = self.key_index();
        self.keys.low[index] ^= NOISE.0[square.plus(LOW_SHIFT[piece])];
        self.keys.middle[index] ^= NOISE.0[square.plus(MIDDLE_SHIFT[piece])];
        self.keys.high[index] ^= NOISE.0[square.plus(HIGH_SHIFT[piece])];
    }

    #[cold]
    #[inline(never)]
    fn toggle_state(&mut self, ply: u8) {
        self.toggle(RIGHTS, Square(self.flags[ply] & Setup::ALL_RIGHTS));
        self.toggle(PASSANT, self.passant[ply]);
    }

    /// What the piece that moved does to the key.
    #[inline(always)]
    fn key_change(&self) -> [u8; 3] {
        let change = |shifts: &Shifts| {
            let noise = &NOISE.0.0;
            let shift = shifts[self.mover];
            noise[usize::from(self.from.plus(shift).0)] ^ noise[usize::from(self.to.plus(shift).0)]
        };
        [change(&LOW_SHIFT), change(&MIDDLE_SHIFT), change(&HIGH_SHIFT)]
    }

    /// Derives this ply's key from the last one's. The move just made must still be in hand.
    #[inline(never)]
    pub fn update_key(&mut self) {
        let last = self.key_index() - 1;
        let [low, middle, high] = self.key_change();
        *self.keys.low.after(last) = self.keys.low[last] ^ low ^ BLACK_TO_MOVE;
        *self.keys.middle.after(last) = self.keys.middle[last] ^ middle;
        *self.keys.high.after(last) = self.keys.high[last] ^ high;
        let before = self.ply - 1;
        if self.flags[before] != self.flags[self.ply]
            || self.passant[before] != self.passant[self.ply]
        {
            self.toggle_state(before);
            self.toggle_state(self.ply);
        }
        if self.special == Special::Promotion {
            self.toggle(self.mover, self.to);
            self.toggle(self.board[self.to], self.to);
        }
        if self.victim != Piece::NONE {
            self.toggle(self.victim, self.victim_square);
        } else if self.special == Special::Castling {
            let (corner, beside) = castling_rook(self.to);
            let rook = self.mover.side().piece(Role::Rook);
            self.toggle(rook, corner);
            self.toggle(rook, beside);
        }
    }

    /// Computes this ply's key from the board.
    pub fn recount_key(&mut self) {
        let index = self.key_index();
        self.keys.low[index] = if self.us == Side::BLACK { BLACK_TO_MOVE } else { 0 };
        self.keys.middle[index] = 0;
        self.keys.high[index] = 0;
        self.toggle_state(self.ply);
        let mut square = Square(0);
        while !square.is_marker() {
            if self.board[square] != Piece::NONE {
                self.toggle(self.board[square], square);
            }
            square = square.next();
        }
    }

    #[inline(always)]
    pub fn key(&self) -> [u8; 3] {
        let index = self.key_index();
        [self.keys.low[index], self.keys.middle[index], self.keys.high[index]]
    }

    /// How often this position has occurred before.
    #[inline(never)]
    pub fn repetitions(&self) -> u8 {
        let now = self.key_index();
        let oldest = now.saturating_sub(self.clock[self.ply]) + 2;
        let mut count = 0;
        let mut then = now;
        while then >= oldest {
            then -= 2;
            if self.keys.low[then] == self.keys.low[now]
                && self.keys.middle[then] == self.keys.middle[now]
                && self.keys.high[then] == self.keys.high[now]
            {
                count += 1;
            }
        }
        count
    }

    /// Makes the key of ply 1 the root's.
    pub fn advance_root_key(&mut self) {
        let [low, middle, high] = self.key();
        if self.clock[1] == 0 {
            self.root_key = 0;
        } else if self.root_key < FIFTY_MOVES {
            self.root_key += 1;
        }
        self.keys.low[self.root_key] = low;
        self.keys.middle[self.root_key] = middle;
        self.keys.high[self.root_key] = high;
    }
}
