//! Games and positions on disk.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ferric_game::console::Console;
use ferric_pgn::Games;

/// A path as typed or dropped on the window, with the quotes and `~` that a shell would read.
pub(crate) fn path_of(typed: &str) -> PathBuf {
    let typed = typed.trim();
    let unquoted = |quote| typed.strip_prefix(quote)?.strip_suffix(quote);
    let typed = unquoted('"').or(unquoted('\'')).unwrap_or(typed);
    match (typed.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}

pub(crate) fn read(path: &Path) -> Result<Games> {
    let mut bytes = Vec::new();
    File::open(path)?.take(Games::LARGEST as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Games::decode(&bytes)?)
}

/// Whether the name asks for the position alone.
pub(crate) fn is_for_position(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("fen") || it.eq_ignore_ascii_case("epd"))
}

/// Writes the game or the position in one step, after what the file holds if `adds`.
pub(crate) fn write(path: &Path, console: &Console, adds: bool) -> Result<()> {
    let is_position = is_for_position(path);
    let mut bytes = Vec::new();
    if adds {
        ensure!(read(path)?.are_positions() == is_position, "PGN and FEN cannot share a file");
        bytes = std::fs::read(path)?;
        ensure!(!bytes.contains(&0), "it is UTF-16, and Ferric writes UTF-8; choose another file");
        let gap: &[u8] = if is_position { b"\n" } else { b"\n\n" };
        while !bytes.ends_with(gap) {
            bytes.push(b'\n');
        }
    }
    if is_position {
        writeln!(bytes, "{}", console.fen())?;
    } else {
        write!(bytes, "{}", console.sheet())?;
    }
    ensure!(!path.metadata().is_ok_and(|old| old.permissions().readonly()), "it is read-only");
    Ok(ferric_files::write_atomically(path, bytes)?)
}
