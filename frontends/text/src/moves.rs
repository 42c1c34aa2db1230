//! A move as people write it: in short or long algebraic notation, or as two squares.

use alloc::vec::Vec;

use crate::DASHES;

/// A legal move. A square is a number, from 0 for a1 to 63 for h8, and a role a capital letter.
#[derive(Clone, Copy, Debug)]
pub struct Legal {
    /// What moves.
    pub role: u8,
    /// Where from.
    pub from: u8,
    /// Where to. A king that castles goes two files.
    pub to: u8,
    /// What a pawn becomes.
    pub promotion: Option<u8>,
}

/// Why a text names no one legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It is in no known notation.
    Unreadable,
    /// No legal move fits it.
    Illegal,
    /// Several pieces could make it.
    Ambiguous,
    /// It is the move with this index, but does not say what the pawn becomes.
    Promotion(usize),
}

impl Fault {
    /// The end of a sentence about the move.
    pub const fn words(self) -> &'static str {
        match self {
            Self::Unreadable => "is not a move like e4, Nf3 or g1f3",
            Self::Illegal => "is not legal",
            Self::Ambiguous => "fits more than one piece",
            Self::Promotion(_) => "does not say what the pawn becomes",
        }
    }
}

impl Legal {
    /// The square of the rook that it castles with.
    fn rook(self) -> Option<u8> {
        let castles = self.role == b'K' && self.from.abs_diff(self.to) == 2;
        castles.then_some(if self.to > self.from { self.from | 7 } else { self.from & !7 })
    }
}

/// Only the letters that tell moves apart, with figurines as letters and zeros as `O`.
fn essence(text: &str) -> Vec<u8> {
    let plain = |letter: char| match letter {
        'x' | 'X' | '×' | ':' | '-' | '=' | '+' | '#' | '!' | '?' => None,
        _ if DASHES.contains(&letter) || letter.is_whitespace() => None,
        '0' | 'o' => Some(b'O'),
        '♔'..='♟' => Some(b"KQRBNP"[(letter as usize - '♔' as usize) % 6]),
        _ => Some(u8::try_from(letter).unwrap_or(0)),
    };
    text.trim().trim_end_matches("e.p.").chars().filter_map(plain).collect()
}

fn square(file: u8, rank: u8) -> Option<u8> {
    matches!((file, rank), (b'a'..=b'h', b'1'..=b'8')).then(|| (rank - b'1') * 8 + (file - b'a'))
}

/// The index of the one move that `text` names.
///
/// # Errors
///
/// If there is none, or more.
pub fn find(text: &str, moves: &[Legal]) -> Result<usize, Fault> {
    let letters = essence(text);
    if let b"OO" | b"OOO" = &letters[..] {
        let corner = if letters.len() == 2 { 7 } else { 0 };
        let fits = |it: &Legal| it.rook().is_some_and(|rook| rook & 7 == corner);
        return moves.iter().position(fits).ok_or(Fault::Illegal);
    }
    let squares = by_squares(&letters.to_ascii_lowercase(), moves);
    match letters[..] {
        // This is a bishop's move, if a bishop can make it.
        [b'B', _, b'a'..=b'h', _] => by_piece(&letters, moves).or_else(|it| squares.ok_or(it)),
        _ => squares.map_or_else(|| by_piece(&letters, moves), Ok),
    }
}

fn by_squares(letters: &[u8], moves: &[Legal]) -> Option<usize> {
    let (&[a, b, c, d], rest @ ([] | [_])) = letters.split_first_chunk()? else { return None };
    let (from, to, promotion) = (square(a, b)?, square(c, d)?, rest.first());
    moves.iter().position(|it| {
        it.from == from
            && (it.to == to || it.rook() == Some(to))
            && it.promotion == promotion.map(u8::to_ascii_uppercase)
    })
}

fn by_piece(letters: &[u8], moves: &[Legal]) -> Result<usize, Fault> {
    let role_of = |letter: u8| {
        Some(letter.to_ascii_uppercase())
            .filter(|it| b"PNBRQK".contains(it))
            .ok_or(Fault::Unreadable)
    };
    let (role, rest) = match letters {
        // A small b is a file.
        [letter, rest @ ..] if !(b'a'..=b'h').contains(letter) => (Some(role_of(*letter)?), rest),
        rest => (None, rest),
    };
    let (rest, promotion) = match rest {
        [rest @ .., letter] if !letter.is_ascii_digit() => (rest, Some(role_of(*letter)?)),
        rest => (rest, None),
    };
    let [origin @ .., file, rank] = rest else { return Err(Fault::Unreadable) };
    let to = square(*file, *rank).ok_or(Fault::Unreadable)?;
    let (file, rank) = match *origin {
        [] if role.is_none() => (Some(*file), None),
        [] => (None, None),
        [file @ b'a'..=b'h'] => (Some(file), None),
        [rank @ b'1'..=b'8'] => (None, Some(rank)),
        [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => (Some(file), Some(rank)),
        _ => return Err(Fault::Unreadable),
    };
    let fits = |&index: &usize| {
        let it = moves[index];
        it.to == to
            && it.role == role.unwrap_or(b'P')
            && file.is_none_or(|file| file == b'a' + it.from % 8)
            && rank.is_none_or(|rank| rank == b'1' + it.from / 8)
            && promotion.is_none_or(|role| it.promotion == Some(role))
    };
    match Vec::from_iter((0..moves.len()).filter(fits))[..] {
        [] => Err(Fault::Illegal),
        [only] => Ok(only),
        [first, _, _, last] if moves[first].from == moves[last].from => {
            Err(Fault::Promotion(first))
        }
        _ => Err(Fault::Ambiguous),
    }
}
