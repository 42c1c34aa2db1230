//! The ladder's report and games: played, reused, or taken from elsewhere and sampled.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use ferric_arena::ladder::Length;
use ferric_machine::Description;

use super::Options;
use super::tools::{STOCKFISH_HASH, Tools};
use crate::checkout::Checkout;
use crate::command;
use crate::format::{self, ANCHOR, Files, GAMES, PGN, STRENGTH, archive, sha256};
use crate::report::Strength;

pub const DEFAULT_SAMPLE: u32 = 16;

/// Beside the image and the opponent, what decides the games and their cycles: the openings, the
/// plan, the bench's positions and the cycle counter. No version number is among them.
const GAME_INPUTS: [&str; 4] = [
    "frontends/uci/src/bench.rs",
    "tests/arena/books/",
    "tests/arena/src/ladder/plan.rs",
    "tests/cpu/src/",
];
const ANCHOR_FOLDER: &str = "tests/arena/anchor/";

pub fn length(full: bool) -> Length {
    if full { Length::Full } else { Length::Short }
}

fn decides_games(name: &str) -> bool {
    GAME_INPUTS.iter().any(|start| name.starts_with(start))
}

/// Of all that decides a figure, but for the engine.
pub fn fingerprint(source: &Files) -> String {
    let mut inputs =
        format::fingerprint(source, |name| decides_games(name) || name.starts_with(ANCHOR_FOLDER));
    for machine in Description::all() {
        inputs += &format!("\n{} {}", machine.name, machine.clock.program_hertz);
    }
    sha256(inputs.as_bytes())
}

/// Where the journal of this engine's ladder is kept. `image` is its hash.
fn kept(checkout: &Checkout, full: bool, source: &Files, image: &str, tools: &Tools) -> PathBuf {
    let (inputs, opponent) =
        (format::fingerprint(source, decides_games), &tools.observed[STOCKFISH_HASH]);
    let key = sha256(format!("{inputs} {image} {opponent}").as_bytes());
    checkout.root.join(format!("target/ladders/{}-{key:.16}", length(full)))
}

/// Returns [`STRENGTH`] and [`PGN`]. `image` is the hash of the simulator image.
pub fn obtain(
    checkout: &Checkout,
    options: &Options,
    source: &Files,
    image: &str,
    tools: &Tools,
) -> Result<Files> {
    let with_files = |mut arena: Command, folder: &Path| {
        arena.arg("--report").arg(folder.join(STRENGTH)).arg("--pgn").arg(folder.join(PGN));
        arena
    };
    let arena = |task: &str| {
        let mut arena = checkout.tool("arena")?;
        arena.arg(task);
        anyhow::Ok(arena)
    };
    if let Some(folder) = &options.ladder_from {
        let (ladder, scratch) = (read_given(folder, options.full, image)?, tempfile::tempdir()?);
        archive::extract(&ladder, scratch.path())?;
        let mut replay = with_files(arena("replay")?, scratch.path());
        replay.args(["--sample", &options.sample.unwrap_or(DEFAULT_SAMPLE).to_string()]);
        replay.arg("--engine").arg(checkout.engine()?);
        command::show(replay.args(options.without_stockfish.then_some("--without-stockfish")))?;
        return Ok(ladder);
    }

    // The games are kept as a journal, so the figures are always those of today's arena and anchor.
    let folder = kept(checkout, options.full, source, image, tools);
    let journal = folder.join("journal.jsonl");
    if folder.join(STRENGTH).exists() && journal.exists() {
        eprintln!("The engine plays as it did: reusing the games in {}", folder.display());
    } else {
        let mut play = arena("ladder")?;
        play.arg("--journal").arg(&journal).args(["--shard", "1/1", "--engine"]);
        command::show(play.arg(checkout.engine()?).args(options.full.then_some("--full")))?;
    }
    command::show(with_files(arena("merge")?, &folder).arg(journal))?;
    read(&folder)
}

/// What `--ladder-from` names, which must be a ladder of this length and engine.
pub fn read_given(folder: &Path, full: bool, image: &str) -> Result<Files> {
    let (ladder, name) = (read(folder)?, folder.join(STRENGTH));
    let (strength, length) = (Strength::read(&ladder)?, length(full));
    ensure!(strength.length == length, "{} is not of a {length} ladder", name.display());
    strength.check_engine(image).with_context(|| name.display().to_string())?;
    Ok(ladder)
}

/// The folder holds the games plain, or in a release's zip.
fn read(folder: &Path) -> Result<Files> {
    let read = |name: &str| Ok((name.to_owned(), format::read_file(&folder.join(name))?));
    if folder.join(GAMES).exists() && !folder.join(PGN).exists() {
        return of_release(&[STRENGTH, GAMES].into_iter().map(read).collect::<Result<_>>()?);
    }
    [STRENGTH, PGN].into_iter().map(read).collect()
}

/// A release's [`STRENGTH`] and [`PGN`].
pub fn of_release(release: &Files) -> Result<Files> {
    let games = archive::unpack(format::get(release, GAMES)?, &mut { format::MAX_BYTES })?;
    let copy = |(files, name): (&Files, &str)| Ok((name.into(), format::get(files, name)?.into()));
    [(release, STRENGTH), (&games, PGN)].into_iter().map(copy).collect()
}

/// [`GAMES`]: the ladder's games, and the anchor that its ratings rest on.
pub fn games_zip(ladder: &Files, source: &Files) -> Result<Vec<u8>> {
    let mut games = Files::from([(PGN.to_owned(), format::get(ladder, PGN)?.to_vec())]);
    for name in ANCHOR {
        games.insert(name.into(), format::get(source, &format!("tests/arena/{name}"))?.to_vec());
    }
    archive::pack(&games)
}
