//! The same book as pages of a disk, for a machine that has no memory for it. One page answers a
//! question, and with the move that the lines would give.
//!
//! An entry is the four bytes that mark a place, how many lines go on from there, how many of them
//! this and the earlier entries stand for, and a move's two squares.

use super::{LINES, NEW_LINE, PLIES, choice, plain_move};
use crate::Engine;

const PAGES: u8 = 128;
const ENTRY: usize = 8;
const ENTRIES: u8 = 64;

type Page = [u8; ENTRY * ENTRIES as usize];

/// What finds a game's move among the pages.
#[derive(Clone, Copy)]
pub struct Clue {
    /// The page to read.
    pub page: u8,
    mark: [u8; 4],
    dice: u8,
}

impl Clue {
    /// A move's squares, if the page has one. Any bytes will do.
    pub fn look_up(&self, page: &Page) -> Option<[u8; 2]> {
        for entry in page.as_chunks::<ENTRY>().0 {
            if (0..4_u8).all(|at| entry[usize::from(at)] == self.mark[usize::from(at)])
                && entry[4] != 0
                && choice(self.dice, entry[4]) < entry[5]
            {
                return Some([entry[6], entry[7]]);
            }
        }
        None
    }
}

impl Engine {
    /// What to look for on the disk.
    pub(super) fn clue(&self) -> Clue {
        let book = &self.book;
        let [low, middle, high] = self.key();
        // The order of the moves does not change this.
        let mut sum = 0_u8;
        for turn in 0..book.plies {
            let (from, to) = (book.from[usize::from(turn)], book.to[usize::from(turn)]);
            sum = sum.wrapping_add(from.rotate_left(1) ^ to).wrapping_add(1);
        }
        Clue { page: low % PAGES, mark: [low, middle, high, sum], dice: self.dice() }
    }

    /// Writes the whole book on 128 blank pages.
    ///
    /// # Panics
    ///
    /// If a page overflows.
    #[doc(hidden)]
    pub fn write_book(&mut self, pages: &mut [Page]) {
        let (mut line, mut ply) = ([0; PLIES as usize], 0);
        for byte in LINES {
            if byte >= NEW_LINE {
                ply = usize::from(byte - NEW_LINE) / 2;
                continue;
            }
            self.set_start_position();
            for &number in &line[..ply] {
                self.play(plain_move(self.book.squares(number))).expect("the lines are legal");
            }
            self.write_place(pages);
            (line[ply], ply) = (byte, ply + 1);
        }
    }

    /// Adds the entries of the game so far, unless another line has led here.
    fn write_place(&self, pages: &mut [Page]) {
        let (clue, Err(lines)) = (self.clue(), self.book.walk(u8::MAX)) else { return };
        let page = &mut pages[usize::from(clue.page)];
        if clue.look_up(page).is_some() {
            return;
        }
        let mut blanks = page.as_chunks_mut::<ENTRY>().0.iter_mut().filter(|entry| entry[4] == 0);
        for skip in 0..lines {
            let answer = self.book.walk(skip);
            if let Some(number) = answer.ok().filter(|_| answer != self.book.walk(skip + 1)) {
                let ([a, b, c, d], [from, to]) = (clue.mark, self.book.squares(number));
                *blanks.next().expect("a page has room") = [a, b, c, d, lines, skip + 1, from, to];
            }
        }
    }
}
