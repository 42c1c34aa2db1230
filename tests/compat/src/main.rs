//! The command line that records a release.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;

/// Records what this version offers, in tests/compat/releases, so that later ones are held to it.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// What `./x dist` wrote for this version
    #[arg(long, value_name = "FOLDER", default_value = "dist")]
    dist: PathBuf,
    /// Only add the keys of the JSON on standard input to release.txt, under this name
    #[arg(long, value_name = "NAME", conflicts_with = "dist")]
    keys: Option<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let written = match arguments.keys {
        Some(name) => {
            let json = serde_json::from_reader(std::io::stdin());
            ferric_compat::record_keys(&name, &json.context("standard input is not JSON")?)?
        }
        None => ferric_compat::record(&arguments.dist)?,
    };
    println!("Wrote {}", written.display());
    Ok(())
}
