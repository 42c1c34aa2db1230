//! Standard output, gathered so that a short search costs one system call.

use std::fmt::Arguments;
use std::io::{self, Write};

use ferric_uci_shared::Output;

pub(crate) struct Printer<'a> {
    sink: &'a mut dyn Write,
    unsent: Vec<u8>,
    /// The first failure. It ends the search at its next poll, and then the program.
    failure: Option<io::Error>,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(sink: &'a mut dyn Write) -> Self {
        Self { sink, unsent: Vec::new(), failure: None }
    }

    /// Makes `write!` and `writeln!` work, with no result to check.
    pub(crate) fn write_fmt(&mut self, text: Arguments) {
        self.unsent.extend(text.to_string().bytes());
    }

    /// Sends what has been gathered. False once nobody is listening.
    pub(crate) fn flush(&mut self) -> bool {
        if self.failure.is_none() && !self.unsent.is_empty() {
            self.failure = self.sink.write_all(&self.unsent).and_then(|()| self.sink.flush()).err();
        }
        self.unsent.clear();
        self.failure.is_none()
    }

    /// A reader that has gone away is an ordinary end. Any other failure is an error.
    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.flush();
        self.failure.filter(|error| error.kind() != io::ErrorKind::BrokenPipe).map_or(Ok(()), Err)
    }
}

impl Output for Printer<'_> {
    fn byte(&mut self, byte: u8) {
        self.unsent.push(byte);
    }
}
