//! Training the network for the arithmetic that it will run in: lanes wrap at 256, and the rows end
//! as whole numbers.

use std::array::from_fn;

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::family::{Bundle, FAMILY, Family, SUMS, Term};
use super::network::{CURVES, LANES, Network, ROWS, UNIT, curve_of, is_added};
use crate::data::Sample;
use crate::fit::{Course, Model, descend, expected, held_out, is_held_out, mean_loss, nearest};

/// A curve is straight between knots, and closed: a lane that wraps meets no step.
const KNOTS: usize = 32;
const KNOT_SPACING: f32 = 8.0;
/// The curves learn from one family in this many, which is plenty for so few weights.
const CURVE_FAMILIES: usize = 8;
/// A lane beyond this is pulled back, to leave room for positions odder than the data's.
const SAFE_LANE: f32 = 108.0;
const OVERFLOW_PULL: f32 = 0.0008;
/// The most positions in a million in which a lane may wrap.
const MOST_OVERFLOWS: f64 = 1000.0;
/// A position with fewer pieces counts for less. Races decide many endings, which no small network
/// sees, and fitting them would cost the middlegame its lanes.
const FULL_PIECES: f32 = 24.0;
/// A search only compares the positions of one tree, so an error that they all share does it little
/// harm. This share of a family's mean error is forgiven.
const FORGIVEN: f32 = 0.95;
/// The weight of the same loss at four times the scale, which keeps large leads in order.
const FAR: f32 = 0.05;
/// The rows are rounded a few weights at a time, between these shares of the steps, so that the
/// others make up for it.
const ROUNDING: (f32, f32) = (0.8, 0.97);

// Where each kind of parameter starts. The rows come first.
const BIAS: usize = ROWS * LANES;
const KNOT: usize = BIAS + LANES;
const MATERIAL: usize = KNOT + CURVES * KNOTS;
const CONSTANT: usize = MATERIAL + 5;

/// How well a network fits positions that it was not trained on.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// The positions judged.
    pub positions: usize,
    /// The mean squared error of the expected result.
    pub loss: f64,
    /// Positions in a million in which a lane wraps.
    pub overflows: f64,
}

impl Fit {
    /// Judges `network`, in integers, on the games of `samples` that training leaves out.
    ///
    /// It is an error if lanes wrap too often.
    pub fn check(network: &Network, samples: &[Sample]) -> Result<Self> {
        let held = held_out(samples)?;
        let wrapped = held.iter().filter(|sample| network.overflows(sample)).count();
        let overflows = 1e6 * wrapped as f64 / held.len() as f64;
        ensure!(
            overflows <= MOST_OVERFLOWS,
            "a lane overflows in {overflows:.0} positions in a million, and the limit is \
             {MOST_OVERFLOWS}; train on more data or with another seed"
        );
        let loss = mean_loss(&held, |sample| network.evaluate(sample));
        Ok(Self { positions: held.len(), loss, overflows })
    }
}

/// Trains a network, and tells `progress` each epoch's number and mean loss.
pub fn train(samples: &[Sample], course: Course, progress: impl FnMut(u32, f64)) -> Network {
    let mut rng = Rng::with_seed(course.seed.into());
    let bundles = Bundle::pack(samples, |sample| !is_held_out(sample), &mut rng);
    let mut weights = descend::<Lanes, _>(None, bundles, course, progress);
    // Each curve is lowered until it touches 0, so that the engine's sum seldom carries.
    for curve in 0..CURVES {
        let knots = &mut weights[KNOT + curve * KNOTS..][..KNOTS];
        let floor = knots.iter().copied().fold(f32::MAX, f32::min);
        knots.iter_mut().for_each(|knot| *knot -= floor);
        weights[CONSTANT] += sign(curve) * floor * (LANES / 2) as f32;
    }
    let rows = weights.as_chunks::<LANES>().0;
    let bytes = |row: &[f32; LANES]| row.map(|weight| nearest(weight) as i8);
    Network {
        constant: nearest(weights[CONSTANT]) as i16,
        material: from_fn(|role| nearest(weights[MATERIAL + role]) as i16),
        bias: bytes(&rows[ROWS]),
        curves: from_fn(|curve| {
            from_fn(|byte| {
                let (knot, share) = locate(f32::from(byte as u8 as i8));
                let [left, right] = [0, 1].map(|step| weights[knot_at(curve, knot + step)]);
                nearest(left + share * (right - left)) as u8
            })
        }),
        rows: rows[..ROWS].iter().map(bytes).collect(),
    }
}

