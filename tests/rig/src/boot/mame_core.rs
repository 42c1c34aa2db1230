//! What is the same for all of MAME's machines.
//!
//! At the end of a frame MAME waits for lines of Lua on standard input, and runs each.

use std::ffi::OsStr;
use std::fs;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::Picture;
use super::process::{self, Process};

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

/// MAME, with no display.
pub(super) struct Core {
    process: Process,
    home: TempDir,
}

impl Core {
    /// Starts `system` in `home`, which has its firmware in a folder of that name.
    pub fn start(system: &str, home: TempDir, options: &[&OsStr]) -> Result<Self> {
        fs::write(home.path().join("driver.lua"), SCRIPT)?;
        let mut command = process::command(&["mame"], home.path())?;
        command.args([system, "-noreadconfig", "-rompath", ".", "-snapshot_directory", "."]);
        command.args(["-video", "none", "-sound", "none", "-nothrottle", "-skip_gameinfo"]);
        command.args(["-frameskip", "10", "-noplugins", "-autoboot_script", "driver.lua"]);
        command.args(options);
        Ok(Self { process: Process::start(command)?, home })
    }

    /// Sets each floppy drive's write-protect switch. File permissions would not bind root.
    pub fn protect(&mut self) -> Result<()> {
        let cover_notch = "for _, device in pairs(machine.devices) do \
                for name, item in pairs(device.items) do \
                if name:find('wpt$') then emu.item(item):write(0, 1) end end end";
        self.ask(cover_notch, "0").map(drop)
    }

    /// Takes the disk out.
    pub fn eject(&mut self) -> Result<()> {
        self.ask("for _, image in pairs(machine.images) do image:unload() end", "0").map(drop)
    }

    /// Runs a line of Lua and returns the value of `result`, an expression.
    pub fn ask(&mut self, statements: &str, result: &str) -> Result<String> {
        self.process.send(&format!("{statements} print('answer:', {result})\n"))?;
        self.process.expect("answer:")
    }

    pub fn run(&mut self, frames: u32) -> Result<()> {
        self.process.send(&format!("frames = {frames}\n"))?;
        self.ask("", "0").map(drop)
    }

    /// Lets go of all controls, and gives these, by MAME's names, their values.
    pub fn hold(&mut self, controls: Vec<(String, u8)>) -> Result<()> {
        self.ask("for _, field in ipairs(held) do field:clear_value() end held = {}", "0")?;
        for (name, value) in controls {
            // A key's name is what it types, then two spaces and what it types with Shift.
            let set = format!(
                "local before = #held for _, port in pairs(machine.ioport.ports) do \
                 for name, field in pairs(port.fields) do local plain = name:gsub('  .*', '') \
                 if (renamed[plain] or plain) == [[{name}]] \
                 then field:set_value({value}) table.insert(held, field) end end end"
            );
            ensure!(self.ask(&set, "#held - before")? == "1", "this machine has no {name}");
        }
        Ok(())
    }

    pub fn read(&mut self, address: u16, length: u16) -> Result<Vec<u8>> {
        let gather = format!(
            "local memory, bytes = machine.devices[':maincpu'].spaces.program, {{}} \
             for i = 1, {length} do bytes[i] = memory:read_u8({address} + i - 1) end"
        );
        self.ask(&gather, "table.concat(bytes, ' ')")?.split(' ').map(|n| Ok(n.parse()?)).collect()
    }

    pub fn screenshot(&mut self) -> Result<Picture> {
        self.ask("machine.video.frameskip = 0", "0")?;
        self.run(3)?;
        self.ask(
            "machine.screens[':screen']:snapshot('screen.png') machine.video.frameskip = 10",
            "0",
        )?;
        Picture::load(&self.home.path().join("screen.png"))
    }

    pub fn power_off(&mut self) -> Result<()> {
        // Ejecting writes the disk back. MAME's own way out often crashes, so the process just ends.
        self.eject()?;
        self.process.send("os.exit(0)\n")?;
        self.process.wait()
    }
}
