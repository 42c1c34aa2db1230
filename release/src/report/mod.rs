//! The strength report and the download site, from the templates in `release/templates`.

pub mod chart;
mod machines;
mod manual;
mod strength;
mod templates;

use anyhow::Result;
use ferric_machine::Description;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cut::screenshots;
use crate::format::{self, Files, SITE, SUMS, archive, sums};
use crate::hosts;
pub use machines::{machine_views, with_machines};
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

/// `strength.md`, `strength.html` and the site.
pub fn render(facts: Facts) -> Result<Files> {
    let mut site = facts.on_site;
    for machine in Description::all() {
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
        "maps": facts.maps.iter().map(map_view).collect::<Vec<_>>(),
        "meaning": templates::points("meaning.md")?,
        "caveats": templates::points("caveats.md")?,
        "machines": machine_views(&site),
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

/// The host zips among `files`, the commonest computer first.
pub fn computer_views(files: &Files) -> Vec<Value> {
    let mut zips: Vec<_> = files.iter().filter(|(name, _)| format::is_host_zip(name)).collect();
    zips.sort_by_key(|(name, _)| {
        hosts::COMPUTERS.iter().take_while(|(triple, _)| hosts::zip_name(triple) != **name).count()
    });
    let view = |(name, bytes): (&String, &Vec<u8>)| json!({ "file": name, "name": hosts::computer(name), "mb": bytes.len().div_ceil(1 << 20) });
    zips.into_iter().map(view).collect()
}

fn map_view(map: &MemoryMap) -> Value {
    let machine = Description::of(&map.name);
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
