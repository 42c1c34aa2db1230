//! The board on the screen: pieces, marks, the cursor and the attack display.

use ferric_core::Square;

use crate::record::{Ply, field};
use crate::{Game, Look, Platform, Table, key, mark};

/// In place of a square: no piece is chosen.
pub(crate) const NOWHERE: u8 = 0xFF;
/// A look that no square has, so the square must be drawn again.
const STALE: u8 = 0xFF;
/// Turns a square into its place on the screen, with White at the bottom.
const UPRIGHT: u8 = 56;
pub(crate) const TARGET: u8 = mark::TARGET << 4;

impl<P: Platform> Table<P> {
    /// Clears the screen, and has everything drawn again.
    #[inline(never)]
    pub(crate) fn wipe(&mut self) {
        self.platform.clear();
        self.panel_is_stale = true;
        self.face(self.record.0[field::FLIP]);
    }

    /// Puts White at the bottom if `flip` is 0, and Black if it is 63.
    #[inline(never)]
    pub(crate) fn face(&mut self, flip: u8) {
        self.record.0[field::FLIP] = flip;
        self.platform.frame(flip != 0);
        for square in 0..64_u8 {
            self.drawn[usize::from(square)] = STALE;
        }
    }

    /// Turns the board round. It asks nothing of the engine, so a search can go on.
    #[inline(never)]
    pub(crate) fn turn_round(&mut self) {
        self.record.0[field::FLIP] ^= 63;
        self.platform.frame(self.record.0[field::FLIP] != 0);
        for square in 0..64_u8 {
            self.draw_square(square);
        }
    }

    #[inline(never)]
    fn draw_square(&mut self, square: u8) {
        let at = usize::from(square);
        self.draw(self.place(square), self.drawn[at], self.tallies[at]);
    }

    #[inline(never)]
    pub(crate) fn draw(&mut self, place: u8, look: u8, tally: u8) {
        self.platform.square(place, Look(look), tally);
    }

    /// Shows a piece on its way, for a tenth of a second on each square. The board stays as it is.
    #[inline(never)]
    pub(crate) fn glide(&mut self, mut square: u8, to: u8) {
        let piece = self.board[usize::from(square)];
        // Where it stood is bare until the move is made.
        self.drawn[usize::from(square)] &= !15;
        loop {
            self.draw(self.place(square), piece | mark::CHOSEN << 4, 0);
            if square == to {
                return self.drawn[usize::from(to)] = STALE;
            }
            while self.platform.tenths(false) == 0 {}
            self.draw_square(square);
            if square & 7 != to & 7 {
                square = if square & 7 < to & 7 { square + 1 } else { square - 1 };
            }
            if square ^ to >= 8 {
                square = if square < to { square + 8 } else { square - 8 };
            }
        }
    }

    /// Turns a square into its place on the screen, or back.
    #[inline(never)]
    pub(crate) fn place(&self, square: u8) -> u8 {
        square ^ UPRIGHT ^ self.record.0[field::FLIP]
    }

    /// Left and right run on into the next row, so that two keys reach every square.
    pub(crate) fn move_cursor(&mut self, direction: u8) {
        const STEPS: [u8; 4] = [63, 1, 56, 8];
        let step = STEPS[usize::from(direction - key::LEFT)];
        self.cursor = self.place((self.place(self.cursor) + step) & 63);
    }

    /// Whether a piece of the side to move stands on the square.
    #[inline(never)]
    pub(crate) fn is_own(&self, square: u8) -> bool {
        self.board[usize::from(square)] != 0 && self.owner(square) == self.side
    }

    /// The men of the side that is not to move, its king included.
    #[inline(never)]
    pub(crate) fn opposing_men(&self) -> u8 {
        let mut men = 0;
        for square in 0..64_u8 {
            men += u8::from(self.owner(square) != self.side);
        }
        men
    }

