//! The Atari's disk and executable.

use anyhow::Result;
use ferric_disk::{Segment, self_extracting};

use crate::{Program, Workspace};

/// Where the RAM above the chips starts.
const HIGH: u16 = 0xD800;

/// How much of that the executable brings ahead of the rest, and unpacked.
const STASHED: u16 = 0x1000;

/// The program behind one of its loaders, but for the first bytes above the chips.
fn packed(program: &Program, loader: Segment, left_out: u16) -> Result<Vec<u8>> {
    let main = Segment { address: program.label("atari_glyphs")?, bytes: &program.bytes };
    let bytes = program.extra("high")?.get(left_out.into()..).unwrap_or_default();
    let high = Segment { address: HIGH + left_out, bytes };
    Ok(self_extracting(loader, &[main, high], program.label("start")?)?)
}

pub(super) fn atr(_: &Workspace, program: &Program) -> Result<Vec<u8>> {
    let loader =
        Segment { address: program.label("low_loader")?, bytes: program.extra("loader_low")? };
    Ok(ferric_disk::atr(program.extra("boot")?, &packed(program, loader, 0)?)?)
}

pub(super) fn xex(_: &Workspace, program: &Program) -> Result<Vec<u8>> {
    let part =
        |name| anyhow::Ok(Segment { address: program.label(name)?, bytes: program.extra(name)? });
    let (loader, stash) = (part("loader")?, part("stash")?);
    let packed = Segment { bytes: &packed(program, loader, STASHED)?, ..loader };
    let stash = Segment {
        bytes: &[stash.bytes, &program.extra("high")?[..STASHED.into()]].concat(),
        ..stash
    };
    Ok(ferric_disk::xex_in_stages(&[part("prepare")?, stash], packed)?)
}
