//! `genfens N seed S book FILE`: random openings, in the form that OpenBench asks for.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use ferric_core::{Engine, Limits, Position};
use ferric_pgn::Games;

use crate::printer::Printer;
use ferric_disk::store::read_at_most;

const USAGE: &str = "the form is `genfens N seed S book None`, or `book FILE.epd`";
const BOOK_LIMIT: usize = 256 << 20;
/// An opening is kept if a search of `JUDGE_NODES` finds it within this many centipawns of level.
const BALANCE: i16 = 300;
const JUDGE_NODES: u32 = 2000;
const ATTEMPTS: u32 = 2000;

/// Prints the openings that `arguments` ask for. Words after the book's name are ignored.
pub(crate) fn run(arguments: &str, out: &mut Printer) -> Result<()> {
    let words: Vec<_> = arguments.split_whitespace().collect();
    let after =
        |keyword| words.iter().position(|&word| word == keyword).map(|at| words.get(at + 1));
    let count: u64 = words.first().and_then(|word| word.parse().ok()).context(USAGE)?;
    let seed = after("seed").map_or(Some(0), |word| word?.parse().ok()).context(USAGE)?;
    let book = arguments.split_once(" book ").map(|(_, rest)| book_path(rest));
    let book = book.filter(|path| !path.eq_ignore_ascii_case("none"));
    ensure!(after("book") != Some(None), USAGE);
    // A book's positions differ already, so they need fewer random moves. The odd ply varies the side.
    let (starts, plies) = match book {
        Some(path) => (read_book(path, out).with_context(|| path.to_owned())?, 2..=3),
        None => (vec![Position::start().to_string()], 8..=9),
    };

    let mut random = fastrand::Rng::with_seed(seed);
    let mut engine = Box::new(Engine::new());
    for _ in 0..count {
        let fen = (0..ATTEMPTS).find_map(|_| {
            let start = &starts[random.u64(..starts.len() as u64) as usize];
            engine.new_game();
            engine.set_fen(start.as_bytes()).ok()?;
            play_at_random(&mut engine, random.u8(plies.clone()), &mut random)
        });
        let fen = fen.context("the book leads to no balanced position; choose another")?;
        writeln!(out, "info string genfens {fen}");
        if !out.flush() {
            break;
        }
    }
    Ok(())
}

/// A path may hold spaces and be followed by more words, so the longest that names a file is taken.
fn book_path(text: &str) -> &str {
    let text = text.trim();
    let ends = text.match_indices(' ').map(|(end, _)| end).chain([text.len()]);
    let mut paths = ends.map(|end| &text[..end]).take(64);
    let first = paths.next().unwrap_or(text);
    paths.filter(|path| Path::new(path).is_file()).last().unwrap_or(first)
}

/// The FEN after `plies` random moves, if the game goes on and is balanced.
fn play_at_random(engine: &mut Engine, plies: u8, random: &mut fastrand::Rng) -> Option<String> {
    for _ in 0..plies {
        let count = Some(engine.legal_moves()).filter(|&count| count > 0)?;
        engine.play(engine.legal_move(random.u8(..count))).ok()?;
    }
    let score = engine.search(Limits::nodes(JUDGE_NODES), &mut ()).score;
    let balanced = score.mate_in().is_none() && score.centipawns().abs() <= BALANCE;
    (balanced && engine.outcome().is_none()).then(|| ferric_pgn::fen(engine))
}

/// The FEN of each position of a file, or of the last in each of its games. All are checked first.
fn read_book(path: &str, out: &mut Printer) -> Result<Vec<String>> {
    ensure!(
        std::fs::metadata(path)?.len() <= BOOK_LIMIT as u64,
        "it is larger than 256 MiB; split it"
    );
    let games = Games::decode_at_most(&read_at_most(path.as_ref(), BOOK_LIMIT + 1)?, BOOK_LIMIT)?;
    let last_position = |index| {
        let sheet = games.get(index)?;
        sheet.caution.iter().for_each(|note| writeln!(out, "info string {note}"));
        let mut position = Position::from_fen(sheet.fen.as_bytes())?;
        sheet.moves.iter().try_for_each(|entry| position.play(entry.played))?;
        Ok(position.to_string())
    };
    (0..games.count()).map(last_position).collect()
}
