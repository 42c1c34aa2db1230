//! Saves on a mounted `.d81`, through the F011 disk controller, with no help from a ROM.
//!
//! The disk comes with all its save files, and they are overwritten where they lie. So nothing
//! else on it, the directory and the allocation map included, is ever written.

use ferric_game::{Disk, SAVE_BYTES, SaveBuffer};

use crate::chips::{Register, fetch, send};

const CONTROL: Register = Register(0xD080);
const COMMAND: Register = Register(0xD081);
const STATUS: Register = Register(0xD082);
const TRACK: Register = Register(0xD084);
const SECTOR: Register = Register(0xD085);
const SIDE: Register = Register(0xD086);
const BUFFER_CHOICE: Register = Register(0xD689);
const IMAGES: Register = Register(0xD68B);
const REAL_DRIVES: Register = Register(0xD6A1);
const BUFFER: u32 = 0xFFD_6C00;

const MOTOR: u8 = 0x20;
const REWIND_BUFFER: u8 = 0x01;
const READ: u8 = 0x40;
const WRITE: u8 = 0x80;
const BUSY: u8 = 0x80;
const ERRORS: u8 = 0x18;
const PROTECTED: u8 = 0x02;
/// Each drive's bit in `IMAGES`, and the one in `REAL_DRIVES` that puts a real floppy in its place.
const HAS_IMAGE: [u8; 2] = [0x01, 0x08];
const IS_REAL: [u8; 2] = [0x01, 0x04];

const DIRECTORY: [u8; 2] = [40, 3];
const CLOSED_SEQ: u8 = 0x81;
const NAME: [u8; 12] = *b"FERRIC.SAV0\xA0";
const SLOT_DIGIT: u8 = 10;

pub struct Drive {
    /// One of the 1581's blocks, which is half of a sector. It starts with a link to the next.
    block: [u8; 256],
}

impl Drive {
    pub const fn new() -> Self {
        Drive { block: [0; 256] }
    }

    /// Uses the first of the two drives that holds the game's disk.
    pub fn transfer(&mut self, write: bool, slot: u8, buffer: &mut SaveBuffer) -> Disk {
        let mut result = Disk::Unsupported;
        BUFFER_CHOICE.set(BUFFER_CHOICE.get() & 0x7F);
        for drive in 0..2_u8 {
            if IMAGES.get() & HAS_IMAGE[usize::from(drive)] == 0
                || REAL_DRIVES.get() & IS_REAL[usize::from(drive)] != 0
            {
                continue;
            }
            CONTROL.set(MOTOR | drive);
            result = Disk::Missing;
            if let Some(first) = self.find(slot) {
                result = self.copy_file(write, first, buffer);
                break;
            }
        }
        CONTROL.set(0);
        result
    }

    /// The first block of a slot's file.
    fn find(&mut self, slot: u8) -> Option<[u8; 2]> {
        let mut place = DIRECTORY;
        // The directory has at most 37 blocks, so this ends even if its links form a loop.
        for _ in 0..37_u8 {
            if !self.read(place) {
                break;
            }
            for entry in 0..8_u8 {
                let byte = |at: u8| self.block[usize::from(entry * 32 + at)];
                let letter =
                    |at: u8| NAME[usize::from(at)] + if at == SLOT_DIGIT { slot } else { 0 };
                if byte(2) == CLOSED_SEQ
                    && (0..NAME.len() as u8).all(|at| byte(5 + at) == letter(at))
                {
                    return Some([byte(3), byte(4)]);
                }
            }
            place = [self.block[0], self.block[1]];
        }
        None
    }

    fn copy_file(&mut self, write: bool, mut place: [u8; 2], buffer: &mut SaveBuffer) -> Disk {
        let mut done = 0;
        while done != SAVE_BYTES {
            if !self.read(place) {
                return Disk::Failed;
            }
            let mut at = 2_u8;
            while at != 0 && done != SAVE_BYTES {
                if write {
                    self.block[usize::from(at)] = buffer[done];
                } else {
                    buffer[done] = self.block[usize::from(at)];
                }
                (at, done) = (at.wrapping_add(1), done + 1);
            }
            if write {
                if STATUS.get() & PROTECTED != 0 {
                    return Disk::Protected;
                }
                send(half(place), &self.block);
                if !run(WRITE) {
                    return Disk::Failed;
                }
            }
            place = [self.block[0], self.block[1]];
        }
        Disk::Done
    }

    #[inline(never)]
    fn read(&mut self, place: [u8; 2]) -> bool {
        let [track, block] = place;
        if !(1..=80).contains(&track) || block >= 40 {
            return false;
        }
        let side = block >= 20;
        TRACK.set(track - 1);
        SECTOR.set(if side { block - 20 } else { block } / 2 + 1);
        SIDE.set(side.into());
        let is_read = run(READ);
        fetch(half(place), &mut self.block);
        is_read
    }
}

/// Where a block lies in the controller's buffer.
fn half([_, block]: [u8; 2]) -> u32 {
    BUFFER | u32::from(block & 1) << 8
}

#[inline(never)]
fn run(command: u8) -> bool {
    while STATUS.get() & BUSY != 0 {}
    COMMAND.set(REWIND_BUFFER);
    while STATUS.get() & BUSY != 0 {}
    COMMAND.set(command);
    while STATUS.get() & BUSY != 0 {}
    STATUS.get() & ERRORS == 0
}
