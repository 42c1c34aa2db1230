//! Packs the opening book, and holds the engine to its source.
//!
//! After a change to `src/book/lines.txt`, write `book.bin` again with
//! `FERRIC_WRITE_BOOK=1 cargo test -p ferric-core --test book packed`, and run `./x gate book --deep`.

use std::collections::{BTreeMap, BTreeSet};

use cozy_chess::util::{display_uci_move, parse_san_move};
use cozy_chess::{Board, Color, Piece};
use ferric_core::{Clue, Engine, Limits, Observer};

const SOURCE: &str = include_str!("../src/book/lines.txt");
const PACKED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/book/book.bin");
const PLIES: usize = 20;
const NEW_LINE: usize = 256 - 2 * PLIES;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    is_aside: bool,
    uci: String,
    /// Its two bytes in the book.
    code: [u8; 2],
}

fn step(board: &mut Board, word: &str) -> Option<Step> {
    let parsed = parse_san_move(board, word.trim_matches(['(', ')'])).ok()?;
    let uci = display_uci_move(board, parsed).to_string();
    let mirror = if board.side_to_move() == Color::White { 0 } else { 0x70 };
    let square = |at: usize| (uci.as_bytes()[at + 1] - b'1') << 4 | (uci.as_bytes()[at] - b'a');
    let victim = match board.piece_on(parsed.to) {
        _ if board.color_on(parsed.to) != Some(!board.side_to_move()) => 0,
        Some(Piece::Pawn) => 0x08,
        Some(Piece::Knight | Piece::Bishop) => 0x80,
        _ => 0x88,
    };
    let code = [square(0) ^ mirror | victim, square(2) ^ mirror];
    board.play(parsed);
    parsed.promotion.is_none().then_some(Step { is_aside: word.starts_with('('), uci, code })
}

/// The lines, in an order in which those that begin alike stand together.
fn lines() -> Vec<Vec<Step>> {
    let rows = (1..).zip(SOURCE.lines()).filter(|(_, it)| !it.is_empty() && !it.starts_with('#'));
    let read = |(row, text): (u32, &str)| {
        let (_, moves) =
            text.split_once(": ").unwrap_or_else(|| panic!("lines.txt:{row}: no name"));
        let mut board = Board::default();
        let read = |word| {
            step(&mut board, word).unwrap_or_else(|| panic!("lines.txt:{row}: {word} will not do"))
        };
        let line: Vec<_> = moves.split_whitespace().map(read).collect();
        assert!(line.len() <= PLIES, "lines.txt:{row}: over {PLIES} plies");
        assert_eq!(as_set(&line).len(), line.len(), "lines.txt:{row}: a move comes twice");
        line
    };
    let mut lines: Vec<_> = rows.map(read).collect();
    lines.sort();
    lines
}

/// Each move with its side.
fn as_set(line: &[Step]) -> BTreeSet<(usize, [u8; 2])> {
    (0..).zip(line).map(|(ply, step)| (ply % 2, step.code)).collect()
}

fn pack(lines: &[Vec<Step>]) -> Vec<u8> {
    let codes = lines.iter().flatten().map(|step| step.code).collect::<BTreeSet<_>>();
    let codes = Vec::from_iter(codes);
    assert!(codes.len() <= NEW_LINE, "the book has over {NEW_LINE} different moves");
    let mut packed = vec![codes.len() as u8];
    packed.extend([0, 1].iter().flat_map(|&at| codes.iter().map(move |code| code[at])));
    let mut before: &[Step] = &[];
    for line in lines {
        let mut start = line.iter().zip(before).take_while(|(a, b)| a == b).count();
        assert!(start < line.len(), "{line:?} is there twice");
        // Only a packed line's first move can be an aside.
        for run in line[start..].chunk_by(|_, next| !next.is_aside) {
            packed.push((NEW_LINE + 2 * start) as u8 + u8::from(run[0].is_aside));
            packed.extend(run.iter().map(|step| codes.binary_search(&step.code).unwrap() as u8));
            start += run.len();
        }
        before = line;
    }
    packed
}

/// Each start of a line, with the moves that the source has after those moves in any order.
fn replies() -> BTreeMap<Vec<String>, BTreeSet<String>> {
    let (lines, mut chosen) = (lines(), BTreeMap::<_, BTreeSet<_>>::new());
    let places = || lines.iter().flat_map(|line| (0..line.len()).map(|ply| line.split_at(ply)));
    for (played, rest) in places().filter(|(_, rest)| !rest[0].is_aside) {
        chosen.entry(as_set(played)).or_default().insert(rest[0].uci.clone());
    }
    let reply = |(played, _): (&[Step], _)| {
        let moves = played.iter().map(|step| step.uci.clone()).collect();
        (moves, chosen.get(&as_set(played)).cloned().unwrap_or_default())
    };
    places().map(reply).collect()
}

