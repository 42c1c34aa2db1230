//! How much a search may do.

use crate::MAX_PLY;
use crate::column::Column;

const MEAN_CYCLES: [u32; 8] =
    [300_000, 1_000_000, 3_000_000, 10_000_000, 30_000_000, 60_000_000, 180_000_000, 600_000_000];

/// The 6502 cycles that a node of a typical game costs, all told. A machine with no timer keeps
/// its clock by it.
pub const NODE_CYCLES: u32 = 6000;

// A level counts work, by prices in thousands of cycles that are taken from the profile.
/// The price of `POLL_NODES` nodes, and what each piece on the board adds to that.
pub(crate) const POLL_PRICE: u8 = 88;
pub(crate) const PIECE_PRICE: u8 = 1;
/// What a node adds that is searched beyond its evaluation.
pub(crate) const INTERIOR_PRICE: u8 = 4;
/// What a node adds that generates and sorts its quiet moves.
pub(crate) const QUIETS_PRICE: u8 = 8;

/// A share of each level's work. A move takes about thirty; each value is set so that the mean
/// that the ladder measures keeps within `MEAN_CYCLES`.
static SHARES: Column<u16, 8> = Column([1, 19, 73, 258, 905, 1850, 5650, 19_400]);

/// One of the eight playing strengths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    /// The level with this number, from 1 to 8.
    pub const fn new(number: u8) -> Option<Self> {
        if number >= 1 && number <= 8 { Some(Self(number)) } else { None }
    }

    /// Its number.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The most 6502 cycles that a move takes on average. No move takes four times as many.
    pub const fn mean_cycles(self) -> u32 {
        MEAN_CYCLES[self.0 as usize - 1]
    }

    /// Roughly the nodes that it searches a move: more when unsettled, and where nodes are cheap.
    pub const fn nodes(self) -> u32 {
        self.mean_cycles() / NODE_CYCLES
    }
}

/// When a search stops, if its observer does not stop it first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) nodes: u32,
    pub(crate) depth: u8,
    /// The level's number, or 0.
    pub(crate) level: u8,
}

impl Limits {
    /// Search as deep as the engine can.
    pub const NONE: Self = Self { nodes: u32::MAX, depth: MAX_PLY, level: 0 };

    /// Play at a level.
    pub const fn level(level: Level) -> Self {
        Self { level: level.0, ..Self::NONE }
    }

    /// Search this many nodes.
    pub const fn nodes(nodes: u32) -> Self {
        Self::NONE.with_nodes(nodes)
    }

    /// Also stop after this many nodes, but not before the first.
    #[must_use]
    pub const fn with_nodes(self, nodes: u32) -> Self {
        Self { nodes: if nodes == 0 { 1 } else { nodes }, ..self }
    }

    /// Whether it allows under about a thousand nodes.
    pub(crate) const fn is_small(self) -> bool {
        self.level.wrapping_sub(1) < 3 || self.nodes < 1024
    }

    /// Also stop after this iteration, but not before the first.
    #[must_use]
    pub const fn with_depth(self, depth: u8) -> Self {
        Self { depth: if depth > MAX_PLY { MAX_PLY } else { depth }, ..self }
    }
}

/// A share of the budget of the level with this number.
pub(crate) fn share(level: u8) -> u16 {
    SHARES[level - 1]
}
