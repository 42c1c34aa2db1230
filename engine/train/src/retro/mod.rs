//! The network of the disks.

mod family;
mod network;
mod train;

pub(crate) use family::FAMILY;
pub use network::Network;
pub use train::{Fit, train};
