//! Which matches a ladder plays, worked out as data before any is played.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Length, Options};

/// The rung at which Stockfish shows that it repeats.
const SELF_PLAY_RUNG: u64 = 300;
/// Each opening of the ladder's book, with both colours.
const FULL_GAMES: u32 = 512;

struct Row {
    /// The most that a move may cost on average.
    budget_cycles: u64,
    /// Stockfish's node counts, near it in strength. Each level shares one with the level below,
    /// which is what puts all of them on one scale.
    rungs: &'static [u64],
    /// A rung's games in the short ladder.
    short_games: u32,
    /// Pairs that the level plays against itself: in a short ladder, and in a full one.
    self_play: [usize; 2],
    /// Pairs of its first rung that are replayed on the 6502, likewise.
    simulated: [usize; 2],
}

#[rustfmt::skip]
const LEVELS: [Row; 8] = [
    Row { budget_cycles:     300_000, rungs: &[1],            short_games: 64, self_play: [2, 8], simulated: [ 4, 32] },
    Row { budget_cycles:   1_000_000, rungs: &[1, 300],       short_games: 32, self_play: [2, 8], simulated: [16, 32] },
    Row { budget_cycles:   3_000_000, rungs: &[300, 1],       short_games: 32, self_play: [2, 8], simulated: [ 2, 16] },
    Row { budget_cycles:  10_000_000, rungs: &[300, 1_000],   short_games: 32, self_play: [1, 8], simulated: [ 1, 16] },
    Row { budget_cycles:  30_000_000, rungs: &[300, 1_000],   short_games: 32, self_play: [1, 8], simulated: [ 1, 16] },
    Row { budget_cycles:  60_000_000, rungs: &[1_000, 3_000], short_games: 24, self_play: [0, 4], simulated: [ 0,  4] },
    Row { budget_cycles: 180_000_000, rungs: &[3_000, 1_000], short_games:  8, self_play: [0, 2], simulated: [ 0,  2] },
    Row { budget_cycles: 600_000_000, rungs: &[3_000],        short_games:  4, self_play: [0, 1], simulated: [ 0,  1] },
];

pub(super) fn budget_cycles(level: u8) -> Option<u64> {
    LEVELS.get(usize::from(level).checked_sub(1)?).map(|row| row.budget_cycles)
}

/// One match. Its place in the plan is its section in the journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    FerricSelfPlay { level: u8, pairs: usize },
    StockfishSelfPlay { nodes: u64, pairs: usize },
    Rung { level: u8, nodes: u64, pairs: usize, simulated: usize },
}

impl Step {
    pub fn pairs(self) -> usize {
        match self {
            Self::FerricSelfPlay { pairs, .. }
            | Self::StockfishSelfPlay { pairs, .. }
            | Self::Rung { pairs, .. } => pairs,
        }
    }
}

/// The self-play checks, then the rungs by level.
pub(super) fn plan(options: &Options) -> Result<(Length, Vec<Step>)> {
    ensure!(
        options.level.is_none_or(|level| budget_cycles(level).is_some()),
        "the level must be 1 to 8"
    );
    ensure!(options.rung != Some(0), "a rung is at least 1 node");
    ensure!(
        options.games.is_none_or(|games| games % 2 == 0 && (2..=FULL_GAMES).contains(&games)),
        "the games of a rung must be an even number from 2 to {FULL_GAMES}: each of the book's \
         openings is played with both colours, and replayed games carry no information"
    );
    let length = usize::from(options.full);
    let mut checks = vec![Step::StockfishSelfPlay {
        nodes: options.rung.unwrap_or(SELF_PLAY_RUNG),
        pairs: [2, 8][length],
    }];
    let mut rungs = Vec::new();
    for (level, row) in
        (1..).zip(&LEVELS).filter(|(level, _)| options.level.is_none_or(|only| only == *level))
    {
        // Higher levels may lean on a lower one's check and price, so the first must have both.
        let least = usize::from(rungs.is_empty());
        if let pairs @ 1.. = row.self_play[length].max(least) {
            checks.push(Step::FerricSelfPlay { level, pairs });
        }
        let games =
            options.games.unwrap_or(if options.full { FULL_GAMES } else { row.short_games });
        let pairs = games as usize / 2;
        let mut simulated = options.simulate.unwrap_or(row.simulated[length].max(least)).min(pairs);
        for &nodes in options.rung.as_ref().map_or(row.rungs, std::slice::from_ref) {
            rungs.push(Step::Rung {
                level,
                nodes,
                pairs,
                simulated: std::mem::take(&mut simulated),
            });
        }
    }
    checks.append(&mut rungs);
    let custom = options.level.is_some()
        || options.rung.is_some()
        || options.games.is_some()
        || options.simulate.is_some();
    Ok((if custom { Length::Custom } else { [Length::Short, Length::Full][length] }, checks))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_lengths_play_every_level_and_the_headline() {
        for (full, pairs, simulated) in [(false, 16, 1), (true, 256, 16)] {
            let (_, steps) = plan(&Options { full, ..Options::default() }).unwrap();
            let plays = |wanted| {
                steps
                    .iter()
                    .any(|step| matches!(step, Step::Rung { level, .. } if *level == wanted))
            };
            assert!((1..=8).all(plays));
            assert!(steps.contains(&Step::Rung { level: 5, nodes: 300, pairs, simulated }));
        }
    }

    #[test]
    fn each_level_shares_a_rung_with_the_one_below() {
        for [lower, upper] in LEVELS.array_windows() {
            assert!(upper.rungs.iter().any(|rung| lower.rungs.contains(rung)));
        }
    }

    #[test]
    fn a_selection_is_never_called_short_or_full() {
        let options = Options {
            full: true,
            level: Some(8),
            rung: Some(50),
            games: Some(6),
            ..Options::default()
        };
        let (length, steps) = plan(&options).unwrap();
        assert_eq!(length, Length::Custom);
        assert_eq!(steps[2..], [Step::Rung { level: 8, nodes: 50, pairs: 3, simulated: 1 }]);
    }
}
