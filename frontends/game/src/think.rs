//! Ferric's side of the table: searching, with the clocks and the keyboard alive meanwhile.
//!
//! No command searches. The game only says which search it waits for, in `Table::errand`. Whoever
//! runs the game has that search made, and then calls [`Game::conclude`]. The disks make it on the
//! spot, and a console hands it to a thread or a worker.

use ferric_core::{Clue, Level, Limits, Move, Observer, POLL_NODES, Report, Role};

use crate::menu::{Menu, is_main_key};
use crate::pace::{ADVICE, FIRST_CONTROL, LEVELS, PACES, QUICK, TIMED_TENTHS};
use crate::record::verdict::AGREED;
use crate::record::{BOTH_SIDES, field};
use crate::text::Text;
use crate::{Game, Ink, Platform, Table, key};

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
    /// The position on show. This and the rest are on the player's time: see `muse.rs`.
    Analysis,
    /// The player's likeliest move.
    Guess,
    /// Ferric's answer to that.
    Answer,
}

/// What is known of the current search, or else of the last.
pub(crate) struct Search {
    /// Zero if there is nothing to show.
    pub depth: u8,
    /// In hundredths of a pawn for the side that searched, or in moves if `mates`.
    pub score: i16,
    pub mates: bool,
    /// Whether that side is Black.
    is_black: bool,
    pub from: u8,
    pub to: u8,
    /// Coded as in a `Ply`.
    pub promotion: u8,
    /// Whether the panel is behind.
    pub is_news: bool,
    /// Whether it is an answer to a move that has not been made.
    pub is_secret: bool,
    /// Since it began, or else since the last key.
    pub tenths: u16,
    /// A move by the clock ends with the first iteration after this time.
    pub soft_tenths: u16,
    last_tenth: u16,
    /// Whether something other than the node budget ended the search.
    was_stopped: bool,
    /// Whether it has no such budget, and so need not be the same on every machine.
    is_timed: bool,
}

impl Search {
    pub const fn new() -> Self {
        Search {
            depth: 0,
            score: 0,
            mates: false,
            is_black: false,
            from: 0,
            to: 0,
            promotion: 0,
            is_news: false,
            is_secret: false,
            tenths: 0,
            soft_tenths: 0,
            last_tenth: 0,
            was_stopped: false,
            is_timed: false,
        }
    }

    /// Takes another engine's answer as the result of the last search.
    #[cfg(feature = "host")]
    pub fn adopt(&mut self, answer: &crate::console::Answer) {
        (self.depth, self.mates, self.score) = (answer.depth, answer.mates, answer.score);
        self.note_best(answer.best);
    }

    #[inline(never)]
    pub fn start(&mut self) {
        (self.tenths, self.last_tenth, self.was_stopped) = (0, u16::MAX, false);
    }

    /// Makes it the other side's search, whose best move is the second of the line.
    pub fn turn_round(&mut self, from: u8, to: u8) {
        (self.from, self.to, self.promotion, self.score) = (from, to, 0, -self.score);
        (self.is_secret, self.is_news) = (true, false);
    }

    #[inline(never)]
    pub fn note(&mut self, report: &Report) {
        self.is_news = true;
        self.depth = report.depth;
        (self.mates, self.score) = match report.score.mate_in() {
            Some(moves) => (true, moves.into()),
            None => (false, report.score.centipawns()),
        };
        if let Some(best) = report.best {
            self.note_best(best);
        }
    }

    #[inline(never)]
    pub fn note_best(&mut self, best: Move) {
        (self.from, self.to) = (best.from().index(), best.to().index());
        self.promotion = best.promotion().map_or(0, |role| Role::Queen as u8 - role as u8);
    }
}

impl<P: Platform> Observer for Table<P> {
    const WANTS_LINE: bool = true;
    const HOLDS_BOOK: bool = P::HOLDS_BOOK;
    const COUNTS_WORK: bool = P::COUNTS_WORK;
    const HAS_TABLE: bool = P::HAS_TABLE;

    fn look_up(&mut self, clue: &Clue) -> Option<[u8; 2]> {
        self.platform.look_up(clue)
    }

    fn worked(&mut self, work: u16) {
        self.platform.count_work(work);
    }

    fn exchange(&mut self, key: [u8; 3], entry: &mut [u8; 8], is_written: bool) {
        if self.search.is_timed {
            self.platform.exchange(key, entry, is_written);
        }
    }

    #[cold]
    #[inline(never)]
    fn should_stop(&mut self, nodes: u32) -> bool {
        if (nodes as u8).is_multiple_of(POLL_NODES) {
            self.keep_time(true);
        }
        let mut stop = self.search.tenths >= self.search.last_tenth;
        if self.pending_key == key::NONE {
            let key = self.read_key();
            if self.errand >= Errand::Analysis {
                self.pending_key = key;
            } else if key == key::SELECT {
                stop = true;
                // With no turn of their own, a player with a joystick has no other way in.
                if self.record.0[field::FERRIC_SIDES] == BOTH_SIDES {
                    self.open(Menu::MAIN);
                }
            } else if key == b'V' {
                self.turn_round();
            } else if key != key::NONE && (is_command(key) || P::HAS_POINTER && is_on_panel(key)) {
                self.pending_key = key;
            }
        }
        if stop || self.pending_key != key::NONE {
            self.search.was_stopped = true;
        }
        self.search.was_stopped
    }

