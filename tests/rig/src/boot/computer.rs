//! A released program on the rig's own 6502, where every write and every cycle can be seen.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use ferric_build::Image;
use ferric_game::probe::{BUSY, KEYS, PHASE};
use ferric_machine::Description;

use super::models::{Model, Place, Time};
use super::ram::Ram;
use super::{Emulator, Input, Picture, Probe, described};
use crate::symbols::items;
use crate::{Bus, Cpu};

/// How the names start of the segments that no running program may write.
const READ_ONLY: [&str; 11] = [
    "CODE", "RODATA", "TABLES", "ART", "BOOT", "LOADER", "PREPARE", "PACKED", "FAR", "ONCE", "COLD",
];
/// Over four times the longest move that these checks ask for.
const LONGEST_WAIT: u64 = 500_000_000;

/// All that the processor is wired to.
struct Board {
    model: Box<dyn Model>,
    ram: Ram,
    now: Time,
    /// What the last instruction did wrong.
    fault: Option<Error>,
}

impl Bus for Board {
    #[inline]
    fn read(&mut self, address: u16) -> u8 {
        match self.model.place(address) {
            Place::Ram(cell) => self.ram.get(cell),
            Place::Chip => self.model.read(address, self.now),
            // An opcode that stops the CPU.
            Place::Rom => 0x02,
        }
    }

    #[inline]
    fn write(&mut self, address: u16, value: u8) {
        let written = match self.model.place(address) {
            Place::Ram(cell) => self.ram.set(cell, value),
            Place::Chip => self.model.write(address, value, &mut self.ram),
            Place::Rom => Err(anyhow!("it wrote to ${address:04X}, where a ROM is in view")),
        };
        if let Err(fault) = written {
            self.fault = Some(fault);
        }
    }
}

/// A model of a machine, running its program.
pub(super) struct Computer {
    pub cpu: Cpu,
    board: Board,
    next_frame: u64,
    /// The file of the disk in the model's drive.
    disk: Option<PathBuf>,
    /// For each cell, whether the engine's code lies there.
    is_engine: Vec<bool>,
    pub engine_cycles: u64,
}

impl Computer {
    /// Loads `file`, lets it unpack itself, and returns when it waits for its first key.
    ///
    /// `disk` goes in the drive. So does `file`, if it is a disk and the model has a drive.
    pub fn start(
        machine: &Description,
        image: &Image,
        file: &Path,
        disk: Option<&Path>,
    ) -> Result<Self> {
        let read = |path: &Path| fs::read(path).with_context(|| path.display().to_string());
        let (mut model, kind) = (described::model(machine)?, described::file(machine, file)?);
        let disk = disk.or((kind.disk && model.disk().is_some()).then_some(file));
        if let Some(disk) = disk {
            *model.disk().context("the rig's model of this machine has no drive")? = read(disk)?;
        }
        model.mount(file.parent().context("the file is in no folder")?);
        let loaded = described::load(machine, kind, &read(file)?)?;
        let mut ram = Ram::new(model.cells());
        for (start, bytes) in loaded.parts {
            (start..).zip(bytes).try_for_each(|(cell, byte)| ram.set(cell, byte))?;
        }
        let frame_cycles = (machine.clock.program_hertz / machine.clock.frame_hertz).into();
        let is_engine = engine_code(&*model, image)?;
        let mut computer = Self {
            cpu: Cpu::new(loaded.entry),
            board: Board { model, ram, now: Time { cycles: 0, frame_cycles }, fault: None },
            next_frame: 0,
            disk: disk.map(Path::to_owned),
            is_engine,
            engine_cycles: 0,
        };
        let rust = image.program.label("ferric_start")?;
        // The unpacker may pass this address too, but only in its first moments.
        computer.until("reach Rust", |it| it.cpu.pc == rust && it.cpu.cycles > 1_000_000)?;
        let writable = writable_cells(&*computer.board.model, image);
        computer.board.ram.guard(writable, image.program.label("ferric_probe")?);
        computer.until("start", |it| it.probe()[PHASE] != BUSY)?;
        Ok(computer)
    }

