//! Turns a tree of byte operations into a chain, which one accumulator can follow: `x - (a + b)`
//! becomes `x - a - b`. LLVM builds trees for CPUs that work on both sides at once.

use super::{ADD, Binary, Function, Inst, Op, Operand};

pub fn run(function: &mut Function) {
    let uses = function.use_counts();
    for index in 0..function.blocks.len() {
        let mut done: Vec<Inst> = Vec::new();
        for inst in std::mem::take(&mut function.blocks[index].insts) {
            if uses[inst.result] > 0 && function.values[inst.result].bits == 8 {
                push(function, &mut done, inst, &uses);
            } else {
                done.push(inst);
            }
        }
        function.blocks[index].insts = done;
    }
}

/// The operation that takes in the second part of `inner`, once `outer` has taken in the first.
fn second_step(outer: Binary, inner: Binary) -> Option<Binary> {
    use Binary::{Add, And, Or, Sub, Xor};
    match (outer, inner) {
        (Add { .. }, Add { .. }) | (Sub, Sub) => Some(ADD),
        (Add { .. }, Sub) | (Sub, Add { .. }) => Some(Sub),
        (And, And) | (Or, Or) | (Xor, Xor) => Some(outer),
        _ => None,
    }
}

/// Appends `inst`, as a chain if it is a tree. The branch that it replaces stays, unneeded.
fn push(function: &mut Function, done: &mut Vec<Inst>, inst: Inst, uses: &[u32]) {
    let made = |operand| {
        let Operand::Value(value) = operand else { return None };
        match done.iter().rfind(|inst| inst.result == value)?.op {
            Op::Binary(op, a, b) if uses.get(value).is_none_or(|&uses| uses == 1) => {
                Some((op, a, b))
            }
            _ => None,
        }
    };
    if let Op::Binary(outer, left, right) = inst.op
        && let Some((inner, a, b)) = made(right)
        && let Some(second) = second_step(outer, inner)
        // With a plain value on the left, the accumulator can start on the right.
        && (outer == Binary::Sub || made(left).is_some())
    {
        let first = if matches!(outer, Binary::Add { .. }) { ADD } else { outer };
        let half = function.new_value(8);
        push(function, done, Inst { result: half, op: Op::Binary(first, left, a) }, uses);
        let op = Op::Binary(second, Operand::Value(half), b);
        push(function, done, Inst { op, ..inst }, uses);
    } else {
        done.push(inst);
    }
}
