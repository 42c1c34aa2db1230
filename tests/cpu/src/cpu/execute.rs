//! What each instruction does.

use super::opcodes::{Mode, Operation};
use super::{
    BREAK, Bus, Cpu, DECIMAL, INTERRUPTS_OFF, IRQ_VECTOR, NEGATIVE, OVERFLOW, read_pointer,
};

impl Cpu {
    #[inline(always)]
    pub(super) fn execute(&mut self, bus: &mut impl Bus, op: Operation, mode: Mode, cycles: u64) {
        use Operation::*;

        let (address, crossed_page) = self.operand_address(bus, mode);
        self.pc = self.pc.wrapping_add(mode.bytes());
        self.cycles = self.cycles.wrapping_add(cycles);

        match op {
            Lda | Ldx | Ldy | And | Ora | Eor | Adc | Sbc | Cmp | Cpx | Cpy | Bit => {
                // Stores and read-modify-writes always spend this cycle, so their rows hold it.
                self.cycles = self.cycles.wrapping_add(crossed_page.into());
                self.consume(op, bus.read(address));
            }
            Asl | Lsr | Rol | Ror if mode == Mode::Accumulator => self.a = self.modify(op, self.a),
            Asl | Lsr | Rol | Ror | Inc | Dec => {
                let value = self.modify(op, bus.read(address));
                bus.write(address, value);
            }
            Sta => bus.write(address, self.a),
            Stx => bus.write(address, self.x),
            Sty => bus.write(address, self.y),

            Inx => self.x = self.modify(Inc, self.x),
            Iny => self.y = self.modify(Inc, self.y),
            Dex => self.x = self.modify(Dec, self.x),
            Dey => self.y = self.modify(Dec, self.y),
            Tax => self.x = self.flag(self.a),
            Tay => self.y = self.flag(self.a),
            Txa => self.a = self.flag(self.x),
            Tya => self.a = self.flag(self.y),
            Tsx => self.x = self.flag(self.s),
            Txs => self.s = self.x,

            Pha => self.push(bus, self.a),
            Php => self.push(bus, self.status() | BREAK),
            Pla => {
                let value = self.pull(bus);
                self.a = self.flag(value);
            }
            Plp | Rti => {
                let status = self.pull(bus);
                self.set_status(status);
                if op == Rti {
                    self.pc = self.pull_word(bus);
                }
            }

            Bcc | Bcs => self.branch(self.carry == (op == Bcs), address, crossed_page),
            Bne | Beq => self.branch((self.zero_source == 0) == (op == Beq), address, crossed_page),
            Bvc | Bvs => self.branch(self.overflow == (op == Bvs), address, crossed_page),
            Bpl | Bmi => {
                let negative = self.negative_source & NEGATIVE != 0;
                self.branch(negative == (op == Bmi), address, crossed_page);
            }
            Jmp => self.pc = address,
            Jsr => {
                self.push_word(bus, self.pc.wrapping_sub(1));
                self.pc = address;
            }
            Rts => self.return_from_subroutine(bus),
            Brk => {
                self.pc = self.pc.wrapping_add(1);
                self.interrupt(bus, IRQ_VECTOR, BREAK);
            }

            Clc | Sec => self.carry = op == Sec,
            Cli => self.modes &= !INTERRUPTS_OFF,
            Sei => self.modes |= INTERRUPTS_OFF,
            Cld => self.modes &= !DECIMAL,
            Sed => self.modes |= DECIMAL,
            Clv => self.overflow = false,
            Nop => {}
        }
    }

    /// Where the operand of the instruction at `pc` lies, and whether indexing crossed a page.
    #[inline(always)]
    fn operand_address(&self, bus: &mut impl Bus, mode: Mode) -> (u16, bool) {
        let first = self.pc.wrapping_add(1);
        let low = if mode.bytes() > 1 && mode != Mode::Immediate { bus.read(first) } else { 0 };
        let high = if mode.bytes() > 2 { bus.read(first.wrapping_add(1)) } else { 0 };
        let base = u16::from_le_bytes([low, high]);
        let offset = |base: u16, by: i16| {
            let sum = base.wrapping_add_signed(by);
            (sum, (sum ^ base) > 0xFF)
        };
        match mode {
            Mode::Implied | Mode::Accumulator | Mode::Immediate => (first, false),
            Mode::Relative => offset(first.wrapping_add(1), low.cast_signed().into()),
            Mode::Zero | Mode::Absolute => (base, false),
            Mode::ZeroX => (low.wrapping_add(self.x).into(), false),
            Mode::ZeroY => (low.wrapping_add(self.y).into(), false),
            Mode::AbsoluteX => offset(base, self.x.into()),
            Mode::AbsoluteY => offset(base, self.y.into()),
            Mode::Indirect => (read_pointer(bus, base), false),
            Mode::IndirectX => (read_pointer(bus, low.wrapping_add(self.x).into()), false),
            Mode::IndirectY => offset(read_pointer(bus, base), self.y.into()),
        }
    }

