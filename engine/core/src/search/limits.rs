//! How much a search may do.

use crate::column::Column;
use crate::{MAX_PLY, POLL_NODES};

const MEAN_CYCLES: [u32; 8] =
    [300_000, 1_000_000, 3_000_000, 10_000_000, 30_000_000, 60_000_000, 180_000_000, 600_000_000];

/// The 6502 cycles that a node of a typical game costs, all told.
pub const NODE_CYCLES: u32 = 5500;

// A search counts work, by prices in thousands of cycles that are taken from the profile.
/// The price of `POLL_NODES` nodes, and what each piece on the board adds to that.
pub(crate) const POLL_PRICE: u8 = 88;
pub(crate) const PIECE_PRICE: u8 = 1;
/// The force that a side starts with. Each pawn's worth that both have beyond it adds 2.
pub(crate) const FIRST_FORCE: u8 = 31;
/// What a poll adds that finds a king and a pawn against a king, which take long to judge.
pub(crate) const LONE_PAWN_PRICE: u16 = 300;
/// What a node adds that is searched beyond its evaluation.
pub(crate) const INTERIOR_PRICE: u8 = 4;
/// What a node adds that generates and sorts its quiet moves.
pub(crate) const QUIETS_PRICE: u8 = 8;

/// Work is spent in shares, of which the soft amount has this many.
const SOFT_SHARES: u32 = 32;
/// The shares in each level's hard amount. At the lowest, one poll is a large part of a move.
static HARD_SHARES: Column<u8, 8> = Column([64, 64, 96, 96, 96, 96, 96, 96]);
/// Level 1's share, and no other search's: it marks one that overlooks moves.
pub(crate) const CARELESS_SHARE: u16 = 1;
/// Its share when it is far ahead of a king and pawns: enough to look at every move, and so to mate.
pub(crate) const FINISHING_SHARE: u16 = 8;
/// Leaves room in 16 bits for the work of one more poll.
const LARGEST_SHARE: u32 = 64_000;

/// A share of each level's work. Each is set so that the mean that the ladder measures keeps within
/// `MEAN_CYCLES`.
static SHARES: Column<u16, 8> = Column([CARELESS_SHARE, 18, 71, 230, 860, 1740, 5350, 18_200]);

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
    /// The work in a share, or 0 if work is not counted.
    pub(crate) share: u16,
    /// The shares in the hard amount, or 0 if this is analysis and no move of a game.
    pub(crate) last_share: u8,
    /// The nodes from one poll to the next.
    pub(crate) stride: u8,
}

impl Limits {
    /// Search as deep as the engine can.
    pub const NONE: Self =
        Self { nodes: u32::MAX, depth: MAX_PLY, share: 0, last_share: 0, stride: POLL_NODES };

    /// Play with an amount of work, counted in about thousands of 6502 cycles.
    ///
    /// A move takes about `soft` on average: less if its choice holds, and more if that changes or
    /// its score falls. The search is cut off at the first poll after `hard`. At most two million
    /// of `soft` are used, and eight times that of `hard`.
    pub const fn work(soft: u32, hard: u32) -> Self {
        const fn within(number: u32, least: u32, most: u32) -> u32 {
            if number < least {
                least
            } else if number > most {
                most
            } else {
                number
            }
        }
        let share = within(soft, 0, hard) / SOFT_SHARES;
        let share = within(share, CARELESS_SHARE as u32 + 1, LARGEST_SHARE);
        let last_share = within(hard / share, 1, u8::MAX as u32) as u8;
        Self { share: share as u16, last_share, ..Self::NONE }
    }

    /// Play at a level: a preset of [`Limits::work`], whose hard amount is up to three times its soft one.
    pub const fn level(level: Level) -> Self {
        let index = level.0 as usize - 1;
        Self { share: SHARES.0[index], last_share: HARD_SHARES.0[index], ..Self::NONE }
    }

    /// The same for a move of a game: the only legal move is played at once, as at a level.
    #[must_use]
    pub const fn for_play(self) -> Self {
        if self.last_share == 0 { Self { last_share: u8::MAX, ..self } } else { self }
    }

    /// Ask the observer eight times as often, so that a key stops the search at once. It may then
    /// give no move.
    #[doc(hidden)]
    #[must_use]
    pub const fn alert(self) -> Self {
        Self { stride: POLL_NODES / 8, ..self }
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

    /// Also stop after this iteration, but not before the first.
    #[must_use]
    pub const fn with_depth(self, depth: u8) -> Self {
        Self { depth: if depth > MAX_PLY { MAX_PLY } else { depth }, ..self }
    }
}
