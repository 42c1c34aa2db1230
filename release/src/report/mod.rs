//! The strength report and the download site, from the templates in `release/templates`.

pub mod chart;
mod manual;
mod strength;
mod templates;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::cut::screenshots;
use crate::format::{self, Files, SITE, SUMS, archive, sha256, sums};
use crate::hosts;
pub use strength::{HEADLINE_LEVEL, HEADLINE_NODES, Strength, grouped};
pub use templates::fill;

/// The browser's game, in the site.
pub const PLAY: &str = "play.html";

/// All that the pages are a function of.
pub struct Facts<'a> {
    pub version: &'a str,
    pub strength: &'a Strength,
    pub maps: Vec<MemoryMap>,
    /// The files that the site offers. It holds all that it links, so it works wherever it lies.
    pub on_site: Files,
    pub source: &'a Files,
}

/// As the image builder prints it.
#[derive(Deserialize)]
pub struct MemoryMap {
    name: String,
    segments: Vec<Segment>,
}

#[derive(Deserialize)]
struct Segment {
    name: String,
    start: u32,
    bytes: u32,
}

/// A row of `machines.toml`.
#[derive(Serialize, Deserialize)]
pub struct Machine {
    pub id: String,
    name: String,
    needs: String,
    /// Its emulator is in no package registry, so its screenshot may lag.
    #[serde(default)]
    pub rare_emulator: bool,
    files: Vec<Download>,
}

#[derive(Serialize, Deserialize)]
struct Download {
    name: String,
    purpose: String,
    steps: Vec<String>,
}

pub fn machines() -> Result<Vec<Machine>> {
    #[derive(Deserialize)]
    struct Table {
        machine: Vec<Machine>,
    }
    Ok(toml::from_str::<Table>(include_str!("../../templates/machines.toml"))?.machine)
}

/// `strength.md`, `strength.html` and the site.
pub fn render(facts: Facts) -> Result<Files> {
    let (machines, mut site) = (machines()?, facts.on_site);
    for machine in &machines {
        let picture = facts.source.get(&screenshots::path(&machine.id));
        site.extend(picture.map(|picture| (format!("{}.png", machine.id), picture.clone())));
    }
    // A server shows a text file that has an ending, and offers the others as downloads.
    for name in hosts::LICENCES {
        site.insert(format!("{name}.txt"), format::get(facts.source, name)?.to_vec());
    }
    let mut data = json!({
        "version": facts.version,
        "strength": facts.strength.view(),
        "chart": chart::draw(facts.strength)?,
        "maps": facts.maps.iter().map(|map| map_view(map, &machines)).collect::<Vec<_>>(),
        "meaning": templates::points("meaning.md")?,
        "caveats": templates::points("caveats.md")?,
        "machines": machine_views(&site)?,
        "computers": computer_views(&site),
        "manual": manual::menu(facts.source),
        "in_site": false,
    });
    let mut files = Files::new();
    for page in ["strength.md", "strength.html"] {
        files.insert(page.into(), fill(page, &data)?.into_bytes());
    }
    data["in_site"] = true.into();
    for page in ["index.html", "strength.html"] {
        site.insert(page.into(), fill(page, &data)?.into_bytes());
    }
    manual::add(facts.source, facts.version, &mut site)?;
    site.insert(SUMS.into(), sums::write(&site).into_bytes());
    files.insert(SITE.into(), archive::pack(&site)?);
    Ok(files)
}

/// The machines that have an image among `files`, with their downloads and any screenshot.
pub fn machine_views(files: &Files) -> Result<Vec<Value>> {
    let download = |file: &Download| {
        let bytes = files.get(&file.name)?;
        Some(json!({ "file": file, "kb": bytes.len().div_ceil(1024), "sha256": sha256(bytes) }))
    };
    let view = |Machine { id, name, needs, files: offered, .. }: &Machine| {
        let downloads: Vec<_> = offered.iter().filter_map(download).collect();
        let screenshot = Some(format!("{id}.png")).filter(|name| files.contains_key(name));
        downloads.first()?;
        Some(
            json!({ "id": id, "name": name, "needs": needs, "screenshot": screenshot, "downloads": downloads }),
        )
    };
    Ok(machines()?.iter().filter_map(view).collect())
}

/// The host zips among `files`, the commonest computer first.
pub fn computer_views(files: &Files) -> Vec<Value> {
    let mut zips: Vec<_> = files.iter().filter(|(name, _)| format::is_host_zip(name)).collect();
    zips.sort_by_key(|(name, _)| {
        hosts::COMPUTERS.iter().take_while(|(triple, _)| hosts::zip_name(triple) != **name).count()
    });
    let view = |(name, bytes): (&String, &Vec<u8>)| json!({ "file": name, "name": hosts::computer(name), "mb": bytes.len().div_ceil(1 << 20) });
    zips.into_iter().map(view).collect()
}

fn map_view(map: &MemoryMap, machines: &[Machine]) -> Value {
    let machine = machines.iter().find(|machine| machine.id == map.name);
    let other = if map.name == "sim" { "The engine alone, for sim65" } else { &map.name };
    let mut segments: Vec<_> = map.segments.iter().filter(|segment| segment.bytes > 0).collect();
    segments.sort_by_key(|segment| segment.start);
    let view = |(index, segment): (usize, &&Segment)| {
        json!({
            "name": segment.name,
            "range": format!("${:04X}–${:04X}", segment.start, segment.start + segment.bytes - 1),
            "bytes": grouped(segment.bytes.into()),
            "start": segment.start,
            "width": segment.bytes,
            "shade": index % 6,
        })
    };
    json!({
        "name": machine.map_or(other, |machine| &machine.name),
        "bytes": grouped(segments.iter().map(|segment| u64::from(segment.bytes)).sum()),
        "segments": segments.iter().enumerate().map(view).collect::<Vec<_>>(),
    })
}
