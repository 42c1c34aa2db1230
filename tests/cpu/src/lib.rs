//! A 6502 that counts cycles, and the engine's simulator image running on it.
//!
//! It depends on nothing else of ours, so that a downloaded tool can run a published image.

mod cpu;
mod dialogue;
mod sim65;

pub use cpu::{Bus, Cpu, Memory, UndocumentedOpcode, disassemble};
pub use dialogue::{Answer, Dialogue, SimEngine};
pub use sim65::{Sim65, Stop};
