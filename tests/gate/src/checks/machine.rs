//! The simulator image in the rig, against the same Rust on the host.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use ferric_build::{Image, Variant};
use ferric_rig::{Dialogue, Game, Sim65, Twins};

use super::perft::{STANDARD, count};
use super::{BEFORE_MOST_MOVES, MOST_MOVES, QUEENS, Setting, set_level};

/// Every command that the simulator image knows, well and badly formed.
const DIALOGUE: &str = include_str!("dialogue.uci");

pub(super) fn perft(setting: &Setting) -> Result<String> {
    with_twins(setting.image()?, |twins| {
        for position in &STANDARD {
            // Only from depth 4 does a recursive call save its variables while another's are saved.
            let board = Game::from_fen(position.fen)?.board().clone();
            let depth = if count(&board, 3) < 9000 { 4 } else { 3 };
            let reply = twins.send(&format!("position fen {}\ngo perft {depth}", position.fen))?;
            let expected = count(&board, depth);
            ensure!(reply.ends_with(&format!(": {expected}\n")), "{}:\n{reply}", position.fen);
        }
        Ok(format!("{} positions to depth 3 or 4", STANDARD.len()))
    })
}

pub(super) fn positions(setting: &Setting) -> Result<String> {
    with_twins(setting.image()?, |twins| search_positions(twins, 100, setting.random("positions")))
}

pub(super) fn games(setting: &Setting) -> Result<String> {
    let mut random = setting.random("games");
    with_twins(setting.image()?, |twins| {
        let mut plies = 0;
        for (level, book) in [(1, false), (2, true), (3, false)] {
            twins.tell(&format!("ucinewgame\nsetoption name OwnBook value {book}"))?;
            twins.tell(&set_level(level, random.u16(..)))?;
            let mut game = Game::random(if book { 0 } else { 4 }, &mut random);
            while game.ending().is_none() {
                game.play_engine(twins, "")?;
            }
            plies += game.moves().len();
        }
        Ok(format!("a game at each of levels 1 to 3, {plies} plies"))
    })
}

pub(super) fn extremes(setting: &Setting) -> Result<String> {
    with_twins(setting.image()?, |twins| {
        // More nodes than 16 bits can count.
        twins.tell("position fen 8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1")?;
        twins.go("nodes 66000")?;
        search_extremes(twins)
    })
}

/// With bounds checks kept, an index that only 16-bit arithmetic gets wrong cannot pass unseen.
pub(super) fn checked(setting: &Setting) -> Result<String> {
    with_twins(&setting.build(Variant::Checked)?, |twins| {
        search_extremes(twins)?;
        let covered = search_positions(twins, 20, setting.random("checked"))?;
        twins.send(DIALOGUE)?;
        Ok(format!("{covered}, the extremes and the dialogue, with bounds checks"))
    })
}

/// The whole host engine, threads and all, against the image. Both get the script at once.
pub(super) fn dialogue(setting: &Setting) -> Result<String> {
    let too_long = format!("position startpos{}quit\ngo\n", " ".repeat(1 << 20));
    let script =
        [b"\xEF\xBB\xBF", DIALOGUE.as_bytes(), too_long.as_bytes(), b"\r\n\xF6\0 isready"].concat();

    let mut machine = Sim65::load(&setting.image()?.program.bytes)?;
    machine.feed(&script);
    let code = machine.run_to_exit(2_000_000_000)?;
    ensure!(code == 0, "the 6502 exited with {code} at the end of its input");
    let sim = String::from_utf8(machine.take_output())?;

    let mut host = Vec::new();
    ferric::serve(Cursor::new(script), &mut host)?;
    let host = String::from_utf8(host)?;
    // Only the host reports progress, and it answers `isready` while it searches. It also has more
    // options, more values for some, and a version.
    let host =
        host.replace(concat!("id name Ferric ", env!("CARGO_PKG_VERSION")), "id name Ferric");
    for (option, _) in sim.lines().filter_map(|line| line.split_once(" default ")) {
        ensure!(host.contains(option), "the host lacks `{option}`");
    }
    let is_shared = |line: &&str| {
        !line.contains(" nps ") && *line != "readyok" && !line.starts_with("option name ")
    };
    let answers = |text: &str| -> Vec<String> {
        let lines = text.lines().filter(is_shared);
        lines.chain(["(the end)"]).map(str::to_owned).collect()
    };
    for (index, (host, sim)) in answers(&host).iter().zip(&answers(&sim)).enumerate() {
        ensure!(host == sim, "answer {}: the host says `{host}`, the 6502 `{sim}`", index + 1);
    }
    ensure!(host.ends_with("readyok\n") && sim.ends_with("readyok\n"), "the last line is lost");
    Ok(format!("{} lines, good and bad, are answered alike", DIALOGUE.lines().count() + 3))
}

/// Runs `check`, and then holds the stack that it used against the build's worst case.
fn with_twins(image: &Image, check: impl FnOnce(&mut Twins) -> Result<String>) -> Result<String> {
    let mut twins = Twins::start(&image.program.bytes)?;
    let covered = check(&mut twins)?;
    let (used, allowed) = (twins.stack_bytes(), image.stack_bytes);
    ensure!(used <= allowed, "the stack reached {used} bytes, but the build counted on {allowed}");
    Ok(format!("{covered}; stack {used} of {allowed}"))
}

fn search_positions(twins: &mut Twins, count: u32, mut random: fastrand::Rng) -> Result<String> {
    let mut nodes = 0;
    for index in 0..count {
        let mut game = Game::random(random.u32(..200), &mut random);
        if index % 2 == 0 {
            game = Game::from_fen(&game.board().to_string())?;
        }
        let budget = if index % 4 == 3 { random.u32(1..=40) } else { random.u32(40..1200) };
        nodes += game.play_engine(twins, &format!("nodes {budget}"))?.nodes;
    }
    Ok(format!("{count} random positions, {nodes} nodes"))
}

fn search_extremes(twins: &mut Twins) -> Result<String> {
    for (fen, limits) in [
        (MOST_MOVES, "nodes 500"),
        (BEFORE_MOST_MOVES, "nodes 2000"),
        (QUEENS, "nodes 6000"),
        // Locked pawns let the search run to its deepest ply.
        ("4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 w - - 0 1", "nodes 8000"),
        ("8/8/8/4k3/8/8/8/KBN5 w - - 90 70", "nodes 2000"),
    ] {
        let mut game = Game::from_fen(fen)?;
        twins.send(&format!("{}\ngo perft 1", game.command()))?;
        game.play_engine(twins, limits).context(fen)?;
    }
    twins.tell(&format!("position startpos moves{}", " g1f3 g8f6 f3g1 f6g8".repeat(300)))?;
    twins.go("nodes 300")?;
    Ok("218 moves, 18 queens, deep lines, a game of 1200 plies".to_owned())
}
