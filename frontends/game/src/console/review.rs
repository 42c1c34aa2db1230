//! Reviewing a whole game: how each position stood, and which moves threw something away.

use alloc::string::String;
use alloc::vec::Vec;

use ferric_core::{Color, Move, Outcome, Position};
use ferric_pgn::write_move;

use super::{Answer, Console, Pace, Question};

/// No more of a game is reviewed.
const MOST_PLIES: usize = 1000;
/// The lead, in hundredths of a pawn, that is worth three quarters of the chances.
const HALF_WAY: i32 = 350;
/// The percentage points that each kind of mistake loses, worst first.
const MISTAKES: [(u8, &str); 3] = [(18, "??"), (11, "?"), (6, "?!")];

/// A review, which may be under way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// White's chances in percent, in each position so far from the first.
    pub shares: Vec<u8>,
    /// How many positions there will be.
    pub length: usize,
    /// The engine's move in each, in algebraic notation.
    best: Vec<Option<(Move, String)>>,
    /// The next position.
    position: Position,
}

/// White's chances in percent, by a search of a position with Black to move or not.
#[doc(hidden)]
pub fn share(answer: &Answer, is_black: bool) -> u8 {
    let score = i32::from(answer.score) * if is_black { -1 } else { 1 };
    (50 + if answer.mates { 50 * score.signum() } else { 50 * score / (score.abs() + HALF_WAY) })
        as u8
}

impl Review {
    /// How bad the move at `index` was, and the better one.
    pub(super) fn verdict(
        &self,
        index: usize,
        played: Move,
        is_black: bool,
    ) -> Option<(&'static str, &str)> {
        let (before, after) = (*self.shares.get(index)?, *self.shares.get(index + 1)?);
        let lost =
            if is_black { after.saturating_sub(before) } else { before.saturating_sub(after) };
        let (_, better) = self.best[index].as_ref().filter(|(best, _)| *best != played)?;
        MISTAKES.iter().find(|(least, _)| lost >= *least).map(|&(_, sign)| (sign, &**better))
    }
}

impl Console {
    /// Begins a review, or ends the one that there is. A new move ends it too.
    #[doc(hidden)]
    pub fn toggle_review(&mut self) {
        let sheet = &self.whole().sheet;
        let length = 1 + sheet.moves.len().min(MOST_PLIES);
        let position =
            Position::from_fen(sheet.fen.as_bytes()).ok().filter(|_| self.review.is_none());
        self.review = position.map(|position| Review {
            shares: Vec::new(),
            length,
            best: Vec::new(),
            position,
        });
        self.pass_ended_positions();
    }

    /// The search that the review waits for. Its serial is the position's number.
    #[doc(hidden)]
    pub fn review_question(&self) -> Option<Question> {
        let (review, sheet) = (self.review.as_ref()?, &self.whole().sheet);
        let done = Some(review.shares.len()).filter(|&done| done < review.length)?;
        let moves = sheet.moves[..done].iter().map(|entry| entry.played).collect();
        let (serial, fen) = (done as u32, sheet.fen.clone());
        Some(Question { serial, fen, moves, pace: Pace::Tenths(1), seed: None, afresh: done == 0 })
    }

    /// Gives the result of that search.
    #[doc(hidden)]
    pub fn review_answer(&mut self, answer: &Answer) {
        if let Some(Review { position, .. }) = &self.review {
            let best = write_move(position, answer.best).map(|san| (answer.best, san));
            self.review_next(share(answer, position.side_to_move() == Color::Black), best);
            self.pass_ended_positions();
        }
    }

    fn review_next(&mut self, share: u8, best: Option<(Move, String)>) {
        let Some(mut review) = self.review.take() else { return };
        if let Some(entry) = self.whole().sheet.moves.get(review.shares.len()) {
            review.position.play(entry.played).expect("a sheet's moves are legal");
        }
        review.shares.push(share);
        review.best.push(best);
        self.review = Some(review);
    }

    /// A position with no move needs no search, and can only be the last.
    fn pass_ended_positions(&mut self) {
        let Some(review) = self.review.as_ref().filter(|it| it.shares.len() < it.length) else {
            return;
        };
        match (review.position.outcome(), review.position.side_to_move()) {
            (Some(Outcome::Checkmate), Color::White) => self.review_next(0, None),
            (Some(Outcome::Checkmate), Color::Black) => self.review_next(100, None),
            (Some(Outcome::Stalemate), _) => self.review_next(50, None),
            _ => {}
        }
    }
}
