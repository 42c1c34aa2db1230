//! The board and the rules. Nothing here knows of the search or the evaluation.
//!
//! `types`, `geometry`, `grid` and `state` define the data, each from those before it. The other
//! files add methods to `State`, and `position` offers it to callers.

pub(crate) mod geometry;
mod grid;
pub(crate) mod state;
pub(crate) mod types;

mod attacks;
pub(crate) mod captures;
pub(crate) mod error;
mod fen;
mod key;
mod make;
pub(crate) mod movegen;
pub(crate) mod position;
pub(crate) mod rules;
mod setup;
