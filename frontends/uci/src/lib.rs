//! Ferric as a UCI engine.
//!
//! `ferric_uci_shared::Session` reads and answers the commands, exactly as it does on the 6502.
//! This crate adds what needs a host: clocks, `stop`, progress lines, `bench`, `genfens` and the
//! desktop profile.

mod bench;
mod clock;
mod desktop;
mod export;
mod genfens;
mod go;
mod heard;
#[cfg(feature = "program")]
mod import;
mod inbox;
mod lines;
mod options;
mod position;
mod printer;
#[cfg(feature = "program")]
#[doc(hidden)]
pub mod program;
mod search;
mod server;
mod watch;

pub use bench::{BENCH, BenchPosition};
pub use export::export;
pub use server::serve;
