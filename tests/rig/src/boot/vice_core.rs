//! What is the same for all of VICE's machines. It is driven through its binary monitor, on a free
//! loopback port.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::emulator::stick_lines;
use super::process::{self, Process};
use super::vice_monitor::{self as monitor, Monitor, items, word};
use super::{Input, Picture};

/// VICE's "Joyport I/O simulation".
const SETTABLE_DEVICE: u8 = 37;

/// No instruction takes over seven cycles, so this many never span a whole frame.
const STEP: u16 = 2400;

/// What a checkpoint stops after.
pub(super) const LOAD: u8 = 1;
pub(super) const STORE: u8 = 2;

/// A command line that is being put together.
pub(super) struct Launch {
    pub command: Command,
    pub home: TempDir,
    programs: &'static [&'static str],
}

impl Launch {
    /// The first of `programs` that is installed, with no drive.
    pub fn new(programs: &'static [&'static str], ntsc: bool) -> Result<Self> {
        let home = tempfile::tempdir()?;
        let mut command = process::command(programs, home.path())?;
        command.args(["-console", "-default", "+sound", "-warp", "+autostart-delay-random"]);
        command.args([if ntsc { "-ntsc" } else { "-pal" }, "-drive8type", "0", "-jamaction", "2"]);
        Ok(Self { command, home, programs })
    }

    /// Puts `disk` in a virtual drive, which has no processor and so needs no ROM.
    pub fn insert(&mut self, disk: &Path, drive: u8, protected: bool) -> Result<()> {
        let mut help = process::command(self.programs, self.home.path())?;
        let (help, command) =
            (help.args(["-console", "-help"]).output()?.stdout, &mut self.command);
        command.arg(virtual_drive_option(&String::from_utf8_lossy(&help), drive)?);
        command.arg(format!("+drive{drive}truedrive"));
        command.arg(format!("-attach{drive}{}", if protected { "ro" } else { "rw" }));
        command.arg(format!("-{drive}")).arg(whole(disk)?);
        Ok(())
    }

    /// Starts it, stopped. While a key is held, it stops after each such access of the keyboard's port.
    pub fn start(mut self, port: u16, access: u8) -> Result<Core> {
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        self.command.args(["-binarymonitor", "-binarymonitoraddress", &format!("ip4://{address}")]);
        let mut process = Process::start(self.command)?;
        let mut monitor = Monitor::new(process.poll(|| TcpStream::connect(address).ok())?)?;

        monitor.ask(monitor::REGISTERS_GET, &[0])?;
        let banks = monitor.ask(monitor::BANKS_AVAILABLE, &[])?;
        let registers = monitor.ask(monitor::REGISTERS_AVAILABLE, &[0])?;
        // In both lists an item has two bytes of its own, and then a name behind its length.
        let named = |list: &[u8], name: &str| {
            let item = items(list).find(|item| item[3..] == *name.as_bytes());
            item.map(|item| [item[0], item[1]]).with_context(|| format!("VICE has no `{name}`"))
        };
        let [low, high] = port.to_le_bytes();
        let checkpoint =
            monitor.ask(monitor::CHECKPOINT_SET, &[low, high, low, high, 1, 0, access, 0])?;
        Ok(Core {
            ram_bank: named(&banks, "ram")?,
            io_bank: named(&banks, "io")?,
            raster_register: named(&registers, "LIN")?[0],
            accumulator: named(&registers, "A")?[0],
            counter: named(&registers, "PC")?[0],
            scan_checkpoint: checkpoint[..4].to_vec(),
            monitor,
            process,
            _home: self.home,
        })
    }
}

/// The running emulator.
pub(super) struct Core {
    monitor: Monitor,
    process: Process,
    pub ram_bank: [u8; 2],
    pub io_bank: [u8; 2],
    raster_register: u8,
    accumulator: u8,
    counter: u8,
    scan_checkpoint: Vec<u8>,
    _home: TempDir,
}

impl Core {
    pub fn get(&mut self, bank: [u8; 2], address: u16, length: u16) -> Result<Vec<u8>> {
        Ok(self.monitor.ask(monitor::MEMORY_GET, &span(bank, address, length))?.split_off(2))
    }

    pub fn set(&mut self, bank: [u8; 2], address: u16, bytes: &[u8]) -> Result<()> {
        let request = [&span(bank, address, bytes.len() as u16), bytes].concat();
        self.monitor.ask(monitor::MEMORY_SET, &request).map(drop)
    }

