//! The instruction form as text. A block's weight is what one cycle in it costs; a byte costs 64.

use std::fmt::{self, Write};

use super::frames::{Home, Homes};
use super::{A, Arg, Exit, Function, Mnemonic, Reg, X, Y};
use crate::graph;
use crate::narrow::{self, Byte};
use crate::wide::Module;
use crate::wide::print::{address, callee, list};

pub fn letter(reg: Reg) -> char {
    ['a', 'x', 'y'][reg]
}

/// As ca65 knows it, or as `emit/preamble.s` defines it.
impl fmt::Display for Mnemonic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Load(reg) => write!(out, "ld{}", letter(reg)),
            Self::Store(reg) => write!(out, "st{}", letter(reg)),
            Self::Transfer(from, to) => write!(out, "t{}{}", letter(from), letter(to)),
            Self::Compare(reg) => out.write_str(["cmp", "cpx", "cpy"][reg]),
            Self::Up(reg) => write!(out, "in{}", letter(reg)),
            Self::Down(reg) => write!(out, "de{}", letter(reg)),
            Self::IncIfZero => out.write_str("inc_if_zero"),
            Self::IncIfCarry => out.write_str("inc_if_carry"),
            Self::AbsorbCarry => out.write_str("absorb_carry"),
            Self::DecIfBorrow => out.write_str("dec_if_borrow"),
            Self::FixSign => out.write_str("fix_sign"),
            plain => out.write_str(&format!("{plain:?}").to_lowercase()),
        }
    }
}

/// With `homes`, each variable, and each static that has moved, is followed by its address.
pub fn function(
    module: &Module,
    index: usize,
    function: &Function,
    homes: Option<&Homes>,
) -> String {
    let byte = |byte: Byte| {
        let home = homes.and_then(|homes| match byte {
            Byte::Var(var) => homes.locals.get(&(index, var)).copied(),
            Byte::Static(at) => homes.statics.get(&at).copied().map(Home::ZeroPage),
            _ => None,
        });
        let name = narrow::print::byte(module, byte);
        match home {
            Some(Home::ZeroPage(slot)) => format!("{name}=zp+{slot}"),
            Some(Home::Frames(slot)) => format!("{name}=frames+{slot}"),
            None => name,
        }
    };
    let registers = [A, X, Y].into_iter().filter(|&reg| function.inputs[reg]);
    let in_memory = function.params.iter().flatten().map(|&var| byte(Byte::Var(var)));
    let params = list(registers.map(|reg| letter(reg).to_uppercase().to_string()).chain(in_memory));
    let mut out = format!("fn {}({params})\n", module.functions[index].rust_name);
    // Most edges have a block of their own that is empty.
    let skip = |to: usize| match function.blocks[to].exit {
        Exit::Jump(next) if function.blocks[to].code.is_empty() => next,
        _ => to,
    };
    let edges = function.successors().into_iter().map(|all| all.into_iter().map(skip).collect());
    for number in graph::reverse_postorder(&edges.collect::<Vec<_>>()) {
        let block = &function.blocks[number];
        _ = writeln!(out, "b{number}: weight {}", block.weight);
        for asm in &block.code {
            let operand = match asm.arg {
                Arg::None => String::new(),
                Arg::Byte(which) => byte(which),
                Arg::Volatile(at) => format!("*{}", address(module, at)),
                Arg::Indexed(base, reg) => format!("{},{}", byte(Byte::Static(base)), letter(reg)),
                Arg::Indirect([low, _]) => format!("({}),y", byte(Byte::Var(low))),
                Arg::Call(ref call) => callee(module, &call.callee),
            };
            _ = writeln!(out, "  {}", format!("{} {operand}", asm.op).trim_end());
        }
        let exit = match block.exit {
            Exit::Jump(to) => format!("jump b{}", skip(to)),
            Exit::Branch(flag, set, clear) => {
                format!("if {flag:?} then b{} else b{}", skip(set), skip(clear))
            }
            other => format!("{other:?}"),
        };
        _ = writeln!(out, "  {}", exit.to_lowercase());
    }
    out
}
