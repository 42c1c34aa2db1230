//! Choosing a move: iterative deepening, and spending a budget.

use super::knobs::Knob;
use super::limits::{
    CARELESS_SHARE, FINISHING_SHARE, FIRST_FORCE, LONE_PAWN_PRICE, Limits, PIECE_PRICE, POLL_PRICE,
};
use super::survey::Prospect;
use crate::Engine;
use crate::board::types::{Move, Origin, Side, Square};
use crate::score::{
    INFINITE, Score, below, is_far_ahead, is_far_behind, is_loss, is_win, mated_at,
};

/// A search asks its observer whether to stop once in this many nodes.
pub const POLL_NODES: u8 = 32;

/// Pieces, kings included, in an ending that always gets its full time.
const FEW_PIECES: u8 = 4;
/// With this many the game is in its opening.
const OPENING_PIECES: u8 = 28;

/// What a search has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    /// The move to play, unless there is no legal one.
    pub best: Option<Move>,
    /// Its score.
    pub score: Score,
    /// The iteration that chose it, or 0 if it was not searched for.
    pub depth: u8,
    /// The positions entered so far.
    pub nodes: u32,
}

/// Watches a search, and can stop it. `()` is an observer that does nothing.
pub trait Observer {
    /// Whether to call [`Observer::line_move`]. Leaving it off saves the code that finds the line.
    const WANTS_LINE: bool = false;

    /// Whether the book is in memory. If not, [`Observer::look_up`] is asked instead.
    #[doc(hidden)]
    const HOLDS_BOOK: bool = true;

    /// Gives the clue its page of the book. It may use [`Engine::IDLE_BYTES`].
    #[doc(hidden)]
    fn look_up(&mut self, _clue: &crate::Clue) -> Option<[u8; 2]> {
        None
    }

    /// Whether to call [`Observer::worked`].
    #[doc(hidden)]
    const COUNTS_WORK: bool = false;

    /// Told every [`POLL_NODES`] nodes what they cost, in about thousands of 6502 cycles.
    #[doc(hidden)]
    fn worked(&mut self, _work: u16) {}

    /// Whether to call [`Observer::exchange`].
    #[doc(hidden)]
    const HAS_TABLE: bool = false;

    /// Lets an observer keep a larger hash table behind the engine's. Before `entry` is used it may
    /// be replaced with what is kept for `key`, and once it `is_written` it may be kept.
    #[doc(hidden)]
    fn exchange(&mut self, _key: [u8; 3], _entry: &mut [u8; 8], _is_written: bool) {}

    /// Asked every [`POLL_NODES`] nodes. A search that is stopped still gives a legal move.
    fn should_stop(&mut self, _nodes: u32) -> bool {
        false
    }

    /// Whether the search may choose this move. If it may choose none, it reports none.
    fn allows(&mut self, _root_move: Move) -> bool {
        true
    }

    /// Given each move of the expected line, in order, just before [`Observer::iteration`].
    fn line_move(&mut self, _next: Move) {}

    /// Shown each position that quiescence evaluates: how far that lies above alpha, whose move it
    /// is, and a bitboard for each of White's roles and then Black's.
    #[cfg(feature = "tune")]
    fn leaf(&mut self, _lead: i16, _mover: crate::Color, _boards: impl FnOnce() -> [u64; 12]) {}

    /// Told of each finished iteration.
    fn iteration(&mut self, _report: &Report) {}
}

impl Observer for () {}

