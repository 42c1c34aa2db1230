//! `boot`: each image starts in its emulator and plays a few moves as the host does.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ferric_build::{Image, Machine, Variant, Workspace};
use ferric_machine::Description;
use serde::Serialize;

use super::computer::Computer;
use super::described::{self, description};
use super::drivers::Setup;
use super::{Emulator, Player};
use crate::REPORT_VERSION;

/// Level 2, a few moves of which the last ones leave any book, and a piece picked up.
const KEYS: &str = "l2g2g3f1g2e2e3g1e2e1g1e2";

/// One way to start one image.
pub struct Trial {
    /// The row of [`ferric_build::MACHINES`].
    pub machine: &'static str,
    /// Its place among the trials in that machine's description.
    index: usize,
}

/// Every trial in the machines' descriptions. A machine's first gives its picture for the manual.
pub static TRIALS: &[Trial] = include!(concat!(env!("OUT_DIR"), "/trials.rs"));

/// Switches `machine` on with `file`, a copy of one of `image`'s, and waits for the game.
///
/// If `file` is the program alone, `disk` is in the drive. The emulator is set as in the file's
/// first trial. Where `./x` cannot install one, the rig's model of the machine stands in.
pub fn switch_on(
    machine: &str,
    image: &Image,
    file: &Path,
    disk: Option<&Path>,
) -> Result<Player<dyn Emulator>> {
    let machine = description(machine)?;
    let extension = &described::file(machine, file)?.extension;
    let emulator = match machine.rig.trials.iter().find(|trial| trial.file == *extension) {
        Some(trial) if !machine.rig.rare_emulator => {
            let setup = Setup { file, disk, settings: &trial.settings };
            (described::driver(machine, trial)?.start)(&setup)?
        }
        _ => Box::new(Computer::start(machine, image, file, disk)?),
    };
    Player::new(emulator, image.program.label("ferric_probe")?)
}

/// The same in the machine's emulator, with these settings and no wait. The error within says why
/// there is no such emulator here.
pub fn in_emulator(
    machine: &str,
    file: &Path,
    disk: Option<&Path>,
    settings: &[&str],
) -> Result<Result<Box<dyn Emulator>, String>> {
    let settings = Vec::from_iter(settings.iter().copied().map(String::from));
    let driver = described::driver_with(description(machine)?, &settings)?;
    match (driver.absence)() {
        Some(reason) => Ok(Err(reason)),
        None => (driver.start)(&Setup { file, disk, settings: &settings }).map(Ok),
    }
}

/// The same on the rig's model, which is far faster than any emulator.
pub fn on_model(machine: &str, image: &Image, file: &Path) -> Result<Player<dyn Emulator>> {
    let computer = Computer::start(description(machine)?, image, file, None)?;
    Player::new(Box::new(computer), image.program.label("ferric_probe")?)
}

/// A copy of one of `image`'s files in `folder`, for an emulator to write to, and of any that it reads.
pub fn scratch_copy(image: &Image, extension: &str, folder: &Path) -> Result<PathBuf> {
    let file = image.files.iter().find(|file| file.extension() == Some(extension.as_ref()));
    let file = file.with_context(|| format!("the machine has no .{extension} file"))?;
    let copy = folder.join("ferric").with_extension(extension);
    std::fs::copy(file, &copy).with_context(|| file.display().to_string())?;
    let described = Description::all().iter().flat_map(|machine| &machine.files);
    for name in described.filter(|file| file.beside).map(|file| &file.name) {
        if let Some(file) = image.files.iter().find(|file| file.ends_with(name)) {
            std::fs::copy(file, folder.join(name)).with_context(|| file.display().to_string())?;
        }
    }
    Ok(copy)
}

/// What a trial showed.
#[derive(Serialize)]
pub struct Outcome {
    trial: String,
    /// The moves, which were the same on the host. None if the trial was skipped.
    moves: Vec<String>,
    /// Why the trial was not run.
    skipped: Option<String>,
}

