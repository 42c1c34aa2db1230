//! `size`: the memory map of each machine.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use anyhow::Result;
use ferric_build::{Image, Machine, Segment};
use ferric_machine::Description;
use serde::Serialize;

use crate::REPORT_VERSION;
use crate::symbols::{Item, items};

/// What the lowering calls a constant that has no name in Rust, such as a text.
const UNNAMED: &str = "constant";

/// The memory maps of some machines.
#[derive(Serialize)]
pub struct Sizes {
    version: u32,
    machines: Vec<MemoryMap>,
}

#[derive(Serialize)]
struct MemoryMap {
    name: &'static str,
    segments: Vec<Span>,
    /// The sum over the segments.
    bytes: u32,
    /// The worst case, as the build computed it.
    stack_bytes: u16,
    /// See [`free_bytes`].
    #[serde(skip_serializing_if = "Option::is_none")]
    free_bytes: Option<u32>,
    /// The floor under them, from the machine's description.
    #[serde(skip_serializing_if = "Option::is_none")]
    least_free_bytes: Option<u32>,
    /// See [`engine_room`].
    #[serde(skip_serializing_if = "Option::is_none")]
    engine_room_bytes: Option<u32>,
    crates: BTreeMap<String, CrateSize>,
    /// The largest functions and statics.
    largest: Vec<Span>,
    /// Only in the simulator image, where the engine has a static to itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    engine: Option<EngineSize>,
}

#[derive(Serialize)]
struct Span {
    name: String,
    start: u16,
    bytes: u32,
}

/// Code that was inlined counts towards its caller.
#[derive(Default, Serialize)]
struct CrateSize {
    code_bytes: u32,
    data_bytes: u32,
}

/// The engine's share of the simulator image. What has no clear owner counts against the engine.
#[derive(Serialize)]
pub(crate) struct EngineSize {
    /// All code but the functions that speak UCI, so the lowering's runtime too.
    pub(crate) code_bytes: u32,
    /// Constant tables, the network and the book among them.
    constant_bytes: u32,
    /// Zero page, the position, the stacks, the hash table, and the frames of all functions.
    variable_bytes: u32,
    bytes: u32,
    network_bytes: u32,
    book_bytes: u32,
}

impl EngineSize {
    pub(crate) fn of(image: &Image) -> Result<Self> {
        let items = items(image)?;
        let is_engine = |item: &&Item| match item.crate_name() {
            Some("ferric_sim" | "ferric_uci_shared") => item.name.ends_with("::SESSION"),
            _ => item.name != UNNAMED,
        };
        // A constant with no name is the engine's if the engine refers to it.
        let sources = items.iter().filter(is_engine).map(|it| it.source(&image.lowered.assembly));
        let engine_source: String = sources.collect();
        let is_front_end = |item: &&Item| match item.name.as_str() {
            UNNAMED => !engine_source.contains(&item.label),
            _ => !is_engine(item),
        };
        let engine_part = |names: &[&str]| -> u32 {
            let segments = image.program.segments.iter().filter(|it| names.contains(&&*it.name));
            let part = |segment: &Segment| {
                let addresses = u32::from(segment.start)..u32::from(segment.start) + segment.size;
                let inside =
                    items.iter().filter(|it| addresses.contains(&it.addresses.start.into()));
                segment.size - inside.filter(is_front_end).map(Item::bytes).sum::<u32>()
            };
            segments.map(part).sum()
        };
        let tables_of = |module| {
            let tables = items.iter().filter(|item| !item.is_code && item.name.starts_with(module));
            tables.map(Item::bytes).sum()
        };
        let code_bytes = engine_part(&["CODE"]);
        let constant_bytes = engine_part(&["RODATA", "TABLES"]);
        let variable_bytes = engine_part(&["ZEROPAGE", "DATA", "BSS", "PAGES"]);
        Ok(Self {
            code_bytes,
            constant_bytes,
            variable_bytes,
            bytes: code_bytes + constant_bytes + variable_bytes,
            network_bytes: tables_of("ferric_core::evaluation::network::"),
            book_bytes: tables_of("ferric_core::book::"),
        })
    }
}

