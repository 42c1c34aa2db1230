//! The command line of `ferric-train`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, Parser, value_parser};
use ferric_core::Level;
use ferric_files::write_atomically;
use ferric_train::data::{Data, Sample};
use ferric_train::generate::{Lesson, generate};
use ferric_train::retro::{self, Fit, Network};
use ferric_train::tables::Tables;
use ferric_train::teacher::Teacher;
use ferric_train::tune::{self, knobs_with, spsa};
use ferric_train::{Course, desktop, leaves};

const NETWORK: &str = "engine/core/network.bin";

/// Makes training data, and trains the engine's evaluations on it.
#[derive(Parser)]
enum Task {
    /// Labels positions from a teacher's games. Run it again to resume.
    Generate {
        /// The data file.
        data: PathBuf,
        /// The command of any UCI engine.
        #[arg(long, default_value = "stockfish")]
        teacher: String,
        /// An option of the teacher's; may be repeated.
        #[arg(long, value_name = "NAME=VALUE")]
        option: Vec<String>,
        /// The teacher's depth.
        #[arg(long, default_value_t = 1)]
        depth: u8,
        /// The moves that it scores in each position.
        #[arg(long, default_value_t = 4, value_parser = value_parser!(u8).range(1..=16))]
        lines: u8,
        /// Picks the games.
        #[arg(long, default_value_t = 1)]
        seed: u32,
        /// Stop when the file holds this many.
        #[arg(long)]
        positions: usize,
    },
    /// Labels the leaves of the disks' own searches with Stockfish's network. Run it again to resume.
    Leaves {
        /// The data file.
        data: PathBuf,
        /// The program of Stockfish 15.1, or its network's file. By default, the other tools' one.
        #[arg(long)]
        stockfish: Option<PathBuf>,
        /// Nodes a move.
        #[arg(long, default_value_t = 300, value_parser = value_parser!(u16).range(100..))]
        nodes: u16,
        /// Picks the games.
        #[arg(long, default_value_t = 1)]
        seed: u32,
        /// Stop when the file holds this many.
        #[arg(long)]
        positions: usize,
    },
    /// Trains the disks' network, and writes it with its recipe beside it.
    Train {
        #[command(flatten)]
        training: Training,
        /// Where the network goes.
        #[arg(long, default_value = NETWORK)]
        network: PathBuf,
    },
    /// The same for the desktop profile's network.
    Desktop {
        #[command(flatten)]
        training: Training,
        /// Where the network goes.
        #[arg(long, default_value = "engine/desktop/network.bin")]
        network: PathBuf,
        /// A network to train on from, gently: the last generation's.
        #[arg(long)]
        from: Option<PathBuf>,
    },
    /// The same for the tables of the classical evaluation.
    Tables {
        #[command(flatten)]
        training: Training,
        /// Where the weights go.
        #[arg(long, default_value = "engine/desktop/classical.bin")]
        tables: PathBuf,
        /// Fit only the piece-square tables and the tempo.
        #[arg(long)]
        placement_only: bool,
    },
    /// Measures the loss of a network for the disks, and fails if its lanes overflow too often.
    Check {
        /// The data files.
        #[arg(required = true)]
        data: Vec<PathBuf>,
        /// The network.
        #[arg(long, default_value = NETWORK)]
        network: PathBuf,
    },
    /// Tunes the search's knobs with SPSA, and prints them as it goes.
    Tune {
        /// The level to play at.
        #[arg(long, default_value_t = 4)]
        level: u8,
        /// Tune the desktop profile instead, at this many nodes a move.
        #[arg(long, value_name = "NODES", conflicts_with = "level")]
        desktop: Option<u64>,
        /// Pairs of games to play.
        #[arg(long, default_value_t = 10_000)]
        pairs: u32,
        /// Where to start, such as a line that an earlier run printed.
        #[arg(long, default_value = "")]
        from: String,
        /// Picks the openings and the nudges.
        #[arg(long, default_value_t = 1)]
        seed: u32,
    },
}

