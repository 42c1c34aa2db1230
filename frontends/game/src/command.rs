//! What each key and each menu item does.

use ferric_core::{PositionError, Setup};

use crate::board::{NOWHERE, TARGET};
use crate::menu::{MAIN_KEYS, Menu};
use crate::play::color_of;
use crate::record::{BOTH_SIDES, field, promotes};
use crate::text::Text;
use crate::think::Errand;
use crate::{Game, IGNORED_KEY, Platform, Sound, key};

/// How long after a typed rank a Return is taken as the end of the move, in tenths of a second.
const TYPING_TENTHS: u8 = 15;
pub(crate) const AGREED: u8 = 3;

impl<P: Platform> Game<P> {
    pub(crate) fn obey(&mut self, key: u8) {
        let table = &mut self.table;
        let menu = table.menu;
        if key == IGNORED_KEY {
        } else if menu == Menu::HELP {
            table.menu = Menu::CLOSED;
            table.wipe();
        } else if menu == Menu::CLOSED {
            self.obey_on_board(key);
        } else if table.steer_menu(key) {
            self.pick(menu, key == key::SELECT);
        }
    }

    fn obey_on_board(&mut self, key: u8) {
        let table = &mut self.table;
        match key {
            key::LEFT..=key::DOWN => table.move_cursor(key),
            b'A'..=b'H' => table.cursor = table.cursor & 0x38 | (key - b'A'),
            b'1'..=b'8' => {
                table.cursor = table.cursor & 7 | (key - b'1') << 3;
                table.typing_tenths = TYPING_TENTHS;
                self.select(true);
            }
            key::SELECT => self.select(false),
            key::BACK if table.chosen != NOWHERE => self.choose(NOWHERE),
            key::BACK | b'M' => self.open_main_menu(),
            _ => self.command(key),
        }
    }

    #[inline(never)]
    fn open_main_menu(&mut self) {
        self.table.open(if self.table.setting_up { Menu::PIECES } else { Menu::MAIN });
    }

    /// Acts on the cursor's square. A square that was pointed at, not `typed`, can open the menu.
    #[inline(never)]
    fn select(&mut self, typed: bool) {
        let table = &mut self.table;
        let (chosen, cursor) = (table.chosen, table.cursor);
        let may_move = table.is_running() && !table.should_think();
        if may_move {
            if table.marks[usize::from(cursor)] == TARGET {
                if promotes(table.board[usize::from(chosen)] & 7, cursor) {
                    table.open(Menu::PROMOTION);
                    table.item = 0;
                    return;
                }
                return self.make_move(chosen, cursor, 0);
            }
            if table.is_own(cursor) {
                table.say(Text::NONE);
                return self.choose(if cursor == chosen && !typed { NOWHERE } else { cursor });
            }
            if chosen != NOWHERE {
                table.refuse(Text::ILLEGAL);
                return self.choose(NOWHERE);
            }
            if typed {
                return table.refuse(Text::NOT_YOURS);
            }
        }
        if !typed || table.setting_up {
            self.open_main_menu();
        }
    }

    /// Carries out the item under the bar of a menu that has just closed.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.commands"), inline(never))]
    fn pick(&mut self, menu: Menu, by_bar: bool) {
        let table = &mut self.table;
        let item = table.item;
        match menu {
            Menu::MAIN => {
                let key = MAIN_KEYS[usize::from(item)];
                self.command(key);
                // Staying open lets a joystick step through a game.
                if by_bar && (key == b'U' || key == b'R') {
                    (self.table.menu, self.table.item) = (menu, item);
                }
            }
            Menu::LEVELS => table.record.0[field::PACE] = item,
            Menu::PLAYERS => self.seat(item),
            Menu::PROMOTION => self.make_move(self.table.chosen, self.table.cursor, item),
            Menu::PIECES => self.edit(item),
            Menu::NEW => self.new_game(),
            Menu::LOAD => self.use_disk(false),
            Menu::DRAW => self.end_game(AGREED),
            Menu::RESIGN => {
                let loser = table.side ^ u8::from(table.ferric_plays(table.side));
                self.end_game(loser + 1);
            }
            _ => table.platform.quit(),
        }
    }

