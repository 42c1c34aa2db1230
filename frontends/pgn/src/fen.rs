//! Writing a position.

use alloc::string::String;

use ferric_core::Engine;

pub(crate) const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The engine's position as a FEN.
pub fn fen(engine: &Engine) -> String {
    let mut fen = String::new();
    engine.write_fen(|byte| fen.push(byte.into()));
    fen
}
