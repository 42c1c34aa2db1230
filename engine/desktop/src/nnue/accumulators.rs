//! Each ply's lanes, brought up to date only when a position is evaluated.

use cozy_chess::{Color, File, Piece, Square};

use super::Network;
use super::kernels::{self, Lanes, adjust};
use super::shape::{LANE_ONE, LANES, OUTPUT_ONE, ROWS, SCALE, bucket_of};
use crate::position::{Change, Placed, Position, kind_of};

#[derive(Clone)]
struct Ply {
    /// As White sees the board, and as Black does.
    lanes: [Lanes; 2],
    is_current: [bool; 2],
    /// What the move that led here did. `None` for a pass.
    change: Option<Change>,
}

pub(crate) struct Accumulators {
    plies: Vec<Ply>,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    avx2: bool,
}

/// How one side sees the board.
#[derive(Clone, Copy)]
struct View<'a> {
    network: &'a Network,
    side: Color,
    /// The bits that it turns over in a square's number.
    turn: usize,
}

impl<'a> View<'a> {
    #[inline(always)]
    fn new(network: &'a Network, side: Color, king: Square) -> Self {
        let mirror = if king.file() < File::E { 7 } else { 0 };
        Self { network, side, turn: (56 * side as usize) ^ mirror }
    }

    #[inline(always)]
    fn row(self, (kind, square): Placed) -> &'a Lanes {
        let row = usize::from(kind) * 64 + self.side as usize * (ROWS / 2);
        &self.network.rows[row % ROWS + (square as usize ^ self.turn)]
    }

    /// Whether a move takes this side's king across the middle, which turns the view over.
    #[inline(always)]
    fn is_turned_by(self, change: &Change) -> bool {
        usize::from(change.left.0) == kind_of(self.side, Piece::King)
            && (change.left.1.file() < File::E) != (change.reached.1.file() < File::E)
    }

    #[inline(always)]
    fn recount(self, position: &Position) -> Lanes {
        let mut lanes = self.network.bias;
        for square in position.board.occupied() {
            let row = self.row((position.kind_on(square) as u8, square));
            adjust(&lanes.clone(), [row], [], &mut lanes);
        }
        lanes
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
    pub fn new(deepest_ply: usize) -> Self {
        let ply = Ply { lanes: [Lanes([0; LANES]); 2], is_current: [false; 2], change: None };
        Self { plies: vec![ply; deepest_ply + 1], avx2: kernels::has_avx2() }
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
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: the processor has said that it has AVX2.
            return unsafe { self.evaluate_avx2(network, position, ply) };
        }
        self.evaluate_with(kernels::weigh, network, position, ply)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn evaluate_avx2(&mut self, network: &Network, position: &Position, ply: usize) -> i32 {
        self.evaluate_with(|a, b| kernels::weigh_avx2(a, b), network, position, ply)
    }

    #[inline(always)]
    fn evaluate_with(
        &mut self,
        weigh: impl Fn(&Lanes, &Lanes) -> i32,
        network: &Network,
        position: &Position,
        ply: usize,
    ) -> i32 {
        let output = &network.outputs[bucket_of(position.board.occupied().len() as usize)];
        let mut sum = 0;
        for (side, weights) in [position.us(), !position.us()].into_iter().zip(&output.weights) {
            self.catch_up(View::new(network, side, position.board.king(side)), position, ply);
            sum += weigh(&self.plies[ply].lanes[side as usize], weights);
        }
        let sum = i64::from(sum / LANE_ONE + output.constant);
        (sum * i64::from(SCALE) / i64::from(LANE_ONE * OUTPUT_ONE)) as i32
    }

    #[inline(always)]
    fn catch_up(&mut self, view: View, position: &Position, ply: usize) {
        let side = view.side as usize;
        let mut known = ply;
        while !self.plies[known].is_current[side] {
            if known == 0 || self.plies[known].change.as_ref().is_some_and(|c| view.is_turned_by(c))
            {
                self.plies[ply].lanes[side] = view.recount(position);
                self.plies[ply].is_current[side] = true;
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
        if !kernels::has_avx2() {
            println!("SKIPPED: the AVX2 path is not compared, since this processor lacks it");
        }
        let (network, mut rng) = (Network::built_in(), fastrand::Rng::with_seed(1));
        let portable = || Accumulators { avx2: false, ..Accumulators::new(MAX_PLY) };
        let (mut paths, mut fresh) = ([Accumulators::new(MAX_PLY), portable()], portable());
        for game in random_games(40) {
            let mut change = None;
            for (ply, (position, chosen)) in game.iter().take(MAX_PLY).enumerate() {
                paths.iter_mut().for_each(|path| path.enter(ply, change));
                change = Some(position.change(*chosen));
                if rng.u8(..3) == 0 {
                    fresh.enter(0, None);
                    let scores =
                        paths.each_mut().map(|path| path.evaluate(&network, position, ply));
                    assert_eq!(scores, [fresh.evaluate(&network, position, 0); 2]);
                }
            }
        }
    }
}
