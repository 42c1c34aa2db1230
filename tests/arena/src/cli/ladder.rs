//! `ladder` and `replay`.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;

use super::{Outputs, Printer, Programs};
use crate::files;
use crate::ladder::{self, Anchor, Engines, Options, Outcome, Published};

#[derive(clap::Args)]
pub(super) struct Ladder {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    outputs: Outputs,
}

impl Ladder {
    pub fn run(self, printer: Printer) -> Result<()> {
        let schedule = &self.options.schedule;
        self.outputs.prepare(&schedule.journal)?;
        match ladder::play(&self.options)? {
            Some(outcome) => present(&outcome, &self.outputs, printer),
            None => super::matches::shard_done(printer, schedule),
        }
    }
}

pub(super) fn present(
    Outcome { report, pgn }: &Outcome,
    outputs: &Outputs,
    printer: Printer,
) -> Result<()> {
    outputs.write(report, || Ok(pgn.clone()))?;
    printer.print(report, report)
}

#[derive(clap::Args)]
pub(super) struct Replay {
    /// The ladder's JSON report
    #[arg(long, value_name = "FILE")]
    report: PathBuf,
    /// Its games
    #[arg(long, value_name = "FILE")]
    pgn: PathBuf,
    /// Games to play again, spread over the rungs; under fastchess, of each rung [default: all]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// Picks the sample
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// This level's games alone
    #[arg(long, value_name = "1-8")]
    level: Option<u8>,
    /// The games against Stockfish at this node count alone
    #[arg(long, value_name = "NODES")]
    rung: Option<u64>,
    /// Have fastchess, from PATH, run the games
    #[arg(long)]
    fastchess: bool,
    /// Search Ferric's moves alone, and take its opponent's as given
    #[arg(long, conflicts_with = "fastchess")]
    without_stockfish: bool,
    #[command(flatten)]
    programs: Programs,
}

impl Replay {
    pub fn run(self, printer: Printer) -> Result<()> {
        let [report, pgn] = [&self.report, &self.pgn].map(|path| path.display().to_string());
        let mut published = Published::read(
            [&report, &files::read_text(&self.report)?],
            [&pgn, &files::read_text(&self.pgn)?],
            Some(&Anchor::kept()?),
        )?;
        published.select(self.level, self.rung)?;
        let programs = &self.programs;
        let engines = Engines {
            ferric: programs.ferric()?,
            stockfish: (!self.without_stockfish).then(|| programs.stockfish()).transpose()?,
            workers: programs.workers(),
        };
        for command in engines.stockfish.iter().chain([&engines.ferric]) {
            crate::uci::Engine::start(command)?;
        }
        let sample = self.sample.unwrap_or(u32::MAX) as usize;
        let (runner, games) = if self.fastchess {
            ("fastchess", published.replay_under_fastchess(&engines, sample)?)
        } else {
            ("ferric-arena", published.replay(&engines, sample, self.seed)?)
        };
        let report = serde_json::json!({ "version": 1, "runner": runner, "games": games });
        let whose = if self.without_stockfish { "Ferric's side of " } else { "" };
        printer.print(&report, format!("{runner} played {whose}{games} games again, move for move"))
    }
}
