//! Keeping the cold parts that the lowering made. Each is linked to run in the window, and then
//! stored in the segment that the machine's configuration has for it: `PACKED`, as a ZX0 stream, or
//! `FAR`, as it is. The machine's `ferric_fetch` finds part X by the Xth address at
//! `ferric_part_starts` or `ferric_part_ends`.

use std::fmt::Write;

use anyhow::{Context, Result};
use ferric_disk::{Segment, packed_segment};

use crate::Program;
use crate::spread::Piece;

/// How the name of a part's segment starts.
pub(crate) const SEGMENT: &str = "COLD_";
/// A stream's length shifts a little with the addresses in it. This much slack spares some links.
const SLACK: usize = 2;

pub(crate) struct Store<'a> {
    segment: &'static str,
    parts: &'a [String],
    /// What is stored for each part. None ever shrinks, so that linking comes to an end.
    contents: Vec<Vec<u8>>,
}

impl<'a> Store<'a> {
    pub fn new(parts: &'a [String], config: &str) -> Result<Self> {
        let has = |name: &&str| parts.is_empty() || config.contains(&format!(" {name}:"));
        let segment = ["PACKED", "FAR"]
            .into_iter()
            .find(has)
            .context("the linker configuration needs a segment PACKED or FAR for the cold parts")?;
        Ok(Self { segment, parts, contents: vec![Vec::new(); parts.len()] })
    }

    /// Makes resident whatever a part has beyond the window's size. That needs no other change: a
    /// function of a part still runs only while its part is in the window.
    pub fn fit_to_window(&self, pieces: &mut [Piece], trial: &Program) -> Result<()> {
        for part in self.parts {
            let window =
                u32::from(trial.label("ferric_window_end")? - trial.label("ferric_window")?);
            let segment = format!("{SEGMENT}{part}");
            let mut own: Vec<_> = pieces.iter_mut().filter(|it| it.segment == segment).collect();
            own.sort_by_key(|piece| std::cmp::Reverse(piece.bytes));
            let mut room = window;
            for piece in own {
                match piece.bytes.and_then(|bytes| room.checked_sub(bytes)) {
                    Some(left) => room = left,
                    None => piece.segment = "CODE".into(),
                }
            }
        }
        Ok(())
    }

    /// What to add to the linker configuration: an area in the window for each part.
    pub fn config(&self) -> String {
        let mut config = String::new();
        if !self.parts.is_empty() {
            config +=
                "\nSYMBOLS { ferric_window: type = import; ferric_window_end: type = import; }\n";
        }
        for part in self.parts {
            let name = format!("{SEGMENT}{part}");
            let place = "start = ferric_window, size = ferric_window_end - ferric_window";
            _ = writeln!(config, "MEMORY {{ {name}: {place}, file = \"%O.{name}\"; }}");
            _ = writeln!(
                config,
                "SEGMENTS {{ {name}: load = {name}, type = ro, optional = yes; }}"
            );
        }
        config
    }

    /// The stored parts, and the table of their addresses.
    pub fn pieces(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let (table, suffix) = match self.segment {
            "PACKED" => ("ferric_part_ends", "_end"),
            _ => ("ferric_part_starts", ""),
        };
        let mut addresses = format!(".export {table}\n{table}:\n");
        for (part, bytes) in self.parts.iter().zip(&self.contents) {
            let label = format!("stored_{part}");
            let mut source = format!(".export {label}, {label}_end\n{label}:\n");
            bytes.iter().for_each(|byte| _ = writeln!(source, ".byte {byte}"));
            _ = writeln!(source, "{label}_end:");
            pieces.push(Piece::new(self.segment, &source, Some(bytes.len() as u32)));
            _ = writeln!(addresses, ".addr {label}{suffix}");
        }
        if !self.parts.is_empty() {
            pieces.push(Piece::new("RODATA", &addresses, None));
        }
        pieces
    }

    /// Stores the parts of a linked program. True if it holds others, and so must be linked again.
    pub fn update(&mut self, program: &Program) -> Result<bool> {
        let mut changed = false;
        for (part, stored) in self.parts.iter().zip(&mut self.contents) {
            let mut bytes = program.extra(&format!("{SEGMENT}{part}"))?.to_vec();
            if self.segment == "PACKED" {
                // A part of which nothing fits the window is still fetched.
                bytes.resize(bytes.len().max(1), 0);
                let address = program.label("ferric_window")?;
                let stream = packed_segment(Segment { address, bytes: &bytes })?;
                let padding = stored.len().checked_sub(stream.len()).unwrap_or(SLACK);
                // A stream is read from its end.
                bytes = [vec![0; padding], stream].concat();
            }
            changed |= *stored != bytes;
            *stored = bytes;
        }
        Ok(changed)
    }
}

#[cfg(test)]
mod tests;
