//! Menus. Each is a run of texts that start with their keys, and ends with "Back".

use crate::pace::{BONUSES, FIRST_LEARNER, LEARNERS, LENGTHS, LEVELS, PACES};
use crate::problem::MOST_MOVES;
use crate::rating::RATINGS;
use crate::storage::{DAMAGED, EMPTY, MOST_SLOTS, PEOPLE};
use crate::text::{Help, Menus, Shelf, Text};
use crate::{Ink, Platform, Table, key};

/// A menu, named by its title.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Menu(pub Text);

impl Menu {
    pub const CLOSED: Menu = Menu(Text::NONE);
    pub const MAIN: Menu = Menu(Text::MAIN_TITLE);
    pub const LEVELS: Menu = Menu(Text::LEVEL_TITLE);
    pub const PLAYERS: Menu = Menu(Text::PLAYER_TITLE);
    pub const PROMOTION: Menu = Menu(Text::PROMOTION_TITLE);
    pub const PIECES: Menu = Menu(Text::PIECE_TITLE);
    /// The main menu's keys, beside the help text.
    pub const HELP: Menu = Menu(Text::PIECE_TITLE_BLACK);
    pub const MATES: Menu = Menu(Text::MATE_TITLE);
    pub const LEARNERS: Menu = Menu(Text::LEARNER_TITLE);
    pub const LENGTHS: Menu = Menu(Text::LENGTH_TITLE);
    pub const BONUSES: Menu = Menu(Text::BONUS_TITLE);
    pub const LOADS: Menu = Menu(Text::LOADS_TITLE);
    pub const SAVES: Menu = Menu(Text::SAVES_TITLE);
    pub const SWITCH: Menu = Menu(Text::ASK_SWITCH);
    pub const NEW: Menu = Menu(Text::ASK_NEW);
    pub const LOAD: Menu = Menu(Text::ASK_LOAD);
    pub const DRAW: Menu = Menu(Text::ASK_DRAW);
    pub const RESIGN: Menu = Menu(Text::ASK_RESIGN);
    pub const QUIT: Menu = Menu(Text::ASK_QUIT);

    /// Each menu's first item, in the order of the titles. The levels and the lists are not texts.
    const FIRST: [Text; 18] = {
        let mut first = [Text::YES; _];
        first[0] = Text::MAIN_ITEMS;
        first[1] = Text::LEVEL_LEARNERS.plus(PACES.wrapping_neg());
        first[2] = Text::PLAYER_ITEMS;
        first[3] = Text::PROMOTION_ITEMS;
        first[4] = Text::PIECE_ITEMS;
        first[5] = Text::MAIN_ITEMS;
        first[6] = Text::MATE_ITEMS;
        first[7] = Text::LENGTH_ITEMS;
        first[8] = Text::BONUS_ITEMS;
        first[12] = Text::LOAD_ITEMS;
        first
    };
    /// How many items each menu has before "Back".
    #[rustfmt::skip]
    const LENGTH: [u8; 18] = [
        20, PACES + 2, 5, 4, 13, 20, MOST_MOVES, LENGTHS, BONUSES, LEARNERS, MOST_SLOTS, MOST_SLOTS,
        2, 1, 1, 1, 1, 1,
    ];

    fn index(self) -> usize {
        usize::from(self.0.0 - Text::MAIN_TITLE.0)
    }

    #[inline(never)]
    pub fn length(self) -> u8 {
        Self::LENGTH[self.index()]
    }

    /// An item's key, and then its name.
    #[inline(never)]
    pub fn text(self, item: u8) -> Text {
        if item == self.length() { Text::BACK } else { Self::FIRST[self.index()].plus(item) }
    }

    pub fn is_pace(self, item: u8) -> bool {
        self == Menu::LEVELS && item < PACES
    }

    /// Whether the item is a learner's opponent or a save.
    #[inline(never)]
    pub fn is_listed(self, item: u8) -> bool {
        (Menu::LEARNERS.0.0..=Menu::SAVES.0.0).contains(&self.0.0) && item != self.length()
    }

    #[inline(never)]
    pub fn key(self, item: u8) -> u8 {
        if self.is_pace(item) || self.is_listed(item) {
            item + if item < LEVELS { b'1' } else { b'A' - LEVELS }
        } else {
            Menus::byte(Menus::start(self.text(item)))
        }
    }

    /// The item that has this key, or else the menu's length.
    fn find(self, key: u8) -> u8 {
        let mut item = 0;
        while item != self.length() && self.key(item) != key {
            item += 1;
        }
        item
    }
}

