//! The game's record: settings, first position and moves. Its bytes are also the save format.
//!
//! | Offset | Bytes | Holds |
//! |---|---|---|
//! | 0 | 2 | CRC-16/XMODEM of all that follows |
//! | 2 | 4 | `FER`, then the version |
//! | 6 | 26 | the fields that [`field`] names |
//! | 32 | 64 | the first position, a1 to h8: 0, or the role (1 to 6) plus 8 for Black |
//! | 96 | 1024 | 512 plies, each a [`Ply`] |
//!
//! Numbers of two bytes are little-endian. Version 1 is the same, with no pace over 12, no
//! verdict over 3, and a generation of one byte.

use ferric_core::{Move, Role, Square};

use crate::pace;

pub(crate) const RECORD_BYTES: usize = 1120;
pub(crate) const MAX_PLIES: u16 = 512;
pub(crate) const MAGIC: [u8; 4] = *b"FER\x02";
pub(crate) const MAGIC_AT: usize = 2;
/// The value of [`field::FERRIC_SIDES`] when Ferric plays alone.
pub(crate) const BOTH_SIDES: u8 = 3;
pub(crate) const BOARD_AT: usize = 32;
const PLIES_AT: usize = 96;

/// Offsets in the record.
pub(crate) mod field {
    /// The low byte of the count of a disk's saves, by which the newest is known.
    pub const GENERATION: usize = 6;
    /// Bit 0: Ferric plays White. Bit 1: Ferric plays Black.
    pub const FERRIC_SIDES: usize = 7;
    /// How Ferric plays, and by what clock: see `pace.rs`.
    pub const PACE: usize = 8;
    /// 63 if Black is at the bottom, else 0.
    pub const FLIP: usize = 9;
    /// Two bytes: plies that have been played and not undone.
    pub const PLAYED: usize = 10;
    /// Two bytes: plies in the record, those that can be redone included.
    pub const KEPT: usize = 12;
    /// Of the first position: bit 0 is set if Black is to move. In a save, the other bits are the
    /// generation's high ones.
    pub const SIDE: usize = 14;
    /// Of the first position: castling rights, in the engine's bits.
    pub const CASTLING: usize = 15;
    /// Of the first position: the en passant square, or 0.
    pub const EN_PASSANT: usize = 16;
    /// Of the first position: plies since a capture or pawn move.
    pub const HALFMOVE_CLOCK: usize = 17;
    /// Of the first position, two bytes: the move number.
    pub const FULLMOVE: usize = 18;
    /// Seven bits of seed, with the top bit set once it has been drawn.
    pub const SEED: usize = 20;
    /// 0, or one of [`verdict`](super::verdict).
    pub const VERDICT: usize = 21;
    /// White's clock, then Black's. Each is five digits, seconds first, of `h:mm:ss`.
    pub const CLOCKS: usize = 22;
}

/// How a game ends, other than by the rules. Black's number follows White's.
pub(crate) mod verdict {
    pub const WHITE_RESIGNED: u8 = 1;
    pub const AGREED: u8 = 3;
    pub const WHITE_FLAG: u8 = 4;
    /// A flag fell against a bare king.
    pub const FLAG_DRAW: u8 = 6;
}

/// A move as the record keeps it.
#[derive(Clone, Copy)]
pub(crate) struct Ply {
    /// The origin in six bits, under what a promotion gives: 0 to 3, queen down to knight.
    pub from: u8,
    /// The target in six bits, under what the notation needs to name the origin.
    pub to: u8,
}

impl Ply {
    pub const SQUARE: u8 = 63;
    pub const NEEDS_FILE: u8 = 0x40;
    pub const NEEDS_RANK: u8 = 0x80;

    /// The role that this move promotes to, or 0, given the role that moves.
    pub fn promotion(self, role: u8) -> u8 {
        if promotes(role, self.to & Self::SQUARE) {
            Role::Queen as u8 - (self.from >> 6)
        } else {
            0
        }
    }

    /// The move for the engine, given the result of [`Ply::promotion`].
    #[inline(never)]
    pub fn to_move(self, promotion: u8) -> Move {
        let (from, to) = (self.from & Self::SQUARE, self.to & Self::SQUARE);
        Move::new(Square::from_index(from), Square::from_index(to), role_of(promotion))
    }
}

#[inline(never)]
pub(crate) fn promotes(role: u8, to: u8) -> bool {
    role == Role::Pawn as u8 && !(8..56).contains(&to)
}

/// The role in a piece's low three bits.
pub(crate) fn role_of(piece: u8) -> Option<Role> {
    match piece & 7 {
        1 => Some(Role::Pawn),
        2 => Some(Role::Knight),
        3 => Some(Role::Bishop),
        4 => Some(Role::Rook),
        5 => Some(Role::Queen),
        6 => Some(Role::King),
        _ => None,
    }
}

