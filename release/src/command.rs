//! Commands as this tool runs them: with no input, no secrets, and nothing of this checkout.

use std::ffi::OsStr;
use std::process::{Command, Stdio};

use anyhow::Result;
pub use ferric_command::{converse, show};

/// Secrets, which no child has any use for.
const SECRETS: [&str; 2] = [crate::forge::TOKEN_VARIABLE, crate::format::sign::PASSWORD_VARIABLE];

pub fn new(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if SECRETS.contains(&&*text) || ferric_ship::is_inherited(&text) {
            command.env_remove(&name);
        }
    }
    command.stdin(Stdio::null());
    command
}

/// A script for the shell on PATH. The library that fakes the time is loaded into that shell too,
/// and under Nix it does not suit the system's.
pub fn script(body: &str) -> Result<Vec<u8>> {
    let shell = read(new("sh").args(["-c", "command -v sh"]))?;
    Ok(format!("#!{shell}{body}").into_bytes())
}

/// The standard output of a command that must succeed. Its progress and complaints are shown.
pub fn read(command: &mut Command) -> Result<String> {
    ferric_command::read(command.stderr(Stdio::inherit()))
}
