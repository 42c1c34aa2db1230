//! What the tools know of each machine: the contents of `frontends/NAME/machine.toml`.
//!
//! The descriptions are compiled in. The fields here are the file's keys, and their reference.

mod check;

use std::sync::LazyLock;

use serde::Deserialize;

/// Each machine's folder, and the text of its description.
const TEXTS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/texts.rs"));

/// One machine.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Description {
    /// Its folder in `frontends/`. Its crate is `ferric-<id>`.
    #[serde(skip)]
    pub id: String,
    /// What its owners call it.
    pub name: String,
    /// Its place in lists of machines, lowest first. Reports have such a list, so a new one goes last.
    pub order: u32,
    /// Which models the program runs on, in a sentence.
    pub needs: String,
    /// Emulators that a player could use, such as `AppleWin or MAME`.
    pub emulators: String,
    /// What else a player should know, for the manual: its own keys, and where saves go. Markdown.
    pub manual: String,
    /// Its speed.
    pub clock: Clock,
    /// Its memory. The addresses are in the `link.cfg` beside the description.
    pub memory: Memory,
    /// Assembly files in its folder. They are linked in this order, before the lowered Rust.
    pub assembly: Vec<String>,
    /// The files that are released for it, in the order in which they are offered.
    pub files: Vec<File>,
    /// How it is tested.
    pub rig: Rig,
}

/// A machine's speed. Where PAL and NTSC differ, the plain figures are PAL's.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Clock {
    /// The processor's clock. The machine's assembly has it as `CLOCK_HERTZ`.
    pub hertz: u32,
    /// The same on an NTSC machine, as `NTSC_CLOCK_HERTZ`, if the assembly needs it.
    pub ntsc_hertz: Option<u32>,
    /// The cycles a second that the video chip leaves to the program while the board is shown.
    /// Every time that the game, the report or the manual gives for a level comes from this.
    pub program_hertz: u32,
    /// Video frames a second, to the nearest whole one.
    pub frame_hertz: u32,
}

/// What the build may use of a machine's memory, and what it must leave.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Memory {
    /// How much of the ZEROPAGE segment the lowering may take.
    pub zero_page_bytes: u16,
    /// The most stack that lies outside Rust: what start-up leaves there, its call of
    /// `ferric_start`, and the deepest assembly routine with the ROM calls that it makes.
    pub assembly_stack_bytes: u16,
    /// The most stack that interrupts take at once, with the three bytes that the CPU pushes.
    pub interrupt_stack_bytes: u16,
    /// A test fails if `./x size` finds fewer bytes free than this.
    pub least_free_bytes: u32,
}

/// A released file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct File {
    /// Its name: `ferric-<id>.<extension>`.
    #[serde(skip)]
    pub name: String,
    /// The end of its name.
    pub extension: String,
    /// How the builder writes it and the rig reads it: a part in the folder's `tools`, or a shared one.
    pub format: String,
    /// Whether it is a disk that takes saves, rather than the program alone.
    pub disk: bool,
    /// Whether it is not started, but read by another of the files, which needs it in its own folder.
    #[serde(default)]
    pub beside: bool,
    /// What it is for, in a sentence of Markdown.
    pub purpose: String,
    /// How a player starts it, in a line of Markdown for each step.
    pub steps: Vec<String>,
}

/// How a machine is tested.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rig {
    /// The part that is the chips around the rig's own 6502.
    pub model: String,
    /// The part that drives an emulator that we did not write. Trials need one.
    pub emulator: Option<String>,
    /// Whether `./x` cannot install an emulator. The tests then rely on the model, and the
    /// machine's screenshot may lag.
    #[serde(default)]
    pub rare_emulator: bool,
    /// The ways to start it in the emulator. The first gives its screenshot.
    pub trials: Vec<Trial>,
}

/// One way to start one file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Trial {
    /// The file's extension.
    pub file: String,
    /// Words that the emulator's driver knows, such as `ntsc`.
    pub settings: Vec<String>,
}

impl Description {
    /// Every machine, in order.
    ///
    /// # Panics
    ///
    /// If a description is faulty. The image builder then fails to compile, with the same words.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Description>> =
            LazyLock::new(|| check::read_all(TEXTS).unwrap_or_else(|fault| panic!("{fault}")));
        &ALL
    }

    /// The machine whose folder is `id`.
    pub fn of(id: &str) -> Option<&'static Self> {
        Self::all().iter().find(|machine| machine.id == id)
    }

    /// Its files that a player starts.
    #[doc(hidden)]
    pub fn programs(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| !file.beside)
    }

    /// Its file with this extension.
    pub fn file(&self, extension: &str) -> Option<&File> {
        self.files.iter().find(|file| file.extension == extension)
    }
}
