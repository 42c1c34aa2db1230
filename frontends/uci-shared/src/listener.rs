//! What a session reads and does not keep.

use ferric_core::{Engine, Move};

/// Hears it, for a host that can do more than the 6502. `()` hears nothing, and costs no code.
pub trait Listener {
    /// The `Seed` option was set.
    fn seed(&mut self, _seed: u16) {}

    /// The `OwnBook` option was set.
    #[doc(hidden)]
    fn own_book(&mut self, _is_on: bool) {}

    /// A game begins at the engine's position.
    fn game_begins(&mut self, _engine: &Engine) {}

    /// A legal move was played in that game.
    fn game_move(&mut self, _played: Move) {}

    /// A word of `go` that is no part of the [`Request`](crate::Request), such as a clock's.
    fn go_word(&mut self, _word: &[u8]) {}
}

impl Listener for () {}
