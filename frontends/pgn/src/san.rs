//! Moves in algebraic notation.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use ferric_core::{Color, Engine, Move, Outcome, Piece, Position, Role, Square};

/// Why a text names no one legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveFault {
    /// It is in no known notation.
    Unreadable,
    /// No legal move fits it.
    Illegal,
    /// Several pieces could make it.
    Ambiguous,
    /// A pawn goes from the first square to the second, and what it becomes is not said.
    Promotion(Square, Square),
}

impl fmt::Display for MoveFault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Unreadable => "is not a move like e4, Nf3 or g1f3",
            Self::Illegal => "is not legal",
            Self::Ambiguous => "fits more than one piece",
            Self::Promotion(..) => "does not say what the pawn becomes",
        })
    }
}

fn mover(position: &Position, played: Move) -> Option<Role> {
    position.piece_at(played.from()).map(Piece::role)
}

fn letter(role: Role) -> char {
    Piece::new(Color::White, role).letter().into()
}

fn castling(position: &Position, played: Move) -> Option<&'static str> {
    match (mover(position, played)?, played.from().file(), played.to().file()) {
        (Role::King, 4, 6) => Some("O-O"),
        (Role::King, 4, 2) => Some("O-O-O"),
        _ => None,
    }
}

/// Plays a move if it is legal, and returns it in standard algebraic notation.
pub fn san(engine: &mut Engine, played: Move) -> Option<String> {
    let text = write_move(&engine.position().ok()?, played)?;
    engine.play(played).ok().map(|()| text)
}

/// [`read_move`], in an engine's position.
pub fn parse_move(engine: &mut Engine, text: &str) -> Result<Move, MoveFault> {
    read_move(&engine.position().map_err(|_| MoveFault::Illegal)?, text)
}

/// A move in standard algebraic notation, if it is legal.
pub fn write_move(position: &Position, played: Move) -> Option<String> {
    let mut text = match castling(position, played) {
        Some(text) => text.into(),
        None => describe(position, played)?,
    };
    let mut after = position.clone();
    after.play(played).ok()?;
    if after.in_check() {
        text.push(if after.outcome() == Some(Outcome::Checkmate) { '#' } else { '+' });
    }
    Some(text)
}

fn describe(position: &Position, played: Move) -> Option<String> {
    let (from, to, role) = (played.from(), played.to(), mover(position, played)?);
    let squares = played.to_string();
    let pawn_captures = role == Role::Pawn && from.file() != to.file();
    let mut rivals = Vec::from_iter(position.legal_moves());
    rivals.retain(|&it| it.to() == to && it.from() != from && mover(position, it) == Some(role));
    let shares = |line: fn(Square) -> u8| rivals.iter().any(|it| line(it.from()) == line(from));

    let mut text = String::from_iter((role != Role::Pawn).then(|| letter(role)));
    text += match (shares(Square::file), shares(Square::rank)) {
        (true, true) => &squares[..2],
        (true, false) => &squares[1..2],
        _ if pawn_captures || !rivals.is_empty() => &squares[..1],
        _ => "",
    };
    if pawn_captures || position.piece_at(to).is_some() {
        text.push('x');
    }
    text += &squares[2..4];
    text.extend(played.promotion().into_iter().flat_map(|role| ['=', letter(role)]));
    Some(text)
}

/// Only the letters that tell moves apart, with figurines as letters and zeros as `O`.
fn essence(text: &str) -> Vec<u8> {
    let text = text.trim().trim_end_matches("e.p.");
    let plain = |letter: char| match letter {
        'x' | '×' | ':' | '-' | '–' | '—' | '‑' | '=' | '+' | '#' | '!' | '?' | ' ' => None,
        '0' | 'o' => Some(b'O'),
        '♔'..='♟' => Some(b"KQRBNP"[(letter as usize - '♔' as usize) % 6]),
        _ => Some(u8::try_from(letter).unwrap_or(0)),
    };
    text.chars().filter_map(plain).collect()
}

/// Reads a legal move in short or long algebraic notation, or as two squares.
pub fn read_move(position: &Position, text: &str) -> Result<Move, MoveFault> {
    let letters = essence(text);
    if let Ok(played) = position.parse_move(&letters.to_ascii_lowercase())
        && !matches!(letters[..], [b'B', _, b'a'..=b'h', _])
    {
        return Ok(played);
    }
    let mut moves = Vec::from_iter(position.legal_moves());
    if let b"OO" | b"OOO" = &letters[..] {
        let fits = |&it: &Move| castling(position, it).is_some_and(|name| essence(name) == letters);
        return moves.into_iter().find(fits).ok_or(MoveFault::Illegal);
    }

    let role_of = |letter| Piece::from_letter(letter).map(Piece::role).ok_or(MoveFault::Unreadable);
    let (role, rest) = match &letters[..] {
        // A small b is a file.
        [letter, rest @ ..] if !(b'a'..=b'h').contains(letter) => (Some(role_of(*letter)?), rest),
        rest => (None, rest),
    };
    let (rest, promotion) = match rest {
        [rest @ .., letter] if !letter.is_ascii_digit() => (rest, Some(role_of(*letter)?)),
        rest => (rest, None),
    };
    let [origin @ .., file, rank] = rest else { return Err(MoveFault::Unreadable) };
    let to = Square::parse(*file, *rank).ok_or(MoveFault::Unreadable)?;
    let (file, rank) = match *origin {
        [] if role.is_none() => (Some(*file), None),
        [] => (None, None),
        [file @ b'a'..=b'h'] => (Some(file), None),
        [rank @ b'1'..=b'8'] => (None, Some(rank)),
        [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => (Some(file), Some(rank)),
        _ => return Err(MoveFault::Unreadable),
    };
    moves.retain(|&it| {
        it.to() == to
            && mover(position, it) == Some(role.unwrap_or(Role::Pawn))
            && file.is_none_or(|file| file == b'a' + it.from().file())
            && rank.is_none_or(|rank| rank == b'1' + it.from().rank())
            && promotion.is_none_or(|role| it.promotion() == Some(role))
    });
    match moves[..] {
        [] => Err(MoveFault::Illegal),
        [only] => Ok(only),
        [first, .., last] if moves.len() == 4 && first.from() == last.from() => {
            Err(MoveFault::Promotion(first.from(), to))
        }
        _ => Err(MoveFault::Ambiguous),
    }
}
