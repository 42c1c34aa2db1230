//! Running other programs. What they print goes to standard error, which keeps `--json` clean.

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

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

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.stdout(std::io::stderr()).status();
    let status = status.with_context(|| format!("cannot start `{}`", describe(command)))?;
    ensure!(status.success(), "`{}` failed ({status})", describe(command));
    Ok(())
}

/// The standard output of a command that must succeed.
pub fn read(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start `{}`", describe(command)))?;
    ensure!(output.status.success(), "`{}` failed ({})", describe(command), output.status);
    String::from_utf8(output.stdout)
        .with_context(|| format!("`{}` printed something other than text", describe(command)))
}

/// Both outputs of a command that is given a few lines of `input`, or `None` if it cannot be
/// started or fails.
pub fn converse(command: &mut Command, input: &str) -> Option<String> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().ok()?;
    // A program that leaves without reading is judged by its exit status.
    let _ = child.stdin.take()?.write_all(input.as_bytes());
    let output = child.wait_with_output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}
