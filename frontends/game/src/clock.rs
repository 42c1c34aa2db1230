//! The chess clocks. They count up, unless the game has a time control.

use crate::pace::{Control, FIRST_CONTROL, FORTY_MOVES};
use crate::panel::MESSAGE_ROW;
use crate::record::{field, verdict};
use crate::{FLAG_KEY, Platform, Table};

pub(crate) const DIGITS: u8 = 5;
/// What each digit counts to, seconds first, on White's clock and on Black's.
static LIMITS: [u8; 2 * DIGITS as usize] = [10, 6, 10, 6, 10, 10, 6, 10, 6, 10];
/// The seconds that Ferric never plans to use.
const RESERVE: u16 = 10;

impl<P: Platform> Table<P> {
    #[inline(never)]
    pub(crate) fn is_by_clock(&self) -> bool {
        self.record.0[field::PACE] >= FIRST_CONTROL
    }

    pub(crate) fn control(&self) -> Control {
        Control::of(self.record.0[field::PACE])
    }

    /// Lets time pass, on the clock of the side to move.
    #[inline(never)]
    pub(crate) fn keep_time(&mut self, searching: bool) {
        for _ in 0..self.platform.tenths(searching) {
            self.typing_tenths = self.typing_tenths.saturating_sub(1);
            self.search.tenths = self.search.tenths.wrapping_add(1);
            if self.is_running() {
                self.spare_tenths += 1;
                if self.spare_tenths == 10 {
                    self.spare_tenths = 0;
                    self.count_second();
                }
            }
        }
    }

    fn count_second(&mut self) {
        // A player's first move is free.
        if !self.is_analysing && (self.played() != 0 || self.should_think()) {
            if !self.is_by_clock() {
                self.turn_clock(1);
            } else if self.seconds_left() > 1 {
                self.turn_clock(u8::MAX);
            } else {
                self.pending_key = FLAG_KEY;
            }
            self.go_to_player(self.side);
            self.print_clock(self.side);
        }
        // At most once a second, which keeps drawing under 3% of a search's cycles.
        if self.search.is_news {
            self.go_to_row(MESSAGE_ROW + 1);
            self.print_report();
        }
    }

    /// Adds a second to the clock of the side to move, or with 255 takes one off.
    #[inline(never)]
    fn turn_clock(&mut self, step: u8) {
        let first = if self.side == 0 { 0 } else { DIGITS };
        for at in first..first + DIGITS {
            let (digit, limit) = (field::CLOCKS + usize::from(at), LIMITS[usize::from(at)]);
            let turned = self.record.0[digit].wrapping_add(step);
            if turned < limit {
                return self.record.0[digit] = turned;
            }
            self.record.0[digit] = if turned == limit { 0 } else { limit - 1 };
        }
    }

    #[inline(never)]
    fn add_seconds(&mut self, seconds: u8) {
        for _ in 0..seconds {
            self.turn_clock(1);
        }
    }

    /// Gives the side to move the minutes of the time control.
    #[inline(never)]
    fn add_period(&mut self) {
        for _ in 0..self.control().minutes() {
            self.add_seconds(60);
        }
    }

    #[inline(never)]
    fn seconds_left(&self) -> u16 {
        let (mut seconds, mut at) = (0_u16, if self.side == 0 { DIGITS } else { 2 * DIGITS });
        for _ in 0..DIGITS {
            at -= 1;
            let digit = self.record.0[field::CLOCKS + usize::from(at)];
            seconds = seconds * u16::from(LIMITS[usize::from(at)]) + u16::from(digit);
        }
        seconds
    }

    /// Sets both clocks as they are at the start of a game.
    #[inline(never)]
    pub(crate) fn set_clocks(&mut self) {
        for at in 0..2 * DIGITS {
            self.record.0[field::CLOCKS + usize::from(at)] = 0;
        }
        if self.is_by_clock() {
            for _ in 0..2_u8 {
                self.add_period();
                self.side ^= 1;
            }
        }
    }

    /// The moves until the side to move gets another period, the one in hand included.
    #[inline(never)]
    fn moves_to_go(&self) -> u8 {
        let mut moves = 1;
        for _ in 0..self.move_number {
            moves = if moves == 1 { FORTY_MOVES } else { moves - 1 };
        }
        moves
    }

    /// The side to move has made its move.
    pub(crate) fn press_clock(&mut self) {
        // Each side keeps its own part of a second.
        core::mem::swap(&mut self.spare_tenths, &mut self.other_tenths);
        if self.is_by_clock() {
            self.add_seconds(self.control().increment());
            if self.control().has_periods() && self.moves_to_go() == 1 {
                self.add_period();
            }
        }
    }

    /// The tenths of a second after which Ferric begins no further iteration. It takes about half as
    /// much again on average, and at most three times as much.
    #[inline(never)]
    pub(crate) fn allowance(&self) -> u16 {
        let control = self.control();
        let mut moves = if control.has_periods() { self.moves_to_go() } else { 20 };
        // Taken as tenths, the seconds are a tenth of the time. Each doubling of the moves halves that.
        let mut share = self.seconds_left().saturating_sub(RESERVE);
        while moves >= 8 {
            (moves, share) = (moves >> 1, share >> 1);
        }
        share + u16::from(control.increment() * 3)
    }

    /// Ends the time of the side to move, and gives the verdict. A bare king cannot win.
    pub(crate) fn drop_flag(&mut self) -> u8 {
        if self.seconds_left() != 0 {
            self.turn_clock(u8::MAX);
        }
        if self.opposing_men() == 1 { verdict::FLAG_DRAW } else { verdict::WHITE_FLAG + self.side }
    }
}
