//! Ratings and their errors for a few players, some of whom have ratings that are roughly known.
//!
//! This is the most likely set of ratings under the logistic model. Unlike `rating`, it lets the
//! known ratings err, never gives an infinite one, and takes its errors from the curvature of the
//! likelihood, so that it needs no random numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::LN_10;

use super::expected_score;

/// The slope of the logistic curve, for each point of rating.
const SLOPE: f64 = LN_10 / 400.0;
/// Each meeting is given one drawn game more, so that a clean sweep has a finite rating.
const PRIOR_GAMES: f64 = 1.0;

/// All the games of two players, and the first one's points.
pub(crate) struct Meeting<P> {
    pub players: [P; 2],
    pub points: f64,
    pub games: f64,
}

pub(crate) struct Fit<P> {
    /// Those whom a chain of games links to a known rating, in order.
    players: Vec<P>,
    ratings: Vec<f64>,
    covariance: Vec<Vec<f64>>,
}

impl<P: Copy + Ord> Fit<P> {
    /// Each known rating has the standard error `sigma`.
    pub fn new(meetings: &[Meeting<P>], known: &BTreeMap<P, f64>, sigma: f64) -> Self {
        let mut linked: BTreeSet<P> = known.keys().copied().collect();
        while let Some(meeting) = meetings
            .iter()
            .find(|Meeting { players: [a, b], .. }| linked.contains(a) != linked.contains(b))
        {
            linked.extend(meeting.players);
        }
        let start = known.values().sum::<f64>() / known.len() as f64;
        let mut fit = Self {
            ratings: vec![start; linked.len()],
            players: linked.into_iter().collect(),
            covariance: Vec::new(),
        };
        // Newton's method. From a level start it closes in from one side, in a few steps.
        for _ in 0..100 {
            if fit.step(meetings, known, sigma) < 1e-6 {
                break;
            }
        }
        fit
    }

    /// Returns the largest change.
    fn step(&mut self, meetings: &[Meeting<P>], known: &BTreeMap<P, f64>, sigma: f64) -> f64 {
        let count = self.players.len();
        let (mut gradient, mut curvature) = (vec![0.0; count], vec![vec![0.0; count]; count]);
        for (index, player) in self.players.iter().enumerate() {
            if let Some(listed) = known.get(player) {
                gradient[index] += (listed - self.ratings[index]) / (sigma * sigma);
                curvature[index][index] += 1.0 / (sigma * sigma);
            }
        }
        for meeting in meetings {
            let [Some(a), Some(b)] = meeting.players.map(|player| self.index(player)) else {
                continue;
            };
            let (points, games) = (meeting.points + PRIOR_GAMES / 2.0, meeting.games + PRIOR_GAMES);
            let expected = expected_score(self.ratings[a] - self.ratings[b]);
            let weight = SLOPE * SLOPE * games * expected * (1.0 - expected);
            for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                gradient[own] += sign * SLOPE * (points - games * expected);
                curvature[own][own] += weight;
                curvature[own][other] -= weight;
            }
        }
        self.covariance = invert(curvature);
        let change = |row: &Vec<f64>| row.iter().zip(&gradient).map(|(a, b)| a * b).sum::<f64>();
        let changes: Vec<_> = self.covariance.iter().map(change).collect();
        let largest = changes.iter().fold(0.0, |largest, change| change.abs().max(largest));
        let damping = (200.0 / largest).min(1.0);
        for (rating, change) in self.ratings.iter_mut().zip(changes) {
            *rating += damping * change;
        }
        largest
    }

    fn index(&self, player: P) -> Option<usize> {
        self.players.binary_search(&player).ok()
    }

    pub fn players(&self) -> &[P] {
        &self.players
    }

    /// A rating, and its standard error.
    pub fn rating(&self, player: P) -> Option<(f64, f64)> {
        let index = self.index(player)?;
        Some((self.ratings[index], self.covariance[index][index].sqrt()))
    }

    /// How far `first` is ahead of `second`, and the standard error of that.
    pub fn lead(&self, first: P, second: P) -> Option<(f64, f64)> {
        let (a, b, covariance) = (self.index(first)?, self.index(second)?, &self.covariance);
        let variance = covariance[a][a] + covariance[b][b] - 2.0 * covariance[a][b];
        Some((self.ratings[a] - self.ratings[b], variance.sqrt()))
    }
}

/// Gauss-Jordan, in place. The matrix is positive definite, so it needs no pivoting.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let mut row = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut row[pivot], 1.0);
        row.iter_mut().for_each(|value| *value /= divisor);
        for other in matrix.iter_mut().filter(|other| !other.is_empty()) {
            let factor = std::mem::take(&mut other[pivot]);
            other.iter_mut().zip(&row).for_each(|(value, by)| *value -= factor * by);
        }
        matrix[pivot] = row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Z;

    fn meeting(players: [char; 2], points: f64, games: f64) -> Meeting<char> {
        Meeting { players, points, games }
    }

    #[test]
    fn errors_add_up_along_a_chain() {
        // With the extra draw, each is 75 of 100: 190.85 Elo, with a standard error of 40.12.
        let meetings = [
            meeting(['b', 'a'], 74.5, 99.0),
            meeting(['c', 'b'], 74.5, 99.0),
            meeting(['y', 'z'], 1.0, 2.0),
        ];
        let fit = Fit::new(&meetings, &BTreeMap::from([('a', 1500.0)]), 30.0);
        let near = |(value, error): (f64, f64), wanted: (f64, f64)| {
            assert!((value - wanted.0).abs() + (error - wanted.1).abs() < 0.05, "{value} {error}");
        };
        near(fit.rating('b').unwrap(), (1690.85, 30f64.hypot(40.12)));
        near(fit.rating('c').unwrap(), (1881.7, 30f64.hypot(40.12).hypot(40.12)));
        near(fit.lead('c', 'b').unwrap(), (190.85, 40.12));
        assert_eq!(fit.rating('y'), None);
    }

    #[test]
    fn a_clean_sweep_has_a_finite_rating_and_a_wide_interval() {
        let fit = Fit::new(&[meeting(['b', 'a'], 0.0, 32.0)], &BTreeMap::from([('a', 0.0)]), 1.0);
        let (rating, error) = fit.rating('b').unwrap();
        assert!((rating + 725.2).abs() < 0.1 && error > 200.0, "{rating} {error}");
    }

    #[test]
    fn the_interval_holds_the_truth_nineteen_times_in_twenty() {
        let mut random = fastrand::Rng::with_seed(1);
        let truth = BTreeMap::from([('a', 1800.0), ('b', 2100.0), ('r', 1950.0), ('x', 1700.0)]);
        let holds = |_: &u32| {
            let meetings =
                [(['r', 'a'], 20), (['r', 'b'], 20), (['x', 'r'], 100)].map(|([a, b], games)| {
                    let chance = expected_score(truth[&a] - truth[&b]);
                    let wins = (0..games).filter(|_| random.f64() < chance).count();
                    meeting([a, b], wins as f64, games.into())
                });
            let known = ['a', 'b'].map(|player| (player, truth[&player])).into();
            let (rating, error) = Fit::new(&meetings, &known, 1.0).rating('x').unwrap();
            (rating - truth[&'x']).abs() < Z * error
        };
        let held = (0..1000).filter(holds).count();
        assert!((930..=975).contains(&held), "{held}");
    }
}
