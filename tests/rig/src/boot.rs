//! Booting the images in emulators that we did not write, and on the rig's models of the machines.

mod atari800;
mod computer;
mod described;
mod drivers;
mod emulator;
mod formats;
mod mame;
mod mame_core;
mod models;
/// The `tools/rig.rs` of each machine's folder.
mod own {
    include!(concat!(env!("OUT_DIR"), "/own_rig.rs"));
}
mod picture;
mod player;
mod ponder;
mod process;
mod ram;
mod screens;
mod self_play;
mod trial;
mod vice;
mod vice_core;
mod vice_monitor;
mod waits;
#[cfg(unix)]
mod xemu;

pub use atari800::{Atari, Atari800};
pub use emulator::{Emulator, Input};
pub use mame::{Apple, AppleDrive, Mame};
pub use picture::Picture;
pub use player::{Player, Probe};
pub use self_play::{SelfPlay, search_overhead, self_play, self_play_from};
pub use trial::{Boots, Outcome, TRIALS, Trial, run_trials, scratch_copy, switch_on};
pub use vice::{C64, Vice};
pub use waits::key_waits;
#[cfg(unix)]
pub use xemu::Xemu;
#[doc(hidden)]
pub use {
    ponder::ponder_gain,
    trial::{in_emulator, on_model, run_trials_with},
    waits::musing_waits,
};
