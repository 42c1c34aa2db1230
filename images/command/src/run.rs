//! Running a command to its end. Every error names the command.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Write};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Error, Result, anyhow, ensure};

/// An error quotes this many characters of a command. A compiler's takes thousands.
const QUOTED: usize = 200;

fn quote(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let line = words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ");
    format!("`{line:.QUOTED$}{}`", if line.chars().count() > QUOTED { "..." } else { "" })
}

/// Explains the `error` with which `command` failed to start.
pub fn why_not_started(command: &Command, error: io::Error) -> Error {
    let name = command.get_program().to_string_lossy();
    if error.kind() == ErrorKind::NotFound && !name.contains(std::path::is_separator) {
        anyhow!("{name} is not on PATH; install it, or run this task through `./x`, which does")
    } else {
        Error::new(error).context(format!("cannot start {}", quote(command)))
    }
}

/// Runs a command that may fail, and keeps each output that was not sent elsewhere.
pub fn capture(command: &mut Command) -> Result<Output> {
    command.output().map_err(|error| why_not_started(command, error))
}

/// The same, of a command that must succeed. The error holds what it said on standard error.
pub fn run(command: &mut Command) -> Result<Output> {
    let output = capture(command)?;
    let complaint = String::from_utf8_lossy(output.stderr.trim_ascii_end());
    let joint = if complaint.is_empty() { "" } else { ":\n" };
    let status = output.status;
    ensure!(status.success(), "{} failed ({status}){joint}{complaint}", quote(command));
    Ok(output)
}

/// The standard output of a command that must succeed.
pub fn read(command: &mut Command) -> Result<String> {
    String::from_utf8(run(command)?.stdout)
        .with_context(|| format!("{} printed something other than text", quote(command)))
}

/// Runs a command that must succeed. All that it prints goes to standard error, which keeps
/// `--json` clean.
pub fn show(command: &mut Command) -> Result<()> {
    run(command.stdout(io::stderr()).stderr(Stdio::inherit())).map(drop)
}

/// Standard output, and then standard error.
pub fn said(output: Output) -> String {
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

/// What a command [`said`] to a few lines of `input`, or `None` if it cannot be started or fails.
pub fn converse(command: &mut Command, input: &str) -> Option<String> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().ok()?;
    // A program that leaves without reading is judged by its exit status.
    let _ = child.stdin.take()?.write_all(input.as_bytes());
    child.wait_with_output().ok().filter(|output| output.status.success()).map(said)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::parse;

    #[test]
    fn a_line_is_split_found_and_run() {
        let mut command = parse("sh -c 'echo \"$0\"; echo noise >&2' 'two words'").unwrap();
        assert_eq!(read(&mut command).unwrap(), "two words\n");
        assert_eq!(converse(&mut parse("cat").unwrap(), "hello").unwrap(), "hello");
    }

    #[test]
    fn each_failure_gives_its_cause() {
        for (line, cause) in [
            ("sh -c 'echo broken >&2; exit 3'", "failed (exit status: 3):\nbroken"),
            (r"printf '\377'", "other than text"),
            ("./no-such-program", "cannot start `./no-such-program`"),
            ("sh 'open", "quote that is not closed"),
            (" ", "is empty"),
        ] {
            let error = parse(line).and_then(|mut command| read(&mut command)).unwrap_err();
            assert!(error.to_string().contains(cause), "{line}: {error}");
        }
        let error = run(&mut Command::new("no-such-program")).unwrap_err();
        assert!(error.to_string().starts_with("no-such-program is not on PATH"), "{error}");
    }
}
