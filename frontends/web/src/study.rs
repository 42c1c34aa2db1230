//! The searches that leave the game alone: for the evaluation bar, for analysis and for a review.

use alloc::string::String;

use ferric_core::Level;
use ferric_game::console::{Answer, Console, Pace, Question};

use crate::search::{Finding, Kind, write_question};

/// What the disks' engine searches with, should it have to stand in.
const STAND_IN: Level = Level::new(7).unwrap();
/// Analysis of one position ends after an hour.
const ANALYSIS: Pace = Pace::Tenths(36_000);

/// The evaluation of a position.
pub(crate) struct Appraisal {
    pub answer: Answer,
    pub is_black: bool,
    /// The expected moves, if the position is still on show.
    pub line: String,
}

/// One worker makes them all, in turn.
#[derive(Default)]
pub(crate) struct Study {
    /// The last search that went to the worker, and how many have.
    asked: Option<(Question, Kind)>,
    serial: u32,
    is_waiting: bool,
    /// The position that the bar's last whole search was of.
    appraised: Option<Question>,
    pub appraisal: Option<Appraisal>,
}

impl Study {
    /// The worker's next line. Only analysis is broken off for one.
    pub fn next(&mut self, console: &Console) -> Option<String> {
        let position = console.appraisal(STAND_IN).map(|it| Question { afresh: false, ..it });
        let view = console.view();
        let wanted = match position.filter(|_| !view.setting_up) {
            Some(position) if self.appraised.as_ref() != Some(&position) => {
                Some((position, Kind::Bar))
            }
            _ if view.review.is_some_and(|review| review.shares.len() < review.length) => {
                console.review_question().map(|question| (question, Kind::Review))
            }
            Some(position) if view.is_analysing => {
                Some((Question { pace: ANALYSIS, ..position }, Kind::Analysis))
            }
            _ => None,
        };
        if let (Some(appraisal), Some((_, Kind::Bar))) = (&mut self.appraisal, &wanted) {
            appraisal.line.clear();
        }
        if wanted == self.asked || self.is_waiting {
            return None;
        }
        self.serial += 1;
        self.asked = wanted;
        let (question, kind) = self.asked.clone()?;
        self.is_waiting = kind != Kind::Analysis;
        Some(write_question(&Question { serial: self.serial, ..question }, kind))
    }

    /// Whether the worker has anything to do.
    pub fn is_busy(&self) -> bool {
        self.asked.is_some()
    }

    pub fn take(&mut self, console: &mut Console, Finding { serial, answer, line }: Finding) {
        let Some((question, kind)) = self.asked.clone().filter(|_| serial == self.serial) else {
            return;
        };
        if kind != Kind::Analysis {
            (self.asked, self.is_waiting) = (None, false);
        }
        if kind == Kind::Review {
            if console.review_question() == Some(question) {
                console.review_answer(&answer);
            }
        } else if console.appraisal(STAND_IN).is_some_and(|now| {
            (now.fen, now.moves) == (question.fen.clone(), question.moves.clone())
        }) {
            let (is_black, line) = (console.view().side == 1, console.write_line(&line));
            self.appraisal = Some(Appraisal { answer, is_black, line });
            if kind == Kind::Bar {
                self.appraised = Some(question);
            }
        }
    }
}
