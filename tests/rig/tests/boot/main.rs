//! The released images, in emulators and on the rig's own 6502. It is one program, so that each
//! machine is built once.

mod apple2;
mod atari;
mod c64;
mod every_machine;
#[cfg(unix)]
mod mega65;
mod old_saves;
/// The `tools/tests.rs` of each machine's folder.
mod own {
    include!(concat!(env!("OUT_DIR"), "/own_tests.rs"));
}
mod support;
mod waits;
