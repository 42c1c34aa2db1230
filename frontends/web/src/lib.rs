//! Ferric in a browser: the WebAssembly module behind `page/`.
//!
//! The page and its workers each run a copy, and talk to it in lines of text: [`Table`] plays the
//! game for the page, and [`Searcher`] answers a worker's questions.
#![no_std]

extern crate alloc;
#[cfg(not(target_arch = "wasm32"))]
extern crate std;

#[cfg(target_arch = "wasm32")]
mod exports;
mod json;
mod picture;
mod search;
mod study;
mod table;

pub use search::Searcher;
pub use table::Table;
