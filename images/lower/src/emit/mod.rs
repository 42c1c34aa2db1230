//! Instructions and homes in, ca65 source out.

mod data;
mod gates;
mod layout;
mod names;
mod order;
mod outline;
mod tails;
mod tidy;

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::asm::frames::Homes;
use crate::asm::{self, Exit};
use crate::cold::Plan;
use crate::graph::Set;
use crate::narrow::recursion::CHECK_DEPTH;
use crate::wide::{Address, Callee, Module};
use crate::{Options, Output, Symbol};
use names::Names;

/// One instruction as it is printed. Equal lines do the same thing anywhere.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Line {
    text: String,
    bytes: u64,
}

impl Line {
    fn call(label: &str) -> Self {
        Self { text: format!("jsr {label}"), bytes: 3 }
    }

    fn callee(&self) -> Option<&str> {
        self.text.strip_prefix("jsr ")
    }
}

fn size(lines: &[Line]) -> u64 {
    lines.iter().map(|line| line.bytes).sum()
}

#[derive(Debug, Clone, Default)]
struct Block {
    lines: Vec<Line>,
    exit: Exit,
    weight: u64,
    edge_weights: [u64; 2],
    /// The carry at the end, if it is known: then a branch can do for a `jmp`.
    carry: Option<bool>,
}

fn successors(blocks: &[Block]) -> Vec<Vec<usize>> {
    blocks.iter().map(|block| block.exit.successors()).collect()
}

#[derive(Default)]
struct Routine {
    blocks: Vec<Block>,
    recursive: bool,
    /// It lies in a segment of its own, which may be switched out.
    apart: bool,
    /// The cold part that it lies in.
    part: Option<usize>,
    calls_shared_code: bool,
    /// Labelled code that follows the routine, which others call too.
    shared: Vec<(String, Vec<Line>)>,
}

pub struct Program<'a> {
    pub module: &'a Module,
    pub functions: &'a BTreeMap<usize, asm::Function>,
    pub homes: &'a Homes,
    pub reach: &'a [Set],
    pub cold: &'a Plan,
    /// The count of recursive calls under way.
    pub depth: Address,
    pub options: &'a Options,
}

pub fn emit(program: &Program<'_>) -> Output {
    let names = Names::new(program);
    let routine = |(&index, function): (&usize, &asm::Function)| {
        let block = |block: &asm::Block| Block {
            lines: block.code.iter().map(|asm| names.line(index, asm)).collect(),
            exit: block.exit,
            weight: block.weight,
            edge_weights: block.edge_weights,
            carry: block.carry,
        };
        let mut blocks: Vec<Block> = function.blocks.iter().map(block).collect();
        tidy::run(&mut blocks);
        while tails::merge(&mut blocks) {
            tidy::run(&mut blocks);
        }
        let apart = program.module.functions[index].section.is_some();
        Routine {
            blocks,
            recursive: program.reach[index].contains(index),
            apart,
            part: program.cold.part_of_function(index),
            ..Routine::default()
        }
    };
    let mut routines: Vec<Routine> = program.functions.iter().map(routine).collect();
    outline::run(&mut routines);

    let mut code = String::new();
    let mut functions = Vec::new();
    for (&index, routine) in program.functions.keys().zip(&routines) {
        let (function, label) = (&program.module.functions[index], names.function(index));
        let segment = match routine.part {
            Some(part) => &gates::segment(program, part),
            None => function.section.as_deref().unwrap_or("CODE"),
        };
        let body = layout::print(routine, &order::run(&routine.blocks));
        _ = write!(
            code,
            "\n; {}\n.segment \"{segment}\"\n.export {label}, {label}_end\n",
            function.rust_name
        );
        _ = write!(code, "{label}:\n{body}{label}_end:\n");
        functions.push(Symbol { label, rust_name: function.rust_name.clone() });
    }
    if code.contains(CHECK_DEPTH) {
        let (depth, limit) = (names.address(program.depth).text, program.options.recursion_limit);
        _ = write!(code, "\n.segment \"CODE\"\n{CHECK_DEPTH}:\n\tlda {depth}\n\tcmp #{limit}\n");
        code += "\tbcc :+\n\tjmp ferric_panic\n:\trts\n";
    }
    let (data, statics) = data::print(program, &names);
    let (preamble, start) = (include_str!("preamble.s"), include_str!("start.s"));
    let assembly = format!("{preamble}{data}{}{start}{code}", gates::print(program, &names));
    let assembly = assembly.replace("ENTRY_POINT", &names.function(0));
    let (cold_parts, stack_bytes) = (program.cold.parts.clone(), stack_bytes(program, &routines));
    Output { assembly, functions, statics, cold_parts, stack_bytes }
}

/// Return addresses, and a few bytes for each gate, are all that generated code puts on the stack.
fn stack_bytes(program: &Program<'_>, routines: &[Routine]) -> u16 {
    let reach = program.reach;
    let mut order: Vec<(&usize, &Routine)> = program.functions.keys().zip(routines).collect();
    order.sort_by_key(|&(&index, routine)| {
        reach[index].iter().count() + usize::from(!routine.recursive)
    });
    // Without the calls that recurse: all of those together are at most the limit.
    let mut depths = vec![0; reach.len()];
    for (&index, routine) in order {
        let shared = 2 * u16::from(routine.calls_shared_code);
        let through_shared = if routine.recursive { 0 } else { shared };
        let of_call = |asm: &asm::Asm| match &asm.arg {
            asm::Arg::Call(call) => match call.callee {
                Callee::Function(callee) if reach[callee].contains(index) => 0,
                Callee::Function(callee) if program.cold.gate(index, callee).is_some() => {
                    2 + through_shared + gates::stack_bytes(depths[callee])
                }
                Callee::Function(callee) => 2 + through_shared + depths[callee],
                Callee::External(_) => 2 + through_shared,
            },
            _ => 0,
        };
        let own = program.functions[&index].code().map(of_call).fold(shared, u16::max);
        let cycle = reach[index].iter().filter(|&other| reach[other].contains(index));
        for member in cycle.chain([index]) {
            depths[member] = own.max(depths[member]);
        }
    }
    let recursive = routines.iter().any(|routine| routine.recursive);
    // `ferric_start` is called, and calls the routine that clears memory.
    2 + depths[0].max(2)
        + if recursive { 2 * u16::from(program.options.recursion_limit) } else { 0 }
}
