//! The unsigned interval of each value, narrowed at each block by the conditions on the way there.
//! This is what proves a `usize` to be one byte, and so what makes `lda table,x` possible.

use super::{Binary, Compare, Exit, Function, Op, Operand, Relation, Value, mask};
use crate::graph;

/// Inclusive bounds. With the low one above the high one, no value has been seen.
pub type Range = (u128, u128);
const EMPTY: Range = (u128::MAX, 0);

/// How far `at` looks through operations for operands that a later condition has narrowed.
const LOOK_THROUGH: u32 = 3;
/// After so many changes a value's range is taken to be everything.
const PATIENCE: u32 = 24;

pub struct Ranges {
    ranges: Vec<Range>,
    widths: Vec<u32>,
    definitions: Vec<Option<Op>>,
    dominators: Vec<Option<usize>>,
    /// The comparisons that become true on the edge from each block's dominator.
    known: Vec<Vec<Compare>>,
}

fn meet(a: Range, b: Range) -> Range {
    (a.0.max(b.0), a.1.min(b.1))
}

fn join(a: Range, b: Range) -> Range {
    match (a.0 > a.1, b.0 > b.1) {
        (true, _) => b,
        (_, true) => a,
        _ => (a.0.min(b.0), a.1.max(b.1)),
    }
}

impl Ranges {
    pub fn new(function: &Function) -> Self {
        let successors = function.successors();
        let mut this = Self {
            ranges: vec![EMPTY; function.values.len()],
            widths: function.values.iter().map(|value| value.bits).collect(),
            definitions: function.definitions(),
            dominators: graph::dominators(&successors),
            known: vec![Vec::new(); function.blocks.len()],
        };
        for (block, predecessors) in graph::predecessors(&successors).iter().enumerate() {
            let Some(parent) = this.dominators[block] else { continue };
            let mut facts = function.blocks[parent].facts.clone();
            if let (Exit::Branch(condition, yes, _), 1) =
                (&function.blocks[parent].exit, predecessors.len())
            {
                facts.push((*condition, block == *yes));
            }
            this.known[block] = this.comparisons(facts);
        }
        this.solve(function, &graph::reverse_postorder(&successors));
        this
    }

    /// The range of `operand` anywhere in `block`.
    pub fn at(&self, operand: Operand, block: usize) -> Range {
        let range = self.narrowed(operand, block, LOOK_THROUGH);
        // Only code that cannot run has an empty range.
        if range.0 > range.1 { (0, 0) } else { range }
    }

    /// The range of `value` wherever it is used.
    pub fn anywhere(&self, value: Value) -> Range {
        let range = self.ranges[value];
        if range.0 > range.1 { (0, 0) } else { range }
    }

    fn comparisons(&self, mut facts: Vec<(Operand, bool)>) -> Vec<Compare> {
        let mut comparisons = Vec::new();
        while let Some((condition, truth)) = facts.pop() {
            let Operand::Value(condition) = condition else { continue };
            match self.definitions[condition] {
                Some(Op::Compare(c)) => {
                    comparisons.push(Compare { negated: c.negated == truth, ..c })
                }
                Some(Op::Binary(Binary::And, a, b)) if truth => {
                    facts.extend([(a, true), (b, true)])
                }
                Some(Op::Binary(Binary::Or, a, b)) if !truth => {
                    facts.extend([(a, false), (b, false)])
                }
                _ => {}
            }
        }
        comparisons
    }

    fn solve(&mut self, function: &Function, order: &[usize]) {
        let promised = |value: Value| {
            let kind = function.values[value];
            kind.range.unwrap_or((0, mask(kind.bits)))
        };
        (0..function.params).for_each(|param| self.ranges[param] = promised(param));
        let thresholds = self.thresholds();
        let mut changes = vec![0; self.ranges.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &index in order {
                let block = &function.blocks[index];
                let phis = block.phis.iter().map(|phi| (phi.result, Some(phi)));
                for (value, phi) in phis.chain(block.insts.iter().map(|inst| (inst.result, None))) {
                    let old = self.ranges[value];
                    let mut new = match phi {
                        Some(phi) => phi.inputs.iter().fold(old, |range, &(from, input)| {
                            join(range, self.on_edge(function, input, from, index))
                        }),
                        None => join(old, meet(self.evaluate(value, index, 0), promised(value))),
                    };
                    if new == old || new.0 > new.1 {
                        continue;
                    }
                    changes[value] += 1;
                    if phi.is_some() && changes[value] > 2 {
                        new = widen(old, new, &thresholds, changes[value] > PATIENCE);
                    }
                    self.ranges[value] = meet(new, promised(value));
                    changed = true;
                }
            }
        }
    }

    /// The numbers at which a growing range is likely to stop: those around a compared constant.
    fn thresholds(&self) -> Vec<u128> {
        let mut thresholds = vec![0, 1, 254, 255, 256, u128::MAX];
        for op in self.definitions.iter().flatten().filter(|op| matches!(op, Op::Compare(_))) {
            for operand in op.operands() {
                if let Operand::Const(c @ 1..=256) = operand {
                    thresholds.extend([c - 1, c]);
                }
            }
        }
        thresholds.sort_unstable();
        thresholds
    }

