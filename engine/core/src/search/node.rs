//! Principal variation search.

use super::knobs::Knob;
use super::limits::INTERIOR_PRICE;
use super::picker::{ARENA_FULL, Stage};
use super::plies::{CRAMPS, FULL_WINDOW, FUTILE, IMPROVING, PRINCIPAL, QUIET, RAISED, REDUCED};
use super::table::{LOWER, UPPER};
use super::think::Observer;
use crate::board::state::FIFTY_MOVES;
use crate::board::state::NOWHERE;
use crate::board::state::Special;
use crate::board::types::Piece;
use crate::score::{INFINITE, below, is_far_ahead, is_far_behind, is_loss, is_win, mated_at};
use crate::{Engine, MAX_PLY};

/// The deepest node at which moves are pruned by margins and counts.
const SHALLOW: u8 = 6;
/// The ply of the last move of a mate in three.
const MATING_PLIES: u8 = 4;
/// The most force with which a side whose king cannot move is taken to be near zugzwang.
const CRAMPED_FORCE: u8 = 6;

impl Engine {
    /// Searches the position just entered, to this ply's depth and within its alpha and beta.
    ///
    /// Once `effort.stopped` is set, the score means nothing.
    pub(crate) fn search_node<O: Observer>(&mut self, observer: &mut O) -> i16 {
        // 1. Count the node, and leave the horizon to quiescence.
        self.count_node(observer);
        if self.effort.stopped || self.is_drawn() {
            return 0;
        }
        let ply = self.position.ply;
        if self.nodes.depth[ply] == 0 || ply == MAX_PLY || self.position.top >= ARENA_FULL {
            return self.quiesce(observer);
        }

        // 2. The hash table or the evaluation may settle it.
        self.exchange(observer, false);
        if self.is_settled() {
            return self.effort.stored_score;
        }

        // 3. If passing the move still beats beta, a real move would.
        if self.try_pass() {
            let score = -self.search_node(observer);
            self.position.unpass();
            let ply = self.position.ply;
            let beta = self.nodes.beta.get(ply);
            if self.effort.stopped || !below(score, beta) {
                return if is_win(score) { beta } else { score };
            }
            self.picker.threat[ply] = *self.nodes.best_to.after(ply);
        }

        // 4. Search each move: late ones reduced and with a null window, and again if they surprise.
        self.start_node();
        while self.choose_move(observer) {
            self.enter_move();
            let score = loop {
                let score = -self.search_node(observer);
                if self.effort.stopped || !self.needs_second_look(score) {
                    break score;
                }
            };
            self.position.unmake();
            if self.effort.stopped {
                self.position.top = self.picker.base[self.position.ply];
                return 0;
            }
            if self.finish_move(score) {
                break;
            }
        }

        // 5. Remember the result.
        self.exchange(observer, false);
        let score = self.finish_node();
        self.exchange(observer, true);
        score
    }

    /// Brings the key up to date if this node needs it, and tests for a draw by rule.
    #[inline(always)]
    fn is_drawn(&mut self) -> bool {
        let (ply, position) = (self.position.ply, &mut self.position);
        if ply == 0 {
            return false;
        }
        if position.clock[ply] < 4 {
            if self.nodes.depth[ply] != 0 {
                position.update_key();
            }
            return false;
        }
        position.update_key();
        if position.clock[position.ply] >= FIFTY_MOVES {
            return !position.in_check() || position.top >= ARENA_FULL || self.escapes_mate();
        }
        position.repetitions() != 0
    }

    /// Whether the side in check has a move. If not, the node goes on and finds that it is mated.
    #[cold]
    #[inline(never)]
    fn escapes_mate(&mut self) -> bool {
        let escapes = self.position.has_legal_move();
        self.position.hold_last_move();
        escapes
    }

