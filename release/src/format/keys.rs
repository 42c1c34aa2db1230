//! The project's release keys, in `release/keys` of its source: `1.pub`, `2.pub` and so on.
//!
//! The last one signs releases. Each may be signed by the one before it, which is how a key hands
//! over to its successor. A key that replaces a lost one has no such signature.

use anyhow::{Context, Result};

use super::Files;
use super::sign::Verifier;

/// Of the key with this number, counted from 1.
pub fn path(number: usize) -> String {
    format!("release/keys/{number}.pub")
}

/// Oldest first.
pub fn all(source: &Files) -> Result<Vec<Verifier>> {
    let files = (1..).map(path).map_while(|name| source.get_key_value(&name));
    files.map(|(name, bytes)| Verifier::parse(bytes).with_context(|| name.clone())).collect()
}

/// Whether an unbroken chain of signatures leads from `earlier` to `last`, the present key.
pub fn vouches(source: &Files, earlier: &Verifier, last: &Verifier) -> bool {
    let keys = all(source).unwrap_or_default();
    let is_last = keys.last().is_some_and(|key| key.text() == last.text());
    let first = keys.iter().position(|key| key.text() == earlier.text());
    let hands_over = |index: usize| keys[index].check(source, &path(index + 2)).is_ok();
    is_last && first.is_some_and(|first| (first..keys.len() - 1).all(hands_over))
}
