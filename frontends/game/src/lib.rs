//! The game as a player meets it, on any machine.
//!
//! A machine implements [`Platform`], keeps one [`Game`] in a static, and calls [`Game::run`].
//! All of this shares 64 KB with the engine, so it is written for size: squares and pieces are
//! bytes, menus are tables, and undo replays the record from its first position.
#![no_std]

#[cfg(feature = "host")]
extern crate alloc;

pub mod art;
mod board;
mod clock;
mod command;
#[cfg(feature = "host")]
pub mod console;
mod description;
mod entry;
#[cfg(feature = "host")]
pub mod host;
#[cfg(target_arch = "avr")]
mod memory;
mod menu;
mod muse;
mod notation;
mod openings;
mod opponent;
mod pace;
mod panel;
mod platform;
mod play;
mod pointer;
pub mod probe;
mod problem;
mod rating;
mod record;
#[cfg(feature = "host")]
pub mod saved;
mod setup;
mod storage;
mod text;
mod think;
mod title;
mod trial;
mod typing;

#[doc(hidden)]
pub use description::program_kilohertz;
#[cfg(not(target_arch = "avr"))]
use ferric_core::Engine;
#[cfg(target_arch = "avr")]
use memory::OwnEngine as Engine;
pub use platform::*;

use menu::Menu;
use notation::{MoveList, Word};
use record::{RECORD_BYTES, Record, field};
use text::Text;
use think::Errand;

/// The engine, the game around it, and the machine under both.
pub struct Game<P> {
    engine: Engine,
    table: Table<P>,
}

/// All that the player sees and touches. It stays usable while the engine searches.
// Scalars come before any array, where the lowering can move them to zero page.
#[repr(C)]
struct Table<P> {
    /// 0 if White is to move, else 1.
    side: u8,
    move_number: u16,
    /// The cursor's square.
    cursor: u8,
    /// The square of the piece that the player holds, or `board::NOWHERE`.
    chosen: u8,
    shows_attacks: bool,
    is_mute: bool,
    palette: u8,
    /// The last named opening that the game has passed through, counted from 1.
    opening: u8,
    /// Whether Ferric never resigns, and offers no draw.
    is_stubborn: bool,
    /// Whether Ferric searches each position on show, while people move for both sides.
    is_analysing: bool,
    setting_up: bool,
    /// While setting up: 0 to place White's pieces, 1 for Black's.
    pen: u8,
    menu: Menu,
    item: u8,
    message: Text,
    /// Why the game is over, or `Text::NONE`.
    result: Text,
    panel_is_stale: bool,
    /// Where, and how, the next character is printed.
    column: u8,
    row: u8,
    ink: Ink,
    /// A key that interrupted the search, and is yet to be obeyed.
    pending_key: u8,
    keys_taken: u8,
    /// Tenths of a second in which a Return still counts as the end of a typed move.
    typing_tenths: u8,
    /// Tenths of a second that no clock shows yet: of the side to move, and of the other.
    spare_tenths: u8,
    other_tenths: u8,
    /// The first half of a time control that is being chosen.
    length: u8,
    /// The search that the game waits for.
    errand: Errand,
    /// The moves of the mate that was found, or within which there is none.
    problem: u8,
    /// Ferric's last moves in a row that left it lost, and that left it dead level.
    lost_moves: u8,
    level_moves: u8,
    typing: typing::Typing,
    search: think::Search,
    musing: muse::Musing,
    trial: trial::Trial,
    catalogue: storage::Catalogue,
    /// The position on show, a1 to h8, coded as in the record.
    board: [u8; 64],
    /// Each square's mark, already shifted into its place in a [`Look`].
    marks: [u8; 64],
    tallies: [u8; 64],
    /// The look that each square has on the screen, or `board::STALE`.
    drawn: [u8; 64],
    list: MoveList,
    word: Word,
    record: Record,
    platform: P,
    #[cfg(feature = "host")]
    events: console::Events,
}

impl<P: Platform> Game<P> {
    /// A game that has not started. It is all zeros if `platform` is.
    pub const fn new(platform: P) -> Self {
        let table = Table {
            platform,
            record: Record([0; RECORD_BYTES]),
            board: [0; 64],
            marks: [0; 64],
            tallies: [0; 64],
            drawn: [0; 64],
            list: MoveList::new(),
            word: Word::new(),
            side: 0,
            move_number: 0,
            cursor: 0,
            chosen: 0,
            shows_attacks: false,
            is_mute: false,
            palette: 0,
            opening: 0,
            is_stubborn: false,
            is_analysing: false,
            setting_up: false,
            pen: 0,
            menu: Menu::CLOSED,
            item: 0,
            message: Text::NONE,
            result: Text::NONE,
            panel_is_stale: false,
            column: 0,
            row: 0,
            ink: Ink::Plain,
            pending_key: key::NONE,
            keys_taken: 0,
            typing_tenths: 0,
            spare_tenths: 0,
            other_tenths: 0,
            length: 0,
            errand: Errand::None,
            problem: 0,
            lost_moves: 0,
            level_moves: 0,
            typing: typing::Typing::NONE,
            search: think::Search::new(),
            musing: muse::Musing::new(),
            trial: trial::Trial::NONE,
            catalogue: storage::Catalogue::BLANK,
            #[cfg(feature = "host")]
            events: console::Events::NONE,
        };
        Game { engine: Engine::new(), table }
    }

