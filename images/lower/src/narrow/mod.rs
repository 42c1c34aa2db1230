//! The narrow form: operations on single bytes, with the carry flag between them.
//!
//! It is not SSA. A `chained` operation takes its carry from the nearest operation before it that
//! sets one; moves and logic may stand between the two, since they leave the carry alone.

pub mod alias;
pub mod calls;
pub mod coalesce;
pub mod defer;
pub mod flow;
pub mod fold;
pub mod liveness;
pub mod pairs;
pub mod print;
pub mod recursion;
pub mod schedule;
pub mod statics;
pub mod verify;

use std::rc::Rc;

use crate::wide::{Address, Callee};

pub type Var = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Byte {
    Const(u8),
    /// The low half of an address that the linker decides.
    Low(Address),
    High(Address),
    Var(Var),
    Static(Address),
}

pub const ZERO: Byte = Byte::Const(0);

impl Byte {
    pub fn var(self) -> Option<Var> {
        if let Self::Var(var) = self { Some(var) } else { None }
    }

    pub fn is_immediate(self) -> bool {
        !matches!(self, Self::Var(_) | Self::Static(_))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Byte(Byte),
    /// Memory that a register never stands in for.
    Volatile(Address),
    /// `index` is at most `last`.
    Indexed {
        base: Address,
        index: Byte,
        last: u8,
    },
    Indirect {
        low: Byte,
        high: Byte,
        index: Byte,
    },
}

impl From<Byte> for Place {
    fn from(byte: Byte) -> Self {
        Self::Byte(byte)
    }
}

impl Place {
    pub fn byte(self) -> Option<Byte> {
        if let Self::Byte(byte) = self { Some(byte) } else { None }
    }

    pub fn var(self) -> Option<Var> {
        self.byte()?.var()
    }

    /// Visits the bytes that make up the address.
    fn visit_address(&mut self, visit: &mut impl FnMut(&mut Byte)) {
        match self {
            Self::Indexed { index, .. } => visit(index),
            Self::Indirect { low, high, index } => [low, high, index].into_iter().for_each(visit),
            _ => {}
        }
    }

    fn visit_reads(&mut self, visit: &mut impl FnMut(&mut Byte)) {
        match self {
            Self::Byte(byte) => visit(byte),
            _ => self.visit_address(visit),
        }
    }

    pub fn address_bytes(mut self) -> Vec<Byte> {
        let mut bytes = Vec::new();
        self.visit_address(&mut |byte| bytes.push(*byte));
        bytes
    }
}

/// A, X and Y, in that order.
pub type Registers<T> = [T; 3];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    pub callee: Callee,
    /// Every argument byte at first. Once the convention is applied, those passed in memory.
    pub arguments: Vec<Byte>,
    pub registers: Registers<Option<Byte>>,
    pub results: Registers<Option<Var>>,
    pub clobbers: Registers<bool>,
    /// N and Z describe the result in A.
    pub tests_result: bool,
}

impl Call {
    pub fn new(callee: Callee, arguments: Vec<Byte>) -> Self {
        let (registers, results) = ([None; 3], [None; 3]);
        Self { callee, arguments, registers, results, clobbers: [true; 3], tests_result: false }
    }

