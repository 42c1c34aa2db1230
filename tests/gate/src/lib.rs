//! Is it correct? See `doc/gate.md`.

mod checks;
mod compare;
mod faults;
mod process;
mod runner;
mod tablebase;

pub use compare::{Comparison, Workload, compare};
pub use faults::{FaultReport, plant_faults};
pub use runner::{Report, Selection, run_gate};

/// The version of the JSON that the gate's tasks print.
const REPORT_VERSION: u32 = 1;
