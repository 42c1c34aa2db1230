//! The command line of `ferric` and of `ferric-desktop`.

use std::io::{Cursor, Write, stdin, stdout};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use ferric_uci_shared::Command;

use crate::export::{Saves, export_saves};
use crate::import::Import;
use crate::server::serve_as;

/// Ferric, a chess engine for the 6502. With no arguments it speaks UCI.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    task: Option<Task>,
}

const AFTER_HELP: &str = "Other arguments are obeyed as lines of UCI, one each:
  ferric \"position startpos moves e2e4\" \"go nodes 5000\"
  ferric \"genfens 100 seed 1 book None\"";

#[derive(Subcommand)]
enum Task {
    /// Play in this terminal, with the mouse or by typing moves
    Play(ferric_terminal::Options),
    /// Search fixed positions, and print the node count and the speed
    Bench {
        /// Test frameworks add this
        #[arg(hide = true, value_parser = ["quit"])]
        rest: Vec<String>,
    },
    /// Print the game that was saved on a disk image, as PGN
    Export {
        /// A disk image, such as a .d64, .d81, .po, .dsk or .atr; a save's own file; or a folder of those
        image: std::path::PathBuf,
        /// Print every save, newest first
        #[arg(long)]
        all: bool,
        /// Print only a line about each save
        #[arg(long, conflicts_with = "all")]
        list: bool,
    },
    /// Put a game or a position on a disk image, as its newest save
    Import(Import),
    #[command(external_subcommand)]
    Lines(Vec<String>),
}

/// Obeys the program's arguments, in the desktop profile at first if `is_desktop`.
pub fn main(is_desktop: bool) -> ExitCode {
    let mut command = Arguments::command();
    if is_desktop {
        let play = |play: clap::Command| play.mut_arg("profile", |it| it.default_value("desktop"));
        let about = "Ferric at full strength. With no arguments it speaks UCI";
        command = command.name("ferric-desktop").about(about).mut_subcommand("play", play);
    }
    let arguments = Arguments::from_arg_matches(&command.get_matches());
    match run(arguments.unwrap_or_else(|error| error.exit()), is_desktop) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments, is_desktop: bool) -> Result<bool> {
    let script = match arguments.task {
        None => return Ok(serve_as(is_desktop, stdin(), stdout()).map(|_| true)?),
        Some(Task::Play(options)) => return ferric_terminal::play(&options).map(|()| true),
        Some(Task::Bench { .. }) => "bench".to_owned(),
        Some(Task::Export { image, all, list }) => {
            let wanted = match (all, list) {
                (true, _) => Saves::All,
                (_, true) => Saves::List,
                _ => Saves::Newest,
            };
            stdout().write_all(export_saves(&image, wanted)?.as_bytes())?;
            return Ok(true);
        }
        Some(Task::Import(import)) => return import.run().map(|()| true),
        Some(Task::Lines(lines)) => script(&lines)?,
    };
    Ok(serve_as(is_desktop, Cursor::new(script), stdout())?)
}

/// Each argument is a line. If none holds a space, they are the words of one: `ferric go perft 5`.
fn script(arguments: &[String]) -> Result<String> {
    let first = arguments.first().map_or("", String::as_str);
    ensure!(
        first.starts_with("genfens") || Command::of(first.as_bytes()) != Command::Nothing,
        "`{first}` is not a command; see `ferric --help`"
    );
    let are_words = matches!(first, "go" | "genfens") && !arguments.concat().contains(' ');
    Ok(arguments.join(if are_words { " " } else { "\n" }))
}
