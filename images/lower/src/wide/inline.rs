//! Puts a function's body in place of a call that the profile shows to be worth the bytes.
//!
//! LLVM cannot weigh that, and what it inlines it reshapes for a CPU with many registers. So the
//! Rust says `#[inline(never)]`, and the choice is made here.

use super::{Block, Callee, Exit, Function, Inst, Module, Op, Operand, Phi, Storage, byte_count};
use crate::graph::Set;
use crate::weights;

/// `jsr` and `rts`, and a little for keeping values out of the callee's way.
const CALL: (u64, u64) = (15, 4);
/// A flag that is returned must be set, and is then tested.
const FLAG_CYCLES: u64 = 4;

struct Site {
    caller: usize,
    result: usize,
    /// What the call costs, by `weights::cost`.
    cost: u64,
}

pub struct Inliner<'a> {
    pub reach: &'a [Set],
    /// The functions that the entry reaches, each after those that it calls.
    pub callees_first: &'a [usize],
    /// The functions that must stay as they are, and where they are.
    pub fixed: &'a Set,
    /// The weight of each block of each function.
    pub weights: Vec<Vec<u64>>,
}

impl Inliner<'_> {
    /// What follows a callee that never returns is left for `prune`.
    pub fn run(mut self, module: &mut Module) {
        for &callee in self.callees_first {
            let has_frame = module.globals.iter().any(|it| it.storage == Storage::Frame(callee));
            let stays = self.fixed.contains(callee) || module.functions[callee].cold;
            if stays || has_frame || self.reach[callee].contains(callee) {
                continue;
            }
            let body = module.functions[callee].clone();
            for site in self.choose(self.sites(module, callee), bytes(&body)) {
                let function = &mut module.functions[site.caller];
                let block = splice(function, site.result, &body);
                // A copy runs as the original did, in proportion to its share of the calls.
                let (here, original) =
                    (self.weights[site.caller][block], self.weights[callee].clone());
                let copied = original.iter().map(|weight| weight * here / original[0].max(1));
                self.weights[site.caller].extend(copied.chain([here]));
            }
        }
    }

    fn sites(&self, module: &Module, callee: usize) -> Vec<Site> {
        let returns_flag = module.functions[callee].result_bits == 1;
        let cycles = CALL.0 + if returns_flag { FLAG_CYCLES } else { 0 };
        let mut sites = Vec::new();
        for &caller in self.callees_first {
            for (block, &weight) in
                module.functions[caller].blocks.iter().zip(&self.weights[caller])
            {
                let calls = |inst: &&Inst| matches!(inst.op, Op::Call(Callee::Function(f), _) if f == callee);
                let cost = weights::cost((cycles, CALL.1), weight);
                let site = |inst: &Inst| Site { caller, result: inst.result, cost };
                sites.extend(block.insts.iter().filter(calls).map(site));
            }
        }
        sites
    }

    /// The sites that pay for a copy each, or all, if it is better that the original goes.
    fn choose(&self, mut sites: Vec<Site>, bytes: u64) -> Vec<Site> {
        let copy = weights::cost((0, bytes), 0);
        // A cold call is left, since a long function has longer branches.
        let may = |site: &Site| {
            !self.fixed.contains(site.caller) && site.cost > weights::cost((0, 4 * CALL.1), 0)
        };
        let loss: u64 = sites.iter().map(|site| copy.saturating_sub(site.cost)).sum();
        if loss >= copy || !sites.iter().all(may) {
            sites.retain(|site| may(site) && site.cost > copy);
        }
        sites
    }
}

/// A guess at the size of a function's code.
fn bytes(function: &Function) -> u64 {
    let uses = function.use_counts();
    let of = |inst: &Inst| {
        let width = byte_count(function.values[inst.result].bits) as u64;
        match inst.op {
            _ if uses[inst.result] == 0 && !inst.op.has_effect() => 0,
            Op::Resize(_) | Op::Binary(_, Operand::Address(_), _) => 0,
            Op::Store { bits, .. } => 4 * byte_count(bits) as u64,
            Op::Call(_, ref arguments) => 3 + 2 * arguments.len() as u64,
            Op::Compare(compare) => 1 + 3 * byte_count(compare.bits) as u64,
            _ => 3 * width,
        }
    };
    function.insts().map(of).sum()
}

/// Replaces the call that defines `result`. The copied blocks, and then one for what followed the
/// call, go at the end. Returns the block that had the call.
fn splice(function: &mut Function, result: usize, body: &Function) -> usize {
    let find = |(index, block): (usize, &Block)| {
        Some((index, block.insts.iter().position(|inst| inst.result == result)?))
    };
    let (block, place) = function.blocks.iter().enumerate().find_map(find).expect("it is there");
    let (first_value, first_block) = (function.values.len(), function.blocks.len());
    let after = first_block + body.blocks.len();
    function.values.extend(&body.values);
    for successor in function.blocks[block].successors() {
        function.rename_predecessor(successor, block, after);
    }
    let old = &mut function.blocks[block];
    let mut rest = Block {
        phis: Vec::new(),
        insts: old.insts.split_off(place),
        facts: std::mem::take(&mut old.facts),
        exit: std::mem::replace(&mut old.exit, Exit::Jump(first_block)),
        chance: old.chance.take(),
    };
    let mut arguments = rest.insts.remove(0).op.operands();
    for (param, argument) in arguments.iter_mut().enumerate() {
        // A copy carries the parameter's promise.
        if body.values[param].range.is_some() && matches!(argument, Operand::Value(_)) {
            let result = first_value + param;
            old.insts.push(Inst { result, op: Op::Resize(*argument) });
            *argument = Operand::Value(result);
        }
    }
    let mut inputs = Vec::new();
    for (index, mut copy) in (first_block..).zip(body.blocks.iter().cloned()) {
        copy.visit_operands(&mut |operand| {
            if let Operand::Value(value) = *operand {
                *operand =
                    arguments.get(value).copied().unwrap_or(Operand::Value(first_value + value));
            }
        });
        copy.insts.iter_mut().for_each(|inst| inst.result += first_value);
        for phi in &mut copy.phis {
            phi.result += first_value;
            phi.inputs.iter_mut().for_each(|input| input.0 += first_block);
        }
        copy.exit = match copy.exit {
            Exit::Jump(to) => Exit::Jump(first_block + to),
            Exit::Branch(on, yes, no) => Exit::Branch(on, first_block + yes, first_block + no),
            Exit::Return(value) => {
                inputs.push((index, value));
                Exit::Jump(after)
            }
            exit => exit,
        };
        function.blocks.push(copy);
    }
    if function.values[result].bits > 0 {
        rest.phis.push(Phi { result, inputs });
    }
    function.blocks.push(rest);
    block
}
