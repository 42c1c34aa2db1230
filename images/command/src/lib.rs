//! Finds other programs, and runs them to their end. No shell is involved.
//!
//! Every tool of the project does so through this crate. Nothing here is part of the stable
//! interface.
#![doc(hidden)]

mod find;
mod run;

pub use find::{find, parse, split, stockfish};
pub use run::{capture, converse, read, run, said, show, why_not_started};
