//! The openings' names. Each belongs to a position, so the order of the moves does not matter.

use crate::text::{bytes, total};
use crate::{Ink, Platform, Table};

/// A name that fits the panel, moves that lead to its position, and that position's key.
const OPENINGS: &[(&str, &str, u32)] = &[
    ("Spanish", "e4 e5 Nf3 Nc6 Bb5", 0x85BCD7),
    ("Berlin", "e4 e5 Nf3 Nc6 Bb5 Nf6", 0x83A2EB),
    ("Italian", "e4 e5 Nf3 Nc6 Bc4", 0x399DE7),
    ("Two Knights", "e4 e5 Nf3 Nc6 Bc4 Nf6", 0x3F83DB),
    ("Evans Gambit", "e4 e5 Nf3 Nc6 Bc4 Bc5 b4", 0x541E4B),
    ("Scotch", "e4 e5 Nf3 Nc6 d4", 0xF5EBF3),
    ("Four Knights", "e4 e5 Nf3 Nc6 Nc3 Nf6", 0x04C6F8),
    ("Petrov", "e4 e5 Nf3 Nf6", 0x0460E4),
    ("Philidor", "e4 e5 Nf3 d6", 0xDFCFB2),
    ("King's Gambit", "e4 e5 f4", 0x0645E2),
    ("Vienna", "e4 e5 Nc3", 0x5DA3FB),
    ("Bishop's Game", "e4 e5 Bc4", 0x66E6D8),
    ("Centre Game", "e4 e5 d4", 0xAA90CC),
    ("Sicilian", "e4 c5", 0xF5DDA6),
    ("Najdorf", "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6", 0xB9AF30),
    ("Dragon", "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 g6", 0x81896D),
    ("Sveshnikov", "e4 c5 Nf3 Nc6 d4 cxd4 Nxd4 Nf6 Nc3 e5", 0xB2C002),
    ("Alapin", "e4 c5 c3", 0x5D6455),
    ("French", "e4 e6", 0xBA5635),
    ("Winawer", "e4 e6 d4 d5 Nc3 Bb4", 0x8E50EA),
    ("Caro-Kann", "e4 c6", 0xBA09AC),
    ("Scandinavian", "e4 d5", 0xC79935),
    ("Alekhine", "e4 Nf6", 0x4FD517),
    ("Pirc", "e4 d6", 0x947A41),
    ("Modern", "e4 g6", 0xB3FDE2),
    ("Queen's Gambit", "d4 d5 c4", 0xC592FA),
    ("Slav", "d4 d5 c4 c6", 0x36507D),
    ("London", "d4 d5 Bf4", 0x0C5F88),
    ("London", "d4 d5 Nf3 Nf6 Bf4", 0x1D9DC1),
    ("Indian", "d4 Nf6", 0x4AC034),
    ("Nimzo-Indian", "d4 Nf6 c4 e6 Nc3 Bb4", 0xBB2566),
    ("Queen's Indian", "d4 Nf6 c4 e6 Nf3 b6", 0x619D55),
    ("Catalan", "d4 Nf6 c4 e6 g3", 0x7073F0),
    ("King's Indian", "d4 Nf6 c4 g6", 0xB7E811),
    ("Gruenfeld", "d4 Nf6 c4 g6 Nc3 d5", 0x71BB59),
    ("Benoni", "d4 Nf6 c4 c5", 0xF1C855),
    ("Benko Gambit", "d4 Nf6 c4 c5 d5 b5", 0x1E96DC),
    ("Dutch", "d4 f5", 0x1D804B),
    ("English", "c4", 0xF4F285),
    ("Reti", "Nf3 d5 c4", 0x6D7CEE),
    ("Bird", "f4", 0xE00B26),
];
const COUNT: usize = OPENINGS.len();
/// No name is looked for after so many plies.
pub(crate) const PLIES: u16 = 16;

const COLUMNS: ([&str; COUNT], [[u8; COUNT]; 3]) = {
    let (mut names, mut keys, mut at) = ([""; COUNT], [[0; COUNT]; 3], 0);
    while at < COUNT {
        names[at] = OPENINGS[at].0;
        [_, keys[0][at], keys[1][at], keys[2][at]] = OPENINGS[at].2.to_be_bytes();
        at += 1;
    }
    (names, keys)
};
static NAMES: [u8; total(&COLUMNS.0)] = bytes(&COLUMNS.0);
static KEYS: [[u8; COUNT]; 3] = COLUMNS.1;

impl<P: Platform> Table<P> {
    /// The game has reached the position with this key.
    pub(crate) fn note_opening(&mut self, key: [u8; 3]) {
        for number in 0..COUNT as u8 {
            let at = usize::from(number);
            if KEYS[0][at] == key[0] && KEYS[1][at] == key[1] && KEYS[2][at] == key[2] {
                self.opening = number + 1;
            }
        }
    }

    pub(crate) fn print_opening(&mut self) {
        let (mut number, mut at) = (1, 0_u16);
        self.ink = Ink::Accent;
        while number <= self.opening {
            match NAMES[usize::from(at)] {
                0 => number += 1,
                ascii if number == self.opening => self.put(ascii),
                _ => {}
            }
            at += 1;
        }
        self.end_line();
    }

    #[cfg(feature = "host")]
    pub(crate) fn opening_name(&self) -> Option<&'static str> {
        OPENINGS.get(usize::from(self.opening).wrapping_sub(1)).map(|opening| opening.0)
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn each_key_is_that_of_its_moves() {
        let fault = |&(name, moves, key): &(&str, &str, u32)| {
            let mut engine = ferric_core::Engine::new();
            engine.new_game();
            for word in moves.split(' ') {
                let played = ferric_pgn::parse_move(&mut engine, word).unwrap();
                engine.play(played).unwrap();
            }
            assert!(name.len() <= crate::notation::WIDTH.into(), "{name}");
            let right = engine.key().iter().fold(0, |key, &byte| key << 8 | u32::from(byte));
            (key != right).then(|| format!("{moves} has {right:#08X}"))
        };
        assert_eq!(OPENINGS.iter().filter_map(fault).collect::<Vec<_>>(), [""; 0]);
    }
}
