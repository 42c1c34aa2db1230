//! The Oric on the rig's own 6502, and in MAME with a stand-in for the Microdisc's ROM.

use std::ffi::OsStr;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use ferric_build::Source;
use ferric_game::{SAVE_BYTES, key};

use crate::boot::described::Parts;
use crate::boot::drivers::{Driver, Setup};
use crate::boot::formats::{Loaded, word};
use crate::boot::mame_core::Core;
use crate::boot::models::{Model, Place, Registers, Time, new};
use crate::boot::ram::Ram;
use crate::boot::{Emulator, Input, Picture};

pub(in crate::boot) const PARTS: Parts = Parts {
    formats: &[("oric-dsk", system_file)],
    models: &[("oric", new::<Oric>)],
    drivers: &[(
        "mame-oric",
        Driver { settings: &["protected"], absence: || None, start: Mame::start },
    )],
};

/// The keyboard: a line of port B in each row, and the sound chip's bits across.
const MATRIX: &[u8; 64] =
    b"7N5V~1X3JTRF~\x1BQDM6B4~Z2CK9;-~~~~ ,.\x03~\x01\x04\x02UIOP~~~~YHGE~ASW8L0?~\r~=";

const PORT_B: u16 = 0x300;
const TIMER: u16 = 0x304;
const SIGNALS: u16 = 0x30C;
const INTERRUPTS: u16 = 0x30E;
const PORT_A: u16 = 0x30F;
const COMMAND: u16 = 0x310;
const TRACK: u16 = 0x311;
const SECTOR: u16 = 0x312;
const DATA: u16 = 0x313;
const CONTROL: u16 = 0x314;
const REQUEST: u16 = 0x318;

/// Where a sector's bytes lie. It shares no code with the disk's writer.
fn sector(disk: &[u8], track: u8, sector: u8) -> Option<Range<usize>> {
    let start = 256 + usize::from(track) * 6400;
    let after = |at: usize, mark: &[u8]| {
        let found = disk.get(at..start + 6400)?.windows(mark.len()).position(|it| it == mark);
        Some(at + found? + mark.len())
    };
    let data = after(after(start, &[0xA1, 0xFE, track, 0, sector])?, &[0xA1, 0xFB])?;
    Some(data..data + 256)
}

/// What the Microdisc's ROM loads.
fn system_file(disk: &[u8]) -> Result<Loaded> {
    let read = |track, number| {
        Ok::<_, anyhow::Error>(&disk[sector(disk, track, number).context("no such sector")?])
    };
    let system = read(0, 1)?;
    let entry = &read(system[19], system[18])?[3..];
    ensure!(entry.starts_with(b"SYSTEMDOS"), "the disk has no SYSTEM.DOS");
    let (mut link, mut loaded) = ([entry[12], entry[11]], Loaded { parts: Vec::new(), entry: 0 });
    while link[1] != 0 {
        let bytes = read(link[0], link[1])?;
        loaded.parts.push((word(bytes, 4), bytes[11..][..bytes[10].into()].to_vec()));
        (link, loaded.entry) = ([bytes[0], bytes[1]], word(bytes, 8) as u16);
    }
    Ok(loaded)
}

/// The VIA's timer, the keyboard, and a disk controller that takes no time.
#[derive(Default)]
struct Oric {
    registers: Registers,
    /// The sound chip's chosen register, and its port.
    address: u8,
    columns: u8,
    key: Option<usize>,
    timer_interrupts: bool,
    timer_fired: bool,
    disk: Vec<u8>,
    /// What is left of the sector that is passing.
    passing: Range<usize>,
    status: u8,
}

impl Oric {
    fn obey(&mut self, command: u8) -> Result<()> {
        (self.status, self.passing) = (0, 0..0);
        match command >> 4 {
            0x0 => self.registers.set(TRACK, 0),
            0x1 => self.registers.set(TRACK, self.registers.get(DATA)),
            0x8 | 0xA => {
                match sector(&self.disk, self.registers.get(TRACK), self.registers.get(SECTOR)) {
                    Some(bytes) => self.passing = bytes,
                    None => self.status = 0x10,
                }
            }
            0xD => {}
            _ => bail!("the model's controller has no command ${command:02X}"),
        }
        Ok(())
    }
}

impl Model for Oric {
    /// The picture, and the rows of text below it.
    fn is_unlinked_ram(&self, cell: usize) -> bool {
        (0xA000..0xBFE0).contains(&cell)
    }

    fn place(&self, address: u16) -> Place {
        match address {
            0x300..0x400 => Place::Chip,
            0xC000.. if self.registers.get(CONTROL) & 0x82 != 0x80 => Place::Rom,
            _ => Place::Ram(address.into()),
        }
    }

    fn read(&mut self, address: u16, _: Time) -> u8 {
        match address {
            PORT_B => {
                let line = usize::from(self.registers.get(PORT_B) & 7);
                let is_closed =
                    |place: usize| place / 8 == line && self.columns >> (place % 8) & 1 == 0;
                8 * u8::from(self.key.is_some_and(is_closed))
            }
            TIMER => u8::from(std::mem::take(&mut self.timer_fired)),
            COMMAND => self.status,
            DATA => self.passing.next().map_or(0, |at| self.disk[at]),
            REQUEST => 0x80 * u8::from(self.passing.is_empty()),
            _ => self.registers.get(address),
        }
    }

