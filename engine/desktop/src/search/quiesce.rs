//! Quiescence: captures, and escapes from check, until the position can be evaluated.

use super::Search;
use super::history::Context;
use super::knobs::{Knob, knob};
use super::picker::Picker;
use crate::exchange::WORTH;
use crate::position::{Packed, Position};
use crate::score::{WON, is_decisive, mated_at};
use crate::table::{Entry, LOWER, UPPER};
use crate::threats::Threats;

/// The most captures that a node tries.
const MOST_TRIED: u32 = 3;

impl Search<'_, '_> {
    #[inline(always)]
    pub(super) fn quiesce<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        self.processor.run(
            #[inline(always)]
            move || self.quiesce_here::<PV>(position, ply, alpha, beta),
        )
    }

    #[inline(always)]
    fn quiesce_here<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        mut alpha: i32,
        beta: i32,
    ) -> i32 {
        if PV {
            self.frames[ply].line.clear();
            self.deepest = self.deepest.max(ply);
        }
        if let Some(score) = self.verdict(position, ply) {
            return score;
        }
        let entry = self.table.probe(position.key, ply);
        if !PV && let Some(entry) = entry.filter(|entry| entry.decides(beta)) {
            return entry.score;
        }
        let mut result = Entry {
            best: Packed::NONE,
            score: mated_at(ply),
            evaluation: 0,
            depth: 0,
            bound: UPPER,
            principal: entry.is_some_and(|entry| entry.principal),
        };
        let mut hash_move = entry.map_or(Packed::NONE, |entry| entry.best);

        // Any capture or escape of a bare king's may be the one that turns a loss into a draw.
        let is_bare = position.board.colors(position.us()).len() == 1;
        let mut hope = None;
        if !position.in_check() {
            result.evaluation =
                entry.map_or_else(|| self.evaluate(position, ply), |e| e.evaluation);
            let standing = self.correct(position, ply, result.evaluation);
            result.score = better_guess(standing, entry);
            if result.score >= beta {
                if entry.is_none() {
                    self.table.store(position.key, ply, Entry { bound: LOWER, ..result });
                }
                return if is_decisive(beta) { result.score } else { result.score.midpoint(beta) };
            }
            alpha = alpha.max(result.score);
            hope = (!is_bare).then(|| standing + knob(Knob::Delta));
            if position.is_quiet(hash_move) {
                hash_move = Packed::NONE;
            }
        }

        let context = Context { before: self.before(ply), threats: Threats::NONE };
        let early = [hash_move, Packed::NONE, Packed::NONE];
        let mut picker = Picker::new(early, &context, self.processor);
        let mut tried = 0;
        loop {
            // In check, one escape is enough to show that this is not mate.
            if result.score > -WON && !(is_bare && position.in_check()) {
                picker.only_gains(0);
            }
            let Some(chosen) = picker.next(position, self.history) else { break };
            if let Some(hope) = hope.filter(|_| chosen.promotion().is_none()) {
                let most = hope + position.victim(chosen).map_or(0, |role| WORTH[role as usize]);
                if most <= alpha {
                    result.score = result.score.max(most);
                    continue;
                }
                if tried == MOST_TRIED {
                    break;
                }
                if hope <= alpha && !position.gains(chosen, 1) {
                    result.score = result.score.max(hope);
                    continue;
                }
                tried += 1;
            }
            let next = self.enter(position, ply, chosen);
            let score =
                if self.stopped { 0 } else { -self.quiesce::<PV>(&next, ply + 1, -beta, -alpha) };
            self.leave();
            if self.stopped {
                return 0;
            }
            result.score = result.score.max(score);
            if score > alpha {
                (alpha, result.best) = (score, chosen);
                if PV {
                    self.extend_line(ply, chosen);
                }
                if score >= beta {
                    result.bound = LOWER;
                    break;
                }
            }
        }
        self.table.store(position.key, ply, result);
        result.score
    }
}

/// A searched bound on the right side of the evaluation is a better guess than it.
#[inline]
pub(super) fn better_guess(standing: i32, entry: Option<Entry>) -> i32 {
    let useful = |entry: &Entry| !is_decisive(entry.score) && entry.decides(standing);
    entry.filter(useful).map_or(standing, |entry| entry.score)
}
