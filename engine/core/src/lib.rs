//! The chess engine that the disks carry: rules, search and evaluation, shaped for the 6502.
//!
//! ```
//! use ferric_core::{Engine, Limits};
//!
//! let mut engine = Engine::new();
//! engine.new_game();
//! engine.set_fen(b"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")?;
//! let report = engine.search(Limits::nodes(1000), &mut ());
//! assert_eq!(report.best, engine.parse_move(b"a1a8").ok());
//! assert_eq!(report.score.mate_in(), Some(1));
//! # Ok::<(), ferric_core::PositionError>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "audit")]
mod audit;
mod board;
mod book;
mod column;
mod evaluation;
mod game;
mod rehearsal;
mod score;
mod search;

#[cfg(feature = "audit")]
pub use audit::Fault;
pub use board::error::{MoveError, PositionError};
pub use board::position::Position;
pub use board::rules::{MAX_PERFT_DEPTH, Outcome};
pub use board::types::{Color, Move, Piece, Role, Setup, Square};
#[doc(hidden)]
pub use book::Clue;
pub use score::Score;
#[cfg(feature = "tune")]
pub use search::knobs::KNOBS;
pub use search::limits::{Level, Limits, NODE_CYCLES};
pub use search::solver::Solution;
pub use search::think::{Observer, POLL_NODES, Report};

use board::state::State;
use search::{correction, knobs, picker, plies, table, think};

/// The deepest ply that a search enters.
const MAX_PLY: u8 = 31;

/// The most recursive calls that are ever nested: one a ply, and one to enter quiescence.
pub const RECURSION_LIMIT: u8 = MAX_PLY + 2;

/// One position, and everything that searches it.
///
/// It is all zero until [`Engine::new_game`], so a static one takes no room on a disk.
// Scalars come before any array, where the lowering can move them to zero page.
#[derive(Clone)]
#[repr(C)]
pub struct Engine {
    own_book: bool,
    seed: u16,
    effort: think::Effort,
    position: State,
    eval: evaluation::Evaluator,
    nodes: plies::Nodes,
    picker: picker::Picker,
    corrections: correction::Corrections,
    table: table::Table,
    #[cfg(feature = "tune")]
    tuning: Option<knobs::Tuning>,
    book: book::Book,
}

impl Engine {
    /// The bytes that hold nothing from one search or evaluation to the next, and that nothing else
    /// touches. The disks run their cold code there.
    #[doc(hidden)]
    pub const IDLE_BYTES: core::ops::Range<usize> =
        core::mem::offset_of!(Self, eval)..core::mem::offset_of!(Self, picker);

    /// An engine with no position yet. Call [`Engine::new_game`] before anything else.
    pub const fn new() -> Self {
        Self {
            own_book: false,
            seed: 0,
            effort: think::Effort::new(),
            position: State::new(),
            eval: evaluation::Evaluator::new(),
            nodes: plies::Nodes::new(),
            picker: picker::Picker::new(),
            corrections: correction::Corrections::new(),
            table: table::Table::new(),
            #[cfg(feature = "tune")]
            tuning: None,
            book: book::Book::new(),
        }
    }

    /// Sets the start position and forgets all earlier searches.
    pub fn new_game(&mut self) {
        self.set_start_position();
        self.reset();
    }

    /// Forgets all earlier searches. The position, its history and the options stay.
    #[inline(never)]
    pub fn reset(&mut self) {
        self.table.clear();
        self.corrections.clear();
        self.picker.clear(self.knob(knobs::Knob::FirstRate));
    }

    /// Sets the seed, which picks the book line and level 1's mistakes.
    pub fn set_seed(&mut self, seed: u16) {
        self.seed = seed;
    }

    /// Lets a search answer from the opening book, or forbids it.
    pub fn set_own_book(&mut self, own_book: bool) {
        self.own_book = own_book;
    }

    /// Lends memory from the hash table. Call [`Engine::reset`] before the next search.
    pub fn scratch(&mut self) -> &mut [u8; 1536] {
        self.table.scratch()
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
