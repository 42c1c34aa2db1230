//! The ways to get a value into a register, or ready as an operand. Each step takes one path of
//! the search and returns every way to go on from it.

use super::state::{NAMELESS, State};
use crate::asm::{A, Arg, Asm, Mnemonic, Reg, X, Y};
use crate::graph::Set;
use crate::narrow::alias::Memory;
use crate::narrow::{Byte, Place, Registers};
use crate::weights;

/// One way to have compiled the block so far.
#[derive(Debug, Clone, Copy)]
pub struct Path {
    pub state: State,
    pub cost: u64,
    /// Its last instruction, in the search's list.
    tail: Option<u32>,
}

/// The registers that must not change, one bit each.
pub type Locks = u8;

pub fn lock(reg: Reg) -> Locks {
    1 << reg
}

pub fn lock_of(arg: &Arg) -> Locks {
    match *arg {
        Arg::Indexed(_, reg) => lock(reg),
        Arg::Indirect(_) => lock(Y),
        _ => 0,
    }
}

pub struct Search<'a> {
    pub memory: &'a Memory,
    /// What a cycle costs in this block.
    pub weight: u64,
    /// The variables whose present values are read after this instruction.
    pub live: Set,
    /// The values that this instruction has yet to read.
    pub pending: Vec<Byte>,
    /// The instructions of all paths, each with the one before it.
    code: Vec<(Option<u32>, Asm)>,
}

impl Path {
    pub fn new(state: State) -> Self {
        Self { state, cost: 0, tail: None }
    }
}

impl<'a> Search<'a> {
    pub fn new(memory: &'a Memory, weight: u64) -> Self {
        Self { memory, weight, live: Set::default(), pending: Vec::new(), code: Vec::new() }
    }

    pub fn code(&self, path: Path) -> Vec<Asm> {
        let steps = std::iter::successors(path.tail, |&step| self.code[step as usize].0);
        let mut code: Vec<Asm> = steps.map(|step| self.code[step as usize].1.clone()).collect();
        code.reverse();
        code
    }

    pub fn emit(&mut self, path: Path, op: Mnemonic, arg: Arg) -> Path {
        let asm = Asm { op, arg };
        let is_near = matches!(asm.arg, Arg::Byte(Byte::Static(at)) if self.memory.can_move(at));
        let (cycles, bytes) = asm.price();
        let price = (cycles - u64::from(is_near), bytes - u64::from(is_near));
        let cost = path.cost + weights::cost(price, self.weight);
        self.code.push((path.tail, asm));
        Path { cost, tail: Some(self.code.len() as u32 - 1), ..path }
    }

    fn is_wanted(&self, byte: Byte) -> bool {
        byte.var().is_some_and(|var| self.live.contains(var as usize))
            || self.pending.contains(&byte)
    }

    /// Whether `reg` has the only copy of a value that is still wanted.
    fn is_precious(&self, state: &State, reg: Reg) -> bool {
        let alone = |byte| self.is_wanted(byte) && state.holders(byte).count() == 1;
        state.dirty[reg] && state.holds[reg].is_some_and(alone)
    }

    /// Brings the memory of `byte` up to date.
    pub fn flush(&mut self, path: Path, byte: Byte) -> Path {
        let Some(reg) = path.state.holders(byte).find(|&reg| path.state.dirty[reg]) else {
            return path;
        };
        let mut path = self.emit(path, Mnemonic::Store(reg), Arg::Byte(byte));
        path.state.holders(byte).for_each(|reg| path.state.dirty[reg] = false);
        path
    }

    fn transfer(&mut self, path: Path, from: Reg, to: Reg) -> Path {
        let mut path = self.emit(path, Mnemonic::Transfer(from, to), Arg::None);
        path.state.set(to, path.state.holds[from], path.state.dirty[from]);
        path.state.tested = path.state.holds[from];
        path
    }

    /// Makes it safe to overwrite `reg`, which keeps its value for now.
    pub fn release(&mut self, path: Path, reg: Reg, locks: Locks) -> Vec<Path> {
        let Some(byte) = path.state.holds[reg].filter(|_| self.is_precious(&path.state, reg))
        else {
            return vec![path];
        };
        let mut paths = vec![self.flush(path, byte)];
        for &other in if reg == A { &[X, Y][..] } else { &[A] } {
            if locks & lock(other) == 0 && !self.is_precious(&path.state, other) {
                paths.push(self.transfer(path, reg, other));
            }
        }
        paths
    }

