//! The look at each root move that comes before a search. No budget is too small for what it finds:
//! a legal move, a mate in one, and the moves whose result is known.

use super::think::Observer;
use crate::Engine;
use crate::board::state::{NOWHERE, State};
use crate::evaluation::lone_pawn::PAWN_WINS;
use crate::score::MATE;

/// What a move is known to bring the side that makes it, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Prospect {
    Loss,
    Draw,
    /// It takes a search to tell.
    Open,
    Mate,
}

impl State {
    /// The prospect of the legal move in hand.
    #[cold]
    #[inline(never)]
    fn prospect(&mut self) -> Prospect {
        self.make();
        let prospect = if self.has_legal_move() {
            match self.lone_pawn_score() {
                Some(score) if score >= PAWN_WINS.into() => Prospect::Loss,
                Some(score) if score > -i16::from(PAWN_WINS) => Prospect::Draw,
                _ => Prospect::Open,
            }
        } else if self.in_check() {
            Prospect::Mate
        } else {
            Prospect::Draw
        };
        self.unmake();
        prospect
    }
}

impl Engine {
    /// Counts the legal moves, and picks the first of those with the best prospect.
    pub(super) fn survey_root<O: Observer>(&mut self, observer: &mut O) -> u8 {
        self.effort.score = self.evaluate().0;
        self.effort.depth = 1;
        self.effort.draw_to = NOWHERE;
        self.exchange(observer, false);
        self.probe();
        self.picker.threat[0] = NOWHERE;
        self.start_moves();
        let (mut moves, mut best, mut are_open) = (0, Prospect::Loss, true);
        while self.next_move(true) {
            // Nobody waits for such a search's move.
            if self.effort.is_alert() && observer.should_stop(1) {
                moves = 0;
                break;
            }
            if !self.position.is_safe() || !self.is_allowed(observer) {
                continue;
            }
            let prospect = self.position.prospect();
            let (effort, position) = (&mut self.effort, &self.position);
            if moves == 0 || prospect > best {
                (effort.best_origin, effort.best_to, best) =
                    (position.origin, position.to, prospect);
            }
            moves += 1;
            match prospect {
                Prospect::Mate => {
                    effort.score = MATE - 1;
                    break;
                }
                Prospect::Open => continue,
                Prospect::Draw => {
                    (effort.draw_origin, effort.draw_to) = (position.origin, position.to)
                }
                Prospect::Loss => {}
            }
            are_open = false;
        }
        self.effort.least_prospect = if are_open { Prospect::Loss } else { best };
        self.position.top = 0;
        moves
    }

    /// Whether the root move in hand is left out of the search, since another has a better prospect.
    #[cold]
    #[inline(never)]
    pub(super) fn is_left_out(&mut self) -> bool {
        if self.effort.least_prospect == Prospect::Loss {
            return self.overlooks();
        }
        self.position.prospect() < self.effort.least_prospect
    }

    /// Takes a known draw after all, if a whole iteration has found nothing as good.
    #[inline(always)]
    pub(super) fn settle_for_a_draw(&mut self) {
        let effort = &mut self.effort;
        if effort.least_prospect == Prospect::Draw {
            effort.score = 0;
        }
        let has_seen_all = effort.iteration != 1 || !effort.stopped;
        if effort.score < 0 && !effort.draw_to.is_marker() && has_seen_all {
            (effort.best_origin, effort.best_to) = (effort.draw_origin, effort.draw_to);
            effort.score = 0;
        }
    }
}
