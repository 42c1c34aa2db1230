//! What a level's moves cost, from the games that it played.
//!
//! Every game gives exact node counts. Some are replayed on the 6502, search for search, which
//! gives the price of a node and proves that the image plays those very moves.

use anyhow::{Result, ensure};
use cozy_chess::Color;
use ferric_machine::Description;
use serde::{Deserialize, Serialize};

use crate::book::Opening;
use crate::matches::{Game, Note, Pair, Search};
use crate::simulator::Simulator;
use crate::stats::round;

/// No move may take more than this many budgets.
const LONGEST_MOVE: u64 = 4;

/// Each machine's name, and the cycles a second that its video chip leaves to the program.
pub(super) fn machines() -> Vec<(&'static str, u64)> {
    let machines = Description::all().iter();
    machines.map(|machine| (&*machine.name, machine.clock.program_hertz.into())).collect()
}

/// The cost of a level's searched moves, up to move 50.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cost {
    /// Such moves in all of the level's games.
    pub moves: u64,
    /// Their mean node count.
    pub mean_nodes: u64,
    /// Their largest.
    pub max_nodes: u64,
    /// How many of them were replayed on the 6502.
    pub simulated_moves: u64,
    /// The level whose replayed moves gave the price: this one, or else the nearest below.
    pub priced_at_level: u8,
    /// Cycles over nodes, in those moves.
    pub cycles_per_node: u64,
    /// The mean node count times that price.
    pub mean_cycles: u64,
    /// The largest node count times that price, or the dearest replayed move if that is more.
    pub max_cycles: u64,
    /// Whether the mean is within the level's budget, and the largest within four times it.
    pub within_budget: bool,
    /// The mean in seconds.
    pub machines: Vec<MachineTime>,
}

/// A level's mean move on one machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MachineTime {
    /// The machine.
    pub name: String,
    /// Its clock, less the cycles that its video takes.
    pub cycles_per_second: u64,
    /// Seconds a move.
    pub seconds: f64,
}

/// The level at which a node was priced, and its cycles.
pub(super) type Price = (u8, f64);

pub(super) fn price(level: u8, pairs: &[&Pair]) -> Option<Price> {
    let costs = pairs.iter().flat_map(|pair| &pair.costs);
    let (nodes, cycles) = costs.fold((0, 0), |sum, cost| (sum.0 + cost.0, sum.1 + cost.1));
    (nodes > 0).then(|| (level, cycles as f64 / nodes as f64))
}

impl Cost {
    pub(super) fn new(
        pairs: &[&Pair],
        (priced_at_level, price): Price,
        budget: u64,
        machines: &[(&str, u64)],
    ) -> Result<Self> {
        let mut counts = Vec::new();
        for pair in pairs {
            for (game, colour) in pair.coloured_games() {
                game.each_search(&pair.opening, colour, |search| {
                    let Note(_, _, nodes) = search.note;
                    counts.extend((search.is_early() && nodes > 0).then_some(nodes));
                    Ok(())
                })?;
            }
        }
        let simulated: Vec<_> =
            pairs.iter().flat_map(|pair| &pair.costs).map(|cost| cost.1).collect();
        let mean_nodes = counts.iter().sum::<u64>() as f64 / counts.len().max(1) as f64;
        let max_nodes = counts.iter().copied().max().unwrap_or(0);
        let mean_cycles = (mean_nodes * price).round() as u64;
        let max_cycles =
            simulated.iter().copied().fold((max_nodes as f64 * price).round() as u64, u64::max);
        let time = |&(name, cycles_per_second): &(&str, u64)| {
            let seconds = round(mean_cycles as f64 / cycles_per_second as f64, 3);
            MachineTime { name: name.into(), cycles_per_second, seconds }
        };
        Ok(Self {
            moves: counts.len() as u64,
            mean_nodes: mean_nodes.round() as u64,
            max_nodes,
            simulated_moves: simulated.len() as u64,
            priced_at_level,
            cycles_per_node: price.round() as u64,
            mean_cycles,
            max_cycles,
            within_budget: mean_cycles <= budget && max_cycles <= LONGEST_MOVE * budget,
            machines: machines.iter().map(time).collect(),
        })
    }

