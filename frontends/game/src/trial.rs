//! Moves that are tried in analysis. The game's own are put aside, and return once those are undone.

use crate::record::{MAX_PLIES, Ply, field};
use crate::{Platform, Table};

/// A trial that grows longer than this has become the game.
const PLIES: u8 = 32;

pub(crate) struct Trial {
    pub is_open: bool,
    /// The plies that it shares with the game, and the game's whole length.
    fork: u16,
    kept: u16,
    aside: [Ply; PLIES as usize],
}

impl Trial {
    pub const NONE: Self =
        Self { is_open: false, fork: 0, kept: 0, aside: [Ply { from: 0, to: 0 }; _] };
}

impl<P: Platform> Table<P> {
    /// A move is about to be recorded.
    pub(crate) fn open_trial(&mut self) {
        let (played, kept) = (self.played(), self.record.word(field::KEPT));
        if self.trial.is_open {
            self.trial.is_open = played != MAX_PLIES && (played - self.trial.fork) as u8 != PLIES;
        } else if self.is_analysing && played != kept {
            (self.trial.fork, self.trial.kept) = (played, kept);
            self.swap_trial();
        }
    }

    /// The game is about to go back to so many plies.
    pub(crate) fn close_trial(&mut self, plies: u16) {
        if self.trial.is_open && plies <= self.trial.fork {
            self.swap_trial();
        }
    }

    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.start"), inline(never))]
    fn swap_trial(&mut self) {
        self.trial.is_open = !self.trial.is_open;
        self.record.set_word(field::KEPT, self.trial.kept);
        for at in 0..PLIES {
            let number = self.trial.fork + u16::from(at);
            let ply =
                core::mem::replace(&mut self.trial.aside[usize::from(at)], self.record.ply(number));
            self.record.set_ply(number, ply);
        }
    }
}
