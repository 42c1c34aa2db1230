//! Where pointers can go: what the placement of statics and stack slots must respect.

use std::collections::BTreeMap;

use super::ranges::Ranges;
use super::{Address, Binary, Callee, Exit, Module, Op, Operand, Storage, print};
use crate::error::{Error, Result};
use crate::graph::{self, Set};

/// For each static that a value may point into, the lowest offset that it may have.
type Targets = BTreeMap<u16, u16>;

fn lower(targets: &mut Targets, by: &Targets) -> bool {
    let mut changed = false;
    for (&global, &offset) in by {
        if targets.get(&global).is_none_or(|&known| offset < known) {
            targets.insert(global, offset);
            changed = true;
        }
    }
    changed
}

/// For each static, the lowest offset that a pointer reaches by stepping back from where it was
/// made. A pointer that is lost from sight, in memory or in arithmetic, may step back to zero.
pub fn backward_reach(module: &Module) -> Vec<u16> {
    let ranges: Vec<Ranges> = module.functions.iter().map(Ranges::new).collect();
    // One more entry than values: the last is the function's result.
    let mut values: Vec<Vec<Targets>> =
        module.functions.iter().map(|f| vec![Targets::new(); f.values.len() + 1]).collect();
    let mut reach: Targets = module
        .globals
        .iter()
        .flat_map(|global| &global.addresses)
        .filter_map(|(_, address)| Some((address.global?, 0)))
        .collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (index, function) in module.functions.iter().enumerate() {
            let of = |operand| match operand {
                Operand::Value(value) => values[index][value].clone(),
                Operand::Address(at) => {
                    let offset = |g: u16| {
                        let inside =
                            usize::from(at.offset) <= module.globals[usize::from(g)].bytes.len();
                        (g, if inside { at.offset } else { 0 })
                    };
                    at.global.map(offset).into_iter().collect()
                }
                Operand::Const(_) => Targets::new(),
            };
            let mut back = |operand, distance: u16| {
                let mut targets = of(operand);
                targets.values_mut().for_each(|offset| *offset = offset.saturating_sub(distance));
                if distance > 0 {
                    lower(&mut reach, &targets);
                }
                targets
            };
            let mut flows = Vec::new();
            for (number, block) in function.blocks.iter().enumerate() {
                for phi in &block.phis {
                    flows.extend(phi.inputs.iter().map(|input| (index, phi.result, of(input.1))));
                }
                for inst in &block.insts {
                    let mut flow = |targets| flows.push((index, inst.result, targets));
                    match inst.op {
                        Op::Binary(Binary::Add { no_wrap }, a, b) => {
                            let (low, high) = ranges[index].at(b, number);
                            let distance = match (low, high) {
                                _ if no_wrap || high < 0x8000 => 0,
                                (0x8000.., _) => (low as u16).wrapping_neg(),
                                _ => u16::MAX,
                            };
                            flow(back(a, distance));
                            back(b, u16::MAX);
                        }
                        Op::Select(_, a, b) => [a, b].into_iter().for_each(|x| flow(of(x))),
                        Op::Resize(a) if function.values[inst.result].bits == 16 => flow(of(a)),
                        Op::Call(Callee::Function(callee), ref arguments) => {
                            flow(values[callee].last().cloned().unwrap_or_default());
                            let passed = arguments.iter().enumerate();
                            flows.extend(passed.map(|(param, a)| (callee, param, of(a.1))));
                        }
                        Op::Store { value, .. } => drop(back(value, u16::MAX)),
                        Op::Binary(..) | Op::Resize(_) | Op::SignExtend(..) => {
                            inst.op.operands().into_iter().for_each(|x| drop(back(x, u16::MAX)));
                        }
                        _ => {}
                    }
                }
                if let Exit::Return(value) = block.exit {
                    flows.push((index, function.values.len(), of(value)));
                }
            }
            for (function, value, mut targets) in flows {
                // A pointer that walks down a loop would take one pass for each step.
                let known = &mut values[function][value];
                for (global, offset) in &mut targets {
                    if known.get(global).is_some_and(|known| offset < &mut known.clone())
                        && reach.get(global) == Some(offset)
                    {
                        *offset = offset.saturating_sub(64);
                    }
                }
                changed |= lower(known, &targets);
            }
        }
    }
    (0..module.globals.len() as u16).map(|g| reach.get(&g).copied().unwrap_or(u16::MAX)).collect()
}

/// The result of `backward_reach` as text.
pub fn print(module: &Module, backward: &[u16]) -> String {
    let line = |(global, &offset): (usize, &u16)| {
        let lowest = print::address(module, Address::of(global).plus(offset));
        (offset != u16::MAX).then(|| format!("a pointer may step back to {lowest}\n"))
    };
    let text: String = backward.iter().enumerate().filter_map(line).collect();
    if text.is_empty() { "no pointer steps back\n".to_owned() } else { text }
}

/// Frames are static, so a stack slot must hold nothing while its function runs again.
pub fn check_recursive_frames(module: &Module, reach: &[Set]) -> Result<()> {
    for (index, function) in module.functions.iter().enumerate() {
        let slot_of = |operand| match operand {
            Operand::Address(address) => address.global.map(usize::from),
            _ => None,
        };
        let mut live = vec![Set::default(); function.blocks.len()];
        let own = |&slot: &usize| module.globals[slot].storage == Storage::Frame(index);
        live[0] = (0..module.globals.len()).filter(own).collect();
        for inst in function.insts() {
            if let Op::Lifetime { slot, starts: true } = inst.op {
                slot_of(slot).inspect(|&slot| live[0].remove(slot));
            }
        }
        let mut work = graph::reverse_postorder(&function.successors());
        while let Some(block) = work.pop() {
            let mut slots = live[block].clone();
            for inst in &function.blocks[block].insts {
                match inst.op {
                    Op::Lifetime { slot, starts } => match slot_of(slot) {
                        Some(slot) if starts => drop(slots.insert(slot)),
                        Some(slot) => slots.remove(slot),
                        None => {}
                    },
                    Op::Call(Callee::Function(callee), _)
                        if reach[callee].contains(index) && slots.iter().next().is_some() =>
                    {
                        let cause = "a local in memory (an array, a borrowed value or a large \
                            result) lives across a recursive call; keep it in a static, by depth";
                        return Err(Error::new(cause).inside(&function.rust_name));
                    }
                    _ => {}
                }
            }
            let successors = function.blocks[block].successors();
            work.extend(successors.into_iter().filter(|&next| live[next].unite(&slots)));
        }
    }
    Ok(())
}
