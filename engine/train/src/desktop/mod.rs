//! Training the desktop profile's network.

mod views;

use anyhow::Result;
use fastrand::Rng;
use ferric_desktop::train::{
    BUCKETS, LANE_ONE, LANES, MOST_OUTPUT, OUTPUT_ONE, PLACE_ROWS, ROWS, SCALE, bucket_of, to_file,
    weights_in,
};
use ferric_desktop::{Evaluation, Network};

use crate::data::Sample;
use crate::fit::{Course, Model, descend, engine_loss, is_held_out, miss, nearest};
use crate::retro::FAMILY;
use views::{Step, VIEWS, steps};

// Where each kind of parameter starts, counted in rows of lanes.
/// The rows come first, then the bias.
const BIAS: usize = ROWS;
/// Two rows for each bucket, and two that all buckets share, so that a rare one learns from the rest.
const OUTPUTS: usize = BIAS + 1;
const SHARED: usize = OUTPUTS + 2 * BUCKETS;
/// Each bucket's constant is one lane of this row.
const CONSTANTS: usize = SHARED + 2;
/// The rows that all places of the king share, likewise.
const SHARED_ROWS: usize = CONSTANTS + 1;
const ALL_ROWS: usize = SHARED_ROWS + PLACE_ROWS;

/// No weight is larger. With the shared ones added, 33 rows then fit in 16 bits, and an output in 8.
const MOST_WEIGHT: f32 = MOST_OUTPUT as f32 / OUTPUT_ONE as f32 / 2.0;
const MOST_ROW_WEIGHT: f32 = 1.9;

/// Trains a network, anew or on from the file of an `earlier` one, and returns its file.
pub fn train(
    earlier: Option<&[u8]>,
    samples: &[Sample],
    course: Course,
    progress: impl FnMut(u32, f64),
) -> Result<Vec<u8>> {
    let earlier = earlier.map(floats_in).transpose()?;
    let games = samples.chunk_by(|a, b| a.game == b.game).filter(|game| !is_held_out(&game[0]));
    let families = games.flat_map(|game| game.chunks(FAMILY)).collect();
    Ok(file_of(descend::<Wide, _>(earlier, families, course, progress)))
}

/// The inverse of `file_of`.
fn floats_in(file: &[u8]) -> Result<Vec<f32>> {
    Network::from_bytes(file)?;
    let words = weights_in(file)?;
    let (rows, outputs) = words.split_at(OUTPUTS * LANES);
    let floats = |words: &[i16], one: i32| -> Vec<f32> {
        words.iter().map(|&word| f32::from(word) / one as f32).collect()
    };
    let mut weights = floats(rows, LANE_ONE);
    let outputs = outputs.chunks(2 * LANES + 1);
    weights.extend(outputs.clone().flat_map(|output| floats(&output[..2 * LANES], OUTPUT_ONE)));
    weights.resize(CONSTANTS * LANES, 0.0);
    weights.extend(outputs.flat_map(|output| floats(&output[2 * LANES..], LANE_ONE * OUTPUT_ONE)));
    weights.resize(ALL_ROWS * LANES, 0.0);

    // With the shared part halfway between the extremes, both parts keep within their limits.
    let (mut least, mut most) = (vec![f32::MAX; weights.len()], vec![f32::MIN; weights.len()]);
    let pairs = || {
        let lanes = |(own, shared)| (own * LANES..).zip(shared * LANES..).take(LANES);
        sharers().flat_map(lanes)
    };
    for (own, shared) in pairs() {
        least[shared] = weights[own].min(least[shared]);
        most[shared] = weights[own].max(most[shared]);
    }
    for (own, shared) in pairs() {
        let limit = if own < BIAS * LANES { MOST_ROW_WEIGHT } else { MOST_WEIGHT };
        weights[shared] = least[shared].midpoint(most[shared]).clamp(-limit, limit);
        weights[own] -= weights[shared];
    }
    Ok(weights)
}

fn file_of(mut weights: Vec<f32>) -> Vec<u8> {
    Wide::spread(&mut weights);
    let whole = |weight: f32, one: i32| nearest(weight * one as f32) as i16;
    let mut words: Vec<_> =
        weights[..OUTPUTS * LANES].iter().map(|&w| whole(w, LANE_ONE)).collect();
    for (bucket, outputs) in weights[OUTPUTS * LANES..SHARED * LANES].chunks(2 * LANES).enumerate()
    {
        words.extend(outputs.iter().map(|&w| whole(w, OUTPUT_ONE)));
        words.push(whole(weights[CONSTANTS * LANES + bucket], LANE_ONE * OUTPUT_ONE));
    }
    to_file(&words)
}

/// The loss of a network's file on the held-out games, as the engine evaluates them.
pub fn loss(file: &[u8], samples: &[Sample]) -> Result<f64> {
    engine_loss(Evaluation::Network(Network::from_bytes(file)?.into()), samples)
}

#[inline]
fn add_row(rows: &mut [[f32; LANES]], to: usize, from: usize) {
    let [to, from] = rows.get_disjoint_mut([to, from]).expect("they are two rows");
    add(to, from);
}

#[inline]
fn add(sums: &mut [f32; LANES], more: &[f32; LANES]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

/// Lanes that are summed together, in registers.
const TILE: usize = 64;

/// `from`, with the rows of a step.
#[inline]
fn follow(from: &[f32; LANES], step: &Step, rows: &[[f32; LANES]], to: &mut [f32; LANES]) {
    for (tile, to) in to.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
        let part = |row: &u16| &rows[usize::from(*row)].as_chunks::<TILE>().0[tile];
        let mut sums = from.as_chunks::<TILE>().0[tile];
        for row in step.added().iter().map(part) {
            (0..TILE).for_each(|lane| sums[lane] += row[lane]);
        }
        for row in step.taken().iter().map(part) {
            (0..TILE).for_each(|lane| sums[lane] -= row[lane]);
        }
        *to = sums;
    }
}

