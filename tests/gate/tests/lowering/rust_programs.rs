//! Each program is compiled twice: into this test, and through rustc and the lowering.

use ferric_build::{PANIC_EXIT_CODE, Workspace};
use ferric_lower::{Options, interpret};

use crate::{STEP_LIMIT, board};

#[path = "programs/aggregates.rs"]
mod aggregates;
#[path = "programs/integers.rs"]
mod integers;
#[path = "programs/recursion.rs"]
mod recursion;
#[path = "programs/slices.rs"]
mod slices;

const SEED: u8 = 0x5b;

/// Wraps `fn run(seed: u8, out: &mut [u8; 256])`. The seed is hidden from the optimiser.
pub fn compile(program: &str) -> String {
    let harness = format!(
        "#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! {{ loop {{}} }}
         #[unsafe(export_name = \"result\")] static mut RESULT: [u8; 256] = [0; 256];
         static mut SEED: u8 = {SEED};
         #[unsafe(no_mangle)] extern \"C\" fn ferric_main() {{
             unsafe {{ run((&raw const SEED).read_volatile(), &mut *&raw mut RESULT) }}
         }}"
    );
    Workspace::find().unwrap().source_to_ir(&format!("#![no_std]\n{program}\n{harness}")).unwrap()
}

fn agrees(source: &str, run: fn(u8, &mut [u8; 256])) {
    let mut expected = [0; 256];
    run(SEED, &mut expected);
    assert!(
        expected.iter().filter(|&&byte| byte != 0).count() > 16,
        "the program shows too little"
    );
    let ir = compile(source);
    assert_eq!(interpret(&ir, "result", STEP_LIMIT).unwrap(), expected, "in the interpreter");
    for checked in [false, true] {
        let options = Options { checked, ..Options::default() };
        assert_eq!(board::run(&ir, "", &options), (0, expected.to_vec()), "checked: {checked}");
    }
}

#[test]
fn integers() {
    agrees(include_str!("programs/integers.rs"), integers::run);
}

#[test]
fn slices() {
    agrees(include_str!("programs/slices.rs"), slices::run);
}

#[test]
fn aggregates() {
    agrees(include_str!("programs/aggregates.rs"), aggregates::run);
}

#[test]
fn recursion() {
    agrees(include_str!("programs/recursion.rs"), recursion::run);
}

#[test]
fn only_a_checked_build_keeps_bounds_checks() {
    let ir = compile("fn run(seed: u8, out: &mut [u8; 256]) { out[..9][usize::from(seed)] = 1; }");
    let exit_code = |checked| board::run(&ir, "", &Options { checked, ..Options::default() }).0;
    assert_eq!([exit_code(false), exit_code(true)], [0, PANIC_EXIT_CODE]);
}

#[test]
fn a_checked_build_panics_past_the_recursion_limit() {
    let ir = compile(include_str!("programs/recursion.rs"));
    let options = Options { checked: true, recursion_limit: 3, ..Options::default() };
    assert_eq!(board::run(&ir, "", &options).0, PANIC_EXIT_CODE);
}
