//! The order of moves: each stage runs only if the ones before it gave no cutoff.

use super::correction::drift;
use super::knobs::Knob;
use super::limits::QUIETS_PRICE;
use crate::board::captures::CAPTURE_RANK;
use crate::board::geometry::{OFFSETS, REACH, by_role, from_middle};
use crate::board::movegen::MOST_PUSHED;
use crate::board::types::{Origin, Piece, Role, Side, Square};
use crate::column::{Column, PerPly};
use crate::{Engine, MAX_PLY};

/// A node that finds the arena filled this far is a leaf.
pub(crate) const ARENA_FULL: u8 = 208;
/// No piece's quiet moves are pushed from here on: they might not fit.
const NO_ROOM: u8 = u8::MAX - MOST_PUSHED;
/// A node stops generating once it holds this many moves, so that its children have room.
const BATCH: u8 = 48;

/// Where a node's moves come from next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    HashMove,
    Generate,
    Captures,
    /// The killer has been handed out.
    Killer,
    /// The counter move has been handed out.
    Counter,
    Quiets,
}

/// What the picker knows of each ply, and what it has learned about quiet moves.
#[derive(Clone)]
pub(crate) struct Picker {
    pub stage: PerPly<Stage>,
    /// The next slot whose quiet moves are to be pushed.
    pub cursor: PerPly<u8>,
    /// Where the ply's moves start in the arena.
    pub base: PerPly<u8>,

    pub hash_origin: PerPly<Origin>,
    pub hash_to: PerPly<Square>,
    /// The last quiet move that gave a cutoff at each ply.
    killer_origin: PerPly<Origin>,
    killer_to: PerPly<Square>,
    /// The counter move that each ply was offered.
    offered_origin: PerPly<Origin>,
    offered_to: PerPly<Square>,
    /// The last quiet move that refuted a move to each square, by `sided` square.
    counter_origin: Column<Origin, 128>,
    counter_to: Column<Square, 128>,

    /// Where the move that refuted a pass went, and so perhaps a piece that should flee.
    pub threat: PerPly<Square>,
    /// How often, out of 256, a quiet move has lately given a cutoff: by role and square.
    /// Black's rates fill the gaps in White's 0x88 board.
    history: [[u8; 128]; 6],
}

/// A square for White, and its unused 0x88 neighbour for Black.
#[inline(always)]
fn sided(square: Square, side: Side) -> u8 {
    square.0 | side.0 & Side::WHITE.0
}

/// Where each piece's rates start in `history`: the low bytes, and the high ones.
static HISTORY_AT: [Column<u8, { Piece::CODES }>; 2] = {
    let mut low = by_role([0, 128, 0, 128, 0, 128]);
    let mut piece = Side::BLACK.0 as usize;
    while piece < Piece::CODES {
        low.0[piece] |= 8;
        piece += 1;
    }
    [low, by_role([0, 0, 1, 1, 2, 2])]
};

impl Picker {
    pub const fn new() -> Self {
        Self {
            stage: Column::of(Stage::HashMove),
            cursor: Column::of(0),
            base: Column::of(0),

            hash_origin: Column::of(Origin(0)),
            hash_to: Column::of(Square(0)),
            killer_origin: Column::of(Origin(0)),
            killer_to: Column::of(Square(0)),
            offered_origin: Column::of(Origin(0)),
            offered_to: Column::of(Square(0)),
            counter_origin: Column::of(Origin(0)),
            counter_to: Column::of(Square(0)),

            threat: Column::of(Square(0)),
            history: [[0; 128]; 6],
        }
    }

    /// Forgets what was learned. History starts with a liking for the middle of the board.
    pub fn clear(&mut self, middle_rate: u8) {
        // One loop with an index of one byte is half the code of a `fill` for each.
        let mut index = 128u8;
        while index != 0 {
            index -= 1;
            let ply = index & MAX_PLY;
            (self.killer_origin[ply], self.killer_to[ply]) = (Origin(0), Square(0));
            (self.counter_origin[index], self.counter_to[index]) = (Origin(0), Square(0));
            let rate = middle_rate.saturating_sub(4 * from_middle(Square(index)));
            let [a, b, c, d, e, f] = &mut self.history;
            let at = usize::from(index);
            (a[at], b[at], c[at], d[at], e[at], f[at]) = (rate, rate, rate, rate, rate, rate);
        }
    }

