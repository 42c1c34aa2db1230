//! The Oric's disk.

use anyhow::Result;
use ferric_disk::{Segment, own::oric, self_extracting};

use crate::machines::{Parts, book};
use crate::{Program, Workspace};

pub const PARTS: Parts = &[("oric-dsk", dsk)];

fn dsk(_: &Workspace, program: &Program) -> Result<Vec<u8>> {
    let part = |file, label| {
        anyhow::Ok(Segment { address: program.label(label)?, bytes: program.extra(file)? })
    };
    let (main, tables) = (program.label("__MAIN_START__")?, program.label("__TABLES_RUN__")?);
    let pieces = [
        part("low", "__LOW_START__")?,
        Segment { address: tables, bytes: &program.bytes[usize::from(tables - main)..] },
        part("high", "__HIGH_START__")?,
    ];
    let packed = self_extracting(part("loader", "loader")?, &pieces, program.label("start")?)?;
    let boot = part("boot", "boot")?;
    let mut bytes = boot.bytes.to_vec();
    bytes[usize::from(program.label("boot_sectors")? - boot.address)] =
        packed.len().div_ceil(256).try_into()?;
    Ok(oric::disk(Segment { bytes: &bytes, ..boot }, &packed, &book())?)
}
