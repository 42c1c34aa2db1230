//! Matches between two UCI engines, in pairs of games that share an opening.

mod game;
mod journal;
mod pair;
mod player;
mod prefix;
mod runner;
mod tally;
mod verdict;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

pub(crate) use game::{Pairing, Seats};
pub(crate) use journal::{Journal, Run};
pub(crate) use pair::{Game, Note, Pair, Search};
pub(crate) use player::{Identity, Limit, Player};
pub(crate) use runner::{Runner, Section, pool, workers};
pub use runner::{Schedule, Shard};
pub use tally::{Conversion, Fault, FaultKind, Tally};

use crate::book::Book;
use crate::stats::{Decision, Sprt, round};

/// The version of the match report's format.
const VERSION: u32 = 1;

/// A book as a report records it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BookRecord {
    /// How many different openings it holds.
    pub openings: usize,
    /// A hash of those openings, whatever the file's format.
    pub sha256: String,
}

impl BookRecord {
    pub(crate) fn new(book: &Book) -> Self {
        Self { openings: book.openings.len(), sha256: book.sha256() }
    }
}

/// Everything that decides a match's games. Workers, shards and paths do not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub a: Identity,
    pub b: Identity,
    pub book: BookRecord,
    /// The cap, when there is a sequential test.
    pub pairs_planned: usize,
    pub restart: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adjudicate: bool,
    pub sprt: Option<Sprt>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    version: u32,
    #[serde(flatten)]
    pub setup: Setup,
    #[serde(flatten)]
    pub tally: Tally,
    /// Pairs that were played and left out, since a game of theirs had been played before.
    pub repeated_pairs: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llr: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// Against an earlier run's PGN.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games_differing: Option<usize>,
}

/// A finished match.
pub(crate) struct Outcome {
    pub report: Report,
    journal: Journal,
}

impl Outcome {
    pub fn pgn(&self) -> Result<String> {
        let Setup { a, b, pairs_planned, sprt, .. } = &self.report.setup;
        let mut pgn = String::new();
        for (index, pair) in self.journal.pairs(0, *pairs_planned, *sprt)?.iter().enumerate() {
            pair.write_pgn(&mut pgn, "Ferric match", index, [&a.name, &b.name])?;
        }
        Ok(pgn)
    }
}

/// Plays this shard's part of a match. Only an unsharded match has an outcome.
pub(crate) fn play(
    pairing: &Pairing,
    book: &Book,
    pairs: usize,
    sprt: Option<Sprt>,
    schedule: &Schedule,
) -> Result<Option<Outcome>> {
    let section = Section { sprt, ..Section::new("match", pairing, book, pairs)? };
    ensure!(
        sprt.is_none() || schedule.shard.is_none(),
        "a sequential test cannot be sharded; shard a fixed number of pairs instead"
    );
    let [mut a, mut b] = [pairing.players[0].identify()?, pairing.players[1].identify()?];
    if a.name == b.name {
        a.name += " (a)";
        b.name += " (b)";
    }
    let book = BookRecord::new(book);
    let &Pairing { restart, adjudicate, .. } = pairing;
    let setup = Setup { a, b, book, pairs_planned: pairs, restart, adjudicate, sprt };
    let mut runner = Runner::new(Run::new("match", &setup)?, schedule)?;
    runner.play(0, &section)?;
    let journal = runner.finish()?;
    schedule.shard.is_none().then(|| setup.outcome(journal)).transpose()
}

impl Setup {
    pub fn outcome(self, journal: Journal) -> Result<Outcome> {
        let pairs = journal.pairs(0, self.pairs_planned, self.sprt)?;
        let repeated_pairs = journal.whole(0, self.pairs_planned, self.sprt)?.length - pairs.len();
        let tally = Tally::new(&pairs, [&self.a.name, &self.b.name])?;
        let llr = self.sprt.map(|sprt| sprt.llr(tally.penta));
        let decision = self.sprt.zip(llr).map(|(sprt, llr)| sprt.decide(llr));
        let llr = llr.map(|llr| round(llr, 3));
        let report = Report {
            version: VERSION,
            setup: self,
            tally,
            repeated_pairs,
            llr,
            decision,
            games_differing: None,
        };
        Ok(Outcome { report, journal })
    }

    /// Whether both sides are one configuration, which must then score exactly a half.
    pub fn is_self_play(&self) -> bool {
        self.a.limit.repeats() && self.a == Identity { name: self.a.name.clone(), ..self.b.clone() }
    }
}

/// Joins the journals of one run's shards.
pub(crate) fn merge(paths: &[PathBuf]) -> Result<Journal> {
    let (first, others) =
        paths.split_first().ok_or_else(|| anyhow::anyhow!("no journal was named"))?;
    let mut journal = Journal::read(first)?;
    for path in others {
        journal.absorb(Journal::read(path)?, path)?;
    }
    Ok(journal)
}
