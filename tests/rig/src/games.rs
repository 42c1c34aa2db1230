//! Seeded games, kept by rules that share no code with the engine.

use anyhow::{Context, Result, ensure};
use cozy_chess::util::display_uci_move;
use cozy_chess::{Board, Move};
pub use ferric_referee::Ending;
use ferric_referee::{Referee, position_key};

use crate::{Answer, Dialogue};

/// Whether two boards are one position by the rules, which ignore an en passant square where no
/// capture is legal. `Board::same_position` mistakes any piece beside the pawn for a capturer.
pub fn same_position(one: &Board, other: &Board) -> bool {
    position_key(one) == position_key(other)
}

/// A start position and the moves since.
#[derive(Clone)]
pub struct Game {
    referee: Referee,
    moves: Vec<String>,
}

impl Default for Game {
    fn default() -> Self {
        Self { referee: Referee::at(Board::default(), None), moves: Vec::new() }
    }
}

impl Game {
    /// A game that begins at `fen`.
    pub fn from_fen(fen: &str) -> Result<Self> {
        let board = Board::from_fen(fen, false).with_context(|| fen.to_owned())?;
        Ok(Self { referee: Referee::at(board, Some(fen)), moves: Vec::new() })
    }

    /// A game of `plies` random moves that is not over.
    pub fn random(plies: u32, random: &mut fastrand::Rng) -> Self {
        let mut game = Self::default();
        while game.moves.len() < plies as usize {
            game.play_at_random(random);
            if game.ending().is_some() {
                game = Self::default();
            }
        }
        game
    }

    /// The position now.
    pub fn board(&self) -> &Board {
        self.referee.board()
    }

    /// The moves played, in UCI's notation.
    pub fn moves(&self) -> &[String] {
        &self.moves
    }

    /// The moves that can be played, in UCI's notation, sorted.
    pub fn legal_moves(&self) -> Vec<String> {
        let text = |legal| display_uci_move(self.board(), legal).to_string();
        let mut moves: Vec<_> = self.generate().into_iter().map(text).collect();
        moves.sort();
        moves
    }

    /// Plays a move in UCI's notation.
    pub fn play(&mut self, text: &str) -> Result<()> {
        let legal = self.referee.read_uci(text);
        self.push(legal.with_context(|| format!("{text} is illegal after `{}`", self.command()))?);
        Ok(())
    }

    /// Plays any move, if there is one.
    pub fn play_at_random(&mut self, random: &mut fastrand::Rng) {
        let moves = self.generate();
        if !moves.is_empty() {
            self.push(moves[random.u32(..moves.len() as u32) as usize]);
        }
    }

    /// Has `engine` search under `limits`, and plays its move.
    pub fn play_engine(&mut self, engine: &mut dyn Dialogue, limits: &str) -> Result<Answer> {
        engine.tell(&self.command())?;
        let answer = engine.go(limits).with_context(|| self.command())?;
        ensure!(answer.best_move != "0000", "no move was found after `{}`", self.command());
        self.play(&answer.best_move)?;
        Ok(answer)
    }

    /// The `position` line that sets this game up.
    pub fn command(&self) -> String {
        format!("position {}", self.referee.position())
    }

    /// Why the game is over, if it is. Draws that could be claimed count.
    pub fn ending(&self) -> Option<Ending> {
        self.referee.ending()
    }

    fn generate(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.board().generate_moves(|group| {
            moves.extend(group);
            false
        });
        moves
    }

    fn push(&mut self, legal: Move) {
        self.moves.push(display_uci_move(self.board(), legal).to_string());
        self.referee.play(legal);
    }
}
