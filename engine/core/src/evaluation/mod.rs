//! The evaluation: material, and a network small enough to update in bytes.
//!
//! Each side sees the board from its own end, mirrored so that its king is on the king's side.
//! Every piece adds a row of weights to that side's lanes, modulo 256. Each lane then picks its
//! share of the score from a curve, which stands for both an activation and an output weight, so
//! nothing is multiplied.

mod ending;
pub(crate) mod lone_pawn;
mod network;
mod queen_rook;

use crate::board::geometry::castling_rook;
use crate::board::state::Special;
use crate::board::types::{Piece, Role, Side, Square};
use crate::column::{Column, Wide};
use crate::score::Score;
use crate::search::knobs::Knob;
use crate::{Engine, MAX_PLY};
use network::{BIAS, CONSTANT, LANES, VALUE_HIGH, VALUE_LOW, WEIGHTS};

/// The plies without a capture or a pawn move after which a score fades by an eighth.
const IDLE_PLIES: u8 = 12;

type Row = &'static [u8; LANES];

/// Repeats a statement for each lane, or for each of half of them. A loop would cost as much again
/// as its body.
macro_rules! each_lane {
    ($lane:ident => $body:expr) => {
        each_lane!($lane => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (half, $lane:ident => $body:expr) => {
        each_lane!($lane => $body; 0 1 2 3 4 5 6 7)
    };
    ($lane:ident => $body:expr; $($index:literal)*) => {{
        $({
            let $lane: usize = $index;
            $body;
        })*
    }};
}

/// The page of each piece's first row: as White sees it, and `BLACK_VIEW` further on as Black does.
static ROW_PAGE: Column<u8, { 2 * BLACK_VIEW as usize }> = {
    let mut pages = [0; 2 * BLACK_VIEW as usize];
    let mut role = 0;
    while role < 6 {
        let enemy = 4 * role as u8;
        let own = enemy + if role == 5 { 22 } else { 24 };
        let (white, black) = (Side::WHITE.0 as usize + 1 + role, Side::BLACK.0 as usize + 1 + role);
        (pages[white], pages[black]) = (own, enemy);
        (pages[white ^ BLACK_VIEW as usize], pages[black ^ BLACK_VIEW as usize]) = (enemy, own);
        role += 1;
    }
    Column(pages)
};
const BLACK_VIEW: u8 = 32;

/// Where each square's row starts in its page, and eight bytes on, which of four pages that is.
static ROW_PLACE: Column<u8, 128> = {
    let mut places = [0; 128];
    let mut index = 0;
    while index < 64 {
        let square = Square::from_index(index);
        places[square.0 as usize] = square.file() << 7 | square.rank() << 4;
        places[square.0 as usize + 8] = square.file() >> 1;
        index += 1;
    }
    Column(places)
};

/// How one side sees the board: the bits that it turns over in a piece and in a square.
#[derive(Clone, Copy)]
struct View {
    piece: u8,
    square: u8,
}

impl View {
    #[inline(always)]
    fn row(self, piece: Piece, square: Square) -> Row {
        let seen = usize::from(square.0 ^ self.square);
        let page = ROW_PAGE[piece.0 ^ self.piece].wrapping_add(ROW_PLACE.0[seen + 8]);
        let offset = usize::from(page) << 8 | usize::from(ROW_PLACE.0[seen]);
        WEIGHTS.rows[offset..].first_chunk().expect("every piece and square has a row")
    }
}

#[inline(always)]
fn value(piece: Piece) -> i16 {
    let role = piece.role_bits();
    (u16::from(VALUE_HIGH[role]) << 8 | u16::from(VALUE_LOW[role])) as i16
}

/// The network's state at each ply.
#[derive(Clone)]
pub(crate) struct Evaluator {
    /// Each lane at twice the ply for White, and one further for Black.
    lanes: [Column<u8, { 2 * (MAX_PLY as usize + 1) }>; LANES],
    /// The material lead of the side to move.
    material: Wide,
}

impl Evaluator {
    pub const fn new() -> Self {
        Self { lanes: [Column::of(0); LANES], material: Wide::ZERO }
    }

    #[inline(never)]
    fn follow_capture(&mut self, last: u8, left: Row, reached: Row, taken: Row) {
        let (lanes, last) = (&mut self.lanes, usize::from(last));
        each_lane!(lane => lanes[lane].0[last + 2] = lanes[lane].0[last]
            .wrapping_sub(left[lane])
            .wrapping_add(reached[lane])
            .wrapping_sub(taken[lane]));
    }

    #[inline(never)]
    fn add(&mut self, at: u8, row: Row) {
        each_lane!(lane => self.lanes[lane][at] = self.lanes[lane][at].wrapping_add(row[lane]));
    }
}

impl Engine {
    /// What the position looks worth to the side to move, without any search.
    pub fn evaluate(&mut self) -> Score {
        self.recount_evaluation();
        Score(self.standing(0))
    }

    /// The view of White if `black` is 0, and of Black if it is 1.
    #[inline(always)]
    fn view(&self, black: u8) -> View {
        static KING_SLOT: Column<u8, 2> = Column([0, Side::BLACK.king_slot()]);
        static PIECE: Column<u8, 2> = Column([0, BLACK_VIEW]);
        static SQUARE: Column<u8, 6> = Column([0x07, 0x77, 0, 0, 0, 0x70]);
        let king = self.position.squares[KING_SLOT[black]];
        View { piece: PIECE[black], square: SQUARE[king.0 & 4 | black] }
    }

    /// Computes this ply's state from the piece list.
    #[inline(never)]
    pub(crate) fn recount_evaluation(&mut self) {
        self.recount_lanes(0);
        self.recount_lanes(1);
        let mut material = 0;
        let mut square = Square(0);
        while !square.is_marker() {
            let piece = self.position.board[square];
            if piece.is_of(self.position.us) {
                material += value(piece);
            } else {
                material -= value(piece);
            }
            square = square.next();
        }
        self.eval.material.set(self.position.ply, material);
    }

    #[inline(never)]
    fn recount_lanes(&mut self, black: u8) {
        let (at, view) = (2 * self.position.ply + black, self.view(black));
        each_lane!(lane => self.eval.lanes[lane][at] = BIAS[lane]);
        let mut slot = self.position.list_end[Side::BLACK];
        while slot != 0 {
            if slot == Side::BLACK.king_slot() {
                slot = self.position.list_end[Side::WHITE];
            }
            slot -= 1;
            let square = self.position.squares[slot];
            if !square.is_marker() {
                self.eval.add(at, view.row(self.position.board[square], square));
            }
        }
    }

    /// Evaluates from the last ply's state and the move just made, which must still be in hand.
    #[inline(never)]
    pub(crate) fn evaluate_after_move(&mut self) -> i16 {
        let position = &self.position;
        let last = position.ply - 1;
        let mut material = self.eval.material.get(last);
        if position.victim != Piece::NONE {
            material += value(position.victim);
        }
        self.eval.material.set_after(last, -material);
        if position.special != Special::Plain || position.mover.is(Role::King) {
            self.follow_rare_move();
        } else {
            self.follow_move(0);
            self.follow_move(1);
        }
        let more = self.correction(self.position.ply - 1) - i16::from(self.knob(Knob::Modesty));
        if self.position.clock[self.position.ply] < IDLE_PLIES {
            self.standing(more)
        } else {
            self.faded_standing(more)
        }
    }

    /// A lead is worth less once the pieces have shuffled for long, unless only mate is left to do.
    #[cold]
    #[inline(never)]
    fn faded_standing(&self, more: i16) -> i16 {
        let score = self.standing(more);
        if self.position.pieces() <= 4 {
            return score;
        }
        let eighth = score >> 3;
        let is_long = self.position.clock[self.position.ply] >= 2 * IDLE_PLIES;
        score - if is_long { 2 * eighth } else { eighth }
    }

    /// Derives one side's lanes from the last ply's.
    #[inline(never)]
    fn follow_move(&mut self, black: u8) {
        let (position, view) = (&self.position, self.view(black));
        let left = view.row(position.mover, position.from);
        let reached = view.row(position.board[position.to], position.to);
        let last = 2 * (position.ply - 1) + black;
        if position.victim != Piece::NONE {
            let taken = view.row(position.victim, position.victim_square);
            return self.eval.follow_capture(last, left, reached, taken);
        }
        let (lanes, last) = (&mut self.eval.lanes, usize::from(last));
        each_lane!(lane => lanes[lane].0[last + 2] =
            lanes[lane].0[last].wrapping_add(reached[lane]).wrapping_sub(left[lane]));
    }

    #[inline(never)]
    fn follow_rare_move(&mut self) {
        let ply = self.position.ply;
        let position = &mut self.position;
        match position.special {
            Special::Promotion => {
                let gain = value(position.board[position.to]) - value(position.mover);
                self.eval.material.set(ply, self.eval.material.get(ply) - gain);
            }
            // The rook leaves its corner as if taken, and is added beside the king below.
            Special::Castling => {
                position.victim = position.mover.side().piece(Role::Rook);
                position.victim_square = castling_rook(position.to).0;
            }
            _ => {}
        }
        let mut black = 2;
        while black != 0 {
            black -= 1;
            let position = &self.position;
            let king = if black == 0 { Side::WHITE } else { Side::BLACK }.piece(Role::King);
            // A king that crosses the middle of the board turns its side's view over.
            if position.mover == king && (position.from.0 ^ position.to.0) & 4 != 0 {
                self.recount_lanes(black);
                continue;
            }
            self.follow_move(black);
            if self.position.special == Special::Castling {
                let beside = castling_rook(self.position.to).1;
                self.eval.add(2 * ply + black, self.view(black).row(self.position.victim, beside));
            }
        }
    }

    /// The score for the side to move, from this ply's state and what the search adds to it.
    #[inline(never)]
    pub(crate) fn standing(&self, more: i16) -> i16 {
        let (position, lanes) = (&self.position, &self.eval.lanes);
        let ours = 2 * position.ply + (position.us.0 >> 4);
        let mut score = self.eval.material.get(position.ply) + CONSTANT + more;
        let share = |curve: usize, lane: usize, at: u8| {
            i16::from(WEIGHTS.curves[curve][lanes[lane + curve % 2 * LANES / 2][at]])
        };
        each_lane!(half, lane => score += share(0, lane, ours));
        each_lane!(half, lane => score -= share(1, lane, ours));
        let theirs = ours ^ 1;
        each_lane!(half, lane => score -= share(2, lane, theirs));
        each_lane!(half, lane => score += share(3, lane, theirs));
        let pawns = |side: Side| position.counts[side.piece(Role::Pawn)];
        if pawns(Side::WHITE) == 0 || pawns(Side::BLACK) == 0 {
            return position.judge_ending(score);
        }
        score
    }
}
