//! A second opinion on the lowering: llvm-mos compiles the same IR, and both programs search.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use crate::checkout::Checkout;
use crate::command::{self, converse};
use crate::format::SIM_IMAGE;

const HEADER: &str = "\
target datalayout = \"e-m:e-p:16:8-p1:8:8-i16:8-i32:8-i64:8-f32:8-f64:8-a:8-Fi8-n8\"
target triple = \"mos\"
";

/// What `frontends/sim/start.s` does, over the C library of llvm-mos's simulator.
const START_UP: &str = "
declare i16 @getchar()
declare i16 @putchar(i16)
declare void @exit(i16)
declare void @ferric_main()

define i16 @main() {
  call void @ferric_main()
  ret i16 0
}

define i16 @sim_read() {
  %byte = call i16 @getchar()
  ret i16 %byte
}

define void @sim_write(i8 %byte) {
  %wide = zext i8 %byte to i16
  call i16 @putchar(i16 %wide)
  ret void
}

define void @ferric_panic() {
  call void @exit(i16 101)
  unreachable
}
";

const NODES: u32 = 2000;
const POSITIONS: [&str; 3] = [
    "startpos moves e2e4 e7e5",
    "fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "fen 8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
];

#[derive(Serialize)]
pub struct Crosscheck {
    /// Empty if only the IR was checked.
    searches: Vec<Pair>,
}

#[derive(Serialize)]
struct Pair {
    position: &'static str,
    ours: Search,
    llvm_mos: Search,
}

#[derive(Debug, PartialEq, Serialize)]
struct Search {
    best_move: String,
    score: String,
    nodes: u64,
    cycles: u64,
}

/// The module as llvm-mos takes it. The two targets lay data out alike, but the AVR keeps its
/// code in address space 1, which for llvm-mos is the zero page.
fn retarget(ir: &str) -> String {
    let mut module = HEADER.to_owned();
    let is_target =
        |line: &&str| line.starts_with("target ") || line.starts_with("source_filename");
    for line in ir.lines().filter(|line| !is_target(line)) {
        if line.starts_with("attributes ") {
            let words = line.split(' ').filter(|word| !word.starts_with("\"target-"));
            // A group may not be empty, and Rust built with `panic=abort` never unwinds.
            module += &words.collect::<Vec<_>>().join(" ").replace("{ }", "{ nounwind }");
        } else {
            // Odd pieces lie between quotes: they are data or names.
            let piece = |(index, piece): (usize, &str)| match index % 2 {
                0 => piece.replace(" addrspace(1)", ""),
                _ => piece.to_owned(),
            };
            module += &line.split('"').enumerate().map(piece).collect::<Vec<_>>().join("\"");
        }
        module.push('\n');
    }
    module
}

pub fn crosscheck(checkout: &Checkout, ir_only: bool) -> Result<Crosscheck> {
    let pins = checkout.pins()?;
    let pin = |tool: &str| pins[tool]["version"].as_str().unwrap_or_default().to_owned();
    ensure!(
        ir_only || converse(command::new("mos-sim-clang").arg("--version"), "").is_some(),
        "llvm-mos is not installed: there is no mos-sim-clang on PATH. Use `nix develop .#llvm-mos`, or \
         install llvm-mos-sdk {}. `--ir-only` checks what can be checked without it",
        pin("llvm-mos")
    );
    let folder = checkout.root.join("target/crosscheck");
    let modules = [folder.join("engine.ll"), folder.join("start.ll")];
    let ir = command::read(checkout.tool("build")?.args(["ir", "sim"]))?;
    ferric_files::write_atomically(&modules[0], retarget(&ir))?;
    ferric_files::write_atomically(&modules[1], format!("{HEADER}{START_UP}"))?;
    if ir_only {
        verify_modules(&modules, &pin("llvm"))?;
        return Ok(Crosscheck { searches: Vec::new() });
    }

    let theirs = folder.join("engine");
    command::show(command::new("mos-sim-clang").arg("-Os").args(&modules).arg("-o").arg(&theirs))?;
    command::show(checkout.tool("build")?.args(["images", "sim"]))?;
    let ours = checkout.root.join("target/images").join(SIM_IMAGE);
    let compare = |position| {
        let ours = search(["sim65", "-c"], &ours, position)?;
        let llvm_mos = search(["mos-sim", "--cycles"], &theirs, position)?;
        ensure!(
            ours.tree() == llvm_mos.tree(),
            "the two compilers disagree on `position {position}`:\nours     {ours:?}\nllvm-mos {llvm_mos:?}"
        );
        Ok(Pair { position, ours, llvm_mos })
    };
    Ok(Crosscheck { searches: POSITIONS.into_iter().map(compare).collect::<Result<_>>()? })
}

