//! The hash table, which all threads share without a lock.
//!
//! An entry is one atomic word, and a check beside it that mixes the key with that word. If two
//! threads write at once, the halves no longer agree, and the entry is missed.

use alloc::vec::Vec;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU8, AtomicU16, AtomicU64};

use crate::position::Packed;
use crate::score::WON;

/// The true score is at least the stored one.
pub(crate) const LOWER: u8 = 1;
/// The true score is at most the stored one. An exact score is both bounds.
pub(crate) const UPPER: u8 = 2;
const PRINCIPAL: u8 = 4;
/// The age lies above the bounds and `PRINCIPAL`.
const ONE_SEARCH: u8 = 8;

/// A hash table of the size asked for does not fit in memory.
#[derive(Debug, thiserror::Error)]
#[error("there is no memory for {0} MiB")]
pub struct NoMemory(usize);

/// What is known of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub best: Packed,
    pub score: i32,
    /// The evaluation, before any correction.
    pub evaluation: i32,
    pub depth: i32,
    pub bound: u8,
    /// Whether it has ever lain on the principal variation.
    pub principal: bool,
}

impl Entry {
    /// Whether the true score lies on the same side of `threshold` as the stored one.
    pub fn decides(&self, threshold: i32) -> bool {
        self.bound & if self.score >= threshold { LOWER } else { UPPER } != 0
    }
}

/// Half a cache line.
#[derive(Default)]
#[repr(align(32))]
struct Bucket {
    words: [AtomicU64; 3],
    checks: [AtomicU16; 3],
}

pub(crate) struct Table {
    buckets: Vec<Bucket>,
    age: AtomicU8,
}

fn check(key: u64, word: u64) -> u16 {
    let word = word ^ word >> 32;
    (key ^ word ^ word >> 16) as u16
}

fn depth_in(word: u64) -> i32 {
    i32::from((word >> 48) as u8)
}

fn flags_in(word: u64) -> u8 {
    (word >> 56) as u8
}

/// Moves a mate `plies` nearer. A stored one counts from its own position, not from the root.
fn nearer(score: i32, plies: i32) -> i32 {
    if score.abs() >= WON { score + score.signum() * plies } else { score }
}

impl Table {
    pub fn new(mebibytes: usize) -> Result<Self, NoMemory> {
        let count = mebibytes.max(1).saturating_mul((1 << 20) / size_of::<Bucket>());
        let mut buckets = Vec::new();
        buckets.try_reserve_exact(count).map_err(|_| NoMemory(mebibytes))?;
        buckets.resize_with(count, Bucket::default);
        Ok(Self { buckets, age: AtomicU8::new(0) })
    }

    pub fn clear(&self) {
        self.age.store(0, Relaxed);
        for bucket in &self.buckets {
            bucket.words.iter().for_each(|word| word.store(0, Relaxed));
            bucket.checks.iter().for_each(|check| check.store(0, Relaxed));
        }
    }

    /// Marks all entries as left over from earlier searches.
    pub fn grow_older(&self) {
        self.age.fetch_add(ONE_SEARCH, Relaxed);
    }

    /// The searches since `word` was stored.
    fn staleness(&self, word: u64) -> i32 {
        let stored = flags_in(word) & !(ONE_SEARCH - 1);
        i32::from(self.age.load(Relaxed).wrapping_sub(stored) / ONE_SEARCH)
    }

