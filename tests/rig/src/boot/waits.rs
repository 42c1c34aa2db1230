//! How long a program keeps the player waiting, in the cycles of the rig's own 6502.

use anyhow::{Context, Result};
use ferric_build::{Image, Machine};
use ferric_game::probe::{PHASE, WAITING};

use super::Emulator;
use super::computer::Computer;
use super::described::description;

/// Types `keys`. Gives the seconds from each press until the screen has been brought up to date.
pub fn key_waits(machine: &Machine, image: &Image, keys: &str) -> Result<Vec<f64>> {
    let machine = description(machine.name)?;
    let file = image.files.first().context("the machine has no files")?;
    let mut computer = Computer::start(machine, image, file, None)?;
    let wait = |key: u8| {
        computer.run(5)?;
        let start = computer.cpu.cycles;
        computer.tap(key)?;
        Ok((computer.cpu.cycles - start) as f64 / f64::from(machine.clock.program_hertz))
    };
    keys.bytes().map(wait).collect()
}

/// Types `keys`, which leave the game thinking on the player's time. Then moves the cursor at so many
/// moments, and gives the seconds from each press until the screen shows it.
#[doc(hidden)]
pub fn musing_waits(machine: &Machine, image: &Image, keys: &str, count: u32) -> Result<Vec<f64>> {
    let machine = description(machine.name)?;
    let file = image.files.first().context("the machine has no files")?;
    let mut computer = Computer::start(machine, image, file, None)?;
    computer.type_keys(keys)?;
    computer.until("answer", |it| it.probe()[PHASE] == WAITING)?;
    let wait = |turn: u32| {
        let (before, hertz) = (computer.engine_cycles, machine.clock.program_hertz);
        let busy = u64::from(turn * 37_123 % 600_000) + 5000;
        computer.until("think", |it| it.engine_cycles > before + busy)?;
        let start = computer.cpu.cycles;
        computer.tap(b"GH"[turn as usize % 2])?;
        Ok((computer.cpu.cycles - start) as f64 / f64::from(hertz))
    };
    (0..count).map(wait).collect()
}
