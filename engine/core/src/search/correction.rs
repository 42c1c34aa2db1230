//! Correction history: how far searches have lately ended from the evaluation, by the last move.
//!
//! The network cannot see that a move threatens something, or hangs. Within one game the same move
//! tends to do so again.

use super::plies::{FUTILE, RAISED};
use crate::Engine;
use crate::board::types::{Piece, Side};
use crate::column::Column;
use crate::score::below;

/// The largest difference that one node can teach.
const MOST_TAUGHT: u8 = 24;
/// The stored value of no correction. Without a sign, a byte shifts and saturates cheaply.
const NONE: u8 = 128;

/// In quarters of the score's unit, by the square that the last move reached. Its unused bits say
/// whose move it was, and whether it captured.
#[derive(Clone)]
pub(crate) struct Corrections(Column<u8, 256>);

impl Corrections {
    pub const fn new() -> Self {
        Self(Column::of(0))
    }

    pub fn clear(&mut self) {
        self.0.0.fill(NONE);
    }
}

/// Adds a quarter of a difference of scores to `value`. The result is below 255.
#[inline(never)]
pub(crate) fn drift(value: u8, difference: i16) -> u8 {
    let raised = difference.wrapping_add(i16::from(MOST_TAUGHT) + 2);
    let quarter = match raised.to_le_bytes() {
        [low, 0] if low < 2 * MOST_TAUGHT => low >> 2,
        _ if raised < 0 => 0,
        _ => MOST_TAUGHT / 2,
    };
    (value.min(240) + quarter).saturating_sub(MOST_TAUGHT / 4)
}

impl Engine {
    /// The correction's place, after the move made at ply `last`.
    #[inline(always)]
    fn correction_place(&self, last: u8) -> u8 {
        let position = &self.position;
        let place = position.made_to[last].0 | position.us.0 & Side::WHITE.0;
        if position.taken[last] == Piece::NONE { place } else { place | 0x80 }
    }

    /// What to add to the evaluation, after the move made at ply `last`.
    #[inline(always)]
    pub(crate) fn correction(&self, last: u8) -> i16 {
        i16::from(self.corrections.0[self.correction_place(last)] >> 2) - i16::from(NONE >> 2)
    }

    /// Learns from the node that has just been searched, if its score says that the evaluation erred
    /// and no capture or check explains that.
    #[inline(never)]
    pub(crate) fn learn_correction(&mut self) {
        let (position, nodes, ply) = (&self.position, &self.nodes, self.position.ply);
        if nodes.traits[ply] & FUTILE != 0 || position.in_check() || ply == 0 {
            return;
        }
        let error = nodes.best.get(ply).wrapping_sub(nodes.standing.get(ply));
        let erred = if nodes.traits[ply] & RAISED == 0 {
            error < 0
        } else {
            position.board[nodes.best_to[ply]] == Piece::NONE
                && (error >= 0 || below(nodes.best.get(ply), nodes.beta.get(ply)))
        };
        if erred {
            let place = self.correction_place(ply - 1);
            let mut value = drift(self.corrections.0[place], error);
            if nodes.depth[ply] != 1 {
                value = drift(value, error);
            }
            self.corrections.0[place] = value;
        }
    }
}
