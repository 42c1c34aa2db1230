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

mod classical;
mod ending;
mod evaluation;
mod exchange;
mod game;
mod handicap;
mod limits;
mod nnue;
mod pool;
mod position;
mod report;
mod score;
mod search;
mod table;

use std::sync::Arc;

pub use evaluation::Evaluation;
pub use game::Game;
pub use handicap::ELO_RANGE;
pub use limits::{Limits, Time};
pub use nnue::{Network, NetworkError, has_avx2};
pub use report::{Observer, Report};
pub use score::Score;
pub use table::NoMemory;

/// What `ferric-train` needs to know of the two evaluations.
#[cfg(feature = "train")]
pub mod train {
    pub use crate::classical::{FULL_PHASE, MAGIC, PLACEMENT_TERMS, TERMS, phase, visit_terms};
    pub use crate::nnue::shape::*;
}

use pool::Pool;
use search::{Job, Worker};
use table::Table;

/// The hash table's size at first, in MiB.
pub const DEFAULT_HASH: usize = 16;

/// A searcher, with what it has learned in this game.
pub struct Engine {
    table: Arc<Table>,
    main: Worker,
    helpers: Pool,
    evaluation: Evaluation,
}

impl Engine {
    /// An engine with one thread, [`DEFAULT_HASH`] and the built-in network.
    pub fn new() -> Self {
        let table = Arc::new(Table::new(DEFAULT_HASH).expect("there is memory for a small table"));
        let evaluation = Evaluation::Network(Network::built_in());
        Self { table, main: Worker::new(), helpers: Pool::default(), evaluation }
    }

    /// Forgets all earlier searches.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.main.forget();
        self.helpers.forget();
    }

    /// Replaces the hash table with an empty one of this many MiB. On an error the old one stays.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), NoMemory> {
        self.table = Arc::new(Table::new(mebibytes)?);
        Ok(())
    }

    /// Sets the number of threads, the caller's included. On an error there are fewer.
    pub fn set_threads(&mut self, threads: usize) -> std::io::Result<()> {
        self.helpers.resize(threads.saturating_sub(1))
    }

    /// Sets the evaluation, and forgets what the old one found.
    pub fn set_evaluation(&mut self, evaluation: Evaluation) {
        self.evaluation = evaluation;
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
        let job = Arc::new(Job::new(game, limits, &self.evaluation, &self.table));
        let helping = limits.elo.is_none().then(|| self.helpers.start(&job));
        let mut report = self.main.think(&job, Some(observer));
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
