//! Playing at a rating: a small search, and a blurred choice among its best moves.

use core::ops::RangeInclusive;

use crate::position::Packed;

/// The ratings that [`Limits::elo`](crate::Limits::elo) can ask for.
pub const ELO_RANGE: RangeInclusive<u16> = STEPS[0].0..=STEPS[STEPS.len() - 1].0;

/// A rating, its nodes for each line, and its blur in centipawns. Ratings between two steps mix them.
///
/// The scale is that of the strength report. `doc/desktop.md` says how well the steps fit it.
const STEPS: [(u16, i64, i64); 7] = [
    (1350, 350, 100),
    (1600, 670, 56),
    (1850, 1450, 44),
    (2100, 3200, 30),
    (2350, 10_000, 0),
    (2600, 25_000, 0),
    (2850, 65_000, 0),
];

/// The moves that a blurred choice is made among.
const CANDIDATES: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Handicap {
    nodes_a_line: u64,
    blur: i64,
}

impl Handicap {
    pub fn new(elo: u16) -> Self {
        let elo = elo.clamp(*ELO_RANGE.start(), *ELO_RANGE.end());
        let above = STEPS.iter().position(|step| step.0 >= elo).unwrap_or(0).max(1);
        let (low, high) = (STEPS[above - 1], STEPS[above]);
        let (part, whole) = (i64::from(elo - low.0), i64::from(high.0 - low.0));
        // Strength follows the logarithm of the nodes, which mixing their square roots nears.
        let root = |nodes: i64| (nodes << 16).isqrt();
        let mix = |low: i64, high: i64| low + (high - low) * part / whole;
        Self {
            nodes_a_line: (mix(root(low.1), root(high.1)).pow(2) >> 16) as u64,
            blur: mix(low.2, high.2),
        }
    }

    pub fn lines(self) -> usize {
        if self.blur == 0 { 1 } else { CANDIDATES }
    }

    pub fn nodes(self) -> u64 {
        self.nodes_a_line * self.lines() as u64
    }

    /// What a move's score seems to gain. `dice` is the position's key and the seed.
    pub fn error(self, dice: u64, chosen: Packed) -> i32 {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let mixed = (dice ^ u64::from(chosen.0)).wrapping_mul(ODD);
        let roll = (mixed ^ mixed >> 32).wrapping_mul(ODD) >> 48;
        ((roll as i64 * self.blur) >> 16) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_rating_never_searches_less_or_errs_more() {
        for elo in 1000..3200 {
            let [lower, higher] = [elo, elo + 1].map(Handicap::new);
            assert!(
                lower.nodes_a_line <= higher.nodes_a_line && lower.blur >= higher.blur,
                "{elo}"
            );
        }
    }
}
