//! The game for a front end with its own screen, pointer and files: the terminal and the browser.
//!
//! A [`Console`] is the game on the disks, except that it never draws, and searches only for mates.
//! Looking through a game never changes it: a move from an earlier position begins another.
//! Its owner gives it input, draws its [`View`], and has each [`Question`] answered by an engine.

#[cfg(feature = "desktop")]
mod desktop;
mod input;
mod link;
mod retro;
mod review;
mod settings;
mod sheet;
mod view;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ferric_core::{Level, Move};
use ferric_pgn::{Entry, write_move};

use crate::Game;
use crate::menu::Menu;
use crate::pace::{LEVELS, TIMED_TENTHS};
use crate::record::{MAX_PLIES, field};
use crate::text::Text;
use crate::think::Errand;
#[cfg(feature = "desktop")]
#[doc(hidden)]
pub use desktop::Desktop;
pub(crate) use link::Events;
use link::Unseen;
pub use link::Wish;
pub use retro::Retro;
#[doc(hidden)]
pub use review::{Review, share};
use sheet::Account;
pub use view::{Item, MenuKind, MenuView, MoveView, Player, View};

/// A console analyses a position until it is left, or for these tenths of a second.
const ANALYSIS: u16 = 36_000;

/// What stands behind the game.
#[derive(Clone, Copy, Debug)]
pub struct Opponent {
    /// Its name on the screen and in PGN. It starts with `Ferric`.
    pub name: &'static str,
    /// The speed of the machine whose time each level is shown to take.
    pub kilohertz: u32,
}

/// How long to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// For this level's budget.
    Level(Level),
    /// For so many tenths of a second.
    Tenths(u16),
}

/// A search that the game waits for. The position has a legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// Differs from that of every earlier question.
    pub serial: u32,
    /// The game's first position.
    pub fen: String,
    /// The moves since.
    pub moves: Vec<Move>,
    /// How long to search.
    pub pace: Pace,
    /// Picks the book line and level 1's mistakes. With `None` there is no book.
    pub seed: Option<u8>,
    /// Whether to forget all earlier searches first.
    pub afresh: bool,
}

/// What a search has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The move to play.
    pub best: Move,
    /// For the side to move: hundredths of a pawn, or moves if it `mates`.
    pub score: i16,
    /// Whether either side mates by force.
    pub mates: bool,
    /// The depth, or 0 for a move from the book.
    pub depth: u8,
    /// The positions searched.
    pub nodes: u64,
}

/// One game after another, against one opponent.
pub struct Console {
    game: Box<Game<Unseen>>,
    opponent: Opponent,
    account: Account,
    /// The game as it was, while other moves are tried in analysis.
    aside: Option<Account>,
    /// Counts the games.
    number: u32,
    /// Whether the game has been played here, and not only loaded.
    is_live: bool,
    date: String,
    review: Option<Review>,
    /// The first plies of the sheet, for which the record has no room.
    forgotten: usize,
    question: Option<(Errand, Question)>,
    serial: u32,
    afresh: bool,
    /// Ferric is to move, and waits to be told to.
    paused: bool,
    /// The square that the pointer went down on, and whether its piece was already in hand.
    grabbed: Option<(u8, bool)>,
    /// The last hint in algebraic notation, or the last analysis.
    hint: String,
    next_seed: u8,
}

impl Console {
    /// Starts a game. With the same seed, [`Retro`] plays it as the disks do.
    pub fn new(opponent: Opponent, seed: u8) -> Self {
        let mut console = Self {
            game: Box::new(Game::new(Unseen::default())),
            opponent,
            account: Account::new(String::new()),
            aside: None,
            number: 0,
            is_live: true,
            date: String::new(),
            review: None,
            forgotten: 0,
            question: None,
            serial: 0,
            afresh: true,
            paused: false,
            grabbed: None,
            hint: String::new(),
            next_seed: seed,
        };
        console.act(Game::start);
        console
    }

    /// The search that the game waits for. An earlier one is no longer wanted.
    pub fn question(&self) -> Option<&Question> {
        self.question.as_ref().map(|(_, question)| question)
    }

    /// Gives the result of a search. False if it is no longer wanted, or its move is not legal.
    pub fn answer(&mut self, serial: u32, answer: Answer) -> bool {
        let fits = |(_, question): &mut (Errand, Question)| {
            question.serial == serial && self.game.engine.is_legal(answer.best)
        };
        let Some((errand, _)) = self.question.take_if(fits) else { return false };
        if errand != Errand::Move {
            let here = self.game.engine.position().ok();
            self.hint = here.and_then(|here| write_move(&here, answer.best)).unwrap_or_default();
        }
        if errand == Errand::Analysis {
            let table = &mut self.game.table;
            let score = if table.side == 0 { answer.score } else { -answer.score };
            self.hint = match answer.mates {
                true => format!("Best {}, #{score:+}", self.hint),
                false => format!("Best {}, {:+.2}", self.hint, f32::from(score) / 100.0),
            };
            (table.errand, table.musing.is_done, table.message) = (Errand::None, true, Text::NONE);
            return true;
        }
        self.act(|game| {
            game.table.search.adopt(&answer);
            game.conclude();
        });
        if let (Errand::Move, Some(last)) = (errand, self.account.answers.last_mut()) {
            *last = Some(answer);
        }
        true
    }

    /// A search of the position on show that leaves the game alone, unless the game is over.
    pub fn appraisal(&self, level: Level) -> Option<Question> {
        let is_open = self.game.table.result == Text::NONE;
        is_open.then(|| Question { serial: 0, ..self.search_here(Pace::Level(level), None, true) })
    }

