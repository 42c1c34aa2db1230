//! A 6502 with RAM and one chip, on which lowered programs run.

use ferric_build::link_bare;
use ferric_lower::{Options, lower};
use ferric_rig::{Bus, Cpu, Memory, Sim65};

/// The chip has eight registers. Every access changes what the next read gives, so a volatile
/// access that is dropped, repeated or reordered shows. `random_ir/hardware.ll` is the same chip.
pub const CHIP: u16 = 0xd000;
/// RAM that belongs to no static, and starts as zeros.
pub const SPARE: u16 = 0xc000;

const START: u16 = 0x200;
const EXIT: u16 = 0xfff9;
/// Thirty for each step that the interpreter may take.
const CYCLE_LIMIT: u64 = 30 * crate::STEP_LIMIT;

struct Board {
    memory: Memory,
    chip: u8,
}

impl Board {
    fn access_chip(&mut self, address: u16, value: u8) -> Option<u8> {
        let register = address.checked_sub(CHIP).filter(|&register| register < 8)? as u8;
        self.chip = self.chip.wrapping_mul(5).wrapping_add(value).wrapping_add(register + 1);
        Some(self.chip)
    }
}

impl Bus for Board {
    fn read(&mut self, address: u16) -> u8 {
        self.access_chip(address, 0).unwrap_or(self.memory[usize::from(address)])
    }

    fn write(&mut self, address: u16, value: u8) {
        self.access_chip(address, value);
        self.memory[usize::from(address)] = value;
    }
}

/// Lowers a module, links it with `routines` and runs it. Returns its exit code and the bytes of
/// its static `result`.
pub fn run(ir: &str, routines: &str, options: &Options) -> (u8, Vec<u8>) {
    let output = lower(ir, options).unwrap_or_else(|error| panic!("{error}"));
    let program = link_bare(&(output.assembly + routines)).unwrap();
    let mut board = Board { memory: *Sim65::load(&program.bytes).unwrap().memory(), chip: 0 };
    // Nothing may rely on memory that it did not clear.
    board.memory[..0x100].fill(0xa5);
    board.memory[usize::from(START) + program.bytes.len()..SPARE.into()].fill(0xa5);
    board.memory[SPARE.into()..CHIP.into()].fill(0);
    let mut cpu = Cpu::new(START);
    while cpu.pc != EXIT {
        cpu.step(&mut board).unwrap();
        assert!(cpu.cycles < CYCLE_LIMIT, "it does not finish");
    }
    let used = cpu.stack_bytes();
    assert!(cpu.a != 0 || used <= output.stack_bytes, "{used} bytes of stack, over the worst case");
    let [start, end] = ["result", "result_end"].map(|name| program.label(name).unwrap().into());
    (cpu.a, board.memory[start..end].to_vec())
}
