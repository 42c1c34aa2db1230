//! The two evaluations.

use alloc::sync::Arc;

use cozy_chess::{Color, Piece};

use crate::ending::judge_ending;
use crate::nnue::{Accumulators, Network};
use crate::position::Position;
use crate::processor::Processor;
use crate::score::{MOST_EVALUATED, Score};

/// How positions are judged.
#[derive(Clone)]
#[non_exhaustive]
pub enum Evaluation {
    /// By a network.
    Network(Arc<Network>),
    /// By tapered terms of the classical kind: the baseline that a network has to beat.
    Classical,
}

impl Evaluation {
    pub(crate) fn of(&self, position: &Position) -> Score {
        Score(self.at(position, &mut Accumulators::new(0, Processor::this()), 0))
    }

    /// The score of `position`, which `accumulators` have followed to `ply`.
    #[inline(always)]
    pub(crate) fn at(
        &self,
        position: &Position,
        accumulators: &mut Accumulators,
        ply: usize,
    ) -> i32 {
        let score = match self {
            Self::Network(network) => accumulators.evaluate(network, position, ply),
            Self::Classical => crate::classical::evaluate(&position.board),
        };
        let pawns = position.board.pieces(Piece::Pawn);
        let pawnless = |side| position.board.colors(side).is_disjoint(pawns);
        let score = if pawnless(Color::White) || pawnless(Color::Black) {
            judge_ending(&position.board, score)
        } else {
            score
        };
        score.clamp(-MOST_EVALUATED, MOST_EVALUATED)
    }
}
