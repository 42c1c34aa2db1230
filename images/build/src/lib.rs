//! From Rust to a disk image: drives rustc, the lowering, ca65, ld65 and the disk writers.
//!
//! [`Workspace::image`] does all of it for one row of [`MACHINES`]. Tests of the lowering take
//! single steps: [`Workspace::source_to_ir`] and [`link_bare`].

mod bare;
mod cold;
mod image;
mod ir;
mod link;
mod machines;
mod spread;
mod sysroot;
mod workspace;

pub use bare::{PANIC_EXIT_CODE, link_bare};
pub use image::{Image, Variant};
pub use link::{Program, Segment, Source, link};
pub use machines::{MACHINES, Machine, Packaging};
pub use workspace::Workspace;
