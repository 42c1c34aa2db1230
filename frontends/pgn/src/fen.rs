//! Positions: FEN, and EPD's counters.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ferric_core::{Engine, Position};

pub(crate) const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The engine's position as a FEN.
pub fn fen(engine: &Engine) -> String {
    let mut fen = String::new();
    engine.write_fen(|byte| fen.push(byte.into()));
    fen
}

/// A line's words, without the quotes or the label that it may have been copied with.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_label = |word: &&str| ["fen", "fen:"].contains(&word.to_ascii_lowercase().as_str());
    let is_gap = |letter: char| letter.is_whitespace() || "\"“”;".contains(letter);
    line.split(is_gap).filter(|word| !word.is_empty()).skip_while(is_label)
}

/// Whether a line starts with something like a board.
pub(crate) fn is_position(line: &str) -> bool {
    words(line).next().is_some_and(|board| {
        board.starts_with(char::is_alphanumeric) && board.matches('/').count() > 2
    })
}

/// The position of a FEN or an EPD line, or why it is refused.
pub(crate) fn read(line: &str) -> Result<Position, String> {
    let line = line.replace(['–', '—'], "-");
    let words: Vec<_> = words(&line).collect();
    let Some((fields, rest)) = words.split_at_checked(4) else {
        return Err("a FEN has a board, the side to move, castling and en passant".into());
    };
    if rest.contains(&"moves") {
        return Err("moves cannot follow a FEN; give them as PGN, with a FEN tag".into());
    }
    let is_number = |word: &&str| word.starts_with(|letter: char| !letter.is_alphabetic());
    let mut numbers = rest.iter().copied().take_while(is_number);
    let mut counter = |opcode: &str, default| {
        let operand = rest.windows(2).find(|pair| pair[0] == opcode).map(|pair| pair[1]);
        numbers.next().or(operand).unwrap_or(default)
    };
    let fen = format!("{} {} {}", fields.join(" "), counter("hmvc", "0"), counter("fmvn", "1"));
    Position::from_fen(fen.as_bytes()).map_err(|cause| cause.to_string())
}