    /// From a1 to a1 is never pseudo-legal.
    #[inline(always)]
    pub fn forget_hash_move(&mut self, ply: u8) {
        self.hash_origin[ply] = Origin(0);
        self.hash_to[ply] = Square(0);
    }

    #[inline(always)]
    fn history_of(&mut self, piece: Piece) -> &mut [u8; 120] {
        let at = usize::from(HISTORY_AT[1][piece]) << 8 | usize::from(HISTORY_AT[0][piece]);
        self.history.as_flattened_mut()[at..].first_chunk_mut().expect("each piece has its rates")
    }
}

impl Engine {
    /// Readies this ply for `next_move`. Its hash move must be set.
    #[inline(always)]
    pub(crate) fn start_moves(&mut self) {
        let ply = self.position.ply;
        self.picker.stage[ply] = Stage::HashMove;
        self.picker.base[ply] = self.position.top;
    }

    /// Takes the next pseudo-legal move in hand, if there is one.
    ///
    /// Without `quiets`, the moves end with the captures that do not lose material.
    #[inline(never)]
    pub(crate) fn next_move(&mut self, quiets: bool) -> bool {
        let ply = self.position.ply;
        if self.picker.stage[ply] <= Stage::Captures {
            if self.picker.stage[ply] == Stage::HashMove {
                self.picker.stage[ply] = Stage::Generate;
                self.position.hold(self.picker.hash_origin[ply], self.picker.hash_to[ply]);
                if self.position.from != self.position.to && self.position.is_pseudo_legal() {
                    return true;
                }
            }
            if self.next_capture() {
                return true;
            }
        }
        quiets
            && (self.picker.stage[ply] != Stage::Quiets && self.next_refutation()
                || self.next_quiet())
    }

    #[inline(always)]
    fn holds_hash_move(&self) -> bool {
        let ply = self.position.ply;
        self.position.holds(self.picker.hash_origin[ply], self.picker.hash_to[ply])
    }

    #[inline(always)]
    fn holds_killer(&self) -> bool {
        let ply = self.position.ply;
        self.position.holds(self.picker.killer_origin[ply], self.picker.killer_to[ply])
    }

    /// The best capture that does not lose material. Those that do wait for the quiet moves.
    #[inline(always)]
    fn next_capture(&mut self) -> bool {
        if self.picker.stage[self.position.ply] == Stage::Generate {
            self.picker.stage[self.position.ply] = Stage::Captures;
            self.position.least_gain = 0;
            self.position.push_forcing_moves();
        }
        while self.position.top != self.picker.base[self.position.ply] {
            self.position.pop_best(self.picker.base[self.position.ply]);
            if self.position.rank < CAPTURE_RANK {
                self.position.push_back(self.position.rank);
                break;
            }
            if !self.holds_hash_move() {
                if !self.position.loses_material() {
                    return true;
                }
                self.position.push_back(self.knob(Knob::LosingRank).min(CAPTURE_RANK - 1));
            }
        }
        false
    }

    /// The killer and the counter move, which can save generating quiet moves at all.
    #[inline(always)]
    fn next_refutation(&mut self) -> bool {
        let ply = self.position.ply;
        if self.picker.stage[ply] == Stage::Captures {
            self.picker.stage[ply] = Stage::Killer;
            self.position.hold(self.picker.killer_origin[ply], self.picker.killer_to[ply]);
            if self.is_fresh_quiet() {
                return true;
            }
        }
        if self.picker.stage[ply] == Stage::Killer {
            self.picker.stage[ply] = Stage::Counter;
            let index = self.counter_index();
            self.position.hold(self.picker.counter_origin[index], self.picker.counter_to[index]);
            self.picker.offered_origin[ply] = self.position.origin;
            self.picker.offered_to[ply] = self.position.to;
            if !self.holds_killer() && self.is_fresh_quiet() {
                return true;
            }
        }
        self.picker.stage[ply] = Stage::Quiets;
        self.picker.cursor[ply] = self.position.us.king_slot();
        self.effort.charge(QUIETS_PRICE);
        self.push_ranked_quiets();
        false
    }

    #[inline(never)]
    fn is_fresh_quiet(&self) -> bool {
        self.position.is_quiet() && !self.holds_hash_move() && self.position.is_pseudo_legal()
    }

