//! Makes recursion safe with static frames. Each variable that lives across a recursive call gets
//! a column with one byte for each depth; it is saved there before the call and restored after.
//! A variable that has not changed since it was last saved is not saved again, and a call across
//! which nothing lives does not count towards the depth, unless the build checks that.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::liveness::{self, Liveness};
use super::{Alu, Byte, Call, Function, Inst, Op, Place, Var, calls};
use crate::graph::{self, Set};
use crate::wide::{Address, Callee};

/// The routine that a checked build calls to panic on recursion past the limit.
pub const CHECK_DEPTH: &str = "ferric_check_depth";

pub struct Recursion<'a> {
    /// The function being compiled.
    pub index: usize,
    /// The functions that can call it again.
    pub cycle: &'a Set,
    /// The count of recursive calls under way.
    pub depth: Address,
    pub checked: bool,
}

impl Recursion<'_> {
    fn callee(&self, inst: &Inst) -> Option<usize> {
        match inst.as_call()?.callee {
            Callee::Function(callee) if self.cycle.contains(callee) => Some(callee),
            _ => None,
        }
    }

    pub fn run(&self, function: &mut Function, mut new_column: impl FnMut() -> Address) {
        let liveness = Liveness::new(function);
        let after: Vec<Vec<Set>> = function.blocks.iter().map(|b| liveness.after_each(b)).collect();
        let mut unsaved = self.unsaved_on_entry(function, &after);
        let mut columns: BTreeMap<usize, Place> = BTreeMap::new();
        let depth = Byte::Static(self.depth);
        let step =
            |by: u8| Inst::new(Op::Alu(Alu::Add), Some(depth.into()), depth, Byte::Const(by));
        for (index, after) in after.iter().enumerate() {
            let mut insts = Vec::new();
            for (inst, live) in
                std::mem::take(&mut function.blocks[index].insts).into_iter().zip(after)
            {
                let before = unsaved[index].clone();
                self.track(&inst, live, function.vars, &mut unsaved[index]);
                let Some(callee) = self.callee(&inst) else {
                    insts.push(inst);
                    continue;
                };
                if self.checked {
                    insts.push(Inst::call(Call::external(CHECK_DEPTH)));
                }
                let mut restores = Vec::new();
                for var in
                    live.iter().filter(|&var| inst.defines().all(|result| result as usize != var))
                {
                    let new = || Place::Indexed { base: new_column(), index: depth, last: u8::MAX };
                    let (column, byte) =
                        (*columns.entry(var).or_insert_with(new), Byte::Var(var as Var));
                    insts.extend(before.contains(var).then(|| Inst::copy(column, byte)));
                    restores.push(Inst::copy(byte, column));
                }
                let call = self.pass(function, inst, callee, &mut insts);
                if restores.is_empty() && !self.checked {
                    insts.push(call);
                } else {
                    insts.extend([step(1), call, step(0xff)]);
                }
                // The bytes of a long result wait in zero page, which the restores leave alone.
                insts.extend(restores);
            }
            function.blocks[index].insts = insts;
        }
        liveness::remove_dead(function);
    }

    /// Steps the set of variables whose column is out of date over `inst`.
    fn track(&self, inst: &Inst, live: &Set, vars: Var, unsaved: &mut Set) {
        if self.callee(inst).is_some() {
            *unsaved = (0..vars as usize).filter(|&var| !live.contains(var)).collect();
        }
        inst.defines().for_each(|var| _ = unsaved.insert(var as usize));
    }

    fn unsaved_on_entry(&self, function: &Function, after: &[Vec<Set>]) -> Vec<Set> {
        let mut unsaved = vec![Set::default(); function.blocks.len()];
        unsaved[0] = (0..function.vars as usize).collect();
        let mut work = graph::reverse_postorder(&function.successors());
        while let Some(index) = work.pop() {
            let (block, mut set) = (&function.blocks[index], unsaved[index].clone());
            for (inst, live) in block.insts.iter().zip(&after[index]) {
                self.track(inst, live, function.vars, &mut set);
            }
            work.extend(
                block.exit.successors().into_iter().filter(|&next| unsaved[next].unite(&set)),
            );
        }
        unsaved
    }

    /// Moves the arguments to the parameters, all at once: one may be the source of another.
    fn pass(
        &self,
        function: &mut Function,
        mut inst: Inst,
        callee: usize,
        insts: &mut Vec<Inst>,
    ) -> Inst {
        let Op::Call(call) = &mut inst.op else { unreachable!("the caller found a call") };
        let mut moves = Vec::new();
        for (param, argument) in Rc::make_mut(call).arguments.iter_mut().enumerate() {
            let own = (callee == self.index).then(|| Byte::Var(function.params[param]));
            let slot = own.unwrap_or_else(|| calls::outgoing(function, callee, param));
            moves.push((slot, std::mem::replace(argument, slot)));
        }
        moves.retain(|(dst, source)| dst != source);
        while !moves.is_empty() {
            if let Some(ready) = moves.iter().position(|m| moves.iter().all(|other| other.1 != m.0))
            {
                let (dst, source) = moves.remove(ready);
                insts.push(Inst::copy(dst, source));
            } else {
                let spare = Byte::Var(function.new_var());
                insts.push(Inst::copy(spare, std::mem::replace(&mut moves[0].1, spare)));
            }
        }
        inst
    }
}