/// Adds the gradient of one position's outputs, turns its `sums` into their own gradient, and
/// returns its loss.
#[inline]
fn judge(
    sample: &Sample,
    sums: &mut [[f32; LANES]; 2],
    rows: &[[f32; LANES]],
    gradient: &mut [[f32; LANES]],
) -> f32 {
    let bucket = bucket_of(sample.count());
    let outputs = &rows[OUTPUTS + 2 * bucket..][..2];
    let lanes = sums.as_flattened_mut();
    // Running sums in a fixed order compile to vector code, and repeat on any machine.
    let mut totals = [0.0; 32];
    let tiles = lanes.as_chunks_mut::<32>().0.iter_mut();
    for (lanes, outputs) in tiles.zip(outputs.as_flattened().as_chunks::<32>().0) {
        for at in 0..32 {
            lanes[at] = lanes[at].clamp(0.0, 1.0);
            totals[at] += lanes[at] * lanes[at] * outputs[at];
        }
    }
    let score = totals.iter().sum::<f32>() + rows[CONSTANTS][bucket];

    let miss = miss(score * SCALE as f32, sample);
    gradient[CONSTANTS][bucket] += miss.slope;
    let slopes = gradient[OUTPUTS + 2 * bucket..][..2].as_flattened_mut();
    for ((lane, slope), output) in lanes.iter_mut().zip(slopes).zip(outputs.as_flattened()) {
        let pull = miss.slope * *lane;
        *slope += pull * *lane;
        *lane = pull * output * if *lane < 1.0 { 2.0 } else { 0.0 };
    }
    miss.loss
}

/// Each row with the shared one that is added to it.
fn sharers() -> impl Iterator<Item = (usize, usize)> {
    let outputs = (0..2 * BUCKETS).map(|row| (OUTPUTS + row, SHARED + row % 2));
    (0..ROWS).map(|row| (row, SHARED_ROWS + row % PLACE_ROWS)).chain(outputs)
}

#[repr(align(64))]
struct Sums([[f32; LANES]; VIEWS]);

struct Wide;

impl Model<&[Sample]> for Wide {
    const BATCH: usize = 3072;
    const RATE: f32 = 0.003;

    fn first_weights(rng: &mut Rng) -> Vec<f32> {
        let mut weights = vec![0.0; ALL_ROWS * LANES];
        let mut scatter = |from: usize, to: usize, most: f32| {
            weights[from * LANES..to * LANES]
                .fill_with(|| f32::from(rng.i8(-100..=100)) / 100.0 * most);
        };
        scatter(SHARED_ROWS, ALL_ROWS, 0.06);
        scatter(SHARED, CONSTANTS, 0.1);
        weights[BIAS * LANES..OUTPUTS * LANES].fill(0.15);
        weights
    }

    fn spread(weights: &mut [f32]) {
        let rows = weights.as_chunks_mut::<LANES>().0;
        sharers().for_each(|(own, shared)| add_row(rows, own, shared));
    }

    fn add_gradient(weights: &[f32], members: &&[Sample], gradient: &mut [f32]) -> f32 {
        let (rows, gradient) = (weights.as_chunks().0, gradient.as_chunks_mut().0);
        let steps = &steps(members)[..2 * members.len()];
        let Sums(sums) = &mut Sums([[0.0; LANES]; VIEWS]);
        for (view, step) in steps.iter().enumerate() {
            let (earlier, later) = sums.split_at_mut(view);
            follow(step.parent.map_or(&rows[BIAS], |it| &earlier[it]), step, rows, &mut later[0]);
        }
        let judged = members.iter().zip(sums.as_chunks_mut().0);
        let loss: f32 = judged.map(|(member, sums)| judge(member, sums, rows, gradient)).sum();
        for (view, step) in steps.iter().enumerate().rev() {
            let (earlier, later) = sums.split_at_mut(view);
            let slopes = &later[0];
            add(step.parent.map_or(&mut gradient[BIAS], |it| &mut earlier[it]), slopes);
            step.added().iter().for_each(|&row| add(&mut gradient[usize::from(row)], slopes));
            for &row in step.taken() {
                gradient[usize::from(row)].iter_mut().zip(slopes).for_each(|(sum, it)| *sum -= it);
            }
        }
        loss / members.len() as f32
    }

    fn gather(gradient: &mut [f32]) {
        let rows = gradient.as_chunks_mut::<LANES>().0;
        sharers().for_each(|(own, shared)| add_row(rows, shared, own));
    }

    fn limit(weights: &mut [f32]) {
        for (row, weights) in weights.chunks_mut(LANES).enumerate() {
            let most =
                if (OUTPUTS..=CONSTANTS).contains(&row) { MOST_WEIGHT } else { MOST_ROW_WEIGHT };
            weights.iter_mut().for_each(|weight| *weight = weight.clamp(-most, most));
        }
    }

    fn round(weights: &mut [f32]) {
        let one = OUTPUT_ONE as f32;
        for weight in &mut weights[OUTPUTS * LANES..CONSTANTS * LANES] {
            *weight = (nearest(*weight * one) / one).clamp(-63.0 / one, 63.0 / one);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_network_comes_back_whole_from_its_floats() {
        let shipped = include_bytes!("../../../desktop/network.bin");
        let mut weights = floats_in(shipped).unwrap();
        Wide::limit(&mut weights);
        assert!(file_of(weights) == shipped);
    }
}