/// The scalars of a search.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Effort {
    /// Nodes until the next poll.
    countdown: u8,
    pub stopped: bool,
    /// What the last probe found.
    pub stored_score: i16,
    pub stored_depth: u8,
    /// Work since the last poll, besides the nodes' own.
    charged: u8,

    /// Whether the move in hand is a check that gives up material.
    pub sacrifices: bool,
    /// The move to play if the search stopped now. It is always legal.
    pub best_origin: Origin,
    pub best_to: Square,
    pub(super) score: i16,
    /// The iteration under way, and the one that chose the best move.
    pub(super) iteration: u8,
    pub(super) depth: u8,
    /// Root moves with a worse prospect are not searched.
    pub(super) least_prospect: Prospect,
    /// A root move that is known to draw, unless its square is a marker.
    pub(super) draw_origin: Origin,
    pub(super) draw_to: Square,
    /// As in `Limits`.
    share: u16,
    last_share: u8,
    /// The shares that are spent, and the work towards the next.
    spent: u8,
    work: u16,

    unrest: u8,
    /// The nodes that will have been entered at the next poll.
    nodes: u32,
    node_limit: u32,
    stride: u8,
}

impl Effort {
    pub const fn new() -> Self {
        Self {
            countdown: 0,
            stopped: false,
            stored_score: 0,
            stored_depth: 0,

            sacrifices: false,
            best_origin: Origin(0),
            best_to: Square(0),
            score: 0,
            iteration: 0,
            depth: 0,
            least_prospect: Prospect::Loss,
            draw_origin: Origin(0),
            draw_to: Square(0),
            share: 0,
            last_share: 0,
            spent: 0,
            work: 0,
            charged: 0,
            unrest: 0,
            nodes: 0,
            node_limit: 0,
            stride: 0,
        }
    }

    /// Readies a search. Clearing the whole struct would keep its hot bytes out of zero page.
    #[inline(always)]
    pub(super) fn begin(&mut self, limits: Limits) {
        self.stopped = false;
        self.charged = 0;
        self.iteration = 0;
        self.share = limits.share;
        self.last_share = limits.last_share;
        self.spent = 0;
        self.work = 0;
        self.unrest = 0;
        self.nodes = 0;
        self.node_limit = limits.nodes;
        self.stride = limits.stride;
        self.wind_up();
    }

    /// Whether the limits allow under about a thousand nodes.
    #[inline(always)]
    fn is_small(&self) -> bool {
        self.share.wrapping_sub(1) < 192 || self.node_limit >> 10 == 0
    }

    #[inline(always)]
    pub(super) fn nodes_so_far(&self) -> u32 {
        self.nodes - u32::from(self.countdown)
    }

    /// See [`Limits::alert`].
    #[inline(always)]
    pub(super) fn is_alert(&self) -> bool {
        self.stride != POLL_NODES
    }

    /// Adds to the work done.
    #[inline(always)]
    pub fn charge(&mut self, price: u8) {
        self.charged = self.charged.saturating_add(price);
    }

    /// Sets the next poll, or stops at the node limit.
    #[inline(never)]
    fn wind_up(&mut self) {
        let left = self.node_limit - self.nodes;
        self.countdown = if left < self.stride.into() { left as u8 } else { self.stride };
        self.nodes += u32::from(self.countdown);
        if self.countdown == 0 {
            self.stopped = true;
        }
    }
}

