//! The planted faults: each a slip that a maintainer could make.

use super::Fault;

pub(super) const FAULTS: &[Fault] = &[
    Fault {
        name: "engine-rook-keeps-castling",
        file: "engine/core/src/board/make.rs",
        right: "table[0x77] = !Setup::BLACK_SHORT;",
        wrong: "",
    },
    Fault {
        name: "engine-illegal-en-passant-counts",
        file: "engine/core/src/board/make.rs",
        right: "if legal { crossed } else { NO_PASSANT }",
        wrong: "crossed",
    },
    Fault {
        name: "engine-unmake-forgets-promotion",
        file: "engine/core/src/board/make.rs",
        right: "self.counts[piece] -= 1;",
        wrong: "",
    },
    Fault {
        name: "engine-key-misses-castling-rook",
        file: "engine/core/src/board/key.rs",
        right: "self.toggle(rook, beside);",
        wrong: "",
    },
    Fault {
        name: "engine-captures-miss-en-passant",
        file: "engine/core/src/board/captures.rs",
        right: "self.push_specials();",
        wrong: "",
    },
    Fault {
        name: "engine-fifty-moves-late",
        file: "engine/core/src/board/rules.rs",
        right: "clock[0] >= FIFTY_MOVES",
        wrong: "clock[0] > FIFTY_MOVES",
    },
    Fault {
        name: "engine-search-ignores-repetition",
        file: "engine/core/src/search/node.rs",
        right: "position.repetitions() != 0",
        wrong: "false",
    },
    Fault {
        name: "engine-reset-keeps-table",
        file: "engine/core/src/lib.rs",
        right: "self.table.clear();",
        wrong: "",
    },
    Fault {
        name: "engine-drives-king-to-centre",
        file: "engine/core/src/evaluation/ending.rs",
        right: "let edge = from_middle(prey);",
        wrong: "let edge = 6 - from_middle(prey);",
    },
    Fault {
        name: "lowering-carry-off-by-one",
        file: "images/lower/src/asm/peephole.rs",
        right: "*constant -= 1;",
        wrong: "",
    },
    Fault {
        name: "lowering-stale-register-after-store",
        file: "images/lower/src/asm/peephole.rs",
        right: "forget(&|byte| byte == target)",
        wrong: "forget(&|byte| byte == target && false)",
    },
    Fault {
        name: "lowering-signed-compare-is-unsigned",
        file: "images/lower/src/split/compare.rs",
        right: "positive(a) && positive(b)",
        wrong: "positive(a)",
    },
    Fault {
        name: "lowering-subtraction-drops-borrow",
        file: "images/lower/src/split/bytes.rs",
        right: "std::mem::replace(&mut borrow, true)",
        wrong: "std::mem::replace(&mut borrow, false)",
    },
    Fault {
        name: "lowering-frames-overlap-across-calls",
        file: "images/lower/src/asm/frames.rs",
        right: "outlives.unite(&reach[callee]);",
        wrong: "",
    },
    Fault {
        name: "lowering-recursion-shares-one-slot",
        file: "images/lower/src/narrow/recursion.rs",
        right: "[step(1), call, step(0xff)]",
        wrong: "[call]",
    },
];
