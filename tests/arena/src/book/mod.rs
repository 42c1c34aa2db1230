//! Opening books: read from PGN, FEN or EPD, or generated from a seed.

mod generate;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use ferric_referee::{PositionKey, Referee, Start};
use serde::{Deserialize, Serialize};

use crate::{files, pgn};
pub(crate) use generate::{Judge, generate};

/// Where a pair of games starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Opening {
    /// `None` for the usual first position.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
    /// In UCI notation.
    pub moves: String,
}

impl Opening {
    pub fn start(&self) -> Result<Start> {
        self.fen.as_deref().map_or(Ok(Start::default()), Start::parse)
    }

    /// The game after the opening's moves.
    pub fn referee(&self) -> Result<Referee> {
        let mut referee = Referee::new(&self.start()?);
        for text in self.moves.split_whitespace() {
            referee.play_uci(text)?;
        }
        Ok(referee)
    }
}

/// Legal, unfinished openings, no two of which reach the same position.
#[derive(Debug, Default)]
pub(crate) struct Book {
    pub name: String,
    pub openings: Vec<Opening>,
    /// How many openings were left out for repeating an earlier one.
    pub repeats: usize,
    seen: HashSet<(PositionKey, u8)>,
}

impl Book {
    /// The 256 four-ply openings of the ladder.
    pub fn ladder() -> Self {
        Self::parse("ladder.pgn", include_str!("../../books/ladder.pgn"))
            .expect("the ladder's book is checked by a test")
    }

    /// Reads a book whole. Its content, not its name, tells its format.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &files::read_text(path)?)
    }

    fn parse(name: &str, text: &str) -> Result<Self> {
        let mut book = Self { name: name.to_owned(), ..Self::default() };
        if let Some(lines) = ferric_text::fen::lines(text) {
            let (mut counted, mut number) = (0, 1);
            for (at, line) in lines {
                number += text[std::mem::replace(&mut counted, at)..at].matches('\n').count();
                let (start, caution) = Start::parse_noting(line).map_err(|cause| {
                    anyhow!("{name}:{number}: {cause}; mend or remove the line")
                })?;
                book.caution(number, caution);
                book.add_read(number, Opening { fen: start.fen(), moves: String::new() })?;
            }
        } else {
            for record in pgn::Reader::new(name, text) {
                let record = record?;
                book.caution(record.line, record.caution);
                book.add_read(
                    record.line,
                    Opening { fen: record.start.fen(), moves: record.moves },
                )?;
            }
        }
        ensure!(!book.openings.is_empty(), "{name} holds no opening; give a PGN, FEN or EPD file");
        Ok(book)
    }

    fn caution(&self, line: usize, caution: Option<String>) {
        if let Some(caution) = caution {
            eprintln!("note: {}:{line}: {caution}", files::printable(&self.name));
        }
    }

    fn add_read(&mut self, line: usize, opening: Opening) -> Result<()> {
        let referee = opening.referee()?;
        if let Some(rule) = referee.ending() {
            bail!("{}:{line}: this game is already over by {}; remove it", self.name, rule.words());
        }
        if self.is_new(&referee) {
            self.openings.push(opening);
        } else {
            self.repeats += 1;
        }
        Ok(())
    }

    /// Notes the position. A clock that is far from fifty moves does not make it a new one.
    fn is_new(&mut self, referee: &Referee) -> bool {
        self.seen.insert((referee.key(), referee.board().halfmove_clock().max(50)))
    }

    /// A hash of the openings, whatever file and format they came from.
    pub fn sha256(&self) -> String {
        let line = |opening: &Opening| {
            format!("{} {}\n", opening.fen.as_deref().unwrap_or("startpos"), opening.moves)
        };
        files::sha256(self.openings.iter().map(line).collect::<String>())
    }

    /// Each opening's last position, with its counters.
    pub fn to_epd(&self) -> Result<String> {
        let line = |opening: &Opening| {
            let board = opening.referee()?.board().clone();
            let fen = board.to_string();
            let position = fen.rsplitn(3, ' ').last().unwrap_or_default();
            Ok(format!(
                "{position} hmvc {}; fmvn {};\n",
                board.halfmove_clock(),
                board.fullmove_number()
            ))
        };
        self.openings.iter().map(line).collect()
    }

    pub fn to_pgn(&self) -> Result<String> {
        let mut text = String::new();
        for opening in &self.openings {
            let start = opening.start()?;
            let mut referee = Referee::new(&start);
            let mut writer = pgn::Writer::new(&mut text);
            writer.tag("Result", "*");
            writer.start(&start);
            for word in opening.moves.split_whitespace() {
                let board = referee.board().clone();
                writer.play(&board, referee.play_uci(word)?);
            }
            writer.finish("*");
        }
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ladder_has_256_different_four_ply_openings() {
        let book = Book::ladder();
        assert_eq!((book.openings.len(), book.repeats), (256, 0));
        assert!(book.openings.iter().all(|opening| opening.moves.split(' ').count() == 4));
    }

    #[test]
    fn transpositions_count_once() {
        let book = Book::parse("t", "1. e4 e5 2. Nf3 *\n1. Nf3 e5 2. e4 *\n1. d4 *").unwrap();
        assert_eq!((book.openings.len(), book.repeats), (2, 1));
    }

    #[test]
    fn a_book_is_read_as_the_front_ends_read_it() {
        let position = "4k3/8/8/8/8/8/P7/4K3 w - -";
        for (text, games) in [
            ("1. e4 {x} 1. ... c5 1–0 {on time}\r\n1.\u{A0}♘f3 +- d5 ½–½".into(), 2),
            (format!("[FEN \"{position} 0 0\"] 0. a4 Kd7 1. a5 *"), 1),
            (
                format!("{position}; bm a4;\0\n{position} c0 \"the pawn moves first\"; hmvc 60;\0"),
                2,
            ),
            ("[FEN \"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w KQkq - 0 1\"] 1. e4".into(), 1),
            ("[Variant \"Atomic\"] 1. e4 *".into(), 0),
            ("1. e4 -- 2. d4 *".into(), 0),
            ("1. e4 {never closed".into(), 0),
        ] {
            let text: String = text;
            let theirs = ferric_pgn::Games::decode(text.as_bytes()).unwrap();
            let moves = |sheet: ferric_pgn::Sheet| {
                Vec::from_iter(sheet.moves.iter().map(|it| it.played.to_string())).join(" ")
            };
            let theirs = (0..theirs.count()).flat_map(|game| theirs.get(game)).map(moves);
            let book = Book::parse("t", &ferric_text::decode(text.as_bytes()).unwrap());
            let ours =
                Vec::from_iter(book.unwrap_or_default().openings.into_iter().map(|it| it.moves));
            assert_eq!((ours.len(), ours), (games, theirs.collect()), "{text}");
        }
    }

    #[test]
    fn refusals_name_the_line() {
        for (text, expected) in [
            ("\n1. f3 e5 2. g4 Qh4# 0-1", "t:2: this game is already over by checkmate"),
            ("# title\n4k3/8/8/8/8/8/4P3/4K3 w - -\n\nnonsense", "t:4: a position needs"),
            ("\n", "t holds no opening"),
        ] {
            let error = Book::parse("t", text).unwrap_err().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
