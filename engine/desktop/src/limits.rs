//! How much a search may do.

use alloc::vec::Vec;
use core::time::Duration;

use cozy_chess::Move;

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time {
    /// What an ordinary move takes. An unsettled one takes more, and an obvious one less.
    pub target: Duration,
    /// The search is cut off here. If it is also the target, all of it is used.
    pub limit: Duration,
}

/// When a search stops, if its observer does not stop it first, and what it looks for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The most nodes, over all threads.
    pub nodes: Option<u64>,
    /// The last iteration.
    pub depth: Option<u8>,
    /// Stop at a mate in this many moves or fewer, or once it is proved that there is none.
    pub mate: Option<u8>,
    /// The time, as [`Observer::clock`](crate::Observer::clock) counts it.
    pub time: Option<Time>,
    /// How many of the best moves get a line and a score. 0 counts as 1.
    pub lines: usize,
    /// Only these moves are tried, unless none of them is legal.
    pub root_moves: Vec<Move>,
    /// Play at about this rating, within [`ELO_RANGE`](crate::ELO_RANGE), on one thread.
    pub elo: Option<u16>,
    /// Picks the mistakes that a rating calls for.
    pub seed: u64,
}

impl Limits {
    /// Search this many nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Search to this depth.
    pub fn depth(depth: u8) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// Search for this long.
    pub fn move_time(time: Duration) -> Self {
        Self { time: Some(Time { target: time, limit: time }), ..Self::default() }
    }
}