    pub fn external(label: &str) -> Self {
        Self::new(Callee::External(label.to_owned()), Vec::new())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alu {
    And,
    Or,
    Xor,
    Add,
    Sub,
    /// Ends a signed comparison: bit 7 of the result says "less".
    SubSigned,
    ShiftLeft,
    ShiftRight,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Op {
    Move,
    Alu(Alu),
    /// Adds one in memory. Chained, it does so if the increment just before it gave zero.
    Increment,
    Call(Rc<Call>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    /// None where only the carry, or the volatile read, matters.
    pub dst: Option<Place>,
    pub a: Place,
    pub b: Place,
    pub chained: bool,
    pub volatile: bool,
}

impl Inst {
    pub fn new(op: Op, dst: Option<Place>, a: impl Into<Place>, b: impl Into<Place>) -> Self {
        Self { op, dst, a: a.into(), b: b.into(), chained: false, volatile: false }
    }

    pub fn copy(dst: impl Into<Place>, from: impl Into<Place>) -> Self {
        Self::new(Op::Move, Some(dst.into()), from, ZERO)
    }

    pub fn call(call: Call) -> Self {
        Self::new(Op::Call(Rc::new(call)), None, ZERO, ZERO)
    }

    pub fn as_call(&self) -> Option<&Call> {
        if let Op::Call(call) = &self.op { Some(call) } else { None }
    }

    pub fn sets_carry(&self) -> bool {
        !matches!(self.op, Op::Move | Op::Alu(Alu::And | Alu::Or | Alu::Xor))
    }

    pub fn visit_reads(&mut self, visit: &mut impl FnMut(&mut Byte)) {
        self.a.visit_reads(visit);
        self.b.visit_reads(visit);
        if let Some(dst) = &mut self.dst {
            dst.visit_address(visit);
        }
        if let Op::Call(call) = &mut self.op {
            let call = Rc::make_mut(call);
            call.arguments.iter_mut().chain(call.registers.iter_mut().flatten()).for_each(visit);
        }
    }

    pub fn reads(&self) -> Vec<Byte> {
        let mut bytes = Vec::new();
        self.clone().visit_reads(&mut |byte| bytes.push(*byte));
        bytes
    }

    pub fn defines(&self) -> impl Iterator<Item = Var> + use<> {
        let results = self.as_call().map_or([None; 3], |call| call.results);
        results.into_iter().flatten().chain(self.dst.and_then(Place::var))
    }

    pub fn places(&mut self) -> impl Iterator<Item = &mut Place> {
        [&mut self.a, &mut self.b].into_iter().chain(&mut self.dst)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Equal(Place, Place),
    Negative(Byte),
    Carry,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Exit {
    Jump(usize),
    Branch(Test, usize, usize),
    Return(Registers<Option<Byte>>),
    Panic,
    #[default]
    Unreachable,
}

impl Exit {
    pub fn visit_reads(&mut self, visit: &mut impl FnMut(&mut Byte)) {
        match self {
            Self::Branch(Test::Equal(a, b), ..) => {
                [a, b].into_iter().for_each(|x| x.visit_reads(visit))
            }
            Self::Branch(Test::Negative(byte), ..) => visit(byte),
            Self::Return(bytes) => bytes.iter_mut().flatten().for_each(visit),
            _ => {}
        }
    }

    pub fn reads(mut self) -> Vec<Byte> {
        let mut bytes = Vec::new();
        self.visit_reads(&mut |byte| bytes.push(*byte));
        bytes
    }

    pub fn targets(&mut self) -> Vec<&mut usize> {
        match self {
            Self::Jump(to) => vec![to],
            Self::Branch(_, yes, no) => vec![yes, no],
            _ => Vec::new(),
        }
    }

    pub fn successors(mut self) -> Vec<usize> {
        self.targets().into_iter().map(|target| *target).collect()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Block {
    pub insts: Vec<Inst>,
    pub exit: Exit,
    /// How often a branch takes its first edge, if that was measured.
    pub chance: Option<f64>,
}

impl Block {
    /// For each instruction, whether the carry is wanted after it.
    pub fn carry_after(&self) -> Vec<bool> {
        let mut wanted = matches!(self.exit, Exit::Branch(Test::Carry, ..));
        let mut after = vec![false; self.insts.len()];
        for (place, inst) in self.insts.iter().enumerate().rev() {
            after[place] = wanted;
            wanted = if inst.sets_carry() { inst.chained } else { wanted };
        }
        after
    }
}

/// A variable that is another function's parameter, so that writing it passes the argument.
#[derive(Debug, Clone, Copy)]
pub struct Outgoing {
    pub var: Var,
    pub callee: usize,
    pub param: usize,
}

/// Block 0 is the entry, and nothing jumps to it.
#[derive(Debug, Clone, Default)]
pub struct Function {
    pub blocks: Vec<Block>,
    pub vars: Var,
    /// One for each byte of the parameters.
    pub params: Vec<Var>,
    pub returns_bool: bool,
    /// The low and high halves of pointers, which must be neighbours in zero page.
    pub pairs: Vec<[Var; 2]>,
    pub outgoing: Vec<Outgoing>,
}

impl Function {
    pub fn new_var(&mut self) -> Var {
        self.vars += 1;
        self.vars - 1
    }

    pub fn successors(&self) -> Vec<Vec<usize>> {
        self.blocks.iter().map(|block| block.exit.successors()).collect()
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    /// For each variable, whether exactly one instruction writes it.
    pub fn defined_once(&self) -> Vec<bool> {
        let mut counts = vec![0; self.vars as usize];
        for var in self.insts().flat_map(Inst::defines).chain(self.params.iter().copied()) {
            counts[var as usize] += 1;
        }
        counts.into_iter().map(|count| count == 1).collect()
    }

    /// Puts `new(var)` wherever a variable is read or written. Only a variable can be a call's result.
    pub fn replace_vars(&mut self, new: impl Fn(Var) -> Byte) {
        let mut replace = |byte: &mut Byte| *byte = byte.var().map_or(*byte, &new);
        for block in &mut self.blocks {
            for inst in &mut block.insts {
                inst.visit_reads(&mut replace);
                if let Some(Place::Byte(dst)) = &mut inst.dst {
                    replace(dst);
                }
                if let Op::Call(call) = &mut inst.op {
                    for result in Rc::make_mut(call).results.iter_mut().flatten() {
                        *result = new(*result).var().expect("a result stays a variable");
                    }
                }
            }
            block.exit.visit_reads(&mut replace);
            block
                .insts
                .retain(|inst| inst.op != Op::Move || inst.volatile || inst.dst != Some(inst.a));
        }
    }
}

#[cfg(test)]
pub mod testing {
    //! Shorthand for the before-and-after tests of the passes.

    use super::*;

    pub fn var(var: Var) -> Place {
        Byte::Var(var).into()
    }

    pub fn field(offset: u16) -> Place {
        Byte::Static(Address::of(0).plus(offset)).into()
    }

    pub fn column(offset: u16, index: Var) -> Place {
        Place::Indexed { base: Address::of(0).plus(offset), index: Byte::Var(index), last: 7 }
    }

    pub fn add(dst: Place, a: Place, b: impl Into<Place>) -> Inst {
        Inst::new(Op::Alu(Alu::Add), Some(dst), a, b)
    }

    /// One block, with variable 0 as its parameter.
    pub fn straight(insts: Vec<Inst>, result: Option<Var>) -> Function {
        let exit = Exit::Return([result.map(Byte::Var), None, None]);
        Function {
            blocks: vec![Block { insts, exit, chance: None }],
            vars: 8,
            params: vec![0],
            ..Function::default()
        }
    }
}