impl Engine {
    /// Chooses a move. The position is the same afterwards.
    ///
    /// The same searches since a [`Engine::reset`] give the same reports on every machine.
    // A game has one call, and there its limits and its report need not pass through memory.
    #[cfg_attr(target_arch = "avr", inline(always))]
    pub fn search<O: Observer>(&mut self, limits: Limits, observer: &mut O) -> Report {
        self.effort.begin(limits);
        self.position.list_pieces();
        if self.consult_book(observer) {
            (self.effort.depth, self.effort.score) = (0, 0);
            return self.report();
        }
        self.table.grow_older();
        let moves = self.survey_root(observer);
        if moves == 0 {
            let score = Score(if self.in_check() { mated_at(0) } else { 0 });
            return Report { best: None, score, depth: 0, nodes: 0 };
        }
        let (effort, position) = (&mut self.effort, &self.position);
        if effort.share == CARELESS_SHARE
            && is_far_ahead(effort.score)
            && position.force[position.us.other()] == 0
        {
            effort.share = FINISHING_SHARE;
        }
        let mates = is_win(self.effort.score);
        loop {
            self.effort.iteration += 1;
            if self.effort.iteration == 2 && !self.effort.is_small() {
                self.effort.iteration = self.knob(Knob::SecondDepth).min(limits.depth).max(2);
            }
            if mates {
                self.count_node(observer);
            } else {
                self.deepen(observer);
                if self.effort.stopped {
                    break;
                }
            }
            if O::WANTS_LINE {
                self.tell_line(observer);
            }
            observer.iteration(&self.report());
            let (enough, unrest) = (moves == 1 || self.has_spent_enough(), self.knob(Knob::Unrest));
            let effort = &mut self.effort;
            if mates || effort.iteration >= limits.depth || effort.last_share != 0 && enough {
                break;
            }
            effort.unrest >>= 1;
            // With few pieces a move that has held says little, and least in the two hard wins.
            if self.position.pieces() <= FEW_PIECES && !is_win(effort.score) {
                let (force, us) = (&self.position.force, self.position.us);
                let is_hard = force[us] == 6 || force[us.other()] == 5;
                effort.unrest = if is_hard { 3 * unrest } else { unrest };
            }
        }
        self.settle_for_a_draw();
        self.report()
    }

    /// Whether to start no further iteration. Work is saved where it is least likely to change the
    /// result: in the opening, and once the game is decided.
    #[inline(always)]
    fn has_spent_enough(&self) -> bool {
        let (effort, pieces) = (&self.effort, self.position.pieces());
        let mut limit = self.knob(Knob::SpentToDeepen) + effort.unrest;
        if pieces >= OPENING_PIECES {
            limit -= limit >> 2;
        }
        if pieces > FEW_PIECES && (is_far_ahead(effort.score) || is_far_behind(effort.score)) {
            limit >>= 2;
        }
        effort.spent >= limit
    }

    /// The work of the last search at a level: roughly thousands of 6502 cycles.
    #[cfg(feature = "tune")]
    pub fn work_done(&self) -> u64 {
        let effort = &self.effort;
        let shares = u64::from(effort.spent) * u64::from(effort.share);
        shares + u64::from(effort.work) + u64::from(POLL_PRICE)
    }

    #[inline(never)]
    fn report(&self) -> Report {
        let effort = &self.effort;
        Report {
            best: Some(self.position.export(effort.best_origin, effort.best_to)),
            score: Score(effort.score),
            depth: effort.depth,
            nodes: effort.nodes_so_far(),
        }
    }

    /// Runs one iteration, in a window around the last score that opens on the side that fails.
    fn deepen<O: Observer>(&mut self, observer: &mut O) {
        let last = self.effort.score;
        let (mut alpha, mut beta) = (-INFINITE, INFINITE);
        if self.effort.iteration != 1 && !is_win(last) && !is_loss(last) {
            let width = i16::from(self.knob(Knob::Aspiration)) + 1;
            (alpha, beta) = (last - width, last + width);
        }
        let mut failures = 0u8;
        loop {
            self.nodes.alpha.set(0, alpha);
            self.nodes.beta.set(0, beta);
            self.nodes.depth[0] = self.effort.iteration;
            let score = self.search_node(observer);
            if self.effort.stopped || below(alpha, score) && below(score, beta) {
                return;
            }
            failures += 1;
            let opens = failures > 2 || is_win(score) || is_loss(score);
            let widening = i16::from(self.knob(Knob::Widening).wrapping_mul(failures)) + 1;
            if below(score, beta) {
                alpha = if opens { -INFINITE } else { score - widening };
                if failures == 1 {
                    self.effort.unrest += self.knob(Knob::Unrest);
                }
            } else {
                beta = if opens { INFINITE } else { score + widening };
            }
        }
    }

