//! A file of games or of positions, with every move of the chosen game checked.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use ferric_core::Position;

use crate::scan::{Scanner, Token, result_of};
use crate::sheet::DERIVED;
use crate::{Entry, Error, MoveFault, Sheet, fen, read_move, write_move};

const STANDARD_VARIANTS: [&str; 5] = ["", "standard", "normal", "chess", "from position"];
/// More plies than the seventy-five-move rule allows a game.
const LONGEST: usize = 18_000;
/// The characters of a stray word that an error quotes.
const EXCERPT: usize = 24;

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
        if bytes.len() > Self::LARGEST {
            return Err(Error("it is larger than 64 MiB; split it".into()));
        }
        let text = ferric_text::decode(bytes).map_err(|cause| Error(cause.into()))?;
        let mut starts = filled_lines(&text);
        let are_positions = starts.first().is_some_and(|&at| fen::is_position(line(&text, at)));
        if !are_positions {
            starts = game_starts(&text);
        }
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
        let start = *self.starts.get(index).ok_or_else(out_of_range)?;
        if self.are_positions {
            return Ok(Sheet::new(self.position(start, line(&self.text, start))?.to_string()));
        }

        let mut position = Position::start();
        let tokens = Scanner { text: &self.text, at: start }.game();
        let mut sheet = Sheet::new(position.to_string());
        for (at, token) in tokens.map_err(|(at, cause)| self.error(at, cause))? {
            match token {
                Token::Tag(name, value) => {
                    self.adopt(&mut sheet, &mut position, at, name, &value)?
                }
                Token::Word(_) if sheet.moves.len() == LONGEST => {
                    return Err(self.error(at, "the game is longer than the rules allow; cut it"));
                }
                Token::Word(word) => {
                    let entry = entry(&mut position, word).map_err(|fault| {
                        let (number, is_black) = sheet.number(sheet.moves.len());
                        let dots = if is_black { "..." } else { "." };
                        let word = excerpt(word);
                        self.error(at, format_args!("move {number}{dots} {word} {fault}; mend it"))
                    })?;
                    sheet.moves.push(entry);
                }
                Token::Note(note) => sheet.annotate(note),
                Token::Result(result) => sheet.result = result,
            }
        }
        Ok(sheet)
    }

    fn adopt(
        &self,
        sheet: &mut Sheet,
        position: &mut Position,
        at: usize,
        name: &str,
        value: &str,
    ) -> Result<(), Error> {
        let is = |other: &str| name.eq_ignore_ascii_case(other);
        if is("FEN") {
            *position = self.position(at, value)?;
            sheet.fen = position.to_string();
        } else if is("Result") {
            sheet.result = result_of(value.trim()).unwrap_or("*");
        } else if is("Variant") && !STANDARD_VARIANTS.contains(&&*value.trim().to_lowercase()) {
            let cause = format!("this is {}, and Ferric plays standard chess", excerpt(value));
            return Err(self.error(at, cause));
        } else if !DERIVED.into_iter().any(is) {
            sheet.set_tag(name, value);
        }
        Ok(())
    }

    fn position(&self, at: usize, text: &str) -> Result<Position, Error> {
        fen::read(text).map_err(|cause| self.error(at, cause + "; mend the FEN"))
    }

    fn error(&self, at: usize, cause: impl Display) -> Error {
        Error(format!("line {}: {cause}", 1 + self.text[..at].matches('\n').count()))
    }
}

fn entry(position: &mut Position, word: &str) -> Result<Entry, MoveFault> {
    let played = read_move(position, word)?;
    let san = write_move(position, played).ok_or(MoveFault::Illegal)?;
    position.play(played).map_err(|_| MoveFault::Illegal)?;
    Ok(Entry { played, san, notes: Vec::new() })
}

/// The start of a user's text, in quotes, with control characters spelt out.
fn excerpt(text: &str) -> String {
    format!("{:?}", String::from_iter(text.chars().take(EXCERPT)))
}

fn line(text: &str, at: usize) -> &str {
    text[at..].lines().next().unwrap_or_default()
}

/// Where each line starts that is neither blank nor a `#` comment.
fn filled_lines(text: &str) -> Vec<usize> {
    let starts = core::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let first = |at| line(text, at).trim_start().chars().next();
    starts.filter(|&at| first(at).is_some_and(|letter| letter != '#')).collect()
}

fn game_starts(text: &str) -> Vec<usize> {
    let (mut scanner, mut starts) = (Scanner { text, at: 0 }, Vec::new());
    while scanner.at < text.len() {
        let start = scanner.at;
        match scanner.game() {
            Ok(tokens) if tokens.iter().all(|(_, token)| matches!(token, Token::Note(_))) => {
                continue;
            }
            Ok(_) => {}
            Err((at, _)) => {
                scanner.at = text[at..].find("\n[Event ").map_or(text.len(), |next| at + next);
            }
        }
        starts.push(start);
    }
    starts
}
