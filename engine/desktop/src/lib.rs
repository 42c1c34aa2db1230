//! Ferric at full strength, for today's computers: threads, a large hash table and a wide network.
//!
//! ```
//! use ferric_desktop::{Engine, Game, Limits};
//!
//! let game = Game::new("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1".parse()?);
//! let report = Engine::new().search(&game, &Limits::nodes(1000), &mut ());
//! assert_eq!(report.best(), Some("a1a8".parse()?));
//! assert_eq!(report.score.mate_in(), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
// In a browser there are no threads, files or clock.
#![cfg_attr(target_arch = "wasm32", no_std)]

#[cfg_attr(target_arch = "wasm32", macro_use)]
extern crate alloc;

mod classical;
mod ending;
mod evaluation;
mod exchange;
mod game;
mod handicap;
mod limits;
mod nnue;
#[cfg(not(target_arch = "wasm32"))]
mod pool;
mod position;
mod processor;
mod report;
mod score;
mod search;
mod table;
mod tablebase;
mod threats;

use alloc::sync::Arc;

pub use evaluation::Evaluation;
pub use game::Game;
pub use handicap::ELO_RANGE;
pub use limits::{Limits, Time};
pub use nnue::{Network, NetworkError};
pub use processor::has_avx2;
pub use report::{Observer, Report};
pub use score::Score;
pub use table::NoMemory;
#[doc(hidden)]
pub use tablebase::Tablebases;

/// What `ferric-train` needs to know of the two evaluations and the search.
#[cfg(feature = "train")]
pub mod train {
    pub use crate::classical::{FULL_PHASE, MAGIC, PLACEMENT_TERMS, TERMS, phase, visit_terms};
    pub use crate::nnue::file::{to_file, weights_in};
    pub use crate::nnue::shape::*;
    pub use crate::search::knobs::{KNOB_CHANGES, KNOBS};
}

use search::{Job, Worker};
use table::Table;

/// The hash table's size at first, in MiB.
pub const DEFAULT_HASH: usize = 16;

/// A searcher, with what it has learned in this game.
pub struct Engine {
    table: Arc<Table>,
    main: Worker,
    #[cfg(not(target_arch = "wasm32"))]
    helpers: pool::Pool,
    evaluation: Evaluation,
    tablebases: Option<Arc<Tablebases>>,
}

impl Engine {
    /// An engine with one thread, [`DEFAULT_HASH`] and the built-in network.
    pub fn new() -> Self {
        let table = Arc::new(Table::new(DEFAULT_HASH).expect("there is memory for a small table"));
        let evaluation = Evaluation::Network(Network::built_in());
        Self {
            table,
            main: Worker::new(),
            #[cfg(not(target_arch = "wasm32"))]
            helpers: pool::Pool::default(),
            evaluation,
            tablebases: None,
        }
    }

    /// Forgets all earlier searches.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.main.forget();
        #[cfg(not(target_arch = "wasm32"))]
        self.helpers.forget();
    }

    /// Replaces the hash table with an empty one of this many MiB. On an error the old one stays.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), NoMemory> {
        self.table = Arc::new(Table::new(mebibytes)?);
        Ok(())
    }

    /// Sets the number of threads, the caller's included. On an error there are fewer.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn set_threads(&mut self, threads: usize) -> std::io::Result<()> {
        self.helpers.resize(threads.saturating_sub(1))
    }

    /// Sets the evaluation, and forgets what the old one found.
    pub fn set_evaluation(&mut self, evaluation: Evaluation) {
        self.evaluation = evaluation;
        self.new_game();
    }

    /// Sets the tablebases, and forgets what was found without them.
    #[doc(hidden)]
    pub fn set_tablebases(&mut self, tablebases: Option<Tablebases>) {
        self.tablebases = tablebases.map(Arc::new);
        self.new_game();
    }

    /// What the position looks worth to the side to move, without any search.
    pub fn evaluate(&self, game: &Game) -> Score {
        self.evaluation.of(&game.position)
    }

    /// Chooses a move, on the caller's thread and the helpers'.
    ///
    /// With one thread and no time limit, the same searches since [`Engine::new_game`] give the
    /// same reports on every computer.
    pub fn search(&mut self, game: &Game, limits: &Limits, observer: &mut dyn Observer) -> Report {
        self.table.grow_older();
        let job = Arc::new(Job::new(game, limits, self));
        #[cfg(not(target_arch = "wasm32"))]
        let helping = limits.elo.is_none().then(|| self.helpers.start(&job));
        let mut report = self.main.think(&job, Some(observer));
        #[cfg(not(target_arch = "wasm32"))]
        drop(helping);
        report.nodes = job.nodes();
        report
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
