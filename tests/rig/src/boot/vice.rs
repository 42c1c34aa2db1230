//! A C64 in VICE, with the free ROMs of the open-roms project.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use ferric_game::key;
use tempfile::TempDir;

use super::emulator::stick_lines;
use super::process::{self, Process};
use super::vice_monitor::{self as monitor, Monitor, items, word};
use super::{Emulator, Input, Picture};

/// The keyboard matrix: a line of CIA 1's port A in each row, the lines of port B across.
/// A tilde is a key that no test presses.
const MATRIX: [&[u8; 8]; 8] = [
    b"\x08\r\x02~~~~\x04",
    b"3WA4ZSE~",
    b"5RD6CFTX",
    b"7YG8BHUV",
    b"9IJ0MKON",
    b"+PL-.:@,",
    b"~*;~~=~/",
    b"1~~2 ~Q\x1B",
];
const LEFT_SHIFT: (usize, usize) = (1, 7);
/// VICE's "Joyport I/O simulation".
const SETTABLE_DEVICE: u8 = 37;
const PORT_A: u16 = 0xDC00;
const PORT_B: u16 = 0xDC01;
const PORT_B_DIRECTION: u16 = 0xDC03;

/// No instruction takes over seven cycles, so this many never span a whole frame.
const STEP: u16 = 2400;

/// How the C64 is set up.
#[derive(Clone, Copy, Debug)]
pub struct C64 {
    /// NTSC rather than PAL.
    pub ntsc: bool,
    /// The number of the drive that holds a `.d64`.
    pub drive: u8,
    /// Whether the disk is write-protected.
    pub protected: bool,
}

impl Default for C64 {
    fn default() -> Self {
        Self { ntsc: false, drive: 8, protected: false }
    }
}

/// VICE, driven through its binary monitor on a free loopback port.
pub struct Vice {
    monitor: Monitor,
    process: Process,
    ram_bank: [u8; 2],
    io_bank: [u8; 2],
    raster_register: u8,
    /// The checkpoint on stores to port A. It is on while a key is held.
    scan_checkpoint: Vec<u8>,
    /// The places in [`MATRIX`] that are closed.
    held: Vec<(usize, usize)>,
    _home: TempDir,
}

impl Vice {
    /// Switches on with `image`, a `.prg` or a `.d64`, which then starts as LOAD and RUN would
    /// start it. A disk is written to in place.
    pub fn start(image: &Path, c64: C64) -> Result<Self> {
        Self::start_beside(image, None, c64)
    }

    /// The same, with `disk` in the drive if `image` is a `.prg`.
    pub(super) fn start_beside(image: &Path, disk: Option<&Path>, c64: C64) -> Result<Self> {
        let whole = |path: &Path| path.canonicalize().with_context(|| path.display().to_string());
        let home = tempfile::tempdir()?;
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        let mut command = vice_command(home.path())?;
        command.args(["-default", "+sound", "-warp", "+autostart-delay-random"]);
        command.args([if c64.ntsc { "-ntsc" } else { "-pal" }, "-drive8type", "0"]);
        for rom in ["kernal", "basic", "chargen"] {
            command.arg(format!("-{rom}")).arg(open_rom(rom)?);
        }
        command.args(["-jamaction", "2"]);
        command.args(["-binarymonitor", "-binarymonitoraddress", &format!("ip4://{address}")]);
        let is_program = image.extension().is_some_and(|extension| extension == "prg");
        let drive = c64.drive;
        if let Some(disk) = if is_program { disk } else { Some(image) } {
            let help = vice_command(home.path())?.arg("-help").output()?.stdout;
            command.arg(virtual_drive_option(&String::from_utf8_lossy(&help), drive)?);
            command.arg(format!("+drive{drive}truedrive"));
            command.arg(format!("-attach{drive}{}", if c64.protected { "ro" } else { "rw" }));
            command.arg(format!("-{drive}")).arg(whole(disk)?);
        }
        if is_program {
            command.args(["-autostartprgmode", "1", "-autostart"]).arg(whole(image)?);
        } else {
            command.args(["-keybuf", &format!("load\"*\",{drive}\\nrun\\n")]);
        }
        let mut process = Process::start(command)?;
        let mut monitor = Monitor::new(process.poll(|| TcpStream::connect(address).ok())?)?;

        monitor.ask(monitor::REGISTERS_GET, &[0])?;
        let banks = monitor.ask(monitor::BANKS_AVAILABLE, &[])?;
        let registers = monitor.ask(monitor::REGISTERS_AVAILABLE, &[0])?;
        // In both lists an item has two bytes of its own, and then a name behind its length.
        let named = |list: &[u8], name: &str| {
            let item = items(list).find(|item| item[3..] == *name.as_bytes());
            item.map(|item| [item[0], item[1]]).with_context(|| format!("VICE has no `{name}`"))
        };
        let [low, high] = PORT_A.to_le_bytes();
        let checkpoint =
            monitor.ask(monitor::CHECKPOINT_SET, &[low, high, low, high, 1, 1, 2, 0])?;
        let mut vice = Self {
            ram_bank: named(&banks, "ram")?,
            io_bank: named(&banks, "io")?,
            raster_register: named(&registers, "LIN")?[0],
            scan_checkpoint: checkpoint[..4].to_vec(),
            held: Vec::new(),
            monitor,
            process,
            _home: home,
        };
        vice.hold(None)?;
        Ok(vice)
    }

