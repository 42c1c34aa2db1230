//! Reading from a pipe under a time limit.

use std::io::{PipeReader, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const CHUNK_BYTES: usize = 8192;

pub(crate) enum Output {
    /// Read only when asked. That spares a match of very short searches a thread switch a line.
    #[cfg(unix)]
    Polled(PipeReader),
    /// Read ahead by a thread. The lock only makes the owner `Sync`.
    Drained(Mutex<Receiver<Vec<u8>>>),
}

impl Output {
    #[cfg(unix)]
    pub fn on_demand(pipe: PipeReader) -> Self {
        Self::Polled(pipe)
    }

    /// Without `poll`, only a thread can give a pipe a time limit.
    #[cfg(not(unix))]
    pub fn on_demand(pipe: PipeReader) -> Self {
        Self::read_ahead(pipe, 1)
    }

    /// Keeps up to this many `chunks` that nobody has asked for yet.
    pub fn read_ahead(mut pipe: PipeReader, chunks: usize) -> Self {
        let (sender, receiver) = sync_channel(chunks);
        std::thread::spawn(move || {
            let mut chunk = [0; CHUNK_BYTES];
            while let Ok(length @ 1..) = pipe.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        });
        Self::Drained(Mutex::new(receiver))
    }

    /// Appends what arrives within `patience`, if anything does. False once the pipe is closed.
    pub fn read_within(&mut self, patience: Duration, buffer: &mut Vec<u8>) -> bool {
        match self {
            #[cfg(unix)]
            Self::Polled(pipe) => poll_and_read(pipe, patience, buffer),
            Self::Drained(chunks) => {
                let chunks = chunks.get_mut().unwrap_or_else(PoisonError::into_inner);
                let received = chunks.recv_timeout(patience).map(|chunk| buffer.extend(chunk));
                received != Err(RecvTimeoutError::Disconnected)
            }
        }
    }
}

#[cfg(unix)]
fn poll_and_read(pipe: &mut PipeReader, patience: Duration, buffer: &mut Vec<u8>) -> bool {
    use std::os::fd::AsFd;

    use nix::errno::Errno;
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

    let timeout = PollTimeout::try_from(patience).unwrap_or(PollTimeout::MAX);
    if let Ok(0) | Err(Errno::EINTR) =
        poll(&mut [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)], timeout)
    {
        return true;
    }
    let mut chunk = [0; CHUNK_BYTES];
    match pipe.read(&mut chunk) {
        Ok(length) => {
            buffer.extend_from_slice(&chunk[..length]);
            length > 0
        }
        Err(error) => error.kind() == std::io::ErrorKind::Interrupted,
    }
}
