//! From a ladder's games to its figures. A run and a check of its games both end here.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::{
    Anchor, Cost, EngineRecord, Length, Level, Outcome, Report, Rung, SelfPlay, StockfishRecord,
    VERSION, cost, plan, player_names,
};
use crate::files;
use crate::matches::{BookRecord, Pair, Tally};

/// All that a report is a function of, beside the anchor and the machines' clocks.
pub(super) struct Ladder<'a> {
    pub length: Length,
    pub engine: EngineRecord,
    pub stockfish: StockfishRecord,
    pub book: BookRecord,
    pub self_play: Vec<SelfPlay>,
    /// By level and Stockfish's nodes.
    pub rungs: BTreeMap<(u8, u64), Vec<&'a Pair>>,
}

impl Ladder<'_> {
    pub fn outcome(self, anchor: Option<&Anchor>, machines: &[(&str, u64)]) -> Result<Outcome> {
        let mut pgn = String::new();
        let mut played = BTreeMap::<u8, (Vec<Rung>, Vec<&Pair>)>::new();
        for (&(level, nodes), pairs) in &self.rungs {
            let [first, second] = player_names(&self.engine, level, &self.stockfish, nodes);
            for (index, pair) in pairs.iter().enumerate() {
                pair.write_pgn(&mut pgn, "Ferric ladder", index, [&first, &second])?;
            }
            let tally = Tally::new(pairs, [&first, &second])?;
            let (rungs, all_pairs) = played.entry(level).or_default();
            rungs.push(Rung { stockfish_nodes: nodes, elo_text: tally.estimate.elo_text(), tally });
            all_pairs.extend(pairs);
        }
        let (mut levels, mut price) = (Vec::new(), None);
        for (level, (rungs, pairs)) in played {
            let budget_cycles = plan::budget_cycles(level).context("there is no such level")?;
            price = cost::price(level, &pairs).or(price);
            let cost = price.map(|price| Cost::new(&pairs, price, budget_cycles, machines));
            let cost = cost.transpose()?;
            levels.push(Level {
                level,
                rating: None,
                rating_err: None,
                budget_cycles,
                cost,
                rungs,
            });
        }
        // The anchor's games were against the pinned Stockfish, and say nothing of another.
        let anchor = anchor.filter(|_| self.stockfish.pinned);
        let scale = anchor.and_then(|anchor| anchor.rate(&mut levels));
        let notes = self.notes(&levels);
        let Self { length, engine, stockfish, book, self_play, .. } = self;
        let report = Report {
            version: VERSION,
            length,
            published: length == Length::Full && stockfish.pinned,
            notes,
            engine,
            stockfish,
            book,
            self_play,
            levels,
            scale,
            games_sha256: Some(files::sha256(&pgn)),
        };
        Ok(Outcome { report, pgn })
    }

    fn notes(&self, levels: &[Level]) -> Vec<String> {
        let mut notes = match self.length {
            Length::Short => vec![
                "This is the short ladder: few games, and wide intervals. A release plays the \
                 full one."
                    .into(),
            ],
            Length::Custom => vec!["This is a selection from the ladder, not the whole.".into()],
            Length::Full => Vec::new(),
        };
        if !self.stockfish.pinned {
            notes.push(format!(
                "These figures are not the published ones: the opponent, {}, does not have the \
                 bench count of Stockfish 15.1.",
                self.stockfish.name
            ));
        }
        for Level { level, budget_cycles, cost, rungs, .. } in levels {
            notes.extend(cost.as_ref().and_then(|cost| cost.overrun(*level, *budget_cycles)));
            let faults = rungs.iter().flat_map(|rung| &rung.tally.faults);
            notes.extend(faults.map(|fault| format!("{fault}.")));
        }
        notes
    }
}
