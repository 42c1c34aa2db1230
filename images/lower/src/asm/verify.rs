//! The rules of the instruction form, and of the addresses that its variables get.

use std::collections::{BTreeMap, BTreeSet};

use super::Mnemonic::*;
use super::frames::{Home, Homes};
use super::liveness::{FIRST_VAR, Liveness, effects, resource};
use super::{A, Arg, Asm, Function, X, Y};
use crate::graph::Set;
use crate::inspect::{Verdict, require};
use crate::narrow::Var;
use crate::wide::Callee;

pub fn run(function: &Function) -> Verdict {
    let successors = function.successors();
    if let Some(to) = successors.iter().flatten().find(|&&to| to == 0 || to >= successors.len()) {
        return Err(format!("an edge goes to b{to}"));
    }
    for (index, block) in function.blocks.iter().enumerate() {
        let mut previous = None;
        for asm in &block.code {
            require(exists(asm), || format!("`{}` in b{index} has no such operand", asm.op))?;
            // Liveness knows nothing of the overflow flag.
            require(asm.op != FixSign || matches!(previous, Some(Adc | Sbc)), || {
                format!("`fix_sign` in b{index} follows no subtraction")
            })?;
            previous = Some(asm.op);
        }
    }
    let in_memory = function.params.iter().flatten().map(|&param| resource(param));
    let given: Set = (0..3).filter(|&reg| function.inputs[reg]).chain(in_memory).collect();
    match Liveness::new(function).on_entry[0].iter().find(|&read| !given.contains(read)) {
        Some(read) => Err(format!("{} may be read before it is written", name(read))),
        None => Ok(()),
    }
}

fn name(resource: usize) -> String {
    match resource.checked_sub(FIRST_VAR) {
        Some(var) => format!("v{var}"),
        None => ["A", "X", "Y", "N or Z", "the carry"][resource].to_owned(),
    }
}

/// Whether the NMOS 6502 has this instruction.
fn exists(asm: &Asm) -> bool {
    let direct = match asm.arg {
        Arg::Byte(byte) => !byte.is_immediate(),
        _ => matches!(asm.arg, Arg::Volatile(_)),
    };
    let immediate = matches!(asm.arg, Arg::Byte(_)) && !direct;
    let by = |wanted| matches!(asm.arg, Arg::Indexed(_, reg) if reg == wanted);
    let any_memory = direct || by(X) || by(Y) || matches!(asm.arg, Arg::Indirect(_));
    let bare = asm.arg == Arg::None;
    match asm.op {
        Load(A) | Compare(A) | And | Ora | Eor | Adc | Sbc => immediate || any_memory,
        Load(reg) => immediate || direct || by(X + Y - reg),
        Store(A) => any_memory,
        Store(_) | Bit => direct,
        Compare(_) => immediate || direct,
        Asl | Lsr | Rol | Ror => bare || direct || by(X),
        Inc | Dec | IncIfZero | IncIfCarry | AbsorbCarry | DecIfBorrow => direct || by(X),
        Transfer(from, to) => bare && (from == A) != (to == A),
        Up(reg) | Down(reg) => bare && reg != A,
        Clc | Sec | FixSign => bare,
        Jsr => matches!(asm.arg, Arg::Call(_)),
    }
}

/// Checks the homes of each function's variables, knowing nothing of how they were chosen.
pub struct Placement<'a> {
    functions: &'a BTreeMap<usize, Function>,
    homes: &'a Homes,
    reach: &'a [Set],
}

impl<'a> Placement<'a> {
    pub fn new(
        functions: &'a BTreeMap<usize, Function>,
        homes: &'a Homes,
        reach: &'a [Set],
    ) -> Self {
        Self { functions, homes, reach }
    }

    /// The homes of all the variables of `callee`, and of all that it calls.
    fn used_by(&self, callee: usize) -> BTreeSet<Home> {
        let runs = |function| function == callee || self.reach[callee].contains(function);
        self.homes.locals.iter().filter(|entry| runs(entry.0.0)).map(|entry| *entry.1).collect()
    }

