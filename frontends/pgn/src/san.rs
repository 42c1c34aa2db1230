//! Moves in algebraic notation.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use ferric_core::{Color, Engine, Move, Outcome, Piece, Position, Role, Square};
use ferric_text::moves::{self, Fault, Legal};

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
        let fault = match self {
            Self::Unreadable => Fault::Unreadable,
            Self::Illegal => Fault::Illegal,
            Self::Ambiguous => Fault::Ambiguous,
            Self::Promotion(..) => Fault::Promotion(0),
        };
        out.write_str(fault.words())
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

/// Reads a legal move in short or long algebraic notation, or as two squares.
pub fn read_move(position: &Position, text: &str) -> Result<Move, MoveFault> {
    let legal = Vec::from_iter(position.legal_moves());
    let describe = |&it: &Move| Legal {
        role: mover(position, it).map_or(0, |role| letter(role) as u8),
        from: it.from().index(),
        to: it.to().index(),
        promotion: it.promotion().map(|role| letter(role) as u8),
    };
    let found = moves::find(text, &Vec::from_iter(legal.iter().map(describe)));
    found.map(|index| legal[index]).map_err(|fault| match fault {
        Fault::Unreadable => MoveFault::Unreadable,
        Fault::Illegal => MoveFault::Illegal,
        Fault::Ambiguous => MoveFault::Ambiguous,
        Fault::Promotion(index) => MoveFault::Promotion(legal[index].from(), legal[index].to()),
    })
}
