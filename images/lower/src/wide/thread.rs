//! Where a flag is set on several paths only to be tested where they meet, each path branches by
//! itself. That is how a function that returns `bool` looks once it is inlined.

use super::{Exit, Function, Operand};
use crate::graph;

/// Each edge of a branch must have a block of its own, and will need one again afterwards.
pub fn run(function: &mut Function) {
    let mut mentions = vec![0; function.values.len()];
    for block in &mut function.blocks {
        block.visit_operands(&mut |operand| {
            if let Operand::Value(value) = *operand {
                mentions[value] += 1;
            }
        });
    }
    // Later blocks first, so that a flag which is passed on is followed back to where it is made.
    for index in graph::reverse_postorder(&function.successors()).into_iter().rev() {
        let block = &function.blocks[index];
        let ([phi], Exit::Branch(on, yes, no)) = (&block.phis[..], &block.exit) else { continue };
        let (flag, yes, no) = (Operand::Value(phi.result), *yes, *no);
        let is_bare = block.insts.is_empty() && block.facts.is_empty();
        let jumps =
            |&(from, _): &(usize, Operand)| matches!(function.blocks[from].exit, Exit::Jump(_));
        let only_tested = *on == flag && mentions[phi.result] == 1;
        if !(is_bare && only_tested && phi.inputs.iter().all(jumps)) {
            continue;
        }
        for (from, input) in std::mem::take(&mut function.blocks[index]).phis.remove(0).inputs {
            function.blocks[from].exit = Exit::Branch(input, yes, no);
        }
    }
}
