//! Games and positions as text: PGN, FEN and algebraic notation, read as people write them.
//!
//! ```
//! let games = ferric_pgn::Games::decode(b"1.e4 {best by test} e7-e5 *")?;
//! assert!(games.get(0)?.to_string().ends_with("1. e4 {best by test} 1... e5 *\n\n"));
//! # Ok::<(), ferric_pgn::Error>(())
//! ```
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod fen;
mod read;
mod san;
mod sheet;

use alloc::string::String;
use core::fmt;

pub use fen::fen;
pub use read::Games;
pub use san::{MoveFault, parse_move, read_move, san, write_move};
pub use sheet::{Entry, Sheet};

/// Why a text was refused: the line, the cause and the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl core::error::Error for Error {}