    /// Probes and evaluates. If that is enough, the score is left in `effort.stored_score`.
    #[inline(always)]
    fn is_settled(&mut self) -> bool {
        let bound = self.probe();
        let ply = self.position.ply;
        let beta = self.nodes.beta.get(ply);
        let mut traits = if self.nodes.alpha.get(ply) + 1 == beta { 0 } else { PRINCIPAL };
        if bound != 0
            && self.effort.stored_depth >= self.nodes.depth[ply]
            && (traits == 0 || ply >= 2)
            && self.stored_score_decides(bound)
        {
            return true;
        }
        if traits == 0 && bound & LOWER != 0 && self.shallower_search_cuts(beta) {
            return true;
        }
        let standing = if ply == 0 { self.standing(0) } else { self.evaluate_after_move() };
        let ply = self.position.ply;
        self.nodes.standing.set(ply, standing);
        if ply != 0 && self.nodes.traits[ply - 1] & QUIET != 0 && !self.position.in_check() {
            self.learn_gain(standing);
        }
        let ply = self.position.ply;
        if ply < 2 || below(self.nodes.standing.get(ply - 2), standing) {
            traits |= IMPROVING;
        }
        // A searched bound on the right side of the evaluation is a better guess than it.
        let stored = self.effort.stored_score;
        if bound == 0
            || bound & (if below(standing, stored) { LOWER } else { UPPER }) == 0
            || is_win(stored)
            || is_loss(stored)
        {
            self.effort.stored_score = standing;
        }
        let (guess, depth) = (self.effort.stored_score, self.nodes.depth[ply]);
        let mut best = -INFINITE;
        if ply != 0 && self.nodes.traits[ply - 1] & CRAMPS != 0 {
            // With no guess to go by, it tries no pass either.
            self.effort.stored_score = -INFINITE;
        } else if depth <= SHALLOW && !self.position.in_check() && ply != 0 {
            let beta = self.nodes.beta.get(ply);
            let margin = i16::from(self.tuning().standing_margin[depth]);
            if traits & PRINCIPAL == 0 && !below(guess - margin, beta) && !is_far_behind(beta) {
                // A guess is no search, so it claims only half of its lead.
                self.effort.stored_score = (guess + beta) >> 1;
                return true;
            }
            let alpha = self.nodes.alpha.get(ply);
            let hope = guess + i16::from(self.tuning().futility_margin[depth]);
            if !below(alpha, hope) && !is_far_ahead(alpha) && !self.may_be_mating() {
                traits |= FUTILE;
                best = hope;
            }
        }
        self.nodes.best.set(ply, best);
        self.nodes.traits[ply] = traits;
        self.picker.threat[ply] = NOWHERE;
        false
    }

    /// Whether the side to move has just given check or cramped the enemy, near the root. If that
    /// cost it a piece, only a quiet mate could show why.
    #[inline(always)]
    fn may_be_mating(&self) -> bool {
        let ply = self.position.ply;
        ply <= MATING_PLIES
            && (!self.position.checker[ply - 1].is_marker()
                || ply >= 2 && self.nodes.traits[ply - 2] & CRAMPS != 0)
    }

    /// Whether the probe's score and `bound` leave nothing to find within this ply's window.
    #[inline(always)]
    fn stored_score_decides(&self, bound: u8) -> bool {
        let (score, ply) = (self.effort.stored_score, self.position.ply);
        if !below(score, self.nodes.beta.get(ply)) {
            bound & LOWER != 0
        } else {
            bound == LOWER | UPPER || bound == UPPER && !below(self.nodes.alpha.get(ply), score)
        }
    }

    /// Whether the probe's lower bound, from a search a little too shallow, lies far above `beta`.
    #[inline(always)]
    fn shallower_search_cuts(&self, beta: i16) -> bool {
        let score = self.effort.stored_score;
        self.effort.stored_depth + 2 >= self.nodes.depth[self.position.ply]
            && !below(score, beta + i16::from(self.knob(Knob::ShallowerMargin)))
            && !is_win(score)
            && !is_far_behind(beta)
    }

    /// Makes a null move, if it promises a cutoff and zugzwang is unlikely.
    #[inline(always)]
    fn try_pass(&mut self) -> bool {
        let (position, ply) = (&self.position, self.position.ply);
        let depth = self.nodes.depth[ply];
        if depth < 2 || self.nodes.traits[ply] & PRINCIPAL != 0 {
            return false;
        }
        let beta = self.nodes.beta.get(ply);
        if below(self.effort.stored_score, beta)
            || position.in_check()
            || position.special == Special::Pass
            || position.force[position.us] == 0
            || position.force[position.us.other()] == 0 && position.force[position.us] < 10
            || is_far_behind(beta)
        {
            return false;
        }
        *self.nodes.depth.after(ply) =
            depth.saturating_sub(self.tuning().pass_depth[depth.min(15)]);
        *self.nodes.best_to.after(ply) = NOWHERE;
        self.nodes.alpha.set_after(ply, -beta);
        self.nodes.beta.set_after(ply, 1 - beta);
        self.position.pass();
        true
    }

