//! `position`, as far as a host can do more with it than the 6502: a FEN is read as in a file, and
//! it may be one of Chess960.

use anyhow::{Context, Result, anyhow};
use cozy_chess::util::parse_uci_move;
use cozy_chess::{Board, Move};
use ferric_desktop::Game;
use ferric_text::excerpt;
use ferric_text::fen::{Castling, Fen};

use crate::printer::Printer;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

/// All that follows the first `keyword` in a line.
fn after<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let word = line.split_whitespace().find(|word| word.eq_ignore_ascii_case(keyword))?;
    Some(&line[word.as_ptr() as usize - line.as_ptr() as usize + word.len()..])
}

fn read_fen<'a>(text: &'a str, castling: Castling, out: &mut Printer) -> Result<Fen<'a>> {
    let fen = Fen::read(text, castling).map_err(anyhow::Error::msg)?;
    fen.note.iter().for_each(|note| writeln!(out, "info string {note}"));
    Ok(fen)
}

/// The line with its FEN in the plain form. `None` leaves the line for the session to judge.
pub(crate) fn tidy(line: &[u8], out: &mut Printer) -> Result<Option<String>> {
    let Ok(line) = ferric_text::decode(line) else { return Ok(None) };
    let Some(text) = after(&line, "fen") else { return Ok(None) };
    match read_fen(text, Castling::Standard, out) {
        Ok(Fen { text, moves, .. }) => {
            Ok(Some(format!("position fen {text} moves {}", moves.unwrap_or(""))))
        }
        Err(cause) if Fen::read(text, Castling::Chess960).is_ok() => {
            Err(anyhow!("{cause}; set Profile to desktop, and UCI_Chess960 to true"))
        }
        Err(_) => Ok(None),
    }
}

/// The game of Chess960 that a line gives.
pub(crate) fn shuffled(line: &[u8], out: &mut Printer) -> Result<Game> {
    let line = ferric_text::decode(line).map_err(anyhow::Error::msg)?;
    let usual = after(&line, "startpos").map(|rest| format!("{START} {rest}"));
    let text = usual.as_deref().or(after(&line, "fen")).context("it needs startpos or fen")?;
    let fen = read_fen(text, Castling::Chess960, out)?;
    let mut game = Game::new(board_of(&fen.text).context("the FEN is no legal position")?);
    for (count, word) in (1..).zip(fen.moves.unwrap_or("").split_whitespace()) {
        let found = legal_move(game.board(), &word.to_ascii_lowercase());
        game.play(found.with_context(|| {
            format!("move {count} of the list, {}, is not legal", excerpt(word))
        })?)?;
    }
    Ok(game)
}

/// A legal move, in which a king castles by taking its rook or, from the e-file, by going two files.
pub(crate) fn legal_move(board: &Board, text: &str) -> Option<Move> {
    let readings = [text.parse().ok(), parse_uci_move(board, text).ok()];
    readings.into_iter().flatten().find(|&it| text.len() <= 5 && board.is_legal(it))
}

/// The board of a FEN with six fields.
pub(crate) fn board_of(fen: &str) -> Option<Board> {
    let fields: Vec<_> = fen.split(' ').collect();
    // cozy-chess counts no further than the fifty-move rule.
    let clock = fields.get(4)?.parse::<u8>().ok()?.min(100);
    let ranks = fields[0].split('/').count();
    let board: Board =
        format!("{} {clock} {}", fields[..4].join(" "), fields.get(5)?).parse().ok()?;
    let [white, black] = cozy_chess::Color::ALL.map(|side| board.king(side));
    (ranks == 8 && !cozy_chess::get_king_moves(white).has(black)).then_some(board)
}
