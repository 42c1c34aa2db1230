//! A published ladder, held against the published programs. This serves `ferric-release check`,
//! and is no part of the stable interface.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, ensure};
use cozy_chess::Color;
use serde::Serialize;

use super::published::PlayedRung;
use super::{Anchor, Engines, Published, cost, tools};
use crate::files;
use crate::matches::{pool, workers};
use crate::uci::EngineCommand;

/// A level's game is followed on the 6502 until it has taken this long: a whole game up to level
/// 4, and two moves at level 8.
const CYCLES_A_LEVEL: u64 = 600_000_000;

/// What a release holds.
pub struct Evidence<'a> {
    /// `strength.json`.
    pub report: &'a str,
    /// `games.pgn`.
    pub games: &'a str,
    /// The anchor's list and its games.
    pub anchor: Option<[&'a str; 2]>,
    /// `ferric-sim65.bin`.
    pub image: &'a [u8],
    /// `ferric`.
    pub engine: &'a Path,
}

/// What was confirmed.
#[derive(Serialize)]
pub struct Confirmed {
    /// Games whose moves and result the referee accepted, and from which the figures follow.
    pub games: usize,
    /// Whether the cycle counts are among those figures.
    pub cycles_recomputed: bool,
    /// Games that were played again.
    pub replayed_games: usize,
    /// Whether Stockfish's moves were too. If not, why.
    pub without_stockfish: Option<String>,
    /// Games whose first moves were searched again on the 6502 image.
    pub simulated_games: usize,
    /// How many such moves.
    pub simulated_moves: usize,
}

/// Finds the Stockfish that has this bench count, or says why there is none.
pub fn find_stockfish(bench_nodes: Option<u64>) -> Result<EngineCommand> {
    let command = tools::stockfish(None)?;
    let found = tools::bench_nodes(&command)?;
    ensure!(
        found == bench_nodes,
        "`{command}` is another Stockfish than the ladder's: its bench searches {} nodes",
        found.unwrap_or(0)
    );
    Ok(command)
}

/// Recomputes every figure, and replays `sample` games, which `seed` picks.
pub fn check(evidence: &Evidence, sample: usize, seed: u64) -> Result<Confirmed> {
    let anchor = evidence.anchor.map(|[list, games]| Anchor::parse(list, games)).transpose()?;
    let published = Published::read(
        ["strength.json", evidence.report],
        ["games.pgn", evidence.games],
        anchor.as_ref(),
    )?;
    let (report, ferric) = (&published.report, EngineCommand::new(evidence.engine));
    ensure!(
        report.engine.image_sha256 == Some(files::sha256(evidence.image)),
        "strength.json is of another ferric-sim65.bin than the release's"
    );
    ensure!(
        tools::bench_nodes(&ferric)? == report.engine.bench_nodes,
        "the bench count in strength.json is not that of the release's ferric"
    );
    let stockfish = find_stockfish(report.stockfish.bench_nodes);
    let without_stockfish = stockfish.as_ref().err().map(|cause| format!("{cause:#}"));
    let engines = Engines { ferric, stockfish: stockfish.ok(), workers: workers(None) };
    let replayed_games = published.replay(&engines, sample, seed)?;

    // Of each level, the rung that was priced, if any was.
    let priced =
        |rung: &PlayedRung| rung.pairs.iter().take_while(|pair| !pair.costs.is_empty()).count();
    let levels = published.rungs.chunk_by(|a, b| a.level == b.level);
    let mut random = fastrand::Rng::with_seed(seed);
    let mut jobs: Vec<_> = levels
        .filter_map(|rungs| rungs.iter().max_by_key(|rung| priced(rung)))
        .map(|rung| {
            let among = if priced(rung) > 0 { priced(rung) } else { rung.pairs.len() };
            (rung, random.usize(..among))
        })
        .collect();
    jobs.truncate(sample);
    let mut simulated_moves = 0;
    let work = |(): &mut (), &(rung, index): &(_, usize)| simulate(evidence.image, rung, index);
    pool(&jobs, engines.workers, work, |_, moves| {
        simulated_moves += moves;
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(Confirmed {
        games: published.rungs.iter().map(|rung| rung.records.len()).sum(),
        cycles_recomputed: published.has_cycles(),
        replayed_games,
        without_stockfish,
        simulated_games: jobs.len(),
        simulated_moves,
    })
}

/// Follows a pair's first game on the 6502. Returns how many moves it searched.
fn simulate(image: &[u8], rung: &PlayedRung, index: usize) -> Result<usize> {
    let pair = &rung.pairs[index];
    let game = (&pair.opening, &pair.games[0], Color::White);
    let costs = cost::simulate(image, rung.level, index as u16, game, CYCLES_A_LEVEL)?;
    for (ours, theirs) in costs.iter().zip(&pair.costs) {
        ensure!(
            ours == theirs,
            "games.pgn:{}: a move of this game is said to take {} cycles, and takes {}",
            rung.records[2 * index].line,
            theirs.1,
            ours.1
        );
    }
    Ok(costs.len())
}
