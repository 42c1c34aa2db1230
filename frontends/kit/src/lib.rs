//! What the front ends of several machines share. It is no interface for other programs.
//!
//! [`keys`] and [`dos`] are the Rust ends of `keys.inc` and `dos.inc`, which a machine includes.
#![no_std]
#![doc(hidden)]

pub mod book;
pub mod cells;
pub mod dos;
pub mod glyphs;
pub mod keys;

/// A look as assembly takes it: the role in bits 0 to 2, then Black, three of the mark, and the cursor.
#[inline(always)]
pub fn look_bits(look: ferric_game::Look) -> u8 {
    look.role()
        | u8::from(look.is_black()) << 3
        | look.mark() << 4
        | u8::from(look.has_cursor()) << 7
}
