//! The table of machines, which `build.rs` makes from their descriptions, and the file formats.

mod apple2;
mod atari;
mod commodore;
/// The `tools/pack.rs` of each machine's folder.
mod own {
    include!(concat!(env!("OUT_DIR"), "/own_pack.rs"));
}

use anyhow::{Context, Result};
use ferric_machine::Description;

use crate::{Program, Workspace};

/// One file that is made from a machine's linked program.
#[derive(Debug)]
pub struct Packaging {
    /// Its name in `target/images` and in a release.
    pub file: &'static str,
    /// Makes its contents. Boot code that stands alone can be built here, with [`crate::link`].
    pub pack: fn(&Workspace, &Program) -> Result<Vec<u8>>,
}

/// How to build for one machine.
#[derive(Debug)]
pub struct Machine {
    /// Its folder in `frontends/`. The crate there is `ferric-<name>`.
    pub name: &'static str,
    /// Assembly files in that folder. They are linked in this order, before the lowered Rust.
    pub assembly: &'static [&'static str],
    /// The ld65 configuration in that folder.
    pub config: &'static str,
    /// How much of the ZEROPAGE segment the lowering may take.
    pub zero_page_bytes: u16,
    /// The most stack that lies outside Rust: what start-up leaves there, its call of
    /// `ferric_start`, and the deepest assembly routine with the ROM calls that it makes.
    pub assembly_stack_bytes: u16,
    /// The most stack that interrupts take at once, with the three bytes that the CPU pushes.
    pub interrupt_stack_bytes: u16,
    /// The files to make.
    pub packaging: &'static [Packaging],
}

/// Every machine that Ferric is built for: the simulator, and each `frontends/*/machine.toml`.
pub static MACHINES: &[Machine] = include!(concat!(env!("OUT_DIR"), "/machines.rs"));

const CONFIG: &str = "link.cfg";

/// The engine alone. It is no machine that a player has, so it has no description.
const SIMULATOR: Machine = Machine {
    name: "sim",
    assembly: &["start.s"],
    config: CONFIG,
    zero_page_bytes: 200,
    assembly_stack_bytes: 4,
    interrupt_stack_bytes: 0,
    packaging: &[Packaging { file: "ferric-sim65.bin", pack: as_linked }],
};

type Pack = fn(&Workspace, &Program) -> Result<Vec<u8>>;

/// Writers of files, by the names that descriptions use.
type Parts = &'static [(&'static str, Pack)];

/// Those that any machine may name.
const FORMATS: Parts = &[
    ("apple2-dsk", apple2::dsk),
    ("apple2-po", apple2::po),
    ("atari-atr", atari::atr),
    ("atari-xex", atari::xex),
    ("c64-d64", commodore::d64),
    ("c64-prg", commodore::c64_prg),
    ("mega65-d81", commodore::d81),
    ("mega65-prg", commodore::mega65_prg),
];

const fn packer(machine: &str, format: &str) -> Option<Pack> {
    match find(own::ALL, machine) {
        Some(own) if find(own, format).is_some() => find(own, format),
        _ => find(FORMATS, format),
    }
}

const fn find<T: Copy>(mut rows: &[(&str, T)], wanted: &str) -> Option<T> {
    while let [(name, found), rest @ ..] = rows {
        // `==` cannot compare texts in a constant.
        if name.eq_ignore_ascii_case(wanted) {
            return Some(*found);
        }
        rows = rest;
    }
    None
}

/// The book, as 128 pages of 512 bytes.
fn book() -> Vec<u8> {
    let mut pages = vec![[0; 512]; 128];
    ferric_core::Engine::new().write_book(&mut pages);
    pages.concat()
}

/// For a format whose header the linker configuration writes.
fn as_linked(_: &Workspace, program: &Program) -> Result<Vec<u8>> {
    Ok(program.bytes.clone())
}

impl Machine {
    /// The row called `name`.
    pub fn named(name: &str) -> Result<&'static Self> {
        MACHINES.iter().find(|machine| machine.name == name).with_context(|| {
            let names: Vec<_> = MACHINES.iter().map(|machine| machine.name).collect();
            format!("there is no machine `{name}`; choose from {}", names.join(", "))
        })
    }

    /// The rows called `names`, or all of them if there are no names.
    pub fn chosen(names: &[String]) -> Result<Vec<&'static Self>> {
        match names {
            [] => Ok(MACHINES.iter().collect()),
            _ => names.iter().map(|name| Self::named(name)).collect(),
        }
    }

    /// The name of its crate.
    pub fn package(&self) -> String {
        format!("ferric-{}", self.name)
    }

    /// The symbols that its assembly takes from its description.
    pub(crate) fn symbols(&self) -> Vec<(&'static str, u32)> {
        let Some(Description { clock, .. }) = Description::of(self.name) else { return Vec::new() };
        let ntsc = clock.ntsc_hertz.map(|hertz| ("NTSC_CLOCK_HERTZ", hertz));
        [("CLOCK_HERTZ", clock.hertz)].into_iter().chain(ntsc).collect()
    }
}
