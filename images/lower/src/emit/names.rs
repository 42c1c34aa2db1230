//! Labels and operands. A label is a number in order of first use and a plain name.

use super::{Line, Program};
use crate::asm::frames::Home;
use crate::asm::print::letter;
use crate::asm::{Arg, Asm, Mnemonic};
use crate::narrow::{Byte, Var};
use crate::wide::{Address, Callee, Storage};

pub const ARGUMENTS: &str = "ferric_args";

pub struct Names<'a>(&'a Program<'a>);

/// The last part of a Rust path, without generic arguments.
fn short(rust_name: &str) -> String {
    let mut depth = 0;
    let outside = |&c: &char| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0
    };
    let path: String = rust_name.chars().filter(outside).collect();
    let mut words = path.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.rfind(|word| word.starts_with(char::is_alphabetic)).unwrap_or("local").to_owned()
}

impl<'a> Names<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        Self(program)
    }

    pub fn function(&self, index: usize) -> String {
        format!("f{index}_{}", short(&self.0.module.functions[index].rust_name))
    }

    /// The stub by which a function is called from outside its part.
    pub fn gate(&self, index: usize) -> String {
        format!("{}_gate", self.function(index))
    }

    pub fn global(&self, index: usize) -> String {
        let global = &self.0.module.globals[index];
        global.symbol.clone().unwrap_or_else(|| format!("s{index}_{}", short(&global.rust_name)))
    }

    pub fn expression(&self, address: Address) -> String {
        match (address.global.map(|global| self.global(global.into())), address.offset) {
            (None, offset) => format!("${offset:04x}"),
            (Some(label), 0) => label,
            (Some(label), offset @ ..0x4000) => format!("{label}+{offset}"),
            (Some(label), offset) => format!(".loword({label}+{offset})"),
        }
    }

    /// A direct operand, and the length of an instruction that has it.
    pub fn address(&self, address: Address) -> Line {
        let global = address.global.map(|global| &self.0.module.globals[usize::from(global)]);
        let short = global
            .map_or(address.offset < 256, |global| global.symbol.as_deref() == Some(ARGUMENTS));
        match self.0.homes.statics.get(&address) {
            Some(&slot) => home(Home::ZeroPage(slot)),
            None => Line { text: self.expression(address), bytes: if short { 2 } else { 3 } },
        }
    }

    fn var(&self, function: usize, var: Var) -> Line {
        home(self.0.homes.locals[&(function, var)])
    }

    fn operand(&self, function: usize, asm: &Asm) -> Line {
        let line = |text, bytes| Line { text, bytes };
        match asm.arg {
            Arg::None => line(String::new(), 1),
            Arg::Byte(Byte::Const(value)) => line(format!("#{value}"), 2),
            Arg::Byte(Byte::Low(address)) => line(format!("#<({})", self.expression(address)), 2),
            Arg::Byte(Byte::High(address)) => line(format!("#>({})", self.expression(address)), 2),
            Arg::Byte(Byte::Var(var)) => self.var(function, var),
            Arg::Byte(Byte::Static(address)) | Arg::Volatile(address) => self.address(address),
            Arg::Indexed(base, reg) if self.0.homes.statics.contains_key(&base) => {
                let (force, bytes) = if asm.has_short_form() { ("", 2) } else { ("a:", 3) };
                line(format!("{force}{},{}", self.address(base).text, letter(reg)), bytes)
            }
            Arg::Indexed(base, reg) => {
                // In zero page, the sum would wrap within the page.
                let storage = base.global.map(|g| self.0.module.globals[usize::from(g)].storage);
                let force = if storage.is_none_or(|s| s == Storage::External) { "a:" } else { "" };
                line(format!("{force}{},{}", self.expression(base), letter(reg)), 3)
            }
            Arg::Indirect([low, _]) => line(format!("({}),y", self.var(function, low).text), 2),
            Arg::Call(ref call) => match &call.callee {
                Callee::Function(callee) if self.0.cold.gate(function, *callee).is_some() => {
                    line(self.gate(*callee), 3)
                }
                Callee::Function(callee) => line(self.function(*callee), 3),
                Callee::External(label) => line(label.clone(), 3),
            },
        }
    }

    pub fn line(&self, function: usize, asm: &Asm) -> Line {
        use Mnemonic::*;
        let extra = match asm.op {
            IncIfZero | IncIfCarry | DecIfBorrow => 2,
            AbsorbCarry | FixSign => 3,
            _ => 0,
        };
        let Line { text, bytes } = self.operand(function, asm);
        Line { text: format!("{} {text}", asm.op).trim_end().to_owned(), bytes: bytes + extra }
    }
}

fn home(home: Home) -> Line {
    match home {
        Home::ZeroPage(slot) => Line { text: format!("zp+{slot}"), bytes: 2 },
        Home::Frames(slot) => Line { text: format!("frames+{slot}"), bytes: 3 },
    }
}
