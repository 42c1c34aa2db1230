//! What a search tells its caller.

use alloc::vec::Vec;
use core::time::Duration;

use cozy_chess::Move;

use crate::Score;

/// A line that a search has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The expected moves. It is empty only if there is no legal one.
    pub line: Vec<Move>,
    /// Its score.
    pub score: Score,
    /// Its place among the best lines, from 1.
    pub place: usize,
    /// The iteration that found it.
    pub depth: u8,
    /// The deepest ply of any principal line in that iteration.
    pub deepest: u8,
    /// The positions entered so far, by all threads.
    pub nodes: u64,
    /// The hash table's entries in a thousand that this search has written.
    pub fullness: u16,
    /// It is proved that there is no mate in this many moves, or in fewer.
    pub no_mate_within: u8,
    /// The positions that this thread has found in tablebases.
    #[doc(hidden)]
    pub table_hits: u64,
}

impl Report {
    /// The move to play, unless there is no legal one.
    pub fn best(&self) -> Option<Move> {
        self.line.first().copied()
    }
}

/// Watches a search, and can stop it. `()` is an observer that does nothing.
pub trait Observer {
    /// Asked about once in a thousand nodes. A search that is stopped still gives a legal move.
    fn should_stop(&mut self, _nodes: u64) -> bool {
        false
    }

    /// The time that counts against the limits, given the time since the search began. While it is
    /// `None`, as in pondering, no time limit applies.
    fn clock(&self, elapsed: Duration) -> Option<Duration> {
        Some(elapsed)
    }

    /// Told of each line, best first, at the end of each iteration.
    fn iteration(&mut self, _report: &Report) {}
}

impl Observer for () {}
