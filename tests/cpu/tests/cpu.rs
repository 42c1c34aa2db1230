//! Our 6502 against the `mos6502` crate, which was written by other people.

use ferric_cpu::{Bus, Cpu};
use mos6502::cpu::CPU;
use mos6502::instruction::Nmos6502;
use mos6502::registers::{StackPointer, Status};

/// Memory whose contents follow from a seed, so that a fresh 64 KB costs nothing.
#[derive(Clone)]
struct Noise {
    seed: u64,
    written: Vec<(u16, u8)>,
}

impl Bus for Noise {
    fn read(&mut self, address: u16) -> u8 {
        if let Some(&(_, value)) = self.written.iter().rfind(|(at, _)| *at == address) {
            return value;
        }
        edgy_byte(&mut fastrand::Rng::with_seed(self.seed ^ u64::from(address) << 20))
    }

    fn write(&mut self, address: u16, value: u8) {
        self.written.push((address, value));
    }
}

impl mos6502::memory::Bus for Noise {
    fn get_byte(&mut self, address: u16) -> u8 {
        self.read(address)
    }

    fn set_byte(&mut self, address: u16, value: u8) {
        self.write(address, value);
    }
}

/// A random byte that is often one where flags change and addresses wrap.
fn edgy_byte(random: &mut fastrand::Rng) -> u8 {
    *[0x00, 0x7F, 0x80, 0xFF].get(random.usize(..12)).unwrap_or(&random.u8(..))
}

fn is_documented(opcode: u8) -> bool {
    Cpu::new(0).step(&mut Noise { seed: 0, written: vec![(0, opcode)] }).is_ok()
}

#[test]
fn exactly_the_documented_opcodes_run() {
    assert_eq!((0..=255).filter(|&opcode| is_documented(opcode)).count(), 151);
    let mut cpu = Cpu::new(0x1234);
    let error = cpu.step(&mut Noise { seed: 0, written: vec![(0x1234, 0xA7)] }).unwrap_err();
    assert_eq!(error.to_string(), "undocumented opcode $A7 at $1234");
    assert_eq!((cpu.pc, cpu.cycles), (0x1234, 0));
}

#[test]
fn every_opcode_agrees_with_an_independent_core() {
    let mut random = fastrand::Rng::with_seed(6502);
    for opcode in (0..=255).filter(|&opcode| is_documented(opcode)) {
        for _ in 0..2000 {
            compare_one_step(opcode, &mut random);
        }
    }
}

fn compare_one_step(opcode: u8, random: &mut fastrand::Rng) {
    let mut ours = Cpu::new(random.u16(0x0200..0xFF00));
    [ours.a, ours.x, ours.y, ours.s] = [(); 4].map(|()| edgy_byte(random));
    ours.set_status(random.u8(..));
    // In decimal mode the crate's flags are not the NMOS chip's. The next test covers that mode.
    let is_adc_or_sbc = opcode & 0x63 == 0x61;
    if is_adc_or_sbc {
        ours.set_status(ours.status() & !0x08);
    }
    let mut memory = Noise { seed: random.u64(..), written: vec![(ours.pc, opcode)] };

    let mut theirs = CPU::new(memory.clone(), Nmos6502);
    let registers = &mut theirs.registers;
    (registers.accumulator, registers.index_x, registers.index_y) = (ours.a, ours.x, ours.y);
    (registers.stack_pointer, registers.program_counter) = (StackPointer(ours.s), ours.pc);
    registers.status = Status::from_bits_truncate(ours.status());

    let before = ours;
    ours.step(&mut memory).unwrap();
    theirs.single_step();

    // A read-modify-write of abs,X takes 7 cycles. The crate adds one across a page.
    let modifies_indexed = opcode & 0x1F == 0x1E && opcode != 0xBE;
    let cycles = if modifies_indexed { theirs.cycles.min(7) } else { theirs.cycles };
    let r = theirs.registers;
    assert_eq!(
        ([ours.a, ours.x, ours.y, ours.s], ours.pc, ours.status() | 0x30, ours.cycles),
        (
            [r.accumulator, r.index_x, r.index_y, r.stack_pointer.0],
            r.program_counter,
            r.status.bits() | 0x30,
            cycles
        ),
        "opcode ${opcode:02X} from {before:?}"
    );
    assert_eq!(memory.written, theirs.memory.written, "opcode ${opcode:02X} from {before:?}");
}

#[test]
fn decimal_mode_adds_and_subtracts_every_pair_of_numbers() {
    let packed = |number: i32| u8::try_from(number / 10 * 16 + number % 10).unwrap();
    for (left, right, carry) in
        (0..20_000).map(|case| (case % 100, case / 100 % 100, case / 10_000))
    {
        let (sum, difference) = (left + right + carry, left - right - 1 + carry);
        for (opcode, result, carry_out) in
            [(0x69, sum, sum > 99), (0xE9, difference, difference >= 0)]
        {
            let mut cpu = Cpu::new(0);
            cpu.a = packed(left);
            cpu.set_status(0x08 | packed(carry));
            cpu.step(&mut Noise { seed: 0, written: vec![(0, opcode), (1, packed(right))] })
                .unwrap();
            assert_eq!((cpu.a, cpu.status() & 1 == 1), (packed(result.rem_euclid(100)), carry_out));
        }
    }
}

#[test]
fn an_interrupt_waits_for_cli_and_returns_to_its_place() {
    let code = vec![(0x0400, 0x58), (0xFFFE, 0x00), (0xFFFF, 0x05), (0x0500, 0x40)];
    let (mut cpu, mut memory) = (Cpu::new(0x0400), Noise { seed: 0, written: code });
    assert!(!cpu.irq(&mut memory));
    cpu.step(&mut memory).unwrap();
    assert!(cpu.irq(&mut memory));
    assert_eq!((cpu.pc, memory.read(0x01FD)), (0x0500, 0x20));
    cpu.step(&mut memory).unwrap();
    assert_eq!((cpu.pc, cpu.s, cpu.cycles, cpu.stack_bytes()), (0x0401, 0xFF, 2 + 7 + 6, 3));
}
