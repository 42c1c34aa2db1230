//! Takes the address out of phis. LLVM likes to merge `&table[i]` and `&table[j]` into one pointer,
//! where the 6502 wants `table` and one index.

use super::{ADD, Binary, Function, Inst, Op, Operand, Phi};

pub fn run(function: &mut Function) {
    let mut definitions = function.definitions();
    for index in crate::graph::reverse_postorder(&function.successors()) {
        for phi in std::mem::take(&mut function.blocks[index].phis) {
            let split = |&(from, input): &(usize, Operand)| match input {
                Operand::Address(base) => Some((base, (from, Operand::Const(0)))),
                Operand::Value(value) => match definitions[value] {
                    Some(Op::Binary(Binary::Add { .. }, Operand::Address(base), offset)) => {
                        Some((base, (from, offset)))
                    }
                    _ => None,
                },
                Operand::Const(_) => None,
            };
            let parts: Option<(Vec<_>, Vec<_>)> = phi.inputs.iter().map(split).collect();
            match parts {
                Some((bases, inputs)) if bases.iter().all(|&base| base == bases[0]) => {
                    let offset = function.new_value(16);
                    let op = Op::Binary(ADD, Operand::Address(bases[0]), Operand::Value(offset));
                    definitions.push(None);
                    definitions[phi.result] = Some(op.clone());
                    function.blocks[index].phis.push(Phi { result: offset, inputs });
                    function.blocks[index].insts.insert(0, Inst { result: phi.result, op });
                }
                _ => function.blocks[index].phis.push(phi),
            }
        }
    }
}
