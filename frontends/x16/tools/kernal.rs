//! As much of the X16's KERNAL as the game calls, after its programmer's reference. The SD card is a
//! folder.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use ferric_build::{Program, Source};

use super::{BANK_BYTES, BANKS, WINDOW, banked};
use crate::boot::ram::Ram;

pub const IRQ_VECTOR: usize = 0x314;
/// Those of `kernal.s`: four registers, and the call.
pub const PORTS: Range<u16> = 0x9F60..0x9F65;
const ZERO_PAGE: Range<usize> = 0x80..0xA9;
const COMMANDS: u8 = 15;
const END_OF_FILE: u8 = 0x40;

static ROM: LazyLock<Result<Program>> = LazyLock::new(|| {
    let config = "MEMORY { ROM: start = $C000, size = $4000, file = %O, fill = yes; } \
        SEGMENTS { CODE: load = ROM; MORE_JUMPS: load = ROM, start = $FF56; \
        JUMPS: load = ROM, start = $FF81; VECTORS: load = ROM, start = $FFFE; }";
    ferric_build::link(&[Source::Text(include_str!("kernal.s"))], &Source::Text(config))
});

/// The address of the KERNAL's own handler of interrupts.
pub fn handler() -> Result<u16> {
    ROM.as_ref().map_err(|error| anyhow::anyhow!("{error}"))?.label("handler")
}

enum File {
    Reading(VecDeque<u8>),
    Writing(PathBuf, Vec<u8>),
    Commands,
}

#[derive(Default)]
pub struct Kernal {
    pub folder: PathBuf,
    pub key: u8,
    /// The first pad's closed switches.
    pub pad: u8,
    pub pointer: [u16; 2],
    pub is_clicked: bool,
    /// Whether the VERA asks for its interrupt.
    pub is_due: bool,
    registers: [u8; 4],
    /// Its part of zero page, which it must find as it left it.
    zero_page: Option<Vec<u8>>,
    name: String,
    /// The next file's number and channel.
    next: [u8; 2],
    files: BTreeMap<u8, File>,
    /// The file that is being read or written.
    current: Option<u8>,
    status: u8,
    /// What the DOS has yet to say.
    answer: VecDeque<u8>,
    printed: String,
}

impl Kernal {
    pub fn read(&self, address: u16) -> u8 {
        let rom = ROM.as_ref().ok().zip(address.checked_sub(0xC000));
        match rom {
            Some((rom, at)) => rom.bytes[usize::from(at)],
            None if PORTS.contains(&address) => self.registers[usize::from(address & 3)],
            None => 0,
        }
    }

    pub fn write(&mut self, address: u16, value: u8, bank: &mut u8, ram: &mut Ram) -> Result<()> {
        if let Some(register) = self.registers.get_mut(usize::from(address - PORTS.start)) {
            *register = value;
            return Ok(());
        }
        let found = Vec::from_iter(ZERO_PAGE.map(|cell| ram.get(cell)));
        let left = self.zero_page.get_or_insert_with(|| found.clone());
        ensure!(found == *left, "the KERNAL ran without its part of zero page");
        if value == 0 {
            self.is_due = false;
            return Ok(());
        }
        let has_failed = self.call(value - 2, bank, ram)?;
        self.registers[3] = self.registers[3] & !0x83
            | self.registers[0] & 0x80
            | u8::from(self.registers[0] == 0) << 1
            | u8::from(has_failed);
        Ok(())
    }