impl fmt::Display for EngineSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { code_bytes, constant_bytes, variable_bytes, bytes, .. } = self;
        write!(f, "Engine: {code_bytes} bytes of code + {constant_bytes} of constants + ")?;
        writeln!(f, "{variable_bytes} of variables = {bytes}")?;
        let (network, book) = (self.network_bytes, self.book_bytes);
        let rest = bytes - network - book;
        write!(f, "Without the network's {network} bytes and the book's {book}: {rest}")
    }
}

/// The bytes that are left at the ends of the areas that the linker configuration gives
/// `define = yes`. `None` if there is no such area.
pub fn free_bytes(image: &Image) -> Option<u32> {
    image.program.free_bytes().map(|(_, bytes)| bytes).reduce(|a, b| a + b)
}

/// The memory that the engine could grow to: its own code, tables and state, without the book, and
/// all that is free. `None` if the linker configuration gives no area `define = yes`.
pub fn engine_room(image: &Image) -> Result<Option<u32>> {
    let is_engine =
        |it: &Item| it.crate_name() == Some("ferric_core") && !it.name.contains("::book::");
    let own: u32 = items(image)?.iter().filter(|it| is_engine(it)).map(Item::bytes).sum();
    Ok(free_bytes(image).map(|free| free + own + size_of::<ferric_core::Engine>() as u32))
}

/// Maps each image, and lists its `top` largest items.
pub fn sizes(images: &[(&'static Machine, Image)], top: usize) -> Result<Sizes> {
    let machines = images.iter().map(|(machine, image)| memory_map(machine.name, image, top));
    Ok(Sizes { version: REPORT_VERSION, machines: machines.collect::<Result<_>>()? })
}

fn memory_map(name: &'static str, image: &Image, top: usize) -> Result<MemoryMap> {
    let segments: Vec<_> = (image.program.segments.iter())
        .map(|it| Span { name: it.name.clone(), start: it.start, bytes: it.size })
        .collect();

    let mut items = items(image)?;
    let mut crates = BTreeMap::<_, CrateSize>::new();
    for item in &items {
        let size = crates.entry(item.crate_name().unwrap_or("other").to_owned()).or_default();
        *(if item.is_code { &mut size.code_bytes } else { &mut size.data_bytes }) += item.bytes();
    }
    items.sort_by_key(|item| Reverse(item.bytes()));
    let largest = (items.into_iter().take(top))
        .map(|item| Span { start: item.addresses.start, bytes: item.bytes(), name: item.name })
        .collect();

    Ok(MemoryMap {
        name,
        bytes: segments.iter().map(|segment| segment.bytes).sum(),
        segments,
        stack_bytes: image.stack_bytes,
        free_bytes: free_bytes(image),
        least_free_bytes: Description::of(name).map(|machine| machine.memory.least_free_bytes),
        engine_room_bytes: engine_room(image)?,
        crates,
        largest,
        engine: (name == "sim").then(|| EngineSize::of(image)).transpose()?,
    })
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let last = u32::from(self.start) + self.bytes.saturating_sub(1);
        write!(f, "  ${:04X}-${last:04X} {:>6}  {}", self.start, self.bytes, self.name)
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for map in &self.machines {
            writeln!(f, "{}: {} bytes; stack at most {}", map.name, map.bytes, map.stack_bytes)?;
            map.segments.iter().try_for_each(|segment| writeln!(f, "{segment}"))?;
            writeln!(f, "\n         code   data  crate")?;
            for (name, size) in &map.crates {
                writeln!(f, "{:>13}{:>7}  {name}", size.code_bytes, size.data_bytes)?;
            }
            writeln!(f)?;
            map.largest.iter().try_for_each(|item| writeln!(f, "{item}"))?;
            map.engine.iter().try_for_each(|engine| writeln!(f, "\n{engine}"))?;
            writeln!(f)?;
        }
        for map in &self.machines {
            if let Some((free, floor)) = map.free_bytes.zip(map.least_free_bytes) {
                writeln!(f, "{:<8}{free:>6} bytes free; machine.toml asks for {floor}", map.name)?;
            }
        }
        Ok(())
    }
}
