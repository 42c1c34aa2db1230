//! Numbers and moves as text, and the numbered move list.

use crate::record::Ply;

/// A short piece of text being put together.
pub(crate) struct Word {
    pub letters: [u8; 8],
    pub length: u8,
}

impl Word {
    pub const fn new() -> Self {
        Word { letters: [0; 8], length: 0 }
    }

    #[inline(never)]
    pub fn push(&mut self, letter: u8) {
        self.letters[usize::from(self.length)] = letter;
        self.length += 1;
    }

    #[inline(never)]
    fn push_file(&mut self, square: u8) {
        self.push(b'a' + (square & 7));
    }

    #[inline(never)]
    fn push_rank(&mut self, square: u8) {
        self.push(b'1' + (square >> 3 & 7));
    }

    #[inline(never)]
    pub fn push_square(&mut self, square: u8) {
        self.push_file(square);
        self.push_rank(square);
    }

    #[inline(never)]
    fn push_role(&mut self, role: u8) {
        self.push(b"  NBRQK"[usize::from(role)]);
    }

    /// Appends a number, as hundredths if `decimal`. It subtracts, since the 6502 cannot divide.
    #[inline(never)]
    pub fn push_number(&mut self, mut number: u16, decimal: bool) {
        const POWERS: [u16; 5] = [1, 10, 100, 1000, 10_000];
        let units = if decimal { 2 } else { 0 };
        let mut started = false;
        let mut place = 5_u8;
        while place != 0 {
            place -= 1;
            let power = POWERS[usize::from(place)];
            let mut digit = b'0';
            while number >= power {
                number -= power;
                digit += 1;
                started = true;
            }
            if started || place <= units {
                self.push(digit);
            }
            if decimal && place == 2 {
                self.push(b'.');
            }
        }
    }

    /// Appends a move in standard algebraic notation, but for its mark of check.
    pub fn push_move(&mut self, ply: Ply, role: u8, captures: bool, promotion: u8) {
        const PAWN: u8 = 1;
        const KING: u8 = 6;
        let sideways = (ply.to & 7).wrapping_sub(ply.from & 7);
        if role == KING && sideways & 3 == 2 {
            let length = if sideways == 2 { 3 } else { 5 };
            while self.length != length {
                self.push(if self.length & 1 == 0 { b'O' } else { b'-' });
            }
            return;
        }
        let pawn_captures = role == PAWN && sideways != 0;
        if role != PAWN {
            self.push_role(role);
        }
        if pawn_captures || ply.to & Ply::NEEDS_FILE != 0 {
            self.push_file(ply.from);
        }
        if ply.to & Ply::NEEDS_RANK != 0 {
            self.push_rank(ply.from);
        }
        if captures || pawn_captures {
            self.push(b'x');
        }
        self.push_square(ply.to);
        if promotion != 0 {
            self.push(b'=');
            self.push_role(promotion);
        }
    }
}

/// The narrowest panel. The move list and the texts are made for it.
pub(crate) const WIDTH: u8 = 14;
pub(crate) const LIST_ROWS: u8 = 11;
pub(crate) const LIST_CELLS: u8 = WIDTH * LIST_ROWS;
/// Marks the characters of a move number.
pub(crate) const DIM: u8 = 0x80;
const WHITE_COLUMN: u8 = 3;
const BLACK_COLUMN: u8 = 9;

/// The last rows of the move list, as they stand on the screen.
pub(crate) struct MoveList {
    pub cells: [u8; LIST_CELLS as usize],
    /// The cell after the last row in use.
    row_end: u8,
    /// The cell after the last character.
    end: u8,
    /// The last move. Both squares are a1 if there is none.
    pub last: Ply,
}

impl MoveList {
    pub const fn new() -> Self {
        let last = Ply { from: 0, to: 0 };
        MoveList { cells: [0; LIST_CELLS as usize], row_end: 0, end: 0, last }
    }

    pub fn clear(&mut self) {
        for cell in 0..LIST_CELLS {
            self.cells[usize::from(cell)] = b' ';
        }
        (self.row_end, self.end) = (0, 0);
        self.last = Ply { from: 0, to: 0 };
    }

    pub fn is_empty(&self) -> bool {
        self.row_end == 0
    }

    #[inline(never)]
    fn open_row(&mut self) {
        if self.row_end == LIST_CELLS {
            for cell in 0..LIST_CELLS {
                let below = cell + WIDTH;
                self.cells[usize::from(cell)] =
                    if below < LIST_CELLS { self.cells[usize::from(below)] } else { b' ' };
            }
            self.row_end -= WIDTH;
        }
        self.end = self.row_end;
        self.row_end += WIDTH;
    }

    /// Empties `word` into the row, at `column` or as near as fits after a space.
    #[inline(never)]
    fn write(&mut self, word: &mut Word, column: u8, style: u8) {
        if self.end + word.length >= self.row_end {
            self.open_row();
        }
        let mut at = self.row_end - WIDTH + column.min(WIDTH - word.length);
        if at <= self.end && style != DIM {
            at = self.end + 1;
        }
        for letter in 0..word.length {
            self.cells[usize::from(at)] = word.letters[usize::from(letter)] | style;
            at += 1;
        }
        self.end = at;
        word.length = 0;
    }

    /// Starts a row with a move's number.
    pub fn add_number(&mut self, word: &mut Word, number: u16) {
        word.push_number(number, false);
        self.end = self.row_end;
        self.write(word, u8::from(word.length == 1), DIM);
    }

    pub fn add_move(&mut self, word: &mut Word, side: u8) {
        self.write(word, if side == 0 { WHITE_COLUMN } else { BLACK_COLUMN }, 0);
    }

    /// Turns the last move's check into mate.
    pub fn mark_mate(&mut self) {
        if !self.is_empty() {
            self.cells[usize::from(self.end - 1)] = b'#';
        }
    }
}
