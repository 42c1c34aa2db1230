//! An engine's process: lines in and out under a deadline, and nothing left running afterwards.

use std::borrow::Cow;
use std::io::{self, BufRead, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::system::{Output, end_group, lead_group};
use super::{EngineCommand, Failure};

pub(super) const MAX_LINE: usize = 1 << 20;

/// The process groups of running engines. Each engine leads its own, so that ending a wrapper
/// script ends what it started, and so that Ctrl-C is never mistaken for a crash.
static GROUPS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn groups() -> MutexGuard<'static, Vec<u32>> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes Ctrl-C and SIGTERM end every engine, even a hung one, and then this program. Without it,
/// engines end when they find their input closed.
pub fn end_engines_on_interrupt() {
    // This fails where a signal is ignored, as under nohup; that choice stands.
    let _ = ctrlc::try_set_handler(|| {
        // The lock is held to the end: no worker can drop its engine and record a crash.
        let groups = groups();
        for &group in groups.iter() {
            end_group(group);
        }
        std::process::exit(130);
    });
}

pub(super) struct Process {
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
    pub fn spawn(command: &EngineCommand) -> io::Result<Self> {
        let mut groups = groups();
        let mut child = lead_group(&mut Command::new(command.program()))
            .args(command.arguments())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        groups.push(child.id());
        let input = child.stdin.take().expect("stdin is piped");
        let output = Output::new(child.stdout.take().expect("stdout is piped"));
        Ok(Self { child, input, output, buffer: Vec::new(), consumed: 0, overdue: false })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn send(&mut self, lines: &str) -> Result<(), Failure> {
        self.overdue = false;
        self.input.write_all(lines.as_bytes()).map_err(|_| self.crash())
    }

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
            self.fill(deadline)?;
        }
    }

    /// One read is allowed after the deadline, so that an answer which waited in the pipe while
    /// this program was suspended still counts; endless chatter does not.
    fn fill(&mut self, deadline: Instant) -> Result<(), Failure> {
        let left = deadline.saturating_duration_since(Instant::now());
        if left.is_zero() && std::mem::replace(&mut self.overdue, true) {
            return Err(Failure::Hung);
        }
        if self.output.read_within(left, &mut self.buffer) { Ok(()) } else { Err(self.crash()) }
    }

    fn crash(&mut self) -> Failure {
        let status = self.wait(Duration::from_secs(2));
        Failure::Crashed(status.map_or("it closed its pipes".into(), |status| status.to_string()))
    }

    fn wait(&mut self, patience: Duration) -> Option<std::process::ExitStatus> {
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
        if self.input.write_all(b"quit\n").is_ok() {
            self.wait(Duration::from_millis(200));
        }
        let group = self.child.id();
        groups().retain(|&other| other != group);
        end_group(group);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
