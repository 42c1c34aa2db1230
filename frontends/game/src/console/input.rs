//! Keys, the pointer and written moves. A square is a number, from 0 for a1 to 63 for h8.

use ferric_core::{Move, Role, Square};
use ferric_pgn::MoveFault;

use super::{Console, Unseen};
use crate::board::{NOWHERE, TARGET};
use crate::menu::Menu;
use crate::record::field;
use crate::{Game, Table, key};

impl Console {
    /// Presses a key as on the disks: a code from [`key`], or ASCII in upper case.
    pub fn press(&mut self, key: u8) {
        if key == key::SELECT && self.paused && self.game.table.menu == Menu::CLOSED {
            self.set_paused(false);
        } else {
            let table = &mut self.game.table;
            let sides = table.record.0[field::FERRIC_SIDES];
            // Here undo only steps back, and leaves a game its ending.
            if key == b'U' && table.menu == Menu::CLOSED && table.played() != 0 {
                table.record.0[field::VERDICT] = 0;
            }
            self.act(|game| game.obey(key));
            if sides != self.game.table.record.0[field::FERRIC_SIDES] {
                self.set_paused(!self.is_playing());
            }
        }
    }

    /// Picks an item of the open menu.
    pub fn pick(&mut self, item: u8) {
        let table = &mut self.game.table;
        if table.menu != Menu::CLOSED && item <= table.menu.length() {
            table.item = item;
            self.press(key::SELECT);
        }
    }

    /// Closes any menu.
    pub fn dismiss(&mut self) {
        if self.game.table.menu != Menu::CLOSED {
            self.press(key::BACK);
        }
    }

    /// Keeps Ferric from moving, or lets it.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.ask();
    }

    /// Moves the cursor, unless a menu is open.
    pub fn point(&mut self, square: u8) {
        if self.game.table.menu == Menu::CLOSED {
            self.act(|game| game.table.cursor = square & 63);
        }
    }

    /// The pointer goes down on a square: picks a piece up, or moves the one in hand there.
    pub fn grab(&mut self, square: u8) {
        self.dismiss();
        let square = square & 63;
        let is_in_hand = self.game.table.chosen == square;
        if !is_in_hand {
            self.touch(square);
        }
        self.grabbed = (self.game.table.chosen == square).then_some((square, is_in_hand));
    }

    /// The pointer comes up on a square: ends a drag, or a second click on a piece.
    pub fn release(&mut self, square: u8) {
        if let Some((grabbed, was_in_hand)) = self.grabbed.take()
            && self.game.table.chosen == grabbed
            && (was_in_hand || square != grabbed)
        {
            self.touch(square & 63);
        }
    }

    /// Selects a square, where that would not merely open the main menu.
    fn touch(&mut self, square: u8) {
        let may_move = self.may_move();
        self.act(|game| {
            let table = &mut game.table;
            table.cursor = table.castling_target(square).unwrap_or(square);
            if table.setting_up || may_move && (table.chosen != NOWHERE || table.is_own(square)) {
                game.obey(key::SELECT);
            }
        });
    }

    /// While setting up, presses a key of the pieces' menu with the cursor on a square.
    #[doc(hidden)]
    pub fn edit(&mut self, square: u8, key: u8, is_black: bool) {
        if self.game.table.setting_up {
            let table = &mut self.game.table;
            (table.cursor, table.pen) = (square & 63, is_black.into());
            table.open(Menu::PIECES);
            self.press(key);
        }
    }

    /// Whether the game waits for a person's move.
    pub fn may_move(&self) -> bool {
        self.game.table.may_move()
    }

    /// Makes a move in any notation, if the player [may move](Self::may_move).
    pub fn enter(&mut self, text: &str) -> Result<(), MoveFault> {
        if !self.may_move() {
            return Err(MoveFault::Illegal);
        }
        match ferric_pgn::parse_move(&mut self.game.engine, text) {
            Ok(played) => self.act(|game| game.make(played)),
            Err(MoveFault::Promotion(from, to)) => {
                self.act(|game| game.choose(from.index()));
                self.touch(to.index());
            }
            Err(fault) => return Err(fault),
        }
        Ok(())
    }

    /// Picks up the piece on a square if it is the player's, and else puts down any in hand.
    pub fn hold(&mut self, square: Option<Square>) {
        if self.may_move() {
            let own = square.map(Square::index).filter(|&square| self.game.table.is_own(square));
            self.act(|game| game.choose(own.unwrap_or(NOWHERE)));
        }
    }

    /// Shows the position after so many plies, or the nearest that undo and redo reach.
    pub fn go_to(&mut self, plies: usize) {
        self.dismiss();
        let plies = plies.clamp(self.forgotten, self.account.sheet.moves.len());
        if plies != self.played() && !self.game.table.setting_up {
            let kept = (plies - self.forgotten) as u16;
            self.act(|game| {
                game.table.record.0[field::VERDICT] = 0;
                game.replay(kept);
            });
        }
    }
}

impl Table<Unseen> {
    /// Where the king in hand castles to, if `square` is that side's rook.
    fn castling_target(&self, square: u8) -> Option<u8> {
        const KING: u8 = 6;
        let king = Some(self.chosen).filter(|&king| king != NOWHERE && king & 7 == 4)?;
        let target =
            [(king + 3, king + 2), (king - 4, king - 2)].iter().find(|it| it.0 == square)?.1;
        let castles =
            self.board[usize::from(king)] & 7 == KING && self.marks[usize::from(target)] == TARGET;
        castles.then_some(target)
    }
}

impl Game<Unseen> {
    pub(super) fn make(&mut self, legal: Move) {
        let promotion = legal.promotion().map_or(0, |role| Role::Queen as u8 - role as u8);
        self.make_move(legal.from().index(), legal.to().index(), promotion);
    }
}
