//! Ends a game early, once both engines have agreed on its result for some time.

use serde::{Deserialize, Serialize};

use super::Note;

/// A lead in centipawns, and the plies for which it must last.
const WON: (i32, usize) = (600, 8);
/// The most centipawns that count as level, and the plies for which they must last.
const LEVEL: (i32, usize) = (10, 16);
/// No game is called a draw in fewer plies than this after its opening.
const LEAST_FOR_A_DRAW: usize = 60;

/// What becomes of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Wins,
    Loses,
    Draws,
}

impl Verdict {
    /// `notes` are those of the game so far. A move without a score decides nothing.
    pub fn of(notes: &[Note]) -> Option<Self> {
        let lasts = |plies: usize, holds: &dyn Fn(i32) -> bool| {
            let scores = notes.iter().rev().take(plies).zip([-1, 1].into_iter().cycle());
            let leads = scores.filter_map(|(note, sign)| note.0?.centipawns().checked_mul(sign));
            leads.filter(|&lead| holds(lead)).count() == plies
        };
        if lasts(WON.1, &|lead| lead >= WON.0) {
            Some(Self::Wins)
        } else if lasts(WON.1, &|lead| lead <= -WON.0) {
            Some(Self::Loses)
        } else {
            let is_level = lasts(LEVEL.1, &|lead| (-LEVEL.0..=LEVEL.0).contains(&lead));
            (is_level && notes.len() >= LEAST_FOR_A_DRAW).then_some(Self::Draws)
        }
    }

    pub fn words(self) -> &'static str {
        if self == Self::Draws { "agreed to be drawn" } else { "agreed to be won" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::uci::Score;

    #[test]
    fn both_engines_must_agree_for_long_enough() {
        let after = |scores: [i32; 2], moves| {
            let notes = scores.map(|score| Note(Some(Score::Cp(score)), 1, 1));
            Verdict::of(&notes.repeat(moves))
        };
        assert_eq!(after([600, -600], 4), Some(Verdict::Wins));
        assert_eq!(after([-600, 600], 4), Some(Verdict::Loses));
        assert_eq!(after([10, -3], 30), Some(Verdict::Draws));
        for (scores, moves) in [([600, -600], 3), ([900, 900], 9), ([0, 0], 29), ([0, 11], 40)] {
            assert_eq!(after(scores, moves), None, "{scores:?}");
        }
        assert_eq!(Verdict::of(&[Note(None, 0, 0); 80]), None);
    }
}
