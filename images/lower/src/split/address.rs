//! Chooses the addressing mode of an access, by reading its address as a sum.

use super::Splitter;
use crate::narrow::{Alu, Byte, Place, ZERO};
use crate::wide::{Address, Binary, Op, Operand};

/// Sums are taken apart no deeper than this.
const DEPTH: u32 = 6;

struct Sum {
    constant: Address,
    /// Each with the largest value that it can have.
    terms: Vec<(Operand, u128)>,
    /// A term may be negative in a way that `pointers` cannot see. Then no pointer may start at
    /// `constant`, since the bytes before it would be taken to be private.
    steps_back: bool,
}

impl Sum {
    fn has_base(&self) -> bool {
        self.constant.global.is_some() && !self.steps_back
    }
}

impl Splitter<'_> {
    /// The place of each of the `count` bytes at `address`.
    pub(super) fn places(&mut self, address: Operand, count: usize, volatile: bool) -> Vec<Place> {
        let constant = Address { global: None, offset: 0 };
        let mut sum = Sum { constant, terms: Vec::new(), steps_back: false };
        self.collect(address, &mut sum, DEPTH);
        let mut most: u128 = sum.terms.iter().map(|term| term.1).sum();
        let mut index = vec![ZERO];
        if most > 255 {
            // A large offset will do if it varies by no more than a byte.
            let least: u128 =
                sum.terms.iter().map(|term| self.ranges.at(term.0, self.block).0.min(term.1)).sum();
            if most - least > 255 && (256..0x8000).contains(&least) && sum.has_base() {
                return self.through_field(&sum, least as u16, count);
            } else if most - least > 255 {
                return self.through_pointer(address, &sum, count);
            }
            (sum.constant, most) = (sum.constant.plus(least as u16), most - least);
            index = vec![Byte::Const((least as u8).wrapping_neg())];
        }
        for (term, _) in sum.terms {
            index = self.out.apply(Alu::Add, &self.row(term, 1), &index);
        }
        let place = |base: Address| match index[0] {
            Byte::Const(index) if volatile || base.global.is_none() => {
                Place::Volatile(base.plus(index.into()))
            }
            Byte::Const(index) => Byte::Static(base.plus(index.into())).into(),
            index => Place::Indexed { base, index, last: most as u8 },
        };
        (0..count as u16).map(|offset| place(sum.constant.plus(offset))).collect()
    }

    fn most(&self, operand: Operand) -> u128 {
        self.ranges.at(operand, self.block).1
    }

    fn definition(&self, operand: Operand) -> Option<(&Op, usize)> {
        let Operand::Value(value) = operand else { return None };
        Some((self.definitions[value].as_ref()?, value))
    }

    /// Adds `operand`, a number of 16 bits or fewer, to `sum`.
    fn collect(&self, operand: Operand, sum: &mut Sum, depth: u32) {
        let most = self.most(operand);
        match (operand, self.definition(operand).filter(|_| depth > 0)) {
            (Operand::Const(offset), _) => sum.constant = sum.constant.plus(offset as u16),
            (Operand::Address(at), _) if sum.constant.global.is_none() => {
                sum.constant = at.plus(sum.constant.offset);
            }
            (_, Some((&Op::Resize(a @ Operand::Value(narrower)), value)))
                if self.bits(narrower) <= self.bits(value) && self.uses[narrower] == 1 =>
            {
                // What is known of the wider value holds for the narrower one too.
                let first = sum.terms.len();
                self.collect(a, sum, depth - 1);
                if let [term] = &mut sum.terms[first..]
                    && term.0 == a
                {
                    term.1 = term.1.min(most);
                }
            }
            (_, Some((&Op::Binary(Binary::Add { no_wrap }, a, b), value))) => {
                let bits = self.bits(value);
                let wraps = !no_wrap && (self.most(a) + self.most(b)) >> bits != 0;
                let exact = bits == 16 || !wraps;
                // An index that fits a byte is ready as it is, but for a constant part.
                if exact && (most > 255 || matches!(b, Operand::Const(_)) && self.most(a) <= 255) {
                    sum.steps_back |= wraps && !matches!(a, Operand::Address(_));
                    [a, b].into_iter().for_each(|part| self.collect(part, sum, depth - 1));
                } else {
                    sum.terms.push((operand, most));
                }
            }
            _ => sum.terms.push((operand, most)),
        }
    }

    /// LLVM has added a field's offset last. A pointer that starts at the field, and not at the
    /// static, leaves the bytes before the field private.
    fn through_field(&mut self, sum: &Sum, least: u16, count: usize) -> Vec<Place> {
        let mut pointer = least.wrapping_neg().to_le_bytes().map(Byte::Const).to_vec();
        let terms = sum.terms.iter().map(|term| self.row(term.0, 2));
        for part in
            terms.chain([self.halves(sum.constant.plus(least)).to_vec()]).collect::<Vec<_>>()
        {
            pointer = self.out.apply(Alu::Add, &pointer, &part);
        }
        let place = |offset| Place::Indirect {
            low: pointer[0],
            high: pointer[1],
            index: Byte::Const(offset),
        };
        (0..count as u8).map(place).collect()
    }

    fn through_pointer(&mut self, address: Operand, sum: &Sum, count: usize) -> Vec<Place> {
        let add = |this: &Self, operand| match this.definition(operand) {
            Some((&Op::Binary(Binary::Add { .. }, a, b), _)) => Some((a, b)),
            _ => None,
        };
        let room = 256 - count as u128;
        let (mut base, mut offset, mut index) = (address, 0, ZERO);
        while let Some((inner, Operand::Const(more))) = add(self, base)
            && offset + more <= room
        {
            (base, offset) = (inner, offset + more);
        }
        let shared = matches!(base, Operand::Value(value) if self.bases.contains(value));
        if let (&[(term, _)], true, 1, false) = (&sum.terms[..], sum.has_base(), count, shared) {
            // Y takes the low byte of the index, so only the page needs adding.
            let ([low, page], row) = (self.halves(sum.constant), self.row(term, 2));
            let high = self.out.apply(Alu::Add, &row[1..], &[page])[0];
            return vec![Place::Indirect { low, high, index: row[0] }];
        }
        if let Some((inner, small)) =
            add(self, base).filter(|sum| offset + self.most(sum.1) <= room)
        {
            (base, index) = (inner, self.row(small, 1)[0]);
        }
        let pointer = self.row(base, 2);
        let place = |offset: u128| {
            let index = self.out.apply(Alu::Add, &[index], &[Byte::Const(offset as u8)])[0];
            Place::Indirect { low: pointer[0], high: pointer[1], index }
        };
        (offset..offset + count as u128).map(place).collect()
    }
}
