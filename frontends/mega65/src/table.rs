//! A hash table of 32 KB above the first 64, for searches by the clock.

use crate::chips::{fetch, send};

/// It has eight banks of 4 KB. The colour memory has room for seven after the screen's own.
const COLOUR_MEMORY: u32 = 0xFF8_0000;
/// Below the letters, where the ROM's DOS had its variables.
const FIRST_BANK: u32 = 0x1_0000;

#[inline(always)]
fn address([low, middle, high]: [u8; 3]) -> u32 {
    let base = if high & 7 == 0 { FIRST_BANK } else { COLOUR_MEMORY };
    base | u32::from(u16::from_le_bytes([low & 0xF8, middle & 0x0F | (high & 7) << 4]))
}

#[inline(never)]
pub fn exchange(key: [u8; 3], entry: &mut [u8; 8], is_written: bool) {
    if is_written { send(address(key), entry) } else { fetch(address(key), entry) }
}

/// Once is enough: what is true of a position stays so, and such searches need not repeat.
pub fn clear() {
    for number in 0..4096_u16 {
        let [low, middle] = (number << 3).to_le_bytes();
        exchange([low, middle, middle >> 4], &mut [0; 8], true);
    }
}
