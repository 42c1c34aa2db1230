//! What Ferric does with the move that it has found: it may resign, offer a draw, or err for a learner.

use crate::pace::{FIRST_LEARNER, LEARNERS};
use crate::record::{BOTH_SIDES, field};
use crate::text::Text;
use crate::think::Search;
use crate::{Game, Platform};

// A lead is counted in units of 256 centipawns, rounded down, so that it fits one byte.
/// Ferric resigns when its lead has been below this, ten pawns down, for so many moves in a row.
const LOST: i8 = -4;
const LOST_MOVES: u8 = 4;
/// It offers a draw when its score has been within four centipawns of 0 for so many.
const LEVEL_MOVES: u8 = 8;

/// The moves in 256 that each learner's opponent makes on impulse. `examples/opponents.rs` measures
/// the steps between them.
static IMPULSES: [u8; LEARNERS as usize] = [220, 178, 136, 100, 70, 44, 24, 10];
/// It stops erring with this lead, or with any over no more than so many men.
const WON: i8 = 5;
const FEW_MEN: u8 = 3;

impl<P: Platform> Game<P> {
    /// Plays the move that was found. Against a person, Ferric may resign instead or offer a draw.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.manners"), inline(never))]
    pub(crate) fn move_for_ferric(&mut self) {
        let table = &mut self.table;
        let Search { depth, score, mates, .. } = table.search;
        let lead = if mates { (score >> 8) as i8 ^ i8::MAX } else { (score >> 8) as i8 };
        let is_polite = !table.is_stubborn && table.record.0[field::FERRIC_SIDES] != BOTH_SIDES;
        table.lost_moves = if is_polite && lead < LOST { table.lost_moves + 1 } else { 0 };
        let is_level = is_polite && depth != 0 && !mates && score.wrapping_add(4) as u16 <= 8;
        table.level_moves = if is_level { table.level_moves + 1 } else { 0 };
        if table.lost_moves == LOST_MOVES {
            table.lost_moves = 0;
            let verdict = table.side + 1;
            return self.end_game(verdict);
        }
        if lead <= 0 || lead < WON && table.opposing_men() > FEW_MEN {
            self.act_on_impulse();
        }
        let Search { from, to, promotion, .. } = self.table.search;
        if P::IS_ANIMATED && self.table.record.0[field::FERRIC_SIDES] != BOTH_SIDES {
            self.table.glide(from, to);
        }
        self.make_move(from, to, promotion);
        let table = &mut self.table;
        // An answer that was thought out beforehand would take the place of the book's.
        table.musing.is_done = depth == 0;
        if table.message == Text::NONE {
            if depth == 0 {
                table.message = Text::BOOK;
            } else if table.level_moves >= LEVEL_MOVES {
                (table.message, table.level_moves) = (Text::OFFERS_DRAW, 0);
            }
        }
    }

    /// Now and then, a learner's opponent drops the move that it found for one that only looks
    /// tempting, without asking what the answer would be. The position and the seed decide.
    fn act_on_impulse(&mut self) {
        let table = &mut self.table;
        let learner = table.record.0[field::PACE].wrapping_sub(FIRST_LEARNER);
        let [odds, mut dice, _] = self.engine.key();
        let odds = odds ^ table.record.0[field::SEED] << 1 ^ table.move_number as u8;
        if learner >= LEARNERS || odds >= IMPULSES[usize::from(learner)] {
            return;
        }
        let mut greatest = 0;
        for index in 0..self.engine.legal_moves() {
            let legal = self.engine.legal_move(index);
            let (from, to) = (legal.from().index(), legal.to().index());
            dice = (dice << 2).wrapping_add(dice).wrapping_add(0x3B);
            let mut appeal = dice >> 1;
            if table.board[usize::from(to)] != 0 {
                appeal += 24;
            }
            if u8::from(to < from) == table.side {
                appeal += 24;
            }
            if appeal >= greatest {
                (greatest, table.search.from, table.search.to) = (appeal, from, to);
            }
        }
        (table.search.promotion, table.search.depth) = (0, 0);
    }
}
