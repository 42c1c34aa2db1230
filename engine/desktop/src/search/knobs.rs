//! The search's numbers that `./x train tune --desktop` tunes. Margins are in centipawns, and
//! reductions in 1,024ths of a ply.

macro_rules! knobs {
    ($($(#[$about:meta])* $name:ident = $value:literal by $step:literal,)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Knob {
            $($(#[$about])* $name,)*
        }

        /// Each knob's name, its value, and the step by which tuning nudges it.
        pub const KNOBS: [(&str, i32, i32); [$($value),*].len()] =
            [$((stringify!($name), $value, $step)),*];
    };
}

knobs! {
    /// The first window's reach on each side.
    Aspiration = 15 by 4,
    /// A node that stands this far above beta for each ply is not searched.
    StandingSlope = 59 by 14,
    StandingImproving = 23 by 20,
    StandingUnthreatened = 23 by 15,
    /// A node this far below alpha goes to quiescence.
    RazorBase = 120 by 50,
    RazorSlope = 175 by 45,
    /// A pass is tried from this far above beta, less `PassSlope` a ply.
    PassBase = 71 by 35,
    PassSlope = 4 by 5,
    /// A pass is searched a ply less for each so much above beta.
    PassLead = 163 by 40,
    ProbCut = 173 by 35,
    /// After a reduced move that left its side this much worse, the search is a ply shorter still.
    Hindsight = 58 by 25,
    ReductionBase = 788 by 170,
    ReductionSlope = 116 by 16,
    ReductionCuts = 1431 by 300,
    ReductionWorse = 636 by 250,
    ReductionCutoffs = 896 by 250,
    ReductionHashCapture = 717 by 300,
    ReductionPrincipal = 594 by 300,
    ReductionCheck = 994 by 300,
    ReductionCapture = 706 by 300,
    /// What 1,024 of history takes off a reduction.
    ReductionHistory = 122 by 22,
    /// The same for each centipawn by which the evaluation was corrected.
    ReductionDoubt = 7 by 4,
    /// A reduced move that beats alpha by this much is searched a ply deeper.
    Deeper = 46 by 16,
    /// Sixteenths of the quiet moves that a node tries, before those for its depth.
    TriedBase = 50 by 16,
    TriedSlope = 18 by 4,
    /// What a quiet move may be hoped to gain.
    HopeBase = 65 by 25,
    HopeSlope = 78 by 18,
    /// What a capture may be hoped to gain beyond its victim, for each ply.
    CaptureHope = 125 by 45,
    /// A quiet move with a history this far below 0 for each ply is not tried.
    PoorHistory = 2983 by 1000,
    /// What a move may lose by exchange.
    QuietStake = 20 by 6,
    CaptureStake = 90 by 22,
    /// What a capture in quiescence must leave to spare for it to be skipped as too small.
    Delta = 111 by 35,
    /// What a cutoff adds to its move's history for each ply, and takes from those that failed.
    Bonus = 276 by 60,
    Malus = 304 by 60,
    /// What a quiet move's history gains for each centipawn that it added to the evaluation.
    Swing = 6 by 4,
    /// What a quiet move's rank gains by check, and by fleeing from a lesser piece.
    RankCheck = 8889 by 3000,
    RankEscape = 12492 by 4000,
    /// The weights of the corrections, in 8,192ths.
    CorrectPawns = 20 by 6,
    CorrectPieces = 7 by 4,
    CorrectSides = 13 by 4,
    CorrectMoves = 17 by 5,
}

#[cfg(feature = "train")]
thread_local! {
    /// What this thread's searches add to each knob.
    pub static KNOB_CHANGES: [std::cell::Cell<i32>; KNOBS.len()] =
        const { [const { std::cell::Cell::new(0) }; KNOBS.len()] };
}

#[inline(always)]
pub(super) fn knob(knob: Knob) -> i32 {
    let value = KNOBS[knob as usize].1;
    #[cfg(feature = "train")]
    let value = value + KNOB_CHANGES.with(|changes| changes[knob as usize].get());
    value
}
