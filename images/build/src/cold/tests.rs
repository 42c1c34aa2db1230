//! Random programs with cold parts, lowered, linked and run, and those that must be refused.

use std::fmt::Write;

use ferric_cpu::{Bus, Cpu};
use ferric_lower::{Options, interpret, lower};

use crate::spread::link_spread;
use crate::{Program, Source, link};

const CONFIG: &str = r#"
    MEMORY { ZP: start = 0, size = $100, file = ""; MAIN: start = $200, size = $F000, file = %O; }
    SEGMENTS { ZEROPAGE: load = ZP, type = zp; STARTUP: load = MAIN; CODE: load = MAIN;
               RODATA: load = MAIN; PACKED: load = MAIN; TABLES: load = MAIN, align = 256, optional = yes;
               BSS: load = MAIN, type = bss; PAGES: load = MAIN, type = bss, align = 256, optional = yes; }"#;

const HEAD: &str = "
    @result = global [2 x i8] zeroinitializer
    @memory = internal global [600 x i8] zeroinitializer
    @kept = internal global ptr null
    declare void @ferric_lend(ptr, i16)\n";

fn lend(bytes: u16) -> String {
    format!("call void @ferric_lend(ptr getelementptr (i8, ptr @memory, i16 8), i16 {bytes})\n")
}

struct Memory(Vec<u8>);

