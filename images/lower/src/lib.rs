//! LLVM IR in, ca65 source out. It knows nothing of chess; `doc/lowering.md` describes the passes
//! and what generated code expects of a machine.
//!
//! ```
//! let ir = "define void @ferric_main() {
//!     store volatile i8 7, ptr inttoptr (i16 53280 to ptr)
//!     ret void
//! }";
//! let output = ferric_lower::lower(ir, &ferric_lower::Options::default())?;
//! assert!(output.assembly.contains("sta $d020"));
//! # Ok::<(), ferric_lower::Error>(())
//! ```

mod asm;
mod cold;
mod emit;
mod error;
mod graph;
mod inspect;
mod narrow;
mod pages;
mod parse;
mod pass;
mod pipeline;
mod select;
mod split;
mod weights;
mod wide;

pub use error::Error;
use inspect::Inspector;

/// What the machine allows, and what kind of build this is.
#[derive(Debug, Clone)]
pub struct Options {
    /// How much of zero page generated code may take, `ferric_args` included.
    pub zero_page_bytes: u16,
    /// Whether bounds checks and other panics are kept. They jump to `ferric_panic`.
    pub checked: bool,
    /// The most recursive calls that are ever under way at once. A checked build panics past it.
    pub recursion_limit: u8,
}

impl Default for Options {
    fn default() -> Self {
        Self { zero_page_bytes: 200, checked: false, recursion_limit: 32 }
    }
}

/// A function or a static. The labels `label` and `<label>_end` are exported around it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Symbol {
    /// Its name in the assembly.
    pub label: String,
    /// Its path in the Rust source.
    pub rust_name: String,
}

/// A lowered module.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Output {
    /// Source for ca65. Start-up code enters it with `jsr ferric_start`.
    pub assembly: String,
    /// The functions that were kept.
    pub functions: Vec<Symbol>,
    /// The statics that were kept.
    pub statics: Vec<Symbol>,
    /// The cold parts, in the order of their numbers. Each lies in a segment `COLD_<name>`.
    pub cold_parts: Vec<String>,
    /// The most stack that `jsr ferric_start` can take, without what assembly routines and
    /// interrupts push themselves.
    pub stack_bytes: u16,
}

/// Lowers all that `ferric_main` reaches.
///
/// # Errors
/// If the IR is malformed or outside the subset. The error names the Rust function.
pub fn lower(ir: &str, options: &Options) -> Result<Output, Error> {
    pipeline::run(ir, options, &mut Inspector::default())
}

/// Prints each function whose Rust name contains `function`, as `pass` leaves it. The text is for
/// people, and may change. If the lowering fails later on, the text ends with the error.
///
/// # Errors
/// If there is no such function or pass, with the choices; or if the lowering fails before `pass`.
pub fn dump(ir: &str, options: &Options, function: &str, pass: &str) -> Result<String, Error> {
    let mut inspector = Inspector::printing(function, pass)?;
    match (pipeline::run(ir, options, &mut inspector), inspector.text) {
        (Ok(_), text) if text.is_empty() => {
            Err(Error::new(format!("`{function}` is never called, so `{pass}` does not see it")))
        }
        (Err(error), text) if text.is_empty() => Err(error),
        (Err(error), text) => Ok(format!("{text}\n{error}\n")),
        (Ok(_), text) => Ok(text),
    }
}

/// Runs `ferric_main` in an interpreter, and returns the bytes that it leaves in the exported
/// static `result`. Tests compare lowered code with this.
///
/// # Errors
/// If the IR is outside the subset, uses assembly, panics, breaks a promise that it makes, or
/// runs more than `steps` blocks.
pub fn interpret(ir: &str, result: &str, steps: u64) -> Result<Vec<u8>, Error> {
    let (module, runtime) = parse::parse(ir)?;
    let index = module.globals.iter().position(|global| global.symbol.as_deref() == Some(result));
    let index =
        index.ok_or_else(|| Error::new(format!("it uses no exported static `{result}`")))?;
    let mut interpreter = wide::interpret::Interpreter::new(&module, &runtime, steps)?;
    interpreter.checks_promises = true;
    interpreter.call(0, Vec::new(), 0)?;
    let start = usize::from(interpreter.bases[index]);
    Ok(interpreter.memory[start..][..module.globals[index].bytes.len()].to_vec())
}
