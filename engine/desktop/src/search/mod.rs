//! The search: a job that all threads share, and a worker for each.

mod history;
pub(crate) mod knobs;
mod node;
mod picker;
mod quiesce;
mod root;
mod selective;
mod solver;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU64};
use core::time::Duration;

use history::{Context, History, Played};

use crate::ending::{is_book_draw, is_drawn};
use crate::nnue::Accumulators;
use crate::position::{Packed, Position};
use crate::processor::Processor;
use crate::score::{MAX_PLY, MOST_EVALUATED, mated_at};
use crate::table::Table;
use crate::tablebase::{Advice, Tablebases};
use crate::threats::Threats;
use crate::{Engine, Evaluation, Game, Limits, Observer};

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
    /// The legal moves that the limits and the tablebases allow.
    root_moves: Vec<Packed>,
    /// The root's score by the tablebases. If there is one, the search does not probe them.
    known_score: Option<i32>,
    tablebases: Option<Arc<Tablebases>>,
    #[cfg(not(target_arch = "wasm32"))]
    started: std::time::Instant,
    stopped: AtomicBool,
    /// The nodes that the threads have told of.
    nodes: AtomicU64,
}

impl Job {
    pub fn new(game: &Game, limits: &Limits, engine: &Engine) -> Self {
        #[cfg(not(target_arch = "wasm32"))]
        let started = std::time::Instant::now();
        let mut root_moves = game.position.legal_moves();
        if root_moves.iter().any(|legal| limits.root_moves.contains(&legal.unpack())) {
            root_moves.retain(|legal| limits.root_moves.contains(&legal.unpack()));
        }
        // A weakened engine does without them, and the solver must try every move.
        let is_full = limits.elo.is_none() && limits.mate.is_none();
        let tablebases = engine.tablebases.clone().filter(|_| is_full);
        let advice = tablebases.as_ref().and_then(|tables| tables.advise(game, &root_moves));
        let known_score = advice.as_ref().map(|advice| advice.score);
        Self {
            game: game.clone(),
            limits: limits.clone(),
            evaluation: engine.evaluation.clone(),
            table: engine.table.clone(),
            root_moves: advice.map_or(root_moves, |Advice { moves, .. }| moves),
            known_score,
            tablebases: tablebases.filter(|_| known_score.is_none()),
            #[cfg(not(target_arch = "wasm32"))]
            started,
            stopped: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
        }
    }

    #[cfg(not(target_arch = "wasm32"))]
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
        Self {
            history: History::new(),
            accumulators: Accumulators::new(MAX_PLY, Processor::this()),
        }
    }

    pub fn forget(&mut self) {
        *self = Self::new();
    }
}

/// The state of the node at one ply.
#[derive(Clone, Default)]
struct Frame {
    /// The corrected evaluation, unless the side to move is in check.
    standing: Option<i32>,
    /// The move being searched.
    played: Played,
    /// Its place in the history of quiet moves, if it is one.
    slot: Option<usize>,
    /// The plies by which it is reduced.
    reduction: i32,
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
    processor: Processor,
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
    table_hits: u64,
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
        let news = self.nodes - core::mem::replace(&mut self.told, self.nodes);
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
        #[cfg(not(target_arch = "wasm32"))]
        let elapsed = self.job.started.elapsed();
        #[cfg(target_arch = "wasm32")]
        let elapsed = Duration::ZERO;
        self.observer.as_ref()?.clock(elapsed)
    }

    /// Makes a legal move, and returns the position after it. [`Self::leave`] takes it back.
    #[inline(always)]
    fn enter(&mut self, position: &Position, ply: usize, chosen: Packed) -> Position {
        let change = position.change(chosen);
        let next = position.after_change(chosen, &change);
        self.accumulators.enter(ply + 1, Some(change));
        self.descend([position, &next], ply, Played::new(position, chosen));
        next
    }

    /// What a move and a pass have in common.
    #[inline(always)]
    fn descend(&mut self, [position, next]: [&Position; 2], ply: usize, played: Played) {
        self.table.prefetch(next.key);
        let frame = &mut self.frames[ply];
        (frame.played, frame.slot, frame.reduction) = (played, None, 0);
        self.keys.push(position.key);
        self.count_node();
    }

    #[inline]
    fn leave(&mut self) {
        self.keys.pop();
    }

    /// The score of a position that the rules have ended, or that lies too deep to search.
    #[inline(always)]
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

    #[inline(always)]
    fn evaluate(&mut self, position: &Position, ply: usize) -> i32 {
        self.job.evaluation.at(position, self.accumulators, ply)
    }

    /// An evaluation, faded as the fifty-move rule nears, and corrected by what searches have found.
    #[inline(always)]
    fn correct(&self, position: &Position, ply: usize, evaluation: i32) -> i32 {
        let faded = evaluation * (256 - i32::from(position.board.halfmove_clock())) / 256;
        if is_book_draw(&position.board, evaluation) {
            return faded;
        }
        let correction = self.history.correction(position, self.before(ply));
        (faded + correction).clamp(-MOST_EVALUATED, MOST_EVALUATED)
    }

    /// The moves of one, two and four plies ago.
    #[inline(always)]
    fn before(&self, ply: usize) -> [Played; 3] {
        let played = |back| ply.checked_sub(back).map_or(Played::NONE, |it| self.frames[it].played);
        [played(1), played(2), played(4)]
    }

    #[inline(always)]
    fn context(&self, position: &Position, ply: usize) -> Context {
        Context { before: self.before(ply), threats: Threats::of(position) }
    }

    /// Makes this ply's line `first`, and then the next ply's line.
    fn extend_line(&mut self, ply: usize, first: Packed) {
        let (frames, later) = self.frames.split_at_mut(ply + 1);
        frames[ply].line.clone_from(&later[0].line);
        frames[ply].line.push(first);
    }
}
