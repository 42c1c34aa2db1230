//! The opening book: lines of play from the start position, at about a byte and a third a position.
//!
//! `lines.txt` is the source, and `tests/book.rs` packs it into `book.bin`:
//!
//! | Bytes | Hold |
//! |---|---|
//! | 1 | N, the number of different moves |
//! | N, N | each move's two squares as White would make it, the first with what it takes |
//! | the rest | the lines |
//!
//! A line is a byte of `NEW_LINE`, plus twice the plies that it shares with the line before, plus 1
//! if Ferric does not choose the next. The numbers of its other moves follow.
//!
//! A game has reached a place in a line if both have the same moves, in any order. No line has a
//! move twice, so it is enough to find each of the line's among the game's.

mod pages;

pub use pages::Clue;

use crate::board::types::{Move, Origin, Piece, Square};
use crate::{Engine, Observer};

/// The length of the longest line.
const PLIES: u8 = 20;
const NEW_LINE: u8 = 0u8.wrapping_sub(2 * PLIES);
/// What a move takes, by role, in the two bits that a square leaves free.
static VICTIMS: [u8; 8] = [0, 0x08, 0x80, 0x80, 0x88, 0x88, 0, 0];

const FILE: &[u8] = include_bytes!("book.bin");
const MOVES: usize = FILE[0] as usize;
const LENGTH: usize = FILE.len() - 1 - 2 * MOVES;

const fn part<const N: usize>(start: usize) -> [u8; N] {
    *FILE.split_at(start).1.first_chunk().expect("book.bin is as long as it says")
}

static FROM: [u8; MOVES] = part(1);
static TO: [u8; MOVES] = part(1 + MOVES);
static LINES: [u8; LENGTH] = part(1 + 2 * MOVES);

/// The game so far, as the book sees it.
#[derive(Clone)]
pub(crate) struct Book {
    /// The moves that have been played, coded as in `FROM` and `TO`.
    from: [u8; PLIES as usize],
    to: [u8; PLIES as usize],
    /// How many of those count. `PLIES` means that the game has left the book for good.
    plies: u8,
    /// The start position's key, by which it is known however it is set up.
    start_key: [u8; 3],
}

impl Book {
    pub const fn new() -> Self {
        Self { from: [0; _], to: [0; _], plies: 0, start_key: [0; 3] }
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

    /// Turns a square of the side to move into White's, or back.
    fn mirror(&self) -> u8 {
        if self.plies & 1 == 0 { 0 } else { 0x70 }
    }

    /// Notes a move of the game.
    pub fn follow(&mut self, from: Square, to: Square, victim: Piece) {
        if self.plies != PLIES {
            let (at, mirror) = (usize::from(self.plies), self.mirror());
            self.from[at] = from.0 ^ mirror ^ VICTIMS[usize::from(victim.role_bits())];
            self.to[at] = to.0 ^ mirror;
            self.plies += 1;
        }
    }

    /// Whether the side that moves at `ply` has made this move, at any of its turns.
    fn has_played(&self, number: u8, ply: u8) -> bool {
        let mut turn = ply & 1;
        while turn < self.plies {
            let (at, number) = (usize::from(turn), usize::from(number));
            if self.to[at] == TO[number] && self.from[at] == FROM[number] {
                return true;
            }
            turn += 2;
        }
        false
    }

    /// Walks the lines that Ferric would follow from here. Gives the next move of the one that comes
    /// after `skip` others, or else how many there are.
    #[inline(never)]
    fn walk(&self, skip: u8) -> Result<u8, u8> {
        const NEVER: u8 = u8::MAX;
        // Of the line in hand: the ply to compare next, the one that rules it out, and its answer.
        let (mut ply, mut barred, mut next) = (NEVER, NEVER, 0);
        let (mut at, mut lines) = (0_u16, 0_u8);
        while at != LENGTH as u16 {
            let byte = LINES[usize::from(at)];
            at += 1;
            if byte >= NEW_LINE {
                let shared = (byte - NEW_LINE) >> 1;
                if shared > barred {
                    continue;
                }
                (ply, barred) = (shared, NEVER);
                if byte & 1 != 0 && shared >= self.plies {
                    (ply, barred) = (NEVER, shared);
                    continue;
                } else if shared <= self.plies {
                    continue;
                }
            } else if ply == NEVER {
                continue;
            } else if ply == self.plies {
                next = byte;
            } else {
                (ply, barred) =
                    if self.has_played(byte, ply) { (ply + 1, NEVER) } else { (NEVER, ply) };
                continue;
            }
            if lines == skip {
                return Ok(next);
            }
            (ply, lines) = (NEVER, lines + 1);
        }
        Err(lines)
    }

    /// The squares of a move of the side to move.
    fn squares(&self, number: u8) -> [u8; 2] {
        let (at, mirror) = (usize::from(number), self.mirror());
        [FROM[at] & 0x77 ^ mirror, TO[at] ^ mirror]
    }
}

/// Which of so many lines the dice choose.
fn choice(mut dice: u8, lines: u8) -> u8 {
    while dice >= lines {
        dice -= lines;
    }
    dice
}

impl Engine {
    fn dice(&self) -> u8 {
        let [low, high] = self.seed.to_le_bytes();
        let mut dice = low ^ high.rotate_left(3);
        for _ in 0..self.book.plies + 1 {
            dice = (dice << 2).wrapping_add(dice).wrapping_add(0x3B).rotate_left(1);
        }
        dice
    }

    /// Makes a move of the book the best move, if the book is on and has one.
    #[inline(never)]
    pub(crate) fn consult_book<O: Observer>(&mut self, observer: &mut O) -> bool {
        if !self.own_book || self.book.plies == PLIES {
            return false;
        }
        let squares = if O::HOLDS_BOOK {
            let Err(lines @ 1..) = self.book.walk(u8::MAX) else { return false };
            let (Ok(number) | Err(number)) = self.book.walk(choice(self.dice(), lines));
            Some(self.book.squares(number))
        } else {
            observer.look_up(&self.clue())
        };
        let Some(offered) = squares.map(plain_move) else { return false };
        (self.effort.best_origin, self.effort.best_to) = (offered.origin, offered.to());
        // The same moves in another order can lead elsewhere, and a key can belong to two positions.
        self.is_legal(offered)
    }
}

fn plain_move([from, to]: [u8; 2]) -> Move {
    Move { origin: Origin(from & 0x77), target: to & 0x77 }
}
