//! Release notes. Each tag's message keeps its figures, for the next release to compare with.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::checkout::Checkout;
use crate::format::Files;
use crate::format::sign::Verifier;
use crate::report::{self, Strength};

const TRAILER: &str = "Rung: ";

#[derive(Serialize, Deserialize)]
struct Figure {
    level: u8,
    stockfish_nodes: u64,
    games: u64,
    elo: Option<f64>,
    elo_err: Option<f64>,
}

fn figures(strength: &Strength) -> impl Iterator<Item = Figure> {
    strength.rungs().map(|(level, rung)| Figure {
        level: level.level,
        stockfish_nodes: rung.stockfish_nodes,
        games: rung.tally.games,
        elo: rung.tally.estimate.elo,
        elo_err: rung.tally.estimate.elo_err,
    })
}

pub struct Previous {
    tag: String,
    figures: Vec<Figure>,
}

impl Previous {
    pub fn read(checkout: &Checkout, tag: &str) -> Result<Self> {
        let message = checkout.git(&["tag", "--list", "--format=%(contents)", tag])?;
        let figures = message
            .lines()
            .filter_map(|line| serde_json::from_str(line.strip_prefix(TRAILER)?).ok());
        Ok(Self { tag: tag.to_owned(), figures: figures.collect() })
    }

    /// The interval of a difference takes the two matches as independent.
    fn change(&self, now: &Figure) -> Option<serde_json::Value> {
        let same =
            |then: &&Figure| (then.level, then.stockfish_nodes) == (now.level, now.stockfish_nodes);
        let then = self.figures.iter().find(same)?;
        let (before, after) = (then.elo?, now.elo?);
        Some(json!({
            "level": now.level,
            "nodes": now.stockfish_nodes,
            "before": format!("{before:+.0}"),
            "after": format!("{after:+.0}"),
            "change": format!("{:+.0} ± {:.0}", after - before, then.elo_err?.hypot(now.elo_err?)),
        }))
    }
}

pub fn tag_message(version: &str, manifest_sha256: &str, strength: &Strength) -> Result<String> {
    let mut message = format!("Ferric {version}\n\nManifest-SHA256: {manifest_sha256}\n");
    for figure in figures(strength) {
        message += &format!("{TRAILER}{}\n", serde_json::to_string(&figure)?);
    }
    Ok(message)
}

pub fn write(
    release: &Files,
    changes: &str,
    strength: &Strength,
    previous: Option<Previous>,
    key: &Verifier,
    tests_skipped: bool,
) -> Result<String> {
    let previous = previous.map(|previous| {
        let rows: Vec<_> = figures(strength).filter_map(|now| previous.change(&now)).collect();
        json!({ "tag": previous.tag, "rows": rows })
    });
    report::fill(
        "notes.md",
        &json!({
            "machines": report::machine_views(release),
            "computers": report::computer_views(release),
            "changes": changes,
            "strength": strength.view(),
            "previous": previous,
            "key": key.text(),
            "tests_skipped": tests_skipped,
        }),
    )
}
