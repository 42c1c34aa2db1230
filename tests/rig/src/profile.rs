//! `profile`: where the cycles of the fixed positions go, by Rust function and by instruction.

use std::cmp::Reverse;
use std::fmt;

use anyhow::{Result, ensure};
use ferric::BENCH;
use ferric_build::Image;
use serde::Serialize;

use crate::symbols::{Item, item_at, items};
use crate::{Answer, Dialogue, Memory, REPORT_VERSION, SimEngine, bench, disassemble};

const JSR: u8 = 0x20;
const JMP: u8 = 0x4C;

/// Cycles by function. A function's own cycles include what was inlined, but not what it calls.
#[derive(Serialize)]
pub struct Profile {
    version: u32,
    nodes: u64,
    cycles: u64,
    functions: Vec<Function>,
}

#[derive(Serialize)]
struct Function {
    name: String,
    cycles: u64,
    /// By `jsr`, or by `jmp` from another function.
    calls: u64,
    bytes: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    instructions: Vec<Instruction>,
}

#[derive(Serialize)]
struct Instruction {
    address: u16,
    text: String,
    runs: u64,
    cycles: u64,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    runs: u64,
    cycles: u64,
}

/// Profiles the searches of `bench`. With `listed`, it keeps only the functions whose names
/// contain that, and gives their instructions.
pub fn profile(image: &Image, limits: &str, listed: Option<&str>) -> Result<Profile> {
    let items = items(image)?;
    let is_kept = |item: &&Item| item.is_code && listed.is_none_or(|part| item.name.contains(part));
    ensure!(
        items.iter().any(|item| is_kept(&item)),
        "no function's name contains `{}`. It may be inlined; plain `profile` lists the others",
        listed.unwrap_or_default()
    );

    let mut engine = SimEngine::start(&image.program.bytes)?;
    let (mut tallies, mut nodes) = (vec![Tally::default(); 0x1_0000], 0);
    for position in &BENCH {
        engine.tell(&bench::set_up(position))?;
        let reply = engine.send_watched(&format!("go {limits}"), |address, cycles| {
            let tally = &mut tallies[usize::from(address)];
            tally.runs += 1;
            tally.cycles += cycles;
        })?;
        nodes += Answer::parse(&reply)?.nodes;
    }

    let memory = engine.machine().memory();
    let calls = calls_by_target(memory, &items, &tallies);
    let cycles = |tallies: &[Tally]| tallies.iter().map(|tally| tally.cycles).sum::<u64>();
    let mut functions: Vec<_> = (items.iter().filter(is_kept))
        .map(|item| Function {
            name: item.name.clone(),
            cycles: cycles(&tallies[item.addresses.start.into()..item.addresses.end.into()]),
            calls: calls[usize::from(item.addresses.start)],
            bytes: item.bytes(),
            instructions: listed.map_or(Vec::new(), |_| listing(item, &items, memory, &tallies)),
        })
        .collect();
    if listed.is_none() {
        let rest = cycles(&tallies) - functions.iter().map(|it| it.cycles).sum::<u64>();
        let name = "(assembly and runtime)".to_owned();
        functions.push(Function { name, cycles: rest, calls: 0, bytes: 0, instructions: vec![] });
        functions.retain(|function| function.cycles > 0);
    }
    functions.sort_by_key(|function| Reverse(function.cycles));
    Ok(Profile { version: REPORT_VERSION, nodes, cycles: cycles(&tallies), functions })
}

fn calls_by_target(memory: &Memory, items: &[Item], tallies: &[Tally]) -> Vec<u64> {
    let mut calls = vec![0; memory.len()];
    for ((bytes, tally), address) in memory.windows(3).zip(tallies).zip(0..=u16::MAX) {
        let target = u16::from_le_bytes([bytes[1], bytes[2]]);
        let leaves = || item_at(items, address).is_none_or(|it| !it.addresses.contains(&target));
        if bytes[0] == JSR || bytes[0] == JMP && leaves() {
            calls[usize::from(target)] += tally.runs;
        }
    }
    calls
}

fn listing(
    function: &Item,
    items: &[Item],
    memory: &Memory,
    tallies: &[Tally],
) -> Vec<Instruction> {
    let name = |address: u16| match item_at(items, address) {
        Some(item) if !function.addresses.contains(&address) => {
            let short = item.name.rsplit("::").next().unwrap_or_default();
            match address - item.addresses.start {
                0 => short.to_owned(),
                offset => format!("{short}+{offset}"),
            }
        }
        _ => format!("${address:02X}"),
    };
    let mut instructions = Vec::new();
    let mut address = function.addresses.start;
    while address < function.addresses.end {
        let (text, bytes) = disassemble(memory, address, name);
        let Tally { runs, cycles } = tallies[usize::from(address)];
        instructions.push(Instruction { address, text, runs, cycles });
        address = address.saturating_add(bytes);
    }
    instructions
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let per_node = |count: u64| count as f64 / self.nodes.max(1) as f64;
        writeln!(f, "{} nodes at {:.0} cycles each\n", self.nodes, per_node(self.cycles))?;
        writeln!(f, " share  cycles a node  calls a node  bytes  function")?;
        for Function { name, cycles, calls, bytes, instructions } in &self.functions {
            let share = 100.0 * *cycles as f64 / self.cycles as f64;
            write!(f, "{share:>5.1}%{:>15.1}{:>14.2}", per_node(*cycles), per_node(*calls))?;
            writeln!(f, "{bytes:>7}  {name}")?;
            for Instruction { address, text, runs, cycles } in instructions {
                let (cycles, runs) = (per_node(*cycles), per_node(*runs));
                writeln!(f, "{cycles:>21.1}{runs:>14.2}  ${address:04X}    {text}")?;
            }
        }
        Ok(())
    }
}
