//! Random operands, conditions, arithmetic and addresses.

use super::{Generator, SCALAR_BYTES, WIDTHS, at};

impl Generator {
    fn constant(&mut self, bits: u32) -> String {
        let top = 1_u64 << (bits - 1);
        let edges =
            [0, 1, 1, 2, 3, 8, 127, 128, 255, 256, top, top - 1, u64::MAX, u64::MAX, u64::MAX - 1];
        let value = if self.rng.u8(..3) == 0 { self.rng.u64(..) } else { self.pick(&edges) };
        (value & (top - 1 + top)).to_string()
    }

    /// Mostly a recent value, converted if need be.
    pub(super) fn value(&mut self, bits: u32) -> String {
        let recent = self.values.len().saturating_sub(if self.rng.bool() { 3 } else { 30 });
        let (from, value) = self.values[self.rng.usize(recent..self.values.len())].clone();
        let cast = match from.cmp(&bits) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Greater => "trunc",
            std::cmp::Ordering::Less => self.pick(&["zext", "zext", "sext"]),
        };
        self.define(format!("{cast} i{from} {value} to i{bits}"))
    }

    pub(super) fn operand(&mut self, bits: u32) -> String {
        if self.rng.u8(..5) < 2 { self.constant(bits) } else { self.value(bits) }
    }

    pub(super) fn condition(&mut self) -> String {
        let bits = self.pick(&WIDTHS);
        match self.rng.u8(..8) {
            0 => self.value(1),
            1 => {
                let (a, b) = (self.condition(), self.condition());
                let op = self.pick(&["and", "or", "xor"]);
                self.define(format!("{op} i1 {a}, {b}"))
            }
            _ => {
                let (a, b) = (self.value(bits), self.operand(bits));
                let test = self
                    .pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
                self.define(format!("icmp {test} i{bits} {a}, {b}"))
            }
        }
    }

    pub(super) fn masked(&mut self, bits: u32, mask: u32) -> String {
        let value = self.value(bits);
        self.define(format!("and i{bits} {value}, {mask}"))
    }

    pub(super) fn arithmetic(&mut self, bits: u32) -> String {
        let a = if self.rng.u8(..9) == 0 { self.constant(bits) } else { self.value(bits) };
        let (op, b) = match self.rng.u8(..20) {
            0..=3 => (self.pick(&["shl", "lshr", "ashr"]), self.rng.u32(..bits).to_string()),
            4 => (self.pick(&["shl", "lshr", "ashr"]), self.masked(bits, (1 << bits.ilog2()) - 1)),
            5 if bits >= 8 => {
                let some = self.operand(bits);
                let positive = self.define(format!("lshr i{bits} {some}, 1"));
                let nonzero = self.define(format!("or i{bits} {positive}, 1"));
                let divisor = self.pick(&[nonzero, "4".into(), "10".into()]);
                (self.pick(&["udiv", "urem", "sdiv", "srem"]), divisor)
            }
            _ => (
                self.pick(&["add", "add", "add", "sub", "sub", "and", "or", "xor", "mul"]),
                self.operand(bits),
            ),
        };
        self.define(format!("{op} i{bits} {a}, {b}"))
    }

    /// An address with at least 8 bytes after it.
    pub(super) fn address(&mut self, writable: bool) -> String {
        let array = if writable || self.rng.bool() { "state" } else { "table" };
        let base = at(array, SCALAR_BYTES + self.pick(&[0, 0, 1, 2, 40]));
        let (base, element, bits, mask) = match self.rng.u8(..15) {
            12 | 13 => return self.cell(),
            14 => {
                let spelling = self.rng.u8(..);
                let (pointer, offset) = (self.pointer(), self.negative_offset(spelling));
                return self
                    .define(format!("getelementptr inbounds i8, ptr {pointer}, i16 {offset}"));
            }
            0..=3 => return at("state", self.rng.u32(..=SCALAR_BYTES - 8)),
            4 if self.rng.bool() => return base,
            4 => {
                let (on, far) = (self.condition(), self.pick(&[270, 340]));
                let field = self.define(format!("select i1 {on}, i16 260, i16 {far}"));
                (
                    self.define(format!("getelementptr nuw i8, ptr @{array}, i16 {field}")),
                    "i8",
                    8,
                    self.pick(&[7, 255]),
                )
            }
            5 => (base, "i8", 16, 511),
            6 => (base, self.pick(&["i16", "[3 x i8]", "[16 x i8]"]), 8, 31),
            7 | 8 => (self.pointer(), "i8", 8, self.pick(&[0, 3, 31])),
            _ => (base, "i8", 8, self.pick(&[1, 7, 127, 255])),
        };
        let mut index = self.masked(bits, mask);
        if mask < 255 && element == "i8" && self.rng.bool() {
            index = self.define(format!("add nuw i8 {index}, 2"));
        }
        if bits == 8 {
            index = self.define(format!("zext i8 {index} to i16"));
        }
        let address =
            self.define(format!("getelementptr inbounds nuw {element}, ptr {base}, i16 {index}"));
        if self.rng.u8(..4) == 0 {
            self.define(format!("getelementptr i8, ptr {address}, i16 3"))
        } else {
            address
        }
    }
}
