//! The exchange rate between cycles and bytes, block by block.
//!
//! A byte costs the same everywhere. A cycle costs the block's *weight*, which follows how often
//! the block runs. So one search gives fast code where it is hot and small code where it is not.

use crate::graph::{self, Set};
use crate::narrow::{Byte, Exit, Function, Place, Test};
use crate::wide::profile::Profile;
use crate::wide::{Callee, Module};

const BYTE: u64 = 64;
/// The weight of a block that runs once for each call of a recursive function.
const ONCE: f64 = 1024.0;
/// How often a function that no recursion reaches is taken to run.
const COLD: f64 = 0.0005;
const MOST: f64 = 200.0;

pub fn cost((cycles, bytes): (u64, u64), weight: u64) -> u64 {
    cycles * weight + bytes * BYTE
}

/// Whether it pays to spend `cycles` in a block to save `bytes`.
pub fn pays(cycles: u64, bytes: u64, weight: u64) -> bool {
    cycles * weight < bytes * BYTE
}

pub struct Weights {
    pub blocks: Vec<u64>,
    pub edges: Vec<[u64; 2]>,
}

impl Weights {
    /// `calls` is how often the function runs.
    pub fn new(function: &Function, calls: f64) -> Self {
        let odds = odds(function);
        let runs = spread(function, &odds).into_iter().map(|runs| (runs * calls).min(MOST));
        let weight = |runs: f64| (runs * ONCE) as u64 + 1;
        let (blocks, edges) =
            runs.zip(odds).map(|(runs, p)| (weight(runs), p.map(|p| weight(runs * p)))).unzip();
        Self { blocks, edges }
    }

    pub fn is_hot(&self) -> bool {
        self.blocks.iter().any(|&weight| weight > BYTE)
    }
}

/// The chance of each edge. Where it was not measured, loops go round, and a value seldom equals a given one.
fn odds(function: &Function) -> Vec<[f64; 2]> {
    let loops = graph::loops(&function.successors());
    let of = |(index, block): (usize, &crate::narrow::Block)| {
        let Exit::Branch(test, yes, no) = block.exit else { return [1.0, 0.0] };
        let stays = |to: usize| match function.blocks[to].exit {
            Exit::Panic | Exit::Unreachable => 0,
            _ => 1 + loops[index].iter().filter(|&header| loops[to].contains(header)).count(),
        };
        let chance = match (stays(yes).cmp(&stays(no)), test) {
            (std::cmp::Ordering::Greater, _) => 0.88,
            (std::cmp::Ordering::Less, _) => 0.12,
            (_, Test::Equal(_, Place::Byte(Byte::Const(0)))) => 0.5,
            (_, Test::Equal(..)) => 0.3,
            _ => 0.5,
        };
        let chance = block.chance.unwrap_or(chance);
        [chance, 1.0 - chance]
    };
    function.blocks.iter().enumerate().map(of).collect()
}

/// How often each block runs in one call.
fn spread(function: &Function, odds: &[[f64; 2]]) -> Vec<f64> {
    let successors = function.successors();
    let order = graph::reverse_postorder(&successors);
    let (mut runs, mut waiting) = (vec![0.0; odds.len()], vec![0.0; odds.len()]);
    waiting[0] = 1.0;
    for &block in order.iter().cycle().take(100 * order.len()) {
        let flow: f64 = std::mem::take(&mut waiting[block]);
        runs[block] += flow;
        successors[block]
            .iter()
            .zip(odds[block])
            .for_each(|(&to, chance)| waiting[to] += flow * chance);
    }
    runs
}

/// The calls of recursive functions in a profile, by which its other counts are measured.
fn unit(profile: &Profile, reach: &[Set]) -> f64 {
    let recursive = (0..reach.len()).filter(|&index| reach[index].contains(index));
    recursive.map(|index| profile.runs[index][0]).sum::<u64>().max(1) as f64
}

/// The weight of each block of the wide form.
pub fn measured_blocks(profile: &Profile, reach: &[Set]) -> Vec<Vec<u64>> {
    let unit = unit(profile, reach);
    let weight = |&runs: &u64| ((runs as f64 / unit).min(MOST) * ONCE) as u64;
    profile.runs.iter().map(|blocks| blocks.iter().map(weight).collect()).collect()
}

/// How often each function runs for one call of a recursive function.
pub fn measured_calls(profile: &Profile, reach: &[Set]) -> Vec<f64> {
    let unit = unit(profile, reach);
    profile
        .runs
        .iter()
        .map(|runs| if runs[0] == 0 { COLD } else { runs[0] as f64 / unit })
        .collect()
}

/// The same without a profile. `order` has callers first.
pub fn guessed_calls(
    module: &Module,
    functions: &[Function],
    order: &[usize],
    reach: &[Set],
) -> Vec<f64> {
    let mut calls = vec![0.0; functions.len()];
    for &index in order {
        let recursive = reach[index].contains(index);
        calls[index] = match calls[index] {
            _ if module.functions[index].cold => COLD,
            _ if recursive => 1.0,
            0.0 => COLD,
            calls => f64::clamp(calls, COLD, MOST),
        };
        let function = &functions[index];
        for (block, runs) in function.blocks.iter().zip(spread(function, &odds(function))) {
            for call in block.insts.iter().filter_map(|inst| inst.as_call()) {
                if let Callee::Function(callee) = call.callee
                    && calls[index] > COLD
                    && !reach[callee].contains(index)
                {
                    calls[callee] += runs * calls[index];
                }
            }
        }
    }
    calls
}
