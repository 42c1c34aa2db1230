//! The Plus/4's program and disk.

use anyhow::Result;
use ferric_disk::{Segment, d64_with_loader, self_extracting};

use crate::machines::Parts;
use crate::{Program, Workspace};

pub const PARTS: Parts = &[("plus4-d64", d64), ("plus4-prg", prg)];

/// The areas of `link.cfg` that have files of their own. With the rest, they are `loader.s`'s pieces.
const SCRAPS: [&str; 5] = ["FIRST", "SECOND", "THIRD", "FOURTH", "TOP"];

fn prg(_: &Workspace, program: &Program) -> Result<Vec<u8>> {
    let start = |area: &str| program.label(&format!("__{area}_START__"));
    let mut pieces = vec![Segment { address: start("FONT")?, bytes: &program.bytes }];
    for area in SCRAPS {
        pieces.push(Segment { address: start(area)?, bytes: program.extra(&area.to_lowercase())? });
    }
    let (address, bytes) = program.extra("loader")?.split_at(2);
    let loader = Segment { address: u16::from_le_bytes(address.try_into()?), bytes };
    Ok([address, &self_extracting(loader, &pieces, program.label("start")?)?].concat())
}

fn d64(workspace: &Workspace, program: &Program) -> Result<Vec<u8>> {
    Ok(d64_with_loader(program.extra("boot")?, &prg(workspace, program)?)?)
}
