//! The network's arithmetic. The compiler makes vector code of it, for whichever instructions its
//! caller may use: AVX2, SSE2, NEON or WebAssembly's.

use super::shape::{LANE_ONE, LANES};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Lanes(pub [i16; LANES]);

/// `from`, plus the rows `added`, less the rows `taken`.
#[inline(always)]
pub(super) fn adjust<const ADDED: usize, const TAKEN: usize>(
    from: &Lanes,
    added: [&Lanes; ADDED],
    taken: [&Lanes; TAKEN],
    to: &mut Lanes,
) {
    for lane in 0..LANES {
        let sum = added.iter().fold(from.0[lane], |sum, row| sum.wrapping_add(row.0[lane]));
        to.0[lane] = taken.iter().fold(sum, |sum, row| sum.wrapping_sub(row.0[lane]));
    }
}

/// Adds `row` to `lanes`, or takes it away.
#[inline(always)]
pub(super) fn toggle(lanes: &mut Lanes, row: &Lanes, is_added: bool) {
    let sign = if is_added { 1 } else { -1 };
    for (lane, weight) in lanes.0.iter_mut().zip(&row.0) {
        *lane = lane.wrapping_add(weight.wrapping_mul(sign));
    }
}

/// The sum of each lane, clipped and squared, times its weight.
#[inline(always)]
pub(super) fn weigh(lanes: &Lanes, weights: &Lanes) -> i32 {
    let product = |(&lane, &weight): (&i16, &i16)| {
        let lane = lane.clamp(0, LANE_ONE as i16);
        i32::from(lane.wrapping_mul(weight)) * i32::from(lane)
    };
    lanes.0.iter().zip(&weights.0).map(product).fold(0, i32::wrapping_add)
}
