//! The command line: one subcommand a task.

mod book;
mod ladder;
mod matches;
mod mine;
mod rating;
mod speed;
mod stats;

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use serde::Serialize;

use crate::files;
use crate::ladder::tools;
use crate::matches::Limit;
use crate::oracle::{self, Verdict};
use crate::uci::EngineCommand;

/// Is it stronger? Matches, statistics, the ladder and the oracle.
#[derive(Parser)]
#[command(name = "ferric-arena", version)]
struct Cli {
    #[command(subcommand)]
    task: Task,
    /// Print JSON alone on standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Play two UCI engines against each other
    Match(Box<matches::Match>),
    /// Elo, nElo and the LLR of pentanomial counts
    Stats(stats::Stats),
    /// Generate balanced openings from a seed
    Book(book::Generate),
    /// Join the journals of a match's or a ladder's shards into its report
    Merge(matches::Merge),
    /// Count the games that differ between two runs' PGN
    Diff(matches::Diff),
    /// Play each level against Stockfish at fixed node counts
    Ladder(ladder::Ladder),
    /// Play a ladder's games again, and fail if one differs
    Replay(ladder::Replay),
    /// Rate a level against opponents whose ratings are known (not reproducible)
    Anchor(rating::Anchor),
    /// Solve for ratings from any games and some known ratings
    Rate(rating::Rate),
    /// Compare engines' nodes a second (not reproducible)
    Speed(speed::Speed),
    /// Group losses by the first swing that lasted
    Mine(mine::Mine),
    /// Find a sequential test's error rates and cost, on random pairs
    Simulate(stats::Simulate),
    /// May this change land? Exits with 0 if accepted, 3 if rejected and 4 if undecided
    Oracle(oracle::Request),
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    crate::uci::end_engines_on_interrupt();
    let printer = Printer { json: cli.json };
    let mut status = 0;
    let result = match cli.task {
        Task::Match(task) => task.run(printer),
        Task::Stats(task) => task.run(printer),
        Task::Book(task) => task.run(printer),
        Task::Merge(task) => task.run(printer),
        Task::Diff(task) => task.run(printer),
        Task::Ladder(task) => task.run(printer),
        Task::Replay(task) => task.run(printer),
        Task::Anchor(task) => task.run(printer),
        Task::Rate(task) => task.run(printer),
        Task::Speed(task) => task.run(printer),
        Task::Mine(task) => task.run(printer),
        Task::Simulate(task) => task.run(printer),
        Task::Oracle(request) => oracle::judge(request).and_then(|entry| {
            status = match entry.verdict {
                Some(Verdict::Accepted) => 0,
                Some(Verdict::Rejected) => 3,
                _ => 4,
            };
            printer.print(&entry, &entry)
        }),
    };
    match result {
        Ok(()) => ExitCode::from(status),
        Err(error) => {
            eprintln!("error: {}", files::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

/// Standard output, for people or for programs.
#[derive(Clone, Copy)]
struct Printer {
    json: bool,
}

impl Printer {
    fn print(self, value: &impl Serialize, text: impl Display) -> Result<()> {
        let text = if self.json { to_json(value)? } else { files::printable(&text.to_string()) };
        match writeln!(std::io::stdout(), "{}", text.trim_end()) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(()),
        }
    }
}

fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// Where a run's results go.
#[derive(clap::Args)]
struct Outputs {
    /// Write the games to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Write the JSON report to this file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl Outputs {
    /// Refuses, before any game, a path that cannot be written or that would replace an input.
    fn prepare<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let resolve =
            |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let mut taken: Vec<_> = inputs.into_iter().map(resolve).collect();
        for path in self.pgn.iter().chain(&self.report) {
            files::make_folder_for(path)?;
            let name = path.display();
            anyhow::ensure!(
                !taken.contains(&resolve(path)),
                "{name} is named twice; write to another file"
            );
            taken.push(resolve(path));
        }
        Ok(())
    }

    /// The PGN is made only if it is wanted: in a quick match it is much of this program's work.
    fn write(&self, report: &impl Serialize, pgn: impl FnOnce() -> Result<String>) -> Result<()> {
        if let Some(path) = &self.pgn {
            files::write(path, &pgn()?)?;
        }
        self.report.iter().try_for_each(|path| files::write(path, &to_json(report)?))
    }
}

/// Ferric and Stockfish, for the tasks that play one against the other.
#[derive(clap::Args)]
struct Programs {
    /// The host engine
    #[arg(long, value_name = "FILE", default_value = crate::ladder::ENGINE)]
    engine: PathBuf,
    /// The opponent [default: $FERRIC_STOCKFISH, or stockfish on PATH or in /usr/games]
    #[arg(long, value_name = "FILE")]
    stockfish: Option<PathBuf>,
    /// Games played at once [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    workers: Option<u16>,
}

impl Programs {
    fn ferric(&self) -> Result<EngineCommand> {
        tools::ferric(&self.engine)
    }

    fn stockfish(&self) -> Result<EngineCommand> {
        tools::stockfish(self.stockfish.as_deref())
    }

    fn workers(&self) -> usize {
        crate::matches::workers(self.workers)
    }
}

/// Reads `N` numbers with commas between them.
fn numbers<T: std::str::FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let words = text.trim().trim_matches(['[', ']']).split(',');
    let values: Option<Vec<T>> = words.map(|word| word.trim().parse().ok()).collect();
    values
        .and_then(|values| values.try_into().ok())
        .ok_or(format!("give {N} numbers with commas between them"))
}

/// Reads `BASE+INCREMENT` or `BASE`, in seconds.
fn clock(text: &str) -> Result<Limit, &'static str> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
    let milliseconds = |word: &str| {
        let seconds = word.parse::<f64>().ok().filter(|seconds| (0.0..1e6).contains(seconds));
        seconds.map(|seconds| (seconds * 1e3).round() as u64)
    };
    match (milliseconds(base), milliseconds(increment)) {
        (Some(base_ms @ 1..), Some(increment_ms)) => Ok(Limit::Clock { base_ms, increment_ms }),
        _ => Err("give seconds for the game and seconds a move, as in 10+0.1"),
    }
}

/// A command with its `NAME=VALUE` options.
fn engine_command(text: &str, options: &[String]) -> Result<EngineCommand> {
    options.iter().try_fold(EngineCommand::parse(text)?, |command, option| {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        anyhow::ensure!(!option.contains(['\n', '\r']), "the option {option:?} must be one line");
        Ok(command.option(name.trim(), value.trim()))
    })
}
