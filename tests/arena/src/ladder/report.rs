//! The ladder's report. It depends on no path, time, core count or host program's hash.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Cost, EngineRecord, Scale, StockfishRecord};
use crate::matches::{BookRecord, Tally};

/// How much of the ladder was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Length {
    /// Every level and rung, with few games.
    Short,
    /// Every level and rung, 512 games each.
    Full,
    /// A selection.
    Custom,
}

/// The word that stands for it in JSON.
impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How strong each level is, and what its moves cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// Of this format.
    pub version: u32,
    /// How much was played.
    pub length: Length,
    /// Whether these are the figures that a release publishes: in full, against the pin.
    pub published: bool,
    /// Sentences that must be shown with the figures.
    pub notes: Vec<String>,
    /// The engine that was measured.
    pub engine: EngineRecord,
    /// Its opponent.
    pub stockfish: StockfishRecord,
    /// The openings.
    pub book: BookRecord,
    /// The checks that came first.
    pub self_play: Vec<SelfPlay>,
    /// The levels, rising.
    pub levels: Vec<Level>,
    /// What the levels' ratings rest on. `None` if no level has one.
    #[serde(default)]
    #[doc(hidden)]
    pub scale: Option<Scale>,
    /// Of the games, as PGN. Reports of 0.1.0 have none.
    #[serde(default)]
    pub(crate) games_sha256: Option<String>,
}

/// A configuration that played itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SelfPlay {
    /// The configuration.
    pub engine: String,
    /// How many games it played.
    pub games: u64,
    /// Whether each pair's games were alike. A ladder stops if they are not.
    pub identical: bool,
}

/// One level's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Level {
    /// 1 to 8.
    pub level: u8,
    /// On the anchor's scale. `None` if no chain of games leads from this level to the anchor.
    #[serde(default)]
    pub rating: Option<i32>,
    /// Half the width of that rating's 95% interval.
    #[serde(default)]
    pub rating_err: Option<u32>,
    /// The most that its mean move may cost.
    pub budget_cycles: u64,
    /// What its moves did cost. `None` when no game was replayed on the 6502.
    pub cost: Option<Cost>,
    /// Its matches, the weakest opponent first.
    pub rungs: Vec<Rung>,
}

/// A level's match against Stockfish at a fixed node count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rung {
    /// Stockfish's nodes a move.
    pub stockfish_nodes: u64,
    /// From Ferric's side. In JSON its keys stand beside the others.
    #[serde(flatten)]
    pub tally: Tally,
    /// Elo and its interval, ready to print.
    pub elo_text: String,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} against {}\n", self.engine.name, self.stockfish.name)?;
        writeln!(
            f,
            "Level  Cycles a move  Stockfish nodes  Games  W-L-D        Elo, 95% interval"
        )?;
        for Level { level, cost, rungs, .. } in &self.levels {
            let cycles = cost
                .as_ref()
                .map_or("-".into(), |cost| format!("{:.2}M", cost.mean_cycles as f64 / 1e6));
            for Rung { stockfish_nodes, tally, elo_text } in rungs {
                let results = format!("{}-{}-{}", tally.wins, tally.losses, tally.draws);
                writeln!(
                    f,
                    "{level:>5}  {cycles:>13}  {stockfish_nodes:>15}  {:>5}  {results:<11}  \
                     {elo_text}",
                    tally.games
                )?;
            }
        }
        writeln!(f)?;
        for Level { level, cost, .. } in &self.levels {
            let Some(cost) = cost else { continue };
            let times = cost
                .machines
                .iter()
                .map(|machine| format!("{:.2} s on {}", machine.seconds, machine.name));
            let times = times.collect::<Vec<_>>().join(", ");
            writeln!(
                f,
                "Level {level}: {} nodes of {} cycles; {times}",
                cost.mean_nodes, cost.cycles_per_node
            )?;
        }
        if let Some(scale) = &self.scale {
            writeln!(f, "\nRatings on the scale of {}, with 95% intervals:", scale.name)?;
        }
        for Level { level, rating, rating_err, .. } in &self.levels {
            if let Some((rating, error)) = rating.zip(*rating_err) {
                writeln!(f, "Level {level}: {rating} ± {error}")?;
            }
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))
    }
}
