//! Cycle counter, profiler and emulator drivers.

mod bench;
pub mod boot;
mod games;
mod price;
mod profile;
mod size;
mod symbols;
mod twins;

pub use bench::{Bench, bench};
pub use ferric_cpu::{
    Answer, Bus, Cpu, Dialogue, Memory, Sim65, SimEngine, Stop, UndocumentedOpcode, disassemble,
};
pub use games::{Ending, Game, same_position};
pub use price::{Price, Sample, price};
pub use profile::{Profile, profile};
pub use size::{Sizes, engine_room, free_bytes, sizes};
pub use twins::{HostEngine, Twins};

/// The version of the JSON that the rig's tasks print.
const REPORT_VERSION: u32 = 1;
