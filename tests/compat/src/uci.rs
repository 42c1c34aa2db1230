//! The UCI options of the host's engine and of the 6502's.

use std::io::{Seek, Write};

use anyhow::Result;

use crate::{Facts, Tools};

pub(crate) fn facts(tools: &Tools) -> Result<Facts> {
    let mut input = tempfile::tempfile()?;
    input.write_all(b"uci\nquit\n")?;
    input.rewind()?;
    let simulated =
        ferric_command::read(tools.command("sim65")?.arg(tools.sim_image()?).stdin(input))?;

    let mut facts = Facts::default();
    for (engine, greeting) in [("host", tools.run("ferric uci")?), ("6502", simulated)] {
        let options = greeting.lines().filter_map(|line| line.strip_prefix("option name "));
        for (name, rest) in options.filter_map(|option| option.split_once(" type ")) {
            let words: Vec<_> = ["type"].into_iter().chain(rest.split(' ')).collect();
            for claim in words.chunks(2) {
                facts.add(format!("{engine} {name}"), claim.join(" "));
            }
        }
    }
    Ok(facts)
}
