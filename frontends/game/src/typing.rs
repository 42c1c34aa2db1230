//! Moves typed in algebraic notation, on a keyboard that has one case and few keys to spare.
//!
//! `N`, `Q`, `R` and `O` keep their jobs. What follows shows that one of them began a move, and then
//! the question that it asked goes away.

use crate::board::NOWHERE;
use crate::command::TYPING_TENTHS;
use crate::menu::Menu;
use crate::play::color_of;
use crate::record::field;
use crate::text::Text;
use crate::{FLAG_KEY, Game, Platform, key};

const PAWN: u8 = 1;
const KNIGHT: u8 = 2;
const BISHOP: u8 = 3;
const ROOK: u8 = 4;
const QUEEN: u8 = 5;
const KING: u8 = 6;

/// What the keys so far say of a move. Each field is 0 until it is known.
#[derive(Clone, Copy)]
pub(crate) struct Typing {
    role: u8,
    /// The keys that named the origin.
    file: u8,
    rank: u8,
    /// The file that was typed last.
    last_file: u8,
    /// Whether the bishop's letter may have been a pawn's file instead.
    may_be_pawn: bool,
    /// The letters of `O-O-O`.
    noughts: u8,
}

impl Typing {
    pub const NONE: Self =
        Self { role: 0, file: 0, rank: 0, last_file: 0, may_be_pawn: false, noughts: 0 };

    /// Whether `O-O` has been typed, and might yet become `O-O-O`.
    pub fn is_castling(&self) -> bool {
        self.noughts == 2
    }

    #[inline(never)]
    fn clear(&mut self) {
        *self = Self::NONE;
    }

    fn fits(&self, role: u8, from: u8, to: u8) -> bool {
        let (file, rank) = (b'A' + (from & 7), b'1' + (from >> 3));
        if role == PAWN {
            let named = if self.may_be_pawn { b'B' } else { self.file };
            let captures = (from ^ to) & 7 != 0;
            return (self.role == 0 || self.may_be_pawn)
                && named == if captures { file } else { 0 };
        }
        role == self.role
            && (self.file == 0 || self.file == file)
            && (self.rank == 0 || self.rank == rank)
    }
}

impl<P: Platform> Game<P> {
    /// Takes a key as part of a move, or else obeys it.
    pub(crate) fn type_or_obey(&mut self, key: u8) {
        let typing = &self.table.typing;
        let is_in_menu = self.table.menu != Menu::CLOSED && typing.role == 0;
        if (key < b' ' || is_in_menu) && typing.noughts == 0
            || key == FLAG_KEY
            || !self.follow_typing(key)
        {
            self.obey(key);
        }
        if key < b' ' && key != key::UP {
            self.table.typing.clear();
        }
    }

    /// Says whether the key has been dealt with.
    #[inline(never)]
    fn follow_typing(&mut self, key: u8) -> bool {
        let table = &mut self.table;
        let Typing { role, last_file, noughts, .. } = table.typing;
        let (is_file, is_rank) = (key.wrapping_sub(b'A') < 8, key.wrapping_sub(b'1') < 8);
        let is_nought = key == b'O' || key == b'0';
        // The Atari's key for a dash is also its key for up.
        if noughts != 0 && (key == b'-' || key == key::UP) {
            table.typing_tenths = if noughts == 2 { TYPING_TENTHS } else { 0 };
            return noughts == 2;
        }
        if if role != 0 { is_file | is_rank | (key == b'X') } else { noughts != 0 && is_nought } {
            table.close_menu();
        }
        if !table.may_move() {
            table.typing.clear();
        } else if noughts == 2 && key != key::BACK {
            table.typing.clear();
            self.castle(if is_nought { 2u8.wrapping_neg() } else { 2 });
            return true;
        } else if is_nought {
            table.typing.clear();
            table.typing.noughts = noughts + 1;
            table.typing_tenths = if noughts == 0 { 0 } else { TYPING_TENTHS };
            return noughts != 0;
        } else if is_file {
            let typing = &mut table.typing;
            typing.may_be_pawn = role == 0 && last_file == b'B';
            if typing.may_be_pawn {
                typing.role = BISHOP;
            } else {
                typing.file = last_file;
            }
            (typing.last_file, typing.noughts) = (key, 0);
        } else if is_rank && last_file != 0 {
            table.typing_tenths = TYPING_TENTHS;
            let is_refused = self.find_mover((last_file - b'A') | (key - b'1') << 3);
            self.table.typing.clear();
            return is_refused;
        } else if is_rank && role != 0 {
            table.typing.rank = key;
            return true;
        } else if key == b'X' && role | last_file != 0 {
            return true;
        } else {
            table.typing.clear();
            table.typing.role = match key {
                b'N' => KNIGHT,
                b'R' if table.played() == table.record.word(field::KEPT) => ROOK,
                b'Q' => QUEEN,
                b'K' => KING,
                _ => 0,
            };
        }
        false
    }

    /// Picks up the one piece that the typed move can mean. Says whether the move was refused.
    fn find_mover(&mut self, to: u8) -> bool {
        if self.table.chosen != NOWHERE && self.table.typing.role == 0 || self.table.is_own(to) {
            return false;
        }
        let mut found = NOWHERE;
        for index in 0..self.engine.legal_moves() {
            let legal = self.engine.legal_move(index);
            let from = legal.from().index();
            if legal.to().index() == to
                && self.table.typing.fits(self.table.board[usize::from(from)] & 7, from, to)
            {
                if found != NOWHERE && found != from {
                    self.table.refuse(Text::AMBIGUOUS);
                    return true;
                }
                found = from;
            }
        }
        self.choose(found);
        let is_refused = found == NOWHERE && self.table.typing.role | self.table.typing.file != 0;
        if is_refused {
            self.table.refuse(Text::ILLEGAL);
        }
        is_refused
    }

    fn castle(&mut self, step: u8) {
        let king = self.engine.king(color_of(self.table.side)).index();
        let to = king.wrapping_add(step) & 63;
        self.choose(king);
        if self.table.marks[usize::from(to)] == crate::board::TARGET {
            return self.make_move(king, to, 0);
        }
        self.choose(NOWHERE);
        self.table.refuse(Text::ILLEGAL);
    }
}
