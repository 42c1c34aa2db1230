//! Setting up a position.
//!
//! The marks on the board hold what the pieces do not: the rooks that may not castle, and the pawn
//! that may be taken en passant.

use ferric_core::{PositionError, Setup};

use crate::menu::Menu;
use crate::record::field;
use crate::text::Text;
use crate::{Game, Platform, mark};

const HAS_MOVED: u8 = mark::LAST_MOVE << 4;
/// The corners, and the right to castle with the rook on each.
static CORNERS: [u8; 4] = [7, 0, 63, 56];
static RIGHTS: [u8; 4] =
    [Setup::WHITE_SHORT, Setup::WHITE_LONG, Setup::BLACK_SHORT, Setup::BLACK_LONG];

impl<P: Platform> Game<P> {
    /// Carries out an item of the set-up menu.
    pub(crate) fn edit(&mut self, item: u8) {
        const EMPTY: u8 = 6;
        const OTHER_COLOUR: u8 = 7;
        const CLEAR: u8 = 8;
        const WHITE_STARTS: u8 = 9;
        const CANCEL: u8 = 11;
        const JUST_MOVED: u8 = 12;
        let table = &mut self.table;
        let at = usize::from(table.cursor);
        match item {
            ..=EMPTY => {
                table.board[at] = if item == EMPTY { 0 } else { (EMPTY - item) | table.pen << 3 };
                table.marks[at] = mark::NONE;
            }
            OTHER_COLOUR => (table.pen, table.menu) = (table.pen ^ 1, Menu::PIECES),
            CLEAR => {
                for square in 0..64_u8 {
                    table.board[usize::from(square)] = 0;
                }
                self.choose(crate::board::NOWHERE);
            }
            CANCEL => self.replay(self.table.played()),
            JUST_MOVED => table.marks[at] ^= HAS_MOVED,
            _ => self.finish_set_up(item - WHITE_STARTS),
        }
    }

    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.start"), inline(never))]
    fn finish_set_up(&mut self, side: u8) {
        self.write_board();
        let castling = self.engine.possible_castling();
        let fields = self.engine.scratch();
        fields[field::SIDE..=field::FULLMOVE + 1].copy_from_slice(&[side, castling, 0, 0, 1, 0]);
        for square in 0..64_u8 {
            if self.table.marks[usize::from(square)] != HAS_MOVED {
                continue;
            }
            for index in 0..4_u8 {
                let corner = CORNERS[usize::from(index)];
                // A king's mark counts for both of its rooks.
                if square == corner || square == corner & 56 | 4 {
                    fields[field::CASTLING] &= !RIGHTS[usize::from(index)];
                }
            }
            if self.table.board[usize::from(square)] & 7 == 1 {
                fields[field::EN_PASSANT] = square ^ 8;
            }
        }
        match self.accept() {
            Ok(()) => self.begin_here(),
            Err(error) => self.table.refuse(match error {
                PositionError::Kings => Text::BAD_KINGS,
                PositionError::PawnOnEndRank => Text::BAD_PAWN,
                PositionError::TooManyPieces => Text::BAD_COUNT,
                PositionError::EnPassant => Text::BAD_PASSANT,
                _ => Text::BAD_CHECK,
            }),
        }
    }
}
