//! The title: the name between the two armies.

use crate::text::{Help, Shelf, Text};
use crate::{Ink, Look, Platform, Table, key};

const TENTHS: u8 = 30;
const FIRST_ROW: u8 = 9;
static BACK_RANK: [u8; 8] = [4, 2, 3, 5, 6, 3, 2, 4];

impl<P: Platform> Table<P> {
    /// Returns after a few seconds, or at a key, which does nothing else.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.help"), inline(never))]
    pub(crate) fn show_title(&mut self) {
        (self.column, self.row) = (1, FIRST_ROW);
        let mut at = Help::start(Text::LOGO);
        while let ascii @ 1.. = Help::byte(at) {
            self.ink = if ascii == b'#' { Ink::Selected } else { Ink::Accent };
            self.write(if ascii == b'#' { b' ' } else { ascii });
            at += 1;
        }
        self.go_to_row(FIRST_ROW);
        self.ink = Ink::Accent;
        self.print_from::<Help>(at + 1);
        for place in 0..16_u8 {
            let role = if place < 8 { BACK_RANK[usize::from(place)] } else { 1 };
            self.draw(place, role | Look::BLACK, 0);
            self.draw(place ^ 56, role, 0);
        }
        let mut tenths = 0;
        while tenths < TENTHS && self.platform.key() == key::NONE {
            tenths += self.platform.tenths(false).min(1);
        }
    }
}
