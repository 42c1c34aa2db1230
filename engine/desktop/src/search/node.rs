//! Principal variation search.

use arrayvec::ArrayVec;

use super::Search;
use super::history::Context;
use super::knobs::Knob::{self, *};
use super::knobs::knob;
use super::picker::Picker;
use super::quiesce::better_guess;
use crate::position::{Packed, Position};
use crate::score::{INFINITE, WON, is_decisive, mated_at};
use crate::table::{Entry, LOWER, UPPER};

/// What a node's search has found out before it tries any move.
pub(super) struct Node<'a> {
    pub position: &'a Position,
    pub ply: usize,
    pub depth: i32,
    pub alpha: i32,
    pub beta: i32,
    /// Whether a cutoff is expected.
    pub cuts: bool,
    pub entry: Option<Entry>,
    /// The corrected evaluation, unless the side to move is in check.
    pub standing: Option<i32>,
    /// How far the correction moved it.
    pub doubt: i32,
    pub context: &'a Context,
    /// Whether it stands better than two plies ago.
    pub improving: bool,
    /// Whether it lies, or once lay, on the principal variation.
    pub principal: bool,
    /// The moves handed out so far, pruned ones included.
    pub seen: i32,
}

impl Node<'_> {
    pub fn hash_move(&self) -> Packed {
        self.entry.map_or(Packed::NONE, |entry| entry.best)
    }
}