    fn on_edge(&self, function: &Function, operand: Operand, from: usize, to: usize) -> Range {
        let mut facts = function.blocks[from].facts.clone();
        if let Exit::Branch(condition, yes, _) = function.blocks[from].exit {
            facts.push((condition, to == yes));
        }
        let mut range = self.narrowed(operand, from, 1);
        // A bounds check is on the byte, and the phi takes that byte widened.
        if let Operand::Value(value) = operand
            && let Some(Op::Resize(byte @ Operand::Value(narrower))) = self.definitions[value]
            && self.widths[narrower] <= self.widths[value]
        {
            range = meet(range, self.on_edge(function, byte, from, to));
        }
        self.comparisons(facts).iter().fold(range, |range, fact| self.apply(fact, operand, range))
    }

    fn plain(&self, operand: Operand) -> Range {
        match operand {
            Operand::Const(value) => (value, value),
            Operand::Address(_) => (0, 0xffff),
            Operand::Value(value) => self.ranges[value],
        }
    }

    fn narrowed(&self, operand: Operand, block: usize, depth: u32) -> Range {
        let mut range = self.plain(operand);
        let Operand::Value(value) = operand else { return range };
        if depth > 0 && self.definitions[value].is_some() {
            range = meet(range, self.evaluate(value, block, depth - 1));
        }
        let path = std::iter::successors(Some(block), |&block| self.dominators[block]);
        path.flat_map(|block| &self.known[block])
            .fold(range, |range, fact| self.apply(fact, operand, range))
    }

    /// Narrows the range of `operand` by one true comparison.
    fn apply(&self, fact: &Compare, operand: Operand, range: Range) -> Range {
        let other = match operand {
            _ if range.0 > range.1 => return range,
            _ if operand == fact.a => self.plain(fact.b),
            _ if operand == fact.b => self.plain(fact.a),
            _ => return range,
        };
        let positive = mask(fact.bits) >> 1;
        let is_lower = (operand == fact.a) != fact.negated;
        let strict = u128::from(!fact.negated);
        match (fact.relation, fact.negated) {
            _ if other.0 > other.1 => EMPTY,
            (Relation::Equal, false) => meet(range, other),
            (Relation::Equal, true) if other == (range.0, range.0) => {
                (range.0.saturating_add(1), range.1)
            }
            (Relation::Equal, true) if other == (range.1, range.1) => (range.0, range.1 - 1),
            (Relation::Equal, true) => range,
            // Above -1, or above a positive number, a signed value is positive.
            (Relation::Less, false) if !is_lower && other.0 == mask(fact.bits) => {
                meet(range, (0, positive))
            }
            (Relation::Less, _) if !is_lower && other.1 <= positive => {
                meet(range, (other.0 + strict, positive))
            }
            (Relation::Less, _) if range.1.max(other.1) > positive => range,
            _ if is_lower => {
                other.1.checked_sub(strict).map_or(EMPTY, |high| meet(range, (0, high)))
            }
            _ => meet(range, (other.0.saturating_add(strict), u128::MAX)),
        }
    }

    fn evaluate(&self, value: Value, block: usize, depth: u32) -> Range {
        let (bits, of) = (self.widths[value], |operand| self.narrowed(operand, block, depth));
        let all = (0, mask(bits));
        let range = match self.definitions[value] {
            Some(Op::Resize(a)) => of(a),
            Some(Op::SignExtend(from, a)) => {
                Some(of(a)).filter(|a| a.1 <= mask(from - 1)).unwrap_or(all)
            }
            Some(Op::Select(_, a, b)) => join(of(a), of(b)),
            Some(Op::Binary(op, a, b)) if bits <= 64 => {
                binary(op, bits, of(a), of(b)).unwrap_or(all)
            }
            _ => all,
        };
        if range.1 > all.1 && range.0 <= range.1 { all } else { range }
    }
}

fn widen(old: Range, new: Range, thresholds: &[u128], give_up: bool) -> Range {
    if give_up {
        return (0, if new.1 <= 255 { 255 } else { u128::MAX });
    }
    let low = thresholds.iter().copied().rfind(|&t| t <= new.0).filter(|_| new.0 < old.0);
    let high = thresholds.iter().copied().find(|&t| t >= new.1).filter(|_| new.1 > old.1);
    (low.unwrap_or(new.0), high.unwrap_or(new.1))
}

/// A result above the width stands for any value.
fn binary(op: Binary, bits: u32, a: Range, b: Range) -> Option<Range> {
    if a.0 > a.1 || b.0 > b.1 {
        return Some(EMPTY);
    }
    let modulus = mask(bits) + 1;
    let shift = (b.1 < bits.into()).then_some(b);
    Some(match op {
        Binary::Add { .. } if a.0 + b.0 >= modulus => (a.0 + b.0 - modulus, a.1 + b.1 - modulus),
        Binary::Add { .. } => (a.0 + b.0, a.1 + b.1),
        Binary::Sub => (a.0.checked_sub(b.1)?, a.1 - b.0),
        Binary::Mul => (a.0 * b.0, a.1 * b.1),
        Binary::UDiv => (0, a.1 / b.0.max(1)),
        Binary::URem if b.0 > 0 => (0, a.1.min(b.1 - 1)),
        Binary::And => (0, a.1.min(b.1)),
        Binary::Or => (a.0.max(b.0), (a.1 + b.1).min(mask(128 - (a.1 | b.1).leading_zeros()))),
        Binary::Xor => (0, mask(128 - (a.1 | b.1).leading_zeros())),
        Binary::Shl => (a.0 << shift?.0, a.1 << shift?.1),
        Binary::LShr => (a.0 >> shift?.1, a.1 >> shift?.0),
        _ => return None,
    })
}
