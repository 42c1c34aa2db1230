//! In place of Syzygy's files, in a build that has no C compiler or no file system.

use alloc::vec::Vec;

use super::RootMove;
use crate::position::Position;

pub(super) struct Files {
    pub most_pieces: u32,
}

impl Files {
    pub fn open(_folders: &str) -> Result<Self, &'static str> {
        Err("this build has no `syzygy` feature")
    }

    pub fn result(&self, _: &Position) -> Option<i32> {
        None
    }

    pub fn moves(&self, _: &Position) -> Vec<RootMove> {
        Vec::new()
    }
}
