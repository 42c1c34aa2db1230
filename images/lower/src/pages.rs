//! Places the statics that hot code indexes, so that few reads cross into the next page. Each that
//! does costs a cycle, and without this the cost would change with every byte linked before them.

use std::collections::BTreeMap;

use crate::narrow::{Function, Place};
use crate::weights::{self, Weights};
use crate::wide::profile::Profile;

const PAGE: usize = 256;
/// A static whose worst place costs less than this is not worth placing.
const LEAST_AT_STAKE: (u64, u64) = (0, 4);

/// What a static's crossings cost, for each low byte that its address can have.
pub type Costs = [u64; PAGE];

/// The costs of the statics for which they matter. `runs` is how often each function runs.
pub fn survey(functions: &[Function], runs: &[f64], profile: &Profile) -> BTreeMap<usize, Costs> {
    let mut all: BTreeMap<usize, Costs> = BTreeMap::new();
    for (function, &runs) in functions.iter().zip(runs).filter(|it| !it.0.blocks.is_empty()) {
        for (block, weight) in function.blocks.iter().zip(Weights::new(function, runs).blocks) {
            for inst in &block.insts {
                if let Place::Indexed { base, last, .. } = inst.a
                    && let Some(global) = base.global.map(usize::from)
                    && let Some(reads) = profile.reads.get(global)
                {
                    let costs = all.entry(global).or_insert([0; PAGE]);
                    add_read(costs, reads, base.offset, last, weight);
                }
            }
        }
    }
    all.retain(|_, costs| costs.iter().any(|&cost| cost > weights::cost(LEAST_AT_STAKE, 0)));
    all
}

/// The index is taken to fall where the rehearsal's `reads` of those bytes fell.
fn add_read(costs: &mut Costs, reads: &[u64], base: u16, last: u8, weight: u64) {
    let offset = |index: u8| usize::from(base.wrapping_add(index.into()));
    let at = |index| reads.get(offset(index)).copied().unwrap_or(0);
    let (total, mut beyond) = ((0..=last).map(at).sum::<u64>().max(1), 0);
    for index in (1..=last).rev() {
        beyond += at(index);
        costs[offset(index).wrapping_neg() % PAGE] += weight * beyond / total;
    }
}

/// A static that is to be placed.
pub struct Item<'a> {
    pub global: usize,
    pub bytes: usize,
    /// One without costs is only there to fill a gap.
    pub costs: Option<&'a Costs>,
}

/// Lays out the items that have costs from `address` on, with others in the gaps. Returns each
/// static that it has placed, and the padding before it.
pub fn arrange(mut address: usize, mut items: Vec<Item<'_>>) -> Vec<(usize, usize)> {
    let mut placed = Vec::new();
    items.sort_by_key(|item| std::cmp::Reverse(item.bytes));
    loop {
        // What an item loses by coming next, against its best place.
        let regret = |(place, item): (usize, &Item<'_>)| {
            let costs = item.costs?;
            let after =
                |gap| (costs[(address + gap) % PAGE] + weights::cost((0, gap as u64), 0), gap);
            let (cost, gap) = (0..PAGE).map(after).min()?;
            Some((cost - costs.iter().min()?, place, gap))
        };
        let Some((_, place, mut gap)) = items.iter().enumerate().filter_map(regret).min() else {
            return placed;
        };
        let next = items.remove(place);
        address += gap + next.bytes;
        items.retain(|item| {
            let fills = item.costs.is_none() && item.bytes <= gap;
            if fills {
                gap -= item.bytes;
                placed.push((item.global, 0));
            }
            !fills
        });
        placed.push((next.global, gap));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a static whose bytes `hot` are read through an index from its start.
    fn costs(bytes: usize, hot: std::ops::Range<usize>) -> Costs {
        let reads: Vec<u64> = (0..bytes).map(|offset| hot.contains(&offset).into()).collect();
        let mut costs = [0; PAGE];
        add_read(&mut costs, &reads, 0, (bytes - 1) as u8, 100_000);
        costs
    }

    #[test]
    fn only_the_bytes_that_are_read_must_share_the_page_of_the_base() {
        let costs = costs(100, 0..10);
        assert_eq!([costs[246], costs[251], costs[255], costs[0]], [0, 50_000, 90_000, 0]);
    }

    #[test]
    fn a_table_waits_for_the_next_page_and_others_fill_the_gap() {
        let (long, short) = (costs(100, 0..100), costs(20, 0..20));
        let item = |global, bytes, costs| Item { global, bytes, costs };
        let items = vec![
            item(0, 100, Some(&long)),
            item(1, 20, Some(&short)),
            item(2, 40, None),
            item(3, 30, None),
        ];
        assert_eq!(arrange(200, items), [(1, 0), (3, 0), (0, 6)]);
    }
}
