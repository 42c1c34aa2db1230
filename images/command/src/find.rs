//! From a name, or a line that a user wrote, to a command.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

/// Looks on `PATH`, then in `/usr/games`, where Debian puts engines and emulators but which root's
/// `PATH` lacks.
pub fn find(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let name = format!("{name}{}", env::consts::EXE_SUFFIX);
    let folders = env::split_paths(&path).chain([PathBuf::from("/usr/games")]);
    folders.map(|folder| folder.join(&name)).find(|file| is_program(file))
}

#[cfg(unix)]
fn is_program(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.metadata().is_ok_and(|data| data.is_file() && data.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_program(file: &Path) -> bool {
    file.is_file()
}

/// A program's name and its arguments, split as a shell would split them.
pub fn split(line: &str) -> Result<(String, Vec<String>)> {
    let words = shlex::split(line);
    let mut words =
        words.with_context(|| format!("`{line}` has a quote that is not closed"))?.into_iter();
    Ok((words.next().context("the command is empty")?, words.collect()))
}

/// The command in a user's `line`, which is [`split`] unless all of it names a file. A bare name
/// that [`find`] does not know is taken to be in the current folder.
pub fn parse(line: &str) -> Result<Command> {
    let (name, arguments) =
        if Path::new(line).is_file() { (line.to_owned(), Vec::new()) } else { split(line)? };
    let mut command = Command::new(if name.contains('/') {
        name.into()
    } else {
        find(&name).unwrap_or_else(|| Path::new(".").join(name))
    });
    command.args(arguments);
    Ok(command)
}

/// The command in `$FERRIC_STOCKFISH`, else the `stockfish` that [`find`] finds.
pub fn stockfish() -> Result<Command> {
    match env::var_os("FERRIC_STOCKFISH").filter(|line| !line.is_empty()) {
        Some(line) => parse(&line.to_string_lossy()).context("cannot use FERRIC_STOCKFISH"),
        None => find("stockfish")
            .map(Command::new)
            .context("Stockfish is not installed; install it, or set FERRIC_STOCKFISH"),
    }
}
