//! A file of games or of positions, with every move of the chosen game checked.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ferric_core::Position;
use ferric_text::excerpt;
use ferric_text::fen::{self, Fen};
use ferric_text::pgn::{Fault, Scanner, Token, line_of, result_of};

use crate::sheet::DERIVED;
use crate::{Entry, Error, MoveFault, Sheet, read_move, write_move};

/// The games of a PGN file, or the positions of a FEN or EPD file. There is at least one.
#[derive(Clone, Debug)]
pub struct Games {
    text: String,
    starts: Vec<usize>,
    are_positions: bool,
}

impl Games {
    /// The most bytes that are read.
    pub const LARGEST: usize = 64 << 20;

    /// Finds the games in UTF-8, UTF-16 or Latin-1. A fault in one does not spoil the others.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        Self::decode_at_most(bytes, Self::LARGEST)
    }

    /// The same with another limit.
    #[doc(hidden)]
    pub fn decode_at_most(bytes: &[u8], largest: usize) -> Result<Self, Error> {
        if bytes.len() > largest {
            return Err(Error(format!("it is larger than {} MiB; split it", largest >> 20)));
        }
        let text = ferric_text::decode(bytes).map_err(|cause| Error(cause.into()))?;
        let positions = fen::lines(&text).map(|lines| Vec::from_iter(lines.map(|(at, _)| at)));
        let are_positions = positions.is_some();
        let starts = positions.unwrap_or_else(|| game_starts(&text));
        if starts.is_empty() {
            return Err(Error("it holds no game or position".into()));
        }
        Ok(Self { text, starts, are_positions })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// Whether they are positions, one a line.
    pub fn are_positions(&self) -> bool {
        self.are_positions
    }

    /// One of them, counted from 0. A position is a game without moves.
    pub fn get(&self, index: usize) -> Result<Sheet, Error> {
        let out_of_range = || Error(format!("choose a number from 1 to {}", self.count()));
        let at = *self.starts.get(index).ok_or_else(out_of_range)?;
        let mut game =
            Reading { sheet: Sheet::new(crate::fen::START.into()), position: Position::start() };
        let read = if self.are_positions {
            let line = self.text[at..].lines().next().unwrap_or_default();
            game.begin_at(line).map_err(|cause| Fault { at, cause })
        } else {
            Scanner::new(&self.text, at).game(|token| game.take(token)).map(drop)
        };
        read.map_err(|it| Error(format!("line {}: {}", line_of(&self.text, it.at), it.cause)))?;
        Ok(game.sheet)
    }
}

/// A game as far as it has been read.
struct Reading {
    sheet: Sheet,
    position: Position,
}

impl Reading {
    fn begin_at(&mut self, line: &str) -> Result<(), String> {
        let mend = |cause: String| cause + "; mend the FEN";
        let fen = Fen::alone(line).map_err(mend)?;
        self.position =
            Position::from_fen(fen.text.as_bytes()).map_err(|it| mend(it.to_string()))?;
        self.sheet.fen = self.position.to_string();
        if let Some(note) = fen.note {
            self.sheet.annotate(format!("{{{note}}}"));
            self.sheet.caution = Some(note);
        }
        Ok(())
    }

    fn take(&mut self, token: Token) -> Result<(), String> {
        match token {
            Token::Tag(name, value) => {
                let is = |other: &str| name.eq_ignore_ascii_case(other);
                if is("FEN") {
                    self.begin_at(&value)?;
                } else if is("Result") {
                    self.sheet.result = result_of(value.trim()).unwrap_or("*");
                } else if !DERIVED.into_iter().chain([""]).any(is) {
                    self.sheet.set_tag(&name.replace(char::is_whitespace, "_"), &value);
                }
            }
            Token::Move(word) => self.play(word).map_err(|fault| {
                let (number, is_black) = self.sheet.number(self.sheet.moves.len());
                let dots = if is_black { "..." } else { "." };
                format!("move {number}{dots} {} {fault}; mend it", excerpt(word))
            })?,
            Token::Note(note) => self.sheet.annotate(note.into_owned()),
            Token::Result(result) => self.sheet.result = result,
        }
        Ok(())
    }

    fn play(&mut self, word: &str) -> Result<(), MoveFault> {
        let played = read_move(&self.position, word)?;
        let san = write_move(&self.position, played).ok_or(MoveFault::Illegal)?;
        self.position.play(played).map_err(|_| MoveFault::Illegal)?;
        self.sheet.moves.push(Entry { played, san, notes: Vec::new() });
        Ok(())
    }
}

fn game_starts(text: &str) -> Vec<usize> {
    let mut scanner = Scanner::new(text, 0);
    let next = || {
        let start = scanner.place();
        scanner.game(|_| Ok(())).unwrap_or(true).then_some(start)
    };
    core::iter::from_fn(next).collect()
}