    pub fn until(&mut self, task: &str, is_done: impl Fn(&Self) -> bool) -> Result<()> {
        let deadline = self.cpu.cycles + LONGEST_WAIT;
        while !is_done(self) {
            let (at, before) = (self.cpu.pc, self.cpu.cycles);
            let is_engine =
                matches!(self.board.model.place(at), Place::Ram(cell) if self.is_engine[cell]);
            if let Err(error) = self.cpu.step(&mut self.board) {
                ensure!(self.board.model.skips(error.opcode), error);
                self.cpu.pc += 1;
            }
            if let Some(fault) = self.board.fault.take() {
                bail!("the instruction at ${at:04X} went wrong: {fault}");
            }
            if is_engine {
                self.engine_cycles += self.cpu.cycles - before;
            }
            self.board.now.cycles = self.cpu.cycles;
            if self.cpu.cycles >= self.next_frame {
                ensure!(
                    self.cpu.cycles < deadline,
                    "the program did not {task}; it is at ${at:04X}"
                );
                self.next_frame += self.board.now.frame_cycles;
                if self.board.model.end_frame() {
                    self.cpu.nmi(&mut self.board);
                }
            }
            if self.board.model.wants_irq() {
                self.cpu.irq(&mut self.board);
            }
        }
        Ok(())
    }

    pub fn probe(&self) -> Probe {
        self.board.ram.probe
    }

    /// Types `keys`, and returns as soon as the game has obeyed the last.
    pub fn type_keys(&mut self, keys: &str) -> Result<()> {
        keys.bytes().try_for_each(|key| self.pause(self.probe()[KEYS]).and_then(|()| self.tap(key)))
    }

    /// Presses a key for a moment, and returns as soon as the game has obeyed it.
    pub fn tap(&mut self, key: u8) -> Result<()> {
        let taken = self.probe()[KEYS];
        self.board.model.hold(Some(key));
        self.pause(taken)?;
        self.board.model.hold(None);
        self.until("take a key", |it| it.probe()[KEYS] != taken)
    }

    /// Runs for five frames, or until the count of keys is no longer `taken`.
    fn pause(&mut self, taken: u8) -> Result<()> {
        let end = self.cpu.cycles + 5 * self.board.now.frame_cycles;
        self.until("run", |it| it.cpu.cycles > end || it.probe()[KEYS] != taken)
    }
}

/// So a model can stand in for an emulator, in all that needs no picture.
impl Emulator for Computer {
    fn run(&mut self, frames: u32) -> Result<()> {
        (0..frames).try_for_each(|_| {
            let frame = self.next_frame;
            self.until("run", |it| it.next_frame != frame)
        })
    }

    fn hold(&mut self, input: Option<Input>) -> Result<()> {
        match input {
            Some(Input::Key(code)) => self.board.model.hold(Some(code)),
            Some(Input::Stick(code)) => self.board.model.push(code)?,
            None => self.board.model.hold(None),
        }
        Ok(())
    }

    fn read(&mut self, address: u16, length: u16) -> Result<Vec<u8>> {
        Ok((address.into()..).take(length.into()).map(|cell| self.board.ram.get(cell)).collect())
    }

    fn screenshot(&mut self) -> Result<Picture> {
        bail!("the rig's models draw no picture")
    }

    fn power_off(&mut self) -> Result<()> {
        if let Some((path, bytes)) = self.disk.as_ref().zip(self.board.model.disk()) {
            ferric_disk::write_atomically(path, bytes)?;
        }
        Ok(())
    }
}

/// The stack, and every segment that holds variables.
fn writable_cells(model: &dyn Model, image: &Image) -> Vec<bool> {
    let mut writable = Vec::from_iter((0..model.cells()).map(|cell| model.is_unlinked_ram(cell)));
    writable[0x100..0x200].fill(true);
    for segment in &image.program.segments {
        if !READ_ONLY.iter().any(|name| segment.name.starts_with(name)) {
            writable[model.first_cell(segment)..][..segment.size as usize].fill(true);
        }
    }
    writable
}

/// Compiled code that is not the game's or the machine's.
fn engine_code(model: &dyn Model, image: &Image) -> Result<Vec<bool>> {
    let mut is_engine = vec![false; model.cells()];
    for code in image.program.segments.iter().filter(|segment| segment.name.starts_with("CODE")) {
        is_engine[model.first_cell(code)..][..code.size as usize].fill(true);
    }
    for item in items(image)? {
        if item
            .crate_name()
            .is_some_and(|name| name.starts_with("ferric_") && name != "ferric_core")
        {
            item.addresses.for_each(|address| is_engine[usize::from(address)] = false);
        }
    }
    Ok(is_engine)
}