    /// Runs for part of a frame, or up to the checkpoint. Says whether a frame has ended.
    pub fn step(&mut self) -> Result<bool> {
        let line = self.monitor.register(self.raster_register)?;
        let [low, high] = STEP.to_le_bytes();
        self.monitor.ask(monitor::ADVANCE, &[0, low, high])?;
        self.monitor.await_stop()?;
        self.process.skim();
        Ok(self.monitor.register(self.raster_register)? < line)
    }

    /// If the last instruction loaded the accumulator from `port`, pulls these of its bits low.
    pub fn pull_low(&mut self, port: u16, bits: u8) -> Result<()> {
        const LDA: u8 = 0xAD;
        let [low, high] = port.to_le_bytes();
        let last = self.monitor.register(self.counter)?.saturating_sub(3);
        if self.get(self.ram_bank, last, 3)? == [LDA, low, high] {
            let value = self.monitor.register(self.accumulator)? as u8 & !bits;
            self.monitor.ask(monitor::REGISTERS_SET, &[0, 1, 0, 3, self.accumulator, value, 0])?;
        }
        Ok(())
    }

    /// Holds the joystick in port 2, or switches the checkpoint on for a key.
    pub fn hold(&mut self, input: Option<Input>) -> Result<()> {
        // The device whose lines the monitor can set pulls the port's top lines low, which would
        // upset the keyboard. So it is plugged in only while the stick is held.
        let stick = matches!(input, Some(Input::Stick(_)));
        let device = if stick { SETTABLE_DEVICE } else { 0 };
        let resource = [b"\x01\x0EJoyPort2Device\x01".as_slice(), &[device]].concat();
        self.monitor.ask(monitor::RESOURCE_SET, &resource)?;
        if stick {
            self.monitor.ask(monitor::JOYPORT_SET, &[1, 0, stick_lines(input)?, 0])?;
        }
        let is_key = matches!(input, Some(Input::Key(_)));
        let toggle = [&self.scan_checkpoint[..], &[is_key.into()]].concat();
        self.monitor.ask(monitor::CHECKPOINT_TOGGLE, &toggle).map(drop)
    }

    /// At warp speed VICE skips the drawing of most frames, but not of one that it stops in. So run two first.
    pub fn picture(&mut self) -> Result<Picture> {
        let palette = self.monitor.ask(monitor::PALETTE_GET, &[1])?;
        let palette: Vec<_> = items(&palette).map(|rgb| [rgb[0], rgb[1], rgb[2]]).collect();
        let display = self.monitor.ask(monitor::DISPLAY_GET, &[1, 0])?;
        let [width, height] = [4, 6].map(|at| usize::from(word(&display[at..])));
        let mut indices = display[4 + usize::from(word(&display)) + 4..].to_vec();
        // VICE 3.7 sends the border's last four pixels short.
        indices.resize(width * height, indices[0]);
        let pixels = indices.iter().map(|&index| palette[usize::from(index) % palette.len()]);
        Ok(Picture { width, pixels: pixels.collect() })
    }

    pub fn power_off(&mut self) -> Result<()> {
        self.monitor.ask(monitor::QUIT, &[])?;
        self.process.wait()
    }
}

pub(super) fn whole(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| path.display().to_string())
}

/// The option that puts a virtual drive on the bus, as VICE's `help` lists it. 3.10 renamed it.
fn virtual_drive_option(help: &str, drive: u8) -> Result<String> {
    let names = ["-busdevice", "-iecdevice"].map(|name| format!("{name}{drive}"));
    let listed = names.iter().find(|name| help.lines().any(|line| line.trim() == *name));
    listed.cloned().with_context(|| format!("VICE's -help lists neither {}", names.join(" nor ")))
}

/// The start of a request for memory, without side effects.
fn span(bank: [u8; 2], address: u16, length: u16) -> Vec<u8> {
    [&[0][..], &address.to_le_bytes(), &(address + (length - 1)).to_le_bytes(), &[0], &bank]
        .concat()
}

#[cfg(test)]
mod tests {
    use super::virtual_drive_option;

    #[test]
    fn the_virtual_drive_goes_by_the_name_that_this_vice_lists() {
        for name in ["-iecdevice", "-busdevice"] {
            let help = format!("{name}8\n\tEnable device #8\n{name}9\n\tEnable device #9\n");
            assert_eq!(virtual_drive_option(&help, 9).unwrap(), format!("{name}9"));
            let error = virtual_drive_option(&help, 12).unwrap_err().to_string();
            assert!(error.contains("neither -busdevice12 nor -iecdevice12"), "{error}");
        }
    }
}
