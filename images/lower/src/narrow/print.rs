//! The narrow form as text. `v3` is a variable, `@table[v3 <= 7]` an indexed place, and
//! `(v1, v2)[v3]` a place through a pointer. An operation that takes the carry ends in `.c`.

use std::fmt::Write;

use super::{Alu, Byte, Exit, Function, Inst, Op, Place, Registers, Test};
use crate::graph;
use crate::wide::Module;
use crate::wide::print::{address, callee, chance, list};

pub fn byte(module: &Module, byte: Byte) -> String {
    match byte {
        Byte::Const(value) => format!("#{value}"),
        Byte::Low(at) => format!("#<{}", address(module, at)),
        Byte::High(at) => format!("#>{}", address(module, at)),
        Byte::Var(var) => format!("v{var}"),
        Byte::Static(at) => address(module, at),
    }
}

fn place(module: &Module, place: Place) -> String {
    let byte = |which| byte(module, which);
    match place {
        Place::Byte(which) => byte(which),
        Place::Volatile(at) => format!("*{}", address(module, at)),
        Place::Indexed { base, index, last } => {
            format!("{}[{} <= {last}]", address(module, base), byte(index))
        }
        Place::Indirect { low, high, index } => {
            format!("({}, {})[{}]", byte(low), byte(high), byte(index))
        }
    }
}

fn registers(module: &Module, bytes: Registers<Option<Byte>>) -> Vec<String> {
    let named =
        |(which, name): (Option<Byte>, _)| Some(format!("{name}: {}", byte(module, which?)));
    bytes.into_iter().zip(["A", "X", "Y"]).filter_map(named).collect()
}

fn instruction(module: &Module, inst: &Inst) -> String {
    let (a, b) = (place(module, inst.a), place(module, inst.b));
    let carry = if inst.chained { ".c" } else { "" };
    let mut dst = inst.dst.map_or("_".to_owned(), |dst| place(module, dst));
    let source = match &inst.op {
        Op::Move => a,
        Op::Increment => format!("increment{carry} {a}"),
        Op::Alu(Alu::ShiftLeft) => format!("shl{carry} {a}"),
        Op::Alu(Alu::ShiftRight) => format!("shr{carry} {a}"),
        Op::Alu(Alu::SubSigned) => format!("sub_signed{carry} {a}, {b}"),
        Op::Alu(op) => format!("{}{carry} {a}, {b}", format!("{op:?}").to_lowercase()),
        Op::Call(call) => {
            if call.results != [None; 3] {
                dst = list(registers(module, call.results.map(|var| var.map(Byte::Var))));
            }
            let in_memory = call.arguments.iter().map(|&which| byte(module, which));
            let arguments = list(registers(module, call.registers).into_iter().chain(in_memory));
            format!("call {}({arguments})", callee(module, &call.callee))
        }
    };
    format!("{}{dst} = {source}", if inst.volatile { "volatile " } else { "" })
}

pub fn function(module: &Module, name: &str, function: &Function) -> String {
    let params = list(function.params.iter().map(|param| format!("v{param}")));
    let mut out = format!("fn {name}({params})\n");
    for slot in &function.outgoing {
        let callee = &module.functions[slot.callee].rust_name;
        _ = writeln!(out, "  v{} is byte {} of the parameters of {callee}", slot.var, slot.param);
    }
    for index in graph::reverse_postorder(&function.successors()) {
        let block = &function.blocks[index];
        _ = writeln!(out, "b{index}:");
        block.insts.iter().for_each(|inst| _ = writeln!(out, "  {}", instruction(module, inst)));
        let exit = match block.exit {
            Exit::Jump(to) => format!("jump b{to}"),
            Exit::Branch(test, yes, no) => {
                let test = match test {
                    Test::Equal(a, b) => format!("{} == {}", place(module, a), place(module, b)),
                    Test::Negative(a) => format!("negative {}", byte(module, a)),
                    Test::Carry => "carry".to_owned(),
                };
                format!("if {test} then b{yes}{} else b{no}", chance(block.chance))
            }
            Exit::Return(results) => format!("return {}", list(registers(module, results))),
            Exit::Panic => "panic".to_owned(),
            Exit::Unreachable => "unreachable".to_owned(),
        };
        _ = writeln!(out, "  {}", exit.trim_end());
    }
    out
}
