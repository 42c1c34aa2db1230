//! `boot --screens`: each of the game's screens, in colour and on a green monitor, on one sheet.

use std::path::Path;

use anyhow::{Context, Result};
use ferric_build::{Image, Machine};
use ferric_game::host::Session;

use super::described::{self, description};
use super::drivers::Setup;
use super::{Emulator, Picture, Player, scratch_copy};

/// The keys that lead from each screen to the next, after the title, and the frames to wait there.
const STEPS: [(&str, u32); 11] = [
    ("p1e2e4c7c5g1f3d7d6d2d4c5d4f3d4g8f6f1b5sb8", 0),
    ("b8c6sxd", 0),
    ("\x02xm", 0),
    ("l", 0),
    ("f", 0),
    ("2lg", 0),
    ("\x1bol", 0),
    ("\x1b?", 0),
    (" .p5", 600),
    ("p1.imcc8ka1rb6pa8okb8ba7pb7pm", 0),
    ("w.j2", 0),
];

/// Writes `MACHINE-screens.png` in `folder`, unless the machine's emulator is absent.
pub(super) fn photograph(machine: &Machine, image: &Image, folder: &Path) -> Result<()> {
    let machine = description(machine.name)?;
    let trial = machine.rig.trials.first().context("the machine has no trial")?;
    let driver = described::driver(machine, trial)?;
    if (driver.absence)().is_some() {
        return Ok(());
    }
    let (scratch, probe) = (tempfile::tempdir()?, image.program.label("ferric_probe")?);
    let switch_on = || {
        let file = &scratch_copy(image, &trial.file, scratch.path())?;
        let is_disk = described::file(machine, file)?.disk;
        let disk = machine.files.iter().find(|file| file.disk && !is_disk);
        let disk = disk.map(|it| scratch_copy(image, &it.extension, scratch.path())).transpose()?;
        (driver.start)(&Setup { file, disk: disk.as_deref(), settings: &trial.settings })
    };

    let (mut emulator, mut frames) = (switch_on()?, 0_u32);
    while emulator.read(probe, 8)? != Session::new(0).probe() {
        emulator.run(20)?;
        frames += 20;
    }
    drop(emulator);
    let mut emulator = switch_on()?;
    // Then each screen takes a start of its own.
    let restarts = emulator.ends_at_screenshot();
    // The title is up for three seconds, and the board then takes most of one. The rare emulators run
    // on while they are read, so there too few frames were counted.
    emulator.run(frames.saturating_sub(if machine.rig.rare_emulator { 40 } else { 110 }))?;
    let mut tiles = vec![both(&mut *emulator)?];

    let mut player = Player::new(if restarts { switch_on()? } else { emulator }, probe)?;
    for (index, (keys, frames)) in STEPS.into_iter().enumerate() {
        if restarts && index != 0 {
            player = Player::new(switch_on()?, probe)?;
            STEPS[..index].iter().try_for_each(|step| player.press(step.0).map(drop))?;
        }
        player.press(keys)?.emulator.run(frames + 1)?;
        tiles.push(both(&mut *player.emulator)?);
    }
    let (colour, green): (Vec<_>, Vec<_>) = tiles.into_iter().unzip();
    let path = folder.join(format!("{}-screens.png", machine.id));
    Picture::sheet(&[colour, green].concat(), 4).save(&path)
}

fn both(emulator: &mut dyn Emulator) -> Result<(Picture, Picture)> {
    let colour = emulator.screenshot()?;
    let plain = if emulator.swap_monitor()? { emulator.screenshot()? } else { colour.clone() };
    emulator.swap_monitor()?;
    Ok((colour.small(), plain.green().small()))
}