const fn sign(curve: usize) -> f32 {
    if is_added(curve) { 1.0 } else { -1.0 }
}

#[inline]
const fn knot_at(curve: usize, knot: u32) -> usize {
    KNOT + curve * KNOTS + knot as usize % KNOTS
}

/// The knot below a lane's value, and how far the value lies from there to the next.
#[inline]
fn locate(value: f32) -> (u32, f32) {
    // Whole turns are added so that the place is positive however far the lane has wrapped.
    let place = value / KNOT_SPACING + (32 * KNOTS + KNOTS / 2) as f32;
    let knot = nearest(place - 0.5);
    // Unlike `as`, this compiles to vector instructions.
    ((knot + 8_388_608.0).to_bits() % KNOTS as u32, place - knot)
}

type Row = [f32; LANES];
/// For each side, the two halves' curves as the score takes them: their knots, and the rises.
type Curves = [[[f32; 2 * KNOTS]; 2]; 2];

#[inline]
fn add(sum: &mut Row, more: &Row, sign: f32) {
    *sum = from_fn(|lane| sum[lane] + sign * more[lane]);
}

/// The loss of a family, and what is proportional to its gradient in each member's score.
#[inline]
fn judge(family: &Family, scores: [f32; FAMILY]) -> (f32, [f32; FAMILY]) {
    let expect = |scale: f32| {
        let ours: [f32; FAMILY] = from_fn(|at| expected(scores[at] * UNIT as f32 * scale));
        let misses: [f32; FAMILY] =
            from_fn(|at| ours[at] - expected(f32::from(family.scores[at]) * scale));
        (misses, ours.map(|result| result * (1.0 - result)))
    };
    let ((misses, rises), (far_misses, far_rises)) = (expect(1.0), expect(0.25));
    let signs = family.movers.map(|mover| 1.0 - 2.0 * f32::from(mover));
    let shared = (0..FAMILY).map(|at| signs[at] * misses[at]).sum::<f32>() / FAMILY as f32;
    let slope = |at: usize| {
        let near = (misses[at] - FORGIVEN * signs[at] * shared) * rises[at];
        let fullness = (f32::from(family.pieces[at]) / FULL_PIECES).min(1.0);
        fullness * (near + FAR * far_misses[at] * far_rises[at])
    };
    (misses.iter().map(|miss| miss * miss).sum::<f32>() / FAMILY as f32, from_fn(slope))
}

/// Adds a family's gradient, and returns its loss.
#[inline]
fn learn(
    (weights, curves): (&[f32], &Curves),
    (family, terms): (&Family, &[Term]),
    bends_curves: bool,
    gradient: &mut [f32],
) -> f32 {
    let rows = &weights.as_chunks::<LANES>().0[..=ROWS];
    let (added, taken) = terms.split_at(family.terms[0].into());
    let mut sums = [[0.0; LANES]; SUMS];
    sums[2 * FAMILY..].fill(rows[ROWS]);
    added.iter().for_each(|term| add(&mut sums[term.sum()], &rows[term.row()], 1.0));
    taken.iter().for_each(|term| add(&mut sums[term.sum()], &rows[term.row()], -1.0));

    // Each member's lanes for each colour, and how the score rises with them.
    let side_of = |sum: usize| (sum ^ usize::from(family.movers[sum / 2])) % 2;
    let (mut rises, mut worths) = ([[0.0; LANES]; 2 * FAMILY], [[0.0; LANES]; FAMILY]);
    for sum in 0..2 * FAMILY {
        let shared = sums[2 * FAMILY + sum % 2];
        add(&mut sums[sum], &shared, 1.0);
        let [knots, steps] = &curves[side_of(sum)];
        let at: [u32; LANES] =
            from_fn(|lane| locate(sums[sum][lane]).0 + (curve_of(0, lane) * KNOTS) as u32);
        let below: Row = from_fn(|lane| knots[at[lane] as usize % (2 * KNOTS)]);
        rises[sum] = from_fn(|lane| steps[at[lane] as usize % (2 * KNOTS)]);
        let worth = from_fn(|lane| below[lane] + locate(sums[sum][lane]).1 * rises[sum][lane]);
        add(&mut worths[sum / 2], &worth, 1.0);
    }
    let leads = family.leads.map(|leads| leads.map(f32::from));
    let mut scores = [weights[CONSTANT]; FAMILY];
    (0..LANES).for_each(|lane| scores = from_fn(|at| scores[at] + worths[at][lane]));
    (0..5).for_each(|role| {
        scores = from_fn(|at| scores[at] + leads[role][at] * weights[MATERIAL + role])
    });

    let (loss, slopes) = judge(family, scores);
    gradient[CONSTANT] += slopes.iter().sum::<f32>();
    for (role, leads) in leads.iter().enumerate() {
        gradient[MATERIAL + role] += (0..FAMILY).map(|at| slopes[at] * leads[at]).sum::<f32>();
    }
    let mut shared = [[0.0; LANES]; 2];
    for sum in 0..2 * FAMILY {
        let (values, slope) = (sums[sum], slopes[sum / 2]);
        if bends_curves {
            for (lane, (knot, share)) in values.map(locate).into_iter().enumerate() {
                let curve = curve_of(side_of(sum), lane);
                gradient[knot_at(curve, knot)] += sign(curve) * slope * (1.0 - share);
                gradient[knot_at(curve, knot + 1)] += sign(curve) * slope * share;
            }
        }
        sums[sum] = from_fn(|lane| {
            let excess = values[lane] - values[lane].clamp(-SAFE_LANE, SAFE_LANE);
            slope / KNOT_SPACING * rises[sum][lane] + OVERFLOW_PULL * excess
        });
        add(&mut shared[sum % 2], &sums[sum], 1.0);
    }
    sums[2 * FAMILY..].copy_from_slice(&shared);
    let rows = &mut gradient.as_chunks_mut::<LANES>().0[..=ROWS];
    shared.iter().for_each(|slopes| add(&mut rows[ROWS], slopes, 1.0));
    added.iter().for_each(|term| add(&mut rows[term.row()], &sums[term.sum()], 1.0));
    taken.iter().for_each(|term| add(&mut rows[term.row()], &sums[term.sum()], -1.0));
    loss
}

