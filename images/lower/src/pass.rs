//! The names of the passes, by which they are dumped and their faults are reported.

/// In the order in which they run. `doc/lowering.md` says what each does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    Parse,
    Prune,
    Phis,
    Legalize,
    Diamonds,
    Conditions,
    Edges,
    Ranges,
    Pointers,
    Profile,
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
    Emit,
}

impl Pass {
    pub const ALL: [Self; Self::Emit as usize + 1] = {
        use Pass::*;
        [
            Parse, Prune, Phis, Legalize, Diamonds, Conditions, Edges, Ranges, Pointers, Profile,
            Split, Sweep, Alias, Calls, Defer, Schedule, Statics, Pairs, Coalesce, Flow, Fold,
            Recursion, Select, Peephole, Frames, Emit,
        ]
    };

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
