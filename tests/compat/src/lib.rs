//! Does the tree keep what earlier releases offered and stored?
//!
//! What a release offered is recorded in its folder under `releases/`, as lists of [`Facts`] and as
//! a Rust program. The same code gathers today's facts. `doc/compatibility.md` is the manual.

mod api;
mod dist;
mod facts;
mod flags;
mod json;
mod outputs;
mod record;
mod scratch;
mod tasks;
mod tools;
mod uci;

pub use dist::dist_facts;
pub use facts::Facts;
pub use json::{json_facts, lost_values};
pub use record::{LISTS, check, record, record_keys, releases};
pub use scratch::Scratch;
pub use tools::{Tools, root};
