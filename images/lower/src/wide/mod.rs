//! The wide form: SSA over integers of up to 128 bits, close to the LLVM IR that it came from.
//!
//! A pointer is a 16-bit integer, and an aggregate is the integer that its bytes spell. A value
//! never has bits set above its width. A stack slot is a static that its function owns.

pub mod arithmetic;
pub mod branches;
pub mod builder;
pub mod chains;
pub mod inline;
pub mod interpret;
pub mod legalize;
pub mod phis;
pub mod pointers;
pub mod print;
pub mod profile;
pub mod ranges;
pub mod runtime;
pub mod thread;
pub mod verify;

pub type Value = usize;
pub type Bits = u32;

/// A place in memory: an offset into a static, or from address zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub global: Option<u16>,
    pub offset: u16,
}

impl Address {
    pub fn of(global: usize) -> Self {
        Self { global: Some(global as u16), offset: 0 }
    }

    pub fn plus(self, delta: u16) -> Self {
        Self { offset: self.offset.wrapping_add(delta), ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Value(Value),
    Const(u128),
    Address(Address),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    /// `no_wrap` is LLVM's promise. It is trusted only for the address of an access, where
    /// breaking it would be undefined.
    Add {
        no_wrap: bool,
    },
    Sub,
    Mul,
    UDiv,
    URem,
    SDiv,
    SRem,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
}

pub const ADD: Binary = Binary::Add { no_wrap: false };

/// The other seven comparisons are these, swapped or negated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Below,
    Less,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Compare {
    pub relation: Relation,
    pub negated: bool,
    pub bits: Bits,
    pub a: Operand,
    pub b: Operand,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Callee {
    Function(usize),
    /// An assembly routine.
    External(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Op {
    Binary(Binary, Operand, Operand),
    Compare(Compare),
    /// Truncates or zero-extends.
    Resize(Operand),
    SignExtend(Bits, Operand),
    Select(Operand, Operand, Operand),
    Load {
        address: Operand,
        volatile: bool,
    },
    Store {
        bits: Bits,
        value: Operand,
        address: Operand,
        volatile: bool,
    },
    Call(Callee, Vec<(Bits, Operand)>),
    /// A stack slot starts or stops holding anything.
    Lifetime {
        slot: Operand,
        starts: bool,
    },
}

impl Op {
    pub fn has_effect(&self) -> bool {
        matches!(self, Self::Store { .. } | Self::Call(..) | Self::Load { volatile: true, .. })
    }

    fn visit_operands(&mut self, visit: &mut impl FnMut(&mut Operand)) {
        match self {
            Self::Binary(_, a, b)
            | Self::Compare(Compare { a, b, .. })
            | Self::Store { value: a, address: b, .. } => [a, b].into_iter().for_each(visit),
            Self::Resize(a)
            | Self::SignExtend(_, a)
            | Self::Load { address: a, .. }
            | Self::Lifetime { slot: a, .. } => visit(a),
            Self::Select(condition, a, b) => [condition, a, b].into_iter().for_each(visit),
            Self::Call(_, arguments) => arguments.iter_mut().for_each(|(_, a)| visit(a)),
        }
    }

    /// Those whose values it needs.
    pub fn operands(&self) -> Vec<Operand> {
        match *self {
            Self::Binary(_, a, b) | Self::Compare(Compare { a, b, .. }) => vec![a, b],
            Self::Resize(a) | Self::SignExtend(_, a) | Self::Load { address: a, .. } => vec![a],
            Self::Select(condition, a, b) => vec![condition, a, b],
            Self::Store { value, address, .. } => vec![value, address],
            Self::Call(_, ref arguments) => arguments.iter().map(|&(_, a)| a).collect(),
            Self::Lifetime { .. } => Vec::new(),
        }
    }
}

/// An operation without a result has a result of no bits.
#[derive(Debug, Clone)]
pub struct Inst {
    pub result: Value,
    pub op: Op,
}

#[derive(Debug, Clone)]
pub struct Phi {
    pub result: Value,
    pub inputs: Vec<(usize, Operand)>,
}

#[derive(Debug, Clone, Default)]
pub enum Exit {
    Jump(usize),
    Branch(Operand, usize, usize),
    Return(Operand),
    Panic,
    #[default]
    Unreachable,
}

#[derive(Debug, Clone, Default)]
pub struct Block {
    pub phis: Vec<Phi>,
    pub insts: Vec<Inst>,
    /// Conditions known to have the given truth once the block has run to its end.
    pub facts: Vec<(Operand, bool)>,
    pub exit: Exit,
    /// How often a branch takes its first edge, if the rehearsal came here.
    pub chance: Option<f64>,
}

impl Block {
    pub fn visit_operands(&mut self, visit: &mut impl FnMut(&mut Operand)) {
        self.phis.iter_mut().flat_map(|phi| &mut phi.inputs).for_each(|input| visit(&mut input.1));
        self.insts.iter_mut().for_each(|inst| inst.op.visit_operands(visit));
        self.facts.iter_mut().for_each(|fact| visit(&mut fact.0));
        if let Exit::Branch(operand, ..) | Exit::Return(operand) = &mut self.exit {
            visit(operand);
        }
    }

    pub fn successors(&self) -> Vec<usize> {
        match self.exit {
            Exit::Jump(to) => vec![to],
            Exit::Branch(_, yes, no) => vec![yes, no],
            _ => Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct ValueType {
    pub bits: Bits,
    /// Inclusive bounds that the IR promises.
    pub range: Option<(u128, u128)>,
}

/// Values `0..params` are the parameters. Block 0 is the entry, and nothing jumps to it.
#[derive(Debug, Clone, Default)]
pub struct Function {
    pub rust_name: String,
    pub section: Option<String>,
    pub cold: bool,
    pub params: usize,
    pub result_bits: Bits,
    pub values: Vec<ValueType>,
    pub blocks: Vec<Block>,
}

impl Function {
    pub fn new_value(&mut self, bits: Bits) -> Value {
        self.values.push(ValueType { bits, range: None });
        self.values.len() - 1
    }

    pub fn new_block(&mut self) -> usize {
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    pub fn successors(&self) -> Vec<Vec<usize>> {
        self.blocks.iter().map(Block::successors).collect()
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    /// The operation behind each value. Parameters and phis have none.
    pub fn definitions(&self) -> Vec<Option<Op>> {
        let mut definitions = vec![None; self.values.len()];
        for inst in self.insts() {
            definitions[inst.result] = Some(inst.op.clone());
        }
        definitions
    }

    /// How often each value is used on the way to an effect. Facts do not count.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut inputs = vec![Vec::new(); self.values.len()];
        let mut work = Vec::new();
        for block in &self.blocks {
            for phi in &block.phis {
                inputs[phi.result] = phi.inputs.iter().map(|&(_, input)| input).collect();
            }
            for inst in &block.insts {
                let list = if inst.op.has_effect() { &mut work } else { &mut inputs[inst.result] };
                list.extend(inst.op.operands());
            }
            if let Exit::Branch(operand, ..) | Exit::Return(operand) = block.exit {
                work.push(operand);
            }
        }
        let mut counts = vec![0; self.values.len()];
        while let Some(operand) = work.pop() {
            if let Operand::Value(value) = operand {
                counts[value] += 1;
                work.append(&mut inputs[value]);
            }
        }
        counts
    }

    /// Tells the phis of `block` that the edge from `old` now comes from `new`.
    pub fn rename_predecessor(&mut self, block: usize, old: usize, new: usize) {
        for phi in &mut self.blocks[block].phis {
            phi.inputs.iter_mut().filter(|input| input.0 == old).for_each(|input| input.0 = new);
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Storage {
    #[default]
    Variable,
    Constant,
    /// Defined by assembly or by the linker.
    External,
    /// A stack slot of this function.
    Frame(usize),
}

#[derive(Debug, Clone, Default)]
pub struct Global {
    pub rust_name: String,
    /// The name by which assembly knows it.
    pub symbol: Option<String>,
    pub storage: Storage,
    pub section: Option<String>,
    pub align: u32,
    pub bytes: Vec<u8>,
    /// Where in `bytes` an address stands, in rising order.
    pub addresses: Vec<(usize, Address)>,
}

impl Global {
    pub fn is_zero(&self) -> bool {
        self.addresses.is_empty() && self.bytes.iter().all(|&byte| byte == 0)
    }
}

/// Function 0 is the entry. Both lists are in order of first use, so no symbol hash shapes them.
#[derive(Debug, Clone, Default)]
pub struct Module {
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    /// The function to run for a profile.
    pub rehearsal: Option<usize>,
}

impl Module {
    pub fn call_graph(&self) -> Vec<Vec<usize>> {
        let callees = |function: &Function| {
            let callee = |inst: &Inst| match inst.op {
                Op::Call(Callee::Function(callee), _) => Some(callee),
                _ => None,
            };
            function.insts().filter_map(callee).collect()
        };
        self.functions.iter().map(callees).collect()
    }
}

pub fn mask(bits: Bits) -> u128 {
    u128::MAX.checked_shr(128 - bits).unwrap_or(0)
}

pub fn byte_count(bits: Bits) -> usize {
    bits.div_ceil(8) as usize
}
