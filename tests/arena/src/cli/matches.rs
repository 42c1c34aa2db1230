//! `match`, `merge` and `diff`.

use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use super::{Outputs, Printer, numbers};
use crate::book::{self, Book, Judge};
use crate::matches::{self, Limit, Outcome, Pairing, Player, Schedule};
use crate::pgn::Games;
use crate::sample::{Sample, nodes_for};
use crate::simulator;
use crate::stats::{Model, Sprt};
use crate::uci::EngineCommand;
use crate::usage::cpu_seconds;

const PRICED_POSITIONS: usize = 64;

#[derive(clap::Args)]
pub(super) struct Match {
    /// The first engine's command, or xboard:CMD; results are from its side
    #[arg(long, value_name = "CMD")]
    a: String,
    /// The second engine's command
    #[arg(long, value_name = "CMD")]
    b: String,
    /// Openings as PGN, FEN or EPD [default: the ladder's 256]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Generate as many balanced eight-ply openings as are needed, from this seed
    #[arg(long, value_name = "SEED", conflicts_with = "book", requires = "pairs")]
    book_seed: Option<u64>,
    /// Openings to play, each with both colours [default: the whole book]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pairs: Option<u32>,

    /// Nodes a move
    #[arg(long, value_name = "N", group = "limit", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// 6502 cycles a move, turned into nodes by each engine's price
    #[arg(long, value_name = "N", group = "limit", value_parser = value_parser!(u64).range(1..))]
    cycles: Option<u64>,
    /// Milliseconds a move
    #[arg(long, value_name = "MS", group = "limit", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// A clock, in seconds for the game plus seconds a move, as in 10+0.1
    #[arg(long, value_name = "BASE+INC", group = "limit", value_parser = super::clock)]
    tc: Option<Limit>,

    /// A UCI option for a; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    a_option: Vec<String>,
    /// A UCI option for b; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    b_option: Vec<String>,
    /// Nodes a move for a alone
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    a_nodes: Option<u64>,
    /// Nodes a move for b alone
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    b_nodes: Option<u64>,
    /// a is Ferric, at this level
    #[arg(long, value_name = "1-8", conflicts_with = "a_nodes")]
    #[arg(value_parser = value_parser!(u8).range(1..=8))]
    a_level: Option<u8>,
    /// b is Ferric, at this level
    #[arg(long, value_name = "1-8", conflicts_with = "b_nodes")]
    #[arg(value_parser = value_parser!(u8).range(1..=8))]
    b_level: Option<u8>,
    /// What a node of a costs in 6502 cycles, or its sim65 image to find that out
    #[arg(long, value_name = "CYCLES|IMAGE", requires = "cycles")]
    a_price: Option<String>,
    /// What a node of b costs in 6502 cycles, or its sim65 image to find that out
    #[arg(long, value_name = "CYCLES|IMAGE", requires = "cycles")]
    b_price: Option<String>,
    /// What to call a [default: its UCI name]
    #[arg(long, value_name = "NAME")]
    a_name: Option<String>,
    /// What to call b [default: its UCI name]
    #[arg(long, value_name = "NAME")]
    b_name: Option<String>,

    /// Stop early when a sequential test of these nElo bounds decides
    #[arg(long, value_name = "LO,HI", value_parser = numbers::<f64, 2>, allow_hyphen_values = true)]
    sprt: Option<[f64; 2]>,
    /// Seconds before a search that is not timed counts as a hang
    /// [default: 10, and 1 for each 10,000 nodes]
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    /// Start new engine processes for each game
    #[arg(long)]
    restart: bool,
    /// End a game once both engines agree that it is won or drawn
    #[arg(long)]
    adjudicate: bool,
    /// Count the games that differ from those of this earlier run
    #[arg(long, value_name = "PGN")]
    against: Option<PathBuf>,
    #[command(flatten)]
    schedule: Schedule,
    #[command(flatten)]
    outputs: Outputs,
}

/// One side's own flags.
struct Side<'a> {
    letter: char,
    command: &'a str,
    options: &'a [String],
    nodes: Option<u64>,
    level: Option<u8>,
    price: &'a Option<String>,
    name: &'a Option<String>,
}

impl Match {
    pub fn run(self, printer: Printer) -> Result<()> {
        let cpu_before = cpu_seconds();
        self.outputs.prepare(self.book.iter().chain(&self.schedule.journal))?;
        let book = match (&self.book, self.book_seed.zip(self.pairs)) {
            (Some(path), _) => Book::read(path)?,
            (_, Some((seed, pairs))) => {
                book::generate(pairs as usize, 8, seed, &mut Judge::Material)?
            }
            _ => Book::ladder(),
        };
        if book.repeats > 0 {
            eprintln!(
                "note: {} openings of {} repeat earlier ones, and are left out",
                book.repeats,
                crate::files::printable(&book.name)
            );
        }
        let earlier = self.against.as_deref().map(Games::read).transpose()?;
        let sprt =
            self.sprt.map(|bounds| Sprt::new(Model::Normalized, bounds, 0.05, 0.05)).transpose()?;
        let [a, b] = self.sides().map(|side| self.player(&side));
        let timeout = self.timeout.map(|seconds| Duration::from_secs(seconds.into()));
        let (restart, adjudicate) = (self.restart, self.adjudicate);
        let pairing = Pairing { timeout, restart, adjudicate, ..Pairing::new(a?, b?) };
        let pairs = self.pairs.map_or(book.openings.len(), |pairs| pairs as usize);

        let Some(mut outcome) = matches::play(&pairing, &book, pairs, sprt, &self.schedule)? else {
            return shard_done(printer, &self.schedule);
        };
        if let Some(earlier) = earlier {
            outcome.report.games_differing =
                Some(earlier.differing(&Games::parse("this run", &outcome.pgn()?)?));
        }
        present(&outcome, &self.outputs, printer)?;
        report_cpu_share(cpu_before);
        Ok(())
    }

