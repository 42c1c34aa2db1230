//! The exact search for a mate. It prunes nothing and trusts no hash key, and a game never calls it.

use super::limits::Limits;
use super::think::{Observer, Report};
use crate::board::geometry::{OFFSETS, REACH, SLIDES};
use crate::board::rules::BATCHES;
use crate::board::state::{FIFTY_MOVES, State};
use crate::board::types::Role;
use crate::score::{MATE, Score};
use crate::{Engine, MAX_PLY};

/// What [`Engine::solve`] has proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The first move of a shortest mate, and its length as a score.
    pub mate: Option<Report>,
    /// There is no mate in this many moves, or in fewer.
    pub none_within: u8,
    /// The moves made.
    pub nodes: u32,
}

impl Engine {
    /// Looks for a mate in at most `moves`, and misses none unless `limits` or the observer stop it.
    ///
    /// The deepest is a mate in 16. The fifty-move rule counts, and earlier positions do not. What
    /// [`Engine::search`] has learned is neither used nor changed.
    #[inline(always)]
    pub fn solve<O: Observer>(&mut self, moves: u8, limits: Limits, observer: &mut O) -> Solution {
        self.effort.begin(limits);
        self.position.list_pieces();
        (0..=MAX_PLY).for_each(|ply| self.picker.forget_hash_move(ply));
        let (mut mate, mut none_within) = (None, 0);
        while none_within < moves && 2 * none_within < limits.depth {
            let plies = 2 * none_within + 1;
            self.effort.iteration = plies;
            let mates = self.prevails(observer);
            if self.effort.stopped {
                break;
            }
            if mates {
                let best = Some(self.position.export(self.position.origin, self.position.to));
                let (score, nodes) = (Score(MATE - i16::from(plies)), self.effort.nodes_so_far());
                mate = Some(Report { best, score, depth: plies, nodes });
                break;
            }
            none_within += 1;
        }
        self.position.top = 0;
        Solution { mate, none_within, nodes: self.effort.nodes_so_far() }
    }

    /// Whether the side to move gets its way within this iteration's plies: the attacker, at even plies,
    /// a mate, and the defender none. A move that does so is left in hand.
    #[cold]
    fn prevails<O: Observer>(&mut self, observer: &mut O) -> bool {
        let (ply, position) = (self.position.ply, &mut self.position);
        let is_over = ply == self.effort.iteration || position.clock[ply] >= FIFTY_MOVES;
        if ply & 1 != 0 {
            if is_over && !position.in_check() {
                return true;
            }
            if !position.has_legal_move() {
                return !position.in_check();
            }
        }
        if is_over && ply != 0 {
            return ply & 1 != 0;
        }

        // The move that last prevailed at this ply is tried first.
        (self.picker.cursor[ply], self.picker.base[ply]) = (0, 0);
        position.hold(self.picker.hash_origin[ply], self.picker.hash_to[ply]);
        let mut is_ready = position.is_pseudo_legal();
        while is_ready || self.next_try() {
            is_ready = false;
            let position = &mut self.position;
            if position.ply + 1 == self.effort.iteration && !position.may_check()
                || !position.is_safe()
                || position.ply == 0 && !self.is_allowed(observer)
            {
                continue;
            }
            self.position.make();
            self.count_node(observer);
            let succeeds = self.effort.stopped || !self.prevails(observer);
            self.position.unmake();
            if succeeds || self.effort.stopped {
                self.picker.hash_origin[self.position.ply] = self.position.origin;
                self.picker.hash_to[self.position.ply] = self.position.to;
                return true;
            }
        }
        false
    }

    /// Takes in hand the next pseudo-legal move, but for the one that was tried first.
    ///
    /// The picker's `cursor` counts this ply's batches, and its `base` the moves left in the last. All plies share
    /// the start of the arena, so that no depth can fill it, and a batch that a later ply has
    /// overwritten is generated again.
    #[cold]
    #[inline(never)]
    fn next_try(&mut self) -> bool {
        let (ply, position, picker) = (self.position.ply, &mut self.position, &mut self.picker);
        loop {
            position.top = 0;
            if picker.base[ply] == 0 {
                if picker.cursor[ply] == BATCHES {
                    return false;
                }
                position.push_batch(picker.cursor[ply]);
                picker.cursor[ply] += 1;
                picker.base[ply] = position.top;
                continue;
            }
            if ply + 1 != self.effort.iteration {
                position.push_batch(picker.cursor[ply] - 1);
            }
            position.top = picker.base[ply];
            picker.base[ply] -= 1;
            position.pop();
            if !position.holds(picker.hash_origin[ply], picker.hash_to[ply]) {
                return true;
            }
        }
    }
}

impl State {
    /// False only if the move in hand cannot give check. Most moves need not be made to see that.
    #[inline(always)]
    fn may_check(&self) -> bool {
        let (king, mover) = (self.king(self.us.other()), self.board[self.from]);
        OFFSETS.reach[king.offset_from(self.to)] & REACH[mover] != 0
            || OFFSETS.reach[king.offset_from(self.from)] & SLIDES != 0
            || mover.is(Role::King) && self.is_king_move_castling()
            || mover.is(Role::Pawn)
                && (self.to.is_on_end_rank() || self.to == self.passant[self.ply])
    }
}
