//! The search's tunable numbers. Scores are in the engine's unit, two centipawns.
//!
//! They are constants, unless the `tune` feature lets `ferric-train` set them.

use crate::Engine;
use crate::column::Column;

macro_rules! knobs {
    ($($(#[$doc:meta])* $name:ident = $value:literal ~ $step:literal,)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Knob {
            $($(#[$doc])* $name,)*
        }

        const VALUES: [u8; [$($value),*].len()] = [$($value),*];

        /// Each knob's name, its value, and a change that is large enough to be felt.
        #[cfg(feature = "tune")]
        pub const KNOBS: [(&str, u8, u8); VALUES.len()] = [$((stringify!($name), $value, $step)),*];
    };
}

knobs! {
    /// How far above beta the evaluation ends a node unsearched, at depth 1 and for each ply more.
    StandingBase = 26 ~ 10,
    StandingSlope = 51 ~ 12,
    /// How far above beta a stored score ends a node, though its search was two plies shallower.
    ShallowerMargin = 60 ~ 16,
    /// How far below alpha the evaluation makes quiet moves futile.
    FutilityBase = 74 ~ 16,
    FutilitySlope = 47 ~ 12,
    /// The moves tried before quiet ones are dropped: at depth 1, and in eighths of depth squared.
    TriedBase = 6 ~ 1,
    TriedSlope = 9 ~ 4,
    /// Sixteenths of a ply by which a late move is reduced: for any, and for each doubling.
    ReductionBase = 6 ~ 5,
    ReductionByDepth = 5 ~ 4,
    ReductionByCount = 16 ~ 3,
    /// What is taken off that at a node that is improving.
    ImprovingRelief = 11 ~ 5,
    /// Sixteenths of a ply that a null move skips: at any depth, and for each ply of it.
    PassBase = 50 ~ 12,
    PassSlope = 5 ~ 2,
    /// What a capture must leave to spare for it to be skipped as too small.
    DeltaMargin = 48 ~ 20,
    /// Half the width of the first window at the root.
    Aspiration = 9 ~ 5,
    /// How far beyond the score a window that has failed is opened.
    Widening = 26 ~ 12,
    /// The iteration that follows the first, in all but the smallest searches.
    SecondDepth = 4 ~ 1,
    /// The greatest depth at which a move that seems to lose material is dropped.
    WastefulDepth = 3 ~ 1,
    /// The least depth at which a check that gives up material is tried.
    SacrificeDepth = 3 ~ 1,
    /// The rank, among the quiet moves, of a capture that seems to lose material.
    LosingRank = 34 ~ 30,
    /// What a quiet move's rank gains if it gives check, and if its piece is under attack.
    CheckBonus = 77 ~ 35,
    EscapeBonus = 92 ~ 35,
    /// What is added to the change in evaluation that a quiet move makes, before history learns it.
    QuietGain = 16 ~ 8,
    /// What is taken off the worth of the move, as the network has it.
    Modesty = 7 ~ 3,
    /// The history of an untried move to the middle of the board.
    FirstRate = 74 ~ 25,
    /// The shares of work, of which the soft amount has 32, plus the unrest, beyond which no iteration starts.
    SpentToDeepen = 11 ~ 2,
    /// The same, plus twice the unrest, beyond which a best move that has held ends the search.
    SpentToGoOn = 32 ~ 6,
    /// The unrest that a new best move or a falling score adds. Each iteration halves it.
    Unrest = 19 ~ 2,
}

/// Entries in a table by depth or by count. The last stands for all beyond.
const ENTRIES: usize = 16;
/// Eight times the base-2 logarithm.
const LOGARITHMS: [u8; ENTRIES] = [0, 0, 8, 13, 16, 19, 21, 22, 24, 25, 27, 28, 29, 30, 30, 31];

/// The knobs, and the tables that save the search multiplying by them.
#[derive(Clone)]
pub(crate) struct Tuning {
    values: [u8; VALUES.len()],
    pub standing_margin: Column<u8, ENTRIES>,
    pub futility_margin: Column<u8, ENTRIES>,
    pub moves_tried: Column<u8, ENTRIES>,
    pub reduction_by_depth: Column<u8, ENTRIES>,
    pub reduction_by_count: Column<u8, ENTRIES>,
    pub pass_depth: Column<u8, ENTRIES>,
}

const fn byte(value: u16) -> u8 {
    if value > 255 { 255 } else { value as u8 }
}

impl Tuning {
    const fn new(values: [u8; VALUES.len()]) -> Self {
        use Knob::*;
        let zeros = Column::of(0);
        let mut tuning = Self {
            values,
            standing_margin: zeros,
            futility_margin: zeros,
            moves_tried: zeros,
            reduction_by_depth: zeros,
            reduction_by_count: zeros,
            pass_depth: zeros,
        };
        let mut index = 1;
        while index < ENTRIES {
            let (n, log) = (index as u16, LOGARITHMS[index] as u16);
            tuning.standing_margin.0[index] = tuning.line(StandingBase, StandingSlope, 8 * (n - 1));
            tuning.futility_margin.0[index] = tuning.line(FutilityBase, FutilitySlope, 8 * (n - 1));
            tuning.moves_tried.0[index] = tuning.line(TriedBase, TriedSlope, n * n - 1);
            tuning.reduction_by_depth.0[index] = tuning.line(ReductionBase, ReductionByDepth, log);
            tuning.reduction_by_count.0[index] =
                byte(values[ReductionByCount as usize] as u16 * log / 8);
            tuning.pass_depth.0[index] =
                1 + tuning.line(PassBase, PassSlope, 8 * n).saturating_sub(16) / 16;
            index += 1;
        }
        tuning
    }

    const fn line(&self, base: Knob, slope: Knob, eighths: u16) -> u8 {
        byte(self.values[base as usize] as u16 + self.values[slope as usize] as u16 * eighths / 8)
    }
}

static TUNING: Tuning = Tuning::new(VALUES);

impl Engine {
    #[inline(always)]
    pub(crate) fn tuning(&self) -> &Tuning {
        #[cfg(feature = "tune")]
        if let Some(tuning) = &self.tuning {
            return tuning;
        }
        &TUNING
    }

    #[inline(always)]
    pub(crate) fn knob(&self, knob: Knob) -> u8 {
        self.tuning().values[knob as usize]
    }

    /// Sets every knob, in the order of [`KNOBS`].
    #[cfg(feature = "tune")]
    pub fn set_knobs(&mut self, values: [u8; KNOBS.len()]) {
        self.tuning = Some(Tuning::new(values));
    }
}