impl Search<'_, '_> {
    /// Searches the position just entered. `PV` says that the window may be open.
    #[inline(always)]
    pub(super) fn search<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        depth: i32,
        window: (i32, i32),
        cuts: bool,
    ) -> i32 {
        if self.stopped {
            return 0;
        }
        if depth <= 0 {
            return self.quiesce::<PV>(position, ply, window.0, window.1);
        }
        self.processor.run(
            #[inline(always)]
            move || self.search_here::<PV>(position, ply, depth, window, cuts),
        )
    }

    #[inline(always)]
    fn search_here<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        depth: i32,
        (alpha, beta): (i32, i32),
        cuts: bool,
    ) -> i32 {
        // 1. See whether the rules or a nearer mate decide.
        if PV {
            self.frames[ply].line.clear();
        }
        if let Some(score) = self.verdict(position, ply) {
            return score;
        }
        let (alpha, beta) = (alpha.max(mated_at(ply)), beta.min(-mated_at(ply + 1)));
        if alpha >= beta {
            return alpha;
        }

        // 2. The hash table or a tablebase may settle it.
        let whole = self.frames[ply].excluded == Packed::NONE;
        let entry = self.table.probe(position.key, ply).filter(|_| whole);
        if !PV
            && let Some(entry) = entry.filter(|entry| entry.depth >= depth && entry.decides(beta))
            && position.board.halfmove_clock() < 90
        {
            return entry.score;
        }
        if let Some(score) = self.job.tablebases.as_ref().and_then(|it| it.score(position, ply)) {
            self.table_hits += 1;
            return score;
        }

        // 3. Evaluate.
        let mut evaluation = 0;
        if whole {
            self.frames[ply].standing = (!position.in_check()).then(|| {
                evaluation = entry.map_or_else(|| self.evaluate(position, ply), |e| e.evaluation);
                self.correct(position, ply, evaluation)
            });
        }
        let standing = self.frames[ply].standing;
        let back = |plies| ply.checked_sub(plies).and_then(|ply: usize| self.frames[ply].standing);
        let earlier = back(2).or_else(|| back(4));
        let depth = depth + if whole { self.look_back::<PV>(ply, depth) } else { 0 };
        let doubt = standing.filter(|_| whole).map_or(0, |it| (it - evaluation).abs().min(150));
        let context = &self.context(position, ply);
        let (improving, principal) = (standing > earlier, PV || entry.is_some_and(|e| e.principal));
        let mut node = Node {
            position,
            ply,
            depth,
            alpha,
            beta,
            cuts,
            entry,
            standing,
            doubt,
            context,
            improving,
            principal,
            seen: 0,
        };
        self.frames[ply + 1].killer = Packed::NONE;
        self.frames[ply + 2].cutoffs = 0;

        // 4. Margins, a pass or a good capture may show the result without a full search.
        if !PV
            && whole
            && let Some(standing) = standing
            && let Some(score) = self.shortcut(&node, better_guess(standing, entry))
        {
            return score;
        }

        // 5. With no hash move the order will be poor, so look less deep and find one.
        if whole && depth >= 4 && (PV || cuts) && node.hash_move() == Packed::NONE {
            node.depth -= 1;
        }

        // 6. Search the moves.
        let (score, best) = self.search_moves::<PV>(&mut node);
        if self.stopped || !whole {
            return score;
        }

        // 7. Remember the result, and how far off the evaluation was.
        let bound = match best {
            _ if score >= beta => LOWER,
            Packed::NONE => UPPER,
            _ => LOWER | UPPER,
        };
        let result = Entry { best, score, evaluation, depth: node.depth, bound, principal };
        self.table.store(position.key, ply, result);
        if let Some(standing) = standing
            && (best == Packed::NONE || position.is_quiet(best))
            && better_guess(standing, Some(result)) == score
        {
            self.history.learn_error(position, context.before, score - standing, node.depth);
        }
        score
    }

    /// Learns from what the last move did to the evaluation. If that move was reduced, it returns
    /// the plies by which this was too much, or too little.
    #[inline(always)]
    fn look_back<const PV: bool>(&mut self, ply: usize, depth: i32) -> i32 {
        let (last, now) = (&self.frames[ply - 1], &self.frames[ply]);
        let Some(gain) = last.standing.zip(now.standing).map(|(then, now)| -now - then) else {
            return 0;
        };
        if let Some(slot) = last.slot {
            self.history.reward_slot(slot, knob(Swing) * (gain + 25).clamp(-100, 100));
        }
        i32::from(last.reduction >= 3 && gain > 0)
            - i32::from(!PV && last.reduction >= 1 && depth >= 2 && gain < -knob(Hindsight))
    }

    /// The node's score, and the move that last raised alpha.
    #[inline(always)]
    fn search_moves<const PV: bool>(&mut self, node: &mut Node) -> (i32, Packed) {
        let (position, ply, context) = (node.position, node.ply, node.context);
        let excluded = self.frames[ply].excluded;
        let counter = *self.history.counter(context.before[0]);
        let early = [node.hash_move(), self.frames[ply].killer, counter];
        let mut picker = Picker::new(early, context, self.processor);
        let mut failures = ArrayVec::<Packed, 32>::new();
        let (mut best_score, mut best) = (-INFINITE, Packed::NONE);
        // A cramped side may save itself by giving its last piece away.
        let may_prune = position.has_officers() && !position.is_cramped();
        while let Some(chosen) = picker.next(position, self.history) {
            if chosen == excluded {
                continue;
            }
            node.seen += 1;
            let history =
                position.is_quiet(chosen).then(|| self.history.of_quiet(position, context, chosen));
            // Nothing is pruned until some move is known not to lose by force.
            if best_score > -WON && may_prune && node.prunes(chosen, history, &mut picker) {
                continue;
            }
            let extension = match self.singularity(node, chosen) {
                Ok(extension) => extension,
                Err(score) => return (score, chosen),
            };
            let score = self.search_move::<PV>(node, chosen, extension, history);
            if self.stopped {
                return (0, Packed::NONE);
            }
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best) = (score, chosen);
                if PV {
                    self.extend_line(ply, chosen);
                }
                if score >= node.beta {
                    self.learn_from_cutoff(node, chosen, &failures);
                    break;
                }
            } else {
                // The later failures of a long list teach little.
                let _ = failures.try_push(chosen);
            }
        }
        if node.seen == 0 {
            let ending = if position.in_check() { mated_at(ply) } else { 0 };
            return (if excluded == Packed::NONE { ending } else { node.alpha }, Packed::NONE);
        }
        if best == Packed::NONE
            && let Some(slot) = self.frames[ply - 1].slot.filter(|_| !is_decisive(best_score))
        {
            self.history.reward_last(slot, context.before, bonus(Bonus, node.depth) / 2);
        }
        (best_score, best)
    }

    /// Searches one move: a late one reduced and with a null window, and again if it surprises.
    /// `history` is that of a quiet move.
    #[inline(always)]
    pub(super) fn search_move<const PV: bool>(
        &mut self,
        node: &Node,
        chosen: Packed,
        extension: i32,
        history: Option<i32>,
    ) -> i32 {
        let (ply, alpha) = (node.ply + 1, node.alpha);
        let next = self.enter(node.position, node.ply, chosen);
        self.frames[node.ply].slot = history.map(|_| node.context.slot(node.position, chosen));
        let checks = next.in_check();
        // A sound check at the horizon costs no depth.
        let free_check =
            checks && extension == 0 && node.depth == 1 && node.position.gains(chosen, 0);
        let mut depth = node.depth - 1 + extension + i32::from(free_check);
        let null_window = (-alpha - 1, -alpha);
        let mut score = INFINITE;
        if node.depth >= 2 && node.seen > 1 + i32::from(node.ply == 0) {
            let known = history.unwrap_or_else(|| self.history.of_capture(node.position, chosen));
            let cutoffs = self.frames[ply].cutoffs;
            let plies = node.reduction::<PV>(history.is_some(), known, checks, cutoffs);
            let reduced = (depth - plies).min(depth).max(1);
            self.frames[node.ply].reduction = depth - reduced;
            score = -self.search::<false>(&next, ply, reduced, null_window, true);
            self.frames[node.ply].reduction = 0;
            if score > alpha && reduced < depth {
                depth += i32::from(score > alpha + knob(Deeper) + 2 * depth && node.ply != 0);
                score = -self.search::<false>(&next, ply, depth, null_window, !node.cuts);
            }
        } else if !PV || node.seen > 1 {
            score = -self.search::<false>(&next, ply, depth, null_window, !node.cuts);
        }
        if PV && score > alpha {
            score = -self.search::<true>(&next, ply, depth, (-node.beta, -alpha), false);
        }
        self.leave();
        score
    }

    fn learn_from_cutoff(&mut self, node: &Node, best: Packed, failures: &[Packed]) {
        let (position, context) = (node.position, node.context);
        let [bonus, malus] = [Bonus, Malus].map(|slope| bonus(slope, node.depth));
        self.frames[node.ply].cutoffs += 1;
        let is_quiet = position.is_quiet(best);
        if is_quiet {
            self.frames[node.ply].killer = best;
            *self.history.counter(context.before[0]) = best;
        }
        for (chosen, bonus) in
            failures.iter().map(|&failure| (failure, -malus)).chain([(best, bonus)])
        {
            if !position.is_quiet(chosen) {
                self.history.reward_capture(position, chosen, bonus);
            } else if is_quiet {
                self.history.reward_quiet(position, context, chosen, bonus);
            }
        }
    }
}

/// What a result at this depth does to a move's history.
fn bonus(slope: Knob, depth: i32) -> i32 {
    (knob(slope) * (2 * depth - 1) / 2).min(2200)
}
