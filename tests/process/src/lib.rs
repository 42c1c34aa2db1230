//! A running program: lines in and out under a deadline, and nothing left running afterwards.
//!
//! The arena, the gate, the rig and the trainer all drive their programs with it. Only [`Failure`],
//! as the arena offers it, is part of the stable interface.
#![doc(hidden)]

mod group;
mod output;

use std::borrow::Cow;
use std::io::{self, BufRead, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

pub use group::end_all_and_exit;
use output::Output;

const MAX_LINE: usize = 1 << 20;
/// How many writes of a program that logs as it runs may wait to be read.
const LOG_CHUNKS: usize = 1 << 16;

/// Why a program gave no answer. After a failure it must be started anew.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// It exited, or closed its output.
    #[error("crashed ({0})")]
    Crashed(String),
    /// It stayed silent for too long.
    #[error("did not answer in time")]
    Hung,
    /// It printed a line that no message could fill.
    #[error("printed a line of over {MAX_LINE} bytes")]
    Babbled,
}

/// Dropping it ends the program.
pub struct Process {
    child: Child,
    input: ChildStdin,
    output: Output,
    /// Output so far. Lines before `consumed` have been handed out.
    buffer: Vec<u8>,
    consumed: usize,
    /// Whether a read has been tried since the deadline passed.
    overdue: bool,
}

impl Process {
    /// Starts a program that speaks when it is spoken to.
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Self::new(command.stdout(writer), Command::spawn, Output::on_demand(reader))
    }

    /// The same in a process group of its own, so that ending a wrapper script ends what it
    /// started, and so that Ctrl-C is never mistaken for a crash. See [`end_all_and_exit`].
    pub fn start_apart(command: &mut Command) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Self::new(command.stdout(writer), group::spawn_leader, Output::on_demand(reader))
    }

    /// Starts a program that logs as it runs. Standard error is read with standard output, and
    /// both are read ahead, so that a full pipe does not hold the program up.
    pub fn start_logging(command: &mut Command) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.stdout(writer.try_clone()?).stderr(writer);
        Self::new(command, Command::spawn, Output::read_ahead(reader, LOG_CHUNKS))
    }

    fn new(
        command: &mut Command,
        spawn: fn(&mut Command) -> io::Result<Child>,
        output: Output,
    ) -> io::Result<Self> {
        let child = spawn(command.stdin(Stdio::piped()));
        // While the command holds the pipe open, the program's end would go unseen.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = child?;
        let input = child.stdin.take().expect("stdin is piped");
        Ok(Self { child, input, output, buffer: Vec::new(), consumed: 0, overdue: false })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn send(&mut self, lines: &str) -> Result<(), Failure> {
        self.overdue = false;
        self.input.write_all(lines.as_bytes()).map_err(|_| self.crash())
    }

    /// The next line, without its `\n`.
    pub fn read_line(&mut self, deadline: Instant) -> Result<Cow<'_, str>, Failure> {
        loop {
            let start = self.consumed;
            let length = (&self.buffer[start..]).skip_until(b'\n').unwrap_or(0);
            if self.buffer[start..start + length].ends_with(b"\n") {
                self.consumed += length;
                let line = &self.buffer[start..start + length - 1];
                // The strict decoder is several times quicker, and nearly always succeeds.
                return Ok(
                    str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::from)
                );
            }
            self.buffer.drain(..start);
            self.consumed = 0;
            if self.buffer.len() > MAX_LINE {
                return Err(Failure::Babbled);
            }
            if !self.fill(deadline)? {
                return Err(self.crash());
            }
        }
    }

    /// Reads to the end of the output, and waits for the program to exit.
    pub fn finish(&mut self, deadline: Instant) -> Result<ExitStatus, Failure> {
        while self.fill(deadline)? {}
        self.wait(deadline.saturating_duration_since(Instant::now())).ok_or(Failure::Hung)
    }

    /// Takes the output that has arrived and has not been read as lines. It does not wait.
    pub fn take_unread(&mut self) -> String {
        for _ in 0..LOG_CHUNKS {
            let length = self.buffer.len();
            self.output.read_within(Duration::ZERO, &mut self.buffer);
            if self.buffer.len() == length {
                break;
            }
        }
        String::from_utf8_lossy(&self.buffer.split_off(self.consumed)).into_owned()
    }

    pub fn has_ended(&mut self) -> bool {
        self.wait(Duration::ZERO).is_some()
    }

    /// Sends the `lines` that ask the program to exit, and gives it a moment to.
    pub fn dismiss(&mut self, lines: &str) {
        if self.input.write_all(lines.as_bytes()).is_ok() {
            self.wait(Duration::from_millis(200));
        }
    }

    /// Reads more, and says whether the output is still open. One read is allowed after the
    /// deadline, so that an answer which waited in the pipe while this program was suspended still
    /// counts; endless chatter does not.
    fn fill(&mut self, deadline: Instant) -> Result<bool, Failure> {
        let left = deadline.saturating_duration_since(Instant::now());
        if left.is_zero() && std::mem::replace(&mut self.overdue, true) {
            return Err(Failure::Hung);
        }
        Ok(self.output.read_within(left, &mut self.buffer))
    }

    fn crash(&mut self) -> Failure {
        let status = self.wait(Duration::from_secs(2));
        Failure::Crashed(status.map_or("it closed its pipes".into(), |status| status.to_string()))
    }

    fn wait(&mut self, patience: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + patience;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => {
                    std::thread::sleep(Duration::from_millis(2))
                }
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        group::end(&self.child);
        // Either fails only if the program has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
