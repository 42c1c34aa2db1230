//! Printing, and the panel beside the board: players, clocks, move list and messages.

use crate::clock::DIGITS;
use crate::menu::Menu;
use crate::notation::{DIM, LIST_CELLS, WIDTH};
use crate::pace::{self, FIRST_CONTROL, FIRST_LEARNER, LEVELS, PACES};
use crate::record::field;
use crate::text::{Labels, Messages, Shelf, Text};
use crate::{Ink, Platform, Table};

const PLAYER_ROW: u8 = 1;
pub(crate) const MESSAGE_ROW: u8 = 18;

/// Stops the build of a machine whose screen is too small for the texts.
pub(crate) const fn check_screen<P: Platform>() {
    assert!(P::PANEL >= crate::PANEL, "the help needs 26 columns left of the panel");
    assert!(P::COLUMNS >= P::PANEL + WIDTH, "the panel needs 14 columns");
    assert!(P::ROWS >= crate::ROWS, "the menus need 24 rows");
}

impl<P: Platform> Table<P> {
    const TIMES: &'static [u8; 4 * PACES as usize] = &pace::times(P::KILOHERTZ);
    const CLOCK_COLUMN: u8 = P::COLUMNS - 7;

    #[inline(never)]
    pub(crate) fn put(&mut self, ascii: u8) {
        self.platform.put(self.column, self.row, ascii, self.ink);
        self.column += 1;
    }

    #[inline(never)]
    pub(crate) fn go_to_row(&mut self, row: u8) {
        (self.column, self.row) = (P::PANEL, row);
    }

    #[inline(never)]
    pub(crate) fn pad_to(&mut self, column: u8) {
        while self.column < column {
            self.put(b' ');
        }
    }

    #[inline(never)]
    pub(crate) fn end_line(&mut self) {
        self.pad_to(P::COLUMNS);
        self.go_to_row(self.row + 1);
    }

    #[inline(never)]
    pub(crate) fn blank_to_row(&mut self, row: u8) {
        self.ink = Ink::Plain;
        while self.row < row {
            self.end_line();
        }
    }

    /// Puts a character, or ends a line. A text that starts left of the panel stays there.
    #[inline(never)]
    pub(crate) fn write(&mut self, ascii: u8) {
        match ascii {
            b'\n' if self.column < P::PANEL => (self.column, self.row) = (1, self.row + 1),
            b'\n' => self.end_line(),
            _ => self.put(ascii),
        }
    }

    /// Prints the text that starts at `at` on its shelf.
    #[inline(never)]
    pub(crate) fn print_from<S: Shelf>(&mut self, mut at: u16) {
        while let ascii @ 1.. = S::byte(at) {
            self.write(ascii);
            at += 1;
        }
    }

    /// Prints one of the [`Labels`].
    #[inline(never)]
    pub(crate) fn print(&mut self, text: Text) {
        self.print_from::<Labels>(Labels::start(text));
    }

    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.messages"), inline(never))]
    fn print_rare_message(&mut self) {
        self.print_from::<Messages>(Messages::start(self.message));
    }

    #[inline(never)]
    pub(crate) fn print_line(&mut self, text: Text, ink: Ink) {
        self.ink = ink;
        self.print(text);
        self.end_line();
    }

    #[inline(never)]
    pub(crate) fn print_word(&mut self) {
        for letter in 0..core::mem::take(&mut self.word.length) {
            self.put(self.word.letters[usize::from(letter)]);
        }
    }

    #[inline(never)]
    pub(crate) fn print_word_at_end(&mut self) {
        self.pad_to(P::COLUMNS - self.word.length);
        self.print_word();
    }

    #[inline(never)]
    pub(crate) fn print_pace(&mut self, pace: u8) {
        match pace {
            ..LEVELS => self.print(Text::LEVEL),
            FIRST_LEARNER..FIRST_CONTROL => self.print(Text::LEARNER),
            FIRST_CONTROL.. => return self.print(Text::BY_CLOCK),
            _ => return self.print(Text::TIMED),
        }
        self.put(b'1' + pace % LEVELS);
    }

    /// Prints the time of a level or a timed mode, at the end of the line.
    #[inline(never)]
    pub(crate) fn print_time(&mut self, pace: u8) {
        self.pad_to(P::COLUMNS - 4);
        let mut at = pace * 4;
        while self.column != P::COLUMNS {
            self.put(Self::TIMES[usize::from(at)]);
            at += 1;
        }
    }

