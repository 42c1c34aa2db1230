//! What running an engine takes of the operating system, where there is neither `poll` nor a
//! process group. An engine's own children are not ended with it.

use std::io::Read;
use std::path::Path;
use std::process::{ChildStdout, Command};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

pub(super) fn is_program(file: &Path) -> bool {
    file.is_file()
}

pub(super) fn lead_group(command: &mut Command) -> &mut Command {
    command
}

pub(super) fn end_group(_leader: u32) {}

pub(crate) fn cpu_seconds() -> Option<[f64; 2]> {
    None
}

/// A thread does the reading, since a pipe has no time-out.
pub(super) struct Output(Receiver<Vec<u8>>);

impl Output {
    pub fn new(mut pipe: ChildStdout) -> Self {
        let (sender, receiver) = sync_channel(1);
        std::thread::spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = pipe.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        });
        Self(receiver)
    }

    /// Appends what arrives within `patience`, if anything does. False once the pipe is closed.
    pub fn read_within(&mut self, patience: Duration, buffer: &mut Vec<u8>) -> bool {
        let received = self.0.recv_timeout(patience).map(|chunk| buffer.extend(chunk));
        received != Err(RecvTimeoutError::Disconnected)
    }
}
