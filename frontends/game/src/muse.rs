//! Searching on the player's time: analysis, and in a game by the clock the answer to the move that
//! Ferric expects. Any key ends such a search, and it begins again once the keys have rested.

use ferric_core::{Move, Report};

use crate::board::NOWHERE;
use crate::pace::{PACES, QUICK};
use crate::record::Ply;
use crate::think::Errand;
use crate::{Game, Platform, Table, key};

/// The tenths of a second after a key in which no search begins.
pub(crate) const REST: u16 = 5;
/// The squares of the longest line that the panel has room for.
const LINE_SQUARES: u8 = 14;

/// What has been found out about the position on show.
pub(crate) struct Musing {
    /// The player's expected move, unless its origin is `NOWHERE`.
    guess: Ply,
    /// The deepest iteration on the answer to it.
    depth: u8,
    /// Whether that answer has had time enough. After the expected move, it is played at once.
    pub is_ripe: bool,
    /// Whether a search has come to its own end.
    pub is_done: bool,
    /// The squares of the expected line, and of the one that is being told.
    length: u8,
    told: u8,
    line: [u8; LINE_SQUARES as usize],
}

impl Musing {
    pub const fn new() -> Self {
        let guess = Ply { from: 0, to: 0 };
        Self { guess, depth: 0, is_ripe: false, is_done: false, length: 0, told: 0, line: [0; _] }
    }

    #[inline(never)]
    pub fn forget(&mut self) {
        (self.guess.from, self.depth, self.is_ripe, self.is_done) = (NOWHERE, 0, false, false);
        self.length = 0;
    }

    pub fn expects(&self, from: u8, to: u8) -> bool {
        self.guess.from == from && self.guess.to == to
    }

    pub fn add_to_line(&mut self, next: Move) {
        if self.told != LINE_SQUARES {
            self.line[usize::from(self.told)] = next.from().index();
            self.line[usize::from(self.told + 1)] = next.to().index();
            self.told += 2;
        }
    }
}

impl<P: Platform> Table<P> {
    /// Asks for a search on the player's time, if one is of use.
    pub(crate) fn start_musing(&mut self) {
        if self.may_move()
            && !self.typing.is_castling()
            && !self.musing.is_done
            && self.search.tenths >= REST
        {
            if self.is_analysing {
                self.errand = Errand::Analysis;
            } else if self.is_by_clock() && self.ferric_plays(self.side ^ 1) && self.played() != 0 {
                let has_guess = self.musing.guess.from != NOWHERE;
                self.errand = if has_guess { Errand::Answer } else { Errand::Guess };
            }
        }
    }

    /// Takes in an iteration of any search. Says whether the panel is to show it.
    pub(crate) fn follow_line(&mut self, report: &Report) -> bool {
        let (musing, search) = (&mut self.musing, &mut self.search);
        // The line is read from the hash table, which may have lost all but its first move.
        let told = core::mem::take(&mut musing.told);
        if told > 2 || musing.length == 0 || musing.line[..2] != [search.from, search.to] {
            musing.length = told;
        }
        if self.errand == Errand::Guess && musing.length != 0 {
            musing.guess = Ply { from: musing.line[0], to: musing.line[1] };
        } else if self.errand == Errand::Answer && musing.length >= 4 && report.depth > musing.depth
        {
            musing.depth = report.depth;
            musing.is_ripe |= search.tenths >= search.soft_tenths >> 1;
            search.note(report);
            search.turn_round(musing.line[2], musing.line[3]);
        }
        self.errand < Errand::Guess
    }

    /// Prints the expected line after its first move, three moves to a row.
    pub(crate) fn print_expected_line(&mut self) {
        for at in 2..LINE_SQUARES {
            if at < self.musing.length {
                self.word.push_square(self.musing.line[usize::from(at)]);
                self.print_word();
            }
            if at == 7 || at == LINE_SQUARES - 1 {
                self.end_line();
                // The legend has the next row.
                if self.shows_attacks {
                    break;
                }
            } else if at & 1 != 0 {
                self.put(b' ');
            }
        }
    }
}

impl<P: Platform> Game<P> {
    /// Searches until a key is pressed. For an answer, the expected move is the only one allowed, so
    /// the engine's position stays the one on the board.
    pub(crate) fn muse(&mut self) {
        let table = &mut self.table;
        let is_guess = table.errand == Errand::Guess;
        if table.errand == Errand::Analysis {
            table.begin_search();
        } else {
            table.search.start();
            table.side ^= 1;
            table.search.soft_tenths = table.allowance();
            table.side ^= 1;
        }
        self.run_engine(if is_guess { QUICK } else { PACES });
        let table = &mut self.table;
        table.musing.is_done = !is_guess && table.pending_key == key::NONE;
        table.errand = Errand::None;
    }
}
