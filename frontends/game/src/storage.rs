//! Saving and loading. A save goes to a free slot, and replaces another only when the player has
//! chosen that. A machine with two slots writes them in turn.
//!
//! The engine lends its hash table as the buffer: a load changes the game only once it is sound.

use crate::menu::Menu;
use crate::record::{self, MAGIC, MAGIC_AT, RECORD_BYTES, Slot, field};
use crate::text::Text;
use crate::{Disk, Game, Platform};

pub(crate) const MOST_SLOTS: u8 = 8;
// In place of a save's opponent.
pub(crate) const PEOPLE: u8 = 252;
pub(crate) const DAMAGED: u8 = 253;
pub(crate) const EMPTY: u8 = 254;
/// The disk has no such slot.
const ABSENT: u8 = 255;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub(crate) enum Task {
    Save,
    /// Loads the newest sound save.
    Load,
    List,
    /// This and the next act on the slot that was picked from the list.
    LoadChosen,
    Replace,
}

/// What the head of each slot says. A slow drive could not read them all whole.
pub(crate) struct Catalogue {
    /// Ferric's pace, or one of the constants above.
    pub opponents: [u8; MOST_SLOTS as usize],
    pub moves: [u8; MOST_SLOTS as usize],
    /// 0 where there is no save.
    generations: [u16; MOST_SLOTS as usize],
}

impl Catalogue {
    pub const BLANK: Self = Self { opponents: [0; _], moves: [0; _], generations: [0; _] };

    /// The slot of the newest save, if there is any.
    #[inline(never)]
    fn newest(&self) -> u8 {
        let mut newest = 1;
        for slot in 0..MOST_SLOTS {
            if self.generations[usize::from(slot)] > self.generations[usize::from(newest)] {
                newest = slot;
            }
        }
        newest
    }

    /// The first slot that has this in place of an opponent, or else `MOST_SLOTS`.
    #[inline(never)]
    fn first(&self, wanted: u8) -> u8 {
        let mut slot = 0;
        while slot != MOST_SLOTS && self.opponents[usize::from(slot)] != wanted {
            slot += 1;
        }
        slot
    }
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

    /// Fills the catalogue, unless the drive cannot be read at all.
    fn survey(&mut self) -> Disk {
        let (slots, mut generation) = (self.table.platform.slots(), 0);
        for slot in 0..MOST_SLOTS {
            let state = match slots {
                _ if slot >= slots => Disk::Unsupported,
                // These are replaced unasked, so a damaged one must be known for that.
                2 => self.read_slot(slot),
                _ => self.table.platform.peek(slot, self.engine.scratch()),
            };
            let (head, catalogue) = (self.engine.scratch(), &mut self.table.catalogue);
            let (at, before) = (usize::from(slot), core::mem::take(&mut generation));
            catalogue.opponents[at] = match state {
                Disk::Done if head[MAGIC_AT] == MAGIC[0] => {
                    generation = record::generation(head, before);
                    let plies = u16::from_le_bytes([head[field::PLAYED], head[field::PLAYED + 1]]);
                    catalogue.moves[at] = (plies.wrapping_add(1) >> 1) as u8;
                    if head[field::FERRIC_SIDES] == 0 { PEOPLE } else { head[field::PACE] & 0x7F }
                }
                Disk::Done if head[MAGIC_AT] == 0 => EMPTY,
                Disk::Empty => EMPTY,
                Disk::Done | Disk::Failed => DAMAGED,
                trouble if slot == 0 => return trouble,
                _ => ABSENT,
            };
            catalogue.generations[at] = generation;
        }
        Disk::Done
    }

    /// Saves the game, or loads one, and says how that went.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.disk"), inline(never))]
    pub(crate) fn use_disk(&mut self, task: Task) {
        self.table.message = Text::BUSY;
        self.table.draw_panel();
        let state = if task < Task::LoadChosen { self.survey() } else { Disk::Done };
        let table = &mut self.table;
        let (newest, mut slot) = (table.catalogue.newest(), table.item);
        if task == Task::Save {
            let is_in_turn = table.platform.slots() == 2;
            slot = if is_in_turn { newest ^ 1 } else { table.catalogue.first(EMPTY) };
        }
        let message = match task {
            _ if state != Disk::Done => Text::DISK.plus(state as u8),
            Task::List => {
                table.open(Menu::LOADS);
                table.item = newest;
                Text::NONE
            }
            Task::Save if slot == MOST_SLOTS => {
                table.open(Menu::SAVES);
                Text::NONE
            }
            Task::Load => self.load_newest(),
            _ if table.catalogue.opponents[usize::from(slot)] == ABSENT => Text::DISK_UNSUPPORTED,
            Task::LoadChosen => self.load(slot),
            Task::Save | Task::Replace => Text::DISK.plus(self.save(slot, newest) as u8),
        };
        self.forget();
        // The time that the drive took is nobody's.
        self.table.platform.tenths(false);
        self.table.say(message);
    }

    fn save(&mut self, slot: u8, newest: u8) -> Disk {
        let buffer = self.engine.scratch();
        self.table.record.seal(self.table.catalogue.generations[usize::from(newest)], buffer);
        let generation = buffer[field::GENERATION];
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

    fn load_newest(&mut self) -> Text {
        let mut is_whole = self.table.catalogue.first(DAMAGED) == MOST_SLOTS;
        loop {
            let slot = self.table.catalogue.newest();
            if core::mem::take(&mut self.table.catalogue.generations[usize::from(slot)]) == 0 {
                return if is_whole { Text::DISK_EMPTY } else { Text::DAMAGED };
            }
            match self.load(slot) {
                Text::DAMAGED => is_whole = false,
                message if is_whole || message.0 > Text::LOADED.0 => return message,
                _ => return Text::LOADED_OTHER,
            }
        }
    }

    #[inline(never)]
    fn load(&mut self, slot: u8) -> Text {
        match self.read_slot(slot) {
            Disk::Done => {}
            Disk::Failed => return Text::DAMAGED,
            trouble => return Text::DISK.plus(trouble as u8),
        }
        let is_playable = self.is_playable();
        let table = &mut self.table;
        if is_playable {
            table.record.0.copy_from_slice(&self.engine.scratch()[..RECORD_BYTES]);
            table.record.0[field::SIDE] &= 1;
            (table.is_analysing, table.trial.is_open) = (false, false);
            table.face(table.record.0[field::FLIP]);
        }
        self.replay(self.table.played());
        match self.table.result {
            _ if !is_playable => Text::DAMAGED,
            Text::NONE => Text::LOADED,
            result => result,
        }
    }
}
