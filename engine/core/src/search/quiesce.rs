//! Quiescence: captures, and escapes from check, until the position can be evaluated.

use super::knobs::Knob;
use super::picker::ARENA_FULL;
use super::think::Observer;
use crate::board::geometry::QUEEN_GAIN;
use crate::board::state::NOWHERE;
use crate::score::{below, is_loss, mated_at};

use crate::{Engine, MAX_PLY};

impl Engine {
    /// Searches the position just entered, within this ply's alpha and beta.
    pub(crate) fn quiesce<O: Observer>(&mut self, observer: &mut O) -> i16 {
        let standing = self.evaluate_after_move();
        let ply = self.position.ply;
        if ply == MAX_PLY || self.position.top >= ARENA_FULL {
            return standing;
        }
        if self.position.in_check() {
            self.nodes.best.set(ply, mated_at(ply));
            self.picker.forget_hash_move(ply);
            self.picker.threat[ply] = NOWHERE;
            self.start_moves();
        } else {
            #[cfg(feature = "tune")]
            observer.leaf(standing - self.nodes.alpha.get(ply), self.side_to_move(), || {
                self.position.bitboards()
            });
            if !below(standing, self.nodes.beta.get(ply)) {
                return standing;
            }
            self.stand_pat(standing);
        }
        while self.next_forcing_move() {
            if !self.position.is_safe() {
                continue;
            }
            self.open_full_window();
            self.position.make();
            self.count_node(observer);
            let score = if self.effort.stopped { 0 } else { -self.quiesce(observer) };
            self.position.unmake();
            if self.effort.stopped || self.record(score) {
                break;
            }
        }
        let ply = self.position.ply;
        self.position.top = self.picker.base[ply];
        self.nodes.best.get(ply)
    }

    /// Starts from the score of not capturing, and pushes the captures that could beat alpha.
    #[inline(always)]
    fn stand_pat(&mut self, standing: i16) {
        let ply = self.position.ply;
        self.nodes.best.set(ply, standing);
        self.picker.base[ply] = self.position.top;
        self.position.least_gain = 0;
        let alpha = self.nodes.alpha.get(ply);
        let hope = standing + i16::from(self.knob(Knob::DeltaMargin));
        if below(alpha, standing) {
            self.nodes.alpha.set(ply, standing);
        } else if below(hope, alpha) {
            let deficit = alpha.wrapping_sub(hope) as u16;
            if deficit > 4 * u16::from(QUEEN_GAIN) {
                self.nodes.best.set(ply, hope + 4 * i16::from(QUEEN_GAIN));
                return self.position.push_specials();
            }
            self.position.least_gain = (deficit >> 2) as u8;
            // What is skipped could have been worth nearly alpha, and the bound must allow for it.
            self.nodes.best.set(ply, alpha);
        }
        self.position.push_forcing_moves();
    }

    /// Takes in hand the next capture worth trying or, in check, the next way out.
    #[inline(always)]
    fn next_forcing_move(&mut self) -> bool {
        if self.position.in_check() {
            // One escape is enough to show that this is not mate.
            return self.next_move(is_loss(self.nodes.best.get(self.position.ply)));
        }
        while self.position.top != self.picker.base[self.position.ply] {
            self.position.pop_best(self.picker.base[self.position.ply]);
            if !self.position.loses_material() {
                return true;
            }
        }
        false
    }
}
