//! The book, for a machine that keeps its pages out of view.

use ferric_core::{Clue, Engine};

unsafe extern "C" {
    static mut ferric_window: u8;
}

/// [`Platform::look_up`](ferric_game::Platform::look_up). `read` puts the clue's page, 512 bytes, at
/// the address that it is given, and says whether it could.
#[inline(always)]
pub fn look_up(clue: &Clue, read: impl FnOnce(*mut u8) -> bool) -> Option<[u8; 2]> {
    const { assert!(Engine::IDLE_BYTES.end - Engine::IDLE_BYTES.start >= 512) };
    // Naming the window of the cold parts tells the lowering that what was there is gone.
    let page = &raw mut ferric_window;
    // SAFETY: the page lies within the window, and nothing else uses that now.
    if read(page) { clue.look_up(unsafe { &*page.cast() }) } else { None }
}
