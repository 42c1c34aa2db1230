//! Ferric's side of the table: searching, with the clocks and the keyboard alive meanwhile.
//!
//! No command searches. The game only says which search it waits for, in `Table::errand`. Whoever
//! runs the game has that search made, and then calls [`Game::conclude`]. The disks make it on the
//! spot, and a console hands it to a thread or a worker.

use ferric_core::{Level, Limits, Move, Observer, Report, Role};

use crate::command::AGREED;
use crate::menu::{Menu, is_main_key};
use crate::pace::{ADVICE, LEVELS, TIMED_TENTHS};
use crate::record::{BOTH_SIDES, field};
use crate::text::Text;
use crate::{Game, Ink, Platform, Table, key};

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Errand {
    /// No search is wanted.
    None,
    /// Ferric's move.
    Move,
    /// A move to suggest to the player.
    Hint,
    /// Whether to accept the player's offer of a draw.
    Draw,
}

/// What is known of the current search, or else of the last.
pub(crate) struct Search {
    /// Zero if there is nothing to show.
    pub depth: u8,
    /// In hundredths of a pawn for the side that searched, or in moves if `mates`.
    score: i16,
    mates: bool,
    from: u8,
    to: u8,
    /// Coded as in a `Ply`.
    promotion: u8,
    /// Whether the panel is behind.
    pub is_news: bool,
    pub tenths: u16,
    allowed_tenths: u16,
    /// Whether something other than the node budget ended the search.
    was_stopped: bool,
}

impl Search {
    pub const fn new() -> Self {
        Search {
            depth: 0,
            score: 0,
            mates: false,
            from: 0,
            to: 0,
            promotion: 0,
            is_news: false,
            tenths: 0,
            allowed_tenths: 0,
            was_stopped: false,
        }
    }

    /// Takes another engine's answer as the result of the last search.
    #[cfg(feature = "host")]
    pub fn adopt(&mut self, answer: &crate::console::Answer) {
        (self.depth, self.mates, self.score) = (answer.depth, answer.mates, answer.score);
        self.note_best(answer.best);
    }

    fn note_best(&mut self, best: Move) {
        (self.from, self.to) = (best.from().index(), best.to().index());
        self.promotion = best.promotion().map_or(0, |role| Role::Queen as u8 - role as u8);
    }
}

impl<P: Platform> Observer for Table<P> {
    #[cold]
    #[inline(never)]
    fn should_stop(&mut self, _nodes: u32) -> bool {
        self.keep_time(true);
        let mut stop = self.search.tenths >= self.search.allowed_tenths;
        if self.pending_key == key::NONE {
            let key = self.read_key();
            if key == key::SELECT {
                stop = true;
                // With no turn of their own, a player with a joystick has no other way in.
                if self.record.0[field::FERRIC_SIDES] == BOTH_SIDES {
                    self.open(Menu::MAIN);
                }
            } else if key != key::NONE && is_command(key) {
                (self.pending_key, stop) = (key, true);
            }
        }
        if stop {
            self.search.was_stopped = true;
        }
        self.search.was_stopped
    }

    #[cold]
    #[inline(never)]
    fn iteration(&mut self, report: &Report) {
        let search = &mut self.search;
        search.is_news = true;
        search.depth = report.depth;
        (search.mates, search.score) = match report.score.mate_in() {
            Some(moves) => (true, moves.into()),
            None => (false, report.score.centipawns()),
        };
        if let Some(best) = report.best {
            search.note_best(best);
        }
    }
}

fn is_command(key: u8) -> bool {
    key == key::BACK || key == b'M' || is_main_key(key)
}

impl<P: Platform> Table<P> {
    /// Asks for Ferric's move, if that is due.
    pub(crate) fn take_turn(&mut self) {
        if self.should_think() {
            self.errand = Errand::Move;
        }
    }

    /// How long the search for the errand may take.
    pub(crate) fn errand_pace(&self) -> u8 {
        if self.errand == Errand::Move { self.record.0[field::PACE] } else { ADVICE }
    }

    /// Ferric takes a draw if it is out of its book and does not think that it stands better.
    fn accepts_draw(&self) -> bool {
        let Search { depth, score, .. } = self.search;
        depth != 0 && (score == 0 || (score < 0) == self.ferric_plays(self.side))
    }

    /// Prints two lines: depth and score, then the best move.
    #[inline(never)]
    pub(crate) fn print_report(&mut self) {
        self.search.is_news = false;
        self.ink = Ink::Plain;
        self.print(Text::DEPTH);
        self.word.push_number(self.search.depth.into(), false);
        self.print_word();
        self.word.push(if self.search.score < 0 { b'-' } else { b'+' });
        if self.search.mates {
            self.word.push(b'#');
        }
        // The line has room for two digits of pawns.
        self.word.push_number(self.search.score.unsigned_abs().min(9999), !self.search.mates);
        self.pad_to(P::COLUMNS - self.word.length);
        self.print_word();
        self.print(Text::BEST);
        self.print_best();
        self.end_line();
    }

    #[inline(never)]
    pub(crate) fn print_best(&mut self) {
        self.word.push_square(self.search.from);
        self.word.push_square(self.search.to);
        self.print_word();
    }
}

impl<P: Platform> Game<P> {
    /// Makes the errand's search with the game's own engine. The player may break in on it.
    #[inline(never)]
    pub(crate) fn search(&mut self) {
        let table = &mut self.table;
        let pace = table.errand_pace();
        if table.record.0[field::SEED] == 0 {
            table.record.0[field::SEED] = table.platform.random() | 0x80;
        }
        self.engine.set_seed(table.record.0[field::SEED].into());
        (table.search.depth, table.search.tenths, table.search.was_stopped) = (0, 0, false);
        table.search.allowed_tenths =
            if pace < LEVELS { u16::MAX } else { TIMED_TENTHS[usize::from(pace - LEVELS)] };
        table.message = Text::THINKING;
        table.draw_message();
        let limits = Level::new(pace + 1).map_or(Limits::NONE.for_play(), Limits::level);
        self.run_engine(limits);
        let table = &mut self.table;
        table.search.is_news = false;
        table.say(Text::NONE);
        if table.search.was_stopped && pace < LEVELS {
            self.forget();
        }
    }

    /// A function by itself, since nothing that uses the search's memory may call cold code.
    #[inline(never)]
    fn run_engine(&mut self, limits: Limits) {
        let report = self.engine.search(limits, &mut self.table);
        self.table.iteration(&report);
    }

    /// Acts on the search that has just been made for the errand.
    pub(crate) fn conclude(&mut self) {
        let errand = core::mem::replace(&mut self.table.errand, Errand::None);
        // A command that broke in on the search leaves its result unused.
        if self.table.pending_key == key::NONE {
            match errand {
                Errand::Move => return self.move_for_ferric(),
                Errand::Draw if self.table.accepts_draw() => self.end_game(AGREED),
                Errand::Draw => self.table.refuse(Text::DECLINED),
                Errand::Hint | Errand::None => self.hint(),
            }
        }
        // The panel shows only a search that chose a move.
        self.table.search.depth = 0;
    }

    #[inline(always)]
    fn move_for_ferric(&mut self) {
        let search = &self.table.search;
        self.make_move(search.from, search.to, search.promotion);
        if self.table.search.depth == 0 && self.table.message == Text::NONE {
            self.table.message = Text::BOOK;
        }
    }

    /// Picks up the piece that Ferric would move, and points at its target.
    fn hint(&mut self) {
        self.table.cursor = self.table.search.to;
        self.table.say(Text::TRY);
        self.choose(self.table.search.from);
    }
}
