//! How strong is it? Each level plays Stockfish at the fixed node counts that are near it.
//!
//! ```no_run
//! let mut options = ferric_arena::ladder::Options::default();
//! options.level = Some(5);
//! println!("{}", ferric_arena::ladder::run(&options)?.report);
//! # anyhow::Ok(())
//! ```

#[doc(hidden)]
pub mod check;
mod cost;
mod figures;
mod plan;
mod published;
mod replay;
mod report;
#[doc(hidden)]
pub mod scale;
pub(crate) mod tools;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

pub use cost::{Cost, MachineTime};
use figures::Ladder;
use plan::Step;
pub(crate) use published::Published;
pub(crate) use replay::Engines;
pub use report::{Length, Level, Report, Rung, SelfPlay};
pub(crate) use scale::Anchor;
use scale::Scale;
pub use tools::{EngineRecord, StockfishRecord};

use crate::book::Book;
use crate::matches::{
    BookRecord, Journal, Limit, Pair, Pairing, Player, Run, Runner, Schedule, Section,
};

/// The version of the report's format.
#[doc(hidden)]
pub const VERSION: u32 = 1;
pub(crate) const ENGINE: &str = "target/release/ferric";
const IMAGE: &str = "target/images/ferric-sim65.bin";

/// What to play. The default is the short ladder, on the files that the build leaves in `target/`.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Options {
    /// Play 512 games a rung, as a release does
    #[arg(long)]
    pub full: bool,
    /// Play this level alone
    #[arg(long, value_name = "1-8")]
    pub level: Option<u8>,
    /// Play Stockfish at this node count alone
    #[arg(long, value_name = "NODES")]
    pub rung: Option<u64>,
    /// Games a rung, up to 512
    #[arg(long, value_name = "N")]
    pub games: Option<u32>,
    /// Pairs of each level to replay on the 6502; with 0, no image is needed and no cost is given
    #[arg(long, value_name = "PAIRS")]
    pub simulate: Option<usize>,
    /// The host engine
    #[arg(long, value_name = "FILE", default_value = ENGINE)]
    pub engine: PathBuf,
    /// The same engine for sim65
    #[arg(long, value_name = "FILE", default_value = IMAGE)]
    pub image: PathBuf,
    /// The opponent [default: $FERRIC_STOCKFISH, or stockfish on PATH or in /usr/games]
    #[arg(long, value_name = "FILE")]
    pub stockfish: Option<PathBuf>,
    /// Workers, journal and shard
    #[command(flatten)]
    pub schedule: Schedule,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            full: false,
            level: None,
            rung: None,
            games: None,
            simulate: None,
            engine: ENGINE.into(),
            image: IMAGE.into(),
            stockfish: None,
            schedule: Schedule::default(),
        }
    }
}

/// A finished ladder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Its figures.
    pub report: Report,
    /// Every game of every rung.
    pub pgn: String,
}

/// Everything that decides a ladder's games.
#[derive(Serialize, Deserialize)]
pub(crate) struct Setup {
    length: Length,
    engine: EngineRecord,
    stockfish: StockfishRecord,
    book: BookRecord,
    steps: Vec<Step>,
    /// Keeps a rebuilt engine from resuming the old one's run. Shards leave it out, since each
    /// may have been built on another machine.
    host_sha256: Option<String>,
}

/// Plays a ladder whole.
pub fn run(options: &Options) -> Result<Outcome> {
    play(options)?.context("a shard has no report; join the shards with `ferric-arena merge`")
}

