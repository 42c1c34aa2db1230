//! Positions: FEN, and EPD's counters.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{DASHES, excerpt};

/// No position and its operations fill a longer line.
const LONGEST_LINE: usize = 64 << 10;
const QUOTES: [char; 3] = ['"', '“', '”'];

/// Which castling a position may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Castling {
    /// With a king on the e-file and rooks in the corners. Rights are written `KQkq`.
    Standard,
    /// From anywhere on the first rank. Rights are written as their rooks' files.
    Chess960,
}

/// A position as it was read. Whether it is a legal one is for the rules to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fen<'a> {
    /// Its six fields.
    pub text: String,
    /// Tells of castling rights that were dropped, since their king or rook is gone.
    pub note: Option<String>,
    /// What follows the word `moves`, if that is there.
    pub moves: Option<&'a str>,
}

/// The words of a line. Each comes with whether it is in quotes, and with the text after it.
fn words(mut rest: &str) -> impl Iterator<Item = (&str, bool, &str)> {
    let is_gap = |letter: char| letter.is_whitespace() || letter == ';' || QUOTES.contains(&letter);
    let is_label = |word: &str| ["fen", "fen:"].iter().any(|it| it.eq_ignore_ascii_case(word));
    let mut is_quoted = false;
    let next = move || {
        let (gap, text) = rest.split_at(rest.find(|letter| !is_gap(letter))?);
        is_quoted ^= gap.matches(QUOTES).count() % 2 == 1;
        let word;
        (word, rest) = text.split_at(text.find(is_gap).unwrap_or(text.len()));
        Some((word, is_quoted, rest))
    };
    core::iter::from_fn(next).skip_while(move |(word, ..)| is_label(word))
}

/// Where each line of `text` starts that is neither blank nor a remark, if the first is a position.
pub fn lines(text: &str) -> Option<impl Iterator<Item = (usize, &str)>> {
    let placed = text
        .split('\n')
        .scan(0, |at, line| Some((core::mem::replace(at, *at + line.len() + 1), line.trim())));
    let is_remark = |line: &str| line.starts_with(['#', ';', '%']) || line.starts_with("//");
    let mut lines = placed.filter(move |(_, line)| !line.is_empty() && !is_remark(line)).peekable();
    let (board, ..) = words(lines.peek()?.1).next()?;
    (board.starts_with(char::is_alphanumeric) && board.matches('/').count() > 2).then_some(lines)
}

impl<'a> Fen<'a> {
    /// Reads a FEN with or without its counters, or EPD, whose `hmvc` and `fmvn` give them.
    ///
    /// # Errors
    ///
    /// Gives the cause.
    pub fn read(line: &'a str, castling: Castling) -> Result<Self, String> {
        let mut words = words(line);
        let fields = Vec::from_iter(words.by_ref().take(4));
        let is_moves = |word: &str| word.eq_ignore_ascii_case("moves");
        let [board, side, rights, passant] = fields[..]
            .try_into()
            .ok()
            .filter(|fields: &[(&str, _, _); 4]| !fields.iter().any(|field| is_moves(field.0)))
            .ok_or(
                "a position needs four fields: a board, the side to move, castling and en passant",
            )?;

        let (mut counters, mut moves) = ([0, 1], None);
        // The counter that the next word gives, and whether it does so as a field of a FEN.
        let (mut next, mut is_field) = (Some(0), true);
        for (word, is_quoted, after) in words {
            // The whole position may stand in quotes. Any others hold an operand's text.
            let is_text = is_quoted && !(board.1 && is_field);
            if line.len() - after.len() > LONGEST_LINE {
                return Err(format!("the line is over the limit of {LONGEST_LINE} bytes"));
            } else if is_text || is_field && word.starts_with(char::is_alphabetic) {
                (next, is_field) = (None, false);
            }
            if let Some(counter) = next {
                counters[counter] = count(word)?;
                next = (is_field && counter == 0).then_some(1);
                is_field = next.is_some();
            } else if !is_text && is_moves(word) {
                moves = Some(after);
                break;
            } else if !is_text {
                next = ["hmvc", "fmvn"].iter().position(|it| it.eq_ignore_ascii_case(word));
            }
        }

        let (rights, dropped) = settle(board.0, &rights.0.replace(DASHES, "-"), castling)?;
        let [side, passant] = [side, passant].map(|it| it.0.replace(DASHES, "-").to_lowercase());
        let [clock, number] = [counters[0].min(u8::MAX.into()), counters[1].max(1)];
        Ok(Self {
            text: format!("{} {side} {rights} {passant} {clock} {number}", board.0),
            note: (!dropped.is_empty()).then(|| {
                format!("The right to castle {dropped} is dropped: its king or rook is not at home")
            }),
            moves,
        })
    }