    #[inline(never)]
    fn counter_index(&self) -> u8 {
        let ply = self.position.ply;
        if ply == 0 { 0 } else { sided(self.position.made_to[ply - 1], self.position.us) }
    }

    /// Pushes and ranks quiet moves, a piece at a time, while there is room.
    #[inline(never)]
    fn push_ranked_quiets(&mut self) {
        let ply = self.position.ply;
        let mut slot = self.picker.cursor[ply];
        let limit = self.position.top.saturating_add(BATCH).min(NO_ROOM);
        while slot != self.position.list_end[self.position.us] && self.position.top < limit {
            let from = self.position.squares[slot];
            slot += 1;
            if from.is_marker() {
                continue;
            }
            let first = self.position.top;
            self.position.push_quiets(from);
            if first != self.position.top {
                self.rank_quiets(from, first);
            }
        }
        self.picker.cursor[ply] = slot;
    }

    /// Ranks the moves from `first` up, which are those of the piece on `from`.
    #[inline(always)]
    fn rank_quiets(&mut self, from: Square, first: u8) {
        let piece = self.position.board[from];
        self.rank_by_history(piece, first);
        let position = &self.position;
        if self.picker.threat[position.ply] == from
            || !piece.is(Role::Pawn) && position.is_attacked_by_pawn(from, position.us.other())
        {
            for index in first..self.position.top {
                self.raise(index, self.knob(Knob::EscapeBonus));
            }
        }
    }

    #[inline(always)]
    fn rank_by_history(&mut self, piece: Piece, mut index: u8) {
        let (king, reach) = (self.position.king(self.position.us.other()), REACH[piece]);
        loop {
            let to = self.position.targets[index];
            self.position.ranks[index] = self.picker.history_of(piece)[usize::from(to.0)];
            if OFFSETS.reach[king.offset_from(self.position.targets[index])] & reach != 0 {
                self.rank_possible_check(index);
            }
            index += 1;
            if index == self.position.top {
                return;
            }
        }
    }

    #[inline(never)]
    fn rank_possible_check(&mut self, index: u8) {
        let position = &self.position;
        if position.is_clear(position.targets[index], position.king(position.us.other())) {
            self.raise(index, self.knob(Knob::CheckBonus));
        }
    }

    /// Adds to a move's rank. 255 is the arena's own.
    #[inline(never)]
    fn raise(&mut self, index: u8, bonus: u8) {
        self.position.ranks[index] = self.position.ranks[index].saturating_add(bonus).min(254);
    }

    /// The best-ranked move that is left and was not handed out before.
    #[inline(always)]
    fn next_quiet(&mut self) -> bool {
        let ply = self.position.ply;
        let base = self.picker.base[ply];
        loop {
            if self.position.top == base {
                self.push_ranked_quiets();
                if self.position.top == base {
                    return false;
                }
            }
            self.position.pop_best(base);
            let offered = self.holds_killer()
                || self
                    .position
                    .holds(self.picker.offered_origin[ply], self.picker.offered_to[ply]);
            if !(self.holds_hash_move() || offered && self.position.is_quiet()) {
                return true;
            }
        }
    }

    /// Learns from the quiet move just made what it did to the evaluation, which is now `standing`.
    #[inline(never)]
    pub(crate) fn learn_gain(&mut self, standing: i16) {
        let position = &self.position;
        let hoped =
            i16::from(self.knob(Knob::QuietGain)) - self.nodes.standing.get(position.ply - 1);
        let rate = &mut self.picker.history_of(position.mover)[usize::from(position.to.0)];
        *rate = drift(*rate, hoped - standing);
    }

    /// Learns from the quiet move in hand, which gave a cutoff or did not.
    #[inline(never)]
    pub(crate) fn learn(&mut self, cut: bool) {
        let (position, ply) = (&self.position, self.position.ply);
        let history = self.picker.history_of(position.board[position.from]);
        let rate = &mut history[usize::from(position.to.0)];
        if !cut {
            *rate -= *rate >> 4;
            return;
        }
        *rate += !*rate >> 3;
        self.picker.killer_origin[ply] = position.origin;
        self.picker.killer_to[ply] = position.to;
        let index = self.counter_index();
        self.picker.counter_origin[index] = position.origin;
        self.picker.counter_to[index] = position.to;
    }
}
