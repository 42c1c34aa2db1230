//! An Atari in atari800, with the free Altirra OS and BASIC that it has built in.
//!
//! The monitor, on standard input, stops the machine at each frame. Keys come from an event
//! recording that is written just ahead of the place where the emulator reads it.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};
use ferric_game::key;
use tempfile::TempDir;

use super::emulator::stick_lines;
use super::process::{self, Process};
use super::{Emulator, Input, Picture};

/// What each of POKEY's key codes types. A tilde is a key that no test presses.
const KEYS: &[u8; 64] = b"LJ;~~K+*O~PU\rI-=V~C~~BXZ4~36\x1B521, .N~M/~R~EY\tTWQ9~07\x088<>FHD~~GSA";
const SHIFT: i32 = 0x40;
const CONTROL: i32 = 0x80;

/// atari800 reads 16 KB of the recording ahead. With lines padded to this length, that is under
/// [`LEAD`] frames, which is how late an input takes effect.
const LINE_LENGTH: usize = 250;
const LEAD: u32 = 10;

/// Two scan lines to stop at in turn, since a stop at the current line would come at once.
const FRAME: &str = "bline 120\ncont\nbline 255\ncont\n";

/// How the Atari is set up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Atari {
    /// NTSC rather than PAL.
    pub ntsc: bool,
    /// Whether BASIC is on, as it is unless the owner holds OPTION.
    pub basic: bool,
    /// An Atari 800 with 48 KB rather than an 800XL.
    pub too_small: bool,
    /// Whether the disk is write-protected.
    pub protected: bool,
}

/// atari800, with no display but for screenshots.
pub struct Atari800 {
    process: Process,
    atari: Atari,
    recording: File,
    /// One frame of the recording, with what is held now.
    frame: String,
    home: TempDir,
}

impl Atari800 {
    /// The code of the START key. SELECT's and OPTION's follow it.
    #[doc(hidden)]
    pub const START: u8 = 0xF0;

    /// Switches on with `image`: an `.xex` to run, or an `.atr` in drive 1, written to in place.
    pub fn start(image: &Path, atari: Atari) -> Result<Self> {
        Self::start_beside(image, None, atari)
    }

    /// The same, with `disk` in drive 1 beside an `.xex`.
    pub(super) fn start_beside(image: &Path, disk: Option<&Path>, atari: Atari) -> Result<Self> {
        let whole = |path: &Path| path.canonicalize().with_context(|| path.display().to_string());
        let mut image = whole(image)?;
        let home = tempfile::tempdir()?;
        if atari.protected {
            image = protected_copy(&image, home.path())?;
        }
        fs::write(home.path().join("config"), "Atari 800 Emulator\nSCREEN_SHOW_IO_ACTIVITY=0\n")?;
        let mut recording = File::create(home.path().join("events"))?;
        let frame = recorded_frame(None)?;
        recording.write_all(b"Atari800 event recording, version: 1\n0\n")?;
        recording.write_all(frame.repeat(LEAD as usize).as_bytes())?;

        let mut command = command(atari, home.path())?;
        // Without the patch, the OS talks to the drive through POKEY, as on a real machine.
        command.args([
            "-nopatchall",
            "-turbo",
            "-refresh",
            "50",
            "-monitor",
            "-playback",
            "events",
        ]);
        if image.extension().is_some_and(|extension| extension == "xex") {
            command.arg("-run");
        }
        command.arg(image).args(disk.map(whole).transpose()?);
        Ok(Self { process: Process::start(command)?, atari, recording, frame, home })
    }

    /// Presses the RESET key.
    pub fn reset(&mut self) -> Result<()> {
        self.order("warmstart\n")
    }

    /// Sends lines to the monitor and waits until it has obeyed them.
    fn order(&mut self, lines: &str) -> Result<()> {
        // The answer to the last line shows that the others are done.
        self.process.send(&format!("{lines}hex 48879\n"))?;
        self.process.expect("beef").map(drop)
    }
}

impl Emulator for Atari800 {
    fn run(&mut self, frames: u32) -> Result<()> {
        self.recording.write_all(self.frame.repeat(frames as usize).as_bytes())?;
        self.order(&FRAME.repeat(frames as usize))
    }

    fn hold(&mut self, input: Option<Input>) -> Result<()> {
        self.frame = recorded_frame(input)?;
        Ok(())
    }

