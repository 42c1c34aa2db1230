//! Builds, checks, reproduces and publishes Ferric's releases. See `doc/releasing.md`.
//!
//! To build, this crate runs the tools of the source that it is building, so that an installed
//! copy can reproduce a release of any version. It links the arena only to check one.

mod build;
mod check;
mod checkout;
mod cli;
mod command;
mod crosscheck;
mod cut;
mod forge;
mod format;
mod hosts;
mod names;
mod place;
mod report;
mod reproduce;
mod verify;

pub use cli::main;
