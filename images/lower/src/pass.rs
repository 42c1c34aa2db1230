//! The names of the passes, by which they are dumped and their faults are reported.

/// In the order in which they run. `doc/lowering.md` says what each does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    Parse,
    Prune,
    Phis,
    Legalize,
    Chains,
    Diamonds,
    Conditions,
    Edges,
    Profile,
    Inline,
    Thread,
    Ranges,
    Pointers,
    Split,
    Sweep,
    Alias,
    Calls,
    Defer,
    Schedule,
    Statics,
    Pairs,
    Coalesce,
    Flow,
    Fold,
    Recursion,
    Select,
    Peephole,
    Frames,
    Merge,
    Emit,
}

impl Pass {
    pub const ALL: [Self; Self::Emit as usize + 1] = {
        use Pass::*;
        [
            Parse, Prune, Phis, Legalize, Chains, Diamonds, Conditions, Edges, Profile, Inline,
            Thread, Ranges, Pointers, Split, Sweep, Alias, Calls, Defer, Schedule, Statics, Pairs,
            Coalesce, Flow, Fold, Recursion, Select, Peephole, Frames, Merge, Emit,
        ]
    };

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