fn engine_after(moves: &[impl AsRef<str>]) -> Box<Engine> {
    let mut engine = Box::new(Engine::new());
    engine.new_game();
    engine.set_own_book(true);
    for uci in moves {
        let parsed = engine.parse_move(uci.as_ref().as_bytes()).unwrap();
        engine.play(parsed).unwrap();
    }
    engine
}

struct Disk(Vec<[u8; 512]>);

impl Observer for Disk {
    const HOLDS_BOOK: bool = false;

    fn look_up(&mut self, clue: &Clue) -> Option<[u8; 2]> {
        clue.look_up(&self.0[usize::from(clue.page)])
    }
}

fn book_move(engine: &mut Engine, seed: u16) -> Option<String> {
    book_move_with(engine, seed, &mut ())
}

fn book_move_with(engine: &mut Engine, seed: u16, observer: &mut impl Observer) -> Option<String> {
    engine.set_seed(seed);
    let report = engine.search(Limits::nodes(1), observer);
    (report.depth == 0).then(|| report.best.unwrap().to_string())
}

#[test]
fn the_packed_book_is_its_source() {
    let packed = pack(&lines());
    if std::env::var_os("FERRIC_WRITE_BOOK").is_some() {
        std::fs::write(PACKED, &packed).unwrap();
    }
    assert!(packed.len() <= 4300, "the book takes {} bytes", packed.len());
    assert!(
        std::fs::read(PACKED).unwrap() == packed,
        "book.bin is stale: see the top of {}",
        file!()
    );
}

#[test]
fn three_thousand_positions_have_the_sources_moves_in_memory_and_on_a_disk() {
    let (mut positions, mut disk) = (BTreeSet::new(), Disk(vec![[0; 512]; 128]));
    engine_after(&[""; 0]).write_book(&mut disk.0);
    for (moves, allowed) in replies() {
        let mut engine = engine_after(&moves);
        positions.extend((!allowed.is_empty()).then(|| engine.key()));
        let choose = |seed| {
            let chosen = book_move(&mut engine, seed);
            assert_eq!(book_move_with(&mut engine, seed, &mut disk), chosen, "after {moves:?}");
            chosen
        };
        let seeds = if allowed.len() <= 1 { 0..2 } else { 0..256 };
        assert_eq!(seeds.filter_map(choose).collect::<BTreeSet<_>>(), allowed, "after {moves:?}");
    }
    println!("{} positions", positions.len());
    assert!(positions.len() >= 3000, "only {} positions", positions.len());
}

#[test]
fn a_game_that_has_left_the_book_finds_it_again() {
    for (usual, unusual) in [
        ("e2e4 e7e5 g1f3 b8c6 f1b5 a7a6", "g1f3 a7a6 e2e4 b8c6 f1b5 e7e5"),
        ("d2d4 g8f6 c2c4 e7e6 b1c3 f8b4 d1c2", "c2c4 e7e6 d1c2 g8f6 b1c3 f8b4 d2d4"),
    ] {
        let [usual, unusual] = [usual, unusual].map(|line| Vec::from_iter(line.split(' ')));
        assert_eq!(book_move(&mut engine_after(&unusual[..4]), 0), None);
        for seed in 0..20 {
            let answer = book_move(&mut engine_after(&usual), seed);
            assert!(answer.is_some() && answer == book_move(&mut engine_after(&unusual), seed));
        }
    }
}

#[test]
fn the_seed_varies_whole_openings() {
    let opening = |seed| {
        let mut line = Vec::new();
        while let Some(next) = book_move(&mut engine_after(&line), seed) {
            line.push(next);
        }
        line
    };
    let openings: BTreeSet<_> = (128..256).map(opening).collect();
    assert!(openings.len() >= 50, "only {} openings", openings.len());
}

#[test]
fn the_book_is_silent_when_off_or_left_or_set_up_elsewhere() {
    let mut engine = engine_after(&["e2e4"]);
    engine.set_own_book(false);
    assert_eq!(book_move(&mut engine, 0), None);
    assert_eq!(book_move(&mut engine_after(&["h2h4"]), 0), None);
    assert_eq!(book_move(&mut engine_after(&["e2e4", "b8c6", "d1h5"]), 0), None);

    engine.set_own_book(true);
    engine.set_fen(b"rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1").unwrap();
    assert_eq!(book_move(&mut engine, 0), None);
    engine.set_fen(b"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1").unwrap();
    assert!(book_move(&mut engine, 0).is_some());
}