    #[inline(always)]
    fn start_node(&mut self) {
        let ply = self.position.ply;
        let (depth, traits) = (self.nodes.depth[ply], self.nodes.traits[ply]);
        let mut allowed = u8::MAX;
        if ply == 0 {
            self.picker.hash_origin[0] = self.effort.best_origin;
            self.picker.hash_to[0] = self.effort.best_to;
        } else if traits & FUTILE != 0 {
            allowed = 0;
        } else if depth <= SHALLOW && self.nodes.traits[ply - 1] & CRAMPS == 0 {
            allowed = self.tuning().moves_tried[depth];
            if traits & (IMPROVING | PRINCIPAL) != 0 {
                allowed = allowed.wrapping_add(allowed >> 1);
            }
        }
        self.nodes.allowed[ply] = allowed;
        self.nodes.best_origin[ply] = self.picker.hash_origin[ply];
        self.nodes.best_to[ply] = self.picker.hash_to[ply];
        self.nodes.tried[ply] = 0;
        self.effort.charge(INTERIOR_PRICE);
        self.start_moves();
    }

    /// Takes in hand the next move that is legal and worth searching.
    ///
    /// Nothing is pruned until some move is known not to lose by force.
    #[inline(always)]
    fn choose_move<O: Observer>(&mut self, observer: &mut O) -> bool {
        loop {
            let ply = self.position.ply;
            let quiets = self.nodes.tried[ply] < self.nodes.allowed[ply]
                || is_loss(self.nodes.best.get(ply));
            if !self.next_move(quiets) {
                return false;
            }
            if !self.position.is_safe()
                || self.position.ply == 0 && (!self.is_allowed(observer) || self.is_left_out())
            {
                continue;
            }
            self.nodes.tried[self.position.ply] += 1;
            self.effort.sacrifices = false;
            if self.picker.stage[self.position.ply] != Stage::Quiets || !self.is_wasteful() {
                return true;
            }
            if self.position.board[self.position.to] == Piece::NONE {
                self.learn(false);
            }
        }
    }

    /// Whether the late move in hand gives up material where the search is too shallow to see why.
    #[inline(always)]
    fn is_wasteful(&mut self) -> bool {
        let checks = self.position.checks_directly();
        let ply = self.position.ply;
        let prunes = self.nodes.allowed[ply] != u8::MAX && !is_loss(self.nodes.best.get(ply));
        if !checks {
            return prunes
                && self.nodes.depth[ply] <= self.knob(Knob::WastefulDepth)
                && self.position.loses_material();
        }
        let shallow = prunes && self.nodes.depth[ply] < self.knob(Knob::SacrificeDepth);
        self.effort.sacrifices = self.position.loses_material();
        shallow && self.effort.sacrifices
    }

    /// Makes the move in hand, and sets its window and depth.
    #[inline(always)]
    fn enter_move(&mut self) {
        let ply = self.position.ply;
        self.nodes.traits[ply] &= !(QUIET | FULL_WINDOW | REDUCED | CRAMPS);
        if self.position.is_quiet() {
            self.nodes.traits[ply] |= QUIET;
        }
        if self.nodes.tried[ply] == 1 {
            self.nodes.traits[ply] |= FULL_WINDOW;
            self.open_full_window();
        } else {
            let alpha = self.nodes.alpha.get(ply);
            self.nodes.alpha.set_after(ply, !alpha);
            self.nodes.beta.set_after(ply, -alpha);
        }
        self.position.make();
        let parent = self.position.ply - 1;
        let checks = !self.position.checker.after(parent).is_marker();
        let mut depth = self.nodes.depth[parent];
        // A sound check costs no depth, and nor does a recapture on the principal variation.
        if (!checks || self.effort.sacrifices) && !self.recaptures_on_the_line(parent) {
            depth -= 1;
        }
        self.nodes.full_depth[parent] = depth;
        *self.nodes.depth.after(parent) = depth;
        if self.position.force[self.position.us] <= CRAMPED_FORCE && self.cramps() {
            return;
        }
        if depth != 0 && !checks && self.picker.stage[parent] == Stage::Quiets {
            self.reduce(parent, depth);
        }
    }

    #[inline(always)]
    fn recaptures_on_the_line(&self, parent: u8) -> bool {
        let position = &self.position;
        position.victim != Piece::NONE
            && self.nodes.traits[parent] & PRINCIPAL != 0
            && parent != 0
            && position.made_to[parent - 1] == position.to
            && position.taken[parent - 1] != Piece::NONE
    }