    /// Lets time pass, on the clock of the side to move.
    pub fn pass(&mut self, tenths: u8) {
        if !self.paused && self.is_playing() {
            self.game.table.platform.tenths = tenths;
            self.game.table.keep_time(false);
            if let flag @ 1.. = core::mem::take(&mut self.game.table.pending_key) {
                self.act(|game| game.obey(flag));
            }
        }
    }

    /// What the player last asked of the front end.
    pub fn take_wish(&mut self) -> Option<Wish> {
        self.game.table.platform.wish.take()
    }

    /// Plies from the sheet's first position to the one on show.
    fn played(&self) -> usize {
        self.forgotten + usize::from(self.game.table.played())
    }

    /// Whether the position on show is the last of a game that is being played.
    fn is_playing(&self) -> bool {
        let sheet = &self.account.sheet;
        self.is_live && sheet.result == "*" && self.played() == sheet.moves.len()
    }

    /// Lets the game do something, which makes at most one move, and follows it.
    fn act(&mut self, action: impl FnOnce(&mut Game<Unseen>)) {
        let before = self.game.engine.position();
        let (played, menu) = (self.played(), self.game.table.menu);
        let verdict = self.game.table.record.0[field::VERDICT];
        action(&mut self.game);

        let table = &mut self.game.table;
        let events = core::mem::replace(&mut table.events, Events::NONE);
        let (ply, new_verdict) = (table.list.last, table.record.0[field::VERDICT]);
        if table.trial.is_open {
            self.aside.get_or_insert_with(|| self.account.clone());
        } else if let Some(game) = self.aside.take() {
            if events.replayed && !events.moved {
                self.account = game;
            } else {
                self.part_from_game(false);
            }
        }
        if events.began {
            self.game.table.record.0[field::SEED] = self.next_seed | 0x80;
            self.next_seed = self.next_seed.wrapping_mul(5).wrapping_add(1);
            self.account = Account::new(ferric_pgn::fen(&self.game.engine));
            (self.forgotten, self.paused, self.is_live) = (0, false, true);
            (self.number, self.review) = (self.number + 1, None);
            self.note_ending();
        } else if events.moved {
            let before = before.expect("a move is made in a legal position");
            let mover = before.piece_at(ply.to_move(0).from());
            let made = ply.to_move(ply.promotion(mover.map_or(0, |piece| piece.role() as u8)));
            let san = write_move(&before, made).expect("the game makes legal moves");
            self.play_on_from(played);
            self.account.sheet.moves.push(Entry { played: made, san, notes: Vec::new() });
            self.account.answers.push(None);
            self.forgotten = (played + 1).saturating_sub(MAX_PLIES.into()).max(self.forgotten);
            self.note_ending();
        } else if events.replayed {
            // The disks open the menu so that Ferric does not move at once. This pauses instead.
            if menu == Menu::CLOSED {
                self.game.table.menu = Menu::CLOSED;
            }
            self.paused = true;
            if self.played() == self.account.sheet.moves.len() && self.account.verdict != 0 {
                self.game.end_game(self.account.verdict);
            }
        } else if new_verdict != verdict && new_verdict != 0 {
            self.play_on_from(played);
            self.note_ending();
        }
        self.afresh |= events.replayed;
        if events.replayed || events.moved {
            self.game.table.errand = Errand::None;
            self.drop_question();
        }
        self.game.show();
        self.ask();
    }

    fn drop_question(&mut self) {
        self.afresh |= self.question.take().is_some();
    }

    /// Brings the question up to date.
    fn ask(&mut self) {
        let table = &mut self.game.table;
        let is_ferrics_turn = table.ferric_plays(table.side);
        self.paused &= is_ferrics_turn && table.result == Text::NONE;
        // The player may have done anything since the errand was given.
        let still_wanted = match table.errand {
            Errand::Draw => true,
            Errand::Hint => !is_ferrics_turn,
            _ => false,
        };
        if !(still_wanted && table.is_running()) {
            table.errand = Errand::None;
            if !self.paused {
                table.take_turn();
            }
            if table.is_analysing && table.may_move() && !table.musing.is_done {
                table.errand = Errand::Analysis;
            }
        }
        let errand = table.errand;
        if errand == Errand::None {
            return self.drop_question();
        }
        let number = table.errand_pace();
        let pace = match Level::new(number + 1) {
            _ if errand == Errand::Analysis => Pace::Tenths(ANALYSIS),
            Some(level) => Pace::Level(level),
            // The clock runs meanwhile, and that must not make it another question.
            None if table.is_by_clock() => match &self.question {
                Some((Errand::Move, asked)) => asked.pace,
                _ => Pace::Tenths(table.allowance() * 3 / 2 + 1),
            },
            None => Pace::Tenths(TIMED_TENTHS[usize::from(number - LEVELS)]),
        };
        let seed = Some(table.record.0[field::SEED]).filter(|_| errand != Errand::Analysis);
        if self.question.as_ref().map(|(old, asked)| (*old, asked.pace)) != Some((errand, pace)) {
            self.drop_question();
            self.serial += 1;
            let afresh = core::mem::take(&mut self.afresh);
            self.question = Some((errand, self.search_here(pace, seed, afresh)));
        }
    }

    fn search_here(&self, pace: Pace, seed: Option<u8>, afresh: bool) -> Question {
        let moves =
            self.account.sheet.moves[..self.played()].iter().map(|entry| entry.played).collect();
        Question {
            serial: self.serial,
            fen: self.account.sheet.fen.clone(),
            moves,
            pace,
            seed,
            afresh,
        }
    }
}
