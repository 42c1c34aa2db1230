//! Choosing a move: iterative deepening, aspiration windows, several lines, and spending time.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::knobs::{Knob, knob};
use super::node::Node;
use super::{Job, POLL_NODES, Search, Worker};
use crate::handicap::Handicap;
use crate::position::Packed;
use crate::processor::Processor;
use crate::score::{INFINITE, MATE, MAX_PLY, is_decisive, mated_at};
use crate::{Observer, Report, Score};

const LAST_ITERATION: i32 = MAX_PLY as i32 - 20;
/// The iteration after which ordinary play looks for a mate in two.
const SOLVER_ITERATION: i32 = 3;
/// The nodes of the solver's first turn, which nearly always settle a mate in three.
const SOLVER_NODES: u64 = 1 << 18;
/// The iteration that chooses a move when the mate that was asked for is not there.
const AFTER_NO_MATE: i32 = 6;

#[derive(Clone)]
struct RootMove {
    /// The move, and then what is expected to follow.
    line: Vec<Packed>,
    /// Its last score above alpha, and the iteration that gave it.
    score: i32,
    depth: i32,
    /// The nodes that all iterations have spent on it.
    nodes: u64,
}

impl Worker {
    /// Searches until a limit is reached or the job is stopped. A helper has no observer.
    pub fn think(&mut self, job: &Job, observer: Option<&mut dyn Observer>) -> Report {
        let handicap = job.limits.elo.map(Handicap::new);
        let limits = [job.limits.nodes, handicap.map(Handicap::nodes)];
        let node_limit = limits.into_iter().flatten().min().unwrap_or(u64::MAX).max(1);
        self.accumulators.enter(0, None);
        let mut search = Search {
            job,
            table: &job.table,
            history: &mut self.history,
            accumulators: &mut self.accumulators,
            processor: Processor::this(),
            observer,
            frames: core::array::from_fn(|_| Default::default()),
            keys: job.game.earlier.clone(),
            iteration: 0,
            deepest: 0,
            no_mate_within: 0,
            nodes: 0,
            table_hits: u64::from(job.known_score.is_some()),
            told: 0,
            next_poll: node_limit.min(POLL_NODES),
            node_limit,
            stopped: false,
        };
        let mut moves = search.survey_root();
        if moves.is_empty() {
            let score = if job.game.position.in_check() { mated_at(0) } else { 0 };
            return search.report(&RootMove { line: Vec::new(), score, depth: 0, nodes: 0 }, 1);
        }
        let lines = job.limits.lines.max(handicap.map_or(1, Handicap::lines)).min(moves.len());
        let finished = search.deepen(&mut moves, lines);
        // Several lines stand or fall together, so an unfinished iteration changes none of them.
        let whole = finished.first().filter(|_| job.limits.lines > 1);
        let chosen = handicap.filter(|handicap| handicap.lines() > 1).and_then(|handicap| {
            let dice = job.game.position.key ^ job.limits.seed << 32;
            let error = |root: &RootMove| {
                let is_plain =
                    is_decisive(root.score) || job.game.position.after(root.line[0]).is_stalemate();
                i32::from(!is_plain) * handicap.error(dice, root.line[0])
            };
            finished.iter().max_by_key(|root| root.score + error(root))
        });
        search.report(chosen.or(whole).unwrap_or(&moves[0]), 1)
    }
}

impl Search<'_, '_> {
    /// The moves to try, best first at a glance, so that no search is too short to give a fair one.
    fn survey_root(&mut self) -> Vec<RootMove> {
        let (position, mut moves) = (&self.job.game.position, self.job.root_moves.clone());
        let context = &self.context(position, 0);
        let evaluation = self.evaluate(position, 0);
        self.frames[0].standing = Some(evaluation).filter(|_| !position.in_check());
        let hash_move = self.table.probe(position.key, 0).map(|entry| entry.best);
        let mates = |chosen| {
            let next = position.after(chosen);
            next.in_check() && !next.board.generate_moves(|_| true)
        };
        moves.sort_by_cached_key(|&chosen| {
            let (sound, victim) = (position.gains(chosen, 0), position.victim(chosen));
            let history = self.history.of_quiet(position, context, chosen);
            let goes_on = !position.after(chosen).is_stalemate();
            Reverse((mates(chosen), goes_on, hash_move == Some(chosen), sound, victim, history))
        });
        let score = |chosen| if mates(chosen) { MATE - 1 } else { evaluation };
        let root =
            |chosen| RootMove { line: vec![chosen], score: score(chosen), depth: 0, nodes: 0 };
        moves.into_iter().map(root).collect()
    }

    /// Runs iterations, and returns the best lines of the last one that was finished.
    fn deepen(&mut self, moves: &mut [RootMove], lines: usize) -> Vec<RootMove> {
        let limits = &self.job.limits;
        let last =
            limits.depth.map_or(LAST_ITERATION, |depth| i32::from(depth).clamp(1, LAST_ITERATION));
        let (mut finished, mut held, mut next_try) = (Vec::new(), 0, 0);
        while self.iteration < last {
            (self.iteration, self.deepest) = (self.iteration + 1, 0);
            let (best, score) = (moves[0].line[0], moves[0].score);
            for place in 0..lines {
                self.aspire(&mut moves[place..]);
                if self.stopped {
                    return finished;
                }
            }
            moves[..lines].sort_by_key(|root| Reverse(root.score));
            let is_solved = self.observer.is_some() && self.consult_solver(moves, &mut next_try);
            finished = moves[..lines].to_vec();
            if self.observer.is_none() {
                continue;
            }
            for (place, root) in (1..).zip(finished.iter().take(limits.lines.max(1))) {
                let report = self.report(root, place);
                self.observer.iter_mut().for_each(|observer| observer.iteration(&report));
            }
            held = if moves[0].line[0] == best { held + 1 } else { 0 };
            let mate = Score(moves[0].score).mate_in().zip(limits.mate);
            let is_refuted = limits.mate.is_some_and(|wanted| self.no_mate_within >= wanted);
            if is_solved
                || is_refuted && self.iteration >= AFTER_NO_MATE
                || mate.is_some_and(|(found, wanted)| (1..=wanted.into()).contains(&found))
                || self.has_spent_enough(moves, held, score - moves[0].score)
            {
                break;
            }
        }
        finished
    }