    /// The instructions that only read memory.
    #[inline(always)]
    fn consume(&mut self, op: Operation, value: u8) {
        use Operation::*;
        match op {
            Lda => self.a = self.flag(value),
            Ldx => self.x = self.flag(value),
            Ldy => self.y = self.flag(value),
            And => self.a = self.flag(self.a & value),
            Ora => self.a = self.flag(self.a | value),
            Eor => self.a = self.flag(self.a ^ value),
            Adc if self.modes & DECIMAL != 0 => self.add_decimal(value),
            Sbc if self.modes & DECIMAL != 0 => self.subtract_decimal(value),
            Adc => self.add(value),
            Sbc => self.add(!value),
            Cmp => self.compare(self.a, value),
            Cpx => self.compare(self.x, value),
            Cpy => self.compare(self.y, value),
            Bit => {
                self.zero_source = self.a & value;
                self.negative_source = value;
                self.overflow = value & OVERFLOW != 0;
            }
            _ => unreachable!("{op:?} does more than read"),
        }
    }

    /// The instructions that change a byte where it is.
    #[inline(always)]
    fn modify(&mut self, op: Operation, value: u8) -> u8 {
        use Operation::*;
        let carry = u8::from(self.carry);
        let result;
        (result, self.carry) = match op {
            Inc => (value.wrapping_add(1), self.carry),
            Dec => (value.wrapping_sub(1), self.carry),
            Asl => (value << 1, value > 0x7F),
            Rol => (value << 1 | carry, value > 0x7F),
            Lsr => (value >> 1, value & 1 != 0),
            Ror => (value >> 1 | carry << 7, value & 1 != 0),
            _ => unreachable!("{op:?} modifies nothing"),
        };
        self.flag(result)
    }

    /// Sets the zero and negative flags by `value`, and passes it on.
    #[inline(always)]
    fn flag(&mut self, value: u8) -> u8 {
        self.zero_source = value;
        self.negative_source = value;
        value
    }

    #[inline(always)]
    fn compare(&mut self, register: u8, value: u8) {
        self.carry = register >= value;
        self.flag(register.wrapping_sub(value));
    }

    #[inline(always)]
    fn add(&mut self, value: u8) {
        let [sum, carry] =
            (u16::from(self.a) + u16::from(value) + u16::from(self.carry)).to_le_bytes();
        self.carry = carry != 0;
        self.overflow = (self.a ^ sum) & (value ^ sum) > 0x7F;
        self.a = self.flag(sum);
    }

    /// The NMOS chip takes Z from the binary sum, and N and V before it adjusts the high digit.
    #[inline(always)]
    fn add_decimal(&mut self, value: u8) {
        let mut low = (self.a & 0x0F) + (value & 0x0F) + u8::from(self.carry);
        if low > 9 {
            low = ((low + 6) & 0x0F) + 0x10;
        }
        let sum = u16::from(self.a & 0xF0) + u16::from(value & 0xF0) + u16::from(low);
        self.zero_source = self.a.wrapping_add(value).wrapping_add(self.carry.into());
        self.negative_source = sum as u8;
        self.overflow = (self.a ^ sum as u8) & (value ^ sum as u8) > 0x7F;
        self.carry = sum >= 0xA0;
        self.a = (if self.carry { sum + 0x60 } else { sum }) as u8;
    }

    /// The NMOS chip takes every flag from the binary difference.
    #[inline(always)]
    fn subtract_decimal(&mut self, value: u8) {
        let mut low = i16::from(self.a & 0x0F) - i16::from(value & 0x0F) - i16::from(!self.carry);
        if low < 0 {
            low = ((low - 6) & 0x0F) - 0x10;
        }
        let difference = i16::from(self.a & 0xF0) - i16::from(value & 0xF0) + low;
        self.add(!value);
        self.a = (if difference < 0 { difference - 0x60 } else { difference }) as u8;
    }

    #[inline(always)]
    fn branch(&mut self, taken: bool, target: u16, crossed_page: bool) {
        if taken {
            // Keeps this a real branch on the host, whose predictor then learns the 6502's branches.
            std::hint::black_box(());
            self.cycles = self.cycles.wrapping_add(1 + u64::from(crossed_page));
            self.pc = target;
        }
    }
}
