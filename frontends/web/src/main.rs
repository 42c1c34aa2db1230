//! Builds the page: one HTML file that holds its styles, art, scripts and WebAssembly.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Parser;
use ferric_build::Workspace;

const PAGE: &str = "target/web/play.html";
/// Each stands in `play.html` as its name between double braces.
const PARTS: [&str; 12] = [
    "play.css",
    "pieces.svg",
    "module.js",
    "worker.js",
    "helper.js",
    "board.js",
    "files.js",
    "shelf.js",
    "panel.js",
    "study.js",
    "controls.js",
    "page.js",
];

/// Builds the browser's game as target/web/play.html. Run it inside a checkout.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Only run clippy on the module, as it is compiled for the browser
    #[arg(long)]
    lint: bool,
}

fn main() -> ExitCode {
    let lint = || Workspace::find()?.lint_wasm("ferric-web");
    if let Err(error) = if Arguments::parse().lint { lint() } else { build() } {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn build() -> Result<()> {
    let workspace = Workspace::find()?;
    let read = |name: &str| {
        let path = workspace.root().join("frontends/web/page").join(name);
        std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
    };
    let mut page = read("play.html")?;
    let mut fill = |name: &str, text: &str| {
        let place = format!("{{{{{name}}}}}");
        ensure!(page.contains(&place), "play.html has no {place}");
        page = page.replace(&place, text.trim_end());
        Ok(())
    };
    for name in PARTS {
        fill(name, &read(name)?)?;
    }
    fill("module.wasm", &BASE64_STANDARD.encode(workspace.package_to_wasm("ferric-web")?))?;
    ferric_files::write_atomically(workspace.root().join(PAGE), page)?;
    println!("{PAGE}");
    Ok(())
}
