//! Whole games, in and out.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ferric_pgn::Sheet;

use super::{Answer, Console};
use crate::menu::Menu;
use crate::pace;
use crate::record::{BOTH_SIDES, Record, field, verdict};
use crate::saved::{HUMAN, ending, pace_name};

pub(super) const SIDES: [&str; 2] = ["White", "Black"];

/// The event that a sheet names if it is given no other.
const OWN_EVENT: &str = "Ferric game";

/// A whole game, with the moves that can be redone.
#[derive(Clone)]
pub(super) struct Account {
    pub sheet: Sheet,
    /// For each move, the search that chose it.
    pub answers: Vec<Option<Answer>>,
    /// Why the game is over.
    reason: Option<&'static str>,
    /// How it ended, if not by the rules.
    pub verdict: u8,
}

impl Account {
    pub fn new(fen: String) -> Self {
        Self { sheet: Sheet::new(fen), answers: Vec::new(), reason: None, verdict: 0 }
    }
}

impl Console {
    /// The game itself, also while other moves are tried.
    pub(super) fn whole(&self) -> &Account {
        self.aside.as_ref().unwrap_or(&self.account)
    }

    /// A number that changes when another game begins, or is loaded.
    #[doc(hidden)]
    pub fn game_number(&self) -> u32 {
        self.number
    }

    /// The game is to go on, or to end, after so many plies. If that would change what it was, it
    /// becomes another.
    pub(super) fn play_on_from(&mut self, plies: usize) {
        let sheet = &self.account.sheet;
        let continues = plies == sheet.moves.len() && sheet.result == "*";
        if self.aside.is_none() {
            if !continues || sheet.tag("Event").is_some_and(|event| event != OWN_EVENT) {
                self.part_from_game(continues);
            }
            (self.is_live, self.review) = (true, None);
        }
        let Account { sheet, answers, .. } = &mut self.account;
        sheet.moves.truncate(plies);
        answers.truncate(plies);
        sheet.keep_tags(|tag| ["White", "Black", "Date"].contains(&tag));
        if !self.date.is_empty() && sheet.tag("Date").is_none_or(|date| date.starts_with('?')) {
            sheet.set_tag("Date", &self.date);
        }
        let names = [0, 1].map(|side| self.name(side));
        SIDES.iter().zip(names).for_each(|(tag, name)| self.account.sheet.set_tag(tag, &name));
    }

    /// Makes this another game than it was, in which at most the players' names still hold.
    pub(super) fn part_from_game(&mut self, keeps_names: bool) {
        self.account.sheet.keep_tags(|tag| keeps_names && SIDES.contains(&tag));
        (self.number, self.is_live, self.review) = (self.number + 1, true, None);
    }

    /// Who now plays a side, as PGN is to say.
    fn name(&self, side: u8) -> String {
        let pace = pace_name(self.game.table.record.0[field::PACE]).unwrap_or_default();
        match self.guest(side) {
            _ if self.game.table.ferric_plays(side) => format!("{}, {pace}", self.opponent.name),
            Some(name) => name.into(),
            None => HUMAN.into(),
        }
    }

    /// The position on show, as a FEN.
    pub fn fen(&self) -> String {
        ferric_pgn::fen(&self.game.engine)
    }

    /// The whole game, with the moves that can be redone and all the notes that it was loaded with.
    pub fn sheet(&self) -> Sheet {
        let Account { sheet, reason, .. } = self.whole();
        let mut sheet = sheet.clone();
        if let Some(reason) = reason.filter(|_| !sheet.moves.is_empty()) {
            sheet.annotate(format!("{{{reason}}}"));
        }
        // The players may change until the first move.
        if self.is_live && sheet.moves.is_empty() && sheet.result == "*" {
            (0..).zip(SIDES).for_each(|(side, tag)| sheet.set_tag(tag, &self.name(side)));
        }
        sheet
    }

    /// The game as the disks would save it.
    pub(crate) fn record(&self) -> Record {
        Record(self.game.table.record.0)
    }

    /// The name that a side was loaded with, until Ferric plays for it.
    pub(super) fn guest(&self, side: u8) -> Option<&str> {
        let is_guest = |name: &&str| !["", "?", HUMAN].contains(name) && seat_of(name).is_none();
        self.whole().sheet.tag(SIDES[usize::from(side)]).filter(is_guest)
    }

    /// Replaces the game, and shows its last position. Ferric waits to be told to move.
    ///
    /// # Panics
    ///
    /// If the sheet's position or one of its moves is not legal.
    pub fn load(&mut self, mut sheet: Sheet) {
        self.act(|game| {
            (game.table.menu, game.table.is_analysing) = (Menu::CLOSED, false);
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
            sheet.result = self.account.sheet.result;
        } else if sheet.result != self.account.sheet.result {
            self.account.reason = None;
        }
        (self.account.sheet, self.is_live) = (sheet, false);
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
        let (account, verdict) = (&mut self.account, self.game.table.record.0[field::VERDICT]);
        (account.sheet.result, account.reason) = ending(&mut self.game.engine, verdict);
        account.verdict = verdict;
    }
}

/// The pace in a name that [`Console::sheet`] gave to Ferric.
fn seat_of(name: &str) -> Option<u8> {
    let (_, pace) = name.strip_prefix("Ferric")?.split_once(", ")?;
    (0..=pace::LAST).find(|&number| pace_name(number).as_deref() == Some(pace))
}
