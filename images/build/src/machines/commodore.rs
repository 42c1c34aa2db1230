//! The C64's and the MEGA65's self-extracting programs and disks.

use anyhow::{Context, Result};
use ferric_disk::packed_prg;

use crate::link::link_with;
use crate::{Program, Source, Workspace, link};

/// Both programs start at their segment STARTUP. `prelude` is assembled in front of the unpacker.
fn packed(workspace: &Workspace, program: &Program, prelude: &str) -> Result<Vec<u8>> {
    let folder = workspace.root().join("images/disk/unpack");
    // One text, so that the unpacker sees what the prelude defines.
    let read = |name: &str| std::fs::read_to_string(folder.join(name));
    let source = read("unpack.s")?.replace(".include \"zx0.inc\"", &read("zx0.inc")?);
    let source = format!("{prelude}\n{source}");
    let unpacker = link(&[Source::Text(&source)], &Source::File(folder.join("unpack.cfg")))?;
    let startup = program.segments.iter().find(|segment| segment.name == "STARTUP");
    let entry = startup.context("the program has no STARTUP segment")?.start;
    let address = program.label("__MAIN_START__")?;
    let whole = ferric_disk::Program { address, entry, bytes: &program.bytes };
    Ok(packed_prg(&unpacker.bytes, &whole)?)
}

pub(super) fn c64_prg(workspace: &Workspace, program: &Program) -> Result<Vec<u8>> {
    packed(workspace, program, "")
}

pub(super) fn d64(workspace: &Workspace, program: &Program) -> Result<Vec<u8>> {
    let (prg, root) = (c64_prg(workspace, program)?, workspace.root());
    let source = Source::File(root.join("images/disk/unpack/c64_loader.s"));
    let config = Source::File(root.join("images/disk/unpack/unpack.cfg"));
    let loader = link_with(&[source], &config, &[("GAME_PAGES", prg.len() as u32 / 256)])?;
    Ok(ferric_disk::d64_with_loader(&loader.bytes, &prg)?)
}

pub(super) fn mega65_prg(workspace: &Workspace, program: &Program) -> Result<Vec<u8>> {
    packed(workspace, program, "MEGA65 = 1")
}

pub(super) fn d81(workspace: &Workspace, program: &Program) -> Result<Vec<u8>> {
    Ok(ferric_disk::d81(&mega65_prg(workspace, program)?)?)
}
