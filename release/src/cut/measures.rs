//! What the docs quote of the engine beside the ladder. Each is one run of one of our tools.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::build::step;
use crate::checkout::Checkout;
use crate::command;
use crate::report::{HEADLINE_LEVEL, HEADLINE_NODES, grouped};

pub const NAMES: [&str; 3] = ["size", "fresh", "mates"];

/// The words for the template `name`, with the command that repeats them. Unless `full`, the
/// runs are cut short.
pub fn take(checkout: &Checkout, name: &str, full: bool) -> Result<Value> {
    step(&format!("Figures for the docs: {name}"));
    let run = |tool: &str, words: &str| -> Result<Value> {
        let mut command = checkout.tool(tool)?;
        command.args(words.split_whitespace()).arg("--json");
        if tool == "arena" {
            command.arg("--a").arg(checkout.engine()?);
        }
        serde_json::from_str(&command::read(&mut command)?)
            .with_context(|| format!("cannot read the {name}"))
    };
    Ok(match name {
        "size" => {
            let sizes = run("rig", "bench")?["engine"].take();
            let bytes =
                |key: &str| sizes[key].as_u64().with_context(|| format!("the bench gave no {key}"));
            let (all, data) = (bytes("bytes")?, bytes("network_bytes")? + bytes("book_bytes")?);
            json!({ "code": grouped(bytes("code_bytes")?), "engine": grouped(all - data), "all": grouped(all) })
        }
        "fresh" => {
            let words = format!(
                "--a-level {HEADLINE_LEVEL} --b stockfish --nodes {HEADLINE_NODES} --pairs {} --book-seed 2026",
                if full { 256 } else { 8 }
            );
            let result = run("arena", &format!("match {words}"))?;
            let elo = result["elo"].as_f64().zip(result["elo_err"].as_f64());
            let elo =
                elo.map_or("an unbounded".into(), |(elo, error)| format!("{elo:+.0} ± {error:.0}"));
            json!({ "words": words, "games": result["games"], "elo": elo })
        }
        _ => {
            let words = if full { "mates --deep" } else { "mates" };
            let verdict = run("gate", words)?;
            let detail =
                verdict["checks"][0]["detail"].as_str().context("the gate gave no detail")?;
            json!({ "words": words, "results": detail.split("; ").collect::<Vec<_>>() })
        }
    })
}