    /// The machine, for any setting up that it needs before [`Game::run`].
    pub fn platform(&mut self) -> &mut P {
        &mut self.table.platform
    }

    /// Plays until the machine is switched off.
    pub fn run(&mut self) -> ! {
        #[cfg(target_arch = "avr")]
        self.engine.lend_window();
        if P::IS_ANIMATED {
            self.table.show_title();
        }
        self.start();
        loop {
            self.step();
        }
    }

    /// For `ferric_rehearsal`, from which the lowering learns what is hot.
    #[doc(hidden)]
    pub fn rehearse(&mut self) {
        self.engine.rehearse(&mut self.table);
    }

    fn start(&mut self) {
        const E2: u8 = 12;
        const { panel::check_screen::<P>() };
        self.table.record.0[field::FERRIC_SIDES] = 2;
        self.table.record.0[field::PACE] = pace::FIRST;
        self.table.cursor = E2;
        self.table.wipe();
        self.new_game();
        self.table.say(Text::WELCOME);
        self.show();
    }

    /// Obeys one key, or makes Ferric's move, or just keeps the clocks.
    fn step(&mut self) {
        self.table.keep_time(false);
        let mut key = core::mem::take(&mut self.table.pending_key);
        if key == key::NONE {
            key = self.table.read_key();
        }
        if key == key::NONE && self.table.typing.is_castling() && self.table.typing_tenths == 0 {
            key = IGNORED_KEY;
        }
        if key != key::NONE {
            self.type_or_obey(key);
            self.show();
            self.table.search.tenths = 0;
        } else {
            self.table.take_turn();
            self.table.start_musing();
        }
        if self.table.errand >= Errand::Analysis {
            self.muse();
        } else if self.table.errand != Errand::None {
            self.search();
            self.conclude();
            self.show();
        } else {
            return;
        }
        self.table.search.tenths = muse::REST;
    }

    /// Brings the screen and the probe up to date.
    #[inline(never)]
    fn show(&mut self) {
        if self.table.menu != Menu::HELP {
            self.draw_board();
        }
        if self.table.panel_is_stale {
            self.table.draw_panel();
        }
        if self.table.shows_attacks && self.table.menu == Menu::CLOSED {
            self.table.draw_legend();
        }
        self.table.publish();
    }
}

impl<P: Platform> Table<P> {
    #[inline(never)]
    fn ferric_plays(&self, side: u8) -> bool {
        self.record.0[field::FERRIC_SIDES] & side.wrapping_add(1) != 0
    }

    /// Whether the side to move is on the clock.
    #[inline(never)]
    fn is_running(&self) -> bool {
        self.result == Text::NONE && self.menu == Menu::CLOSED && !self.setting_up
    }

    #[inline(never)]
    fn should_think(&self) -> bool {
        self.is_running() && self.ferric_plays(self.side)
    }

    #[inline(never)]
    fn may_move(&self) -> bool {
        self.is_running() && !self.should_think()
    }

    #[inline(never)]
    fn sound(&mut self, sound: Sound) {
        if !self.is_mute {
            self.platform.sound(sound);
        }
    }

    #[inline(never)]
    fn played(&self) -> u16 {
        self.record.word(field::PLAYED)
    }

    #[inline(never)]
    fn say(&mut self, message: Text) {
        if self.message != message {
            self.message = message;
            self.panel_is_stale = true;
        }
    }

    #[inline(never)]
    fn refuse(&mut self, reason: Text) {
        self.say(reason);
        self.sound(Sound::Refusal);
    }

    /// The next key. Space stands for Return, and a Return that ends a typed move is dropped.
    #[inline(never)]
    fn read_key(&mut self) -> u8 {
        let key = self.platform.key();
        if key == key::NONE {
            return key;
        }
        self.keys_taken = self.keys_taken.wrapping_add(1);
        let was_typing = core::mem::take(&mut self.typing_tenths) != 0;
        // A check's sign and a promotion's letter belong to the move.
        if was_typing && (key == b'+' || key == b'#' || key > b' ' && self.menu == Menu::PROMOTION)
        {
            self.typing_tenths = command::TYPING_TENTHS;
        }
        match key {
            key::SELECT if was_typing => IGNORED_KEY,
            b' ' => key::SELECT,
            b'/' => b'?',
            _ => key,
        }
    }
}

/// A key that means nothing anywhere.
const IGNORED_KEY: u8 = 0xFF;
/// Stands for a key when the side to move has run out of time.
const FLAG_KEY: u8 = 0xFE;
