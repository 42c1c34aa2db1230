//! Which of a section's pairs count, and when there are enough.

use std::collections::HashSet;

use super::Journal;
use crate::book::Opening;
use crate::stats::{Decision, Penta, Sprt};

/// The unbroken run of pairs from a section's first. A sequential test looks at nothing else, so
/// it stops at the same pair however the work was shared out.
///
/// A game that was played before carries no information, so its pair does not count. That can
/// happen only when a match by the clock goes round its book again.
pub(super) struct Prefix {
    section: usize,
    count: usize,
    sprt: Option<Sprt>,
    pub length: usize,
    /// The indices of the pairs that count.
    pub counted: Vec<usize>,
    /// Opening, first engine's colour, and moves.
    seen: HashSet<(Opening, usize, String)>,
    pub penta: Penta,
    pub llr: Option<f64>,
}

impl Prefix {
    pub fn new(section: usize, count: usize, sprt: Option<Sprt>) -> Self {
        let (counted, seen) = (Vec::new(), HashSet::new());
        Self { section, count, sprt, length: 0, counted, seen, penta: [0; 5], llr: None }
    }

    pub fn advance(&mut self, journal: &Journal) {
        while !self.is_complete()
            && let Some(pair) = journal.get(self.section, self.length)
        {
            let is_new = [0, 1].map(|colour| {
                self.seen.insert((pair.opening.clone(), colour, pair.games[colour].moves.clone()))
            });
            if is_new == [true; 2] {
                self.counted.push(self.length);
                self.penta[pair.cell()] += 1;
                self.llr = self.sprt.map(|sprt| sprt.llr(self.penta));
            }
            self.length += 1;
        }
    }

    pub fn is_complete(&self) -> bool {
        let decided = |(sprt, llr): (Sprt, f64)| sprt.decide(llr) != Decision::Continue;
        self.length == self.count || self.sprt.zip(self.llr).is_some_and(decided)
    }
}
