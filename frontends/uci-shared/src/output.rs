//! Writing text without `core::fmt`, which the 6502 cannot run.

use core::ops::SubAssign;

use ferric_core::Move;

/// Where answers go.
pub trait Output {
    /// Writes one byte of ASCII.
    fn byte(&mut self, byte: u8);
}

/// What can be written to any [`Output`].
pub(crate) trait Print: Output + Sized {
    #[inline(never)]
    fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.byte(byte);
        }
    }

    fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    #[inline(never)]
    fn line(&mut self, text: &str) {
        self.text(text);
        self.byte(b'\n');
    }

    #[inline(never)]
    fn number(&mut self, number: u32) {
        const POWERS: [u32; 9] = {
            let (mut powers, mut index) = ([0; 9], 0);
            while index < powers.len() {
                powers[index] = LONG_POWERS[index + 10] as u32;
                index += 1;
            }
            powers
        };
        let units = leading_digits(self, number, &POWERS);
        self.byte(b'0' + units as u8);
    }

    #[inline(never)]
    fn long_number(&mut self, number: u64) {
        let units = leading_digits(self, number, &LONG_POWERS);
        self.byte(b'0' + units as u8);
    }

    fn signed_number(&mut self, number: i16) {
        if number < 0 {
            self.byte(b'-');
        }
        self.number(number.unsigned_abs().into());
    }

    #[inline(never)]
    fn chess_move(&mut self, chess_move: Move) {
        for byte in chess_move.text() {
            if byte != 0 {
                self.byte(byte);
            }
        }
    }
}

impl<O: Output> Print for O {}

/// From ten to the nineteenth down to ten.
const LONG_POWERS: [u64; 19] = {
    let (mut powers, mut index) = ([0; 19], 0);
    while index < powers.len() {
        powers[index] = 10_u64.pow(19 - index as u32);
        index += 1;
    }
    powers
};

/// Writes all digits but the last, which it returns. Subtracting is far cheaper than dividing.
fn leading_digits<N: Copy + Ord + SubAssign>(
    out: &mut impl Output,
    mut rest: N,
    powers: &[N],
) -> N {
    let mut begun = false;
    for &power in powers {
        let mut digit = b'0';
        while rest >= power {
            rest -= power;
            digit += 1;
            begun = true;
        }
        if begun {
            out.byte(digit);
        }
    }
    rest
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::{format, string::String};

    use super::*;

    impl Output for String {
        fn byte(&mut self, byte: u8) {
            self.push(byte.into());
        }
    }

    #[test]
    fn numbers_read_as_the_standard_library_writes_them() {
        for long in LONG_POWERS.into_iter().flat_map(|p| [p - 1, p, p + 1]).chain([0, u64::MAX]) {
            let mut text = String::new();
            text.long_number(long);
            text.number(long as u32);
            text.signed_number(long as i16);
            assert_eq!(text, format!("{long}{}{}", long as u32, long as i16));
        }
    }
}