    /// Adopts the root's best move so far, so that an unfinished iteration is not wasted.
    #[cold]
    #[inline(never)]
    pub(crate) fn note_root_move(&mut self) {
        let (unrest, limit) = (self.knob(Knob::Unrest), self.knob(Knob::SpentToGoOn));
        let effort = &mut self.effort;
        let (origin, to) = (self.nodes.best_origin[0], self.nodes.best_to[0]);
        if (origin != effort.best_origin || to != effort.best_to) && effort.unrest < 2 * unrest {
            effort.unrest += unrest;
        }
        effort.best_origin = origin;
        effort.best_to = to;
        effort.score = self.nodes.best.get(0);
        effort.depth = effort.iteration;
        effort.stopped |= effort.spent >= limit + 2 * effort.unrest;
    }

    #[inline(always)]
    pub(crate) fn is_allowed<O: Observer>(&self, observer: &mut O) -> bool {
        observer.allows(self.position.export(self.position.origin, self.position.to))
    }

    /// Whether level 1 fails to see the root move in hand: one in four, chosen by the seed.
    #[inline(always)]
    pub(super) fn overlooks(&self) -> bool {
        let position = &self.position;
        if self.effort.share != CARELESS_SHARE || self.nodes.tried[0] == 0 {
            return false;
        }
        let [low, high] = self.seed.to_le_bytes();
        let mut dice = (self.key()[0] ^ low).wrapping_add(position.to.0);
        dice = (dice ^ dice >> 3 ^ high).wrapping_add(position.from.0);
        (dice ^ dice >> 2 ^ dice >> 4) & 3 == 0
    }

    #[inline(always)]
    pub(crate) fn count_node<O: Observer>(&mut self, observer: &mut O) {
        self.effort.countdown -= 1;
        if self.effort.countdown == 0 {
            self.poll(observer);
        }
    }

    #[cold]
    #[inline(never)]
    fn poll<O: Observer>(&mut self, observer: &mut O) {
        let position = &self.position;
        let effort = &mut self.effort;
        effort.stopped |= observer.should_stop(effort.nodes);
        if (O::COUNTS_WORK || effort.share != 0) && (effort.nodes as u8).is_multiple_of(POLL_NODES)
        {
            // A node costs less with fewer pieces on the board, so a level searches more of them.
            let pieces = position.pieces();
            let mut work = u16::from(POLL_PRICE + PIECE_PRICE * pieces) + u16::from(effort.charged);
            // Where both sides have promoted, every node has many captures to weigh.
            let force = position.force[Side::WHITE].min(position.force[Side::BLACK]);
            work += u16::from(force.saturating_sub(FIRST_FORCE)) << 1;
            if position.is_lone_pawn() {
                work += LONE_PAWN_PRICE;
            }
            effort.charged = 0;
            if O::COUNTS_WORK {
                observer.worked(work);
            }
            effort.work = effort.work.wrapping_add(work);
            while effort.share != 0 && effort.work >= effort.share {
                effort.work -= effort.share;
                effort.spent += 1;
                if effort.spent == effort.last_share {
                    effort.stopped = true;
                    break;
                }
            }
        }
        effort.wind_up();
    }

    /// Follows the hash table from the best move, for as long as its moves are legal and new.
    fn tell_line<O: Observer>(&mut self, observer: &mut O) {
        self.position.hold(self.effort.best_origin, self.effort.best_to);
        while self.position.ply < self.effort.iteration
            && self.position.is_pseudo_legal()
            && self.position.is_safe()
        {
            let position = &mut self.position;
            observer.line_move(position.export(position.origin, position.to));
            position.make();
            position.update_key();
            if position.repetitions() != 0
                || position.clock[position.ply] >= crate::board::state::FIFTY_MOVES
            {
                break;
            }
            self.exchange(observer, false);
            self.probe();
            let ply = self.position.ply;
            self.position.hold(self.picker.hash_origin[ply], self.picker.hash_to[ply]);
        }
        while self.position.ply != 0 {
            self.position.unmake();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_poll_keeps_a_stop() {
        let mut engine = Engine::new();
        engine.new_game();
        engine.effort.begin(Limits::NONE);
        engine.effort.stopped = true;
        engine.poll(&mut ());
        assert!(engine.effort.stopped);
    }
}
