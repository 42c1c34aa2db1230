//! Where the engine lies on a 6502, and the memory that it lends to cold code.
//!
//! A function marked `link_section = "cold.NAME"` is kept out of view, with all that only its part
//! uses, until it is called. `doc/lowering.md` has the rules. Nothing that runs during a search can
//! be cold, and the keys that point at the board should not wait for a part either.

use core::ops::{Deref, DerefMut};

use ferric_core::Engine;

/// A static of its own. A pointer into one static keeps all that follows it out of zero page, so
/// only thus can both the engine's scalars and the table's go there.
static mut ENGINE: Engine = Engine::new();

unsafe extern "C" {
    fn ferric_lend(start: *mut u8, bytes: usize);
}

/// The engine of the one game that a machine has.
pub(crate) struct OwnEngine(());

impl OwnEngine {
    pub const fn new() -> Self {
        Self(())
    }

    /// Tells the lowering where cold parts run: in what only a search uses.
    #[inline(always)]
    pub fn lend_window(&mut self) {
        let (engine, idle) = ((&raw mut ENGINE).cast::<u8>(), Engine::IDLE_BYTES);
        // SAFETY: the range is within the engine, any bytes are valid there, and a search writes
        // each before it reads it.
        unsafe { ferric_lend(engine.add(idle.start), idle.len()) }
    }
}

impl Deref for OwnEngine {
    type Target = Engine;

    #[inline(always)]
    fn deref(&self) -> &Engine {
        let engine = &raw const ENGINE;
        // SAFETY: `entry!` makes one game, so borrowing its handle is borrowing the engine.
        unsafe { &*engine }
    }
}

impl DerefMut for OwnEngine {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Engine {
        let engine = &raw mut ENGINE;
        // SAFETY: as in `deref`.
        unsafe { &mut *engine }
    }
}
