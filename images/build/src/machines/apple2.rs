//! The Apple II's disks.

use anyhow::Result;
use ferric_disk::{Segment, dos_order, prodos_volume_with_book, self_extracting};

use crate::{Program, Workspace};

/// The linker's output files and where they belong, in the reverse of the order of unpacking.
/// The loader expects the first bank to come out first. Low memory comes out last, because it
/// covers the text screen.
const PARTS: [(Option<&str>, u16); 4] =
    [(Some("low"), 0x0200), (None, 0x4000), (Some("card"), 0xD000), (Some("bank1"), 0xD000)];

pub(super) fn po(_: &Workspace, program: &Program) -> Result<Vec<u8>> {
    let mut segments = Vec::new();
    for (suffix, address) in PARTS {
        let bytes = suffix.map_or(Ok(&program.bytes[..]), |suffix| program.extra(suffix))?;
        if !bytes.is_empty() {
            segments.push(Segment { address, bytes });
        }
    }
    let loader = Segment { address: program.label("loader")?, bytes: program.extra("loader")? };
    let system = self_extracting(loader, &segments, program.label("start")?)?;
    Ok(prodos_volume_with_book(program.extra("boot")?, &system, &super::book())?)
}

pub(super) fn dsk(workspace: &Workspace, program: &Program) -> Result<Vec<u8>> {
    Ok(dos_order(&po(workspace, program)?))
}
