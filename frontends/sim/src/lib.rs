//! The engine on standard input and output, for 6502 simulators.
//!
//! This is only the program's entry. `ferric-uci-shared` reads and answers the commands.

#![no_std]

#[cfg(target_arch = "avr")]
mod machine;

pub use ferric_uci_shared::{
    Command, LINE_LIMIT, Next, Output, Request, Session, Words, answer, describe,
};
