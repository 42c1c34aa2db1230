//! The rules of the wide form. Each pass adds some that later ones rely on.

use super::{Binary, Bits, Callee, Exit, Function, Module, Op, Operand, Relation, mask};
use crate::graph;
use crate::inspect::{Verdict, require};
use crate::pass::Pass;

/// A block, and a place in it: phis are at 0, and the instructions follow.
type Point = (usize, usize);

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    dominators: Vec<Option<usize>>,
    defined_at: Vec<Option<Point>>,
}

pub fn run(module: &Module, function: &Function, after: Pass) -> Verdict {
    let successors = function.successors();
    if let Some(to) = successors.iter().flatten().find(|&&to| to == 0 || to >= successors.len()) {
        return Err(format!("an edge goes to b{to}"));
    }
    let (order, uses) = (graph::reverse_postorder(&successors), function.use_counts());
    let mut this = Verifier {
        module,
        function,
        dominators: graph::dominators(&successors),
        defined_at: vec![None; function.values.len()],
    };
    this.defined_at[..function.params].fill(Some((0, 0)));
    for &index in &order {
        let block = &function.blocks[index];
        let phis = block.phis.iter().map(|phi| (0, phi.result));
        for (place, value) in phis.chain((1..).zip(block.insts.iter().map(|inst| inst.result))) {
            let earlier = this.defined_at[value].replace((index, place));
            require(earlier.is_none(), || format!("v{value} is defined twice"))?;
        }
    }
    let predecessors = graph::predecessors(&successors);
    for &index in &order {
        let block = &function.blocks[index];
        for phi in &block.phis {
            let sources: Vec<usize> = phi.inputs.iter().map(|input| input.0).collect();
            let covers = |a: &[usize], b: &[usize]| b.iter().all(|block| a.contains(block));
            let edges = &predecessors[index];
            require(covers(&sources, edges) && covers(edges, &sources), || {
                format!("the inputs of v{} are not the edges into b{index}", phi.result)
            })?;
            for &(from, input) in phi.inputs.iter().filter(|_| uses[phi.result] > 0) {
                this.operand(input, Some(function.values[phi.result].bits), (from, usize::MAX))?;
            }
        }
        // What only a fact needs is never split, and so may stay behind when its inputs move.
        for (place, inst) in (1..).zip(&block.insts) {
            if uses[inst.result] > 0 || inst.op.has_effect() {
                let bits = function.values[inst.result].bits;
                this.operation(&inst.op, bits, (index, place))?;
                require(splits(&inst.op, bits, after), || {
                    format!("v{} is an operation that `split` cannot take", inst.result)
                })?;
            }
        }
        let end = (index, usize::MAX);
        match block.exit {
            Exit::Return(value) => this.operand(value, Some(function.result_bits), end)?,
            Exit::Branch(on, yes, no) => {
                this.operand(on, Some(1), end)?;
                require(after < Pass::Prune || yes != no, || format!("b{index} branches one way"))?;
                let alone =
                    |to: usize| predecessors[to].len() == 1 && function.blocks[to].phis.is_empty();
                require(after < Pass::Edges || alone(yes) && alone(no), || {
                    format!("an edge from b{index} has no block of its own")
                })?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Whether `op` may still be there after a pass.
fn splits(op: &Op, bits: Bits, after: Pass) -> bool {
    use Binary::*;
    match *op {
        _ if after < Pass::Legalize => true,
        Op::Select(..) => after < Pass::Diamonds,
        Op::Binary(Mul | UDiv | URem | SDiv | SRem, ..) => false,
        Op::Binary(op @ (Shl | LShr | AShr), _, count) => {
            matches!(count, Operand::Const(_)) && (op != AShr || bits.is_multiple_of(8))
        }
        Op::SignExtend(from, _) => from.is_multiple_of(8),
        Op::Compare(c) => c.relation != Relation::Less || c.bits.is_multiple_of(8),
        _ => true,
    }
}

impl Verifier<'_> {
    fn operation(&self, op: &Op, bits: Bits, at: Point) -> Verdict {
        let widths = match *op {
            Op::Binary(..) => vec![bits, bits],
            Op::Compare(compare) => vec![compare.bits; 2],
            Op::Resize(a) => return self.operand(a, None, at),
            Op::SignExtend(from, _) => vec![from],
            Op::Select(..) => vec![1, bits, bits],
            Op::Load { .. } => vec![16],
            Op::Store { bits, .. } => vec![bits, 16],
            Op::Call(ref callee, ref arguments) => {
                if let Callee::Function(index) = *callee {
                    require(index < self.module.functions.len(), || "a callee is missing".into())?;
                }
                arguments.iter().map(|argument| argument.0).collect()
            }
            Op::Lifetime { .. } => Vec::new(),
        };
        op.operands().into_iter().zip(widths).try_for_each(|(a, w)| self.operand(a, Some(w), at))
    }

    fn operand(&self, operand: Operand, wanted: Option<Bits>, (block, place): Point) -> Verdict {
        let bits = match operand {
            Operand::Const(number) => {
                return require(wanted.is_none_or(|bits| number <= mask(bits)), || {
                    format!("{number} in b{block} is too wide")
                });
            }
            Operand::Address(_) => 16,
            Operand::Value(value) => {
                let mut above = std::iter::successors(Some(block), |&at| self.dominators[at]);
                let reaches = |(home, at): Point| {
                    if home == block { at < place } else { above.any(|other| other == home) }
                };
                require(self.defined_at[value].is_some_and(reaches), || {
                    format!("b{block} uses v{value} where it may not be defined")
                })?;
                self.function.values[value].bits
            }
        };
        require(wanted.is_none_or(|wanted| wanted == bits), || {
            format!("an operand in b{block} has {bits} bits, and needs {}", wanted.unwrap_or(0))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DIAMOND: &str = "define i8 @ferric_main(i8 %a, i1 %flag) {
        start:
          br i1 %flag, label %arm, label %join
        arm:
          %square = mul i8 %a, %a
          br label %join
        join:
          %either = phi i8 [ %a, %start ], [ %square, %arm ]
          ret i8 %either
        }";

    fn verdict(after: Pass, harm: impl FnOnce(&mut Function)) -> String {
        let module = crate::parse::parse(DIAMOND).unwrap().0;
        let mut function = module.functions[0].clone();
        harm(&mut function);
        run(&module, &function, after).err().unwrap_or_default()
    }

    #[test]
    fn each_rule_can_be_broken() {
        let parsed = |harm: fn(&mut Function)| verdict(Pass::Parse, harm);
        let returning =
            |operand| verdict(Pass::Parse, |f| f.blocks[2].exit = Exit::Return(operand));
        assert_eq!(parsed(|_| {}), "");
        assert_eq!(parsed(|f| f.blocks[1].exit = Exit::Jump(0)), "an edge goes to b0");
        assert_eq!(parsed(|f| f.blocks[1].insts[0].result = 0), "v0 is defined twice");
        assert!(parsed(|f| _ = f.blocks[2].phis[0].inputs.pop()).contains("are not the edges"));
        assert_eq!(returning(Operand::Value(2)), "b2 uses v2 where it may not be defined");
        assert_eq!(returning(Operand::Value(1)), "an operand in b2 has 1 bits, and needs 8");
        assert_eq!(returning(Operand::Const(256)), "256 in b2 is too wide");
        assert!(verdict(Pass::Legalize, |_| {}).contains("`split` cannot take"));
        assert!(verdict(Pass::Edges, |_| {}).contains("no block of its own"));
    }
}