/// Plays this shard's part of a ladder. Only an unsharded ladder has an outcome.
pub(crate) fn play(options: &Options) -> Result<Option<Outcome>> {
    let (length, steps) = plan::plan(options)?;
    let (ferric, stockfish) =
        (tools::ferric(&options.engine)?, tools::stockfish(options.stockfish.as_deref())?);
    let image = (options.simulate != Some(0))
        .then(|| crate::simulator::read_image(&options.image))
        .transpose()?;
    let book = Book::ladder();
    let setup = Setup {
        length,
        engine: EngineRecord::new(&ferric, image.as_deref())?,
        stockfish: StockfishRecord::new(&stockfish)?,
        book: BookRecord::new(&book),
        steps,
        host_sha256: options
            .schedule
            .shard
            .is_none()
            .then(|| crate::files::sha256_of_file(&options.engine))
            .transpose()?,
    };
    let ferric = |level| Player::new(ferric.clone(), Limit::Level(level));
    let stockfish = |nodes| Player::new(stockfish.clone(), Limit::Nodes(nodes));

    let mut runner = Runner::new(Run::new("ladder", &setup)?, &options.schedule)?;
    for (number, &step) in setup.steps.iter().enumerate() {
        let pairing = match step {
            Step::FerricSelfPlay { level, .. } => Pairing::new(ferric(level), ferric(level)),
            Step::StockfishSelfPlay { nodes, .. } => {
                Pairing::new(stockfish(nodes), stockfish(nodes))
            }
            Step::Rung { level, nodes, .. } => Pairing::new(ferric(level), stockfish(nodes)),
        };
        let [first, second] = setup.names(step);
        let finisher = |index, pair: &mut Pair| match (step, &image) {
            (Step::Rung { level, simulated, .. }, Some(image)) if index < simulated => {
                cost::replay(image, level, pairing.players[0].seed(index).unwrap_or(0), pair)
            }
            (Step::Rung { .. }, _) => Ok(()),
            _ => check_self_play(&first, pair),
        };
        let title = format!("{first} against {second}");
        runner.play(
            number,
            &Section {
                finisher: Some(&finisher),
                ..Section::new(&title, &pairing, &book, step.pairs())?
            },
        )?;
    }
    let journal = runner.finish()?;
    options.schedule.shard.is_none().then(|| setup.outcome(&journal)).transpose()
}

fn check_self_play(name: &str, pair: &Pair) -> Result<()> {
    if let Some(detail) = pair.fault() {
        anyhow::bail!(
            "the self-play check failed: {name} {detail}, in the opening {}",
            pair.opening.moves
        );
    }
    ensure!(
        pair.games[0].moves == pair.games[1].moves,
        "the self-play check failed: {name} played two different games against itself from {}, \
         so no figure would repeat. Make `ucinewgame` reset all of its state",
        pair.opening.moves
    );
    Ok(())
}

/// The players of a rung, as its games name them.
fn player_names(
    engine: &EngineRecord,
    level: u8,
    stockfish: &StockfishRecord,
    nodes: u64,
) -> [String; 2] {
    let (level, nodes) = (Limit::Level(level), Limit::Nodes(nodes));
    [format!("{} {level}", engine.name), format!("{} at {nodes}", stockfish.name)]
}

impl Setup {
    fn names(&self, step: Step) -> [String; 2] {
        let (level, nodes, sides) = match step {
            Step::FerricSelfPlay { level, .. } => (level, 0, [0, 0]),
            Step::StockfishSelfPlay { nodes, .. } => (0, nodes, [1, 1]),
            Step::Rung { level, nodes, .. } => (level, nodes, [0, 1]),
        };
        let names = player_names(&self.engine, level, &self.stockfish, nodes);
        sides.map(|side| names[side].clone())
    }

    pub fn outcome(self, journal: &Journal) -> Result<Outcome> {
        let (mut self_play, mut rungs) = (Vec::new(), std::collections::BTreeMap::new());
        for (number, &step) in self.steps.iter().enumerate() {
            let [first, second] = self.names(step);
            let pairs = journal
                .pairs(number, step.pairs(), None)
                .with_context(|| format!("{first} against {second}"))?;
            if let Step::Rung { level, nodes, .. } = step {
                rungs.insert((level, nodes), pairs);
            } else {
                let identical = pairs.iter().all(|pair| check_self_play(&first, pair).is_ok());
                let games = 2 * pairs.len() as u64;
                self_play.push(SelfPlay { engine: first, games, identical });
            }
        }
        let Self { length, engine, stockfish, book, .. } = self;
        Ladder { length, engine, stockfish, book, self_play, rungs }
            .outcome(Some(&Anchor::kept()?), &cost::machines())
    }
}
