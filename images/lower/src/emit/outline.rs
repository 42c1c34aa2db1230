//! Turns runs of instructions that recur in cold code into subroutines. `jsr` and `rts` leave the
//! registers and flags alone, so any straight run will do.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::{Line, Routine, size};
use crate::weights;

const LONGEST_RUN: usize = 24;
const CALL_CYCLES: u64 = 12;
const CALL_BYTES: u64 = 3;

/// A routine, a block and a line.
type Site = (usize, usize, usize);

pub fn run(routines: &mut [Routine]) {
    let mut runs: BTreeMap<&[Line], Vec<Site>> = BTreeMap::new();
    for (index, routine) in routines.iter().enumerate().filter(|(_, routine)| !routine.apart) {
        for (number, block) in routine.blocks.iter().enumerate() {
            for start in 0..block.lines.len() {
                for end in start + 2..=block.lines.len().min(start + LONGEST_RUN) {
                    let run = &block.lines[start..end];
                    // Another return address at each depth would overflow the stack.
                    let deepens =
                        routine.recursive && run.iter().any(|line| line.callee().is_some());
                    if !deepens
                        && weights::pays(
                            CALL_CYCLES,
                            size(run).saturating_sub(CALL_BYTES),
                            block.weight,
                        )
                    {
                        runs.entry(run).or_default().push((index, number, start));
                    }
                }
            }
        }
    }
    // A run's gain only falls as others are taken, so it is checked when it comes to the top.
    let mut queue: BinaryHeap<_> = runs
        .into_iter()
        .filter(|run| run.1.len() > 1)
        .map(|(run, sites)| (gain(run, &sites), run, sites))
        .collect();
    let mut taken: BTreeSet<Site> = BTreeSet::new();
    let mut chosen: Vec<(Vec<Line>, Vec<Site>)> = Vec::new();
    while let Some((expected @ 1.., run, mut sites)) = queue.pop() {
        let lines = |&(routine, block, start): &Site| {
            (start..start + run.len()).map(move |line| (routine, block, line))
        };
        let mut claimed = BTreeSet::new();
        sites.retain(|site| {
            let free = lines(site).all(|line| !taken.contains(&line) && !claimed.contains(&line));
            claimed.extend(lines(site).filter(|_| free));
            free
        });
        if gain(run, &sites) < expected {
            queue.push((gain(run, &sites), run, sites));
        } else {
            taken.extend(claimed);
            chosen.push((run.to_vec(), sites));
        }
    }
    let mut calls = BTreeMap::new();
    for (number, (run, sites)) in chosen.into_iter().enumerate() {
        let label = format!("shared{number}");
        calls.extend(sites.iter().map(|&site| (site, (run.len(), Line::call(&label)))));
        routines[host(routines, &sites)].shared.push((label, run));
    }
    for ((routine, block, start), (length, call)) in calls.into_iter().rev() {
        routines[routine].blocks[block].lines.splice(start..start + length, [call]);
        routines[routine].calls_shared_code = true;
    }
}

/// The routine that the shared code follows. It must be in view from every site.
fn host(routines: &[Routine], sites: &[Site]) -> usize {
    let (first, mut users) = (sites[0].0, sites.iter().map(|site| site.0));
    if users.clone().all(|user| routines[user].part == routines[first].part) {
        return first;
    }
    // The entry is in no part.
    users.find(|&user| routines[user].part.is_none()).unwrap_or(0)
}

fn gain(run: &[Line], sites: &[Site]) -> u64 {
    let rts = u64::from(run[run.len() - 1].callee().is_none());
    ((size(run) - CALL_BYTES) * sites.len() as u64).saturating_sub(size(run) + rts)
}