    /// The side whose piece is on the square, or else the side to move.
    #[inline(never)]
    fn owner(&self, square: u8) -> u8 {
        match self.board[usize::from(square)] {
            0 => self.side,
            piece => piece >> 3,
        }
    }

    #[inline(never)]
    fn mark(&mut self, square: u8, mark: u8) {
        self.marks[usize::from(square & Ply::SQUARE)] = mark;
    }
}

impl<P: Platform> Game<P> {
    #[inline(never)]
    fn attacks(&mut self, from: u8, to: u8) -> bool {
        self.table.shows_attacks
            && self.table.board[usize::from(from)] != 0
            && !self.table.setting_up
            && from != to
            && self.engine.attacks(Square::from_index(from), Square::from_index(to))
    }

    /// Counts the pieces that bear on each square, or clears the counts if they are not shown.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.moves"), inline(never))]
    pub(crate) fn count_attacks(&mut self) {
        for square in 0..64_u8 {
            let (mut white, mut black) = (0_u8, 0_u8);
            let mut from = if self.table.shows_attacks { 64 } else { 0 };
            while from != 0 {
                from -= 1;
                if !self.attacks(from, square) {
                } else if self.table.board[usize::from(from)] & Look::BLACK == 0 {
                    white = (white + 0x10).min(0x90);
                } else {
                    black = (black + 1).min(9);
                }
            }
            if self.table.tallies[usize::from(square)] != white | black {
                self.table.tallies[usize::from(square)] = white | black;
                self.table.drawn[usize::from(square)] = STALE;
            }
        }
    }

    /// Picks up the piece on a square, or with [`NOWHERE`] puts it down, and marks the board.
    #[inline(never)]
    pub(crate) fn choose(&mut self, chosen: u8) {
        let table = &mut self.table;
        table.chosen = chosen;
        for square in 0..64_u8 {
            table.marks[usize::from(square)] = mark::NONE;
        }
        if table.setting_up {
            return;
        }
        if !table.list.is_empty() {
            table.mark(table.list.last.from, mark::LAST_MOVE << 4);
            table.mark(table.list.last.to, mark::LAST_MOVE << 4);
        }
        if self.engine.in_check() {
            let side = crate::play::color_of(table.side);
            table.mark(self.engine.king(side).index(), mark::CHECK << 4);
        }
        if chosen == NOWHERE {
            return;
        }
        table.mark(chosen, mark::CHOSEN << 4);
        for index in 0..self.engine.legal_moves() {
            let legal = self.engine.legal_move(index);
            if legal.from().index() == chosen {
                table.mark(legal.to().index(), TARGET);
            }
        }
    }

    /// How the attack display marks a square that otherwise has the mark `usual`.
    #[inline(never)]
    fn attack_mark(&mut self, square: u8, usual: u8) -> u8 {
        let (cursor, at) = (self.table.cursor, usize::from(square));
        if self.attacks(square, cursor) {
            let defends = self.table.owner(square) == self.table.owner(cursor);
            return if defends { mark::DEFENDER << 4 } else { mark::ATTACKER << 4 };
        }
        let (piece, tally) = (self.table.board[at], self.table.tallies[at]);
        let tally = if piece & Look::BLACK == 0 { tally } else { tally.rotate_left(4) };
        if piece != 0 && tally >> 4 < tally & 15 { mark::CHECK << 4 } else { usual }
    }

    /// Draws the squares whose look has changed.
    pub(crate) fn draw_board(&mut self) {
        for square in 0..64_u8 {
            let at = usize::from(square);
            let cursor = self.table.cursor;
            let mut look = self.table.marks[at];
            if self.table.shows_attacks && self.table.chosen == NOWHERE {
                look = self.attack_mark(square, look);
            }
            let table = &mut self.table;
            look |= table.board[at];
            if square == cursor {
                look |= Look::CURSOR;
            }
            if table.drawn[at] != look {
                table.drawn[at] = look;
                table.draw_square(square);
            }
        }
    }
}
