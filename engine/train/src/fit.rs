//! Fitting any model to labelled positions, with Adam.
//!
//! Only basic float operations are used, in a fixed order, so the same data and seed give the same
//! bytes on any machine.

use anyhow::{Result, ensure};
use fastrand::Rng;
use ferric_desktop::{Engine, Evaluation, Game};

use crate::data::Sample;

/// Centipawns that multiply the odds of winning by e.
const SCORE_SCALE: f32 = 200.0;
/// One game in this many is kept out of training, to judge it by.
const HELD_OUT: u32 = 32;
/// The share of the steps, at the end, that see rounded weights.
const ROUNDED_SHARE: f32 = 0.2;
/// The share of the usual rate at which trained weights move, so that they keep what they know.
const GENTLY: f32 = 0.1;
/// The floats in a cache line. Vector code is much slower on rows that start within one.
const LINE: usize = 16;

/// An evaluation whose weights can be fitted to items of data.
pub(crate) trait Model<Item = Sample> {
    /// Items in a step.
    const BATCH: usize;
    /// How far a weight moves in an early step.
    const RATE: f32;

    fn first_weights(rng: &mut Rng) -> Vec<f32>;

    /// Adds weights that are shared to those that share them, before a step.
    fn spread(_weights: &mut [f32]) {}

    /// Adds one item's gradient, and returns its loss.
    fn add_gradient(weights: &[f32], item: &Item, gradient: &mut [f32]) -> f32;

    /// Gives weights that are shared their gradient, after a step's items.
    fn gather(_gradient: &mut [f32]) {}

    /// Keeps the weights within what the engine can store.
    fn limit(_weights: &mut [f32]) {}

    /// Rounds as the engine's file does. Gradients pass through the rounding.
    fn round(_weights: &mut [f32]) {}

    /// Rounds weights for good, once this share of the steps is done.
    fn settle(_weights: &mut [f32], _done: f32) {}
}

/// How long to train.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    /// Passes over the data.
    pub epochs: u32,
    /// Picks the first weights and the order of the data.
    pub seed: u32,
}

/// Fits `M` to the games that are not held out, and tells `progress` each epoch's mean loss.
pub(crate) fn fit<M: Model>(
    samples: &[Sample],
    course: Course,
    progress: impl FnMut(u32, f64),
) -> Vec<f32> {
    let samples = samples.iter().filter(|sample| !is_held_out(sample)).copied().collect();
    descend::<M, _>(None, samples, course, progress)
}

/// Fits `M` to all of `samples`: gently and from `earlier` weights, if there are any.
pub(crate) fn descend<M: Model<Item>, Item>(
    earlier: Option<Vec<f32>>,
    mut samples: Vec<Item>,
    course: Course,
    mut progress: impl FnMut(u32, f64),
) -> Vec<f32> {
    let mut rng = Rng::with_seed(course.seed.into());
    let first_rate = if earlier.is_some() { M::RATE * GENTLY } else { M::RATE };
    let mut weights = earlier.unwrap_or_else(|| M::first_weights(&mut rng));
    let [mut momentum, mut variance] = [(); 2].map(|()| vec![0f32; weights.len()]);
    let mut rooms = [(); 2].map(|()| vec![0f32; weights.len() + LINE]);
    let [seen, gradient] = rooms.each_mut().map(|room| {
        let start = room.as_ptr().align_offset(4 * LINE);
        &mut room[start..][..weights.len()]
    });
    let steps = (course.epochs as usize * samples.len().div_ceil(M::BATCH)) as f32;
    let mut step = 0f32;
    for epoch in 1..=course.epochs {
        rng.shuffle(&mut samples);
        let mut loss = 0.0;
        for batch in samples.chunks(M::BATCH) {
            let left = 1.0 - step / steps;
            step += 1.0;
            seen.copy_from_slice(&weights);
            if left < ROUNDED_SHARE {
                M::round(seen);
            }
            M::spread(seen);
            gradient.fill(0.0);
            for sample in batch {
                loss += f64::from(M::add_gradient(seen, sample, gradient));
            }
            M::gather(gradient);
            let rate = first_rate * left * left.sqrt() * (step / 100.0).min(1.0);
            let moments = momentum.iter_mut().zip(&mut variance);
            for ((weight, &slope), (mean, square)) in
                weights.iter_mut().zip(&*gradient).zip(moments)
            {
                // The tiny terms keep unused rows' moments from becoming slow subnormal numbers.
                *mean = 0.9 * *mean + 0.1 * slope + 1e-20;
                *square = 0.995 * *square + 0.005 * slope * slope + 1e-12;
                *weight -= rate * *mean / (square.sqrt() + 1e-4);
            }
            M::limit(&mut weights);
            M::settle(&mut weights, step / steps);
        }
        progress(epoch, loss / samples.len() as f64);
    }
    weights
}

pub(crate) fn is_held_out(sample: &Sample) -> bool {
    sample.game.is_multiple_of(HELD_OUT)
}

/// The samples that training leaves out. It is an error if there are none.
pub(crate) fn held_out(samples: &[Sample]) -> Result<Vec<Sample>> {
    let held: Vec<_> = samples.iter().filter(|sample| is_held_out(sample)).copied().collect();
    ensure!(!held.is_empty(), "there are no positions to judge by; generate more data");
    Ok(held)
}

/// The mean squared error, in the expected result, of an evaluation in centipawns.
pub(crate) fn mean_loss(samples: &[Sample], evaluate: impl Fn(&Sample) -> i32) -> f64 {
    let losses = samples.iter().map(|s| f64::from(miss(evaluate(s) as f32, s).loss));
    losses.sum::<f64>() / samples.len() as f64
}

/// The loss of one of the desktop profile's evaluations, on the games that training leaves out.
pub(crate) fn engine_loss(evaluation: Evaluation, samples: &[Sample]) -> Result<f64> {
    let mut engine = Engine::new();
    engine.set_evaluation(evaluation);
    let evaluate = |board| engine.evaluate(&Game::new(board)).centipawns();
    Ok(mean_loss(&held_out(samples)?, |sample| sample.board().map_or(0, evaluate)))
}

/// How far a score is from a sample's.
pub(crate) struct Miss {
    pub loss: f32,
    /// Proportional to the loss's gradient in the score.
    pub slope: f32,
}

#[inline]
pub(crate) fn miss(centipawns: f32, sample: &Sample) -> Miss {
    let result = expected(centipawns);
    let error = result - expected(sample.score.into());
    Miss { loss: error * error, slope: error * result * (1.0 - result) }
}

/// The logistic function, by repeated squaring: `exp` differs between C libraries.
#[inline]
pub(crate) fn expected(centipawns: f32) -> f32 {
    let odds = (0..8).fold(1.0 + centipawns.abs().min(4000.0) / SCORE_SCALE / 256.0, |x, _| x * x);
    if centipawns > 0.0 { odds / (1.0 + odds) } else { 1.0 / (1.0 + odds) }
}

/// Rounds a small number. Unlike `round`, it compiles to vector instructions.
#[inline]
pub(crate) fn nearest(value: f32) -> f32 {
    const SHIFT: f32 = 12_582_912.0;
    (value + SHIFT) - SHIFT
}
