//! What a running search of either profile owes its interface: hearing `stop`, and keeping time.

use std::time::{Duration, Instant};

use ferric_uci_shared::Command;

use crate::inbox::Inbox;
use crate::printer::Printer;

/// Progress is held back this long, so that a short search writes once.
const QUIET_TIME: Duration = Duration::from_millis(20);
/// How far a finite search runs on towards its limit when `quit`, or the `stop` of a later search,
/// is waiting. It covers every level, so a piped script gets the answers that a dialogue would.
const GRACE_NODES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// `stop` came.
    Stopped,
    /// The time is used up.
    Done,
    /// Nobody will send `stop`, or nobody will read the answer.
    Abandoned,
}

/// What can end a search, besides `stop`.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    /// A node or depth limit.
    pub(crate) finite: bool,
    /// A time limit.
    pub(crate) timed: bool,
    /// Nothing for certain, but it may run on for a while when nobody is left to stop it.
    pub(crate) hopeful: bool,
    pub(crate) infinite: bool,
    pub(crate) pondering: bool,
}

impl Terms {
    fn ends_by_itself(self) -> bool {
        self.finite || (self.timed && !self.pondering)
    }
}

pub(crate) struct Watch<'a, 'b> {
    inbox: &'a mut Inbox,
    pub(crate) out: &'a mut Printer<'b>,
    terms: Terms,
    started: Instant,
    /// Later than `started` after `ponderhit`.
    clock_started: Instant,
    /// Where the grace runs out, once it has begun.
    last_node: Option<u64>,
    pub(crate) ending: Option<Ending>,
}

impl<'a, 'b> Watch<'a, 'b> {
    pub(crate) fn new(inbox: &'a mut Inbox, out: &'a mut Printer<'b>, mut terms: Terms) -> Self {
        terms.finite &= !terms.infinite && !terms.pondering;
        let started = Instant::now();
        Self { inbox, out, terms, started, clock_started: started, last_node: None, ending: None }
    }

    /// The time that has run on our clock. None does while pondering.
    pub(crate) fn clock(&self) -> Option<Duration> {
        (!self.terms.pondering).then(|| self.clock_started.elapsed())
    }

    /// Writes the `nps` and `time` of an `info` line.
    pub(crate) fn write_speed(&mut self, nodes: u64) {
        let elapsed = self.started.elapsed();
        let speed = u128::from(nodes) * 1_000_000 / elapsed.as_micros().max(1);
        write!(self.out, " nps {speed} time {}", elapsed.as_millis());
    }

    /// Attends to the input and the output, and says whether the search must end.
    pub(crate) fn poll(&mut self, nodes: u64) -> bool {
        self.listen(nodes);
        if self.started.elapsed() >= QUIET_TIME && !self.out.flush() {
            self.ending = Some(Ending::Abandoned);
        }
        self.ending.is_some()
    }

    /// Obeys the input that is meant for this search.
    fn listen(&mut self, nodes: u64) {
        self.inbox.gather(self.terms.ends_by_itself());
        while self.inbox.take(Command::IsReady) {
            writeln!(self.out, "readyok");
            self.out.flush();
        }
        let terms = &mut self.terms;
        if self.inbox.take(Command::PonderHit) && terms.pondering {
            (terms.pondering, self.clock_started) = (false, Instant::now());
        }
        let must_end = self.inbox.holds(Command::Quit)
            || self.inbox.holds(Command::Stop)
            || (self.inbox.is_exhausted() && !terms.ends_by_itself());
        if self.inbox.take(Command::Stop) {
            self.ending = Some(Ending::Stopped);
        } else if must_end {
            let grace = if terms.finite || terms.hopeful { GRACE_NODES } else { 0 };
            if grace == 0 || nodes >= *self.last_node.get_or_insert(nodes + grace) {
                self.ending = Some(Ending::Abandoned);
            }
        }
    }

    /// `go infinite` and `go ponder` give no move until they are told to, even with nothing left to do.
    pub(crate) fn hold_the_answer(&mut self, nodes: u64) {
        self.terms.hopeful = false;
        let must_wait = |terms: Terms| terms.infinite || terms.pondering;
        while matches!(self.ending, None | Some(Ending::Done)) && must_wait(self.terms) {
            self.ending = None;
            self.listen(nodes);
            if self.ending.is_some() || !must_wait(self.terms) || !self.out.flush() {
                return;
            }
            self.inbox.wait();
        }
    }
}
