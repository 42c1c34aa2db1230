//! The lowering against two references: its IR interpreter, and the host's own compiler.

mod board;
mod random_ir;
mod refusals;
mod rust_programs;

use std::panic::catch_unwind;

use ferric_lower::{Options, interpret, lower};

const STEP_LIMIT: u64 = 40_000_000;
const SEEDS: std::ops::Range<u64> = 0..120;

/// `FERRIC_SEEDS=1000..5000` runs other seeds.
#[test]
fn random_ir_gives_what_the_interpreter_gives() {
    let seeds = std::env::var("FERRIC_SEEDS").map_or(SEEDS, |seeds| {
        let (first, end) = seeds.split_once("..").expect("FERRIC_SEEDS is FIRST..END");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let differs = |&seed: &u64| {
        let random_ir::Module { ir, reference } = random_ir::module(seed);
        let options = Options {
            zero_page_bytes: [256, 56][seed as usize % 2],
            checked: seed % 3 == 0,
            recursion_limit: random_ir::RECURSION_LIMIT,
        };
        let expected = interpret(&reference, "result", STEP_LIMIT)
            .unwrap_or_else(|error| panic!("the generator is wrong at seed {seed}: {error}"));
        let got = catch_unwind(|| board::run(&ir, random_ir::ROUTINES, &options));
        if got.is_ok_and(|got| got == (0, expected)) {
            return false;
        }
        let file = format!("{}/seed-{seed}", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(format!("{file}.ll"), &ir).unwrap();
        if let Ok(Ok(output)) = catch_unwind(|| lower(&ir, &options)) {
            std::fs::write(format!("{file}.s"), output.assembly).unwrap();
        }
        true
    };
    let wrong: Vec<u64> = seeds.filter(differs).take(10).collect();
    assert!(wrong.is_empty(), "seeds {wrong:?} differ; see {}", env!("CARGO_TARGET_TMPDIR"));
}

#[test]
fn random_ir_has_all_that_the_passes_rely_on() {
    let modules: Vec<String> = SEEDS.map(|seed| random_ir::module(seed).ir).collect();
    for words in [
        "@ferric_rehearsal",
        " cold ",
        "!range",
        "noundef range(",
        "@llvm.assume",
        "@llvm.lifetime.start",
        "store volatile",
        "load volatile",
        "call i24 @blend",
        ", i16 -",
        "store ptr",
        "call ptr @back",
        "align 16",
    ] {
        let count = modules.iter().filter(|ir| ir.contains(words)).count();
        assert!(count >= 5, "only {count} modules have `{words}`");
    }
}

#[test]
fn the_interpreter_refuses_a_broken_promise() {
    for (promise, cause) in [
        ("call void @llvm.assume(i1 false)", "an `assume` is false"),
        ("%byte = load i8, ptr @result, !range !1, !noundef !0", "outside its `range`"),
    ] {
        let ir = format!(
            "@result = global i8 9\n!1 = !{{i8 0, i8 9}}
             define void @ferric_main() {{\n{promise}\nstore i8 1, ptr @result\nret void\n}}"
        );
        let error = interpret(&ir, "result", STEP_LIMIT).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