/// Stock LLVM cannot compile for the 6502, but it can link the modules and verify the result.
fn verify_modules(modules: &[std::path::PathBuf], llvm: &str) -> Result<()> {
    let linked = command::read(command::new(format!("llvm-link-{llvm}")).arg("-S").args(modules))
        .with_context(|| {
        format!("LLVM {llvm} (Debian's llvm-{llvm}) must accept the retargeted IR")
    })?;
    let supplied = ["@llvm.", "@getchar(", "@putchar(", "@exit(", "@mem"];
    for line in linked.lines().filter(|line| line.starts_with("declare ")) {
        ensure!(
            supplied.iter().any(|name| line.contains(name)),
            "nothing supplies this to llvm-mos: {line}"
        );
    }
    Ok(())
}

/// One search, less the cycles of starting up and of setting the position.
fn search([simulator, flag]: [&str; 2], program: &Path, position: &str) -> Result<Search> {
    let run = |go: &str| {
        let mut command = command::new(simulator);
        let answer =
            converse(command.arg(flag).arg(program), &format!("position {position}\n{go}quit\n"));
        answer.with_context(|| format!("`{simulator} {flag} {}` failed", program.display()))
    };
    let (idle, busy) = (run("")?, run(&format!("go nodes {NODES}\n"))?);
    let (Some(idle), Some(mut search)) = (cycles(&idle), parse(&busy)) else {
        bail!("cannot read what {simulator} printed:\n{busy}");
    };
    search.cycles = search.cycles.saturating_sub(idle);
    Ok(search)
}

fn cycles(output: &str) -> Option<u64> {
    output.lines().find_map(|line| line.strip_suffix(" cycles")?.trim().parse().ok())
}

fn parse(output: &str) -> Option<Search> {
    let words: Vec<_> = output.split_whitespace().collect();
    let after = |key: &str, count: usize| {
        let index = words.iter().rposition(|word| *word == key)?;
        Some(words.get(index + 1..=index + count)?.join(" "))
    };
    let nodes = after("nodes", 1)?.parse().ok()?;
    Some(Search {
        best_move: after("bestmove", 1)?,
        score: after("score", 2)?,
        nodes,
        cycles: cycles(output)?,
    })
}

impl Search {
    fn tree(&self) -> (&str, &str, u64) {
        (&self.best_move, &self.score, self.nodes)
    }
}

impl fmt::Display for Crosscheck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.searches.is_empty() {
            return writeln!(f, "LLVM accepts the retargeted IR. llvm-mos was NOT run.");
        }
        writeln!(f, "Both compilers give the same moves, scores and nodes.")?;
        writeln!(f, "Move    Nodes   Our cycles  llvm-mos cycles")?;
        self.searches.iter().try_for_each(|Pair { ours, llvm_mos, .. }| {
            writeln!(
                f,
                "{:<6}{:>7}{:>13}{:>17}",
                ours.best_move, ours.nodes, ours.cycles, llvm_mos.cycles
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retargeting_moves_code_and_leaves_data() {
        let module = retarget(
            "target triple = \"avr-unknown-unknown\"\n\
             @s = constant [13 x i8] c\" addrspace(1)\"\n\
             define void @f() addrspace(1) #0 {\n\
             attributes #0 = { \"target-cpu\"=\"atmega328p\" }\n",
        );
        let rest = "@s = constant [13 x i8] c\" addrspace(1)\"\ndefine void @f() #0 {\nattributes #0 = { nounwind }\n";
        assert_eq!(module, format!("{HEADER}{rest}"));
    }

    #[test]
    fn the_last_info_line_counts() {
        let output =
            "info score cp 3 nodes 20\ninfo score mate 2 nodes 90\nbestmove a1a8\n512 cycles\n";
        let search = parse(output).unwrap();
        assert_eq!((search.tree(), search.cycles), (("a1a8", "mate 2", 90), 512));
        assert_eq!(parse("bestmove a1a8\n"), None);
    }
}