    /// What the report says if it is not within the budget. An estimate is called one.
    pub(super) fn overrun(&self, level: u8, budget: u64) -> Option<String> {
        // The price was rounded by at most half a cycle.
        let estimate = self.max_nodes * self.cycles_per_node;
        let is_estimate = self.max_cycles.abs_diff(estimate) <= self.max_nodes.div_ceil(2);
        if self.within_budget {
            None
        } else if self.priced_at_level != level {
            Some(format!(
                "Level {level} may be over its budget, by the price of a node at level {}. The full \
                 ladder measures its own.",
                self.priced_at_level
            ))
        } else if self.mean_cycles <= budget && is_estimate {
            Some(format!(
                "Level {level}'s largest search may be over four budgets: at the mean price of a \
                 node it comes to {:.1}M cycles. A search of cheap nodes takes less.",
                self.max_cycles as f64 / 1e6
            ))
        } else {
            Some(format!("Level {level} went over its budget of cycles."))
        }
    }
}

/// Repeats Ferric's early searches of a pair on the 6502, and notes their costs in it.
pub(super) fn replay(image: &[u8], level: u8, seed: u16, pair: &mut Pair) -> Result<()> {
    let mut costs = Vec::new();
    for (game, colour) in pair.coloured_games() {
        costs.extend(simulate(image, level, seed, (&pair.opening, game, colour), u64::MAX)?);
    }
    pair.costs = costs;
    Ok(())
}

/// Nodes and cycles of `colour`'s early searches on the 6502, until `budget` cycles are spent.
pub(super) fn simulate(
    image: &[u8],
    level: u8,
    seed: u16,
    (opening, game, colour): (&Opening, &Game, Color),
    mut budget: u64,
) -> Result<Vec<(u64, u64)>> {
    let mut simulator = Simulator::start(image, &[("Level", level.into()), ("Seed", seed)])?;
    let mut costs = Vec::new();
    game.each_search(opening, colour, |search| {
        if !search.is_early() || budget == 0 {
            return Ok(());
        }
        let Search { referee, played, note: Note(score, _, nodes) } = search;
        let (answer, cycles) = simulator.search(referee.position(), "")?;
        ensure!(
            (answer.best_move.as_str(), answer.score, answer.nodes) == (played, score, nodes),
            "the 6502 image and the host engine differ at level {level}, seed {seed}, after \
             `position {}`: {} in {} nodes against {played} in {nodes}. Build both from the \
             same source; if they were, run the gate",
            referee.position(),
            answer.best_move,
            answer.nodes
        );
        budget = budget.saturating_sub(cycles);
        costs.extend((nodes > 0).then_some((nodes, cycles)));
        Ok(())
    })?;
    Ok(costs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overrun_that_is_only_estimated_is_not_told_as_a_fact() {
        let at_level = |level, mean_cycles, max_cycles| {
            let cost = Cost {
                moves: 9,
                mean_nodes: 10,
                max_nodes: 90,
                simulated_moves: 1,
                priced_at_level: 1,
                cycles_per_node: 50,
                mean_cycles,
                max_cycles,
                within_budget: false,
                machines: Vec::new(),
            };
            cost.overrun(level, 1000).unwrap()
        };
        assert!(at_level(2, 1001, 4510).contains("may be"));
        let overrun = |mean_cycles, max_cycles| at_level(1, mean_cycles, max_cycles);
        assert!(overrun(500, 4510).contains("may be"));
        assert!(
            overrun(500, 6000).contains("went over") && overrun(1001, 4510).contains("went over")
        );
    }
}
