//! The Plus/4 on the rig's own 6502, and in VICE with a stand-in KERNAL of our own.

use std::fs;

use anyhow::{Context, Result};
use ferric_build::Source;

use crate::boot::described::Parts;
use crate::boot::drivers::{Driver, Setup};
use crate::boot::models::{Model, Place, Registers, Time, new};
use crate::boot::ram::Ram;
use crate::boot::vice_core::{Core, LOAD, Launch};
use crate::boot::{Emulator, Input, Picture, formats};

pub(in crate::boot) const PARTS: Parts = Parts {
    formats: &[("plus4-d64", formats::d64), ("plus4-prg", formats::prg)],
    models: &[("plus4", new::<Plus4>)],
    drivers: &[("vice-plus4", Driver { settings: SETTINGS, absence: || None, start: Vice::start })],
};

const SETTINGS: &[&str] = &["pal", "ntsc", "protected", "16k", "32k"];

/// The keyboard: a line of the latch in each row, and the TED's bits across. No test presses a tilde.
const MATRIX: &[u8; 64] =
    b"\x08\r~?~~~~3WA4ZSE~5RD6CFTX7YG8BHUV9IJ0MKON\x04PL\x03.:-,\x01*;\x02\x1B=+/1~~2 ~Q~";

const KEY_LINES: u16 = 0xFD30;
const CONTROL_2: u16 = 0xFF07;
const KEYS: u16 = 0xFF08;
const REQUESTS: u16 = 0xFF09;
const INTERRUPTS: u16 = 0xFF0A;
const SOUND: u16 = 0xFF11;
const SHOW_ROM: u16 = 0xFF3E;
const SHOW_RAM: u16 = 0xFF3F;
const TIMER_BIT: u8 = 8;

fn place_of(key: u8) -> Option<usize> {
    MATRIX.iter().position(|&it| it == key.to_ascii_uppercase())
}

/// The bit that the key at `place` pulls low, while the latch holds `lines`.
fn pulled(place: Option<usize>, lines: u8) -> u8 {
    place.filter(|place| lines >> (place / 8) & 1 == 0).map_or(0, |place| 1 << (place % 8))
}

/// The banks, the keyboard and the TED's first timer.
#[derive(Default)]
struct Plus4 {
    registers: Registers,
    shows_ram: bool,
    key: Option<usize>,
    sample: u8,
    timer_interrupts: bool,
    timer_fired: bool,
}

impl Model for Plus4 {
    fn place(&self, address: u16) -> Place {
        match address {
            ..2 | 0xFD00..0xFF40 => Place::Chip,
            0x8000.. if !self.shows_ram => Place::Rom,
            _ => Place::Ram(address.into()),
        }
    }

    fn read(&mut self, address: u16, _: Time) -> u8 {
        match address {
            // A PAL machine.
            CONTROL_2 => 0x08,
            KEYS => self.sample,
            SOUND => self.registers.get(SOUND) & 0x7F,
            _ => self.registers.get(address),
        }
    }

    fn write(&mut self, address: u16, value: u8, _: &mut Ram) -> Result<()> {
        match address {
            KEYS => self.sample = !pulled(self.key, self.registers.get(KEY_LINES)),
            REQUESTS => self.timer_fired &= value & TIMER_BIT == 0,
            INTERRUPTS => self.timer_interrupts = value & TIMER_BIT != 0,
            SHOW_ROM | SHOW_RAM => self.shows_ram = address == SHOW_RAM,
            _ => self.registers.set(address, value),
        }
        Ok(())
    }

    fn hold(&mut self, key: Option<u8>) {
        self.key = key.and_then(place_of);
    }

    fn end_frame(&mut self) -> bool {
        self.timer_fired = true;
        false
    }

    fn wants_irq(&self) -> bool {
        self.timer_fired && self.timer_interrupts
    }
}

/// VICE's monitor cannot close the matrix's switches, so each sample is changed as it is read.
struct Vice {
    core: Core,
    key: Option<usize>,
}

impl Vice {
    fn start(setup: &Setup) -> Result<Box<dyn Emulator>> {
        /// `kernal.s` waits for this byte to be 1, to run what is in memory, or 2, to load it first.
        const ORDER: u16 = 0x0FF0;
        let mut launch = Launch::new(&["xplus4"], setup.has("ntsc"))?;
        let source =
            format!("NTSC = {}\n{}", u8::from(setup.has("ntsc")), include_str!("kernal.s"));
        let config = Source::Text(include_str!("kernal.cfg"));
        let kernal = ferric_build::link(&[Source::Text(&source)], &config)?.bytes;
        let blank = vec![0; 0x4000];
        for (option, bytes) in
            [("kernal", &kernal), ("basic", &blank), ("functionlo", &blank), ("functionhi", &blank)]
        {
            let file = launch.home.path().join(option);
            fs::write(&file, bytes)?;
            launch.command.arg(format!("-{option}")).arg(file);
        }
        for size in ["16", "32"].into_iter().filter(|size| setup.has(&format!("{size}k"))) {
            launch.command.args(["-ramsize", size]);
        }
        let is_program = setup.file.extension().is_some_and(|extension| extension == "prg");
        if let Some(disk) = if is_program { setup.disk } else { Some(setup.file) } {
            launch.insert(disk, 8, setup.has("protected"))?;
        }
        let mut vice = Self { core: launch.start(KEYS, LOAD)?, key: None };
        vice.run(2)?;
        let ram = vice.core.ram_bank;
        if is_program {
            let file = fs::read(setup.file).with_context(|| setup.file.display().to_string())?;
            vice.core.set(ram, formats::word(&file, 0) as u16, &file[2..])?;
        }
        vice.core.set(ram, ORDER, &[if is_program { 1 } else { 2 }])?;
        Ok(Box::new(vice))
    }
}

impl Emulator for Vice {
    fn run(&mut self, mut frames: u32) -> Result<()> {
        while frames > 0 {
            frames -= u32::from(self.core.step()?);
            if self.key.is_some() {
                let lines = self.core.get(self.core.io_bank, KEY_LINES, 1)?[0];
                self.core.pull_low(KEYS, pulled(self.key, lines))?;
            }
        }
        Ok(())
    }

    fn hold(&mut self, input: Option<Input>) -> Result<()> {
        self.key = match input {
            Some(Input::Key(code)) => Some(place_of(code).context("the Plus/4 has no such key")?),
            _ => None,
        };
        self.core.hold(input)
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
