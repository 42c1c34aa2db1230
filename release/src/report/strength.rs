//! `strength.json`, as pages show it. The arena defines its format.

use std::ops::Deref;

use anyhow::{Context, Result, ensure};
use ferric_arena::ladder::scale::{Opponent, Scale, Step};
use ferric_arena::ladder::{Length, Level, Report, Rung, VERSION};
use ferric_machine::Description;
use serde_json::{Value, json};

use crate::format::{self, Files, SIM_IMAGE, STRENGTH};

pub const HEADLINE_LEVEL: u8 = 5;
pub const HEADLINE_NODES: u64 = 1_000;

/// A ladder's report, in a format that this tool reads.
pub struct Strength(Report);

impl Deref for Strength {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.0
    }
}

fn scale_view(scale: &Scale, levels: &[Level]) -> Value {
    let level = |level: &Level| {
        let step = scale.steps.iter().find(|step| step.level == level.level);
        let share = |step: &Step| 100.0 / (1.0 + 10f64.powf(-f64::from(step.gain) / 400.0));
        Some(json!({
            "level": level.level,
            "headline": level.level == HEADLINE_LEVEL,
            "c64": c64_seconds(level).map_or("?".into(), seconds),
            "rating": rating_text(level)?,
            "gain": step.map_or(String::new(), |step| format!("{:+} ± {}", step.gain, step.gain_err)),
            "share": step.map_or(String::new(), |step| format!("{:.0}%", share(step))),
        }))
    };
    let opponent =
        |Opponent { name, listed, stockfish_nodes, wins, losses, draws, .. }: &Opponent| {
            let rung = scale.rungs.iter().find(|rung| rung.stockfish_nodes == *stockfish_nodes);
            json!({
                "name": name,
                "listed": listed,
                "nodes": grouped(*stockfish_nodes),
                "results": format!("{wins}-{losses}-{draws}"),
                "rung": rung.map(|rung| format!("{} ± {}", rung.rating, rung.rating_err)),
            })
        };
    let rated = || levels.iter().filter_map(|level| level.rating);
    json!({
        "name": scale.name,
        "clock": scale.clock,
        "listed_err": scale.listed_err,
        "games": scale.opponents.iter().map(|it| it.wins + it.losses + it.draws).sum::<u32>(),
        "lowest": rated().min(),
        "highest": rated().max(),
        "levels": levels.iter().filter_map(level).collect::<Vec<_>>(),
        "opponents": scale.opponents.iter().map(opponent).collect::<Vec<_>>(),
    })
}

fn rating_text(level: &Level) -> Option<String> {
    Some(format!("{} ± {}", level.rating?, level.rating_err?))
}

pub fn c64_seconds(level: &Level) -> Option<f64> {
    let (machines, c64) = (&level.cost.as_ref()?.machines, Description::of("c64")?);
    Some(machines.iter().find(|machine| machine.name == c64.name)?.seconds)
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn millions(cycles: u64) -> String {
    format!("{:.*}M", if cycles < 10_000_000 { 2 } else { 1 }, cycles as f64 / 1e6)
}

fn seconds(seconds: f64) -> String {
    let decimals = [0.1, 1.0, 10.0].iter().filter(|limit| seconds < **limit).count();
    format!("{seconds:.decimals$} s")
}

impl Strength {
    pub fn read(files: &Files) -> Result<Self> {
        Self::parse(format::get(files, STRENGTH)?, STRENGTH)
    }

    pub fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        let report: Report = serde_json::from_str(&format::plain_text(bytes))
            .with_context(|| format!("{name} is not a ladder's report"))?;
        ensure!(
            report.version == VERSION,
            "{name} has format {}, and this tool reads {VERSION}",
            report.version
        );
        Ok(Self(report))
    }

    /// `image` is the hash of an engine.
    pub fn check_engine(&self, image: &str) -> Result<()> {
        ensure!(
            self.engine.image_sha256.as_deref() == Some(image),
            "it is not of this engine: it names another {SIM_IMAGE}"
        );
        Ok(())
    }

    pub fn rungs(&self) -> impl Iterator<Item = (&Level, &Rung)> {
        self.levels.iter().flat_map(|level| level.rungs.iter().map(move |rung| (level, rung)))
    }

    /// Every figure as text, so that all the pages round alike.
    pub fn view(&self) -> Value {
        let is_headline = |level: &Level, rung: &Rung| {
            (level.level, rung.stockfish_nodes) == (HEADLINE_LEVEL, HEADLINE_NODES)
        };
        let row = |(level, rung): (&Level, &Rung)| {
            let (tally, estimate) = (&rung.tally, rung.tally.estimate);
            json!({
                "level": level.level,
                "headline": is_headline(level, rung),
                "cycles": level.cost.as_ref().map_or("?".into(), |cost| millions(cost.mean_cycles)),
                "c64": c64_seconds(level).map_or("?".into(), seconds),
                "nodes": grouped(rung.stockfish_nodes),
                "games": tally.games,
                "results": format!("{}-{}-{}", tally.wins, tally.losses, tally.draws),
                "pairs": tally.penta.map(|count| count.to_string()).join(", "),
                "elo": match (estimate.elo.map(|elo| elo.round() as i32), estimate.elo_err) {
                    (Some(elo), Some(error)) if error > 0.0 => format!("{elo:+} ± {error:.0}"),
                    (Some(elo), _) => format!("{elo:+} (no bound)"),
                    (None, _) => rung.elo_text.clone(),
                },
                "rating": rating_text(level),
            })
        };
        let cost = |level: &Level| {
            let cost = level.cost.as_ref()?;
            Some(json!({
                "level": level.level,
                "budget": millions(level.budget_cycles),
                "cycles": millions(cost.mean_cycles),
                "nodes": grouped(cost.mean_nodes),
                "cycles_per_node": grouped(cost.cycles_per_node),
                "times": cost.machines.iter().map(|machine| seconds(machine.seconds)).collect::<Vec<_>>(),
            }))
        };
        let priced = self.levels.iter().find_map(|level| level.cost.as_ref());
        let machines = priced.iter().flat_map(|cost| &cost.machines).map(|machine| &machine.name);
        json!({
            "length": self.length,
            "command": if self.length == Length::Full { "./x ladder --full" } else { "./x ladder" },
            "notes": self.notes,
            "engine": self.engine,
            "stockfish": self.stockfish,
            "book": self.book,
            "headline": self.rungs().find(|(level, rung)| is_headline(level, rung)).map(row),
            "scale": self.scale.as_ref().map(|scale| scale_view(scale, &self.levels)),
            "rungs": self.rungs().map(row).collect::<Vec<_>>(),
            "costs": self.levels.iter().filter_map(cost).collect::<Vec<_>>(),
            "machines": machines.collect::<Vec<_>>(),
        })
    }
}
