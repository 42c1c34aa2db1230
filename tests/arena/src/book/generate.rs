//! Random openings from a seed, with the lopsided ones thrown away.

use std::time::Duration;

use anyhow::{Result, ensure};
use cozy_chess::{Board, Move};
use ferric_referee::{Referee, Start, material_lead, worth};

use super::{Book, Opening};
use crate::uci::Engine;

/// After this many rejections in a row, there are taken to be no more openings.
const MAX_REJECTIONS: u32 = 5_000;
const JUDGE_LIMIT: &str = "nodes 10000";

/// What decides whether an opening is balanced.
pub(crate) enum Judge {
    /// Material is level once the captures have been played out. Needs no engine.
    Material,
    /// The engine's score is within `margin` centipawns of zero.
    Engine { engine: Engine, margin: i32 },
}

impl Judge {
    fn accepts(&mut self, referee: &Referee) -> Result<bool> {
        match self {
            Self::Material => Ok(settled_lead(referee.board(), -1, 1) == 0),
            Self::Engine { engine, margin } => {
                engine.new_game()?;
                let answer =
                    engine.search(referee.position(), JUDGE_LIMIT, Duration::from_secs(60))?;
                Ok(answer.score.is_some_and(|score| score.centipawns().abs() <= *margin))
            }
        }
    }
}

/// The same arguments give the same book, and a larger count only adds to its end.
pub(crate) fn generate(count: usize, plies: usize, seed: u64, judge: &mut Judge) -> Result<Book> {
    let mut book = Book { name: format!("{plies} random plies, seed {seed}"), ..Book::default() };
    let mut random = fastrand::Rng::with_seed(seed);
    let mut rejections = 0;
    while book.openings.len() < count {
        let mut referee = Referee::new(&Start::default());
        while referee.plies() < plies && referee.ending().is_none() {
            let moves = legal_moves(referee.board());
            referee.play(moves[random.u32(..moves.len() as u32) as usize]);
        }
        if referee.ending().is_none() && book.is_new(&referee) && judge.accepts(&referee)? {
            book.openings.push(Opening { fen: None, moves: referee.moves().to_owned() });
            rejections = 0;
        } else {
            rejections += 1;
            ensure!(
                rejections < MAX_REJECTIONS,
                "only {} balanced openings of {plies} plies were found; ask for fewer, or for \
                 another length",
                book.openings.len()
            );
        }
    }
    Ok(book)
}

/// In a fixed order, so that books do not depend on the move generator's.
fn legal_moves(board: &Board) -> Vec<Move> {
    let mut moves = Vec::new();
    board.generate_moves(|some| {
        moves.extend(some);
        false
    });
    moves.sort_by_key(|mv| (mv.from, mv.to, mv.promotion));
    moves
}

/// The side to move's lead in pawns after the best run of captures, clamped to the window.
fn settled_lead(board: &Board, mut alpha: i32, beta: i32) -> i32 {
    alpha = alpha.max(material_lead(board, board.side_to_move()));
    let mut captures = legal_moves(board);
    captures.retain(|mv| board.colors(!board.side_to_move()).has(mv.to));
    captures.sort_by_key(|mv| board.piece_on(mv.to).map(|victim| -worth(victim)));
    for capture in captures {
        if alpha >= beta {
            break;
        }
        let mut after = board.clone();
        after.play_unchecked(capture);
        alpha = alpha.max(-settled_lead(&after, -beta, -alpha));
    }
    alpha.min(beta)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_fixes_the_book() {
        let book = |count, seed| generate(count, 8, seed, &mut Judge::Material).unwrap();
        assert_eq!(book(50, 1).openings, book(80, 1).openings[..50]);
        assert_ne!(book(50, 1).openings, book(50, 2).openings);
        let reread = Book::parse("t", &book(50, 1).to_pgn().unwrap()).unwrap();
        assert_eq!(reread.sha256(), book(50, 1).sha256());
    }

    #[test]
    fn a_hanging_piece_is_unbalanced_and_a_trade_is_not() {
        let accepts = |moves: &str| {
            let referee = Opening { fen: None, moves: moves.into() }.referee().unwrap();
            Judge::Material.accepts(&referee).unwrap()
        };
        assert!(!accepts("e2e4 e7e5 f1a6"));
        assert!(accepts("e2e4 d7d5 e4d5"));
    }

    #[test]
    fn asking_for_more_openings_than_exist_is_an_error() {
        let error = generate(21, 1, 1, &mut Judge::Material).unwrap_err();
        assert!(error.to_string().starts_with("only 20 balanced openings"));
    }
}