    /// The same for a file, in which no moves follow.
    ///
    /// # Errors
    ///
    /// Gives the cause.
    pub fn alone(line: &'a str) -> Result<Self, String> {
        let fen = Self::read(line, Castling::Standard)?;
        match fen.moves {
            Some(_) => Err("moves cannot follow a FEN; give them as PGN, with a FEN tag".into()),
            None => Ok(fen),
        }
    }
}

/// Nothing depends on how far past the largest number a counter is.
fn count(word: &str) -> Result<u16, String> {
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
    let number = is_number.then(|| word.parse().unwrap_or(u16::MAX));
    number.ok_or_else(|| format!("{} is not a move counter", excerpt(word)))
}

/// The rights that stand, and those that are dropped. What cannot be read is left to be refused.
fn settle(board: &str, rights: &str, castling: Castling) -> Result<(String, String), String> {
    let squares = |rank: &str| -> Vec<char> {
        let run = |it: char| core::iter::repeat_n(it, it.to_digit(10).map_or(1, |n| n as usize));
        rank.chars().flat_map(run).take(9).collect()
    };
    let homes =
        [board.rsplit('/').next(), board.split('/').next()].map(|it| squares(it.unwrap_or("")));
    let is_right = |letter: char| matches!(letter.to_ascii_lowercase(), 'a'..='h' | 'k' | 'q');
    if homes.iter().any(|home| home.len() != 8) || !rights.chars().all(is_right) {
        return Ok((rights.into(), String::new()));
    }
    let (mut kept, mut dropped) = (Vec::new(), String::new());
    for letter in rights.chars() {
        let is_black = letter.is_lowercase();
        let own = |letter: char| if is_black { letter } else { letter.to_ascii_uppercase() };
        let home = &homes[usize::from(is_black)];
        let is_rook = |&file: &usize| home[file] == own('r');
        let pieces = home.iter().position(|&it| it == own('k')).and_then(|king| {
            let rook = match letter.to_ascii_lowercase() {
                'k' => (king..8).rev().find(is_rook),
                'q' => (0..king).find(is_rook),
                file => Some(file as usize - 'a' as usize).filter(is_rook),
            };
            Some((king, rook?))
        });
        let right = match (pieces, castling) {
            (None, _) if dropped.contains(letter) => continue,
            (None, _) => {
                dropped.push(letter);
                continue;
            }
            (Some((_, rook)), Castling::Chess960) => char::from(b'a' + rook as u8),
            (Some((4, 7)), _) => 'k',
            (Some((4, 0)), _) => 'q',
            _ => {
                return Err(
                    "its castling rights fit only Chess960, which is not played here".into()
                );
            }
        };
        kept.push(own(right));
    }
    kept.sort_unstable();
    kept.dedup();
    Ok((if kept.is_empty() { "-".into() } else { kept.into_iter().collect() }, dropped))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "4k3/8/8/8/8/8/P7/4K3";

    #[test]
    fn counters_are_fields_or_operations_and_text_is_passed_over() {
        for (line, rest) in [
            ("@ w - -; bm a4;", "0 1"),
            ("@ w - - c0 \"the pawn moves first; hmvc 9\"; fmvn 30;", "0 30"),
            ("FEN: “@ W – – 7\u{A0}30”", "7 30"),
            ("@ w - - 7 0 ;D1 20", "7 1"),
            ("@ w - - 999 99999 +0+0", "255 65535"),
        ] {
            let line = line.replace('@', BOARD);
            assert_eq!(Fen::alone(&line).unwrap().text, format!("{BOARD} w - - {rest}"));
        }
        let line = format!("{BOARD} w - - id \"no moves\"; MOVES a2a4");
        assert_eq!(Fen::read(&line, Castling::Standard).unwrap().moves, Some(" a2a4"));
    }

    #[test]
    fn rights_are_kept_dropped_or_named_as_chess960() {
        let read = |home: &str, rights: &str, castling| {
            let line = format!("r3k2r/8/8/8/8/8/8/{home} w {rights} -");
            let fen = Fen::read(&line, castling)?;
            Ok::<_, String>((String::from(fen.text.split(' ').nth(2).unwrap()), fen.note.is_some()))
        };
        assert_eq!(read("4K2R", "KQkq", Castling::Standard), Ok(("Kkq".into(), true)));
        assert_eq!(read("R3K2R", "HAha", Castling::Standard), Ok(("KQkq".into(), false)));
        assert_eq!(read("RRK3R1", "KBq", Castling::Chess960), Ok(("BGa".into(), false)));
        assert!(read("RK5R", "KQ", Castling::Standard).unwrap_err().contains("Chess960"));
    }
}