pub(crate) struct Record(pub [u8; RECORD_BYTES]);

impl Record {
    pub fn word(&self, field: usize) -> u16 {
        u16::from_le_bytes([self.0[field], self.0[field + 1]])
    }

    pub fn set_word(&mut self, field: usize, value: u16) {
        [self.0[field], self.0[field + 1]] = value.to_le_bytes();
    }

    #[cfg(feature = "host")]
    pub fn piece(&self, square: u8) -> u8 {
        self.0[BOARD_AT + usize::from(square)]
    }

    pub fn set_piece(&mut self, square: u8, piece: u8) {
        self.0[BOARD_AT + usize::from(square)] = piece;
    }

    #[inline(never)]
    pub fn ply(&self, number: u16) -> Ply {
        let at = ply_offset(number);
        Ply { from: self.0[at], to: self.0[at + 1] }
    }

    /// Makes the record a save, in `buffer`, that follows one of this [`generation`].
    pub fn seal(&self, generation: u16, buffer: &mut [u8]) {
        let [low, high] = generation.clamp(1, i16::MAX as u16).to_le_bytes();
        buffer[..RECORD_BYTES].copy_from_slice(&self.0);
        *buffer[MAGIC_AT..].first_chunk_mut().expect("a record has a head") = MAGIC;
        buffer[field::GENERATION] = low;
        buffer[field::SIDE] |= high << 1;
        [buffer[0], buffer[1]] = checksum(buffer).to_le_bytes();
    }

    pub fn drop_first_ply(&mut self) {
        for at in PLIES_AT..RECORD_BYTES - 2 {
            self.0[at] = self.0[at + 2];
        }
    }

    pub fn set_ply(&mut self, number: u16, ply: Ply) {
        let at = ply_offset(number);
        [self.0[at], self.0[at + 1]] = [ply.from, ply.to];
    }
}

/// The mask shows the lowering that the sum cannot wrap round to the engine's scalars, which
/// would keep them out of zero page.
pub(crate) fn ply_offset(number: u16) -> usize {
    PLIES_AT + 2 * usize::from(number & (MAX_PLIES - 1))
}

/// The CRC that belongs in the first two bytes of a record.
#[inline(never)]
pub(crate) fn checksum(record: &[u8]) -> u16 {
    let mut crc = 0_u16;
    for &byte in &record[2..RECORD_BYTES] {
        crc ^= u16::from(byte) << 8;
        for _ in 0..8_u8 {
            crc = if crc & 0x8000 == 0 { crc << 1 } else { crc << 1 ^ 0x1021 };
        }
    }
    crc
}

/// What a slot turned out to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    Sound,
    Unused,
    Damaged,
}

/// Whether the fields that index tables have values that the game could have written.
fn is_within_limits(bytes: &[u8]) -> bool {
    const FIRST: usize = field::FERRIC_SIDES;
    const HIGHEST: [u8; BOARD_AT - FIRST] = {
        let mut highest = [9; _];
        highest
            .split_at_mut(field::CLOCKS - FIRST)
            .0
            .copy_from_slice(&[255; field::CLOCKS - FIRST]);
        highest[0] = BOTH_SIDES;
        highest[field::PACE - FIRST] = pace::LAST;
        highest[field::FLIP - FIRST] = 63;
        highest[field::EN_PASSANT - FIRST] = 63;
        highest[field::VERDICT - FIRST] = verdict::FLAG_DRAW;
        highest
    };
    let word = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
    (0..HIGHEST.len() as u8).all(|at| bytes[FIRST + usize::from(at)] <= HIGHEST[usize::from(at)])
        && !(pace::PACES..pace::FIRST_LEARNER).contains(&bytes[field::PACE])
        && word(field::PLAYED) <= word(field::KEPT)
        && word(field::KEPT) <= MAX_PLIES
}

pub(crate) fn inspect(bytes: &[u8]) -> Slot {
    let crc = checksum(bytes);
    let stored = u16::from_le_bytes([bytes[0], bytes[1]]);
    if crc != stored {
        return Slot::Damaged;
    }
    // A slot of zeros has a CRC of zero.
    match bytes[MAGIC_AT + 3] {
        0 => Slot::Unused,
        version if version <= MAGIC[3] && is_within_limits(bytes) => Slot::Sound,
        _ => Slot::Damaged,
    }
}

/// One more than a save's count, so never 0. `before` is that of the slot before.
pub(crate) fn generation(save: &[u8], before: u16) -> u16 {
    match u16::from_le_bytes([save[field::GENERATION], save[field::SIDE] >> 1]) {
        // In version 1 the count wrapped, with its even numbers in the second slot.
        0 if before == 256 => 257,
        count => count + 1,
    }
}
