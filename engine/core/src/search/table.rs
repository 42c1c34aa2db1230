//! The hash table: what earlier searches found out about a position.

use crate::board::types::{Origin, Square};
use crate::score::{is_loss, is_win};
use crate::{Engine, Observer};

/// The true score is at least the stored one.
pub(crate) const LOWER: u8 = 1;
/// The true score is at most the stored one. An exact score is both bounds.
pub(crate) const UPPER: u8 = 2;

// The bytes of an entry. The locks are the 15 bits of the key that do not choose the entry.
const LOCK_HIGH: usize = 0;
const LOCK_LOW: usize = 1;
const ORIGIN: usize = 2;
const TO: usize = 3;
const SCORE_LOW: usize = 4;
const SCORE_HIGH: usize = 5;
const DEPTH: usize = 6;
/// The bound in the low two bits, and the search's age above them.
const STATUS: usize = 7;
const BOUND: u8 = LOWER | UPPER;

type Entry = [u8; 8];

/// 512 entries, as 16 pages.
#[derive(Clone)]
pub(crate) struct Table {
    age: u8,
    bytes: [u8; 4096],
}

impl Table {
    pub const fn new() -> Self {
        Self { age: 0, bytes: [0; 4096] }
    }

    pub fn clear(&mut self) {
        self.age = 0;
        self.bytes.fill(0);
    }

    /// Marks all entries as left over from earlier searches.
    pub fn grow_older(&mut self) {
        self.age = self.age.wrapping_add(BOUND + 1);
    }

    pub fn scratch<const N: usize>(&mut self) -> &mut [u8; N] {
        self.bytes.first_chunk_mut().expect("the table is larger than what it lends")
    }

    /// The entry for a key. Masking two bytes gives its offset, with no shift.
    #[inline(always)]
    fn entry(&mut self, key: [u8; 3]) -> &mut Entry {
        let offset = usize::from(key[1] & 0x0F) << 8 | usize::from(key[0] & 0xF8);
        self.bytes[offset..].first_chunk_mut().expect("offsets are aligned and below 4096")
    }
}

#[inline(always)]
fn low_lock(key: [u8; 3]) -> u8 {
    key[1] & 0xF0 | key[0] & 0x07
}

impl Engine {
    /// See [`Observer::exchange`].
    #[inline(always)]
    pub(crate) fn exchange<O: Observer>(&mut self, observer: &mut O, is_written: bool) {
        if O::HAS_TABLE {
            self.exchange_entry(observer, is_written);
        }
    }

    #[inline(never)]
    fn exchange_entry<O: Observer>(&mut self, observer: &mut O, is_written: bool) {
        let key = self.position.key();
        observer.exchange(key, self.table.entry(key), is_written);
    }

    /// Looks this position up, and sets the ply's hash move.
    ///
    /// Returns the bound, or 0, and leaves the score and depth in `self.effort`.
    #[inline(never)]
    pub(crate) fn probe(&mut self) -> u8 {
        let (key, ply) = (self.position.key(), self.position.ply);
        let entry = self.table.entry(key);
        if entry[LOCK_HIGH] != key[2] || entry[LOCK_LOW] != low_lock(key) {
            self.picker.forget_hash_move(ply);
            return 0;
        }
        self.picker.hash_origin[ply] = Origin(entry[ORIGIN]);
        self.picker.hash_to[ply] = Square(entry[TO]);
        self.effort.stored_depth = entry[DEPTH];
        let mut score = (u16::from(entry[SCORE_HIGH]) << 8 | u16::from(entry[SCORE_LOW])) as i16;
        // A stored mate is counted from its own position, and a searched one from the root.
        if is_win(score) {
            score -= i16::from(ply);
        } else if is_loss(score) {
            score += i16::from(ply);
        }
        self.effort.stored_score = score;
        entry[STATUS] & BOUND
    }

    /// Stores this ply's best move and score, unless that would evict deeper work of this search.
    #[inline(never)]
    pub(crate) fn store(&mut self, bound: u8) {
        let (key, ply, age) = (self.position.key(), self.position.ply, self.table.age);
        let depth = self.nodes.depth[ply];
        let entry = self.table.entry(key);
        if entry[STATUS] & !BOUND == age && entry[DEPTH] > depth + 1 && entry[LOCK_HIGH] != key[2] {
            return;
        }
        entry[LOCK_HIGH] = key[2];
        entry[LOCK_LOW] = low_lock(key);
        entry[DEPTH] = depth;
        entry[STATUS] = age | bound;
        entry[ORIGIN] = self.nodes.best_origin[ply].0;
        entry[TO] = self.nodes.best_to[ply].0;
        let mut score = self.nodes.best.get(ply);
        if is_win(score) {
            score += i16::from(ply);
        } else if is_loss(score) {
            score -= i16::from(ply);
        }
        entry[SCORE_LOW] = score as u8;
        entry[SCORE_HIGH] = (score >> 8) as u8;
    }
}
