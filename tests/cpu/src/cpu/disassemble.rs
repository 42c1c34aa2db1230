//! Machine code back into text.

use super::Memory;
use super::opcodes::{Mode, decode};

/// The instruction at `at` in ca65's syntax, and its length. `name` spells an address.
pub fn disassemble(memory: &Memory, at: u16, name: impl Fn(u16) -> String) -> (String, u16) {
    let [opcode, low, high] = [0, 1, 2].map(|offset| memory[usize::from(at.wrapping_add(offset))]);
    let Some((operation, mode)) = decode(opcode) else {
        return (format!(".byte ${opcode:02X}"), 1);
    };
    let address = name(match mode {
        Mode::Relative => at.wrapping_add(2).wrapping_add_signed(low.cast_signed().into()),
        _ if mode.bytes() == 3 => u16::from_le_bytes([low, high]),
        _ => low.into(),
    });
    let operand = match mode {
        Mode::Implied => String::new(),
        Mode::Accumulator => " a".to_owned(),
        Mode::Immediate => format!(" #${low:02X}"),
        Mode::Relative | Mode::Zero | Mode::Absolute => format!(" {address}"),
        Mode::ZeroX | Mode::AbsoluteX => format!(" {address},x"),
        Mode::ZeroY | Mode::AbsoluteY => format!(" {address},y"),
        Mode::Indirect => format!(" ({address})"),
        Mode::IndirectX => format!(" ({address},x)"),
        Mode::IndirectY => format!(" ({address}),y"),
    };
    (format!("{operation:?}").to_lowercase() + &operand, mode.bytes())
}
