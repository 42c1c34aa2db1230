//! Saving and loading. Two slots are written in turn, so a failed save spares the one before.
//!
//! The engine lends its hash table as the buffer: a load changes the game only once it is sound.

use crate::record::{self, RECORD_BYTES, Slot, field};
use crate::text::Text;
use crate::{Disk, Game, Platform};

/// In place of a slot's number: neither holds a save.
const NO_SLOT: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Task {
    Save,
    Load,
    /// Loads the save before the newest.
    LoadOlder,
}

/// What the two slots hold.
struct Survey {
    newest: u8,
    generation: u8,
    /// `Done`, or `Failed` if a slot is damaged, or why one cannot be read at all.
    state: Disk,
}

impl<P: Platform> Game<P> {
    /// Reads a slot into the buffer. `Done` means a sound save, and `Failed` a damaged one.
    #[inline(never)]
    fn read_slot(&mut self, slot: u8) -> Disk {
        let buffer = self.engine.scratch();
        match self.table.platform.transfer(false, slot, buffer) {
            Disk::Done => match record::inspect(buffer) {
                Slot::Sound => Disk::Done,
                Slot::Unused => Disk::Empty,
                Slot::Damaged => Disk::Failed,
            },
            trouble => trouble,
        }
    }

    fn survey(&mut self) -> Survey {
        let mut survey = Survey { newest: NO_SLOT, generation: 0, state: Disk::Done };
        for slot in 0..2 {
            match self.read_slot(slot) {
                Disk::Done => {
                    let generation = self.engine.scratch()[field::GENERATION];
                    if survey.newest == NO_SLOT || record::is_newer(generation, survey.generation) {
                        (survey.newest, survey.generation) = (slot, generation);
                    }
                }
                Disk::Empty => {}
                trouble => survey.state = trouble,
            }
        }
        survey
    }

    /// Saves the game, or loads one, and says how that went.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.disk"), inline(never))]
    pub(crate) fn use_disk(&mut self, task: Task) {
        self.table.message = Text::BUSY;
        self.table.draw_panel();
        let survey = self.survey();
        let is_readable = matches!(survey.state, Disk::Done | Disk::Failed);
        let message = if !is_readable && survey.newest == NO_SLOT {
            Text::DISK.plus(survey.state as u8)
        } else if task == Task::Save {
            Text::DISK.plus(self.save(&survey) as u8)
        } else {
            self.load(&survey, task == Task::LoadOlder)
        };
        self.forget();
        // The time that the drive took is nobody's.
        self.table.platform.tenths(false);
        self.table.say(message);
    }

    fn save(&mut self, survey: &Survey) -> Disk {
        let (record, buffer) = (&mut self.table.record, self.engine.scratch());
        let generation = survey.generation.wrapping_add(1);
        record.0[field::GENERATION] = generation;
        record.seal();
        buffer[..RECORD_BYTES].copy_from_slice(&record.0);
        let slot = !survey.newest & 1;
        let written = self.table.platform.transfer(true, slot, buffer);
        if written != Disk::Done && written != Disk::Untested {
            return written;
        }
        let reads_back = self.read_slot(slot) == Disk::Done
            && self.engine.scratch()[field::GENERATION] == generation;
        if reads_back { written } else { Disk::Failed }
    }

    /// Whether the save in the buffer is a legal game. It is tried on the engine and on the board.
    fn is_playable(&mut self) -> bool {
        let buffer = self.engine.scratch();
        let kept = u16::from_le_bytes([buffer[field::KEPT], buffer[field::KEPT + 1]]);
        self.accept_buffer() && self.buffer_has_legal_plies(kept)
    }

    fn load(&mut self, survey: &Survey, older: bool) -> Text {
        let is_whole = survey.state == Disk::Done;
        if survey.newest == NO_SLOT {
            return if is_whole { Text::DISK_EMPTY } else { Text::DAMAGED };
        }
        let state = self.read_slot(survey.newest ^ u8::from(older));
        if state != Disk::Done {
            return Text::DISK.plus(state as u8);
        }
        if !self.is_playable() {
            self.replay(self.table.played());
            return Text::DAMAGED;
        }
        self.table.record.0.copy_from_slice(&self.engine.scratch()[..RECORD_BYTES]);
        self.table.is_analysing = false;
        self.table.face(self.table.record.0[field::FLIP]);
        self.replay(self.table.played());
        match self.table.result {
            _ if !is_whole => Text::LOADED_OTHER,
            Text::NONE => Text::LOADED,
            result => result,
        }
    }
}
