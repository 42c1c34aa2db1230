//! The state of the node at each ply.
//!
//! It lies in columns indexed by ply, and not in locals: the 6502 would have to save and restore
//! those around every recursive call.

use crate::board::types::{Origin, Square};
use crate::column::{Column, PerPly, Wide};

// A node's traits.
/// Its window is open, so it may lie on the principal variation.
pub(crate) const PRINCIPAL: u8 = 1;
/// It stands better than two plies ago.
pub(crate) const IMPROVING: u8 = 2;
/// It stands so far below alpha that only captures can help.
pub(crate) const FUTILE: u8 = 4;
/// A move has raised alpha.
pub(crate) const RAISED: u8 = 8;
/// The move being searched has the node's whole window.
pub(crate) const FULL_WINDOW: u8 = 16;
/// The move being searched is quiet.
pub(crate) const QUIET: u8 = 32;
/// The move being searched is reduced.
pub(crate) const REDUCED: u8 = 64;
/// The move being searched leaves the enemy so few moves that it may be in zugzwang.
pub(crate) const CRAMPS: u8 = 128;

/// The state of the node at each ply.
#[derive(Clone)]
pub(crate) struct Nodes {
    pub alpha: Wide,
    pub beta: Wide,
    /// The best score so far.
    pub best: Wide,
    /// The evaluation.
    pub standing: Wide,
    pub depth: PerPly<u8>,
    /// The depth of the move being searched, were it not reduced.
    pub full_depth: PerPly<u8>,
    /// The moves after which quiet ones are dropped, or 255 where nothing is pruned.
    pub allowed: PerPly<u8>,
    /// The legal moves tried, or pruned one by one.
    pub tried: PerPly<u8>,
    pub traits: PerPly<u8>,
    /// The move that last raised alpha, or else the hash move.
    pub best_origin: PerPly<Origin>,
    pub best_to: PerPly<Square>,
}

impl Nodes {
    pub const fn new() -> Self {
        Self {
            alpha: Wide::ZERO,
            beta: Wide::ZERO,
            best: Wide::ZERO,
            standing: Wide::ZERO,
            depth: Column::of(0),
            full_depth: Column::of(0),
            allowed: Column::of(0),
            tried: Column::of(0),
            traits: Column::of(0),
            best_origin: Column::of(Origin(0)),
            best_to: Column::of(Square(0)),
        }
    }
}
