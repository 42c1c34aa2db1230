//! Shapes the control flow for a CPU that has branches and no conditional move.

use super::{Binary, Exit, Function, Inst, Op, Operand, Phi};
use crate::graph;

/// Drops the edges that lead only to the unreachable, and keeps what their conditions say as
/// facts. Unless `checked`, a panic counts as unreachable: that removes the bounds checks.
pub fn prune(function: &mut Function, checked: bool) {
    let doomed = |function: &Function, block: usize| {
        let block = &function.blocks[block];
        let visible =
            |inst: &Inst| matches!(inst.op, Op::Call(..) | Op::Store { volatile: true, .. });
        (matches!(block.exit, Exit::Unreachable) || !checked && matches!(block.exit, Exit::Panic))
            && !block.insts.iter().any(visible)
    };
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in 0..function.blocks.len() {
            let (exit, fact) = match function.blocks[block].exit {
                Exit::Jump(to) if doomed(function, to) => (function.blocks[to].exit.clone(), None),
                Exit::Branch(_, yes, no) if yes == no => (Exit::Jump(yes), None),
                Exit::Branch(Operand::Const(c), yes, no) => {
                    (Exit::Jump([no, yes][c as usize & 1]), None)
                }
                Exit::Branch(c, yes, no) if doomed(function, no) => {
                    (Exit::Jump(yes), Some((c, true)))
                }
                Exit::Branch(c, yes, no) if doomed(function, yes) => {
                    (Exit::Jump(no), Some((c, false)))
                }
                _ => continue,
            };
            function.blocks[block].exit = exit;
            function.blocks[block].facts.extend(fact);
            changed = true;
        }
    }
    let predecessors = graph::predecessors(&function.successors());
    for (index, block) in function.blocks.iter_mut().enumerate().skip(1) {
        if predecessors[index].is_empty() {
            *block = Default::default();
        }
        for phi in &mut block.phis {
            phi.inputs.retain(|input| predecessors[index].contains(&input.0));
            phi.inputs.dedup();
        }
    }
}

/// Turns the selects on one condition into a diamond. What only one arm needs moves there.
pub fn expand_selects(function: &mut Function) {
    let uses = function.use_counts();
    let mut block = 0;
    while block < function.blocks.len() {
        let needed = |inst: &Inst| matches!(inst.op, Op::Select(..)) && uses[inst.result] > 0;
        if let Some(first) = function.blocks[block].insts.iter().position(needed) {
            expand_select(function, block, first, &uses);
        }
        block += 1;
    }
}

fn expand_select(function: &mut Function, block: usize, first: usize, uses: &[u32]) {
    let [yes, no, join] = [(); 3].map(|()| function.new_block());
    let mut rest = function.blocks[block].insts.split_off(first);
    let Op::Select(condition, ..) = rest[0].op else { unreachable!("the caller found a select") };
    let mut meaning = function.definitions();
    rest.iter().for_each(|inst| meaning[inst.result] = Some(inst.op.clone()));
    let compare = |operand| match operand {
        Operand::Value(value) => meaning[value].clone().filter(|op| matches!(op, Op::Compare(_))),
        _ => None,
    };
    let later: Vec<Operand> = rest.iter().map(|inst| Operand::Value(inst.result)).collect();
    let mut phis: Vec<Phi> = Vec::new();
    rest.retain(|inst| {
        let Op::Select(on, a, b) = inst.op else { return true };
        let same = on == condition || compare(on).is_some_and(|on| Some(on) == compare(condition));
        // The uses of one that only a fact needs are not counted, so it must not draw work along.
        let joins = same && uses[inst.result] > 0 && !later.contains(&a) && !later.contains(&b);
        phis.extend(joins.then(|| Phi { result: inst.result, inputs: vec![(yes, a), (no, b)] }));
        !joins
    });
    for (side, arm) in [yes, no].into_iter().enumerate() {
        let mut wanted: Vec<Operand> = phis.iter().map(|phi| phi.inputs[side].1).collect();
        let mut past_effect = false;
        for place in (0..function.blocks[block].insts.len()).rev() {
            let inst = &function.blocks[block].insts[place];
            past_effect |= inst.op.has_effect();
            let reads_memory = matches!(inst.op, Op::Load { .. });
            let free = !(inst.op.has_effect() || reads_memory && past_effect);
            if free && uses[inst.result] == 1 && wanted.contains(&Operand::Value(inst.result)) {
                wanted.extend(inst.op.operands());
                let inst = function.blocks[block].insts.remove(place);
                function.blocks[arm].insts.insert(0, inst);
            }
        }
        function.blocks[arm].exit = Exit::Jump(join);
    }
    for successor in function.blocks[block].successors() {
        function.rename_predecessor(successor, block, join);
    }
    let old = &mut function.blocks[block];
    let exit = std::mem::replace(&mut old.exit, Exit::Branch(condition, yes, no));
    let facts = std::mem::take(&mut old.facts);
    function.blocks[join] = super::Block { phis, insts: rest, facts, exit, chance: None };
}

/// Turns a branch on `a & b` or `a | b` into two branches, and a branch on `!a` into one on `a`.
pub fn short_circuit(function: &mut Function) {
    let definitions = function.definitions();
    let mut block = 0;
    while block < function.blocks.len() {
        let Exit::Branch(Operand::Value(condition), yes, no) = function.blocks[block].exit else {
            block += 1;
            continue;
        };
        match definitions[condition] {
            Some(Op::Binary(Binary::Xor, a, Operand::Const(1))) => {
                function.blocks[block].exit = Exit::Branch(a, no, yes);
            }
            Some(Op::Binary(op @ (Binary::And | Binary::Or), a, b)) if yes != no => {
                let second = function.new_block();
                function.blocks[second].exit = Exit::Branch(b, yes, no);
                let (decided, open, exit) = match op {
                    Binary::And => (no, yes, Exit::Branch(a, second, no)),
                    _ => (yes, no, Exit::Branch(a, yes, second)),
                };
                function.blocks[block].exit = exit;
                function.rename_predecessor(open, block, second);
                for phi in &mut function.blocks[decided].phis {
                    let shared = phi.inputs.iter().find(|input| input.0 == block).copied();
                    phi.inputs.extend(shared.map(|(_, value)| (second, value)));
                }
            }
            _ => block += 1,
        }
    }
}

/// Gives each edge of a branch a block of its own, unless its target is one already.
pub fn isolate_edges(function: &mut Function) {
    let predecessors = graph::predecessors(&function.successors());
    for block in 0..function.blocks.len() {
        let Exit::Branch(condition, yes, no) = function.blocks[block].exit else { continue };
        let [yes, no] = [yes, no].map(|target| {
            if predecessors[target].len() == 1 && function.blocks[target].phis.is_empty() {
                return target;
            }
            let edge = function.new_block();
            function.blocks[edge].exit = Exit::Jump(target);
            function.rename_predecessor(target, block, edge);
            edge
        });
        function.blocks[block].exit = Exit::Branch(condition, yes, no);
    }
}
