//! What a thread has learned: which moves give cutoffs, and where the evaluation errs.

use alloc::boxed::Box;

use cozy_chess::{Color, Piece};

use super::knobs::Knob::*;
use super::knobs::knob;
use crate::position::{EMPTY, Packed, Position};
use crate::threats::Threats;

/// No history is further from 0.
const MOST: i32 = 16_384;
/// A piece and a square; the last is for no move.
const PLACES: usize = EMPTY * 64 + 1;
const CORRECTION_BITS: u32 = 13;

/// A move, as its piece and target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Played(u16);

impl Played {
    /// A pass, or no move at all.
    pub const NONE: Self = Self(PLACES as u16 - 1);

    #[inline]
    pub fn new(position: &Position, chosen: Packed) -> Self {
        Self((position.kind_on(chosen.from()) * 64 + chosen.to() as usize) as u16)
    }

    #[inline]
    fn index(self) -> usize {
        usize::from(self.0).min(PLACES - 1)
    }
}

impl Default for Played {
    fn default() -> Self {
        Self::NONE
    }
}

/// What a quiet move's history depends on, besides the move.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// The moves of one, two and four plies ago.
    pub before: [Played; 3],
    pub threats: Threats,
}

impl Context {
    /// A quiet move's place in its table.
    #[inline(always)]
    pub fn slot(&self, position: &Position, chosen: Packed) -> usize {
        let attacked = |square| usize::from(self.threats.all.has(square));
        let kind = 4 * position.us() as usize + 2 * attacked(chosen.from()) + attacked(chosen.to());
        kind << 12 | chosen.squares()
    }
}

fn zeros<T: Clone, const N: usize>(zero: T) -> Box<[T; N]> {
    vec![zero; N].try_into().unwrap_or_else(|_| unreachable!("the length is N"))
}

/// Moves an entry towards the limit on the side of `bonus`, by less the nearer it is.
#[inline]
fn nudge(entry: &mut i16, bonus: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / MOST) as i16;
}

pub(super) struct History {
    /// By side, origin, target, and whether each of those is attacked.
    quiets: Box<[i16; 8 << 12]>,
    /// By one of the moves before, and this one.
    continuations: Box<[[i16; PLACES]; PLACES]>,
    /// By move and victim.
    captures: Box<[[i16; 6]; PLACES]>,
    /// The last quiet move that refuted each move.
    counters: Box<[Packed; PLACES]>,
    /// By the pawns, the minor pieces, the major ones, each side's officers, and the last two moves.
    corrections: Box<[[i16; 1 << CORRECTION_BITS]; 6]>,
}

impl History {
    pub fn new() -> Self {
        Self {
            quiets: zeros(0),
            continuations: zeros([0; _]),
            captures: zeros([0; _]),
            counters: zeros(Packed::NONE),
            corrections: zeros([0; _]),
        }
    }

    #[inline(always)]
    pub fn of_quiet(&self, position: &Position, context: &Context, chosen: Packed) -> i32 {
        let place = Played::new(position, chosen).index();
        let continued =
            |at: usize| i32::from(self.continuations[context.before[at].index()][place]);
        i32::from(self.quiets[context.slot(position, chosen)])
            + continued(0)
            + continued(1)
            + continued(2) / 2
    }

    #[inline]
    pub fn reward_quiet(
        &mut self,
        position: &Position,
        context: &Context,
        chosen: Packed,
        bonus: i32,
    ) {
        let place = Played::new(position, chosen).index();
        self.reward_slot(context.slot(position, chosen), bonus);
        for last in context.before.into_iter().filter(|&last| last != Played::NONE) {
            nudge(&mut self.continuations[last.index()][place], bonus);
        }
    }

    #[inline]
    pub fn reward_slot(&mut self, slot: usize, bonus: i32) {
        nudge(&mut self.quiets[slot], bonus);
    }

    /// Rewards a quiet move after which the opponent found nothing.
    pub fn reward_last(&mut self, slot: usize, [last, earlier, _]: [Played; 3], bonus: i32) {
        self.reward_slot(slot, bonus);
        if earlier != Played::NONE {
            nudge(&mut self.continuations[earlier.index()][last.index()], bonus);
        }
    }

    #[inline]
    pub fn of_capture(&self, position: &Position, chosen: Packed) -> i32 {
        self.captures[Played::new(position, chosen).index()][position.role_on(chosen.to())].into()
    }

    pub fn reward_capture(&mut self, position: &Position, chosen: Packed, bonus: i32) {
        let by_victim = &mut self.captures[Played::new(position, chosen).index()];
        nudge(&mut by_victim[position.role_on(chosen.to())], bonus);
    }

    #[inline]
    pub fn counter(&mut self, last: Played) -> &mut Packed {
        &mut self.counters[last.index()]
    }

    #[inline(always)]
    fn correction_places(position: &Position, before: [Played; 3]) -> [usize; 6] {
        let board = &position.board;
        let place = |bits: u64| {
            (bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CORRECTION_BITS)) as usize
        };
        let mix = |set: u64, own: u64| {
            place((set ^ set >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9) ^ own ^ own >> 29)
        };
        let of_roles = |first, second| {
            let set = board.pieces(first) | board.pieces(second);
            mix(set.0, (set & board.colors(position.us())).0)
        };
        let of_side = |side| {
            let set = board.colors(side) - board.pieces(Piece::Pawn);
            mix(set.0, (set & board.pieces(Piece::King)).0 + position.us() as u64)
        };
        [
            of_roles(Piece::Pawn, Piece::Pawn),
            of_roles(Piece::Knight, Piece::Bishop),
            of_roles(Piece::Rook, Piece::Queen),
            of_side(Color::White),
            of_side(Color::Black),
            place(u64::from(before[0].0) << 16 | u64::from(before[1].0)),
        ]
    }

    /// The centipawns that searches of like positions have added to the evaluation.
    #[inline(always)]
    pub fn correction(&self, position: &Position, before: [Played; 3]) -> i32 {
        let places = Self::correction_places(position, before);
        let [pawns, minors, majors, white, black, moves] =
            core::array::from_fn(|table| i32::from(self.corrections[table][places[table]]));
        let pieces = knob(CorrectPieces) * (minors + majors) + knob(CorrectSides) * (white + black);
        (knob(CorrectPawns) * pawns + pieces + knob(CorrectMoves) * moves) / 8192
    }

    /// Learns that a search of this depth found `error` more than the corrected evaluation.
    pub fn learn_error(
        &mut self,
        position: &Position,
        before: [Played; 3],
        error: i32,
        depth: i32,
    ) {
        let bonus = (4 * error * depth).clamp(-MOST / 4, MOST / 4);
        for (table, place) in
            self.corrections.iter_mut().zip(Self::correction_places(position, before))
        {
            nudge(&mut table[place], bonus);
        }
    }
}
