//! A whole `go`, as both profiles are given it.

use ferric_core::Color;
use ferric_uci_shared::Request;

use crate::clock::Clock;
use crate::printer::Printer;

pub(crate) struct Go {
    /// The limits that the 6502 reads too.
    pub(crate) request: Request,
    pub(crate) clock: Clock,
    pub(crate) infinite: bool,
    pub(crate) pondering: bool,
    /// `searchmoves` and the words after it, if it is there.
    listed: Vec<String>,
}

impl Go {
    /// Adds to `request` the `words` that the session has left to the host.
    pub(crate) fn read(request: Request, words: &[String], side: Color, overhead: u16) -> Self {
        let has = |keyword: &str| words.iter().any(|word| word == keyword);
        Self {
            request,
            clock: Clock::read(words, side, overhead),
            infinite: has("infinite"),
            pondering: has("ponder"),
            listed: words.iter().skip_while(|word| *word != "searchmoves").cloned().collect(),
        }
    }

    /// Whether it asks for a move to play, and not for analysis. Only then may the book answer.
    pub(crate) fn is_for_play(&self) -> bool {
        self.listed.is_empty() && !self.infinite && self.request.mate().is_none()
    }

    /// The legal moves among those that follow `searchmoves`. If there are none, all are searched.
    pub(crate) fn root_moves<M>(
        &self,
        mut read: impl FnMut(&str) -> Option<M>,
        out: &mut Printer,
    ) -> Vec<M> {
        let moves: Vec<_> = self.listed.iter().filter_map(|word| read(word)).collect();
        if !self.listed.is_empty() && moves.is_empty() {
            writeln!(out, "info string searchmoves names no legal move; searching all");
        }
        moves
    }
}
