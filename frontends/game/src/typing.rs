//! Moves typed in algebraic notation, on a keyboard that has one case and few keys to spare.
//!
//! `N`, `Q`, `R` and `O` keep their jobs. What follows shows that one of them began a move, and then
//! the question that it asked goes away.

use crate::board::NOWHERE;
use crate::command::TYPING_TENTHS;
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
        if key < b' ' && self.table.typing.noughts == 0
            || key == FLAG_KEY
            || !self.follow_typing(key)
        {
            self.obey(key);
        }
        if key < b' ' && key != key::UP {
            self.table.typing = Typing::NONE;
        }
    }

    /// Says whether the key has been dealt with.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.typing"), inline(never))]
    fn follow_typing(&mut self, key: u8) -> bool {
        let table = &mut self.table;
        let mut typed = core::mem::replace(&mut table.typing, Typing::NONE);
        let (is_file, is_rank) = (matches!(key, b'A'..=b'H'), matches!(key, b'1'..=b'8'));
        // The Atari's key for a dash is also its key for up.
        let (is_nought, is_dash) = (key == b'O' || key == b'0', key == b'-' || key == key::UP);
        if typed.noughts != 0 && is_dash {
            table.typing = typed;
            table.typing_tenths = if typed.is_castling() { TYPING_TENTHS } else { 0 };
            return typed.is_castling();
        }
        if typed.role != 0 && (is_file || is_rank || key == b'X') || typed.noughts != 0 && is_nought
        {
            table.close_menu();
        }
        if !table.may_move() {
            return false;
        }
        if typed.is_castling() && key != key::BACK {
            self.castle(if is_nought { 2u8.wrapping_neg() } else { 2 });
            return true;
        }
        let mut is_done = false;
        if is_nought {
            typed = Typing { noughts: typed.noughts + 1, ..Typing::NONE };
            is_done = typed.is_castling();
            table.typing_tenths = if is_done { TYPING_TENTHS } else { 0 };
        } else if is_file {
            typed.may_be_pawn = typed.role == 0 && typed.last_file == b'B';
            if typed.may_be_pawn {
                typed.role = BISHOP;
            } else {
                typed.file = typed.last_file;
            }
            (typed.last_file, typed.noughts) = (key, 0);
        } else if is_rank && typed.last_file != 0 {
            table.typing_tenths = TYPING_TENTHS;
            return self.find_mover(&typed, (typed.last_file - b'A') | (key - b'1') << 3);
        } else if is_rank && typed.role != 0 {
            (typed.rank, is_done) = (key, true);
        } else if key == b'X' && typed.role | typed.last_file != 0 {
            is_done = true;
        } else {
            let has_redo = table.played() != table.record.word(field::KEPT);
            typed = Typing::NONE;
            typed.role = match key {
                b'N' => KNIGHT,
                b'R' if !has_redo => ROOK,
                b'Q' => QUEEN,
                b'K' => KING,
                _ => 0,
            };
        }
        table.typing = typed;
        is_done
    }

    /// Picks up the one piece that the typed move can mean. Says whether the move was refused.
    fn find_mover(&mut self, typed: &Typing, to: u8) -> bool {
        if self.table.chosen != NOWHERE && typed.role == 0 || self.table.is_own(to) {
            return false;
        }
        let mut found = NOWHERE;
        for index in 0..self.engine.legal_moves() {
            let legal = self.engine.legal_move(index);
            let from = legal.from().index();
            if legal.to().index() == to
                && typed.fits(self.table.board[usize::from(from)] & 7, from, to)
            {
                if found != NOWHERE && found != from {
                    self.table.refuse(Text::AMBIGUOUS);
                    return true;
                }
                found = from;
            }
        }
        self.choose(found);
        let is_refused = found == NOWHERE && typed.role | typed.file != 0;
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
