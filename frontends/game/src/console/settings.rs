//! What a front end keeps of a game besides its PGN: players, level, clocks and looks.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{Console, Opponent};
use crate::pace::{FIRST_LEARNER, LAST, PACES};
use crate::record::{BOTH_SIDES, field};

const CLOCK_DIGITS: usize = 10;

impl Console {
    /// Numbers, with spaces between them.
    #[doc(hidden)]
    pub fn settings(&self) -> String {
        let (table, record) = (&self.game.table, &self.game.table.record.0);
        let bytes = [field::FERRIC_SIDES, field::PACE, field::FLIP].map(|at| record[at]);
        let flags = [table.shows_attacks, table.is_stubborn, self.is_live].map(u8::from);
        let bytes =
            [&bytes, &flags, [table.palette].as_slice(), &record[field::CLOCKS..][..CLOCK_DIGITS]]
                .concat();
        let numbers = bytes.into_iter().map(usize::from).chain([self.played()]);
        Vec::from_iter(numbers.map(|number| number.to_string())).join(" ")
    }

    /// Takes [`Console::settings`] back, after the game has been loaded. Others are ignored.
    #[doc(hidden)]
    pub fn restore(&mut self, settings: &str) -> Option<()> {
        let (bytes, played) = settings.rsplit_once(' ')?;
        let bytes: Vec<u8> = bytes.split(' ').map(str::parse).collect::<Result<_, _>>().ok()?;
        let (&[sides, pace, flip, attacks, stubborn, live, palette], clocks) =
            bytes.split_first_chunk()?;
        let is_sound = sides <= BOTH_SIDES
            && (pace < PACES || (FIRST_LEARNER..=LAST).contains(&pace))
            && clocks.len() == CLOCK_DIGITS
            && clocks.iter().all(|&digit| digit < 10);
        let played = played.parse().ok().filter(|_| is_sound)?;
        self.paused = true;
        self.act(|game| {
            let table = &mut game.table;
            table.record.0[field::PACE] = pace;
            table.record.0[field::CLOCKS..][..CLOCK_DIGITS].copy_from_slice(clocks);
            (table.shows_attacks, table.is_stubborn, table.palette) =
                (attacks != 0, stubborn != 0, palette % 4);
            table.record.0[field::FERRIC_SIDES] = sides;
            table.face(if flip == 0 { 0 } else { 63 });
            game.count_attacks();
        });
        self.go_to(played);
        self.is_live = live != 0;
        self.set_paused(!self.is_playing());
        Some(())
    }

    /// Puts another engine behind the game.
    #[doc(hidden)]
    pub fn set_opponent(&mut self, opponent: Opponent) {
        if core::mem::replace(&mut self.opponent, opponent).name != opponent.name {
            self.drop_question();
            self.ask();
        }
    }

    /// Today's date as PGN has it, for the games that begin.
    #[doc(hidden)]
    pub fn set_date(&mut self, date: &str) {
        self.date = date.into();
    }
}
