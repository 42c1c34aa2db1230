//! A whole `go`, as both profiles are given it.

use ferric_core::{Engine, Move};
use ferric_uci_shared::Request;

use crate::clock::Clock;
use crate::printer::Printer;

pub(crate) struct Go {
    /// The limits that the 6502 reads too.
    pub(crate) request: Request,
    pub(crate) clock: Clock,
    pub(crate) infinite: bool,
    pub(crate) pondering: bool,
    /// The legal moves among those that follow `searchmoves`. If there are none, all are searched.
    pub(crate) root_moves: Vec<Move>,
}

impl Go {
    /// Adds to `request` the `words` that the session has left to the host.
    pub(crate) fn read(
        request: Request,
        words: &[String],
        engine: &mut Engine,
        overhead: u16,
        out: &mut Printer,
    ) -> Self {
        let has = |keyword: &str| words.iter().any(|word| word == keyword);
        let listed = words.iter().skip_while(|word| *word != "searchmoves");
        let root_moves: Vec<_> =
            listed.filter_map(|word| engine.parse_move(word.as_bytes()).ok()).collect();
        if has("searchmoves") && root_moves.is_empty() {
            writeln!(out, "info string searchmoves names no legal move; searching all");
        }
        Self {
            request,
            clock: Clock::read(words, engine.side_to_move(), overhead),
            infinite: has("infinite"),
            pondering: has("ponder"),
            root_moves,
        }
    }
}
