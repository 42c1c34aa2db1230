//! `go mate`.

use ferric_core::{Engine, Limits, Observer, Report};

use crate::output::Print;
use crate::{Output, Request};

/// The nodes in which a move is chosen once it is proved that there is no mate.
const AFTER_NO_MATE: u32 = 500;

impl Request {
    /// Solves the problem that `go mate` has set. Gives what to answer, and the moves within which
    /// there is no mate, or 0 if one is found.
    #[doc(hidden)]
    pub fn solve(self, engine: &mut Engine, observer: &mut impl Observer) -> Option<(Report, u8)> {
        let moves = self.mate()?;
        let solution = engine.solve(moves, self.without_level().limits(), observer);
        if let Some(mate) = solution.mate {
            mate.best.inspect(|&key| observer.line_move(key));
            observer.iteration(&mate);
            return Some((mate, 0));
        }
        let is_free = solution.none_within == moves && self.nodes().is_none();
        let mut report =
            engine.search(Limits::nodes(if is_free { AFTER_NO_MATE } else { 1 }), observer);
        report.nodes = if is_free { report.nodes + solution.nodes } else { solution.nodes };
        Some((report, solution.none_within))
    }
}

/// Says that there is no mate in `moves` or fewer, unless that is 0.
#[doc(hidden)]
pub fn deny_mate(out: &mut impl Output, moves: u8) {
    if moves != 0 {
        out.text("info string no mate in ");
        out.number(moves.into());
        out.byte(b'\n');
    }
}
