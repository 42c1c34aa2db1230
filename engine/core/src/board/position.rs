//! A position for callers that need the rules and no search.

use core::fmt::{self, Write};

use super::error::{MoveError, PositionError};
use super::rules::Outcome;
use super::state::State;
use super::types::{Color, Move, Piece, Setup, Square};

/// A legal position, with as much of the game before it as repetition needs.
///
/// No call can make it illegal. It takes 2 KB, and `Display` writes its FEN.
///
/// ```
/// let mut position = ferric_core::Position::start();
/// position.play(position.parse_move(b"e2e4")?)?;
/// assert_eq!(position.legal_moves().count(), 20);
/// # Ok::<(), ferric_core::MoveError>(())
/// ```
// Testing a move writes to the state, so the methods that only ask work on a copy.
#[derive(Clone)]
pub struct Position(State);

impl Position {
    /// The position in which a game starts.
    pub fn start() -> Self {
        let mut state = State::new();
        state.lay_out_start();
        state.begin().expect("the start position is legal");
        Self(state)
    }

    /// Reads a FEN, whose last two fields may be missing.
    pub fn from_fen(fen: &[u8]) -> Result<Self, PositionError> {
        let mut state = State::new();
        state.lay_out_fen(fen)?;
        state.begin()?;
        Ok(Self(state))
    }

    /// A copy of an engine's state, whose board may have been edited.
    pub(crate) fn copy_of(original: &State) -> Result<Self, PositionError> {
        let mut state = original.clone();
        state.lay_out(original.setup());
        state.accept()?;
        state.recount_key();
        if state.key() != original.key() {
            state.begin()?;
        }
        Ok(Self(state))
    }

    /// The piece on `square`.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.0.piece_at(square)
    }

    /// Whose turn it is.
    pub fn side_to_move(&self) -> Color {
        self.0.side_to_move()
    }

    /// All of the position but its pieces.
    pub fn setup(&self) -> Setup {
        self.0.setup()
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self) -> bool {
        self.0.in_check()
    }

    /// The legal moves.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> + use<> {
        let mut state = self.0.clone();
        (0..state.legal_moves()).map(move |index| state.legal_move(index))
    }

    /// Reads a legal move in UCI's notation. A king that takes its own rook castles.
    pub fn parse_move(&self, text: &[u8]) -> Result<Move, MoveError> {
        self.0.clone().parse_move(text)
    }

    /// Plays a move if it is legal. A draw by rule does not stop the game from going on.
    pub fn play(&mut self, chosen: Move) -> Result<(), MoveError> {
        self.0.check_move(chosen)?;
        self.0.advance();
        Ok(())
    }

    /// Why the game is over, if it is. Mate comes before any draw.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.clone().outcome()
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut result = Ok(());
        self.0.write_fen(|byte| result = result.and_then(|()| formatter.write_char(byte.into())));
        result
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Position({self})")
    }
}
