//! What the registers hold between two instructions.

use crate::asm::{A, Reg, X, Y};
use crate::graph::Set;
use crate::narrow::{Byte, Registers, Var};

/// The name of a value from an array, which has no variable.
pub const NAMELESS: Byte = Byte::Var(Var::MAX);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    pub holds: Registers<Option<Byte>>,
    /// The variable in the register is newer than its memory. Stores wait until they are needed.
    pub dirty: Registers<bool>,
    /// The value that N and Z describe.
    pub tested: Option<Byte>,
}

impl State {
    pub fn holders(&self, byte: Byte) -> impl Iterator<Item = Reg> + use<> {
        let holds = self.holds;
        [A, X, Y].into_iter().filter(move |&reg| holds[reg] == Some(byte))
    }

    pub fn is_dirty(&self, byte: Byte) -> bool {
        self.holders(byte).any(|reg| self.dirty[reg])
    }

    pub fn set(&mut self, reg: Reg, byte: Option<Byte>, dirty: bool) {
        (self.holds[reg], self.dirty[reg]) = (byte, dirty);
    }

    pub fn forget(&mut self, gone: impl Fn(Byte) -> bool) {
        for reg in [A, X, Y] {
            if self.holds[reg].is_some_and(&gone) {
                self.set(reg, None, false);
            }
        }
        self.tested.take_if(|byte| gone(*byte));
    }

    pub fn keep_only(&mut self, live: &Set) {
        self.forget(|byte| byte.var().is_some_and(|var| !live.contains(var as usize)));
    }

    /// The same, as a block with these live variables could be entered.
    pub fn entering(mut self, live: &Set) -> Self {
        self.keep_only(live);
        Self { tested: None, ..self }
    }

    /// A guess, in stores, at what this state will cost later: a dirty variable may need one,
    /// and a held one may save a load. In tenths, and never negative.
    pub fn outlook(&self) -> u64 {
        let of = |reg: Reg| match self.holds[reg] {
            byte if self.holds[..reg].contains(&byte) && byte.is_some() => 5,
            Some(Byte::Var(_)) => 6 * u64::from(self.dirty[reg]),
            Some(Byte::Static(_)) => 3,
            Some(_) => 4,
            None => 5,
        };
        of(A) + of(X) + of(Y)
    }

    /// About how many cycles and bytes it takes to get to `goal`. Dead variables must be forgotten.
    pub fn distance(&self, goal: &Self) -> (u64, u64) {
        let (mut memory, mut transfers, mut constants) = (0, 0, 0);
        let mut through_memory = [false; 3];
        for reg in [A, X, Y] {
            let Some(wanted) = goal.holds[reg].filter(|&byte| self.holds[reg] != Some(byte)) else {
                continue;
            };
            let swapped = |from: Reg| {
                from > reg && goal.holds[from].is_some() && goal.holds[from] == self.holds[reg]
            };
            if self.holders(wanted).any(|from| (from == A || reg == A) && !swapped(from)) {
                transfers += 1;
                continue;
            }
            self.holders(wanted).for_each(|from| through_memory[from] = true);
            match wanted {
                Byte::Var(_) | Byte::Static(_) => memory += 1,
                _ => constants += 1,
            }
        }
        for reg in [A, X, Y] {
            if let Some(byte) = self.holds[reg].filter(|_| self.dirty[reg])
                && self.holders(byte).next() == Some(reg)
                && (through_memory[reg] || !goal.is_dirty(byte))
            {
                memory += 1;
            }
        }
        let cycles = 3 * memory + 2 * (transfers + constants);
        (cycles, 2 * (memory + constants) + transfers)
    }
}