impl Bus for Memory {
    fn read(&mut self, address: u16) -> u8 {
        self.0[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8) {
        self.0[usize::from(address)] = value;
    }
}

/// The linked program, and its `result` after a run in memory that was not cleared.
fn run(ir: &str) -> (Program, Vec<u8>) {
    let output = lower(&unindented(ir), &Options::default()).unwrap();
    let start = include_str!("../../../disk/unpack/fetch.inc")
        .replace(".include \"zx0.inc\"", include_str!("../../../disk/unpack/zx0.inc"))
        + ".import ferric_start\n.export ferric_panic, ferric_fetch\n.segment \"STARTUP\"
           ldx #$ff\ntxs\njsr ferric_start\nferric_panic: brk\nferric_fetch: fetch_routine";
    let program = link_spread(&output.assembly, &output.cold_parts, CONFIG, |text, config| {
        link(&[Source::Text(&start), Source::Text(text)], &Source::Text(config))
    })
    .unwrap();
    let mut memory = Memory(vec![0xA5; 0x1_0000]);
    memory.0[0x200..][..program.bytes.len()].copy_from_slice(&program.bytes);
    let mut cpu = Cpu::new(0x200);
    while cpu.pc != program.label("ferric_panic").unwrap() {
        cpu.step(&mut memory).unwrap();
        assert!(cpu.cycles < 50_000_000, "it does not end");
    }
    // The unpacker's own calls are three deep.
    assert!(cpu.stack_bytes() <= output.stack_bytes + 6, "{} of stack", cpu.stack_bytes());
    let result = memory.0[program.label("result").unwrap().into()..][..2].to_vec();
    (program, result)
}

fn unindented(ir: &str) -> String {
    ir.lines().map(|line| line.trim_start().to_owned() + "\n").collect()
}

/// Functions that each call later ones, with a pointer to a table: their own, or their caller's.
/// The last overwrites the window, and reads it back.
fn random_program(seed: u64, lends: bool) -> String {
    const FUNCTIONS: usize = 9;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut ir = HEAD.to_owned();
    for f in 0..FUNCTIONS {
        let table: String = (0..8).map(|_| format!("\\{:02X}", random.u8(..))).collect();
        let part = ["", "", "cold.a", "cold.b", "cold.c"][random.usize(..5)];
        let section = if part.is_empty() { String::new() } else { format!("section \"{part}\"") };
        _ = write!(
            ir,
            "@t{f} = internal constant [8 x i8] c\"{table}\"
             define internal i16 @f{f}(i16 %v0, ptr %given) {section} {{\n"
        );
        for step in 0..2 {
            let (callee, own) = (random.usize(f + 1..=FUNCTIONS), format!("@t{f}"));
            let [passed, read] =
                [4, 2].map(|odds| if random.u8(..odds) == 0 { &own } else { "%given" });
            _ = write!(
                ir,
                "%c{step} = call i16 @f{callee}(i16 %v{step}, ptr {passed})
                 %i{step} = and i16 %c{step}, 7
                 %p{step} = getelementptr i8, ptr {read}, i16 %i{step}
                 %b{step} = load i8, ptr %p{step}
                 %w{step} = zext i8 %b{step} to i16
                 %s{step} = add i16 %c{step}, %v{step}
                 %v{} = xor i16 %s{step}, %w{step}\n",
                step + 1
            );
        }
        ir += "ret i16 %v2\n}\n";
    }
    // Some parts do not fit the smaller window.
    let window = [60, 500][random.usize(..2)];
    let lend = if lends { lend(window) } else { String::new() };
    ir + &format!(
        "declare void @llvm.memset.p0.i16(ptr, i8, i16, i1)
         define internal i16 @f{FUNCTIONS}(i16 %v, ptr %given) {{
             %low = trunc i16 %v to i8
             call void @llvm.memset.p0.i16(ptr getelementptr (i8, ptr @memory, i16 8), i8 %low, i16 {window}, i1 false)
             %back = load volatile i16, ptr getelementptr (i8, ptr @memory, i16 30)
             %sum = add i16 %back, 12345
             ret i16 %sum
         }}
         define void @ferric_main() {{
             {lend}%v = call i16 @f0(i16 {seed}, ptr @t0)
             %w = call i16 @f1(i16 %v, ptr @t0)
             store i16 %w, ptr @result
             ret void
         }}"
    )
}

#[test]
fn cold_parts_change_no_result() {
    let (mut functions, mut constants) = (0, 0);
    for seed in 0..24 {
        let expected = interpret(&unindented(&random_program(seed, false)), "result", 1_000_000);
        let (program, result) = run(&random_program(seed, true));
        assert_eq!(result, expected.unwrap(), "seed {seed}");
        let window = program.labels["ferric_window"]..program.labels["ferric_window_end"];
        let count = |kind: &str| {
            let is_start = |name: &str| name.contains(kind) && !name.ends_with("_end");
            program.labels.iter().filter(|(name, at)| is_start(name) && window.contains(at)).count()
        };
        (functions, constants) = (functions + count("_f"), constants + count("_t"));
    }
    assert!(functions > 40 && constants > 5, "only {functions} and {constants} were cold");
}

#[test]
fn a_constant_whose_address_is_kept_stays_in_view() {
    let ir = format!(
        "{HEAD}@table = internal constant [2 x i8] c\"\\07\\09\"
         define internal void @keep() section \"cold.a\" {{
             store volatile ptr @table, ptr @kept
             ret void
         }}
         define internal void @read() section \"cold.b\" {{
             %table = load volatile ptr, ptr @kept
             %both = load i16, ptr %table
             store i16 %both, ptr @result
             ret void
         }}
         define void @ferric_main() {{
             {}call void @keep()
             call void @read()
             ret void
         }}",
        lend(100)
    );
    assert_eq!(run(&ir).1, [7, 9]);
}

#[test]
fn what_would_reach_out_of_view_is_refused() {
    let touch = "store volatile i8 1, ptr getelementptr (i8, ptr @memory, i16 107)\n";
    let call = "call void @middle()\n";
    for (outer, section, inner, cause) in [
        (touch, "", "", "`outer` calls `middle` calls `inner`"),
        ("", "", touch, "cannot lower `inner`: it uses the window's memory"),
        ("", "section \"cold.b\"", "call void @outer()\n", "recurses through"),
        ("", "section \"cold.B\"", "", "small letters"),
        (&lend(5), "", "", "once"),
    ] {
        let ir = format!(
            "{HEAD}define internal void @inner() section \"cold.a\" {{\n{inner}ret void\n}}
             define internal void @middle() {{\ncall void @inner()\nret void\n}}
             define internal void @outer() {section} {{\n{outer}{call}ret void\n}}
             define void @ferric_main() {{\n{}call void @outer()\nret void\n}}",
            lend(100)
        );
        let error = lower(&unindented(&ir), &Options::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
