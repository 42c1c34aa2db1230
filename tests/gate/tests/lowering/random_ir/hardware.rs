//! Random uses of the machine: a chip, memory at bare addresses, and an assembly routine.

use super::Generator;
use crate::board::{CHIP, SPARE};

impl Generator {
    /// `start`, or up to seven bytes after it.
    fn bare_address(&mut self, start: u16) -> String {
        let fixed = format!("inttoptr (i16 {} to ptr)", (start + self.rng.u16(..4)) as i16);
        if self.rng.bool() {
            return fixed;
        }
        let index = self.masked(16, 3);
        self.define(format!("getelementptr i8, ptr {fixed}, i16 {index}"))
    }

    pub(super) fn read_chip(&mut self) -> String {
        let (address, name) = (self.bare_address(CHIP), self.name());
        self.lines(
            format!("%{name} = load volatile i8, ptr {address}"),
            format!("%{name} = call i8 @access_chip(ptr {address}, i8 0)"),
        );
        format!("%{name}")
    }

    pub(super) fn use_hardware(&mut self) {
        match self.rng.u8(..6) {
            0 | 1 => {
                let (address, value) = (self.bare_address(CHIP), self.operand(8));
                // The same store twice is two stores.
                for _ in 0..self.rng.u8(1..3) {
                    self.lines(
                        format!("store volatile i8 {value}, ptr {address}"),
                        format!("call i8 @access_chip(ptr {address}, i8 {value})"),
                    );
                }
            }
            2 => drop(self.read_chip()),
            3 => {
                let byte = self.read_chip();
                self.values.push((8, byte));
            }
            4 => {
                let address = self.bare_address(SPARE);
                self.update_at(&address, 16);
                let loaded = self.define(format!("load i8, ptr {address}"));
                self.values.push((8, loaded));
            }
            _ => {
                let (target, mask, word) = (self.pointer(), self.operand(8), self.operand(16));
                self.update_at("@mailbox", 8);
                let result =
                    self.define(format!("call i24 @blend(ptr {target}, i8 {mask}, i16 {word})"));
                let mail = self.define("load i8, ptr @mailbox".into());
                self.values.extend([(8, mail), (24, result)]);
            }
        }
    }
}
