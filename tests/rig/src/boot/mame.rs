//! An Apple II+ in MAME, with stand-in firmware of our own from `firmware/`.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ferric_build::Source;
use ferric_game::key;

use super::mame_core::Core;
use super::{Emulator, Input, Picture};

/// The drive that the Apple boots from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AppleDrive {
    /// A Disk II in slot 6, with a `.po` or a `.dsk`.
    #[default]
    Floppy,
    /// A ProDOS block device in slot 7, with a `.po`.
    Block,
}

/// How the Apple II+ is set up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Apple {
    /// What holds the disk.
    pub drive: AppleDrive,
    /// Whether a joystick is plugged in. Without one, its buttons read as pressed.
    pub joystick: bool,
    /// 48 KB, with no language card.
    pub too_small: bool,
    /// Whether the disk is write-protected.
    pub protected: bool,
}

/// MAME, with no display.
pub struct Mame(Core);

impl Mame {
    /// Switches on with `image` in the drive. It is written to in place.
    pub fn start(image: &Path, apple: Apple) -> Result<Self> {
        let image = image.canonicalize().with_context(|| image.display().to_string())?;
        let home = tempfile::tempdir()?;
        write_firmware(&home.path().join("apple2p"), apple)?;
        let mut options = vec!["-sl4", ""];
        if apple.too_small {
            options.extend(["-sl0", ""]);
        }
        if apple.joystick {
            options.extend(["-gameio", "joy"]);
        }
        match apple.drive {
            AppleDrive::Floppy => options.extend(["-sl6", "diskiiiwm", "-flop1"]),
            AppleDrive::Block => options.extend(["-sl6", "", "-sl7", "cffa202", "-hard1"]),
        }
        let options = Vec::from_iter(options.into_iter().map(OsStr::new).chain([image.as_ref()]));
        let mut core = Core::start("apple2p", home, &options)?;
        if apple.protected {
            core.protect()?;
        }
        Ok(Self(core))
    }

    /// Takes the disk out.
    pub fn eject(&mut self) -> Result<()> {
        self.0.eject()
    }
}

impl Emulator for Mame {
    fn run(&mut self, frames: u32) -> Result<()> {
        self.0.run(frames)
    }

    fn hold(&mut self, input: Option<Input>) -> Result<()> {
        self.0.hold(input.map(controls).unwrap_or_default())
    }

    fn read(&mut self, address: u16, length: u16) -> Result<Vec<u8>> {
        self.0.read(address, length)
    }

    fn screenshot(&mut self) -> Result<Picture> {
        Ok(self.0.screenshot()?.with_border(32, 16))
    }

    fn swap_monitor(&mut self) -> Result<bool> {
        let set = "local count = 0 for _, port in pairs(machine.ioport.ports) do \
            for name, field in pairs(port.fields) do if name:find('onitor type') then \
            field.user_value = field.user_value ~ 1 count = count + 1 end end end";
        ensure!(self.0.ask(set, "count")? == "1", "MAME has no choice of monitor");
        Ok(true)
    }

    fn power_off(&mut self) -> Result<()> {
        self.0.power_off()
    }
}

/// MAME's names for the controls that make `input`, with the value for each.
fn controls(input: Input) -> Vec<(String, u8)> {
    let (name, value) = match input {
        Input::Key(b'?') => return vec![("Left Shift".into(), 1), ("/".into(), 1)],
        Input::Key(b'=') => return vec![("Left Shift".into(), 1), ("-".into(), 1)],
        Input::Key(key::LEFT) => ("Cursor Left", 1),
        Input::Key(key::RIGHT) => ("Cursor Right", 1),
        Input::Key(key::UP | key::DOWN) => ("key for up or down", 1),
        Input::Key(key::SELECT) => ("Return", 1),
        Input::Key(key::BACK) => ("Esc", 1),
        Input::Key(b' ') => ("Space", 1),
        Input::Key(code) => return vec![(code.to_ascii_uppercase().escape_ascii().to_string(), 1)],
        Input::Stick(key::LEFT) => ("P1 Joystick X", 0),
        Input::Stick(key::RIGHT) => ("P1 Joystick X", 255),
        Input::Stick(key::UP) => ("P1 Joystick Y", 0),
        Input::Stick(key::DOWN) => ("P1 Joystick Y", 255),
        Input::Stick(_) => ("P1 Button 1", 1),
    };
    vec![(name.into(), value)]
}

/// Assembles the firmware and saves it under the names of the chips that it stands in for.
fn write_firmware(folder: &Path, apple: Apple) -> Result<()> {
    let source = [
        &format!("PROTECTED = {}\n", u8::from(apple.protected)),
        include_str!("firmware/monitor.s"),
        include_str!("firmware/disk_ii.s"),
        include_str!("firmware/block_device.s"),
    ];
    let config = Source::Text(include_str!("firmware/link.cfg"));
    let firmware = ferric_build::link(&[Source::Text(&source.concat())], &config)?;
    fs::create_dir(folder)?;
    fs::write(folder.join("341-0020-00.f8"), &firmware.bytes)?;
    fs::write(folder.join("341-0027-a.p5"), firmware.extra("floppy")?)?;
    fs::write(folder.join("cffa20ee02.bin"), firmware.extra("block")?)?;
    for basic in ["341-0011.d0", "341-0012.d8", "341-0013.e0", "341-0014.e8", "341-0015.f0"] {
        fs::write(folder.join(basic), [0; 2048])?;
    }
    Ok(fs::write(folder.join("341-0036.chr"), character_rom())?)
}

/// The text screen's 64 characters, from the game's font.
fn character_rom() -> Vec<u8> {
    let row = |at: usize| {
        // The codes run from `@` to `_`, then from space to `?`.
        let ascii = ((at / 8 + 32) % 64) as u8 + b' ';
        if ascii <= b'Z' { ferric_game::art::glyph_row(ascii, at % 8) >> 1 } else { 0 }
    };
    (0..2048).map(row).collect()
}