    /// Writes to RAM.
    pub fn write(&mut self, address: u16, bytes: &[u8]) -> Result<()> {
        self.set(self.ram_bank, address, bytes)
    }

    fn get(&mut self, bank: [u8; 2], address: u16, length: u16) -> Result<Vec<u8>> {
        Ok(self.monitor.ask(monitor::MEMORY_GET, &span(bank, address, length))?.split_off(2))
    }

    fn set(&mut self, bank: [u8; 2], address: u16, bytes: &[u8]) -> Result<()> {
        let request = [&span(bank, address, bytes.len() as u16), bytes].concat();
        self.monitor.ask(monitor::MEMORY_SET, &request).map(drop)
    }

    /// Pulls low the lines of port B that the held keys connect to a low line of port A.
    ///
    /// The monitor cannot close the matrix's switches, so the port drives its own pins: the
    /// program reads the CIA as it would with a finger on the key.
    fn drive_port_b(&mut self) -> Result<()> {
        let selected = !self.get(self.io_bank, PORT_A, 1)?[0];
        let closed = self.held.iter().filter(|(a, _)| selected >> a & 1 != 0);
        let low = closed.fold(0, |low, (_, b)| low | 1 << b);
        self.set(self.io_bank, PORT_B, &[!low])?;
        self.set(self.io_bank, PORT_B_DIRECTION, &[low])
    }
}

impl Emulator for Vice {
    fn run(&mut self, mut frames: u32) -> Result<()> {
        while frames > 0 {
            let line = self.monitor.register(self.raster_register)?;
            let [low, high] = STEP.to_le_bytes();
            self.monitor.ask(monitor::ADVANCE, &[0, low, high])?;
            self.monitor.await_stop()?;
            self.process.skim();
            frames -= u32::from(self.monitor.register(self.raster_register)? < line);
            if !self.held.is_empty() {
                self.drive_port_b()?;
            }
        }
        Ok(())
    }

    fn hold(&mut self, input: Option<Input>) -> Result<()> {
        // The device whose lines the monitor can set pulls port A's top lines low, which would
        // upset the keyboard. So it is in port 2 only while the stick is held.
        let stick = matches!(input, Some(Input::Stick(_)));
        let device = if stick { SETTABLE_DEVICE } else { 0 };
        let resource = [b"\x01\x0EJoyPort2Device\x01".as_slice(), &[device]].concat();
        self.monitor.ask(monitor::RESOURCE_SET, &resource)?;
        if stick {
            self.monitor.ask(monitor::JOYPORT_SET, &[1, 0, stick_lines(input)?, 0])?;
        }
        self.held = if let Some(Input::Key(code)) = input { switches(code)? } else { Vec::new() };
        let toggle = [&self.scan_checkpoint[..], &[u8::from(!self.held.is_empty())]].concat();
        self.monitor.ask(monitor::CHECKPOINT_TOGGLE, &toggle)?;
        self.drive_port_b()
    }

    fn read(&mut self, address: u16, length: u16) -> Result<Vec<u8>> {
        self.get(self.ram_bank, address, length)
    }

    fn screenshot(&mut self) -> Result<Picture> {
        // At warp speed VICE skips the drawing of most frames, but not of one that it stops in.
        self.run(2)?;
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

    fn power_off(&mut self) -> Result<()> {
        self.monitor.ask(monitor::QUIT, &[])?;
        self.process.wait()
    }
}

fn vice_command(home: &Path) -> Result<Command> {
    let mut command = process::command(&["x64", "x64sc"], home)?;
    command.arg("-console");
    Ok(command)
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

/// The places in the matrix that a player closes to type `code`.
pub(super) fn switches(code: u8) -> Result<Vec<(usize, usize)>> {
    let (plain, shifted) = match code {
        key::LEFT => (key::RIGHT, true),
        key::UP => (key::DOWN, true),
        b'?' => (b'/', true),
        b'<' => (b',', true),
        b'>' => (b'.', true),
        _ => (code.to_ascii_uppercase(), false),
    };
    let Some(place) = MATRIX.into_iter().flatten().position(|&key| key == plain && key != b'~')
    else {
        bail!("the C64's keyboard has no key for {:?}", char::from(code));
    };
    Ok([(place / 8, place % 8)].into_iter().chain(shifted.then_some(LEFT_SHIFT)).collect())
}

/// One of the free ROMs: in the folder that FERRIC_OPEN_ROMS names, or where Debian puts them.
fn open_rom(name: &str) -> Result<PathBuf> {
    let folder = std::env::var_os("FERRIC_OPEN_ROMS").unwrap_or("/usr/share/open-roms/C64".into());
    let path = std::path::absolute(Path::new(&folder).join(name))?;
    ensure!(
        path.is_file(),
        "{} is missing; `./x boot` installs open-roms, or set FERRIC_OPEN_ROMS to its C64 folder",
        path.display()
    );
    Ok(path)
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
