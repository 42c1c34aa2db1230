//! What running an engine takes of the operating system, on Unix.

use std::io::{ErrorKind, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{ChildStdout, Command};
use std::time::Duration;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::signal::{Signal, killpg};
use nix::sys::time::TimeValLike;
use nix::unistd::Pid;

pub(super) fn is_program(file: &Path) -> bool {
    file.metadata().is_ok_and(|data| data.is_file() && data.permissions().mode() & 0o111 != 0)
}

pub(super) fn lead_group(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

pub(super) fn end_group(leader: u32) {
    let _ = killpg(Pid::from_raw(leader.cast_signed()), Signal::SIGKILL);
}

/// CPU seconds so far, of ended children and of this process. Neither starts at zero when a
/// launcher such as `cargo run` has become this program.
pub(crate) fn cpu_seconds() -> Option<[f64; 2]> {
    let seconds = |who| {
        let usage = getrusage(who).ok()?;
        Some((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
    };
    Some([seconds(UsageWho::RUSAGE_CHILDREN)?, seconds(UsageWho::RUSAGE_SELF)?])
}

pub(super) struct Output(ChildStdout);

impl Output {
    pub fn new(pipe: ChildStdout) -> Self {
        Self(pipe)
    }

    /// Appends what arrives within `patience`, if anything does. False once the pipe is closed.
    pub fn read_within(&mut self, patience: Duration, buffer: &mut Vec<u8>) -> bool {
        let timeout = PollTimeout::try_from(patience).unwrap_or(PollTimeout::MAX);
        if let Ok(0) | Err(Errno::EINTR) =
            poll(&mut [PollFd::new(self.0.as_fd(), PollFlags::POLLIN)], timeout)
        {
            return true;
        }
        let mut chunk = [0; 8192];
        match self.0.read(&mut chunk) {
            Ok(length) => {
                buffer.extend_from_slice(&chunk[..length]);
                length > 0
            }
            Err(error) => error.kind() == ErrorKind::Interrupted,
        }
    }
}
