//! The opening book: lines of play from the start position, at about a byte and a half a move.
//!
//! `book/lines.txt` is the source, and `tests/book.rs` packs it into `book/book.bin`:
//!
//! | Bytes | Hold |
//! |---|---|
//! | 1 | N, the number of different moves |
//! | 2, 2 | where Black's lines start and where White's end, among the lines |
//! | N, N | each move's two squares |
//! | the rest | the lines: White's alone, both sides', then Black's alone |
//!
//! A line is a byte of `NEW_LINE` plus the plies that it shares with the line before, and then
//! the numbers of its other moves.

use crate::Engine;
use crate::board::types::{Origin, Side, Square};

/// The length of the longest line.
const PLIES: u8 = 20;
const NEW_LINE: u8 = 0u8.wrapping_sub(PLIES);

const FILE: &[u8] = include_bytes!("book/book.bin");
const HEADER: usize = 5;
const MOVES: usize = FILE[0] as usize;
const BLACK_START: u16 = u16::from_le_bytes([FILE[1], FILE[2]]);
const WHITE_END: u16 = u16::from_le_bytes([FILE[3], FILE[4]]);
const LENGTH: usize = FILE.len() - HEADER - 2 * MOVES;

const fn part<const N: usize>(start: usize) -> [u8; N] {
    *FILE.split_at(start).1.first_chunk().expect("book.bin is as long as it says")
}

static FROM: [u8; MOVES] = part(HEADER);
static TO: [u8; MOVES] = part(HEADER + MOVES);
static LINES: [u8; LENGTH] = part(HEADER + 2 * MOVES);

/// The game so far, as the book sees it.
#[derive(Clone)]
pub(crate) struct Book {
    /// The number of each move that has been played.
    played: [u8; PLIES as usize],
    /// How many of those count. `PLIES` means that the game has left the book for good.
    plies: u8,
    /// The start position's key, by which it is known however it is set up.
    start_key: [u8; 3],
}

impl Book {
    pub const fn new() -> Self {
        Self { played: [0; PLIES as usize], plies: 0, start_key: [0; 3] }
    }

    /// Notes that a game begins in the start position, which has this key.
    pub fn begin_at_start(&mut self, key: [u8; 3]) {
        (self.start_key, self.plies) = (key, 0);
    }

    /// Notes that a game begins in the position with this key.
    pub fn begin(&mut self, key: [u8; 3]) {
        let start = &self.start_key;
        let is_start = key[0] == start[0] && key[1] == start[1] && key[2] == start[2];
        self.plies = if is_start { 0 } else { PLIES };
    }

    /// Notes a move of the game.
    #[inline(never)]
    pub fn follow(&mut self, from: Square, to: Square) {
        if self.plies == PLIES {
            return;
        }
        for number in 0..MOVES as u8 {
            if FROM[usize::from(number)] == from.0 && TO[usize::from(number)] == to.0 {
                self.played[usize::from(self.plies)] = number;
                self.plies += 1;
                return;
            }
        }
        self.plies = PLIES;
    }

    /// Walks the lines that go on from the game so far. Gives the next move of the one that comes
    /// after `skip` others, or else how many there are.
    #[inline(never)]
    fn walk(&self, side: Side, skip: u8) -> Result<u8, u8> {
        let (mut at, end) =
            if side == Side::WHITE { (0, WHITE_END) } else { (BLACK_START, LINES.len() as u16) };
        // Of the line in hand: its plies so far, how many agree with the game, and its next move.
        let (mut ply, mut agreed, mut next) = (0u8, 0u8, 0u8);
        let mut lines = 0u8;
        while at != end {
            let byte = LINES[usize::from(at)];
            at += 1;
            if byte >= NEW_LINE {
                ply = byte - NEW_LINE;
                agreed = agreed.min(ply);
                if agreed <= self.plies {
                    continue;
                }
            } else {
                ply += 1;
                if ply - 1 != agreed || agreed > self.plies {
                    continue;
                }
                if agreed != self.plies {
                    agreed += u8::from(byte == self.played[usize::from(agreed)]);
                    continue;
                }
                (agreed, next) = (ply, byte);
            }
            if lines == skip {
                return Ok(next);
            }
            lines += 1;
        }
        Err(lines)
    }
}

impl Engine {
    /// Makes a move of the book the best move, if the book is on and has one.
    #[inline(never)]
    pub(crate) fn consult_book(&mut self) -> bool {
        if !self.own_book || self.book.plies == PLIES {
            return false;
        }
        let side = self.position.us;
        let Err(lines @ 1..) = self.book.walk(side, u8::MAX) else {
            return false;
        };
        let [low, high] = self.seed.to_le_bytes();
        let mut dice = low ^ high.rotate_left(3);
        for _ in 0..=self.book.plies {
            dice = (dice << 2).wrapping_add(dice).wrapping_add(0x3B).rotate_left(3);
        }
        while dice >= lines {
            dice -= lines;
        }
        let Ok(number) = self.book.walk(side, dice) else {
            return false;
        };
        let (origin, to) = (Origin(FROM[usize::from(number)]), Square(TO[usize::from(number)]));
        // Another position may have the start position's key.
        let is_legal = self.is_legal(self.position.export(origin, to));
        if is_legal {
            (self.effort.best_origin, self.effort.best_to) = (origin, to);
        }
        is_legal
    }
}