    fn read(&mut self, address: u16, length: u16) -> Result<Vec<u8>> {
        self.order(&format!("write {address:x} {:x} memory.bin\n", address + (length - 1)))?;
        Ok(fs::read(self.home.path().join("memory.bin"))?)
    }

    /// atari800 takes screenshots only on a key in its window, so a second one, on a display of
    /// its own, continues from this one's state.
    fn screenshot(&mut self) -> Result<Picture> {
        self.order("savestate state\n")?;
        let home = self.home.path();
        let (_xvfb, display) = process::display(home, "336x240x24")?;
        let mut twin = command(self.atari, home)?;
        twin.env("SDL_VIDEODRIVER", "x11").env("DISPLAY", &display);
        twin.args(["-windowed", "-win-width", "336", "-win-height", "240"]);
        // Every build writes PCX. Nixpkgs' writes no PNG.
        twin.args(["-state", "state", "-screenshots", "screen.pcx"]);
        let mut f10 = process::command(&["xdotool"], home)?;
        f10.env("DISPLAY", &display).args(["key", "--delay", "100", "F10"]);
        let file = home.join("screen.pcx");
        let picture = Process::start(twin)?.poll(|| {
            f10.output().ok()?;
            // The key may come before the first frame has been drawn.
            Picture::from_pcx(&fs::read(&file).ok()?).filter(|picture| picture.colours() > 1)
        })?;
        fs::remove_file(file)?;
        Ok(picture)
    }

    fn power_off(&mut self) -> Result<()> {
        self.process.send("quit\n")?;
        self.process.wait()
    }

    fn press(&mut self, input: Input) -> Result<()> {
        self.hold(Some(input))?;
        self.run(4)?;
        self.hold(None)?;
        self.run(LEAD)
    }
}

fn command(atari: Atari, home: &Path) -> Result<Command> {
    let mut command = process::command(&["atari800"], home)?;
    command.args(["-config", "config", "-no-autosave-config", "-nosound", "-no-video-accel"]);
    command.args(["-xl-rev", "altirra", "-800-rev", "altirra", "-basic-rev", "altirra"]);
    command.arg("-nojoystick");
    command.arg(if atari.too_small { "-atari" } else { "-xl" });
    command.arg(if atari.ntsc { "-ntsc" } else { "-pal" });
    command.arg(if atari.basic { "-basic" } else { "-nobasic" });
    Ok(command)
}

/// A copy of a disk with the write-protect flag set in its header.
fn protected_copy(image: &Path, folder: &Path) -> Result<std::path::PathBuf> {
    let mut bytes = fs::read(image)?;
    *bytes.get_mut(15).context("the disk has no header")? |= 1;
    let copy = folder.join("protected.atr");
    fs::write(&copy, bytes)?;
    Ok(copy)
}

/// The keyboard, two pairs of joysticks, four triggers, and a checksum that is never right.
fn recorded_frame(input: Option<Input>) -> Result<String> {
    let (code, console) = match input {
        Some(Input::Key(code @ Atari800::START..)) => (-1, 7 ^ 1 << (code - Atari800::START)),
        Some(Input::Key(code)) => (key_code(code)?, 7),
        _ => (-1, 7),
    };
    let stick = stick_lines(input)?;
    let (keyboard, directions) = (format!("{code} 0 {console}"), (stick | 0xF0).to_string());
    let lines = [&keyboard, &directions, "255", &(stick >> 4).to_string(), "1", "1", "1", "0"];
    Ok(lines.map(|line| format!("{line:LINE_LENGTH$}\n")).concat())
}

pub(super) fn key_code(code: u8) -> Result<i32> {
    let (plain, modifier) = match code {
        key::LEFT => (b'+', CONTROL),
        key::RIGHT => (b'*', CONTROL),
        key::UP => (b'-', CONTROL),
        key::DOWN => (b'=', CONTROL),
        b'?' => (b'/', SHIFT),
        // Alone, this key is the game's cursor down.
        b'=' => (b'=', SHIFT),
        _ => (code.to_ascii_uppercase(), 0),
    };
    match KEYS.iter().position(|&key| key == plain && key != b'~') {
        Some(place) => Ok(place as i32 | modifier),
        None => bail!("the Atari's keyboard has no key for {:?}", char::from(code)),
    }
}
