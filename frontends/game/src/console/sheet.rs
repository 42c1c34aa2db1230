//! Whole games, in and out.

use alloc::format;
use alloc::string::String;

use ferric_pgn::Sheet;

use super::Console;
use crate::menu::Menu;
use crate::pace;
use crate::record::{BOTH_SIDES, Record, field, verdict};
use crate::saved::{HUMAN, ending, ending_by_verdict, pace_name};

pub(super) const SIDES: [&str; 2] = ["White", "Black"];

impl Console {
    /// The position on show, as a FEN.
    pub fn fen(&self) -> String {
        ferric_pgn::fen(&self.game.engine)
    }

    /// The whole game, with the moves that can be redone and all the notes that it was loaded with.
    pub fn sheet(&self) -> Sheet {
        let (mut sheet, mut reason) = (self.sheet.clone(), self.reason);
        if let verdict @ 1.. = self.game.table.record.0[field::VERDICT] {
            sheet.moves.truncate(self.played());
            (sheet.result, reason) = ending_by_verdict(verdict);
        }
        if let Some(reason) = reason.filter(|_| !sheet.moves.is_empty()) {
            sheet.annotate(format!("{{{reason}}}"));
        }
        for (side, tag) in (0..).zip(SIDES) {
            let pace = pace_name(self.game.table.record.0[field::PACE]).unwrap_or_default();
            match self.guest(side) {
                Some(_) => {}
                None if !self.game.table.ferric_plays(side) => sheet.set_tag(tag, HUMAN),
                None => sheet.set_tag(tag, &format!("{}, {pace}", self.opponent.name)),
            }
        }
        sheet
    }

    /// The game as the disks would save it.
    pub(crate) fn record(&self) -> Record {
        Record(self.game.table.record.0)
    }

    /// The name that a side was loaded with, until Ferric makes a move for it.
    pub(super) fn guest(&self, side: u8) -> Option<&str> {
        let is_ferrics = |(index, answer): (usize, &Option<_>)| {
            answer.is_some() && u8::from(self.sheet.number(index).1) == side
        };
        let is_guest = |name: &&str| !["", "?", HUMAN].contains(name) && seat_of(name).is_none();
        let name = self.sheet.tag(SIDES[usize::from(side)]).filter(is_guest);
        name.filter(|_| !self.answers.iter().enumerate().any(is_ferrics))
    }

    /// Replaces the game, and shows its last position. Ferric waits to be told to move.
    ///
    /// # Panics
    ///
    /// If the sheet's position or one of its moves is not legal.
    pub fn load(&mut self, mut sheet: Sheet) {
        self.act(|game| {
            game.table.menu = Menu::CLOSED;
            game.engine.set_fen(sheet.fen.as_bytes()).expect("a sheet's position is legal");
            game.begin_here();
        });
        self.paused = true;
        for entry in &sheet.moves {
            self.act(|game| game.make(entry.played));
        }
        self.take_seats(&sheet);

        // The comment that `sheet` ends a game with stands for its verdict.
        let notes = sheet.moves.last_mut().map(|last| &mut last.notes);
        let verdict = notes.and_then(|notes| {
            (0..=verdict::FLAG_DRAW).find(|&verdict| {
                let reason = ending(&mut self.game.engine, verdict).1;
                let comment = reason.map(|reason| format!("{{{reason}}}"));
                notes.pop_if(|note| Some(&*note) == comment.as_ref()).is_some()
            })
        });
        if let Some(verdict @ 1..) = verdict {
            self.act(|game| game.end_game(verdict));
        }
        if sheet.result == "*" || verdict.is_some() {
            sheet.result = self.sheet.result;
        } else if sheet.result != self.sheet.result {
            self.reason = None;
        }
        self.sheet = sheet;
        self.set_paused(true);
    }

    /// Seats Ferric as the sheet has it. In others' unfinished game a lone player gets the move.
    fn take_seats(&mut self, sheet: &Sheet) {
        let table = &mut self.game.table;
        let names = SIDES.map(|tag| sheet.tag(tag).unwrap_or_default());
        let [white, black] = names.map(seat_of);
        let sides = if let Some(pace) = white.or(black) {
            table.record.0[field::PACE] = pace;
            table.set_clocks();
            u8::from(white.is_some()) | u8::from(black.is_some()) << 1
        } else if names == [HUMAN; 2] {
            0
        } else if let (1..=BOTH_SIDES, "*") = (table.record.0[field::FERRIC_SIDES], sheet.result) {
            2 - table.side
        } else {
            return;
        };
        self.act(|game| game.seat(sides));
    }

    pub(super) fn note_ending(&mut self) {
        (self.sheet.result, self.reason) = ending(&mut self.game.engine, 0);
    }
}

/// The pace in a name that [`Console::sheet`] gave to Ferric.
fn seat_of(name: &str) -> Option<u8> {
    let (_, pace) = name.strip_prefix("Ferric")?.split_once(", ")?;
    (0..=pace::LAST).find(|&number| pace_name(number).as_deref() == Some(pace))
}