    /// Entries in a thousand that this search has written.
    pub fn fullness(&self) -> usize {
        let words = self.buckets.iter().flat_map(|bucket| &bucket.words).take(1000);
        words.map(|word| word.load(Relaxed)).filter(|&w| w != 0 && self.staleness(w) == 0).count()
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    /// Starts bringing a key's bucket into the cache.
    #[inline]
    pub fn prefetch(&self, key: u64) {
        let bucket = self.bucket(key);
        // SAFETY: every x86-64 has SSE, and a prefetch changes nothing.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(core::ptr::from_ref(bucket).cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        core::hint::black_box(bucket.checks[0].load(Relaxed));
    }

    /// The place and the word of a key's entry.
    #[inline]
    fn find(bucket: &Bucket, key: u64) -> Option<(usize, u64)> {
        (0..3).map(|place| (place, bucket.words[place].load(Relaxed))).find(|&(place, word)| {
            bucket.checks[place].load(Relaxed) == check(key, word) && word != 0
        })
    }

    #[inline]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let (_, word) = Self::find(self.bucket(key), key)?;
        Some(Entry {
            best: Packed(word as u16),
            score: nearer(i32::from((word >> 16) as i16), -(ply as i32)),
            evaluation: i32::from((word >> 32) as i16),
            depth: depth_in(word),
            bound: flags_in(word) & (LOWER | UPPER),
            principal: flags_in(word) & PRINCIPAL != 0,
        })
    }

    /// Stores over the position's own entry unless that is much deeper, or else over the
    /// shallowest and oldest in its bucket.
    #[inline]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let bucket = self.bucket(key);
        let place = if let Some((place, old)) = Self::find(bucket, key) {
            let weight = entry.depth + 4 + 2 * i32::from(entry.principal);
            if entry.bound != LOWER | UPPER && self.staleness(old) == 0 && weight <= depth_in(old) {
                return;
            }
            if entry.best == Packed::NONE {
                entry.best = Packed(old as u16);
            }
            place
        } else {
            let worth = |place: &usize| {
                let word = bucket.words[*place].load(Relaxed);
                depth_in(word) - 4 * self.staleness(word) - i32::from(word == 0)
            };
            (0..3).min_by_key(worth).unwrap_or(0)
        };
        let flags = self.age.load(Relaxed) | entry.bound | (PRINCIPAL * u8::from(entry.principal));
        let word = u64::from(entry.best.0)
            | u64::from(nearer(entry.score, ply as i32) as u16) << 16
            | u64::from(entry.evaluation as u16) << 32
            | u64::from(entry.depth as u8) << 48
            | u64::from(flags) << 56;
        bucket.words[place].store(word, Relaxed);
        bucket.checks[place].store(check(key, word), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::mated_at;

    const ENTRY: Entry = Entry {
        best: Packed(7),
        score: -9,
        evaluation: -3,
        depth: 9,
        bound: UPPER,
        principal: true,
    };

    #[test]
    fn an_entry_comes_back_with_its_mate_counted_from_the_new_root() {
        let table = Table::new(1).unwrap();
        table.store(5, 4, ENTRY);
        assert_eq!((table.probe(5, 2), table.probe(6, 2)), (Some(ENTRY), None));
        table.store(5, 4, Entry { score: mated_at(10), best: Packed::NONE, ..ENTRY });
        assert_eq!(table.probe(5, 2), Some(Entry { score: mated_at(8), ..ENTRY }));
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry_until_the_deep_ones_are_old() {
        let table = Table::new(1).unwrap();
        let kept = || Vec::from_iter((1..=6).filter(|&key| table.probe(key, 0).is_some()));
        for (key, depth) in [(1, 9), (2, 1), (3, 8), (4, 2)] {
            table.store(key, 0, Entry { depth, ..ENTRY });
        }
        assert_eq!(kept(), [1, 3, 4]);
        (0..3).for_each(|_| table.grow_older());
        (5..=6).for_each(|key| table.store(key, 0, Entry { depth: 1, ..ENTRY }));
        assert_eq!(kept(), [1, 5, 6]);
    }

    #[test]
    fn a_torn_entry_is_missed_and_a_huge_table_refused() {
        let table = Table::new(1).unwrap();
        table.store(5, 0, ENTRY);
        table.bucket(5).words[0].fetch_xor(1 << 20, Relaxed);
        assert_eq!(table.probe(5, 0), None);
        assert!(Table::new(usize::MAX).is_err());
    }
}