    #[inline(always)]
    fn allows(&mut self, root_move: Move) -> bool {
        self.errand != Errand::Answer
            || root_move.promotion().is_none()
                && self.musing.expects(root_move.from().index(), root_move.to().index())
    }

    #[cold]
    #[inline(never)]
    fn line_move(&mut self, next: Move) {
        self.musing.add_to_line(next);
    }

    #[cold]
    #[inline(never)]
    fn iteration(&mut self, report: &Report) {
        if self.follow_line(report) {
            self.search.note(report);
        }
        if self.errand == Errand::Move && self.search.tenths >= self.search.soft_tenths {
            self.search.was_stopped = true;
        }
    }
}

fn is_command(key: u8) -> bool {
    key == key::BACK || key == b'M' || is_main_key(key)
}

fn is_on_panel(key: u8) -> bool {
    (key::ROW..key::ROW + crate::ROWS).contains(&key)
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
        match self.record.0[field::PACE] {
            _ if self.errand != Errand::Move => ADVICE,
            PACES..FIRST_CONTROL => QUICK,
            pace => pace,
        }
    }

    #[inline(never)]
    pub(crate) fn begin_search(&mut self) {
        let search = &mut self.search;
        search.start();
        (search.depth, search.soft_tenths) = (0, u16::MAX);
        self.musing.forget();
        self.own_search();
        self.message = Text::THINKING;
        self.draw_message();
    }

    /// Shows the search as that of the side to move.
    fn own_search(&mut self) {
        (self.search.is_black, self.search.is_secret) = (self.side != 0, false);
    }

    /// Ferric takes a draw if it is out of its book and does not think that it stands better.
    fn accepts_draw(&self) -> bool {
        let Search { depth, score, .. } = self.search;
        depth != 0 && (score == 0 || (score < 0) == self.ferric_plays(self.side))
    }

    /// Prints depth and White's score, then the best move, and in analysis what is expected next.
    #[inline(never)]
    pub(crate) fn print_report(&mut self) {
        self.search.is_news = false;
        self.ink = Ink::Plain;
        self.print(Text::DEPTH);
        self.word.push_number(self.search.depth.into(), false);
        self.print_word();
        let favours_black =
            self.search.score != 0 && (self.search.score < 0) != self.search.is_black;
        self.word.push(if favours_black { b'-' } else { b'+' });
        if self.search.mates {
            self.word.push(b'#');
        }
        // The line has room for two digits of pawns.
        self.word.push_number(self.search.score.unsigned_abs().min(9999), !self.search.mates);
        self.print_word_at_end();
        self.print(Text::BEST);
        self.print_best();
        self.end_line();
        if self.is_analysing {
            self.print_expected_line();
        }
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
        if table.errand == Errand::Move && table.musing.is_ripe {
            return table.own_search();
        }
        let pace = table.errand_pace();
        if table.record.0[field::SEED] == 0 {
            table.record.0[field::SEED] = table.platform.random() | 0x80;
        }
        self.engine.set_seed(table.record.0[field::SEED].into());
        table.begin_search();
        if let Some(&tenths) = TIMED_TENTHS.get(usize::from(pace.wrapping_sub(LEVELS))) {
            table.search.last_tenth = tenths;
        }
        if pace >= FIRST_CONTROL {
            let allowance = table.allowance();
            (table.search.soft_tenths, table.search.last_tenth) = (allowance, 3 * allowance);
        }
        self.run_engine(pace);
        let table = &mut self.table;
        table.search.is_news = false;
        table.say(Text::NONE);
        if table.search.was_stopped && pace < LEVELS {
            self.forget();
        }
    }

    /// A function by itself, since nothing that uses the search's memory may call cold code.
    #[inline(never)]
    pub(crate) fn run_engine(&mut self, pace: u8) {
        let is_musing = self.table.errand >= Errand::Analysis;
        let limits = Level::new(pace + 1).map_or(Limits::NONE, Limits::level);
        let limits = if is_musing { limits.alert() } else { limits.for_play() };
        self.table.search.is_timed = P::HAS_TABLE && pace >= LEVELS;
        self.engine.set_own_book(!is_musing);
        let report = self.engine.search(limits, &mut self.table);
        if !is_musing {
            self.table.search.note(&report);
        }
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
                _ => self.hint(),
            }
        }
        // The panel shows only a search that chose a move.
        self.table.search.depth = 0;
    }

    /// Picks up the piece that Ferric would move, and points at its target.
    #[inline(never)]
    pub(crate) fn hint(&mut self) {
        self.table.cursor = self.table.search.to;
        self.table.say(Text::TRY);
        self.choose(self.table.search.from);
    }
}
