//! Gathers the kinds of disk that machines bring in their own folders.

#[path = "../machine/gather.rs"]
mod gather;

fn main() -> std::io::Result<()> {
    gather::gather("disk", Some("crate::Parts"))
}
