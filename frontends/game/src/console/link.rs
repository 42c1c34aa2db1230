//! Where the game meets a console: what it tells one, and a machine that shows nothing.

use crate::{Disk, Ink, Look, Platform, SaveBuffer, Sound, key};

/// What only the front end can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// Ask for a file, and write [`Console::sheet`](super::Console::sheet) to it.
    Save,
    /// Ask for a file, and give it to [`Console::load`](super::Console::load).
    Load,
    /// End the program.
    Quit,
}

/// What has happened since the console last looked.
pub(crate) struct Events {
    pub(super) began: bool,
    pub(super) moved: bool,
    pub(super) replayed: bool,
}

impl Events {
    pub const NONE: Self = Self { began: false, moved: false, replayed: false };

    pub fn note_new_game(&mut self) {
        self.began = true;
    }

    pub fn note_move(&mut self) {
        self.moved = true;
    }

    pub fn note_replay(&mut self) {
        self.replayed = true;
    }
}

/// A machine with only a clock. The console reads the game's state, not its drawing.
#[derive(Default)]
pub(super) struct Unseen {
    pub tenths: u8,
    pub wish: Option<Wish>,
}

impl Platform for Unseen {
    const KILOHERTZ: u32 = 1000;
    const NAMES_OPENINGS: bool = true;
    /// About a second, for which the console stands still.
    const SOLVER_NODES: u32 = 4_000_000;

    fn clear(&mut self) {}

    fn put(&mut self, _: u8, _: u8, _: u8, _: Ink) {}

    fn frame(&mut self, _: bool) {}

    fn square(&mut self, _: u8, _: Look, _: u8) {}

    fn key(&mut self) -> u8 {
        key::NONE
    }

    fn tenths(&mut self, _: bool) -> u8 {
        core::mem::take(&mut self.tenths)
    }

    fn random(&mut self) -> u8 {
        0
    }

    fn sound(&mut self, _: Sound) {}

    fn transfer(&mut self, _: bool, _: u8, _: &mut SaveBuffer) -> Disk {
        Disk::Unsupported
    }

    fn ask_for_file(&mut self, saving: bool) -> bool {
        self.wish = Some(if saving { Wish::Save } else { Wish::Load });
        true
    }

    fn quit(&mut self) {
        self.wish = Some(Wish::Quit);
    }
}