    /// Gives the exact solver its turn, and says whether it has put a mate first among `moves`.
    ///
    /// Asked for a mate, it takes turns with the search, which finds a long one far sooner but can
    /// prove nothing. In ordinary play it looks once, for a mate in two that pruning has hidden.
    fn consult_solver(&mut self, moves: &mut [RootMove], next_try: &mut u64) -> bool {
        let limits = &self.job.limits;
        let is_due = self.iteration == SOLVER_ITERATION && moves[0].score < MATE - 3;
        let (wanted, budget) = match limits.mate {
            Some(wanted) if self.iteration == LAST_ITERATION => (wanted, u64::MAX),
            Some(wanted) if self.nodes >= *next_try => (wanted, (self.nodes / 2).max(SOLVER_NODES)),
            None if is_due && limits.elo.is_none() && limits.lines <= 1 => (2, SOLVER_NODES),
            _ => return false,
        };
        let firsts = Vec::from_iter(moves.iter().map(|root| root.line[0]));
        let line = self.solve(&firsts, wanted, budget);
        *next_try = 2 * self.nodes;
        let Some(line) = line else { return false };
        let index = firsts.iter().position(|&first| first == line[0]).expect("it is one of them");
        moves[..=index].rotate_right(1);
        let score = MATE - 1 - 2 * i32::from(self.no_mate_within);
        moves[0] = RootMove { line, score, depth: self.iteration, nodes: moves[0].nodes };
        true
    }

    /// Finds the best of `moves`, in a window around its last score that opens on the side that fails.
    fn aspire(&mut self, moves: &mut [RootMove]) {
        let last = moves[0].score;
        let mut width = if self.iteration >= 4 {
            knob(Knob::Aspiration) + last * last / 16_384
        } else {
            2 * INFINITE
        };
        let (mut alpha, mut beta, mut depth) = (last - width, last + width, self.iteration);
        while !self.stopped {
            let score = self.search_root(moves, depth, alpha.max(-INFINITE), beta.min(INFINITE));
            if score <= alpha {
                (alpha, beta, depth) = (score - width, alpha.midpoint(beta) + 1, self.iteration);
            } else if score >= beta {
                (beta, depth) = (score + width, (depth - 1).max(self.iteration - 3).max(1));
            } else {
                return;
            }
            width += width / 2;
        }
    }

    /// Each move that raises alpha goes to the front, so an unfinished iteration is not wasted.
    fn search_root(&mut self, moves: &mut [RootMove], depth: i32, alpha: i32, beta: i32) -> i32 {
        let (position, standing) = (&self.job.game.position, self.frames[0].standing);
        let (entry, cuts, improving, principal) = (None, false, true, true);
        let context = &self.context(position, 0);
        let mut node = Node {
            position,
            ply: 0,
            depth,
            alpha,
            beta,
            cuts,
            entry,
            standing,
            doubt: 0,
            context,
            improving,
            principal,
            seen: 0,
        };
        let mut best_score = -INFINITE;
        for index in 0..moves.len() {
            let (chosen, nodes) = (moves[index].line[0], self.nodes);
            let history =
                position.is_quiet(chosen).then(|| self.history.of_quiet(position, context, chosen));
            node.seen += 1;
            let score = self.search_move::<true>(&node, chosen, 0, history);
            let root = &mut moves[index];
            root.nodes += self.nodes - nodes;
            if self.stopped {
                break;
            }
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, root.score, root.depth) = (score, score, self.iteration);
                root.line.truncate(1);
                root.line.extend(self.frames[1].line.iter().rev());
                moves[..=index].rotate_right(1);
                if score >= beta {
                    break;
                }
            }
        }
        best_score
    }

    /// Whether to start no further iteration. The best move has `held` for that many, and its score
    /// has just dropped by `fall`.
    fn has_spent_enough(&self, moves: &[RootMove], held: i32, fall: i32) -> bool {
        let Some((time, used)) = self.job.limits.time.zip(self.clock()) else { return false };
        if time.target >= time.limit {
            return used >= time.limit;
        }
        let share = moves[0].nodes as f64 / self.nodes as f64;
        let unrest = [1.6, 1.25, 1.1, 1.0, 0.9, 0.85][held.min(5) as usize];
        let worry = 1.0 + f64::from(fall.clamp(-20, 60)) / 120.0;
        let sure = moves.len() == 1 || is_decisive(moves[0].score) && held >= 12;
        sure || used >= time.target.mul_f64((2.1 - 1.5 * share) * unrest * worry)
    }

    fn report(&mut self, root: &RootMove, place: usize) -> Report {
        Report {
            line: root.line.iter().map(|chosen| chosen.unpack()).collect(),
            score: Score(
                self.job.known_score.filter(|_| !is_decisive(root.score)).unwrap_or(root.score),
            ),
            place,
            depth: root.depth as u8,
            deepest: (self.deepest as u8).max(root.depth as u8),
            nodes: self.tell_nodes(),
            fullness: self.table.fullness() as u16,
            no_mate_within: self.no_mate_within,
            table_hits: self.table_hits,
        }
    }
}
