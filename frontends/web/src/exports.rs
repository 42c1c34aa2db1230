//! What JavaScript calls, and offers. It writes a request at [`reserve`], and reads the reply at [`reply`].

use alloc::string::String;
use alloc::vec::Vec;

use crate::{Searcher, Table};

#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Milliseconds since some moment.
    pub(crate) safe fn now() -> f64;
    /// Passes on so many bytes of UTF-8, while a search goes on.
    fn tell(text: *const u8, length: usize);
}

pub(crate) fn report(line: &str) {
    // SAFETY: the page only reads the bytes.
    unsafe { tell(line.as_ptr(), line.len()) }
}

#[derive(Default)]
struct State {
    request: Vec<u8>,
    reply: String,
    table: Table,
    searcher: Searcher,
}

fn with_state<T>(use_it: impl FnOnce(&mut State) -> T) -> T {
    static mut STATE: Option<State> = None;
    let state = &raw mut STATE;
    // SAFETY: the module has one thread and its imports call nothing of it, so no export
    // runs inside another.
    use_it(unsafe { &mut *state }.get_or_insert_default())
}

/// Makes room for a request.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    with_state(|state| {
        state.request.resize(length, 0);
        state.request.as_mut_ptr()
    })
}

/// Gives the request to the game, or else to the search, and returns the reply's length.
#[unsafe(no_mangle)]
extern "C" fn obey(is_search: bool) -> usize {
    with_state(|State { request, reply, table, searcher }| {
        *reply = if is_search { searcher.obey(request) } else { table.obey(request) };
        reply.len()
    })
}

/// Where the reply is, in UTF-8.
#[unsafe(no_mangle)]
extern "C" fn reply() -> *const u8 {
    with_state(|state| state.reply.as_ptr())
}
