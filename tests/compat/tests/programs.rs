//! A program for each release, which uses every public Rust item that the release had.
//!
//! **If this does not compile, a program written against that release no longer does.** Put the
//! item back, or offer it again with `pub use`; see `doc/compatibility.md`.

// The programs are never run, and are not written for reading.
#![allow(warnings, clippy::all)]

include!("../releases/programs.rs");
