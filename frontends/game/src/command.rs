//! What each key and each menu item does.

use crate::board::{NOWHERE, TARGET};
use crate::menu::{MAIN_KEYS, Menu};
use crate::pace::{FIRST_CONTROL, FIRST_LEARNER, PACES};
use crate::record::verdict::{AGREED, WHITE_RESIGNED};
use crate::record::{BOTH_SIDES, field, promotes};
use crate::storage::Task;
use crate::text::Text;
use crate::think::Errand;
use crate::{FLAG_KEY, Game, IGNORED_KEY, Platform, Sound, key};

/// How long after a typed rank a Return is taken as the end of the move, in tenths of a second.
pub(crate) const TYPING_TENTHS: u8 = 15;

impl<P: Platform> Game<P> {
    pub(crate) fn obey(&mut self, key: u8) {
        let table = &mut self.table;
        let menu = table.menu;
        if key == IGNORED_KEY {
        } else if key == FLAG_KEY {
            let verdict = table.drop_flag();
            self.end_game(verdict);
        } else if menu == Menu::HELP {
            table.menu = Menu::CLOSED;
            table.wipe();
        } else if P::HAS_POINTER && key >= key::SQUARE {
            self.click(key);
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
    pub(crate) fn open_main_menu(&mut self) {
        self.table.open(if self.table.setting_up { Menu::PIECES } else { Menu::MAIN });
    }

    /// Acts on the cursor's square. A square that was pointed at, not `typed`, can open the menu.
    #[inline(never)]
    pub(crate) fn select(&mut self, typed: bool) {
        let table = &mut self.table;
        let (chosen, cursor) = (table.chosen, table.cursor);
        if table.may_move() {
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
    pub(crate) fn pick(&mut self, menu: Menu, by_bar: bool) {
        let table = &mut self.table;
        let item = table.item;
        match menu {
            Menu::MAIN => {
                let key = MAIN_KEYS[usize::from(item)];
                self.command(key);
                // Staying open lets a joystick step through a game.
                if by_bar && (key == b'U' || key == b'R' || key == b'.') {
                    (self.table.menu, self.table.item) = (menu, item);
                }
            }
            Menu::LEVELS if item < PACES => self.set_pace(item),
            Menu::LEVELS => table.open(if item == PACES { Menu::LEARNERS } else { Menu::LENGTHS }),
            Menu::LEARNERS => self.set_pace(FIRST_LEARNER + item),
            Menu::LENGTHS => {
                table.length = item;
                table.open(Menu::BONUSES);
            }
            Menu::BONUSES => self.set_pace(FIRST_CONTROL + self.table.length + item * 8),
            Menu::PLAYERS => {
                self.seat(item & BOTH_SIDES);
                self.table.is_analysing = item > BOTH_SIDES;
            }
            Menu::SWITCH => self.switch_sides(),
            Menu::PROMOTION => self.make_move(self.table.chosen, self.table.cursor, item),
            Menu::PIECES => self.edit(item),
            Menu::MATES => self.solve(item + 1),
            Menu::NEW => self.new_game(),
            Menu::LOAD => self.use_disk(if item == 0 { Task::Load } else { Task::List }),
            Menu::LOADS => self.use_disk(Task::LoadChosen),
            Menu::SAVES => self.use_disk(Task::Replace),
            Menu::DRAW => self.end_game(AGREED),
            Menu::RESIGN => {
                let loser = table.side ^ u8::from(table.ferric_plays(table.side));
                self.end_game(WHITE_RESIGNED + loser);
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
            b'V' => table.turn_round(),
            b'9' => {
                table.is_mute = !table.is_mute;
                table.say(Text::SOUND_ON.plus(table.is_mute.into()));
            }
            b'Y' => {
                table.is_stubborn = !table.is_stubborn;
                table.say(Text::MAY_RESIGN.plus(table.is_stubborn.into()));
            }
            b'.' => {
                table.palette = (table.palette + 1) % 4;
                table.platform.set_palette(table.palette);
                table.face(table.record.0[field::FLIP]);
            }
            b'?' => table.open_help(),
            _ if table.setting_up => {}
            b'S' | b'O' if table.platform.ask_for_file(key == b'S') => {}
            b'N' => table.open(Menu::NEW),
            b'O' => table.open(Menu::LOAD),
            b'Q' => table.open(Menu::QUIT),
            b'S' => self.use_disk(Task::Save),
            b'U' => self.travel(false),
            b'R' => self.travel(true),
            b'L' => {
                table.open(Menu::LEVELS);
                table.item = table.record.0[field::PACE].min(PACES + u8::from(table.is_by_clock()));
            }
            b'P' => {
                table.open(Menu::PLAYERS);
                table.item = sides;
            }
            b'W' if table.played() == 0 => self.switch_sides(),
            b'W' => table.open(Menu::SWITCH),
            b'X' => {
                (table.shows_attacks, table.panel_is_stale) = (!table.shows_attacks, true);
                self.count_attacks();
            }
            b'I' => {
                (table.setting_up, table.pen, table.search.depth) = (true, 0, 0);
                table.say(Text::SET_UP);
                self.count_attacks();
                self.choose(NOWHERE);
            }
            _ if table.result != Text::NONE => table.say(table.result),
            b'J' if !table.should_think() => table.open(Menu::MATES),
            b'Z' => table.open(Menu::RESIGN),
            b'T' if !table.should_think() => table.errand = Errand::Hint,
            b'=' if sides == 0 || sides == BOTH_SIDES => table.open(Menu::DRAW),
            b'=' if table.message == Text::OFFERS_DRAW => self.end_game(AGREED),
            b'=' => table.errand = Errand::Draw,
            _ => {}
        }
    }

    /// A new time control starts both clocks afresh, and so does leaving one.
    #[inline(never)]
    pub(crate) fn set_pace(&mut self, pace: u8) {
        let table = &mut self.table;
        let was_by_clock = table.is_by_clock();
        table.record.0[field::PACE] = pace;
        if was_by_clock || table.is_by_clock() {
            table.set_clocks();
            table.musing.forget();
            // What was searched by the clock would make a level's moves depend on the time.
            self.forget();
        }
    }

    #[inline(never)]
    fn switch_sides(&mut self) {
        self.seat([0, 2, 1, BOTH_SIDES][usize::from(self.table.record.0[field::FERRIC_SIDES])]);
    }

    /// Gives Ferric these sides, and turns the board to face a lone player.
    #[inline(never)]
    pub(crate) fn seat(&mut self, sides: u8) {
        self.table.record.0[field::FERRIC_SIDES] = sides;
        (self.table.panel_is_stale, self.table.trial.is_open) = (true, false);
        if core::mem::take(&mut self.table.is_analysing) {
            self.table.message = self.table.result;
            self.forget();
        }
        self.table.musing.forget();
        self.table.face(if sides == 1 { 63 } else { 0 });
        self.choose(NOWHERE);
    }

    #[inline(never)]
    pub(crate) fn end_game(&mut self, verdict: u8) {
        self.table.record.0[field::VERDICT] = verdict;
        self.take_stock();
        self.table.sound(Sound::Alert);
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
                // Redo's key also begins a rook's move, so it makes no noise.
                return if forwards {
                    table.say(Text::NO_MORE)
                } else {
                    table.refuse(Text::NO_MORE)
                };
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
}
