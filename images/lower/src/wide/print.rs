//! The wide form as text. `v3: i8 in 0..=9` is a value with its width and bounds, and `b2` a block.

use std::fmt::Write;

use super::ranges::Ranges;
use super::{Address, Binary, Callee, Exit, Function, Module, Op, Operand, Storage, Value, mask};
use crate::graph;

/// `@name+offset`. A name that several statics have is followed by the static's number.
pub fn address(module: &Module, address: Address) -> String {
    let Some(index) = address.global.map(usize::from) else {
        return format!("${:04x}", address.offset);
    };
    let short = |index: usize| match module.globals[index].storage {
        Storage::Frame(_) => "local",
        _ => module.globals[index].rust_name.rsplit("::").next().unwrap_or_default(),
    };
    let mut text = format!("@{}", short(index).replace(' ', "_"));
    if (0..module.globals.len()).any(|other| other != index && short(other) == short(index)) {
        _ = write!(text, ".{index}");
    }
    match address.offset {
        0 => text,
        offset @ ..0xc000 => format!("{text}+{offset}"),
        offset => format!("{text}-{}", offset.wrapping_neg()),
    }
}

pub fn callee(module: &Module, callee: &Callee) -> String {
    match callee {
        Callee::Function(index) => module.functions[*index].rust_name.clone(),
        Callee::External(label) => label.clone(),
    }
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// How often a branch takes its first edge, if that was measured.
pub fn chance(chance: Option<f64>) -> String {
    chance.map_or(String::new(), |chance| format!(" ({:.0}%)", 100.0 * chance))
}

struct Printer<'a> {
    module: &'a Module,
    function: &'a Function,
    ranges: Option<&'a Ranges>,
}

/// With `ranges`, each value shows the interval that was found, and not the one that was promised.
pub fn function(module: &Module, function: &Function, ranges: Option<&Ranges>) -> String {
    let this = Printer { module, function, ranges };
    let params = list((0..function.params).map(|param| this.declaration(param)));
    let mut out = format!("fn {}({params})\n", function.rust_name);
    for index in graph::reverse_postorder(&function.successors()) {
        let block = &function.blocks[index];
        _ = writeln!(out, "b{index}:");
        for phi in &block.phis {
            let inputs = phi.inputs.iter().map(|&(from, a)| format!("b{from} {}", this.operand(a)));
            _ = writeln!(out, "  {} = phi {}", this.declaration(phi.result), list(inputs));
        }
        for inst in &block.insts {
            let operation = this.operation(&inst.op, index);
            _ = match function.values[inst.result].bits {
                // What `legalize` leaves of an operation without a result.
                0 if matches!(inst.op, Op::Resize(_)) => Ok(()),
                0 => writeln!(out, "  {operation}"),
                _ => writeln!(out, "  {} = {operation}", this.declaration(inst.result)),
            };
        }
        for &(condition, truth) in &block.facts {
            _ = writeln!(out, "  fact {} is {truth}", this.operand(condition));
        }
        let exit = match block.exit {
            Exit::Jump(to) => format!("jump b{to}"),
            Exit::Branch(on, yes, no) => {
                format!("if {} then b{yes}{} else b{no}", this.operand(on), chance(block.chance))
            }
            Exit::Return(_) if function.result_bits == 0 => "return".to_owned(),
            Exit::Return(value) => format!("return {}", this.operand(value)),
            Exit::Panic => "panic".to_owned(),
            Exit::Unreachable => "unreachable".to_owned(),
        };
        _ = writeln!(out, "  {exit}");
    }
    out
}

impl Printer<'_> {
    fn declaration(&self, value: Value) -> String {
        let kind = self.function.values[value];
        let range = self.ranges.map(|ranges| ranges.anywhere(value)).or(kind.range);
        match range.filter(|&range| range != (0, mask(kind.bits))) {
            Some((low, high)) => format!("v{value}: i{} in {low}..={high}", kind.bits),
            None => format!("v{value}: i{}", kind.bits),
        }
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Value(value) => format!("v{value}"),
            Operand::Const(number) => number.to_string(),
            Operand::Address(at) => address(self.module, at),
        }
    }

    /// The same, with its interval where the conditions on the way to `block` narrow it.
    fn used(&self, operand: Operand, block: usize) -> String {
        match (operand, self.ranges) {
            (Operand::Value(value), Some(all)) if all.at(operand, block) != all.anywhere(value) => {
                let (low, high) = all.at(operand, block);
                format!("v{value} in {low}..={high}")
            }
            _ => self.operand(operand),
        }
    }

    fn operation(&self, op: &Op, block: usize) -> String {
        let operands = list(op.operands().into_iter().map(|operand| self.used(operand, block)));
        let word = |applies: bool, word| if applies { word } else { "" };
        let name = match *op {
            Op::Binary(Binary::Add { no_wrap }, ..) => format!("add{}", word(no_wrap, " no_wrap")),
            Op::Binary(op, ..) => format!("{op:?}").to_lowercase(),
            Op::Compare(c) => format!("{}{:?}", word(c.negated, "not "), c.relation).to_lowercase(),
            Op::Resize(_) => "resize".to_owned(),
            Op::SignExtend(..) => "sign_extend".to_owned(),
            Op::Select(..) => "select".to_owned(),
            Op::Load { volatile, .. } => format!("load{}", word(volatile, " volatile")),
            Op::Store { volatile, bits, .. } => {
                format!("store{} i{bits}", word(volatile, " volatile"))
            }
            Op::Call(ref to, _) => return format!("call {}({operands})", callee(self.module, to)),
            Op::Lifetime { slot, starts } => {
                return format!("{} {}", if starts { "begin" } else { "end" }, self.operand(slot));
            }
        };
        format!("{name} {operands}")
    }
}
