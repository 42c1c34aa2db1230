//! The engine's own position: setting it up, asking about it, and playing on.

use crate::board::types::Side;
use crate::{
    Color, Engine, Move, MoveError, Outcome, Piece, Position, PositionError, Setup, Square,
};

impl Engine {
    /// Sets the position in which a game starts.
    #[inline(never)]
    pub fn set_start_position(&mut self) {
        self.position.lay_out_start();
        let accepted = self.begin_game();
        debug_assert!(accepted.is_ok());
        self.book.begin_at_start(self.key());
    }

    /// Sets the position from a FEN, whose last two fields may be missing.
    ///
    /// After an error the engine holds the start position.
    pub fn set_fen(&mut self, fen: &[u8]) -> Result<(), PositionError> {
        let result = self.position.lay_out_fen(fen).and_then(|()| self.begin_game());
        if result.is_err() {
            self.set_start_position();
        }
        result
    }

    /// Empties the board. See [`Engine::put`] for what may follow.
    pub fn clear_board(&mut self) {
        self.position.board.clear();
    }

    /// Puts a piece on `square`, or empties it.
    ///
    /// Until [`Engine::finish_setup`] accepts the result, or another position is set, the board
    /// may only be edited and looked at.
    pub fn put(&mut self, square: Square, piece: Option<Piece>) {
        self.position.board[square] = piece.unwrap_or(Piece::NONE);
    }

    /// The castling rights that the pieces on the board allow.
    pub fn possible_castling(&self) -> u8 {
        self.position.possible_castling()
    }

    /// Starts a game from the pieces on the board. After an error they stay there, to be edited.
    #[inline(always)]
    pub fn finish_setup(&mut self, setup: Setup) -> Result<(), PositionError> {
        self.position.lay_out(setup);
        self.begin_game()
    }

    #[inline(never)]
    fn begin_game(&mut self) -> Result<(), PositionError> {
        self.position.begin()?;
        self.book.begin(self.key());
        Ok(())
    }

    /// A copy of the position. It fails only while the board is being edited.
    pub fn position(&self) -> Result<Position, PositionError> {
        Position::copy_of(&self.position)
    }

    /// The state of the position besides its pieces.
    pub fn setup(&self) -> Setup {
        self.position.setup()
    }

    /// Writes the position as a FEN, a byte at a time.
    pub fn write_fen(&self, write: impl FnMut(u8)) {
        self.position.write_fen(write);
    }

    /// The piece on `square`.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.position.piece_at(square)
    }

    /// Whose turn it is.
    pub fn side_to_move(&self) -> Color {
        self.position.side_to_move()
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self) -> bool {
        !self.position.checker[0].is_marker()
    }

    /// Where a king stands.
    pub fn king(&self, color: Color) -> Square {
        self.position.king(Side::of(color))
    }

    /// A hash of the pieces, the side to move, the castling rights and a legal en passant square.
    #[inline(never)]
    pub fn key(&self) -> [u8; 3] {
        self.position.key()
    }

    /// Whether a piece of `by` attacks `square`, pinned or not.
    pub fn is_attacked(&self, square: Square, by: Color) -> bool {
        self.position.is_attacked(square, Side::of(by))
    }

    /// Whether there is a piece on `from` that attacks `to`, pinned or not.
    pub fn attacks(&self, from: Square, to: Square) -> bool {
        self.position.attacks(from, to)
    }

    /// Lists the legal moves for [`Engine::legal_move`], and returns their number.
    pub fn legal_moves(&mut self) -> u8 {
        self.position.legal_moves()
    }

    /// A move of the last [`Engine::legal_moves`]. The list lasts until the next `&mut` call.
    pub fn legal_move(&self, index: u8) -> Move {
        self.position.legal_move(index)
    }

    /// Whether a move is legal.
    pub fn is_legal(&mut self, candidate: Move) -> bool {
        self.position.check_move(candidate).is_ok()
    }

    /// Reads a legal move in UCI's notation. A king that takes its own rook castles.
    pub fn parse_move(&mut self, text: &[u8]) -> Result<Move, MoveError> {
        self.position.parse_move(text)
    }

    /// Plays a move if it is legal. A draw by rule does not stop the game from going on.
    pub fn play(&mut self, chosen: Move) -> Result<(), MoveError> {
        self.position.check_move(chosen)?;
        self.book.follow(chosen.from(), chosen.to(), self.position.board[chosen.to()]);
        self.position.advance();
        Ok(())
    }

    /// Why the game is over, if it is. Mate comes before any draw.
    pub fn outcome(&mut self) -> Option<Outcome> {
        self.position.outcome()
    }

    /// The number of lines of `depth` plies. A depth over
    /// [`MAX_PERFT_DEPTH`](crate::MAX_PERFT_DEPTH) gives 0.
    pub fn perft(&mut self, depth: u8) -> u64 {
        self.position.perft(depth)
    }

    /// The number of lines of `depth` plies that start with `first`; 0 if that is not legal.
    pub fn perft_after(&mut self, first: Move, depth: u8) -> u64 {
        self.position.perft_after(first, depth)
    }
}
