//! Principal variation search.

use arrayvec::ArrayVec;

use super::Search;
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
    pub(super) fn search<const PV: bool>(
        &mut self,
        position: &Position,
        ply: usize,
        depth: i32,
        (alpha, beta): (i32, i32),
        cuts: bool,
    ) -> i32 {
        // 1. Leave the horizon to quiescence, and see whether the rules or a nearer mate decide.
        if self.stopped {
            return 0;
        }
        if depth <= 0 {
            return self.quiesce::<PV>(position, ply, alpha, beta);
        }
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

        // 2. The hash table may settle it.
        let whole = self.frames[ply].excluded == Packed::NONE;
        let entry = self.table.probe(position.key, ply).filter(|_| whole);
        if !PV
            && let Some(entry) = entry.filter(|entry| entry.depth >= depth && entry.decides(beta))
            && position.board.halfmove_clock() < 90
        {
            return entry.score;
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
        let earlier = ply.checked_sub(2).and_then(|ply| self.frames[ply].standing);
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
            self.history.learn_error(position, self.before(ply), score - standing, node.depth);
        }
        score
    }

    /// The node's score, and the move that last raised alpha.
    #[inline(always)]
    fn search_moves<const PV: bool>(&mut self, node: &mut Node) -> (i32, Packed) {
        let (position, ply, before) = (node.position, node.ply, self.before(node.ply));
        let excluded = self.frames[ply].excluded;
        let early = [node.hash_move(), self.frames[ply].killer, *self.history.counter(before[0])];
        let mut picker = Picker::new(early, before);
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
                position.is_quiet(chosen).then(|| self.history.of_quiet(position, before, chosen));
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
        if best == Packed::NONE && !is_decisive(best_score) {
            self.history.reward_last(before, bonus(node.depth) / 2);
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
        let checks = next.in_check();
        // A sound check at the horizon costs no depth.
        let free_check =
            checks && extension == 0 && node.depth == 1 && node.position.gains(chosen, 0);
        let mut depth = node.depth - 1 + extension + i32::from(free_check);
        let null_window = (-alpha - 1, -alpha);
        let mut score = INFINITE;
        if node.depth >= 2 && node.seen > 1 + i32::from(node.ply == 0) {
            let plies = node.reduction::<PV>(history, checks, self.frames[ply].cutoffs);
            let reduced = (depth - plies).min(depth).max(1);
            score = -self.search::<false>(&next, ply, reduced, null_window, true);
            if score > alpha && reduced < depth {
                depth += i32::from(score > alpha + 45 + 2 * depth && node.ply != 0);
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
        let (position, before, bonus) = (node.position, self.before(node.ply), bonus(node.depth));
        self.frames[node.ply].cutoffs += 1;
        let is_quiet = position.is_quiet(best);
        if is_quiet {
            self.frames[node.ply].killer = best;
            *self.history.counter(before[0]) = best;
        }
        for (chosen, bonus) in
            failures.iter().map(|&failure| (failure, -bonus)).chain([(best, bonus)])
        {
            if !position.is_quiet(chosen) {
                self.history.reward_capture(position, chosen, bonus);
            } else if is_quiet {
                self.history.reward_quiet(position, before, chosen, bonus);
            }
        }
    }
}

/// What a result at this depth does to a move's history.
fn bonus(depth: i32) -> i32 {
    (260 * depth - 130).min(2200)
}
