//! A C64 in VICE, with the free ROMs of the open-roms project.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use ferric_game::key;

use super::vice_core::{Core, Launch, STORE, whole};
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
const PORT_A: u16 = 0xDC00;
const PORT_B: u16 = 0xDC01;
const PORT_B_DIRECTION: u16 = 0xDC03;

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
    core: Core,
    /// The places in [`MATRIX`] that are closed.
    held: Vec<(usize, usize)>,
}

impl Vice {
    /// Switches on with `image`, a `.prg` or a `.d64`, which then starts as LOAD and RUN would
    /// start it. A disk is written to in place.
    pub fn start(image: &Path, c64: C64) -> Result<Self> {
        Self::start_beside(image, None, c64)
    }

    /// The same, with `disk` in the drive if `image` is a `.prg`.
    pub(super) fn start_beside(image: &Path, disk: Option<&Path>, c64: C64) -> Result<Self> {
        let mut launch = Launch::new(&["x64", "x64sc"], c64.ntsc)?;
        for rom in ["kernal", "basic", "chargen"] {
            launch.command.arg(format!("-{rom}")).arg(open_rom(rom)?);
        }
        let is_program = image.extension().is_some_and(|extension| extension == "prg");
        if let Some(disk) = if is_program { disk } else { Some(image) } {
            launch.insert(disk, c64.drive, c64.protected)?;
        }
        if is_program {
            launch.command.args(["-autostartprgmode", "1", "-autostart"]).arg(whole(image)?);
        } else {
            launch.command.args(["-keybuf", &format!("load\"*\",{}\\nrun\\n", c64.drive)]);
        }
        let mut vice = Self { core: launch.start(PORT_A, STORE)?, held: Vec::new() };
        vice.hold(None)?;
        Ok(vice)
    }

    /// Writes to RAM.
    pub fn write(&mut self, address: u16, bytes: &[u8]) -> Result<()> {
        self.core.set(self.core.ram_bank, address, bytes)
    }

    /// Pulls low the lines of port B that the held keys connect to a low line of port A.
    ///
    /// The monitor cannot close the matrix's switches, so the port drives its own pins: the
    /// program reads the CIA as it would with a finger on the key.
    fn drive_port_b(&mut self) -> Result<()> {
        let selected = !self.core.get(self.core.io_bank, PORT_A, 1)?[0];
        let closed = self.held.iter().filter(|(a, _)| selected >> a & 1 != 0);
        let low = closed.fold(0, |low, (_, b)| low | 1 << b);
        self.core.set(self.core.io_bank, PORT_B, &[!low])?;
        self.core.set(self.core.io_bank, PORT_B_DIRECTION, &[low])
    }
}

impl Emulator for Vice {
    fn run(&mut self, mut frames: u32) -> Result<()> {
        while frames > 0 {
            frames -= u32::from(self.core.step()?);
            if !self.held.is_empty() {
                self.drive_port_b()?;
            }
        }
        Ok(())
    }

    fn hold(&mut self, input: Option<Input>) -> Result<()> {
        self.core.hold(input)?;
        self.held = if let Some(Input::Key(code)) = input { switches(code)? } else { Vec::new() };
        self.drive_port_b()
    }

    fn read(&mut self, address: u16, length: u16) -> Result<Vec<u8>> {
        self.core.get(self.core.ram_bank, address, length)
    }

    fn screenshot(&mut self) -> Result<Picture> {
        self.run(2)?;
        self.core.picture()
    }

    fn power_off(&mut self) -> Result<()> {
        self.core.power_off()
    }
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
