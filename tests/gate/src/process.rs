//! A UCI engine that is another program.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use ferric_rig::Dialogue;

/// Level 8 under sim65 on a busy machine stays well within this.
const PATIENCE: Duration = Duration::from_secs(600);

pub(crate) struct Process {
    name: String,
    running: ferric_process::Process,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> Result<Self> {
        let running = ferric_process::Process::start(command)
            .map_err(|error| ferric_command::why_not_started(command, error))?;
        let mut process = Self { name: command.get_program().display().to_string(), running };
        process.send("uci")?;
        Ok(process)
    }

    pub(crate) fn stockfish() -> Result<Self> {
        Self::start(&mut ferric_command::stockfish()?)
    }

    /// Sends `quit`, and returns the last words of a program that exits well.
    pub(crate) fn quit(self) -> Result<String> {
        let Self { name, mut running } = self;
        let ended = running.send("quit\n").and_then(|()| running.finish(Instant::now() + PATIENCE));
        let status = ended.map_err(|failure| anyhow!("{name} {failure} after `quit`"))?;
        ensure!(status.success(), "{name} ended with {status}");
        Ok(running.take_unread())
    }
}

impl Dialogue for Process {
    fn send(&mut self, lines: &str) -> Result<String> {
        let explain = |failure| anyhow!("{} {failure} after `{lines}`", self.name);
        let end = if lines.starts_with("go") { "\n" } else { "\nisready\n" };
        self.running.send(&format!("{lines}{end}")).map_err(explain)?;
        let (mut reply, deadline) = (String::new(), Instant::now() + PATIENCE);
        loop {
            let line = self.running.read_line(deadline).map_err(explain)?;
            let line = line.trim_end_matches('\r');
            if line == "readyok" {
                return Ok(reply);
            }
            reply = reply + line + "\n";
            if line.starts_with("bestmove") {
                return Ok(reply);
            }
        }
    }

    fn cycles(&self) -> u64 {
        0
    }
}