    /// Does the routine at this address of the last page, and gives the carry.
    fn call(&mut self, entry: u8, bank: &mut u8, ram: &mut Ram) -> Result<bool> {
        let [a, x, y, _] = self.registers;
        let address = u16::from_le_bytes([x, y]);
        match entry {
            0x56 => self.registers[..2].copy_from_slice(&[!(self.pad * u8::from(a == 1)), 0xFF]),
            0x68 | 0x90 => {}
            0x6B => {
                let bytes = self.pointer.map(u16::to_le_bytes).concat();
                (x.into()..).zip(bytes).try_for_each(|(cell, byte)| ram.set(cell, byte))?;
                self.registers[0] = self.is_clicked.into();
            }
            0x99 => self.registers[0] = BANKS,
            0xB7 => self.registers[0] = self.status,
            0xBA => self.next = [a, y],
            0xBD => {
                let cells = (usize::from(address)..).take(a.into());
                self.name = cells.map(|cell| char::from(ram.get(cell))).collect();
            }
            0xC0 => self.open()?,
            0xC3 => {
                if let Some(File::Writing(path, bytes)) = self.files.remove(&a) {
                    fs::write(path, bytes)?;
                }
            }
            0xC6 | 0xC9 => (self.current, self.status) = (Some(x), 0),
            0xCC | 0xE7 => self.current = None,
            0xCF => self.registers[0] = self.take_byte()?,
            0xD2 => match self.current.and_then(|number| self.files.get_mut(&number)) {
                Some(File::Writing(_, bytes)) => bytes.push(a),
                _ if a == b'\r' => bail!("the program says: {}", self.printed),
                _ => self.printed.push(a.into()),
            },
            0xD5 => {
                ensure!(address == WINDOW && self.next[1] == 2, "the model loads only whole banks");
                let Ok(bytes) = fs::read(self.path(&self.name)) else { return Ok(true) };
                for (number, part) in (*bank..).zip(bytes.chunks(BANK_BYTES)) {
                    *bank = number;
                    (banked(number, WINDOW)..)
                        .zip(part)
                        .try_for_each(|(cell, &it)| ram.set(cell, it))?;
                }
            }
            0xE4 if self.current.is_none() => self.registers[0] = std::mem::take(&mut self.key),
            _ => bail!("the model's KERNAL cannot do $FF{entry:02X} now"),
        }
        Ok(false)
    }

    /// A card's names have no case.
    fn path(&self, name: &str) -> PathBuf {
        let lower = self.folder.join(name.to_ascii_lowercase());
        if lower.exists() { lower } else { self.folder.join(name) }
    }

    fn open(&mut self) -> Result<()> {
        let [number, channel] = self.next;
        let (order, name) = self.name.split_once(':').unwrap_or_default();
        let (name, mode) = name.split_once(',').unwrap_or((name, ""));
        let path = self.path(name);
        let (file, answer) = match (channel, order, mode) {
            _ if !self.folder.exists() => (File::Commands, "74,DRIVE NOT READY"),
            (COMMANDS, "", "") => (File::Commands, "00, OK"),
            // The DOS in the ROM gives 01 either way, and x16emu's own does this.
            (COMMANDS, "S0", "") => match fs::remove_file(path) {
                Ok(()) => (File::Commands, "01, FILES SCRATCHED"),
                Err(_) => (File::Commands, "62,FILE NOT FOUND"),
            },
            (_, "0", "S,W") if path.exists() => (File::Commands, "63,FILE EXISTS"),
            (_, "0", "S,W") => (File::Writing(path, Vec::new()), "00, OK"),
            (_, "0", "S,R") => match fs::read(path) {
                Ok(bytes) => (File::Reading(bytes.into()), "00, OK"),
                Err(_) => (File::Commands, "62,FILE NOT FOUND"),
            },
            _ => bail!("the model's DOS cannot open `{}`", self.name),
        };
        self.files.insert(number, file);
        (self.status, self.answer) = (0, format!("{answer},00,00\r").into_bytes().into());
        Ok(())
    }

    fn take_byte(&mut self) -> Result<u8> {
        let bytes = match self.current.and_then(|number| self.files.get_mut(&number)) {
            Some(File::Reading(bytes)) => bytes,
            Some(File::Commands) if self.answer.is_empty() => {
                self.answer.extend(b"00, OK,00,00\r");
                &mut self.answer
            }
            file => file.map(|_| &mut self.answer).context("no file is open for reading")?,
        };
        let byte = bytes.pop_front().unwrap_or(b'\r');
        self.status = END_OF_FILE * u8::from(bytes.is_empty());
        Ok(byte)
    }
}
