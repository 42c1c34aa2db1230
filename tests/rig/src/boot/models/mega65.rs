//! The MEGA65: a C64's banks, 384 KB behind the DMA, the key queue, and the disk controller.

use anyhow::{Result, bail, ensure};

use super::{Model, Place, Ram, Registers, Time, c64};

const DISK_CONTROL: u16 = 0xD080;
const DISK_COMMAND: u16 = 0xD081;
const DISK_STATUS: u16 = 0xD082;
const TRACK: u16 = 0xD084;
const SECTOR: u16 = 0xD085;
const SIDE: u16 = 0xD086;
const KEY_QUEUE: u16 = 0xD610;
const MOUNTED_IMAGES: u16 = 0xD68B;
const REAL_DRIVES: u16 = 0xD6A1;
const DMA_LIST_HIGH: u16 = 0xD701;
const DMA_LIST_BANK: u16 = 0xD702;
const DMA_START: u16 = 0xD705;
const FRAMES: u16 = 0xD7FA;

const SECTOR_BYTES: usize = 512;
const NOT_FOUND: u8 = 0x10;

/// Among the cells, the colour RAM and the disk controller's buffer follow the main RAM.
const COLOURS: usize = 0x6_0000;
const BUFFER: usize = COLOURS + 0x8000;

#[derive(Default)]
pub(super) struct Mega65 {
    registers: Registers,
    key: Option<u8>,
    frames: u8,
    disk: Vec<u8>,
    disk_status: u8,
}

/// The cell at an address of 28 bits.
fn cell(far: usize) -> Result<usize> {
    Ok(match far {
        // The first 2 KB of the colours show here too.
        0x1_F800..0x2_0000 => far - 0x1_F800 + COLOURS,
        ..COLOURS => far,
        0xFF8_0000..0xFF8_8000 => far - 0xFF8_0000 + COLOURS,
        0xFFD_6C00..0xFFD_6E00 => far - 0xFFD_6C00 + BUFFER,
        _ => bail!("the DMA reached ${far:07X}, where the model has no memory"),
    })
}

/// Does the enhanced job that starts at `list`: one copy or one fill, in the F018B's layout.
fn run_dma(mut list: usize, ram: &mut Ram) -> Result<()> {
    let mut next = |bytes: usize| {
        list += bytes;
        (1..=bytes).fold(0, |value, back| value << 8 | usize::from(ram.get(list - back)))
    };
    let (mut source, mut target) = (0, 0);
    loop {
        match next(1) {
            0x00 => break,
            0x0B => {}
            0x80 => source = next(1) << 20,
            0x81 => target = next(1) << 20,
            option => bail!("the model's DMA has no option ${option:02X}"),
        }
    }
    let (command, count, from, to) = (next(1), next(2), next(3), next(3));
    ensure!((from | to) >> 20 == 0, "the model's DMA has no flags in an address");
    for offset in 0..if count == 0 { 0x1_0000 } else { count } {
        let value = match command {
            0 => ram.get(cell(source + from + offset)?),
            3 => from as u8,
            _ => bail!("the model's DMA has no command ${command:02X}"),
        };
        ram.set(cell(target + to + offset)?, value)?;
    }
    Ok(())
}

impl Mega65 {
    /// Moves a sector between the buffer and the disk, which is in the first drive.
    fn transfer(&mut self, writes: bool, ram: &mut Ram) -> Result<()> {
        let [drive, track, side, sector] =
            [DISK_CONTROL, TRACK, SIDE, SECTOR].map(|at| usize::from(self.registers.get(at)));
        let exists = drive & 7 == 0 && side < 2 && (1..=10).contains(&sector);
        let index = exists.then(|| (track * 2 + side) * 10 + sector - 1);
        let bytes = index.and_then(|index| self.disk.chunks_mut(SECTOR_BYTES).nth(index));
        self.disk_status = if bytes.is_some() { 0 } else { NOT_FOUND };
        for (byte, cell) in bytes.into_iter().flatten().zip(BUFFER..) {
            if writes {
                *byte = ram.get(cell);
            } else {
                ram.set(cell, *byte)?;
            }
        }
        Ok(())
    }
}

impl Model for Mega65 {
    fn cells(&self) -> usize {
        BUFFER + SECTOR_BYTES
    }

    fn is_unlinked_ram(&self, cell: usize) -> bool {
        cell >= 0x1_0000
    }

    fn place(&self, address: u16) -> Place {
        c64::place(self.registers.get(c64::BANKS), address)
    }

    fn read(&mut self, address: u16, _: Time) -> u8 {
        match address {
            DISK_STATUS => self.disk_status,
            KEY_QUEUE => self.key.unwrap_or(0),
            MOUNTED_IMAGES => u8::from(!self.disk.is_empty()),
            REAL_DRIVES => 0,
            FRAMES => self.frames,
            _ => self.registers.get(address),
        }
    }

    fn write(&mut self, address: u16, value: u8, ram: &mut Ram) -> Result<()> {
        self.registers.set(address, value);
        match address {
            DISK_COMMAND if matches!(value, 0x40 | 0x80) => self.transfer(value == 0x80, ram)?,
            KEY_QUEUE => self.key = None,
            DMA_START => {
                let [low, high, bank] = [DMA_START, DMA_LIST_HIGH, DMA_LIST_BANK]
                    .map(|at| usize::from(self.registers.get(at)));
                run_dma(cell(bank << 16 | high << 8 | low)?, ram)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn hold(&mut self, key: Option<u8>) {
        self.key = key.or(self.key);
    }

    fn end_frame(&mut self) -> bool {
        self.frames = self.frames.wrapping_add(1);
        false
    }

    /// TAZ and MAP, with which the unpacker clears the memory map.
    fn skips(&self, opcode: u8) -> bool {
        matches!(opcode, 0x4B | 0x5C)
    }

    fn disk(&mut self) -> Option<&mut Vec<u8>> {
        Some(&mut self.disk)
    }
}
