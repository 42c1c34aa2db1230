//! Scores, in centipawns for the side to move.

/// The deepest ply that a search enters.
pub(crate) const MAX_PLY: usize = 120;
/// The score of giving mate at the root. Mate at a later ply scores one less for each.
pub(crate) const MATE: i32 = 32_000;
/// Beyond every score.
pub(crate) const INFINITE: i32 = MATE + 1;
/// The least score that is a forced mate.
pub(crate) const WON: i32 = MATE - 2 * MAX_PLY as i32;
/// The most that an evaluation may claim.
pub(crate) const MOST_EVALUATED: i32 = 20_000;
/// The score of a root that a tablebase has as won. One at a later ply scores one less for each.
pub(crate) const TABLE_WIN: i32 = 25_000;

pub(crate) const fn is_decisive(score: i32) -> bool {
    score.abs() >= WON
}

pub(crate) const fn mated_at(ply: usize) -> i32 {
    ply as i32 - MATE
}

/// The worth of a position to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i32);

impl Score {
    /// The score in hundredths of a pawn. A mate is beyond 30,000 either way.
    pub const fn centipawns(self) -> i32 {
        self.0
    }

    /// The moves until mate: negative if the side to move loses, and 0 if it is mated already.
    pub const fn mate_in(self) -> Option<i32> {
        if self.0 >= WON {
            Some((MATE - self.0 + 1) / 2)
        } else if self.0 <= -WON {
            Some(-(MATE + self.0) / 2)
        } else {
            None
        }
    }
}

impl core::fmt::Display for Score {
    /// As UCI writes it: `cp 31` or `mate -2`.
    fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
        match self.mate_in() {
            Some(moves) => write!(out, "mate {moves}"),
            None => write!(out, "cp {}", self.0),
        }
    }
}
