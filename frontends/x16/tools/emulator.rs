//! x16emu, with the `rom.bin` that lies beside it. Neither is in a package registry, so they are used
//! only where they have been installed by hand.
//!
//! It has no monitor. So it runs in real time in a window, and is worked by its own keys.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use ferric_game::key;
use tempfile::TempDir;

use crate::boot::drivers::{Driver, Setup};
use crate::boot::process::{self, Process};
use crate::boot::{Emulator, Input, Picture};

const PROGRAM: &str = "x16emu";

pub const DRIVER: Driver = Driver {
    settings: &[],
    absence: || process::find(&[PROGRAM]).is_err().then(|| format!("{PROGRAM} is not on PATH")),
    start: X16emu::start,
};

struct X16emu {
    process: Process,
    _xvfb: Process,
    display: String,
    /// What lets go of that which is held.
    release: Vec<String>,
    /// Where the pointer was last put.
    pointer: Option<[u16; 2]>,
    home: TempDir,
}

impl X16emu {
    fn start(setup: &Setup) -> Result<Box<dyn Emulator>> {
        let (home, file) = (tempfile::tempdir()?, setup.file.canonicalize()?);
        let (xvfb, display) = process::display(home.path(), "640x480x24")?;
        let mut command = process::command(&[PROGRAM], home.path())?;
        command.env("SDL_VIDEODRIVER", "x11").env("SDL_RENDER_DRIVER", "software");
        command.env("SDL_FRAMEBUFFER_ACCELERATION", "0").env("DISPLAY", &display);
        let card = file.parent().context("the file is in no folder")?;
        command
            .args(["-sound", "none", "-dump", "R", "-fsroot"])
            .arg(card)
            .arg("-startin")
            .arg(card);
        command.args(["-run", "-prg"]).arg(&file);
        let process = Process::start(command)?;
        let emulator =
            Self { process, _xvfb: xvfb, display, release: Vec::new(), pointer: None, home };
        emulator.xdotool(&["search", "--sync", "--onlyvisible", "--name", "X16", "windowfocus"])?;
        Ok(Box::new(emulator))
    }

    fn xdotool(&self, words: &[impl AsRef<str>]) -> Result<()> {
        let mut command = process::command(&["xdotool"], self.home.path())?;
        command.env("DISPLAY", &self.display).args(words.iter().map(AsRef::as_ref));
        ferric_command::run(&mut command)?;
        Ok(())
    }

    /// Moves the pointer in steps that are short enough for a PS/2 mouse.
    fn glide(&mut self, to: [u16; 2]) -> Result<()> {
        const STEPS: u16 = 12;
        let from = self.pointer.replace(to).unwrap_or([320, 240]);
        for step in 1..=STEPS {
            let [x, y] = [0, 1].map(|at| (from[at] * (STEPS - step) + to[at] * step) / STEPS);
            self.xdotool(&["mousemove", &x.to_string(), &y.to_string()])?;
            self.run(5)?;
        }
        Ok(())
    }

    /// Presses a key with Control, and gives what `read` finds in the file that this writes.
    fn fetch<T>(
        &mut self,
        key: &str,
        ending: &str,
        read: impl Fn(&Path) -> Option<T>,
    ) -> Result<T> {
        self.xdotool(&["key", "--delay", "40", &format!("ctrl+{key}")])?;
        let folder = self.home.path();
        let find = || -> Option<PathBuf> {
            let mut paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
            paths.find(|path| path.extension().is_some_and(|it| it == ending))
        };
        let (found, file) =
            self.process.poll(|| find().and_then(|file| Some((read(&file)?, file))))?;
        fs::remove_file(file)?;
        Ok(found)
    }
}

impl Emulator for X16emu {
    fn run(&mut self, frames: u32) -> Result<()> {
        std::thread::sleep(Duration::from_secs(frames.into()) / 60);
        self.process.skim();
        Ok(())
    }

    fn hold(&mut self, input: Option<Input>) -> Result<()> {
        let release = std::mem::take(&mut self.release);
        if !release.is_empty() {
            self.xdotool(&release)?;
        }
        let name = match input {
            None => return Ok(()),
            Some(Input::Stick(_)) => bail!("{PROGRAM} takes only a real pad"),
            Some(Input::Key(code @ key::SQUARE..)) => {
                // The machine's pointer follows the host's steps, so both are first driven into a corner.
                if self.pointer.is_none() {
                    self.glide([639, 479])?;
                    self.glide([0, 0])?;
                }
                self.glide(super::pointed(code))?;
                self.release = vec!["mouseup".into(), "1".into()];
                return self.xdotool(&["mousedown", "1"]);
            }
            Some(Input::Key(code @ key::LEFT..=key::DOWN)) => {
                ["Left", "Right", "Up", "Down"][usize::from(code - 1)].into()
            }
            Some(Input::Key(key::SELECT)) => "Return".into(),
            Some(Input::Key(key::BACK)) => "Escape".into(),
            // X knows a character's key by its code.
            Some(Input::Key(code)) => format!("{:#06x}", code.to_ascii_lowercase()),
        };
        self.xdotool(&["key", "--delay", "60", &name])
    }

    fn read(&mut self, address: u16, length: u16) -> Result<Vec<u8>> {
        const LOW_MEMORY: usize = 0xA000;
        let range = usize::from(address)..usize::from(address) + usize::from(length);
        ensure!(range.end <= LOW_MEMORY, "only low memory is dumped");
        let whole = |file: &Path| fs::read(file).ok().filter(|bytes| bytes.len() >= LOW_MEMORY);
        Ok(self.fetch("s", "bin", whole)?[range].to_vec())
    }

    fn screenshot(&mut self) -> Result<Picture> {
        self.fetch("p", "png", |file| Picture::load(file).ok())
    }

    /// Each file was written when it was closed.
    fn power_off(&mut self) -> Result<()> {
        Ok(())
    }
}
