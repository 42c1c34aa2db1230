//! 6502 instructions in blocks, with variables not yet given addresses.

pub mod frames;
pub mod liveness;
pub mod merge;
pub mod peephole;
pub mod print;
pub mod verify;

use std::rc::Rc;

use crate::narrow::{Byte, Call, Outgoing, Registers, Var};
use crate::wide::Address;

pub type Reg = usize;
pub const A: Reg = 0;
pub const X: Reg = 1;
pub const Y: Reg = 2;

/// Documented NMOS instructions only. The last five are a branch over a little code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mnemonic {
    Load(Reg),
    Store(Reg),
    /// From, to.
    Transfer(Reg, Reg),
    Compare(Reg),
    Up(Reg),
    Down(Reg),
    And,
    Ora,
    Eor,
    Adc,
    Sbc,
    Asl,
    Lsr,
    Rol,
    Ror,
    Inc,
    Dec,
    Bit,
    Clc,
    Sec,
    Jsr,
    IncIfZero,
    IncIfCarry,
    /// The same, and leaves the carry clear: the `clc` runs only if it is needed.
    AbsorbCarry,
    DecIfBorrow,
    /// After `sbc`, makes N the true sign of the difference.
    FixSign,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Arg {
    None,
    /// An immediate, a variable or a static.
    Byte(Byte),
    Volatile(Address),
    Indexed(Address, Reg),
    Indirect([Var; 2]),
    Call(Rc<Call>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Asm {
    pub op: Mnemonic,
    pub arg: Arg,
}

impl Asm {
    /// Whether it changes the memory that its argument names.
    pub fn writes_memory(&self) -> bool {
        use Mnemonic::*;
        self.arg != Arg::None
            && matches!(
                self.op,
                Store(_)
                    | Asl
                    | Lsr
                    | Rol
                    | Ror
                    | Inc
                    | Dec
                    | IncIfZero
                    | IncIfCarry
                    | AbsorbCarry
                    | DecIfBorrow
            )
    }

    /// Whether it is a byte shorter when its argument is in zero page. Only `ldx` has `zp,y`.
    pub fn has_short_form(&self) -> bool {
        !matches!(self.arg, Arg::Indexed(_, Y)) || self.op == Mnemonic::Load(X)
    }

    /// Typical cycles, and bytes, with variables taken to be in zero page and statics not.
    pub fn price(&self) -> (u64, u64) {
        use Mnemonic::*;
        let (cycles, bytes) = match self.arg {
            Arg::None => (2, 1),
            Arg::Byte(Byte::Var(_)) => (3, 2),
            Arg::Byte(Byte::Static(_)) | Arg::Volatile(_) => (4, 3),
            Arg::Byte(_) => (2, 2),
            Arg::Indexed(..) => (4 + u64::from(self.writes_memory()), 3),
            Arg::Indirect(_) => (5 + u64::from(self.writes_memory()), 2),
            Arg::Call(_) => (6, 3),
        };
        match self.op {
            IncIfZero | IncIfCarry | DecIfBorrow => (4, bytes + 2),
            AbsorbCarry => (5, bytes + 3),
            FixSign => (3, 4),
            Store(_) => (cycles, bytes),
            _ => (cycles + 2 * u64::from(self.writes_memory()), bytes),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Flag {
    Zero,
    Negative,
    Carry,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Exit {
    Jump(usize),
    /// Where to go if the flag is set, and if it is clear.
    Branch(Flag, usize, usize),
    Return,
    Panic,
    #[default]
    Unreachable,
}

impl Exit {
    pub fn successors(self) -> Vec<usize> {
        match self {
            Self::Jump(to) => vec![to],
            Self::Branch(_, set, clear) => vec![set, clear],
            _ => Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Block {
    pub code: Vec<Asm>,
    pub exit: Exit,
    /// What one cycle here costs; see `weights`.
    pub weight: u64,
    /// The same for each edge that leaves the block.
    pub edge_weights: [u64; 2],
    /// The carry at the end of the block, if it is known.
    pub carry: Option<bool>,
}

#[derive(Debug, Clone, Default)]
pub struct Function {
    pub blocks: Vec<Block>,
    /// For each parameter byte, its variable if it is passed in memory.
    pub params: Vec<Option<Var>>,
    pub outgoing: Vec<Outgoing>,
    /// The registers that hold parameters.
    pub inputs: Registers<bool>,
    pub results: Registers<bool>,
    pub tests_result: bool,
}

impl Function {
    pub fn successors(&self) -> Vec<Vec<usize>> {
        self.blocks.iter().map(|block| block.exit.successors()).collect()
    }

    pub fn code(&self) -> impl Iterator<Item = &Asm> {
        self.blocks.iter().flat_map(|block| &block.code)
    }

    /// The registers that a call to this function may change.
    pub fn clobbers(&self) -> Registers<bool> {
        let writes = |reg| self.code().any(|asm| liveness::effects(asm).writes.contains(&reg));
        [A, X, Y].map(|reg| self.results[reg] || writes(reg))
    }
}
