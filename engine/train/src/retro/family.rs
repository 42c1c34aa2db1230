//! Positions in families, packed for the trainer.
//!
//! A family is eight positions that follow one another in the data, and so come from one search or
//! one game. Most of their pieces stand alike, and the rows of those are added up only once.

use std::array::from_fn;

use cozy_chess::BitBoard;
use fastrand::Rng;

use super::network::{ROWS, rows_of};
use crate::data::Sample;

/// Positions in a family.
pub(crate) const FAMILY: usize = 8;
/// The sums of a family: two colours' for each member, and then two that all members share.
pub(super) const SUMS: usize = 2 * FAMILY + 2;
/// Families in a bundle.
pub(super) const BUNDLE: usize = 32;

const WORDS: usize = ROWS.div_ceil(64);

/// A row, and the sum that it goes into.
#[derive(Clone, Copy)]
pub(super) struct Term(u16);

impl Term {
    #[inline]
    pub fn row(self) -> usize {
        usize::from(self.0 & 1023).min(ROWS)
    }

    #[inline]
    pub fn sum(self) -> usize {
        usize::from(self.0 >> 10).min(SUMS - 1)
    }
}

pub(super) struct Family {
    /// How many of its terms are added, and how many after those are taken away.
    pub terms: [u16; 2],
    pub scores: [i16; FAMILY],
    /// The colour of each member's mover, where the first member's is 0.
    pub movers: [u8; FAMILY],
    pub pieces: [u8; FAMILY],
    /// The mover's lead in each role, from pawns to queens.
    pub leads: [[i8; FAMILY]; 5],
}

/// Families from all over the data, which lie together in memory.
#[derive(Default)]
pub(super) struct Bundle {
    pub families: Vec<Family>,
    pub terms: Vec<Term>,
}

impl Bundle {
    /// Packs each whole family of `samples` whose game is wanted.
    pub fn pack(samples: &[Sample], wanted: impl Fn(&Sample) -> bool, rng: &mut Rng) -> Vec<Self> {
        let games = samples.chunk_by(|a, b| a.game == b.game).filter(|game| wanted(&game[0]));
        let mut families = Vec::from_iter(games.flat_map(|game| game.as_chunks().0));
        rng.shuffle(&mut families);
        let bundle = |families: &[&[Sample; FAMILY]]| {
            let mut bundle = Self::default();
            // Copied first, so that the reads from all over memory overlap.
            Vec::from_iter(families.iter().map(|&&it| it)).iter().for_each(|it| bundle.add(it));
            bundle.terms.shrink_to_fit();
            bundle
        };
        families.chunks(BUNDLE).map(bundle).collect()
    }

    fn add(&mut self, members: &[Sample; FAMILY]) {
        let mut views = members.each_ref().map(|member| {
            let mut views = [[0u64; WORDS]; 2];
            for rows in rows_of(member) {
                (0..2).for_each(|side| views[side][rows[side] / 64] |= 1 << (rows[side] % 64));
            }
            views
        });
        // The data does not keep colours, but a member is far more like the first one way round.
        let movers = views.map(|[ours, theirs]| {
            let likeness = |a: [u64; WORDS], b: [u64; WORDS]| {
                a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum::<u32>()
            };
            let [first, second] = views[0];
            let same = likeness(ours, first) + likeness(theirs, second);
            u8::from(likeness(ours, second) + likeness(theirs, first) > same)
        });
        views.iter_mut().zip(movers).for_each(|(views, mover)| views.swap(0, mover.into()));

        let (start, mut taken) = (self.terms.len(), Vec::new());
        for (colour, word) in (0..2).flat_map(|colour| (0..WORDS).map(move |word| (colour, word))) {
            let terms = |bits: u64, sum: usize| {
                let row = move |bit| Term(((2 * sum + colour) << 10 | (64 * word + bit)) as u16);
                BitBoard(bits).into_iter().map(move |bit| row(bit as usize))
            };
            let mut more_than = [0; FAMILY / 2 + 1];
            for bits in views.iter().map(|views| views[colour][word]) {
                more_than =
                    from_fn(|n| more_than[n] | bits & if n == 0 { !0 } else { more_than[n - 1] });
            }
            let shared = more_than[FAMILY / 2];
            self.terms.extend(terms(shared, FAMILY));
            for (member, bits) in views.iter().map(|views| views[colour][word]).enumerate() {
                self.terms.extend(terms(bits & !shared, member));
                taken.extend(terms(shared & !bits, member));
            }
        }
        let leads = members.each_ref().map(Sample::lead);
        self.families.push(Family {
            terms: [self.terms.len() - start, taken.len()].map(|count| count as u16),
            scores: members.map(|member| member.score),
            movers,
            pieces: members.map(|member| member.pieces().count() as u8),
            leads: from_fn(|role| leads.map(|lead| lead[role] as i8)),
        });
        self.terms.extend(taken);
    }
}
