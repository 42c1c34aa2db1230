//! What the search makes of Syzygy tablebases.

#[cfg_attr(feature = "syzygy", path = "fathom.rs")]
#[cfg_attr(not(feature = "syzygy"), path = "absent.rs")]
mod files;

use alloc::vec::Vec;

use cozy_chess::{CastleRights, Color};

use crate::Game;
use crate::position::{Packed, Position};
use crate::score::TABLE_WIN;
use files::Files;

/// A win is left to the search only while it needs fewer plies than this of the fifty moves.
const SAFE_PLIES: u32 = 60;

/// A legal move, and what the tables say of it.
struct RootMove {
    chosen: Packed,
    /// From -2 for a loss to 2 for a win.
    result: i32,
    /// The plies to the next capture or pawn move.
    distance: u32,
}

/// Open tablebases. A program can have one set at a time.
pub struct Tablebases(Files);

/// The moves that keep the root's result, and its score.
pub(crate) struct Advice {
    pub moves: Vec<Packed>,
    pub score: i32,
}

fn score_of(result: i32, ply: usize) -> i32 {
    result / 2 * (TABLE_WIN - ply as i32)
}

impl Tablebases {
    /// Opens the files in `folders`, which are joined as in `PATH`.
    pub fn open(folders: &str) -> Result<Self, &'static str> {
        let files = Files::open(folders)?;
        if files.most_pieces == 0 { Err("it holds no whole .rtbw file") } else { Ok(Self(files)) }
    }

    /// The pieces in the largest table, kings included.
    pub fn most_pieces(&self) -> u32 {
        self.0.most_pieces
    }

    #[inline]
    fn covers(&self, position: &Position) -> bool {
        let is_settled = |side| *position.board.castle_rights(side) == CastleRights::EMPTY;
        position.board.occupied().len() <= self.0.most_pieces
            && Color::ALL.map(is_settled) == [true; 2]
    }

    /// The score of a position just after a capture or a pawn move, if a table has it.
    #[inline]
    pub(crate) fn score(&self, position: &Position, ply: usize) -> Option<i32> {
        let is_known = position.board.halfmove_clock() == 0 && self.covers(position);
        is_known.then(|| self.0.result(position)).flatten().map(|result| score_of(result, ply))
    }

    /// The best of the `allowed` moves. The search chooses among all that win, since the quickest
    /// way to a capture is often a silly one, until time runs short or a position repeats.
    pub(crate) fn advise(&self, game: &Game, allowed: &[Packed]) -> Option<Advice> {
        let position = Some(&game.position).filter(|position| self.covers(position))?;
        let mut moves = self.0.moves(position);
        moves.retain(|it| allowed.contains(&it.chosen));
        let result = moves.iter().map(|it| it.result).max()?;
        moves.retain(|it| it.result == result);
        if result > 0 {
            let least = moves.iter().map(|it| it.distance).min()?;
            let spare = SAFE_PLIES.saturating_sub(position.board.halfmove_clock().into());
            let most = if game.has_repeated() { least } else { least.max(spare) };
            moves.retain(|it| it.distance <= most);
        }
        Some(Advice {
            moves: moves.iter().map(|it| it.chosen).collect(),
            score: score_of(result, 0),
        })
    }
}
