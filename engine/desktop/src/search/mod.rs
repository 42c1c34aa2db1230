//! The search: a job that all threads share, and a worker for each.

mod history;
mod node;
mod picker;
mod quiesce;
mod root;
mod selective;
mod solver;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use history::{History, Played};

use crate::ending::{is_book_draw, is_drawn};
use crate::nnue::Accumulators;
use crate::position::{Packed, Position};
use crate::score::{MAX_PLY, MOST_EVALUATED, mated_at};
use crate::table::Table;
use crate::{Evaluation, Game, Limits, Observer};

/// A thread looks at the clock, the observer and the other threads once in this many nodes.
const POLL_NODES: u64 = 1024;
/// Plies without a capture or pawn move that draw the game.
const FIFTY_MOVES: u8 = 100;

/// One search.
pub(crate) struct Job {
    game: Game,
    limits: Limits,
    evaluation: Evaluation,
    table: Arc<Table>,
    started: Instant,
    stopped: AtomicBool,
    /// The nodes that the threads have told of.
    nodes: AtomicU64,
}

impl Job {
    pub fn new(game: &Game, limits: &Limits, evaluation: &Evaluation, table: &Arc<Table>) -> Self {
        Self {
            game: game.clone(),
            limits: limits.clone(),
            evaluation: evaluation.clone(),
            table: table.clone(),
            started: Instant::now(),
            stopped: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
        }
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

/// What one thread keeps from search to search.
pub(crate) struct Worker {
    history: History,
    accumulators: Accumulators,
}

impl Worker {
    pub fn new() -> Self {
        Self { history: History::new(), accumulators: Accumulators::new(MAX_PLY) }
    }

    pub fn forget(&mut self) {
        self.history = History::new();
    }
}

/// The state of the node at one ply.
#[derive(Clone, Default)]
struct Frame {
    /// The corrected evaluation, unless the side to move is in check.
    standing: Option<i32>,
    /// The move being searched.
    played: Played,
    /// The last quiet move that gave a cutoff at this ply.
    killer: Packed,
    /// The move that a search for singularity leaves out.
    excluded: Packed,
    /// The cutoffs at this ply since the node two plies up began.
    cutoffs: u32,
    /// The best line from here, last move first.
    line: Vec<Packed>,
}

/// One thread's part in a job.
struct Search<'a, 'b> {
    job: &'a Job,
    table: &'a Table,
    history: &'a mut History,
    accumulators: &'a mut Accumulators,
    /// Only the main thread has one.
    observer: Option<&'a mut (dyn Observer + 'b)>,
    frames: [Frame; MAX_PLY + 3],
    /// The keys of the game's earlier positions, then of each ply before this one.
    keys: Vec<u64>,
    iteration: i32,
    deepest: usize,
    /// The solver has shown that there is no mate in this many moves.
    no_mate_within: u8,
    nodes: u64,
    /// The nodes that the job has been told of.
    told: u64,
    next_poll: u64,
    node_limit: u64,
    /// Once this is set, scores mean nothing.
    stopped: bool,
}

impl Search<'_, '_> {
    #[inline]
    fn count_node(&mut self) {
        self.nodes += u64::from(!self.stopped);
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// Tells the job of this thread's nodes, and returns those of all threads.
    fn tell_nodes(&mut self) -> u64 {
        let news = self.nodes - std::mem::replace(&mut self.told, self.nodes);
        self.job.nodes.fetch_add(news, Relaxed) + news
    }

    #[cold]
    fn poll(&mut self) {
        let nodes = self.tell_nodes();
        let left = self.node_limit.saturating_sub(nodes);
        self.next_poll = self.nodes + left.min(POLL_NODES);
        let out_of_time =
            self.job.limits.time.zip(self.clock()).is_some_and(|(t, used)| used >= t.limit);
        self.stopped |= left == 0
            || out_of_time
            || self.job.stopped.load(Relaxed)
            || self.observer.as_mut().is_some_and(|observer| observer.should_stop(nodes));
    }

    fn clock(&self) -> Option<Duration> {
        self.observer.as_ref()?.clock(self.job.started.elapsed())
    }

    /// Makes a legal move, and returns the position after it. [`Self::leave`] takes it back.
    #[inline(always)]
    fn enter(&mut self, position: &Position, ply: usize, chosen: Packed) -> Position {
        let change = position.change(chosen);
        let next = position.after_change(chosen, &change);
        self.table.prefetch(next.key);
        self.accumulators.enter(ply + 1, Some(change));
        self.frames[ply].played = Played::new(position, chosen);
        self.keys.push(position.key);
        self.count_node();
        next
    }

    #[inline]
    fn leave(&mut self) {
        self.keys.pop();
    }

    /// The score of a position that the rules have ended, or that lies too deep to search.
    #[inline]
    fn verdict(&mut self, position: &Position, ply: usize) -> Option<i32> {
        let clock = position.board.halfmove_clock();
        if clock >= FIFTY_MOVES {
            let mated = position.in_check() && !position.board.generate_moves(|_| true);
            return Some(if mated { mated_at(ply) } else { 0 });
        }
        // One repetition is enough within the search. Before the root it takes two.
        let mut seen = false;
        for back in (4..=usize::from(clock).min(self.keys.len())).step_by(2) {
            if self.keys[self.keys.len() - back] == position.key {
                if back < ply || seen {
                    return Some(0);
                }
                seen = true;
            }
        }
        // A node that is settled by its evaluation would not find that it has no move.
        let may_be_stuck = ply == 1 || !position.has_officers();
        if is_drawn(&position.board) || may_be_stuck && position.is_stalemate() {
            return Some(0);
        }
        (ply >= MAX_PLY).then(|| self.evaluate(position, ply))
    }

    #[inline]
    fn evaluate(&mut self, position: &Position, ply: usize) -> i32 {
        self.job.evaluation.at(position, self.accumulators, ply)
    }

    /// An evaluation, faded as the fifty-move rule nears, and corrected by what searches have found.
    #[inline]
    fn correct(&self, position: &Position, ply: usize, evaluation: i32) -> i32 {
        let faded = evaluation * (256 - i32::from(position.board.halfmove_clock())) / 256;
        if is_book_draw(&position.board, evaluation) {
            return faded;
        }
        let correction = self.history.correction(position, self.before(ply));
        (faded + correction).clamp(-MOST_EVALUATED, MOST_EVALUATED)
    }

    /// The last move and the one before it.
    #[inline]
    fn before(&self, ply: usize) -> [Played; 2] {
        [1, 2].map(|back| ply.checked_sub(back).map_or(Played::NONE, |ply| self.frames[ply].played))
    }

    /// Makes this ply's line `first`, and then the next ply's line.
    fn extend_line(&mut self, ply: usize, first: Packed) {
        let (frames, later) = self.frames.split_at_mut(ply + 1);
        frames[ply].line.clone_from(&later[0].line);
        frames[ply].line.push(first);
    }
}