    pub fn run(&self, index: usize) -> Verdict {
        let function = &self.functions[&index];
        let home = |resource: usize| {
            self.homes.locals.get(&(index, resource.checked_sub(FIRST_VAR)? as Var)).copied()
        };
        let moved: BTreeSet<_> =
            self.homes.statics.values().map(|&at| Home::ZeroPage(at)).collect();
        require(moved.len() == self.homes.statics.len(), || "two statics share a byte".into())?;
        let liveness = Liveness::new(function);
        let apart = |written: usize, live: &Set| {
            let own = home(written).ok_or_else(|| format!("{} has no home", name(written)))?;
            require(!moved.contains(&own), || format!("{} lies on a static", name(written)))?;
            match live.iter().find(|&other| other != written && home(other) == Some(own)) {
                Some(other) => Err(format!("{} overwrites {}", name(written), name(other))),
                None => Ok(()),
            }
        };
        for param in function.params.iter().flatten().map(|&param| resource(param)) {
            // A parameter that nothing mentions has no home.
            home(param).map_or(Ok(()), |_| apart(param, &liveness.on_entry[0]))?;
        }
        let mut used_by = BTreeMap::new();
        for block in &function.blocks {
            for (asm, live) in block.code.iter().zip(liveness.after_each(block)) {
                let mut written = effects(asm).writes.into_iter().filter(|&w| w >= FIRST_VAR);
                written.try_for_each(|written| apart(written, &live))?;
                match &asm.arg {
                    Arg::Indirect(pair) => match pair.map(|half| home(resource(half))) {
                        [Some(Home::ZeroPage(low)), high]
                            if high == Some(Home::ZeroPage(low + 1)) => {}
                        _ => {
                            return Err(format!(
                                "the pointer v{} is no pair in zero page",
                                pair[0]
                            ));
                        }
                    },
                    Arg::Call(call) if let Callee::Function(callee) = call.callee => {
                        let used = used_by.entry(callee).or_insert_with(|| self.used_by(callee));
                        let lost = |&var: &usize| home(var).is_some_and(|at| used.contains(&at));
                        if let Some(lost) = live.iter().find(lost) {
                            return Err(format!("a call overwrites {}", name(lost)));
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::super::{Block, Exit, Mnemonic};
    use super::*;
    use crate::narrow::{Byte, Call};
    use crate::wide::Address;

    fn on(op: Mnemonic, var: Var) -> Asm {
        Asm { op, arg: Arg::Byte(Byte::Var(var)) }
    }

    fn taking_a(code: &[Asm]) -> Function {
        let blocks = vec![Block { code: code.to_vec(), exit: Exit::Return, ..Block::default() }];
        Function { blocks, inputs: [true, false, false], ..Function::default() }
    }

    #[test]
    fn each_rule_of_the_code_can_be_broken() {
        let verdict = |code: &[Asm]| run(&taking_a(code)).err().unwrap_or_default();
        assert_eq!(verdict(&[on(Store(A), 0), on(Load(X), 0)]), "");
        assert_eq!(verdict(&[on(Load(X), 0)]), "v0 may be read before it is written");
        assert_eq!(verdict(&[on(Store(X), 0)]), "X may be read before it is written");
        assert!(verdict(&[on(Store(A), 0), on(Adc, 0)]).starts_with("the carry may be read"));
        let indexed = Asm { op: Inc, arg: Arg::Indexed(Address::of(0), Y) };
        assert_eq!(verdict(&[indexed]), "`inc` in b0 has no such operand");
        assert!(verdict(&[Asm { op: FixSign, arg: Arg::None }]).contains("follows no subtraction"));
    }

    #[test]
    fn each_rule_of_the_homes_can_be_broken() {
        let call = Arg::Call(Rc::new(Call::new(Callee::Function(1), Vec::new())));
        let through = Asm { op: Load(A), arg: Arg::Indirect([0, 1]) };
        let caller = [on(Store(A), 0), on(Store(A), 1), Asm { op: Jsr, arg: call }, through];
        let functions = [(0, taking_a(&caller)), (1, taking_a(&[on(Store(A), 0)]))].into();
        let verdict = |slots: [u16; 3]| {
            let locals = [(0, 0), (0, 1), (1, 0)].into_iter().zip(slots.map(Home::ZeroPage));
            let statics = [(Address::of(0), 9)].into();
            let homes = Homes { locals: locals.collect(), statics, ..Homes::default() };
            let reach = [[1].into_iter().collect(), Set::default()];
            Placement::new(&functions, &homes, &reach).run(0).err().unwrap_or_default()
        };
        assert_eq!(verdict([0, 1, 2]), "");
        assert_eq!(verdict([0, 0, 2]), "v1 overwrites v0");
        assert_eq!(verdict([0, 1, 1]), "a call overwrites v1");
        assert_eq!(verdict([0, 2, 1]), "the pointer v0 is no pair in zero page");
        assert_eq!(verdict([8, 9, 1]), "v1 lies on a static");
    }
}
