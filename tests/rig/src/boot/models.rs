//! As much of each machine as its program needs in order to run on the rig's own 6502.
//!
//! A model has no ROM unless it says so. A program that calls one, or leaves one in view, fails.

mod apple2;
mod atari;
mod c64;
mod mega65;

use std::path::Path;

use anyhow::{Result, bail};
use ferric_build::Segment;

use super::ram::Ram;

pub(super) type New = fn() -> Box<dyn Model>;

/// The models, by the names that descriptions use.
pub(super) const MODELS: &[(&str, New)] = &[
    ("apple2", new::<apple2::Apple2>),
    ("atari", new::<atari::Atari>),
    ("c64", new::<c64::C64>),
    ("mega65", new::<mega65::Mega65>),
];

pub(super) fn new<M: Model + Default + 'static>() -> Box<dyn Model> {
    Box::<M>::default()
}

/// What an address leads to at this moment.
pub(super) enum Place {
    /// This cell of the machine's RAM. The first 64 KB of cells have their own addresses.
    Ram(usize),
    Chip,
    Rom,
}

/// The time, in the cycles that the program gets.
#[derive(Clone, Copy)]
pub(super) struct Time {
    pub cycles: u64,
    pub frame_cycles: u64,
}

/// A machine's banks and chips. Its default is the state in which a loader leaves them.
pub(super) trait Model {
    /// How many bytes of RAM it has.
    fn cells(&self) -> usize {
        0x1_0000
    }

    /// The cell at which the linker's `segment` starts.
    fn first_cell(&self, segment: &Segment) -> usize {
        segment.start.into()
    }

    /// Whether the program may write a cell although no segment of variables has it.
    fn is_unlinked_ram(&self, _cell: usize) -> bool {
        false
    }

    fn place(&self, address: u16) -> Place;

    /// Reads at a [`Place::Chip`].
    fn read(&mut self, address: u16, now: Time) -> u8;

    /// Writes at a [`Place::Chip`]. It fails if the program asks for what the model lacks.
    fn write(&mut self, address: u16, value: u8, ram: &mut Ram) -> Result<()>;

    /// Holds down a key, as a code of [`ferric_game::key`], or lets go.
    fn hold(&mut self, key: Option<u8>);

    /// Closes a switch of the joystick, by the same codes, until the next [`Model::hold`].
    fn push(&mut self, _switch: u8) -> Result<()> {
        bail!("the rig's model of this machine has no joystick")
    }

    /// Tells a machine that reads and writes files which folder its program is in.
    fn mount(&mut self, _folder: &Path) {}

    /// Ends a video frame, and says whether that causes an NMI.
    fn end_frame(&mut self) -> bool {
        false
    }

    fn wants_irq(&self) -> bool {
        false
    }

    /// Whether a 6502 may step over this one-byte opcode of a later processor.
    fn skips(&self, _opcode: u8) -> bool {
        false
    }

    /// The disk image in its drive, which is empty if no disk is in. `None` if it has no drive.
    fn disk(&mut self) -> Option<&mut Vec<u8>> {
        None
    }
}

/// The last value that was written to each address of the chips.
pub(super) struct Registers(Vec<u8>);

impl Default for Registers {
    fn default() -> Self {
        Self(vec![0xFF; 0x1_0000])
    }
}

impl Registers {
    pub fn get(&self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    pub fn set(&mut self, address: u16, value: u8) {
        self.0[usize::from(address)] = value;
    }
}
