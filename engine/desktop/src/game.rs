//! A position, with as much of its history as repetition needs.

use alloc::vec::Vec;

use cozy_chess::{Board, IllegalMoveError, Move};

use crate::position::{Packed, Position};

/// A game in progress.
#[derive(Clone)]
pub struct Game {
    pub(crate) position: Position,
    /// The keys of the positions since the last capture or pawn move, before this one.
    pub(crate) earlier: Vec<u64>,
}

impl Game {
    /// A game that starts from `board`.
    pub fn new(board: Board) -> Self {
        Self { position: Position::new(board), earlier: Vec::new() }
    }

    /// The position now.
    pub fn board(&self) -> &Board {
        &self.position.board
    }

    /// Whether a position has come twice since the last capture or pawn move.
    pub(crate) fn has_repeated(&self) -> bool {
        let keys = [&self.earlier[..], &[self.position.key]].concat();
        (1..keys.len()).any(|at| keys[..at].contains(&keys[at]))
    }

    /// Plays a move, if it is legal. As in cozy-chess, a king castles by taking its own rook.
    pub fn play(&mut self, chosen: Move) -> Result<(), IllegalMoveError> {
        if !self.board().is_legal(chosen) {
            return Err(IllegalMoveError);
        }
        self.earlier.push(self.position.key);
        self.position = self.position.after(Packed::new(chosen));
        if self.board().halfmove_clock() == 0 {
            self.earlier.clear();
        }
        Ok(())
    }
}
