//! The one reader of chess files: their bytes, PGN's syntax, FEN, and written moves.
//!
//! It knows no rules of chess. The front ends check what it reads with the engine's, and the tools
//! with the referee's. Nothing here is part of the stable interface.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod bytes;
pub mod fen;
pub mod moves;
pub mod pgn;

use alloc::format;
use alloc::string::String;

pub use bytes::decode;

/// What editors and web pages put for a hyphen.
const DASHES: [char; 7] = ['‐', '‑', '‒', '–', '—', '―', '−'];

/// The start of a user's text, in quotes, with control characters spelt out.
pub fn excerpt(text: &str) -> String {
    let short = String::from_iter(text.chars().take(40));
    format!("{short:?}{}", if short.len() < text.len() { "..." } else { "" })
}
