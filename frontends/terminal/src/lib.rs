//! Ferric in a terminal: the game on the disks, with a mouse, written moves and files.

mod app;
mod dialog;
mod files;
mod reviewer;
mod screen;
mod thinker;
mod tty;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use ferric_game::console::{Console, Desktop, Retro};
use ratatui::crossterm::event;

use app::App;
use thinker::Thinker;

/// How long the loop waits for input while a search runs, and otherwise.
const BUSY_WAIT: Duration = Duration::from_millis(20);
const IDLE_WAIT: Duration = Duration::from_millis(200);
/// The keys that set the desktop engine's first level.
const DESKTOP_LEVEL: [u8; 2] = *b"L6";

/// Which engine plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum Profile {
    /// The engine on the disks
    #[default]
    Retro,
    /// The full-strength engine, for which a level is only a time
    Desktop,
}

/// The arguments of `ferric play`.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// A PGN, FEN or EPD file to start from
    file: Option<PathBuf>,
    /// Which of the file's games or positions, from 1 [default: ask]
    #[arg(long, value_name = "N", requires = "file")]
    game: Option<NonZeroUsize>,
    /// Which engine plays
    #[arg(long, value_enum, default_value_t)]
    profile: Profile,
    /// Picks the book line and level 1's mistakes, as on the disks [default: at random]
    #[arg(long, value_name = "0-127", value_parser = clap::value_parser!(u8).range(..128))]
    seed: Option<u8>,
}

/// Plays on the terminal until the player quits.
pub fn play(options: &Options) -> Result<()> {
    let seed = options.seed.unwrap_or_else(|| fastrand::u8(..));
    let today =
        time::OffsetDateTime::now_local().unwrap_or_else(|_| time::OffsetDateTime::now_utc());
    let (mut console, mut thinker) = match options.profile {
        Profile::Retro => (Console::new(Retro::OPPONENT, seed), Thinker::start(Retro::default())),
        Profile::Desktop => {
            let mut console = Console::new(Desktop::OPPONENT, seed);
            DESKTOP_LEVEL.into_iter().for_each(|key| console.press(key));
            (console, Thinker::start(Desktop::default()))
        }
    };
    console.set_date(&today.date().to_string().replace('-', "."));
    let mut reviewer = reviewer::Reviewer::default();
    let mut app = App::new(console, options.profile);
    if let Some(path) = &options.file {
        app.open(path, options.game)?;
    }

    let mut tty = tty::Tty::take()?;
    while !app.has_quit && !tty.is_told_to_end() {
        app.keep_time();
        app.progress = thinker.serve(&mut app.console)?;
        app.line = app.console.write_line(thinker.line());
        let is_busy = reviewer.serve(&mut app.console)? || app.console.question().is_some();
        app.keep_games();
        tty.terminal.draw(|frame| app.places = screen::draw(frame, &app))?;
        if event::poll(if is_busy { BUSY_WAIT } else { IDLE_WAIT })? {
            app.obey(event::read()?);
            if std::mem::take(&mut app.wants_move_now) {
                thinker.hurry();
            }
        }
    }
    Ok(())
}
