//! What is outside the subset gets an error that names the Rust function and the cause.

use ferric_lower::{Options, lower};

use crate::random_ir;
use crate::rust_programs::compile;

fn refused(culprit: &str, cause: &str) {
    let source = format!(
        "#[inline(never)] fn culprit(seed: u8, out: &mut [u8; 256]) {{ {culprit} }}
         fn run(seed: u8, out: &mut [u8; 256]) {{ culprit(seed, out) }}"
    );
    let error = lower(&compile(&source), &Options::default()).unwrap_err().to_string();
    assert!(error.contains("`program::culprit`") && error.contains(cause), "{error}");
}

#[test]
fn floating_point() {
    refused("out[0] = (f32::from(seed) * 1.37) as u8;", "floating point");
}

#[test]
fn function_pointers() {
    let table = "static STEPS: [fn(u8) -> u8; 2] = [|x| x ^ 5, |x| x / 3];";
    refused(&format!("{table} out[0] = STEPS[usize::from(seed & 1)](seed);"), "function pointers");
}

#[test]
fn wide_integers() {
    let wide = "u128::from_le_bytes(out[..16].try_into().unwrap())";
    refused(&format!("out[0] = ({wide} / (u128::from(seed) + 1)) as u8;"), "above 64 bits");
}

#[test]
fn an_array_that_lives_across_recursion() {
    let body = "let mut mine = [seed; 256]; if seed > 0 { culprit(seed - 1, &mut mine); }
                out[usize::from(seed)] = mine[usize::from(out[0])];";
    refused(body, "lives across a recursive call");
}

#[test]
fn text_that_is_cut_short_is_an_error_or_a_module_but_never_a_crash() {
    let ir = random_ir::module(3).ir;
    let refusals = (0..ir.len())
        .step_by(ir.len() / 40)
        .filter(|&end| lower(&ir[..end], &Options::default()).is_err());
    assert!(refusals.count() > 20);
}
