//! The keys of each `--json` output that takes seconds to make.
//!
//! Where keys depend on how games went, the mock engines play, so that a change to Ferric's play
//! takes no key away.

use anyhow::{Context, Result};
use ferric_build::{Machine, Variant, Workspace};
use ferric_core::Level;
use ferric_rig::{Sample, bench, price, profile, sizes};
use serde_json::json;

use crate::{Facts, Scratch, Tools, json_facts, root};

/// These run in the checkout. Each is a name and a command line.
#[rustfmt::skip]
const IN_CHECKOUT: [(&str, &str); 4] = [
    ("size", "ferric-rig size c64"),
    ("boot", "ferric-rig boot c64"),
    ("gate", "ferric-gate castling"),
    ("verify", "ferric-release verify tests/compat/releases/0.1.0/stored/release"),
];

/// These run in a scratch folder, in order: some read what an earlier one wrote.
#[rustfmt::skip]
const IN_SCRATCH: [(&str, &str); 17] = [
    ("compare", "ferric-gate compare --engine ferric --image ferric-sim65.bin --positions 1 --games 1 --level 1"),
    ("stats", "ferric-arena stats --penta 20,200,500,240,30 --bounds 0,5"),
    ("simulate", "ferric-arena simulate --bounds 0,100 --cap 100 --runs 4"),
    ("openings", "ferric-arena book --out book.pgn --openings 4"),
    ("match", "ferric-arena match --a ./ours --b ./theirs --nodes 1 --pairs 8 --pgn first.pgn"),
    ("match", "ferric-arena match --a ./ours --b ./crashing --tc 600+1 --pairs 1"),
    ("match", "ferric-arena match --a ./ours --b ./theirs --a-level 1 --movetime 60000 --pairs 1"),
    ("match", "ferric-arena match --a ./theirs --b ./ours --cycles 9 --a-price 1 --b-price 3 --pairs 8 --sprt 0,5 --against first.pgn --pgn second.pgn"),
    ("shard", "ferric-arena match --a ./ours --b ./theirs --nodes 1 --pairs 2 --shard 1/2 --journal shard.jsonl"),
    ("diff", "ferric-arena diff first.pgn second.pgn"),
    ("ladder", "ferric-arena ladder --engine ours --stockfish ./theirs --level 1 --games 16 --simulate 0 --report ladder.json --pgn ladder.pgn"),
    ("replay", "ferric-arena replay --engine ours --stockfish ./theirs --report ladder.json --pgn ladder.pgn --sample 1"),
    ("anchor", "ferric-arena anchor --engine ours --opponent ./theirs=1000 --pairs 8 --tc 600"),
    ("rate", "ferric-arena rate first.pgn --known Theirs=1000"),
    ("speed", "ferric-arena speed ./ferric ./ferric,Hash=1 --positions 1 --movetime 100"),
    ("mine", "ferric-arena mine lost.pgn --judge ./ferric --nodes 2000 --workers 1"),
    ("ladder-cost", "ferric-arena ladder --engine ferric --image ferric-sim65.bin --stockfish ./theirs --level 1 --games 2 --simulate 1"),
];

const LOST_GAME: &str = "[Black \"Ferric\"]\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n";

pub(crate) fn facts(tools: &Tools) -> Result<Facts> {
    let mut facts = json_facts("images", tools.images()?);
    facts.merge(rig_facts()?);
    for (name, line) in IN_CHECKOUT {
        facts.merge(json_facts(name, &tools.json(line)?));
    }
    let scratch = Scratch::for_oracle()?;
    std::fs::write(scratch.path("lost.pgn"), LOST_GAME)?;
    for (name, line) in IN_SCRATCH {
        facts.merge(json_facts(name, &scratch.json(line)?));
    }
    // Ferric played those games, and the mock engines' ladder has the same keys.
    facts.retain(|subject| !subject.starts_with("ladder-cost .levels[].rungs"));
    for case in ["gain", "tempo", "setting --option Level=1 --predict fewer-nodes"] {
        facts.merge(json_facts("oracle", &scratch.judge(case)?));
    }
    Ok(facts)
}

/// The reports that the rig prints. Its command would build the image again for each of them.
fn rig_facts() -> Result<Facts> {
    let sim = Machine::named("sim")?;
    let image = Workspace::at(root())?.image(sim, Variant::Shipped)?;
    let level = Level::new(1).context("there is no level 1")?;
    let sample = Sample { seed: 1, games: 1, searches: 1 };
    let mut facts = Facts::default();
    for (name, report) in [
        ("bench", json!(bench(&image, "depth 1")?)),
        ("profile", json!(profile(&image, "depth 1", Some("ferric_core"))?)),
        ("price", json!(price(&image.program.bytes, level, sample)?)),
        ("size", json!(sizes(&[(sim, image)], 1)?)),
    ] {
        facts.merge(json_facts(name, &report));
    }
    Ok(facts)
}
