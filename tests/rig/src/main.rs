//! The command line of the rig.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand, value_parser};
use ferric_build::{Machine, Variant, Workspace};
use ferric_core::Level;
use ferric_rig::Sample;
use serde::Serialize;

/// What does Ferric cost on the 6502? Each task first builds the images that it needs.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    task: Task,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Task {
    /// Nodes, cycles and bytes on fixed positions; fails if host and 6502 differ
    Bench(Effort),
    /// Cycles by Rust function, on the same positions
    Profile {
        #[command(flatten)]
        effort: Effort,
        /// List the instructions of each function whose name contains this
        #[arg(long, value_name = "NAME")]
        function: Option<String>,
    },
    /// The memory map of each machine
    Size {
        /// The machines to map [default: all]
        machines: Vec<String>,
        /// How many of the largest functions and statics to list
        #[arg(long, default_value_t = 10)]
        top: usize,
    },
    /// Boots each image in an emulator, plays a few moves as the host does, and takes screenshots
    Boot {
        /// The machines to boot [default: all]
        machines: Vec<String>,
        /// Also make a sheet of each machine's screens, in colour and in green
        #[arg(long)]
        screens: bool,
    },
    /// What thinking on the player's time gains, in games by the clock on the 6502
    Ponder {
        /// The machine that plays both sides
        #[arg(default_value = "c64")]
        machine: String,
        /// Pairs of games, of about ten seconds each
        #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
        pairs: u32,
        /// Chooses the openings
        #[arg(long, default_value_t = 1)]
        seed: u32,
    },
    /// Cycles a node and a move at one level, over seeded games
    Price {
        /// The level, from 1 to 8
        #[arg(long, default_value_t = 5)]
        level: u8,
        /// Games that the level plays against itself on the host
        #[arg(long, default_value_t = 16, value_parser = value_parser!(u32).range(1..))]
        games: u32,
        /// How many of their positions the 6502 searches
        #[arg(long, default_value_t = 48, value_parser = value_parser!(u32).range(1..))]
        searches: u32,
        /// Chooses the openings
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
}

#[derive(Args)]
struct Effort {
    /// Search each position to this depth
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u8).range(1..))]
    depth: u8,
    /// Search each position for this many nodes instead
    #[arg(long, conflicts_with = "depth", value_parser = value_parser!(u32).range(1..))]
    nodes: Option<u32>,
}

impl Effort {
    fn limits(&self) -> String {
        self.nodes.map_or(format!("depth {}", self.depth), |nodes| format!("nodes {nodes}"))
    }
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { task, json }: Arguments) -> Result<()> {
    let workspace = Workspace::find()?;
    let sim = || workspace.image(Machine::named("sim")?, Variant::Shipped);
    match task {
        Task::Bench(effort) => print(&ferric_rig::bench(&sim()?, &effort.limits())?, json),
        Task::Profile { effort, function } => {
            print(&ferric_rig::profile(&sim()?, &effort.limits(), function.as_deref())?, json)
        }
        Task::Size { machines, top } => {
            let build = |machine| Ok((machine, workspace.image(machine, Variant::Shipped)?));
            let images: Result<Vec<_>> =
                Machine::chosen(&machines)?.into_iter().map(build).collect();
            print(&ferric_rig::sizes(&images?, top)?, json)
        }
        Task::Boot { machines, screens } => {
            let machines = Machine::chosen(&machines)?;
            print(&ferric_rig::boot::run_trials_with(&workspace, &machines, screens)?, json)
        }
        Task::Ponder { machine, pairs, seed } => {
            let machine = Machine::named(&machine)?;
            let image = workspace.image(machine, Variant::Shipped)?;
            print(&ferric_rig::boot::ponder_gain(machine, &image, pairs, seed.into())?, json)
        }
        Task::Price { level, games, searches, seed } => {
            let level = Level::new(level).context("--level must be from 1 to 8")?;
            let sample = Sample { seed, games, searches };
            print(&ferric_rig::price(&sim()?.program.bytes, level, sample)?, json)
        }
    }
}

fn print(report: &(impl Display + Serialize), json: bool) -> Result<()> {
    let text = if json { serde_json::to_string_pretty(report)? + "\n" } else { report.to_string() };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}