    fn load(&mut self, path: Path, reg: Reg, byte: Byte, locks: Locks) -> Vec<Path> {
        if path.state.holds[reg] == Some(byte) {
            return vec![path];
        }
        let mut paths = Vec::new();
        if locks & lock(reg) != 0 {
            return paths;
        }
        for path in self.release(path, reg, locks) {
            if let Some(from) = path.state.holders(byte).find(|&from| from == A || reg == A) {
                paths.push(self.transfer(path, from, reg));
                continue;
            }
            if let Some(from) = path.state.holders(byte).next()
                && locks & lock(A) == 0
                && !self.is_precious(&path.state, A)
                // If A has the other copy of what `reg` holds, both cannot go.
                && (!path.state.dirty[A] || path.state.holds[A] != path.state.holds[reg])
            {
                let halfway = self.transfer(path, from, A);
                paths.push(self.transfer(halfway, A, reg));
            }
            let (op, arg) = match (path.state.holds[reg], byte) {
                (Some(Byte::Const(old)), Byte::Const(new))
                    if reg != A && new == old.wrapping_add(1) =>
                {
                    (Mnemonic::Up(reg), Arg::None)
                }
                (Some(Byte::Const(old)), Byte::Const(new))
                    if reg != A && new == old.wrapping_sub(1) =>
                {
                    (Mnemonic::Down(reg), Arg::None)
                }
                _ => (Mnemonic::Load(reg), Arg::Byte(byte)),
            };
            let path = self.flush(path, byte);
            let mut path = self.emit(path, op, arg);
            path.state.set(reg, Some(byte), false);
            path.state.tested = Some(byte);
            paths.push(path);
        }
        paths
    }

    /// Makes `place` usable as an argument, with its index in one of `indexes`.
    pub fn operand(
        &mut self,
        path: Path,
        place: Place,
        indexes: &[Reg],
        locks: Locks,
    ) -> Vec<(Path, Arg)> {
        match place {
            Place::Byte(byte) => vec![(self.flush(path, byte), Arg::Byte(byte))],
            Place::Volatile(address) => vec![(path, Arg::Volatile(address))],
            Place::Indexed { base, index, .. } => {
                let mut ways = Vec::new();
                for &reg in indexes {
                    let paths = self.load(path, reg, index, locks);
                    ways.extend(paths.into_iter().map(|path| (path, Arg::Indexed(base, reg))));
                }
                ways
            }
            Place::Indirect { low, high, index } => {
                let pair = [low, high].map(|half| half.var().expect("pointers have their pairs"));
                let path = [low, high].into_iter().fold(path, |path, half| self.flush(path, half));
                let paths = self.load(path, Y, index, locks);
                paths.into_iter().map(|path| (path, Arg::Indirect(pair))).collect()
            }
        }
    }

    /// Gets `place` into `reg`. There may be no way, if `reg` is not A or much is locked.
    pub fn fetch(&mut self, path: Path, reg: Reg, place: Place, locks: Locks) -> Vec<Path> {
        let indexes: &[Reg] = match (place, reg) {
            (Place::Byte(byte), _) => return self.load(path, reg, byte, locks),
            (_, A) => &[X, Y],
            (Place::Indirect { .. }, _) => return Vec::new(),
            (_, X) => &[Y],
            _ => &[X],
        };
        let mut paths = Vec::new();
        for (path, arg) in self.operand(path, place, indexes, locks) {
            for path in self.release(path, reg, locks | lock_of(&arg)) {
                let mut path = self.emit(path, Mnemonic::Load(reg), arg.clone());
                path.state.forget(|byte| byte == NAMELESS);
                path.state.set(reg, Some(NAMELESS), false);
                path.state.tested = Some(NAMELESS);
                paths.push(path);
            }
        }
        paths
    }

    /// Gets each of `goal` into its register, trying every order.
    pub fn arrange(
        &mut self,
        path: Path,
        goal: Registers<Option<Byte>>,
        locks: Locks,
    ) -> Vec<Path> {
        let mut open =
            [A, X, Y].into_iter().filter(|&reg| goal[reg].is_some() && locks & lock(reg) == 0);
        if let Some(ready) = open.clone().find(|&reg| path.state.holds[reg] == goal[reg]) {
            return self.arrange(path, goal, locks | lock(ready));
        }
        if open.clone().next().is_none() {
            return vec![path];
        }
        let mut paths = Vec::new();
        while let Some(reg) = open.next()
            && let Some(byte) = goal[reg]
        {
            for path in self.load(path, reg, byte, locks) {
                paths.extend(self.arrange(path, goal, locks | lock(reg)));
            }
        }
        paths
    }

    /// Stores each live, dirty variable that `may_wait` does not excuse.
    pub fn settle(&mut self, mut path: Path, may_wait: impl Fn(&State, Byte) -> bool) -> Path {
        for byte in path.state.holds.into_iter().flatten() {
            if self.is_wanted(byte) && !may_wait(&path.state, byte) {
                path = self.flush(path, byte);
            }
        }
        path
    }
}
