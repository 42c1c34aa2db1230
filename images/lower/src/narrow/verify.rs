//! The rules of the narrow form. Each pass adds some that later ones rely on.

use super::liveness::Liveness;
use super::{Block, Byte, Exit, Function, Inst, Op, Place, Test};
use crate::graph;
use crate::inspect::{Verdict, require};
use crate::pass::Pass;

pub fn run(function: &Function, after: Pass) -> Verdict {
    let successors = function.successors();
    if let Some(to) = successors.iter().flatten().find(|&&to| to == 0 || to >= successors.len()) {
        return Err(format!("an edge goes to b{to}"));
    }
    let order = graph::reverse_postorder(&successors);
    require(after < Pass::Sweep || order.len() == successors.len(), || {
        "a block cannot be reached".into()
    })?;
    for index in order {
        let block = &function.blocks[index];
        let operands = |inst| operands(function, inst, after);
        let verdict = carries(block).and_then(|()| block.insts.iter().try_for_each(operands));
        verdict.map_err(|rule| format!("{rule} in b{index}"))?;
    }
    let mut halves: Vec<_> = function.pairs.iter().flatten().collect();
    halves.sort_unstable();
    if let Some(twice) = halves.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(format!("v{} is half of two pointers", twice[0]));
    }
    let liveness = Liveness::new(function);
    match liveness.on_entry[0].iter().find(|&var| !function.params.contains(&(var as u32))) {
        Some(var) => Err(format!("v{var} may be read before it is written")),
        None => Ok(()),
    }
}

/// The carry never comes from another block, a call or an increment.
fn carries(block: &Block) -> Verdict {
    let (mut carry, mut previous) = (false, None);
    for inst in &block.insts {
        let fed = match inst.op {
            Op::Increment => previous == Some(&Op::Increment),
            _ => carry && inst.sets_carry(),
        };
        require(fed || !inst.chained, || "a chained operation has no carry".into())?;
        carry = if inst.sets_carry() { matches!(inst.op, Op::Alu(_)) } else { carry };
        previous = Some(&inst.op);
    }
    require(carry || !matches!(block.exit, Exit::Branch(Test::Carry, ..)), || {
        "the branch has no carry".into()
    })
}

fn operands(function: &Function, inst: &Inst, after: Pass) -> Verdict {
    let rule = |holds: bool, broken: &str| require(holds, || broken.to_owned());
    let mut vars = inst.reads().into_iter().filter_map(Byte::var).chain(inst.defines());
    rule(vars.all(|var| var < function.vars), "a variable does not exist")?;
    let written = inst.dst.and_then(Place::byte);
    rule(!written.is_some_and(Byte::is_immediate), "a constant is written")?;
    rule(!inst.volatile || inst.op == Op::Move, "more than a move is volatile")?;
    // The passes that reorder look for memory only in moves.
    let in_memory = |place: Place| place.byte().is_none_or(|byte| matches!(byte, Byte::Static(_)));
    let places = || [inst.a, inst.b].into_iter().chain(inst.dst);
    let plain = inst.op == Op::Move || !places().any(in_memory);
    rule(plain || after >= Pass::Statics, "more than a move touches memory")?;
    for place in places().filter(|_| after >= Pass::Pairs) {
        if let Place::Indirect { low, high, .. } = place {
            let paired = function.pairs.iter().any(|pair| pair.map(Byte::Var) == [low, high]);
            rule(paired, "a pointer is not in a pair")?;
        }
    }
    let is_passed = |&byte: &Byte| {
        let slots = function.outgoing.iter().map(|slot| &slot.var);
        slots.chain(&function.params).any(|&var| Byte::Var(var) == byte)
    };
    let passed = inst.as_call().is_none_or(|call| call.arguments.iter().all(is_passed));
    rule(passed || after < Pass::Recursion, "an argument is not in its parameter")
}

#[cfg(test)]
mod tests {
    use super::super::{Call, ZERO, testing::*};
    use super::*;

    fn verdict(after: Pass, insts: &[Inst]) -> String {
        run(&straight(insts.to_vec(), Some(1)), after).err().unwrap_or_default()
    }

    #[test]
    fn each_rule_can_be_broken() {
        let (low, call) = (add(var(2), var(0), var(0)), Inst::call(Call::external("draw")));
        let high = Inst { chained: true, ..add(var(1), var(0), var(0)) };
        assert_eq!(verdict(Pass::Fold, &[low.clone(), high.clone()]), "");
        assert_eq!(
            verdict(Pass::Fold, &[low, call, high]),
            "a chained operation has no carry in b0"
        );
        assert_eq!(verdict(Pass::Split, &[]), "v1 may be read before it is written");
        assert_eq!(verdict(Pass::Split, &[Inst::copy(ZERO, ZERO)]), "a constant is written in b0");

        let folded = [add(var(1), var(0), field(0))];
        assert_eq!(verdict(Pass::Statics, &folded), "");
        assert_eq!(verdict(Pass::Defer, &folded), "more than a move touches memory in b0");

        let pointer = Place::Indirect { low: Byte::Var(0), high: ZERO, index: ZERO };
        assert_eq!(verdict(Pass::Statics, &[Inst::copy(var(1), pointer)]), "");
        assert!(verdict(Pass::Pairs, &[Inst::copy(var(1), pointer)]).contains("not in a pair"));

        let call = [Inst::call(Call { arguments: vec![ZERO], ..Call::external("draw") })];
        assert!(verdict(Pass::Recursion, &call).contains("not in its parameter"));
    }
}
