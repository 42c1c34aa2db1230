//! `genfens N seed S book FILE`: random openings, in the form that OpenBench asks for.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ferric_core::Limits;
use ferric_uci_shared::{Output, Session, Words};

use crate::printer::Printer;

const USAGE: &str = "the form is `genfens N seed S book None`, or `book FILE.epd`";
const BOOK_LIMIT: u64 = 256 << 20;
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
        Some(path) => (read_book(path).with_context(|| path.to_owned())?, 2..=3),
        None => (vec![b"startpos".to_vec()], 8..=9),
    };

    let mut random = fastrand::Rng::with_seed(seed);
    let mut session = Box::new(Session::new());
    for _ in 0..count {
        let fen = (0..ATTEMPTS).find_map(|_| {
            let start = &starts[random.u64(..starts.len() as u64) as usize];
            session.new_game();
            set_up(&mut session, start).ok()?;
            play_at_random(&mut session, random.u8(plies.clone()), &mut random)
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
fn play_at_random(session: &mut Session, plies: u8, random: &mut fastrand::Rng) -> Option<String> {
    let engine = session.engine()?;
    for _ in 0..plies {
        let count = Some(engine.legal_moves()).filter(|&count| count > 0)?;
        engine.play(engine.legal_move(random.u8(..count))).ok()?;
    }
    let score = engine.search(Limits::nodes(JUDGE_NODES), &mut ()).score;
    let balanced = score.mate_in().is_none() && score.centipawns().abs() <= BALANCE;
    (balanced && engine.outcome().is_none()).then(|| {
        let mut fen = String::new();
        engine.write_fen(|byte| fen.push(byte.into()));
        fen
    })
}

/// Each position of an EPD file, as the arguments of a `position` command. All are checked first.
fn read_book(path: &str) -> Result<Vec<Vec<u8>>> {
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    if file.metadata()?.len() <= BOOK_LIMIT {
        (&file).take(BOOK_LIMIT + 1).read_to_end(&mut bytes)?;
    }
    let size = file.metadata()?.len().max(bytes.len() as u64);
    ensure!(size <= BOOK_LIMIT, "it is larger than 256 MiB; split it");
    match bytes[..] {
        [0x1F, 0x8B, ..] => bail!("it is gzipped; unpack it first"),
        [b'P', b'K', 3, 4, ..] => bail!("it is a zip archive; unpack it first"),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => bail!("it is UTF-16; save it as UTF-8"),
        _ => {}
    }

    let separator = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let (mut session, mut starts) = (Box::new(Session::new()), Vec::new());
    session.new_game();
    for (index, line) in bytes.split(|&byte| byte == separator).enumerate() {
        match line.iter().find(|byte| byte.is_ascii_graphic()) {
            None | Some(b'#') => continue,
            Some(b'[') => bail!("line {}: this is PGN; give a file of FEN or EPD lines", index + 1),
            Some(_) => {}
        }
        let start = [b"fen ", line.trim_ascii()].concat();
        set_up(&mut session, &start).with_context(|| format!("line {}", index + 1))?;
        starts.push(start);
    }
    ensure!(!starts.is_empty(), "it holds no position");
    Ok(starts)
}

/// Goes through the session, so that a book is read exactly as `position` is.
fn set_up(session: &mut Session, start: &[u8]) -> Result<()> {
    struct Complaint(String);
    impl Output for Complaint {
        fn byte(&mut self, byte: u8) {
            self.0.push(byte.into());
        }
    }
    let mut words = Words::new(b"position ".iter().chain(start).copied());
    let mut complaint = Complaint(String::new());
    words.next_line();
    session.obey(&mut words, &mut complaint);
    match complaint.0.lines().next() {
        Some(cause) => Err(anyhow!("{}", cause.trim_start_matches("info string "))),
        None => Ok(()),
    }
}
