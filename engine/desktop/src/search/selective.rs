//! Where the search looks less, and where more.

use super::Search;
use super::history::Played;
use super::knobs::Knob::*;
use super::knobs::knob;
use super::node::Node;
use super::picker::Picker;
use crate::exchange::WORTH;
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
    /// The reduction of the move just handed out, by depth, count and history alone.
    #[inline(always)]
    fn lateness(&self, history: i32) -> i32 {
        let logarithm = |n: i32| LOGARITHMS[(n as usize).min(63)];
        let by_count = logarithm(self.depth) * logarithm(self.seen) * knob(ReductionSlope) / 256;
        knob(ReductionBase) + by_count - history * knob(ReductionHistory) / 1024
    }

    /// The plies by which a late move is reduced. `cutoffs` are those of the next ply.
    #[inline(always)]
    pub fn reduction<const PV: bool>(
        &self,
        is_quiet: bool,
        history: i32,
        checks: bool,
        cutoffs: u32,
    ) -> i32 {
        let share = |applies: bool, name| i32::from(applies) * knob(name);
        let hash_captures =
            self.hash_move() != Packed::NONE && !self.position.is_quiet(self.hash_move());
        let more = share(self.cuts, ReductionCuts)
            + share(!self.improving, ReductionWorse)
            + share(cutoffs > 3, ReductionCutoffs)
            + share(hash_captures && is_quiet, ReductionHashCapture);
        let less = share(PV, ReductionPrincipal) / 2
            + share(self.principal, ReductionPrincipal)
            + share(checks, ReductionCheck)
            + share(!is_quiet, ReductionCapture)
            + self.doubt * knob(ReductionDoubt);
        (self.lateness(history) + more - less) / PLY
    }

    /// Whether the move just handed out is not worth a search. It may end the quiet moves too.
    #[inline(always)]
    pub fn prunes(&self, chosen: Packed, history: Option<i32>, picker: &mut Picker) -> bool {
        let (position, depth) = (self.position, self.depth);
        let checks = picker.is_check(position, chosen);
        let is_hopeless = |hope: i32| {
            self.standing.is_some_and(|it| it + hope <= self.alpha) && !is_decisive(self.alpha)
        };
        let Some(history) = history.filter(|_| !checks) else {
            let stake = knob(CaptureStake) * depth * (1 + i32::from(checks));
            let hope = WORTH[position.role_on(chosen.to())] + knob(CaptureHope) * depth;
            let is_small = !checks && chosen.promotion().is_none() && is_hopeless(hope);
            return picker.is_late() && depth <= 8 && (is_small || !position.gains(chosen, -stake));
        };
        let tried = knob(TriedBase) + knob(TriedSlope) * depth * depth;
        if self.seen >= tried >> (5 - i32::from(self.improving)) {
            picker.skip_quiets();
        }
        let reduced = (depth - self.lateness(history) / PLY).max(0);
        if reduced <= 7 && is_hopeless(knob(HopeBase) + knob(HopeSlope) * reduced) {
            picker.skip_quiets();
            return true;
        }
        depth <= 4 && history < -knob(PoorHistory) * depth
            || !position.gains(chosen, -knob(QuietStake) * reduced * reduced)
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
        let is_calm = !node.context.threats.are_grave(node.position);
        let margin = knob(StandingSlope) * depth + node.doubt / 4
            - knob(StandingImproving) * i32::from(node.improving)
            - knob(StandingUnthreatened) * i32::from(is_calm);
        if depth <= 9 && !node.principal && guess - margin.max(15) >= beta {
            return Some(guess.midpoint(beta));
        }
        if depth <= 3 && guess + knob(RazorBase) + knob(RazorSlope) * depth < beta && beta < 1500 {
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
            || node.standing? + knob(PassSlope) * depth < beta + knob(PassBase)
            || node.context.before[0] == Played::NONE
            || !position.has_officers()
            || position.is_cramped()
        {
            return None;
        }
        let next = position.after_pass()?;
        self.accumulators.enter(ply + 1, None);
        self.descend([position, &next], ply, Played::NONE);
        let depth = depth - 4 - depth / 3 - ((guess - beta) / knob(PassLead)).min(3);
        let score = -self.search::<false>(&next, ply + 1, depth, (-beta, 1 - beta), !node.cuts);
        self.leave();
        (score >= beta).then_some(if is_decisive(score) { beta } else { score })
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search would beat it in a full one.
    #[inline(always)]
    fn try_good_captures(&mut self, node: &Node) -> Option<i32> {
        let &Node { position, ply, depth, .. } = node;
        let margin = knob(ProbCut) - 50 * i32::from(node.improving);
        let target = node.beta + margin;
        if depth < 5
            || node.entry.is_some_and(|entry| entry.depth >= depth - 3 && entry.score < target)
        {
            return None;
        }
        let mut picker = Picker::new([Packed::NONE; 3], node.context, self.processor);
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
        let target = entry.score - depth;
        self.frames[ply].excluded = chosen;
        let others =
            self.search::<false>(position, ply, (depth - 1) / 2, (target - 1, target), node.cuts);
        self.frames[ply].excluded = Packed::NONE;
        if others < target {
            let is_far = |margin| node.alpha + 1 == beta && others < target - margin;
            Ok(1 + i32::from(is_far(12)) + i32::from(is_far(80) && position.is_quiet(chosen)))
        } else if others >= beta && !is_decisive(others) {
            Err(others)
        } else {
            Ok(-2 * i32::from(entry.score >= beta) - i32::from(entry.score < beta && node.cuts))
        }
    }
}
