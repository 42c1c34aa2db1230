//! Lines of input, read on a thread of their own so that a search can hear `stop`.
//!
//! Commands are obeyed in order, so a script can be piped in whole. A search looks ahead only for
//! those that are meant for it.

use std::collections::VecDeque;
use std::io::{BufReader, Read};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};

use ferric_uci_shared::{Command, LINE_LIMIT, Words};

/// A search that ends by itself looks this many lines ahead.
const LOOK_AHEAD: usize = 256;
/// Any other looks for its `stop` until the lines that wait take this much memory.
const MOST_BYTES: usize = 64 << 20;

pub(crate) struct Line {
    /// At most one byte over [`LINE_LIMIT`], which is enough for the session to refuse it.
    pub(crate) bytes: Vec<u8>,
    pub(crate) command: Command,
}

impl Line {
    /// Empty if it is not text.
    pub(crate) fn text(&self) -> String {
        ferric_text::decode(&self.bytes).unwrap_or_default()
    }

    fn size(&self) -> usize {
        size_of::<Self>() + self.bytes.capacity()
    }

    /// Its words, split as the session splits them.
    pub(crate) fn words(&self) -> Vec<String> {
        let mut words = Words::new(self.bytes.iter().copied());
        words.next_line();
        let next = || words.next_word().then(|| String::from_utf8_lossy(words.word()).into_owned());
        std::iter::from_fn(next).collect()
    }
}

pub(crate) struct Inbox {
    channel: Receiver<Line>,
    /// Lines that arrived during a search and wait for its end.
    waiting: VecDeque<Line>,
    /// Their memory, and how many of them hold each command.
    bytes: usize,
    counts: [usize; Command::Nothing as usize + 1],
    closed: bool,
}

impl Inbox {
    pub(crate) fn new(input: impl Read + Send + 'static) -> Self {
        let (sender, channel) = sync_channel(16);
        std::thread::spawn(move || read_lines(input, &sender));
        Self { channel, waiting: VecDeque::new(), bytes: 0, counts: [0; _], closed: false }
    }

    /// Waits for the next line to obey.
    pub(crate) fn next(&mut self) -> Option<Line> {
        self.remove(0).or_else(|| self.channel.recv().ok())
    }

    fn push(&mut self, line: Line) {
        self.bytes += line.size();
        self.counts[line.command as usize] += 1;
        self.waiting.push_back(line);
    }

    fn remove(&mut self, index: usize) -> Option<Line> {
        let line = self.waiting.remove(index)?;
        self.bytes -= line.size();
        self.counts[line.command as usize] -= 1;
        Some(line)
    }

    /// Takes in the lines that have arrived, for a search that `ends_by_itself` or not.
    pub(crate) fn gather(&mut self, ends_by_itself: bool) {
        while !(self.is_exhausted() || ends_by_itself && self.waiting.len() >= LOOK_AHEAD) {
            match self.channel.try_recv() {
                Ok(line) => self.push(line),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.closed = true,
            }
        }
    }

    /// Sleeps until one more line arrives, or the input ends.
    pub(crate) fn wait(&mut self) {
        match self.channel.recv() {
            Ok(line) => self.push(line),
            Err(_) => self.closed = true,
        }
    }

    /// Removes a `command` that is meant for the running search: one that comes before any `go`.
    pub(crate) fn take(&mut self, command: Command) -> bool {
        let mut ours = self.waiting.iter().take_while(|line| line.command != Command::Go);
        let index = self.holds(command).then(|| ours.position(|line| line.command == command));
        index.flatten().and_then(|index| self.remove(index)).is_some()
    }

    /// Whether a `command` waits anywhere.
    pub(crate) fn holds(&self, command: Command) -> bool {
        self.counts[command as usize] > 0
    }

    /// Whether the running search can hear nothing more.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.closed || self.bytes >= MOST_BYTES
    }
}

fn read_lines(input: impl Read, sender: &SyncSender<Line>) {
    let send = |bytes: Vec<u8>| {
        let command = Command::of(&bytes);
        bytes.is_empty() || sender.send(Line { bytes, command }).is_ok()
    };
    let (mut line, mut overrun) = (Vec::new(), false);
    for byte in BufReader::new(input).bytes().map_while(Result::ok) {
        let ends = matches!(byte, b'\n' | b'\r');
        if !ends && !overrun {
            line.push(byte);
        }
        // A line that is too long is passed on at once, and its remainder is never stored.
        let too_long = line.len() > LINE_LIMIT as usize;
        overrun = !ends && (overrun || too_long);
        if (ends || too_long) && !send(std::mem::take(&mut line)) {
            return;
        }
    }
    send(line);
}
