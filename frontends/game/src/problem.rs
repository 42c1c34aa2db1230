//! Solving for a mate.

use ferric_core::Limits;

use crate::text::Text;
use crate::{Game, Platform};

/// The longest mate that the menu offers.
pub(crate) const MOST_MOVES: u8 = 6;

impl<P: Platform> Game<P> {
    /// Looks for a mate within `moves`, and picks up the piece that starts it. A key stops the search.
    #[cfg_attr(target_arch = "avr", unsafe(link_section = "cold.commands"), inline(never))]
    pub(crate) fn solve(&mut self, moves: u8) {
        self.table.begin_search();
        let limits = Limits::nodes(P::SOLVER_NODES);
        let solution = self.engine.solve(moves, limits, &mut self.table);
        self.table.problem = solution.none_within;
        if let Some(mate) = solution.mate {
            self.table.problem += 1;
            mate.best.into_iter().for_each(|key| self.table.search.note_best(key));
            self.hint();
            self.table.say(Text::MATE_IN);
        } else {
            self.table.say(if self.table.problem == 0 { Text::NONE } else { Text::NO_MATE_IN });
        }
        self.table.search.depth = 0;
        self.table.panel_is_stale = true;
    }
}
