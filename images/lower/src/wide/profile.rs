//! Measures how often each branch is taken, by running the module's `ferric_rehearsal` in the
//! interpreter. The counts are a function of the source alone, so builds stay reproducible.

use super::interpret::Interpreter;
use super::runtime::Runtime;
use super::{Global, Module};
use crate::error::Result;

/// About a minute's work.
const MOST_BLOCKS: u64 = 400_000_000;

pub struct Profile {
    /// How often each block of each function ran.
    pub runs: Vec<Vec<u64>>,
    /// How often each byte of each static was read through an index or a pointer.
    pub reads: Vec<Vec<u64>>,
}

/// Sets the chance of each branch that ran.
pub fn run(module: &mut Module, runtime: &Runtime) -> Result<Option<Profile>> {
    let Some(rehearsal) = module.rehearsal else { return Ok(None) };
    let mut interpreter = Interpreter::new(module, runtime, MOST_BLOCKS)?;
    interpreter.avoids_hardware = true;
    interpreter.call(rehearsal, Vec::new(), 0)?;
    let Interpreter { counts, reads, bases, .. } = interpreter;
    let of = |(global, base): (&Global, u16)| reads[base.into()..][..global.bytes.len()].to_vec();
    let reads = module.globals.iter().zip(bases).map(of).collect();
    for (function, counts) in module.functions.iter_mut().zip(&counts) {
        for (block, &[runs, taken]) in function.blocks.iter_mut().zip(counts) {
            // An edge that was never taken is rare, not impossible.
            block.chance = (runs > 0).then(|| (taken as f64 + 0.5) / (runs as f64 + 1.0));
        }
    }
    let runs = counts.iter().map(|blocks| blocks.iter().map(|count| count[0]).collect());
    Ok(Some(Profile { runs: runs.collect(), reads }))
}
