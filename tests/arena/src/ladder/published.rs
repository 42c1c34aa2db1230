//! A ladder as it was published: its games, read back and held against every figure of its report.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::figures::Ladder;
use super::{Anchor, Report, VERSION, player_names};
use crate::book::Book;
use crate::matches::{BookRecord, Pair};
use crate::pgn::{Reader, Record};

pub(crate) struct Published {
    pub(super) report: Report,
    pub(super) book: Book,
    pub(super) rungs: Vec<PlayedRung>,
}

pub(super) struct PlayedRung {
    pub level: u8,
    pub nodes: u64,
    pub pairs: Vec<Pair>,
    /// The same games as they were read, two to a pair.
    pub records: Vec<Record>,
}

impl Published {
    /// Each file is a name and a text. Fails unless the games give every figure of the report.
    pub fn read(
        [report_name, report_text]: [&str; 2],
        [name, pgn]: [&str; 2],
        anchor: Option<&Anchor>,
    ) -> Result<Self> {
        let report: Report = serde_json::from_str(report_text)
            .with_context(|| format!("{report_name} is not a ladder's report"))?;
        let book = Book::ladder();
        ensure!(
            report.version == VERSION && report.book.sha256 == book.sha256(),
            "{report_name} comes from another version of the ladder; use that version's tools"
        );
        let mismatch = format!("the games in {name} do not add up to the figures in {report_name}");
        let mut rest = Reader::new(name, pgn).keeping_comments().collect::<Result<Vec<_>>>()?;
        let mut rungs = Vec::new();
        for level in &report.levels {
            for nodes in level.rungs.iter().map(|rung| rung.stockfish_nodes) {
                let [ferric, stockfish] =
                    player_names(&report.engine, level.level, &report.stockfish, nodes);
                let is_ours = |game: &mut Record| {
                    game.half_points(&ferric).and(game.half_points(&stockfish)).is_some()
                };
                let mut records: Vec<_> = rest.extract_if(.., is_ours).collect();
                let (paired, odd) = records.as_chunks();
                ensure!(
                    odd.is_empty() && (1..=book.openings.len()).contains(&paired.len()),
                    "{mismatch}: {ferric} against {stockfish} has {} games",
                    records.len()
                );
                let read = |(two, opening)| Pair::read(name, two, opening, [&ferric, &stockfish]);
                let pairs = paired.iter().zip(&book.openings).map(read).collect::<Result<_>>()?;
                records.iter_mut().for_each(|record| record.comments = Vec::new());
                rungs.push(PlayedRung { level: level.level, nodes, pairs, records });
            }
        }
        if let Some(stray) = rest.first() {
            bail!("{name}:{}: this game is of no rung in {report_name}", stray.line);
        }
        let published = Self { report, book, rungs };
        let recomputed = serde_json::to_string(&published.recompute(anchor)?)?;
        let [theirs, ours] = [report_text, &recomputed].map(serde_json::from_str::<Value>);
        match first_difference("", &theirs?, &ours?) {
            Some(difference) => bail!("{mismatch}: {difference}"),
            None => Ok(published),
        }
    }

    /// Whether the games give the 6502's cycles, which those of 0.1.0 do not.
    pub fn has_cycles(&self) -> bool {
        self.report.games_sha256.is_some()
    }

    fn recompute(&self, anchor: Option<&Anchor>) -> Result<Report> {
        let theirs = &self.report;
        let rungs = self.rungs.iter();
        let ladder = Ladder {
            length: theirs.length,
            engine: theirs.engine.clone(),
            stockfish: theirs.stockfish.clone(),
            book: BookRecord::new(&self.book),
            self_play: theirs.self_play.clone(),
            rungs: rungs
                .map(|rung| ((rung.level, rung.nodes), rung.pairs.iter().collect()))
                .collect(),
        };
        // A machine's clock is a given, and not a result.
        let priced = theirs.levels.iter().find_map(|level| level.cost.as_ref());
        let machines = priced.iter().flat_map(|cost| &cost.machines);
        let machines: Vec<_> =
            machines.map(|machine| (&*machine.name, machine.cycles_per_second)).collect();
        let mut ours = ladder.outcome(anchor, &machines)?.report;
        if !self.has_cycles() {
            ours.notes.clone_from(&theirs.notes);
            for (ours, theirs) in ours.levels.iter_mut().zip(&theirs.levels) {
                ours.cost.clone_from(&theirs.cost);
            }
        }
        Ok(ours)
    }

    /// Keeps the rungs that match.
    pub fn select(&mut self, level: Option<u8>, nodes: Option<u64>) -> Result<()> {
        self.rungs.retain(|rung| {
            level.is_none_or(|level| level == rung.level)
                && nodes.is_none_or(|nodes| nodes == rung.nodes)
        });
        ensure!(!self.rungs.is_empty(), "the report has no such rung");
        Ok(())
    }
}

/// The first figure of `theirs` that `ours` does not have. An older report may have fewer keys.
fn first_difference(path: &str, theirs: &Value, ours: &Value) -> Option<String> {
    match (theirs, ours) {
        (Value::Object(theirs), Value::Object(_)) => {
            let mut keys: Vec<_> = theirs.keys().collect();
            // A hash says least about what went wrong, and a rating follows from the rest.
            keys.sort_by_key(|key| {
                ["rating", "scale", "games_sha"].map(|last| key.starts_with(last))
            });
            keys.into_iter().find_map(|key| {
                first_difference(&format!("{path}.{key}"), &theirs[key], &ours[key])
            })
        }
        (Value::Array(theirs), Value::Array(ours)) if theirs.len() == ours.len() => {
            let mut items = theirs.iter().zip(ours).enumerate();
            items.find_map(|(index, (a, b))| first_difference(&format!("{path}[{index}]"), a, b))
        }
        (Value::Number(a), Value::Number(b)) if a.as_f64() == b.as_f64() => None,
        _ if theirs == ours => None,
        _ => {
            let (theirs, ours) = (theirs.to_string(), ours.to_string());
            Some(format!("{path} is {theirs:.80}, and the games give {ours:.80}"))
        }
    }
}