impl Trial {
    fn described(&self) -> (&'static Description, &'static ferric_machine::Trial) {
        let machine = Description::of(self.machine).expect("a trial comes from a description");
        (machine, &machine.rig.trials[self.index])
    }

    /// Its name, which is also that of its screenshot.
    pub fn name(&self) -> String {
        let (machine, trial) = self.described();
        [&[machine.id.clone(), trial.file.clone()], &trial.settings[..]].concat().join("-")
    }

    /// Boots a copy of its file in `folder`, unless the emulator is absent.
    #[doc(hidden)]
    pub fn switch_on(&self, image: &Image, folder: &Path) -> Result<Option<Player<dyn Emulator>>> {
        let (machine, trial) = self.described();
        let driver = described::driver(machine, trial)?;
        if (driver.absence)().is_some() {
            return Ok(None);
        }
        let file = &scratch_copy(image, &trial.file, folder)?;
        let emulator = (driver.start)(&Setup { file, disk: None, settings: &trial.settings })?;
        Player::new(emulator, image.program.label("ferric_probe")?).map(Some)
    }

    /// Boots `image`, plays, compares with the host, and leaves a screenshot in `pictures`.
    pub fn run(&self, image: &Image, pictures: &Path) -> Result<Outcome> {
        let (machine, trial) = self.described();
        if let skipped @ Some(_) = (described::driver(machine, trial)?.absence)() {
            return Ok(Outcome { trial: self.name(), moves: Vec::new(), skipped });
        }
        let play = || -> Result<_> {
            let folder = tempfile::tempdir()?;
            let mut player = self.switch_on(image, folder.path())?.context("no emulator")?;
            let moves = player.press(KEYS)?.agree_with_host()?.moves();
            ensure!(moves.len() >= 4, "only {moves:?} were played");
            player.photograph(&pictures.join(self.name() + ".png"))?;
            Ok(moves)
        };
        let moves = play().with_context(|| format!("the trial {} failed", self.name()))?;
        Ok(Outcome { trial: self.name(), moves, skipped: None })
    }
}

/// The report of `boot`.
#[derive(Serialize)]
pub struct Boots {
    version: u32,
    trials: Vec<Outcome>,
}

/// Builds `machines` and runs their trials. Screenshots go to `target/boot`.
pub fn run_trials(workspace: &Workspace, machines: &[&Machine]) -> Result<Boots> {
    run_trials_with(workspace, machines, false)
}

/// The same, and with `screens` a sheet of all of each machine's screens.
pub fn run_trials_with(
    workspace: &Workspace,
    machines: &[&Machine],
    screens: bool,
) -> Result<Boots> {
    let pictures = workspace.root().join("target/boot");
    let mut outcomes = Vec::new();
    for machine in machines {
        let trials: Vec<_> = TRIALS.iter().filter(|trial| trial.machine == machine.name).collect();
        let Some(first) = trials.first() else { continue };
        let image = workspace.image(machine, Variant::Shipped)?;
        let start = outcomes.len();
        for trial in &trials {
            outcomes.push(trial.run(&image, &pictures)?);
        }
        if screens {
            super::screens::photograph(machine, &image, &pictures)?;
        }
        if outcomes[start].skipped.is_none() {
            let picture = std::fs::read(pictures.join(first.name() + ".png"))?;
            ferric_disk::write_atomically(pictures.join(format!("{}.png", machine.name)), picture)?;
        }
    }
    ensure!(!outcomes.is_empty(), "none of these machines has an emulator to boot in");
    Ok(Boots { version: REPORT_VERSION, trials: outcomes })
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.skipped {
            Some(reason) => write!(f, "{:<24} SKIPPED: {reason}", self.trial),
            None => write!(f, "{:<24} as on the host: {}", self.trial, self.moves.join(" ")),
        }
    }
}

impl fmt::Display for Boots {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.trials.iter().try_for_each(|outcome| writeln!(f, "{outcome}"))?;
        writeln!(f, "Screenshots are in target/boot.")
    }
}