    fn sides(&self) -> [Side<'_>; 2] {
        [
            Side {
                letter: 'a',
                command: &self.a,
                options: &self.a_option,
                nodes: self.a_nodes,
                level: self.a_level,
                price: &self.a_price,
                name: &self.a_name,
            },
            Side {
                letter: 'b',
                command: &self.b,
                options: &self.b_option,
                nodes: self.b_nodes,
                level: self.b_level,
                price: &self.b_price,
                name: &self.b_name,
            },
        ]
    }

    fn player(&self, side: &Side) -> Result<Player> {
        let letter = side.letter;
        let command = super::engine_command(side.command, side.options)?;
        let own = side.level.map(Limit::Level).or(side.nodes.map(Limit::Nodes));
        let limit = if let (None, Some(cycles)) = (own, self.cycles) {
            let price = side
                .price
                .as_deref()
                .with_context(|| format!("--cycles needs --{letter}-price"))?;
            let price =
                self.price(&command, price, cycles).with_context(|| format!("--{letter}-price"))?;
            Limit::Nodes(nodes_for(cycles, price))
        } else {
            let time = self.movetime.map(|ms| Limit::MoveTimeMs(ms.into())).or(self.tc);
            own.or(self.nodes.map(Limit::Nodes)).or(time).with_context(|| {
                format!("engine {letter} has no limit; give --nodes, --cycles, --movetime or --tc")
            })?
        };
        Ok(Player { name: side.name.clone(), ..Player::new(command, limit) })
    }

    /// A number, or an image to measure. Both sides are priced on the positions of a's games.
    fn price(&self, command: &EngineCommand, given: &str, cycles: u64) -> Result<f64> {
        if let Ok(price) = given.parse::<f64>() {
            ensure!((1.0..1e12).contains(&price), "a node costs at least one cycle");
            return Ok(price);
        }
        let image = simulator::read_image(given.as_ref())?;
        let sample =
            Sample::play(&super::engine_command(&self.a, &self.a_option)?, PRICED_POSITIONS, 1)?;
        let price =
            sample.price(command, &image, cycles, matches::workers(self.schedule.workers))?;
        eprintln!("{given}: {price:.0} cycles a node");
        Ok(price)
    }
}

pub(super) fn shard_done(printer: Printer, schedule: &Schedule) -> Result<()> {
    let journal = schedule.journal.clone().unwrap_or_default();
    let text = format!(
        "This shard is complete in {}. `ferric-arena merge` joins the shards.",
        journal.display()
    );
    printer.print(&serde_json::json!({ "version": 1, "journal": journal.to_string_lossy() }), text)
}

fn present(outcome: &Outcome, outputs: &Outputs, printer: Printer) -> Result<()> {
    let report = &outcome.report;
    outputs.write(report, || outcome.pgn())?;
    let (setup, tally) = (&report.setup, &report.tally);
    let mut text = format!(
        "a: {} at {}\nb: {} at {}\n{tally}",
        setup.a.name, setup.a.limit, setup.b.name, setup.b.limit
    );
    if let repeated @ 1.. = report.repeated_pairs {
        writeln!(
            text,
            "{repeated} more pairs repeated earlier games, and do not count; use a larger book"
        )?;
    }
    if let Some((sprt, llr)) = setup.sprt.zip(report.llr) {
        writeln!(text, "{}", sprt.describe(llr))?;
    }
    if let Some(count) = report.games_differing {
        writeln!(text, "{count} games differ from the earlier run")?;
    }
    if setup.is_self_play() && 2 * tally.identical_pairs < tally.games {
        eprintln!(
            "warning: one configuration played itself, yet the games of a pair differed. The \
             engine does not repeat: it uses chance or threads, or outlives ucinewgame \
             (try --restart)"
        );
    }
    printer.print(report, text)
}

/// On standard error, since the report must not depend on the machine.
fn report_cpu_share(before: Option<[f64; 2]>) {
    let Some((before, after)) = before.zip(cpu_seconds()) else { return };
    let [engines, own] = [0, 1].map(|part| after[part] - before[part]);
    let total = engines + own;
    eprintln!("CPU time: {total:.1} s, {:.1}% of it in the engines", 100.0 * engines / total);
}

#[derive(clap::Args)]
pub(super) struct Merge {
    /// Every shard's journal, in any order
    #[arg(required = true, value_name = "JOURNAL")]
    journals: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Merge {
    pub fn run(self, printer: Printer) -> Result<()> {
        self.outputs.prepare(&self.journals)?;
        let journal = matches::merge(&self.journals)?;
        match journal.run.task.as_str() {
            "match" => present(
                &journal.run.setup::<matches::Setup>()?.outcome(journal)?,
                &self.outputs,
                printer,
            ),
            "ladder" => {
                let outcome = journal.run.setup::<crate::ladder::Setup>()?.outcome(&journal)?;
                super::ladder::present(&outcome, &self.outputs, printer)
            }
            task => anyhow::bail!(
                "these journals are of `{task}`; only a match or a ladder can be merged"
            ),
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Diff {
    /// One run's games
    first: PathBuf,
    /// The other's
    second: PathBuf,
}

impl Diff {
    pub fn run(self, printer: Printer) -> Result<()> {
        let (first, second) = (Games::read(&self.first)?, Games::read(&self.second)?);
        let (games, differing) = (first.len().max(second.len()), first.differing(&second));
        let report =
            serde_json::json!({ "version": 1, "games": games, "games_differing": differing });
        printer.print(&report, format!("{differing} of {games} games differ"))
    }
}
