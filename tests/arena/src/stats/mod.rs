//! Elo, normalized Elo and the sequential test, all over pairs of games.

mod bootstrap;
mod fit;
mod rating;
mod simulate;
mod sprt;

use std::f64::consts::{LN_10, SQRT_2};
use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use bootstrap::Interval;
pub(crate) use fit::{Fit, Meeting};
pub(crate) use rating::{Rating, Results};
pub(crate) use simulate::{Simulation, simulate};
pub(crate) use sprt::{Decision, Model, Sprt};

/// The normal quantile of a two-sided 95% interval.
pub(crate) const Z: f64 = 1.959_964;
/// Normalized Elo for each standard deviation of a pair's mean score.
const NELO_PER_SIGMA: f64 = 800.0 / LN_10 / SQRT_2;
/// A pair's mean score in each cell.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
pub(crate) type Penta = [u64; 5];

/// A difference in strength, with the half-widths of its 95% intervals. `None` is unbounded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The share of the points, 0 to 1.
    pub score: f64,
    /// Logistic Elo.
    pub elo: Option<f64>,
    /// Half the width of its interval.
    pub elo_err: Option<f64>,
    /// Normalized Elo.
    pub nelo: Option<f64>,
    /// Half the width of its interval.
    pub nelo_err: Option<f64>,
    /// Whether the Elo interval lacks an end, because the score's interval reaches 0 or 1.
    pub unbounded: bool,
}

impl Estimate {
    /// There must be at least one pair.
    pub(crate) fn new(penta: Penta) -> Self {
        let (pairs, frequencies) = frequencies(penta.map(|count| count as f64));
        let (mean, sigma) = moments(&frequencies);
        let margin = Z * sigma / pairs.sqrt();
        let elo_err = finite((elo(mean + margin) - elo(mean - margin)) / 2.0);
        let nelo = if mean == 0.5 { 0.0 } else { NELO_PER_SIGMA * (mean - 0.5) / sigma };
        Self {
            score: round(mean, 6),
            elo: finite(elo(mean)),
            elo_err,
            nelo: finite(nelo),
            nelo_err: finite(Z * NELO_PER_SIGMA / pairs.sqrt()),
            unbounded: elo_err.is_none(),
        }
    }

    /// Elo in words that fit a table: `+12.3 ± 4.5`, or `-953.6 (unbounded interval)`.
    pub fn elo_text(&self) -> String {
        self.text(self.elo, self.elo_err)
    }

    fn text(&self, value: Option<f64>, error: Option<f64>) -> String {
        match (value, error) {
            (Some(value), Some(0.0)) => {
                format!("{value:+.1} (no interval: all pairs scored alike)")
            }
            (Some(value), Some(error)) => format!("{value:+.1} ± {error:.1}"),
            (Some(value), None) => format!("{value:+.1} (unbounded interval)"),
            (None, _) => format!("unbounded {}", if self.score > 0.5 { "above" } else { "below" }),
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nelo = self.text(self.nelo, self.nelo_err);
        write!(f, "Score {:.1}%, Elo {}, nElo {nelo}", 100.0 * self.score, self.elo_text())
    }
}

fn frequencies(counts: [f64; 5]) -> (f64, [f64; 5]) {
    let total: f64 = counts.iter().sum();
    (total, counts.map(|count| count / total))
}

/// The mean and standard deviation of a pair's score.
fn moments(frequencies: &[f64; 5]) -> (f64, f64) {
    let expect = |f: &dyn Fn(f64) -> f64| {
        SCORES.iter().zip(frequencies).map(|(&a, p)| p * f(a)).sum::<f64>()
    };
    let mean = expect(&|score| score);
    (mean, expect(&|score| (score - mean).powi(2)).sqrt())
}

fn elo(score: f64) -> f64 {
    -400.0 * (1.0 / score - 1.0).log10()
}

/// The score that an Elo difference predicts.
pub(crate) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then(|| round(value, 3))
}

/// Figures are rounded before they are stored: maths libraries differ in the last bit.
pub(crate) fn round(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn estimates_match_those_that_fastchess_printed() {
        for (penta, printed) in [
            ([835, 6884, 13116, 7201, 852], [2.11, 1.7, 3.52, 2.83]),
            ([115, 1156, 2443, 1233, 141], [4.4, 3.91, 7.61, 6.75]),
            ([235, 1384, 2521, 1341, 239], [-1.06, 4.05, -1.67, 6.37]),
        ] {
            let e = Estimate::new(penta);
            for (ours, theirs) in [e.elo, e.elo_err, e.nelo, e.nelo_err].iter().zip(printed) {
                assert!((ours.unwrap() - theirs).abs() < 0.01, "{penta:?}: {e:?}");
            }
        }
    }

    #[test]
    fn an_unbounded_interval_is_called_that() {
        assert_eq!(Estimate::new([60, 1, 0, 0, 0]).elo_text(), "-954.2 (unbounded interval)");
        assert_eq!(Estimate::new([0, 0, 0, 0, 200]).elo_text(), "unbounded above");
        assert_eq!(
            Estimate::new([0, 0, 9, 0, 0]).elo_text(),
            "+0.0 (no interval: all pairs scored alike)"
        );
    }
}
