//! An NMOS 6502, exact in its results and in the cycles of each instruction.
//!
//! The bus sees each real read and write, but not the chip's dummy accesses.

mod disassemble;
mod execute;
mod opcodes;

pub use disassemble::disassemble;
use opcodes::{Mode, Operation, with_opcodes};

/// What the CPU is wired to.
pub trait Bus {
    /// Reads one byte, which may be an instruction's.
    fn read(&mut self, address: u16) -> u8;
    /// Writes one byte.
    fn write(&mut self, address: u16, value: u8);
}

/// 64 KB of plain RAM.
pub type Memory = [u8; 0x1_0000];

impl Bus for Memory {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self[usize::from(address)]
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self[usize::from(address)] = value;
    }
}

/// An opcode that the NMOS 6502 does not document. Other members of the family differ on these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("undocumented opcode ${opcode:02X} at ${address:04X}")]
pub struct UndocumentedOpcode {
    /// The byte that was fetched.
    pub opcode: u8,
    /// Where it lies.
    pub address: u16,
}

const CARRY: u8 = 0x01;
const ZERO: u8 = 0x02;
const INTERRUPTS_OFF: u8 = 0x04;
const DECIMAL: u8 = 0x08;
const BREAK: u8 = 0x10;
const ALWAYS_SET: u8 = 0x20;
const OVERFLOW: u8 = 0x40;
const NEGATIVE: u8 = 0x80;

const NMI_VECTOR: u16 = 0xFFFA;
const IRQ_VECTOR: u16 = 0xFFFE;

/// The registers, and what has been spent so far.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// The accumulator.
    pub a: u8,
    /// The X index.
    pub x: u8,
    /// The Y index.
    pub y: u8,
    /// The stack pointer.
    pub s: u8,
    /// The address of the next instruction.
    pub pc: u16,
    /// Cycles since the CPU was made.
    pub cycles: u64,
    carry: bool,
    /// The zero flag is set when this is zero. Keeping the result saves work in most instructions.
    zero_source: u8,
    /// The negative flag is bit 7 of this.
    negative_source: u8,
    overflow: bool,
    /// The decimal and interrupt flags, in their places.
    modes: u8,
    /// The lowest slot of the stack page that was pushed to, or $100.
    lowest_slot: u16,
}

impl Cpu {
    /// A CPU about to run at `pc`, with an empty stack and interrupts off.
    pub fn new(pc: u16) -> Self {
        Self {
            a: 0,
            x: 0,
            y: 0,
            s: 0xFF,
            pc,
            cycles: 0,
            carry: false,
            zero_source: 1,
            negative_source: 0,
            overflow: false,
            modes: INTERRUPTS_OFF,
            lowest_slot: 0x100,
        }
    }

    /// Runs one instruction. After an error nothing has changed.
    #[inline(always)]
    pub fn step(&mut self, bus: &mut impl Bus) -> Result<(), UndocumentedOpcode> {
        let opcode = bus.read(self.pc);
        // Each arm inlines `execute` with constants, and so becomes that one opcode's code.
        macro_rules! dispatch {
            ($($opcode:literal $operation:ident $mode:ident $cycles:literal,)*) => {
                match opcode {
                    $($opcode => self.execute(bus, Operation::$operation, Mode::$mode, $cycles),)*
                    _ => return Err(UndocumentedOpcode { opcode, address: self.pc }),
                }
            };
        }
        with_opcodes!(dispatch);
        Ok(())
    }

    /// Takes a maskable interrupt unless they are off, and says whether it did.
    pub fn irq(&mut self, bus: &mut impl Bus) -> bool {
        let taken = self.modes & INTERRUPTS_OFF == 0;
        if taken {
            self.cycles += 7;
            self.interrupt(bus, IRQ_VECTOR, 0);
        }
        taken
    }

    /// Takes a non-maskable interrupt.
    pub fn nmi(&mut self, bus: &mut impl Bus) {
        self.cycles += 7;
        self.interrupt(bus, NMI_VECTOR, 0);
    }

    /// Does what `rts` does, in no time. It ends a routine that the host has stood in for.
    #[inline(always)]
    pub fn return_from_subroutine(&mut self, bus: &mut impl Bus) {
        self.pc = self.pull_word(bus).wrapping_add(1);
    }

    /// The status register, as an interrupt pushes it.
    #[inline(always)]
    pub fn status(&self) -> u8 {
        let bit = |on: bool, flag: u8| if on { flag } else { 0 };
        bit(self.carry, CARRY)
            | bit(self.zero_source == 0, ZERO)
            | bit(self.overflow, OVERFLOW)
            | (self.negative_source & NEGATIVE)
            | self.modes
            | ALWAYS_SET
    }

    /// Sets the status register, as `plp` does.
    #[inline(always)]
    pub fn set_status(&mut self, status: u8) {
        self.carry = status & CARRY != 0;
        self.zero_source = !status & ZERO;
        self.negative_source = status;
        self.overflow = status & OVERFLOW != 0;
        self.modes = status & (DECIMAL | INTERRUPTS_OFF);
    }

    /// The high-water mark of the stack, in bytes from the top of its page.
    pub fn stack_bytes(&self) -> u16 {
        0x100 - self.lowest_slot
    }

    #[inline(always)]
    fn interrupt(&mut self, bus: &mut impl Bus, vector: u16, break_flag: u8) {
        self.push_word(bus, self.pc);
        self.push(bus, self.status() | break_flag);
        self.modes |= INTERRUPTS_OFF;
        self.pc = read_pointer(bus, vector);
    }

    #[inline(always)]
    fn push(&mut self, bus: &mut impl Bus, value: u8) {
        bus.write(0x100 | u16::from(self.s), value);
        self.lowest_slot = self.lowest_slot.min(self.s.into());
        self.s = self.s.wrapping_sub(1);
    }

    #[inline(always)]
    fn pull(&mut self, bus: &mut impl Bus) -> u8 {
        self.s = self.s.wrapping_add(1);
        bus.read(0x100 | u16::from(self.s))
    }

    #[inline(always)]
    fn push_word(&mut self, bus: &mut impl Bus, word: u16) {
        let [low, high] = word.to_le_bytes();
        self.push(bus, high);
        self.push(bus, low);
    }

    #[inline(always)]
    fn pull_word(&mut self, bus: &mut impl Bus) -> u16 {
        u16::from_le_bytes([self.pull(bus), self.pull(bus)])
    }
}

/// The second byte of a pointer comes from the same page: in zero page, and for `jmp ($xxFF)`.
#[inline(always)]
fn read_pointer(bus: &mut impl Bus, address: u16) -> u16 {
    let next = (address & 0xFF00) | (address.wrapping_add(1) & 0x00FF);
    u16::from_le_bytes([bus.read(address), bus.read(next)])
}
