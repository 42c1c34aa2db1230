//! Each ply's lanes, brought up to date only when a position is evaluated.

use alloc::vec::Vec;

use cozy_chess::{BitBoard, Color, File, Piece, Square};

use super::Network;
use super::kernels::{Lanes, adjust, toggle, weigh};
use super::shape::{LANE_ONE, LANES, OUTPUT_ONE, PLACE_ROWS, PLACES, SCALE, bucket_of, place_of};
use crate::position::{Change, Placed, Position, kind_of};
use crate::processor::Processor;

#[derive(Clone)]
struct Ply {
    /// As White sees the board, and as Black does.
    lanes: [Lanes; 2],
    is_current: [bool; 2],
    /// What the move that led here did. `None` for a pass.
    change: Option<Change>,
}

/// The last position that was counted afresh in one view, and the sum of its rows.
#[derive(Clone)]
struct Counted {
    kinds: [BitBoard; 12],
    lanes: Lanes,
}

/// The lanes along a line, for one network.
pub(crate) struct Accumulators {
    plies: Vec<Ply>,
    /// By the view's number.
    counted: Vec<Counted>,
    processor: Processor,
}

/// How one side sees the board.
#[derive(Clone, Copy)]
struct View<'a> {
    network: &'a Network,
    side: Color,
    /// The bits that it turns over in a square's number.
    turn: usize,
    place: usize,
}

impl<'a> View<'a> {
    #[inline(always)]
    fn new(network: &'a Network, side: Color, king: Square) -> Self {
        let turn = (56 * side as usize) ^ if king.file() < File::E { 7 } else { 0 };
        Self { network, side, turn, place: place_of(king as usize ^ turn) }
    }

    #[inline(always)]
    fn number(self) -> usize {
        4 * self.place + (self.turn & 1) + 2 * self.side as usize
    }

    #[inline(always)]
    fn row(self, (kind, square): Placed) -> &'a Lanes {
        let row = (usize::from(kind) * 64 + self.side as usize * (PLACE_ROWS / 2)) % PLACE_ROWS;
        &self.network.rows[self.place * PLACE_ROWS + row + (square as usize ^ self.turn)]
    }

    /// Whether this side's king had another view before a move.
    #[inline(always)]
    fn began_with(self, change: &Change) -> bool {
        usize::from(change.left.0) == kind_of(self.side, Piece::King)
            && Self::new(self.network, self.side, change.left.1).number() != self.number()
    }

    #[inline(always)]
    fn recount(self, position: &Position, counted: &mut Counted, to: &mut Lanes) {
        for (kind, known) in counted.kinds.iter_mut().enumerate() {
            let now = position.board.colored_pieces(Color::index(kind / 6), Piece::index(kind % 6));
            for square in core::mem::replace(known, now) ^ now {
                toggle(&mut counted.lanes, self.row((kind as u8, square)), now.has(square));
            }
        }
        adjust(&counted.lanes, [&self.network.bias], [], to);
    }

    #[inline(always)]
    fn follow(self, from: &Lanes, change: Option<&Change>, to: &mut Lanes) {
        let Some(change) = change else { return *to = *from };
        let (left, reached) = (self.row(change.left), self.row(change.reached));
        match (change.removed, change.added) {
            (None, _) => adjust(from, [reached], [left], to),
            (Some(victim), None) => adjust(from, [reached], [left, self.row(victim)], to),
            (Some(corner), Some(beside)) => {
                adjust(from, [reached, self.row(beside)], [left, self.row(corner)], to);
            }
        }
    }
}

impl Accumulators {
    pub fn new(deepest_ply: usize, processor: Processor) -> Self {
        let lanes = Lanes([0; LANES]);
        let ply = Ply { lanes: [lanes; 2], is_current: [false; 2], change: None };
        let counted = vec![Counted { kinds: [BitBoard::EMPTY; 12], lanes }; 4 * PLACES];
        Self { plies: vec![ply; deepest_ply + 1], counted, processor }
    }

    /// Notes that `ply` holds a new position, which `change` made from the one before.
    #[inline]
    pub fn enter(&mut self, ply: usize, change: Option<Change>) {
        let ply = &mut self.plies[ply];
        (ply.is_current, ply.change) = ([false; 2], change);
    }

    /// The score for the side to move in `position`, which is the one at `ply`.
    #[inline]
    pub fn evaluate(&mut self, network: &Network, position: &Position, ply: usize) -> i32 {
        self.processor.run(
            #[inline(always)]
            || self.evaluate_here(network, position, ply),
        )
    }

    #[inline(always)]
    fn evaluate_here(&mut self, network: &Network, position: &Position, ply: usize) -> i32 {
        let output = &network.outputs[bucket_of(position.board.occupied().len() as usize)];
        let mut sum = 0;
        for (side, weights) in [position.us(), !position.us()].into_iter().zip(&output.weights) {
            self.catch_up(View::new(network, side, position.board.king(side)), position, ply);
            sum += i64::from(weigh(&self.plies[ply].lanes[side as usize], weights));
        }
        let sum = sum / i64::from(LANE_ONE) + i64::from(output.constant);
        (sum * i64::from(SCALE) / i64::from(LANE_ONE * OUTPUT_ONE)) as i32
    }

    #[inline(always)]
    fn catch_up(&mut self, view: View, position: &Position, ply: usize) {
        let side = view.side as usize;
        let mut known = ply;
        while !self.plies[known].is_current[side] {
            if known == 0 || self.plies[known].change.as_ref().is_some_and(|c| view.began_with(c)) {
                let ply = &mut self.plies[ply];
                view.recount(position, &mut self.counted[view.number()], &mut ply.lanes[side]);
                ply.is_current[side] = true;
                return;
            }
            known -= 1;
        }
        for last in known..ply {
            let [last, next] = &mut self.plies[last..last + 2] else { unreachable!("two plies") };
            view.follow(&last.lanes[side], next.change.as_ref(), &mut next.lanes[side]);
            next.is_current[side] = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::random_games;
    use crate::score::MAX_PLY;

    #[test]
    fn late_updates_on_either_path_equal_a_portable_recount() {
        if !crate::has_avx2() {
            println!("SKIPPED: the AVX2 path is not compared, since this processor lacks it");
        }
        let (network, mut rng) = (Network::built_in(), fastrand::Rng::with_seed(1));
        let mut paths =
            [Processor::this(), Processor::PLAIN].map(|it| Accumulators::new(MAX_PLY, it));
        for game in random_games(40) {
            let mut change = None;
            for (ply, (position, chosen)) in game.iter().take(MAX_PLY).enumerate() {
                paths.iter_mut().for_each(|path| path.enter(ply, change));
                change = Some(position.change(*chosen));
                if rng.u8(..3) == 0 {
                    let mut fresh = Accumulators::new(0, Processor::PLAIN);
                    let scores =
                        paths.each_mut().map(|path| path.evaluate(&network, position, ply));
                    assert_eq!(scores, [fresh.evaluate(&network, position, 0); 2]);
                }
            }
        }
    }
}
