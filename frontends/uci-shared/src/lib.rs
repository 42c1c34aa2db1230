//! The part of UCI that the host and the 6502 share: all that needs no clock and no second thread.
//!
//! The simulator image and the host's `ferric` run the same [`Session`], so the two read every
//! command alike and answer it in the same words. A host learns the rest from a [`Listener`], and
//! so never reads these words a second time.

#![no_std]
#![forbid(unsafe_code)]

mod command;
mod go;
mod listener;
mod options;
mod output;
mod position;
mod problem;
mod session;
mod words;

pub use command::Command;
pub use go::{Request, answer, describe};
pub use listener::Listener;
pub use output::Output;
pub use problem::deny_mate;
pub use session::{Next, Session};
pub use words::{LINE_LIMIT, Words};
