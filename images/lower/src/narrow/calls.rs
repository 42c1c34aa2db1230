//! Applies each callee's calling convention. Functions are compiled callees first, and each
//! chooses for itself which parameters it wants in registers.

use std::rc::Rc;

use super::{Byte, Call, Function, Inst, Op, Outgoing, Registers, liveness};
use crate::graph::Set;
use crate::wide::Callee;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Unused,
    Register(usize),
    /// In the callee's own variable.
    Memory,
}

#[derive(Debug, Clone)]
pub struct Convention {
    pub params: Vec<Passing>,
    pub clobbers: Registers<bool>,
    pub tests_result: bool,
}

/// Calls into `cycle` are recursive, and are left for later.
pub fn run(function: &mut Function, conventions: &[Option<Convention>], cycle: &Set) {
    for index in 0..function.blocks.len() {
        let mut insts = Vec::new();
        for mut inst in std::mem::take(&mut function.blocks[index].insts) {
            if let Op::Call(call) = &mut inst.op
                && let Callee::Function(callee) = call.callee
                && !cycle.contains(callee)
                && let Some(convention) = &conventions[callee]
            {
                pass(function, Rc::make_mut(call), callee, convention, &mut insts);
            }
            insts.push(inst);
        }
        function.blocks[index].insts = insts;
    }
    // An argument that its callee never reads need not be made.
    liveness::remove_dead(function);
}

fn pass(
    function: &mut Function,
    call: &mut Call,
    callee: usize,
    convention: &Convention,
    insts: &mut Vec<Inst>,
) {
    (call.clobbers, call.tests_result) = (convention.clobbers, convention.tests_result);
    for (param, byte) in std::mem::take(&mut call.arguments).into_iter().enumerate() {
        match convention.params[param] {
            Passing::Unused => {}
            Passing::Register(register) => call.registers[register] = Some(byte),
            Passing::Memory => {
                let slot = outgoing(function, callee, param);
                insts.push(Inst::copy(slot, byte));
                call.arguments.push(slot);
            }
        }
    }
}

/// The one variable of `function` that stands for a parameter of `callee`.
pub fn outgoing(function: &mut Function, callee: usize, param: usize) -> Byte {
    let known = function.outgoing.iter().find(|slot| (slot.callee, slot.param) == (callee, param));
    Byte::Var(known.map(|slot| slot.var).unwrap_or_else(|| {
        let var = function.new_var();
        function.outgoing.push(Outgoing { var, callee, param });
        var
    }))
}
