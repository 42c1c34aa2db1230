//! How long a program keeps the player waiting, in the cycles of the rig's own 6502.

use anyhow::{Context, Result};
use ferric_build::{Image, Machine};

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
