//! Is it stronger? Matches, statistics, the ladder and the oracle. See `doc/measuring.md`.

mod book;
mod cli;
mod files;
pub mod ladder;
mod matches;
mod miner;
mod oracle;
mod pgn;
mod sample;
mod simulator;
mod stats;
pub mod uci;
mod usage;

#[doc(hidden)]
pub use cli::main;
#[doc(hidden)]
pub use files::printable;
pub use matches::{BookRecord, Conversion, Fault, FaultKind, Schedule, Shard, Tally};
pub use stats::Estimate;
