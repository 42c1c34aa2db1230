//! A program against itself on the rig's own 6502, held to the host move by move.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ferric_build::{Image, Machine};
use ferric_game::host::Session;
use ferric_game::probe::{FROM, OVER, PHASE, PLIES, SEED, THINKING, TO};

use super::Emulator;
use super::computer::Computer;
use super::described::description;

/// How many seeds are drawn in the search for a game of some length.
pub(super) const DRAWS: u32 = 40;

/// A whole game of a program against itself.
#[derive(Debug)]
pub struct SelfPlay {
    /// Its length.
    pub plies: usize,
    /// How it ended, in the game's words.
    pub result: String,
    /// The stack's high-water mark.
    pub stack_bytes: u16,
}

fn first_file(image: &Image) -> Result<&Path> {
    Ok(image.files.first().context("the machine has no files")?)
}

/// Unpacks `machine`'s released program and lets it play itself at `level`.
///
/// It fails at the first move that is not the host's, at a write outside the program's variables
/// and screen, and if the stack goes deeper than the build computed.
pub fn self_play(machine: &Machine, image: &Image, level: u8) -> Result<SelfPlay> {
    self_play_from(machine, image, first_file(image)?, level, 0..=usize::MAX)
}

/// The same from one of `image`'s files, with a seed whose game has so many `plies` on the host.
pub fn self_play_from(
    machine: &Machine,
    image: &Image,
    file: &Path,
    level: u8,
    plies: RangeInclusive<usize>,
) -> Result<SelfPlay> {
    let keys = format!("l{level}p4");
    for pause in 0..DRAWS {
        let mut computer = Computer::start(description(machine.name)?, image, file, None)?;
        // A machine draws its seed from the time.
        computer.run(pause)?;
        computer.type_keys(&keys)?;
        computer.until("move", |it| it.probe()[PLIES] != 0)?;
        if plies.contains(&Session::new(computer.probe()[SEED]).press(&keys).moves().len()) {
            return follow(computer, &keys, image.stack_bytes);
        }
    }
    bail!("none of {DRAWS} games at level {level} has {plies:?} plies")
}

/// Follows the game that `keys` began to its end.
fn follow(mut computer: Computer, keys: &str, stack_limit: u16) -> Result<SelfPlay> {
    let mut host = Session::new(computer.probe()[SEED]);
    let (menus, start) = keys.split_at(keys.len() - 1);
    host.press(menus).queue(start, 0).step();
    let mut plies = 0;
    while host.probe()[PHASE] != OVER {
        host.step();
        plies += 1;
        let (expected, played) = (host.probe(), [plies as u8, (plies >> 8) as u8]);
        computer
            .until("move", |it| it.probe()[PLIES..FROM] == played || it.probe()[PHASE] == OVER)?;
        ensure!(
            computer.probe()[..=TO] == expected[..=TO],
            "with seed {}, after {} the machine's probe is {:?} and the host's {expected:?}",
            expected[SEED],
            host.moves().join(" "),
            computer.probe()
        );
    }
    let stack_bytes = computer.cpu.stack_bytes();
    ensure!(
        stack_bytes <= stack_limit,
        "the stack took {stack_bytes} bytes; the build allows {stack_limit}"
    );
    Ok(SelfPlay { plies, result: host.message(), stack_bytes })
}

/// The share of a search that goes to drawing, input, the clock and interrupts.
///
/// It is measured over the first 20 million cycles of a level 8 search, out of the book.
pub fn search_overhead(machine: &Machine, image: &Image) -> Result<f64> {
    const CYCLES: u64 = 20_000_000;
    let mut computer =
        Computer::start(description(machine.name)?, image, first_file(image)?, None)?;
    computer.type_keys("l8p1h2h4a7a5h1h3a8a6h3g3p3")?;
    let (end, before) = (computer.cpu.cycles + CYCLES, computer.engine_cycles);
    computer.until("run", |it| it.cpu.cycles >= end)?;
    ensure!(computer.probe()[PHASE] == THINKING, "Ferric is not thinking: {:?}", computer.probe());
    Ok(1.0 - (computer.engine_cycles - before) as f64 / CYCLES as f64)
}
