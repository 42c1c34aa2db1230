//! The parts of `strength.json` that pages show.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::format::{self, Files, SIM_IMAGE, STRENGTH};

pub const HEADLINE_LEVEL: u8 = 5;
pub const HEADLINE_NODES: u64 = 1_000;

#[derive(Deserialize)]
pub struct Strength {
    version: u32,
    pub length: String,
    notes: Vec<String>,
    pub engine: Engine,
    pub stockfish: Opponent,
    book: Book,
    pub levels: Vec<Level>,
    scale: Option<Scale>,
}

#[derive(Deserialize)]
struct Scale {
    name: String,
    clock: String,
    listed_err: u32,
    opponents: Vec<Rated>,
    rungs: Vec<RatedRung>,
    steps: Vec<Step>,
}

/// The results are the rung's.
#[derive(Deserialize)]
struct Rated {
    name: String,
    listed: i32,
    stockfish_nodes: u64,
    wins: u32,
    losses: u32,
    draws: u32,
}

#[derive(Deserialize)]
struct RatedRung {
    stockfish_nodes: u64,
    rating: i32,
    rating_err: u32,
}

#[derive(Deserialize)]
struct Step {
    level: u8,
    gain: i32,
    gain_err: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Engine {
    name: String,
    bench_nodes: Option<u64>,
    pub image_sha256: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Opponent {
    name: String,
    pub bench_nodes: Option<u64>,
    sha256: String,
}

#[derive(Serialize, Deserialize)]
struct Book {
    openings: u32,
    sha256: String,
}

#[derive(Deserialize)]
pub struct Level {
    pub level: u8,
    pub rating: Option<i32>,
    pub rating_err: Option<u32>,
    budget_cycles: u64,
    cost: Option<Cost>,
    rungs: Vec<Rung>,
}

#[derive(Deserialize)]
struct Cost {
    mean_nodes: u64,
    cycles_per_node: u64,
    mean_cycles: u64,
    machines: Vec<MachineTime>,
}

#[derive(Deserialize)]
struct MachineTime {
    name: String,
    seconds: f64,
}

#[derive(Deserialize)]
pub struct Rung {
    pub stockfish_nodes: u64,
    pub games: u64,
    wins: u64,
    losses: u64,
    draws: u64,
    penta: [u64; 5],
    /// These two are absent when the interval is unbounded.
    pub elo: Option<f64>,
    pub elo_err: Option<f64>,
    elo_text: String,
}

impl Scale {
    fn view(&self, levels: &[Level]) -> Value {
        let level = |level: &Level| {
            let step = self.steps.iter().find(|step| step.level == level.level);
            let share = |step: &Step| 100.0 / (1.0 + 10f64.powf(-f64::from(step.gain) / 400.0));
            Some(json!({
                "level": level.level,
                "headline": level.level == HEADLINE_LEVEL,
                "c64": level.c64_seconds().map_or("?".into(), seconds),
                "rating": level.rating_text()?,
                "gain": step.map_or(String::new(), |step| format!("{:+} ± {}", step.gain, step.gain_err)),
                "share": step.map_or(String::new(), |step| format!("{:.0}%", share(step))),
            }))
        };
        let opponent = |Rated { name, listed, stockfish_nodes, wins, losses, draws }: &Rated| {
            let rung = self.rungs.iter().find(|rung| rung.stockfish_nodes == *stockfish_nodes);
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
            "name": self.name,
            "clock": self.clock,
            "listed_err": self.listed_err,
            "games": self.opponents.iter().map(|it| it.wins + it.losses + it.draws).sum::<u32>(),
            "lowest": rated().min(),
            "highest": rated().max(),
            "levels": levels.iter().filter_map(level).collect::<Vec<_>>(),
            "opponents": self.opponents.iter().map(opponent).collect::<Vec<_>>(),
        })
    }
}

impl Level {
    fn rating_text(&self) -> Option<String> {
        Some(format!("{} ± {}", self.rating?, self.rating_err?))
    }

    pub fn c64_seconds(&self) -> Option<f64> {
        let machines = &self.cost.as_ref()?.machines;
        Some(machines.iter().find(|machine| machine.name == "Commodore 64")?.seconds)
    }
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
        let strength: Self = serde_json::from_str(&format::plain_text(bytes))
            .with_context(|| format!("{name} is not a ladder's report"))?;
        ensure!(
            strength.version == 1,
            "{name} has format {}, and this tool reads 1",
            strength.version
        );
        Ok(strength)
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
            json!({
                "level": level.level,
                "headline": is_headline(level, rung),
                "cycles": level.cost.as_ref().map_or("?".into(), |cost| millions(cost.mean_cycles)),
                "c64": level.c64_seconds().map_or("?".into(), seconds),
                "nodes": grouped(rung.stockfish_nodes),
                "games": rung.games,
                "results": format!("{}-{}-{}", rung.wins, rung.losses, rung.draws),
                "pairs": rung.penta.map(|count| count.to_string()).join(", "),
                "elo": match (rung.elo.map(|elo| elo.round() as i32), rung.elo_err) {
                    (Some(elo), Some(error)) if error > 0.0 => format!("{elo:+} ± {error:.0}"),
                    (Some(elo), _) => format!("{elo:+} (no bound)"),
                    (None, _) => rung.elo_text.clone(),
                },
                "rating": level.rating_text(),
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
            "command": if self.length == "full" { "./x ladder --full" } else { "./x ladder" },
            "notes": self.notes,
            "engine": self.engine,
            "stockfish": self.stockfish,
            "book": self.book,
            "headline": self.rungs().find(|(level, rung)| is_headline(level, rung)).map(row),
            "scale": self.scale.as_ref().map(|scale| scale.view(&self.levels)),
            "rungs": self.rungs().map(row).collect::<Vec<_>>(),
            "costs": self.levels.iter().filter_map(cost).collect::<Vec<_>>(),
            "machines": machines.collect::<Vec<_>>(),
        })
    }
}