struct Lanes;

impl Model<Bundle> for Lanes {
    const BATCH: usize = 40;
    const RATE: f32 = 0.5;

    /// Small random rows, and half parabolas.
    fn first_weights(rng: &mut Rng) -> Vec<f32> {
        let mut weights = vec![0.0; CONSTANT + 1];
        weights[..BIAS].fill_with(|| f32::from(rng.i16(-300..=300)) / 100.0);
        for (index, knot) in weights[KNOT..MATERIAL].iter_mut().enumerate() {
            let x = (2.0 * (index % KNOTS) as f32 / KNOTS as f32 - 0.7).max(0.0);
            *knot = 100.0 + 80.0 * x * x;
        }
        weights[MATERIAL..CONSTANT].copy_from_slice(&[45.0, 160.0, 175.0, 250.0, 475.0]);
        weights
    }

    fn add_gradient(weights: &[f32], bundle: &Bundle, gradient: &mut [f32]) -> f32 {
        let curves = [0, 1].map(|side| {
            let knot = |at: usize, step: u32| {
                let curve = 2 * side + at / KNOTS;
                sign(curve) * weights[knot_at(curve, at as u32 + step)]
            };
            [from_fn(|at| knot(at, 0)), from_fn(|at| knot(at, 1) - knot(at, 0))]
        });
        let (mut terms, mut loss) = (&bundle.terms[..], 0.0);
        for (index, family) in bundle.families.iter().enumerate() {
            let own;
            (own, terms) = terms.split_at(usize::from(family.terms[0] + family.terms[1]));
            loss += learn((weights, &curves), (family, own), index % CURVE_FAMILIES == 0, gradient);
        }
        loss / bundle.families.len() as f32
    }

    fn limit(weights: &mut [f32]) {
        weights[..KNOT].iter_mut().for_each(|weight| *weight = weight.clamp(-127.0, 127.0));
        weights[KNOT..MATERIAL].iter_mut().for_each(|knot| *knot = knot.clamp(0.0, 255.0));
    }

    /// By then a step is far below a half, so a weight that is rounded after each one stays put.
    fn settle(weights: &mut [f32], done: f32) {
        if done > ROUNDING.0 {
            let settled = ((done - ROUNDING.0) / (ROUNDING.1 - ROUNDING.0) * 65_536.0) as u32;
            for (index, weight) in (0u32..).zip(&mut weights[..KNOT]) {
                let turn = index.wrapping_mul(0x9E37_79B9) >> 16;
                *weight = if turn < settled { nearest(*weight) } else { *weight };
            }
        }
    }
}