const MAIN_ITEMS: u8 = Menu::LENGTH[0];
/// The main menu's keys, for those who need them while its texts are out of view.
pub(crate) static MAIN_KEYS: [u8; MAIN_ITEMS as usize] = {
    let (mut keys, mut item) = ([0; _], 0);
    while item < MAIN_ITEMS {
        keys[item as usize] = Text::MAIN_ITEMS.plus(item).as_str().as_bytes()[0];
        item += 1;
    }
    keys
};

pub(crate) fn is_main_key(key: u8) -> bool {
    (0..MAIN_ITEMS).any(|item| MAIN_KEYS[usize::from(item)] == key)
}

impl<P: Platform> Table<P> {
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.help"), inline(never))]
    pub(crate) fn open_help(&mut self) {
        self.platform.clear();
        (self.column, self.row, self.ink) = (0, 0, Ink::Plain);
        self.print_from::<Help>(Help::start(Text::HELP));
        self.open(Menu::HELP);
    }

    /// Opens a menu with its bar on "Back", so that a stray press changes nothing.
    #[inline(never)]
    pub(crate) fn open(&mut self, menu: Menu) {
        self.menu = menu;
        self.item = menu.length();
        self.panel_is_stale = true;
    }

    #[inline(never)]
    pub(crate) fn close_menu(&mut self) {
        self.panel_is_stale |= self.menu != Menu::CLOSED;
        self.menu = Menu::CLOSED;
    }

    /// Gives a key to the open menu. If that picks an item, the menu closes and this is true.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.menus"), inline(never))]
    pub(crate) fn steer_menu(&mut self, key: u8) -> bool {
        let back = self.menu.length();
        self.panel_is_stale = true;
        match key {
            key::LEFT | key::UP => self.item = self.item.checked_sub(1).unwrap_or(back),
            key::RIGHT | key::DOWN => self.item = if self.item == back { 0 } else { self.item + 1 },
            key::BACK | b'M' => self.menu = Menu::CLOSED,
            _ => {
                if key != key::SELECT {
                    let item = self.menu.find(key);
                    if item == back {
                        return false;
                    }
                    self.item = item;
                }
                self.menu = Menu::CLOSED;
                return self.item != back;
            }
        }
        false
    }

    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.menus"), inline(never))]
    pub(crate) fn draw_menu(&mut self) {
        let menu = self.menu;
        let mut rows = menu.length();
        let mut title = menu.0;
        if menu == Menu::HELP {
            title = Text::MAIN_TITLE;
            self.item = rows;
        } else {
            rows += 1;
        }
        if menu == Menu::PIECES {
            title = title.plus(self.pen);
        }
        self.ink = Ink::Accent;
        self.print_from::<Menus>(Menus::start(title));
        self.end_line();
        for item in 0..rows {
            let selected = item == self.item;
            self.ink = if selected { Ink::Selected } else { Ink::Accent };
            self.put(menu.key(item));
            self.put(b' ');
            if !selected {
                self.ink = Ink::Plain;
            }
            if menu.is_pace(item) {
                if item < LEVELS {
                    self.print_rating(item, P::COLUMNS - 9);
                } else {
                    self.print_pace(item);
                }
                self.print_time(item);
            } else if !menu.is_listed(item) {
                self.print_item(menu.text(item));
            } else if menu == Menu::LEARNERS {
                self.print_rating(LEVELS + item, P::COLUMNS - 4);
            } else {
                self.print_save(item);
            }
            self.end_line();
        }
        self.blank_to_row(P::ROWS);
    }

    #[inline(never)]
    fn print_item(&mut self, text: Text) {
        self.print_from::<Menus>(Menus::start(text) + 1);
    }

    #[inline(never)]
    fn print_rating(&mut self, index: u8, column: u8) {
        self.pad_to(column);
        for at in index * 4..index * 4 + 4 {
            self.put(RATINGS.as_flattened()[usize::from(at)]);
        }
    }

    /// Prints a save's opponent, and the number of its moves.
    fn print_save(&mut self, slot: u8) {
        match self.catalogue.opponents[usize::from(slot)] {
            DAMAGED => return self.print_item(Text::BAD_SAVE),
            EMPTY.. => return self.print_item(Text::NO_SAVE),
            PEOPLE => self.print(Text::HUMAN),
            // A time control's own name would leave no room.
            pace if pace >= FIRST_LEARNER + LEARNERS => self.print(Text::TIMED),
            pace => self.print_pace(pace),
        }
        self.word.push_number(self.catalogue.moves[usize::from(slot)].into(), false);
        self.print_word_at_end();
    }
}