    /// Goes to the start of a side's line, in that line's ink.
    #[inline(never)]
    pub(crate) fn go_to_player(&mut self, side: u8) {
        self.go_to_row(PLAYER_ROW + side * 2);
        self.ink = if side == self.side { Ink::Selected } else { Ink::Plain };
    }

    #[inline(never)]
    pub(crate) fn print_clock(&mut self, side: u8) {
        self.column = Self::CLOCK_COLUMN;
        let mut at = if side == 0 { DIGITS } else { 2 * DIGITS };
        while self.column != P::COLUMNS {
            if self.column == Self::CLOCK_COLUMN + 1 || self.column == Self::CLOCK_COLUMN + 4 {
                self.put(b':');
            }
            at -= 1;
            self.put(b'0' + self.record.0[field::CLOCKS + usize::from(at)]);
        }
    }

    #[inline(never)]
    fn print_player(&mut self, side: u8) {
        self.go_to_player(side);
        self.print(Text::WHITE.plus(side));
        self.pad_to(Self::CLOCK_COLUMN);
        self.print_clock(side);
        self.end_line();
        self.ink = Ink::Dim;
        let pace = self.record.0[field::PACE];
        if !self.ferric_plays(side) {
            self.print(
                Text::HUMAN.plus(u8::from(self.is_analysing) + u8::from(self.trial.is_open)),
            );
        } else {
            self.print_pace(pace);
            if pace < PACES {
                self.print_time(pace);
            }
        }
        self.end_line();
    }

    pub(crate) fn draw_panel(&mut self) {
        self.panel_is_stale = false;
        self.go_to_row(0);
        self.print_line(Text::TITLE, Ink::Accent);
        // The main menu needs the players' rows too.
        if self.menu != Menu::MAIN && self.menu != Menu::HELP {
            self.print_player(0);
            self.print_player(1);
        }
        if P::NAMES_OPENINGS && self.opening != 0 && self.menu == Menu::CLOSED {
            self.print_opening();
        } else {
            self.print_line(Text::RULE, Ink::Dim);
        }
        if self.menu != Menu::CLOSED {
            return self.draw_menu();
        }
        for cell in 0..LIST_CELLS {
            let ascii = self.list.cells[usize::from(cell)];
            self.ink = if ascii & DIM == 0 { Ink::Plain } else { Ink::Dim };
            self.put(ascii & !DIM);
            if self.column == P::PANEL + WIDTH {
                self.end_line();
            }
        }
        self.print_line(Text::RULE, Ink::Dim);
        self.draw_message();
        self.print_line(Text::FOOTER, Ink::Dim);
    }

    /// The counts of the cursor's square, in the inks that they have on the board.
    #[inline(never)]
    pub(crate) fn draw_legend(&mut self) {
        let tally = self.tallies[usize::from(self.cursor)];
        self.go_to_row(P::ROWS - 2);
        self.ink = Ink::Dim;
        self.word.push_square(self.cursor);
        self.print_word();
        self.print_count(tally >> 4, Ink::Selected, Text::BY_WHITE);
        self.print_count(tally & 15, Ink::Plain, Text::BY_BLACK);
    }

    #[inline(never)]
    fn print_count(&mut self, count: u8, ink: Ink, side: Text) {
        self.pad_to(P::PANEL + 3);
        self.ink = ink;
        self.put(b' ');
        self.put(b'0' + count);
        self.put(b' ');
        self.print_line(side, Ink::Dim);
    }

    #[inline(never)]
    pub(crate) fn draw_message(&mut self) {
        self.go_to_row(MESSAGE_ROW);
        self.ink = Ink::Accent;
        if self.message.0 < Text::WELCOME.0 {
            self.print(self.message);
        } else {
            self.print_rare_message();
        }
        if self.message == Text::MATE_IN || self.message == Text::NO_MATE_IN {
            self.put(b'0' + self.problem);
        }
        if self.message == Text::MATE_IN {
            self.print(Text::BEST);
        }
        if self.message == Text::TRY || self.message == Text::MATE_IN {
            self.print_best();
        }
        self.end_line();
        if self.row == MESSAGE_ROW + 1 && self.search.depth != 0 && !self.search.is_secret {
            self.print_report();
        }
        self.blank_to_row(P::ROWS - 1 - u8::from(self.shows_attacks));
    }
}
