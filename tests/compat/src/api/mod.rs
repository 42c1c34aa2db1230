//! Writes a program that uses every public Rust item of the workspace, as it is today.
//!
//! The program does nothing, and has only to compile. So an item may later move behind a re-export,
//! or take more than it did, but may not go or change in a way that a caller would notice.

mod functions;
mod items;
mod names;
mod syntax;
mod traits;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustdoc_types::{Crate, FORMAT_VERSION};
use serde_json::Value;

use crate::tools::{cargo, root};
use names::{Names, public_items};
use syntax::Syntax;

pub(crate) const NOTICE: &str =
    "// Written by `./x hold`. Do not edit; see doc/compatibility.md.\n";

/// One line for each use of an item.
pub(crate) fn program() -> Result<String> {
    let crates = document()?;
    let names = Names::new(&crates)?;
    let mut program = NOTICE.to_owned();
    for krate in &crates {
        for (path, item) in public_items(krate)? {
            let uses = items::uses(Syntax::new(krate, &names), &path, item);
            for line in uses.with_context(|| format!("cannot write a use of {path}"))? {
                program += &format!("const _: () = {{ {line} }};\n");
            }
        }
    }
    Ok(program)
}

/// What rustdoc says of each library but this one.
fn document() -> Result<Vec<Crate>> {
    // RUSTC_BOOTSTRAP makes build scripts run again, so this build has a folder of its own.
    let mut doc = cargo(
        "doc --locked --workspace --exclude ferric-compat --lib --no-deps --target-dir target/hold",
    );
    doc.env("RUSTC_BOOTSTRAP", "1").env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json");
    let folder = root().join("target/hold/doc");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    ferric_command::read(&mut doc)?;
    let mut files: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.retain(|file| file.extension() == Some("json".as_ref()));
    files.sort();
    files
        .iter()
        .map(|file| read(file).with_context(|| format!("cannot read {}", file.display())))
        .collect()
}

fn read(file: &Path) -> Result<Crate> {
    let json: Value = serde_json::from_slice(&fs::read(file)?)?;
    let format = &json["format_version"];
    ensure!(
        *format == FORMAT_VERSION,
        "it has format {format}; give tests/compat version 0.{format} of rustdoc-types"
    );
    Ok(serde_json::from_value(json)?)
}
