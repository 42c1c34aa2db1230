//! An Apple II+ in MAME, with stand-in firmware of our own from `firmware/`.
//!
//! At the end of a frame MAME waits for lines of Lua on standard input, and runs each.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ferric_build::Source;
use ferric_game::key;
use tempfile::TempDir;

use super::process::{self, Process};
use super::{Emulator, Input, Picture};

/// Runs each line that it reads, until one sets `frames`; then lets that many frames pass.
/// `renamed` gives the present names of keys that older MAMEs call otherwise.
const SCRIPT: &str = "frames = 0 held = {} machine = manager.machine
renamed = { ['\u{2190}'] = 'Cursor Left', ['\u{2192}'] = 'Cursor Right' }
emu.register_frame_done(function()
  frames = math.max(frames - 1, 0)
  while frames == 0 do
    local ran, cause = pcall(load(io.read() or 'os.exit(0)', 'order', 't', _ENV))
    if not ran then print(cause) os.exit(1) end
    io.flush()
  end
end)";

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
pub struct Mame {
    process: Process,
    home: TempDir,
}

impl Mame {
    /// Switches on with `image` in the drive. It is written to in place.
    pub fn start(image: &Path, apple: Apple) -> Result<Self> {
        let image = image.canonicalize().with_context(|| image.display().to_string())?;
        let home = tempfile::tempdir()?;
        write_firmware(&home.path().join("apple2p"), apple)?;
        fs::write(home.path().join("driver.lua"), SCRIPT)?;
        let mut command = process::command(&["mame"], home.path())?;
        command.args(["apple2p", "-noreadconfig", "-rompath", ".", "-snapshot_directory", "."]);
        command.args(["-video", "none", "-sound", "none", "-nothrottle", "-skip_gameinfo"]);
        command.args(["-frameskip", "10", "-noplugins", "-autoboot_script", "driver.lua"]);
        command.args(["-sl4", ""]);
        if apple.too_small {
            command.args(["-sl0", ""]);
        }
        if apple.joystick {
            command.args(["-gameio", "joy"]);
        }
        match apple.drive {
            AppleDrive::Floppy => command.args(["-sl6", "diskiiiwm", "-flop1"]).arg(image),
            AppleDrive::Block => command.args(["-sl6", "", "-sl7", "cffa202", "-hard1"]).arg(image),
        };
        let mut mame = Self { process: Process::start(command)?, home };
        if apple.protected {
            // File permissions would not bind root, so this sets each floppy drive's own switch.
            let cover_notch = "for _, device in pairs(machine.devices) do \
                for name, item in pairs(device.items) do \
                if name:find('wpt$') then emu.item(item):write(0, 1) end end end";
            mame.ask(cover_notch, "0")?;
        }
        Ok(mame)
    }

    /// Takes the disk out.
    pub fn eject(&mut self) -> Result<()> {
        self.ask("for _, image in pairs(machine.images) do image:unload() end", "0").map(drop)
    }

    /// Runs a line of Lua and returns the value of `result`, an expression.
    fn ask(&mut self, statements: &str, result: &str) -> Result<String> {
        self.process.send(&format!("{statements} print('answer:', {result})\n"))?;
        self.process.expect("answer:")
    }
}

impl Emulator for Mame {
    fn run(&mut self, frames: u32) -> Result<()> {
        self.process.send(&format!("frames = {frames}\n"))?;
        self.ask("", "0").map(drop)
    }

    fn hold(&mut self, input: Option<Input>) -> Result<()> {
        self.ask("for _, field in ipairs(held) do field:clear_value() end held = {}", "0")?;
        for (name, value) in input.map(controls).unwrap_or_default() {
            // A key's name is what it types, then two spaces and what it types with Shift.
            let set = format!(
                "local before = #held for _, port in pairs(machine.ioport.ports) do \
                 for name, field in pairs(port.fields) do local plain = name:gsub('  .*', '') \
                 if (renamed[plain] or plain) == [[{name}]] \
                 then field:set_value({value}) table.insert(held, field) end end end"
            );
            ensure!(self.ask(&set, "#held - before")? == "1", "this Apple II+ has no {name}");
        }
        Ok(())
    }

    fn read(&mut self, address: u16, length: u16) -> Result<Vec<u8>> {
        let gather = format!(
            "local memory, bytes = machine.devices[':maincpu'].spaces.program, {{}} \
             for i = 1, {length} do bytes[i] = memory:read_u8({address} + i - 1) end"
        );
        self.ask(&gather, "table.concat(bytes, ' ')")?.split(' ').map(|n| Ok(n.parse()?)).collect()
    }

    fn screenshot(&mut self) -> Result<Picture> {
        self.ask("machine.video.frameskip = 0", "0")?;
        self.run(3)?;
        self.ask(
            "machine.screens[':screen']:snapshot('screen.png') machine.video.frameskip = 10",
            "0",
        )?;
        Ok(Picture::load(&self.home.path().join("screen.png"))?.with_border(32, 16))
    }

    fn swap_monitor(&mut self) -> Result<bool> {
        let set = "local count = 0 for _, port in pairs(machine.ioport.ports) do \
            for name, field in pairs(port.fields) do if name:find('onitor type') then \
            field.user_value = field.user_value ~ 1 count = count + 1 end end end";
        ensure!(self.ask(set, "count")? == "1", "MAME has no choice of monitor");
        Ok(true)
    }

    fn power_off(&mut self) -> Result<()> {
        // Ejecting writes the disk back. MAME's own way out often crashes, so the process just ends.
        self.eject()?;
        self.process.send("os.exit(0)\n")?;
        self.process.wait()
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
