//! Which constants can go with a part: those that it alone names, and whose address never leaves it.

use std::collections::{BTreeMap, BTreeSet};

use super::Plan;
use crate::graph::Set;
use crate::wide::{Callee, Exit, Function, Module, Op, Operand, Storage};

/// The part of each constant that can be in one. `live` holds the functions that are kept.
pub fn constants(module: &Module, live: &Set, plan: &Plan) -> BTreeMap<usize, usize> {
    let mut readers: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
    for function in live.iter() {
        for global in operands(&module.functions[function]).filter_map(global) {
            readers.entry(global).or_default().insert(function);
        }
    }
    let pointed_at = module.globals.iter().flat_map(|global| &global.addresses);
    let pointed_at: Set = pointed_at.filter_map(|entry| entry.1.global.map(usize::from)).collect();
    let place = |(index, readers): (usize, BTreeSet<usize>)| {
        let global = &module.globals[index];
        let part = plan.part_of_function(*readers.first()?)?;
        let is_plain = global.storage == Storage::Constant
            && global.symbol.is_none()
            && global.section.is_none()
            && global.align <= 1;
        let is_private = !pointed_at.contains(index)
            && readers.iter().all(|&reader| plan.part_of_function(reader) == Some(part));
        (is_plain && is_private && !escapes(module, plan, index, &readers)).then_some((index, part))
    };
    readers.into_iter().filter_map(place).collect()
}

fn global(operand: Operand) -> Option<usize> {
    if let Operand::Address(address) = operand { address.global.map(usize::from) } else { None }
}

fn operands(function: &Function) -> impl Iterator<Item = Operand> {
    function.blocks.iter().flat_map(|block| {
        let inputs = block.phis.iter().flat_map(|phi| &phi.inputs).map(|input| input.1);
        let returned = if let Exit::Return(result) = block.exit { Some(result) } else { None };
        inputs.chain(block.insts.iter().flat_map(|inst| inst.op.operands())).chain(returned)
    })
}

/// Each call of a function: the caller, and the value that takes the result.
fn calls_of(module: &Module, callee: usize) -> impl Iterator<Item = (usize, usize)> {
    module.functions.iter().enumerate().flat_map(move |(caller, function)| {
        let is_call = move |op: &Op| matches!(*op, Op::Call(Callee::Function(f), _) if f == callee);
        function
            .insts()
            .filter(move |inst| is_call(&inst.op))
            .map(move |inst| (caller, inst.result))
    })
}

/// Whether a value made from the constant's address is stored, or passes a gate either way.
fn escapes(module: &Module, plan: &Plan, constant: usize, readers: &BTreeSet<usize>) -> bool {
    // For each function that has the address, the values that may be made from it.
    let mut derived: BTreeMap<usize, Set> = readers.iter().map(|&f| (f, Set::default())).collect();
    loop {
        let mut found = Vec::new();
        for (&index, values) in &derived {
            let has = |operand: Operand| match operand {
                Operand::Value(value) => values.contains(value),
                _ => global(operand) == Some(constant),
            };
            for block in &module.functions[index].blocks {
                if matches!(block.exit, Exit::Return(result) if has(result)) {
                    for (caller, result) in calls_of(module, index) {
                        if plan.gate(caller, index).is_some() {
                            return true;
                        }
                        found.push((caller, result));
                    }
                }
                let phis = block.phis.iter().filter(|phi| phi.inputs.iter().any(|it| has(it.1)));
                found.extend(phis.map(|phi| (index, phi.result)));
                for inst in block.insts.iter().filter(|it| it.op.operands().into_iter().any(has)) {
                    match inst.op {
                        Op::Store { value, .. } if has(value) => return true,
                        Op::Call(Callee::Function(callee), ref arguments) => {
                            if plan.gate(index, callee).is_some() {
                                return true;
                            }
                            let params = (0..arguments.len()).filter(|&at| has(arguments[at].1));
                            found.extend(params.map(|param| (callee, param)));
                        }
                        Op::Store { .. } | Op::Load { .. } | Op::Compare(_) | Op::Call(..) => {}
                        _ => found.push((index, inst.result)),
                    }
                }
            }
        }
        let mut grew = false;
        for (function, value) in found {
            grew |= derived.entry(function).or_default().insert(value);
        }
        if !grew {
            return false;
        }
    }
}
