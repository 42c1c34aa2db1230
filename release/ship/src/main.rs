//! `ferric-ship PROGRAM [ARGUMENTS]`, in the root of a checkout: builds it as it ships, and runs it.

use std::env;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use ferric_ship::{MARK, Shipyard};

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    let Some(name) = arguments.next().filter(|name| name != "-h" && name != "--help") else {
        println!(
            "Builds a program as it ships, and runs it\n\nUsage: ferric-ship PROGRAM [ARGUMENTS]"
        );
        return Ok(ExitCode::SUCCESS);
    };
    let shipyard = Shipyard::new(&env::current_dir()?, None)?;
    let program = shipyard.build(Command::new("cargo"), &name.to_string_lossy())?;
    let status = Command::new(&program).args(arguments).env(MARK, "1").status();
    let status = status.with_context(|| format!("cannot start {}", program.display()))?;
    Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}