#[derive(Args)]
struct Training {
    /// The data files.
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// Passes over the data.
    #[arg(long, default_value_t = 12, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// Picks the first weights and the order of the data.
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

impl Training {
    /// Writes the file that `train` makes, and beside it the recipe: `history`, and then the
    /// settings and the fit that `train` gives.
    fn run(
        self,
        path: &Path,
        history: &str,
        train: impl FnOnce(&[Sample], Course, &dyn Fn(u32, f64)) -> Result<(Vec<u8>, String)>,
    ) -> Result<()> {
        let Self { data, epochs, seed } = self;
        let Data { recipe, samples } = Data::gather(&data)?;
        let progress = |epoch, loss: f64| eprintln!("epoch {epoch} of {epochs}: loss {loss:.6}");
        let (file, fit) = train(&samples, Course { epochs, seed }, &progress)?;
        let recipe = format!(
            "{history}Data: {recipe}\nTraining: {epochs} epochs, seed {seed}\nHeld out: {fit}\n"
        );
        write_atomically(path, file)?;
        write_atomically(path.with_extension("recipe"), recipe.as_bytes())?;
        print!("{recipe}");
        Ok(())
    }
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Generate { data, teacher, option, depth, lines, seed, positions } => {
            let mut teacher = Teacher::start(&teacher)?;
            option.iter().try_for_each(|option| teacher.set_option(option))?;
            let count = generate(&mut teacher, Lesson { depth, lines, seed }, positions, &data)?;
            println!("{} holds {count} positions", data.display());
        }
        Task::Leaves { data, stockfish, nodes, seed, positions } => {
            let usual = || ferric_command::stockfish().map(|found| found.get_program().into());
            let stockfish = stockfish.map_or_else(usual, Ok)?;
            let count = leaves::generate(&stockfish, nodes, seed, positions, &data)?;
            println!("{} holds {count} positions", data.display());
        }
        Task::Train { training, network } => {
            training.run(&network, "", |samples, course, progress| {
                let network = retro::train(samples, course, progress);
                Ok((network.to_bytes(), describe(Fit::check(&network, samples)?)))
            })?
        }
        Task::Desktop { training, network, from } => {
            let read = |path: &PathBuf| {
                let recipe = std::fs::read_to_string(path.with_extension("recipe"));
                let file = std::fs::read(path);
                let file = file.with_context(|| format!("cannot read {}", path.display()))?;
                anyhow::Ok((file, recipe.unwrap_or_default() + "\nTrained on from there.\n"))
            };
            let (earlier, history) = from.as_ref().map(read).transpose()?.unzip();
            training.run(&network, &history.unwrap_or_default(), |samples, course, progress| {
                let file = desktop::train(earlier.as_deref(), samples, course, progress)
                    .context("cannot use the network that --from names")?;
                let fit = format!("loss {:.6}", desktop::loss(&file, samples)?);
                Ok((file, fit))
            })?;
        }
        Task::Tables { training, tables, placement_only } => {
            training.run(&tables, "", |samples, course, progress| {
                let tables = Tables::fit(samples, placement_only, course, progress);
                Ok((tables.to_bytes(), format!("loss {:.6}", tables.loss(samples)?)))
            })?;
        }
        Task::Tune { desktop: Some(nodes), pairs, from, seed, .. } => {
            let progress = |pair, knobs: &str| println!("{pair}: {knobs}");
            tune::desktop::spsa(&from, nodes, (pairs, seed), progress)?;
        }
        Task::Tune { level, pairs, from, seed, desktop: None } => {
            let level = Level::new(level).context("the level must be from 1 to 8")?;
            spsa(knobs_with(&from)?, level, pairs, seed, |pair, knobs| println!("{pair}: {knobs}"));
        }
        Task::Check { data, network } => {
            let read = || Network::from_bytes(&std::fs::read(&network)?);
            let network = read().with_context(|| format!("cannot use {}", network.display()))?;
            println!(
                "Held out: {}",
                describe(Fit::check(&network, &Data::gather(&data)?.samples)?)
            );
        }
    }
    Ok(())
}

fn describe(Fit { positions, loss, overflows }: Fit) -> String {
    format!(
        "{positions} positions, loss {loss:.6}, {overflows:.0} in a million with a lane that wraps"
    )
}