    /// Carries out a key of the main menu. Any other key is ignored.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.commands"), inline(never))]
    fn command(&mut self, key: u8) {
        let table = &mut self.table;
        let sides = table.record.0[field::FERRIC_SIDES];
        match key {
            b'V' => table.face(table.record.0[field::FLIP] ^ 63),
            b'?' => table.open_help(),
            _ if table.setting_up => {}
            b'S' | b'O' if table.platform.ask_for_file(key == b'S') => {}
            b'N' => table.open(Menu::NEW),
            b'O' => table.open(Menu::LOAD),
            b'Q' => table.open(Menu::QUIT),
            b'S' => self.use_disk(true),
            b'U' => self.travel(false),
            b'R' => self.travel(true),
            b'L' => {
                table.open(Menu::LEVELS);
                table.item = table.record.0[field::PACE];
            }
            b'P' => {
                table.open(Menu::PLAYERS);
                table.item = sides;
            }
            b'W' => self.seat([0, 2, 1, BOTH_SIDES][usize::from(sides)]),
            b'X' => {
                table.shows_attacks = !table.shows_attacks;
                self.count_attacks();
            }
            b'I' => {
                (table.setting_up, table.pen, table.search.depth) = (true, 0, 0);
                table.say(Text::SET_UP);
                self.count_attacks();
                self.choose(NOWHERE);
            }
            _ if table.result != Text::NONE => table.say(table.result),
            b'Z' => table.open(Menu::RESIGN),
            b'T' if !table.should_think() => table.errand = Errand::Hint,
            b'=' if sides == 0 || sides == BOTH_SIDES => table.open(Menu::DRAW),
            b'=' => table.errand = Errand::Draw,
            _ => {}
        }
    }

    /// Gives Ferric these sides, and turns the board to face a lone player.
    #[inline(never)]
    pub(crate) fn seat(&mut self, sides: u8) {
        self.table.record.0[field::FERRIC_SIDES] = sides;
        self.table.panel_is_stale = true;
        self.table.face(if sides == 1 { 63 } else { 0 });
        self.choose(NOWHERE);
    }

    #[inline(never)]
    pub(crate) fn end_game(&mut self, verdict: u8) {
        self.table.record.0[field::VERDICT] = verdict;
        self.take_stock();
        self.table.platform.sound(Sound::Alert);
    }

    /// Undoes or redoes a ply, or two if that gives the move back to a lone player.
    #[inline(never)]
    fn travel(&mut self, forwards: bool) {
        let table = &mut self.table;
        let mut plies = table.played();
        // A resignation or an agreed draw is taken back first, by itself.
        if core::mem::take(&mut table.record.0[field::VERDICT]) == 0 {
            let (step, limit) =
                if forwards { (1, table.record.word(field::KEPT)) } else { (u16::MAX, 0) };
            if plies == limit {
                return table.refuse(Text::NO_MORE);
            }
            plies = plies.wrapping_add(step);
            if plies != limit && table.record.0[field::FERRIC_SIDES] == (table.side ^ 1) + 1 {
                plies = plies.wrapping_add(step);
            }
        }
        self.replay(plies);
        // Ferric would move at once, and there would be nothing left to redo.
        if self.table.should_think() {
            self.open_main_menu();
        }
    }

    /// Carries out an item of the set-up menu.
    fn edit(&mut self, item: u8) {
        const EMPTY: u8 = 6;
        const OTHER_COLOUR: u8 = 7;
        const CLEAR: u8 = 8;
        const WHITE_STARTS: u8 = 9;
        const CANCEL: u8 = 11;
        let table = &mut self.table;
        let square = &mut table.board[usize::from(table.cursor)];
        match item {
            ..EMPTY => *square = (EMPTY - item) | table.pen << 3,
            EMPTY => *square = 0,
            OTHER_COLOUR => (table.pen, table.menu) = (table.pen ^ 1, Menu::PIECES),
            CLEAR => {
                for square in 0..64_u8 {
                    table.board[usize::from(square)] = 0;
                }
            }
            CANCEL => self.replay(self.table.played()),
            _ => self.finish_set_up(item - WHITE_STARTS),
        }
    }

    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.start"), inline(never))]
    fn finish_set_up(&mut self, side: u8) {
        self.write_board();
        let setup = Setup {
            side: color_of(side),
            castling: self.engine.possible_castling(),
            en_passant: None,
            halfmove_clock: 0,
            fullmove: 1,
        };
        match self.engine.finish_setup(setup) {
            Ok(()) => self.begin_here(),
            Err(error) => self.table.refuse(match error {
                PositionError::Kings => Text::BAD_KINGS,
                PositionError::PawnOnEndRank => Text::BAD_PAWN,
                PositionError::TooManyPieces => Text::BAD_COUNT,
                _ => Text::BAD_CHECK,
            }),
        }
    }
}
