//! The views of a family's positions, each told by how it differs from the most like one before it.
//!
//! The positions come from one search, so that takes about a third of the rows that they have.

use cozy_chess::BitBoard;
use ferric_desktop::train::{PLACE_ROWS, place_of};

use crate::data::Sample;
use crate::retro::FAMILY;

/// The mover's and the other side's, for each member.
pub(super) const VIEWS: usize = 2 * FAMILY;

/// A view's sum is its parent's, or the bias, with some rows added and some taken away.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub parent: Option<usize>,
    rows: [[u16; 32]; 2],
    counts: [usize; 2],
}

impl Step {
    #[inline]
    pub fn added(&self) -> &[u16] {
        &self.rows[0][..self.counts[0]]
    }

    #[inline]
    pub fn taken(&self) -> &[u16] {
        &self.rows[1][..self.counts[1]]
    }
}

/// The step to each view of `members`, in order.
#[inline]
pub(super) fn steps(members: &[Sample]) -> [Step; VIEWS] {
    let mut views = [[0u64; 12]; VIEWS];
    for (views, member) in views.chunks_mut(2).zip(members) {
        for [ours, theirs] in member.views() {
            views[0][ours.0] |= 1 << ours.1;
            views[1][theirs.0] |= 1 << theirs.1;
        }
    }
    let places = views.map(|view| place_of(view[5].trailing_zeros() as usize));
    let mut steps = [Step { parent: None, rows: [[0; 32]; 2], counts: [0; 2] }; VIEWS];
    for (index, step) in steps.iter_mut().enumerate().take(2 * members.len()) {
        let known = |parent: Option<usize>| parent.map_or(&[0; 12], |parent| &views[parent]);
        let distance = |&parent: &Option<usize>| -> u32 {
            known(parent).iter().zip(&views[index]).map(|(a, b)| (a ^ b).count_ones()).sum()
        };
        let earlier = (0..index).filter(|&other| places[other] == places[index]).map(Some);
        step.parent = earlier.chain([None]).min_by_key(distance).flatten();
        for (kind, (&then, now)) in known(step.parent).iter().zip(views[index]).enumerate() {
            for square in BitBoard(then ^ now) {
                let list = usize::from(BitBoard(then).has(square));
                let row = places[index] * PLACE_ROWS + 64 * kind + square as usize;
                step.rows[list][step.counts[list]] = row as u16;
                step.counts[list] += 1;
            }
        }
    }
    steps
}
