//! What the host keeps of the lines that the shared session reads.

use ferric_core::{Engine, Move};
use ferric_uci_shared::Listener;

#[derive(Default)]
pub(crate) struct Heard {
    /// The `Seed` option.
    pub(crate) seed: u16,
    /// The `OwnBook` option.
    pub(crate) own_book: bool,
    /// The game's first position and all its moves. The session keeps too little of its history
    /// for the desktop profile.
    pub(crate) first_fen: String,
    pub(crate) moves: Vec<Move>,
    /// The words of this line's `go` that only a host can obey, in lower case.
    pub(crate) go_words: Vec<String>,
}

impl Listener for Heard {
    fn seed(&mut self, seed: u16) {
        self.seed = seed;
    }

    fn own_book(&mut self, is_on: bool) {
        self.own_book = is_on;
    }

    fn game_begins(&mut self, engine: &Engine) {
        self.first_fen = ferric_pgn::fen(engine);
        self.moves.clear();
    }

    fn game_move(&mut self, played: Move) {
        self.moves.push(played);
    }

    fn go_word(&mut self, word: &[u8]) {
        self.go_words.push(String::from_utf8_lossy(word).to_ascii_lowercase());
    }
}
