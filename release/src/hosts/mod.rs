//! The zips of programs for today's computers: the engine, and this tool.

pub mod cross;
pub mod parts;
pub mod trial;

use anyhow::Result;
use ferric_ship::{DESKTOP, ENGINE, Shipyard};
use serde_json::json;

use crate::checkout::Checkout;
use crate::format::{self, Files, archive};
use crate::report;

pub const TOOL: &str = "ferric-release";
/// The packages in a zip. The engine's has a second program, `DESKTOP`.
pub const PROGRAMS: [&str; 2] = [ENGINE, TOOL];
pub const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
pub const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";

/// Each kind of computer that a release may serve, in a downloader's words.
pub const COMPUTERS: [(&str, &str); 5] = [
    ("x86_64-pc-windows-gnu", "Windows"),
    ("aarch64-apple-darwin", "macOS, on Apple silicon"),
    ("x86_64-apple-darwin", "macOS, on Intel"),
    ("x86_64-unknown-linux-gnu", "Linux, on Intel or AMD"),
    ("aarch64-unknown-linux-gnu", "Linux, on 64-bit ARM, such as a Raspberry Pi"),
];

pub fn zip_name(triple: &str) -> String {
    format!("ferric-{triple}.zip")
}

/// Whom the host zip of this name is for.
pub fn computer(zip: &str) -> &str {
    let known = COMPUTERS.iter().find(|(triple, _)| zip_name(triple) == zip);
    known.map_or(zip.trim_start_matches("ferric-").trim_end_matches(".zip"), |(_, words)| words)
}

/// The zip for this computer: its name and bytes.
pub fn native(checkout: &Checkout) -> Result<(String, Vec<u8>)> {
    zip(checkout, &Shipyard::new(&checkout.root, None)?)
}

fn zip(checkout: &Checkout, shipyard: &Shipyard) -> Result<(String, Vec<u8>)> {
    let (triple, mut files) = (&shipyard.triple, Files::new());
    for program in PROGRAMS.into_iter().chain([DESKTOP]) {
        let path = shipyard.build(checkout.command("cargo"), program)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        files.insert(name, format::read_file(&path)?);
    }
    for name in LICENCES {
        files.insert(name.to_owned(), checkout.read(name)?);
    }
    let (name, is_windows) = (zip_name(triple), triple.contains("windows"));
    let facts = json!({
        "version": checkout.version()?,
        "computer": computer(&name),
        "here": if is_windows { r".\" } else { "./" },
        "exe": if is_windows { ".exe" } else { "" },
        "macos": triple.contains("apple"),
    });
    files.insert("README.md".into(), report::fill("download.md", &facts)?.into_bytes());
    files.insert(NOTICES.into(), parts::notices(checkout, &PROGRAMS, triple, &shipyard.crates)?);
    Ok((name, archive::pack(&files)?))
}
