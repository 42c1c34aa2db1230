//! Clicks, on a machine that has a mouse.

use crate::board::NOWHERE;
use crate::menu::Menu;
use crate::{Game, Platform, key};

/// The row of a menu's first item, below the name, a rule and the menu's title.
const FIRST_ITEM_ROW: u8 = 3;
/// Above any menu but the main one, the players have their rows too.
const PLAYERS_ROWS: u8 = 4;

impl<P: Platform> Game<P> {
    /// Obeys a key from [`key::SQUARE`] up.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.pointer"), inline(never))]
    pub(crate) fn click(&mut self, key: u8) {
        let (table, is_on_panel) = (&mut self.table, key >= key::ROW);
        let menu = table.menu;
        if menu != Menu::CLOSED {
            let first = FIRST_ITEM_ROW + if menu == Menu::MAIN { 0 } else { PLAYERS_ROWS };
            let item = key.wrapping_sub(key::ROW + first);
            table.close_menu();
            if item < menu.length() {
                table.item = item;
                self.pick(menu, true);
            }
        } else if is_on_panel {
            self.open_main_menu();
        } else {
            table.cursor = table.place(key - key::SQUARE);
            // Any other square only takes the cursor, which the attack display follows.
            let is_own = table.may_move() && table.is_own(table.cursor);
            if is_own || table.chosen != NOWHERE || table.setting_up {
                self.select(false);
            }
        }
    }
}