    /// Whether the move just made, near the root, leaves the enemy's king without a step. If so, the
    /// enemy must show a real move: it may not pass, nor rest on its evaluation.
    #[cold]
    #[inline(never)]
    fn cramps(&mut self) -> bool {
        let parent = self.position.ply - 1;
        // Away from the edge a king is seldom confined, and finding that out is slow.
        let king = self.position.king(self.position.us).0.wrapping_add(0x11);
        let is_inland = king & 0x06 != 0 && king & 0x60 != 0;
        if parent >= MATING_PLIES || is_inland || !self.position.is_king_confined() {
            return false;
        }
        self.nodes.traits[parent] |= CRAMPS;
        if parent == 0 && self.nodes.depth[1] < 2 {
            (self.nodes.depth[1], self.nodes.full_depth[0]) = (2, 2);
        }
        true
    }

    /// Takes depth from a late move, and more the later it is and the worse its history.
    #[inline(always)]
    fn reduce(&mut self, parent: u8, depth: u8) {
        let traits = self.nodes.traits[parent];
        let mut relief = self.position.rank >> 3;
        if traits & IMPROVING != 0 {
            relief += self.knob(Knob::ImprovingRelief);
        }
        if parent == 0 {
            relief += 16;
        }
        let sixteenths = self.tuning().reduction_by_depth[depth.min(15)]
            + self.tuning().reduction_by_count[self.nodes.tried[parent].min(15)];
        let plies = sixteenths.saturating_sub(relief) >> 4;
        if plies != 0 && traits & FULL_WINDOW == 0 {
            self.nodes.traits[parent] |= REDUCED;
            *self.nodes.depth.after(parent) =
                if plies < depth { depth - plies } else { u8::from(depth != 1) };
        }
    }

    /// Gives the next ply this one's window.
    #[inline(never)]
    pub(crate) fn open_full_window(&mut self) {
        let ply = self.position.ply;
        self.nodes.alpha.set_after(ply, -self.nodes.beta.get(ply));
        self.nodes.beta.set_after(ply, -self.nodes.alpha.get(ply));
    }

    /// Whether the move just searched beat alpha on a cheap search. If so, readies a fuller one.
    #[inline(always)]
    fn needs_second_look(&mut self, score: i16) -> bool {
        let parent = self.position.ply - 1;
        let (alpha, traits) = (self.nodes.alpha.get(parent), self.nodes.traits[parent]);
        if !below(alpha, score) {
            return false;
        }
        let mut floor = !alpha;
        if traits & REDUCED != 0 {
            self.nodes.traits[parent] ^= REDUCED;
        } else if traits & (PRINCIPAL | FULL_WINDOW) == PRINCIPAL {
            self.nodes.traits[parent] |= FULL_WINDOW;
            floor = -self.nodes.beta.get(parent);
        } else {
            return false;
        }
        self.nodes.alpha.set_after(parent, floor);
        self.nodes.beta.set_after(parent, -alpha);
        *self.nodes.depth.after(parent) = self.nodes.full_depth[parent];
        self.position.hold_last_move();
        true
    }

    /// Takes the score of the move in hand into account, and says whether it is a cutoff.
    #[inline(never)]
    pub(crate) fn record(&mut self, score: i16) -> bool {
        let ply = self.position.ply;
        if !below(self.nodes.best.get(ply), score) {
            return false;
        }
        self.nodes.best.set(ply, score);
        if !below(self.nodes.alpha.get(ply), score) {
            return false;
        }
        self.nodes.alpha.set(ply, score);
        self.nodes.traits[ply] |= RAISED;
        self.nodes.best_origin[ply] = self.position.origin;
        self.nodes.best_to[ply] = self.position.to;
        !below(score, self.nodes.beta.get(ply))
    }

    /// Records a move's score and learns from it. Says whether the node is done.
    #[inline(always)]
    fn finish_move(&mut self, score: i16) -> bool {
        let cut = self.record(score);
        if self.nodes.traits[self.position.ply] & QUIET != 0 {
            self.learn(cut);
        }
        if self.position.ply == 0 && self.nodes.traits[0] & RAISED != 0 {
            self.note_root_move();
        }
        cut
    }

    #[inline(always)]
    fn finish_node(&mut self) -> i16 {
        let ply = self.position.ply;
        self.position.top = self.picker.base[ply];
        // A futile node has tried only captures. With no officer it may have no other move either.
        if self.nodes.tried[ply] == 0
            && (self.nodes.traits[ply] & FUTILE == 0
                || self.position.force[self.position.us] == 0 && !self.position.has_legal_move())
        {
            return if self.position.in_check() { mated_at(self.position.ply) } else { 0 };
        }
        self.learn_correction();
        let ply = self.position.ply;
        let best = self.nodes.best.get(ply);
        self.store(if self.nodes.traits[ply] & RAISED == 0 {
            UPPER
        } else if !below(best, self.nodes.beta.get(ply)) {
            LOWER
        } else {
            LOWER | UPPER
        });
        best
    }
}
