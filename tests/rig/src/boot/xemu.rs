//! A MEGA65 in Xemu, with its free ROM.
//!
//! Xemu is in no package registry, so it is used only where it has been installed by hand.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::process::{self, PATIENCE, Process};
use super::vice::switches;
use super::{Emulator, Input, Picture};

const PROGRAM: &str = "xmega65";
const FRAMES: u32 = 0xFFD_37FA;
/// Two registers that each hold down one key of the matrix.
const HELD_KEYS: u32 = 0xFFD_3615;
const NO_KEY: usize = 0x7F;
/// The user `nobody`. Xemu will not run as root.
const NOBODY: u32 = 65534;

/// Xemu, driven through its serial monitor on a socket in a private folder.
///
/// Unlike the other emulators, it runs on between calls, and its screenshot switches it off.
pub struct Xemu {
    monitor: BufReader<UnixStream>,
    process: Process,
    /// The disk image, and the copy of it that Xemu has mounted.
    disk: Option<(PathBuf, PathBuf)>,
    home: TempDir,
}

impl Xemu {
    /// Xemu's SD card, or else why Xemu cannot be used.
    ///
    /// The card is the file that FERRIC_XEMU_CARD names, or the one that Xemu's first run made.
    pub fn card() -> Result<PathBuf> {
        process::find(&[PROGRAM]).ok().context("xmega65 is not on PATH")?;
        let usual = || Some(std::env::home_dir()?.join(".xemu-lgb/mega65.img"));
        let card = std::env::var_os("FERRIC_XEMU_CARD").map(PathBuf::from).or_else(usual);
        card.filter(|card| card.is_file())
            .context("Xemu has no SD card; run it once, or set FERRIC_XEMU_CARD to its mega65.img")
    }

    /// Switches on and starts `prg`, with `d81` in the first drive. The disk is written to.
    pub fn start(prg: &Path, d81: Option<&Path>, ntsc: bool) -> Result<Self> {
        let home = tempfile::tempdir()?;
        let mut command = process::command(&[PROGRAM], home.path())?;
        let is_root = home.path().metadata()?.uid() == 0;
        let hand_over = |path: &Path| match is_root {
            true => std::os::unix::fs::chown(path, Some(NOBODY), Some(NOBODY)),
            false => Ok(()),
        };
        let copy = |from: &Path, name: &str| -> Result<PathBuf> {
            let to = home.path().join(name);
            std::fs::copy(from, &to).with_context(|| from.display().to_string())?;
            Ok(hand_over(&to).map(|()| to)?)
        };
        hand_over(home.path())?;
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }

        // The free ROM's BASIC has no BANK, so the SYS in the program's first line is typed.
        let bytes = std::fs::read(copy(prg, "game.prg")?)?;
        let digits = bytes.iter().skip_while(|&&byte| byte != 0x9E).skip(1).take(4);
        let sys: String = digits.map(|&digit| char::from(digit)).collect();
        let socket = home.path().join("monitor");
        command.args([
            "-headless",
            "-sleepless",
            "-besure",
            "-nosound",
            "-useinitrom",
            "-fastboot",
        ]);
        command.args(["-videostd", if ntsc { "1" } else { "0" }, "-lockvideostd"]);
        command.args(["-prg", "game.prg", "-prgtest", &format!("SYS{sys}")]);
        command.args(["-screenshot", "screen.png", "-uartmon"]).arg(&socket);
        command.arg("-sdimg").arg(Self::card()?);
        let disk = d81.map(|d81| copy(d81, "game.d81").map(|to| (d81.into(), to))).transpose()?;
        if let Some((_, mounted)) = &disk {
            command.arg("-8").arg(mounted);
        }
        let mut process = Process::start(command)?;
        let stream = process.poll(|| UnixStream::connect(&socket).ok())?;
        stream.set_read_timeout(Some(PATIENCE))?;
        Ok(Self { monitor: BufReader::new(stream), process, disk, home })
    }

    /// Gives the monitor's answer, which a full stop ends. Each question takes a frame or two.
    fn ask(&mut self, question: &str) -> Result<String> {
        writeln!(self.monitor.get_mut(), "{question}")?;
        let mut answer = Vec::new();
        self.monitor.read_until(b'.', &mut answer)?;
        if !answer.ends_with(b".") {
            return Err(self.process.failure("ended early"));
        }
        Ok(String::from_utf8_lossy(&answer).into_owned())
    }

    fn sixteen_bytes(&mut self, address: u32) -> Result<[u8; 16]> {
        let answer = self.ask(&format!("m{address:x}"))?;
        let digits = answer.rsplit(':').next().and_then(|rest| rest.get(..32));
        let digits = digits.with_context(|| format!("Xemu's monitor said {answer:?}"))?;
        Ok(u128::from_str_radix(digits, 16)?.to_be_bytes())
    }
}

impl Emulator for Xemu {
    fn run(&mut self, frames: u32) -> Result<()> {
        let (mut passed, mut before) = (0, self.sixteen_bytes(FRAMES)?[0]);
        while passed + 1 < frames {
            let now = self.sixteen_bytes(FRAMES)?[0];
            passed += u32::from(now.wrapping_sub(std::mem::replace(&mut before, now)));
        }
        Ok(())
    }

    fn hold(&mut self, input: Option<Input>) -> Result<()> {
        let held = match input {
            None => Vec::new(),
            Some(Input::Key(code)) => switches(code)?,
            Some(Input::Stick(_)) => bail!("Xemu's monitor cannot move a joystick"),
        };
        // Shift goes down first.
        for register in [1, 0] {
            let place = held.get(register).map_or(NO_KEY, |(line, bit)| line * 8 + bit);
            self.ask(&format!("s{:x} {place:x}", HELD_KEYS + register as u32))?;
        }
        Ok(())
    }

    fn read(&mut self, address: u16, length: u16) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for offset in (0..length).step_by(16) {
            bytes.extend(self.sixteen_bytes(u32::from(address) + u32::from(offset))?);
        }
        bytes.truncate(length.into());
        Ok(bytes)
    }

    fn ends_at_screenshot(&self) -> bool {
        true
    }

    fn screenshot(&mut self) -> Result<Picture> {
        // The frame is 800 by 625, around a picture of 640 by 400.
        const ACROSS: std::ops::Range<usize> = 56..744;
        const DOWN: std::ops::Range<usize> = 80..528;
        self.power_off()?;
        let whole = Picture::load(&self.home.path().join("screen.png"))?;
        ensure!(whole.width >= ACROSS.end, "Xemu's screenshot is only {} wide", whole.width);
        let rows = whole.pixels.chunks(whole.width).skip(DOWN.start).take(DOWN.len());
        Ok(Picture {
            width: ACROSS.len(),
            pixels: rows.flat_map(|row| row[ACROSS].to_vec()).collect(),
        })
    }

    fn power_off(&mut self) -> Result<()> {
        writeln!(self.monitor.get_mut(), "~exit")?;
        self.process.wait()?;
        if let Some((image, mounted)) = &self.disk {
            ferric_disk::write_atomically(image, std::fs::read(mounted)?)?;
        }
        Ok(())
    }
}