    fn write(&mut self, address: u16, value: u8, _: &mut Ram) -> Result<()> {
        self.registers.set(address, value);
        match (address, value) {
            (SIGNALS, 0xFF) => self.address = self.registers.get(PORT_A),
            (SIGNALS, 0xFD) if self.address == 14 => self.columns = self.registers.get(PORT_A),
            (INTERRUPTS, _) if value & 0x40 != 0 => self.timer_interrupts = value & 0x80 != 0,
            (COMMAND, _) => self.obey(value)?,
            (DATA, _) => self.passing.next().into_iter().for_each(|at| self.disk[at] = value),
            _ => {}
        }
        Ok(())
    }

    fn hold(&mut self, key: Option<u8>) {
        self.key = key.and_then(|key| MATRIX.iter().position(|&it| it == key.to_ascii_uppercase()));
    }

    fn end_frame(&mut self) -> bool {
        self.timer_fired = true;
        false
    }

    fn wants_irq(&self) -> bool {
        self.timer_fired && self.timer_interrupts
    }

    fn disk(&mut self) -> Option<&mut Vec<u8>> {
        Some(&mut self.disk)
    }
}

/// MAME cannot write a `.dsk` back. So it gets a copy, and this notes each sector that it is given
/// to write, as its track, its number and its bytes.
const NOTE_WRITES: &str = "written = {} local space, passing = machine.devices[':maincpu'].spaces.program \
    tap = space:install_write_tap(0x310, 0x313, 'disk', function(address, byte) \
    if address == 0x310 then \
    passing = byte >> 5 == 5 and { space:read_u8(0x311), space:read_u8(0x312) } \
    elseif address == 0x313 and passing and #passing < 258 then table.insert(passing, byte) \
    if #passing == 258 then table.insert(written, table.concat(passing, ' ')) end end end)";

struct Mame {
    core: Core,
    disk: PathBuf,
}

impl Mame {
    fn start(setup: &Setup) -> Result<Box<dyn Emulator>> {
        let home = tempfile::tempdir()?;
        let config = "MEMORY { ROM: start = $E000, size = $2000, file = %O, fill = yes; } \
            SEGMENTS { CODE: load = ROM; VECTORS: load = ROM, start = $FFFC; }";
        let source = Source::Text(include_str!("microdisc.s"));
        let folder = home.path().join("orica");
        fs::create_dir(&folder)?;
        fs::write(
            folder.join("microdis.rom"),
            ferric_build::link(&[source], &Source::Text(config))?.bytes,
        )?;
        fs::write(folder.join("basic11b.rom"), [0; 0x4000])?;
        fs::copy(setup.file, home.path().join("copy.dsk"))
            .with_context(|| setup.file.display().to_string())?;
        let options = ["-ext", "microdisc", "-centronics", "", "-flop", "copy.dsk"].map(OsStr::new);
        let mut core = Core::start("orica", home, &options)?;
        core.ask(NOTE_WRITES, "0")?;
        if setup.has("protected") {
            core.protect()?;
        }
        Ok(Box::new(Self { core, disk: setup.file.into() }))
    }
}

impl Emulator for Mame {
    fn run(&mut self, frames: u32) -> Result<()> {
        self.core.run(frames)
    }

    fn hold(&mut self, input: Option<Input>) -> Result<()> {
        let name = match input {
            None => None,
            Some(Input::Stick(_)) => bail!("the Oric has no joystick"),
            Some(Input::Key(code @ key::LEFT..=key::DOWN)) => {
                Some(format!("Cursor {}", ["Left", "Right", "Up", "Down"][usize::from(code - 1)]))
            }
            Some(Input::Key(key::SELECT)) => Some("Return".into()),
            Some(Input::Key(key::BACK)) => Some("Esc".into()),
            Some(Input::Key(b' ')) => Some("Space".into()),
            Some(Input::Key(b'?')) => Some("/".into()),
            Some(Input::Key(code)) => Some(char::from(code.to_ascii_lowercase()).into()),
        };
        self.core.hold(name.map(|name| (name, 1)).into_iter().collect())
    }

    fn read(&mut self, address: u16, length: u16) -> Result<Vec<u8>> {
        self.core.read(address, length)
    }

    fn screenshot(&mut self) -> Result<Picture> {
        Ok(self.core.screenshot()?.with_border(24, 8))
    }

    fn reset(&mut self) -> Result<()> {
        self.core.ask("machine:soft_reset()", "0").map(drop)
    }

    fn power_off(&mut self) -> Result<()> {
        let written = self.core.ask("", "table.concat(written, ' ')")?;
        let written: Vec<u8> =
            written.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        let mut disk = fs::read(&self.disk)?;
        for [track, number, bytes @ ..] in written.as_chunks::<258>().0 {
            let (slot, start) =
                (usize::from(*track).wrapping_sub(1), usize::from(*number - 1) * 256);
            ensure!(slot < 8 && start < SAVE_BYTES, "sector {number} of track {track} was written");
            let mut save = ferric_disk::all_slots(&disk)?.swap_remove(slot).unwrap_or_default();
            save.resize(SAVE_BYTES, 0);
            save[start..][..256].copy_from_slice(bytes);
            disk = ferric_disk::with_save(&disk, slot, &save)?;
        }
        ferric_disk::write_atomically(&self.disk, disk)?;
        self.core.power_off()
    }
}
