//! Where the search looks less, and where more.

use super::Search;
use super::history::Played;
use super::node::Node;
use super::picker::Picker;
use crate::position::Packed;
use crate::score::is_decisive;
use crate::table::LOWER;

/// Reductions are counted in this many parts of a ply.
const PLY: i32 = 1024;

/// 32 times the natural logarithm, in integers so that every computer searches alike.
static LOGARITHMS: [i32; 64] = {
    let (mut table, mut sum, mut n) = ([0; 64], 0, 2);
    while n < 64 {
        // ln(n / (n - 1)) is very nearly 2 / (2n - 1).
        sum += (64 << 16) / (2 * n as i32 - 1);
        table[n] = (sum + (1 << 15)) >> 16;
        n += 1;
    }
    table
};

impl Node<'_> {
    /// The reduction of the move just handed out, by depth and count alone.
    #[inline]
    fn lateness(&self) -> i32 {
        let logarithm = |n: i32| LOGARITHMS[(n as usize).min(63)];
        3 * PLY / 4 + logarithm(self.depth) * logarithm(self.seen) * 27 / 64
    }

    /// The plies by which a late move is reduced. `cutoffs` are those of the next ply.
    #[inline]
    pub fn reduction<const PV: bool>(
        &self,
        history: Option<i32>,
        checks: bool,
        cutoffs: u32,
    ) -> i32 {
        let share = |applies: bool, sixteenths: i32| i32::from(applies) * sixteenths * PLY / 16;
        let by_kind = history.map_or(-PLY, |history| -history / 10);
        let hash_captures =
            self.hash_move() != Packed::NONE && !self.position.is_quiet(self.hash_move());
        let more = share(self.cuts, 22)
            + share(!self.improving, 10)
            + share(cutoffs > 3, 12)
            + share(hash_captures && history.is_some(), 12);
        let less = share(PV, 6) + share(self.principal, 12) + share(checks, 14);
        (self.lateness() + by_kind + more - less) / PLY
    }

    /// Whether the move just handed out is not worth a search. It may end the quiet moves too.
    #[inline]
    pub fn prunes(&self, chosen: Packed, history: Option<i32>, picker: &mut Picker) -> bool {
        let depth = self.depth;
        let checks = picker.is_check(self.position, chosen);
        let Some(history) = history.filter(|_| !checks) else {
            let stake = if checks { 200 } else { 95 } * depth;
            return picker.is_late() && depth <= 8 && !self.position.gains(chosen, -stake);
        };
        if self.seen >= (4 + depth * depth) / (2 - i32::from(self.improving)) {
            picker.skip_quiets();
        }
        let reduced = (depth - (self.lateness() - history / 10) / PLY).max(0);
        let hope = self.standing.map(|standing| standing + 85 + 75 * reduced);
        if reduced <= 7 && hope.is_some_and(|hope| hope <= self.alpha) && !is_decisive(self.alpha) {
            picker.skip_quiets();
            return true;
        }
        depth <= 4 && history < -3500 * depth
            || !self.position.gains(chosen, -20 * reduced * reduced)
    }
}

impl Search<'_, '_> {
    /// The score of a null-window node, if `guess` or a shallow search shows it well enough.
    #[inline(always)]
    pub(super) fn shortcut(&mut self, node: &Node, guess: i32) -> Option<i32> {
        let (depth, beta) = (node.depth, node.beta);
        if is_decisive(beta) {
            return None;
        }
        let margin = (65 * (depth - i32::from(node.improving))).max(20);
        if depth <= 8 && !node.principal && guess - margin >= beta {
            return Some(guess.midpoint(beta));
        }
        if depth <= 3 && guess + 100 + 200 * depth < beta && beta < 1500 {
            let score = self.quiesce::<false>(node.position, node.ply, node.alpha, beta);
            if score < beta {
                return Some(score);
            }
        }
        self.try_pass(node, guess).or_else(|| self.try_good_captures(node))
    }

    /// If passing the move still beats beta, a real move would.
    #[inline(always)]
    fn try_pass(&mut self, node: &Node, guess: i32) -> Option<i32> {
        let &Node { position, ply, depth, beta, .. } = node;
        if depth < 3
            || guess < beta
            || self.before(ply)[0] == Played::NONE
            || !position.has_officers()
            || position.is_cramped()
        {
            return None;
        }
        let next = position.after_pass()?;
        self.table.prefetch(next.key);
        self.accumulators.enter(ply + 1, None);
        self.frames[ply].played = Played::NONE;
        self.keys.push(position.key);
        self.count_node();
        let depth = depth - 4 - depth / 4 - ((guess - beta) / 160).min(3);
        let score = -self.search::<false>(&next, ply + 1, depth, (-beta, 1 - beta), !node.cuts);
        self.leave();
        (score >= beta).then_some(if is_decisive(score) { beta } else { score })
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search would beat it in a full one.
    #[inline(always)]
    fn try_good_captures(&mut self, node: &Node) -> Option<i32> {
        let &Node { position, ply, depth, .. } = node;
        let margin = if node.improving { 130 } else { 180 };
        let target = node.beta + margin;
        if depth < 5
            || node.entry.is_some_and(|entry| entry.depth >= depth - 3 && entry.score < target)
        {
            return None;
        }
        let mut picker = Picker::new([Packed::NONE; 3], self.before(ply));
        picker.only_gains((target - node.standing?).max(1));
        while let Some(chosen) = picker.next(position, self.history) {
            let next = self.enter(position, ply, chosen);
            let mut score = 0;
            let holds = [0, depth - 4].into_iter().all(|depth| {
                score =
                    -self.search::<false>(&next, ply + 1, depth, (-target, 1 - target), !node.cuts);
                score >= target
            });
            self.leave();
            if holds || self.stopped {
                return Some(if is_decisive(score) { score } else { score - margin });
            }
        }
        None
    }

    /// The plies to add to a hash move that is far better than all others, or to take from one that
    /// is not. If others beat beta as well, the error is the node's score.
    #[inline(always)]
    pub(super) fn singularity(&mut self, node: &Node, chosen: Packed) -> Result<i32, i32> {
        let &Node { position, ply, depth, beta, .. } = node;
        let Some(entry) = node.entry.filter(|entry| depth >= 6 && entry.best == chosen) else {
            return Ok(0);
        };
        if entry.depth < depth - 3
            || entry.bound & LOWER == 0
            || is_decisive(entry.score)
            || ply as i32 >= 2 * self.iteration
        {
            return Ok(0);
        }
        let target = entry.score - depth * 3 / 2;
        self.frames[ply].excluded = chosen;
        let others =
            self.search::<false>(position, ply, (depth - 1) / 2, (target - 1, target), node.cuts);
        self.frames[ply].excluded = Packed::NONE;
        if others < target {
            Ok(1 + i32::from(node.alpha + 1 == beta && others < target - 18))
        } else if target >= beta {
            Err(target)
        } else {
            Ok(-2 * i32::from(entry.score >= beta) - i32::from(entry.score < beta && node.cuts))
        }
    }
}
