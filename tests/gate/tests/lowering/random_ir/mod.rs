//! Seeded random modules whose behaviour is fully defined: every index is in bounds, every promise
//! is kept, no divisor is zero, and every loop and recursion ends.

mod hardware;
mod pointers;
mod promises;
mod statements;
mod values;

use std::fmt::Write;

use fastrand::Rng;
use pointers::{NAMED_CELLS, Route};

pub const RECURSION_LIMIT: u8 = 4;
/// The assembly that a module is linked with.
pub const ROUTINES: &str = include_str!("routines.s");

const WIDTHS: [u32; 16] = [8, 8, 8, 8, 8, 8, 8, 16, 16, 16, 16, 32, 1, 24, 5, 64];
const ALIGNMENTS: [u32; 8] = [1, 1, 1, 2, 16, 128, 256, 256];
/// `@state` is scalars, then arrays. Only the arrays are indexed.
const SCALAR_BYTES: u32 = 16;
const ARRAY_BYTES: u32 = 600;

pub struct Module {
    /// What is lowered.
    pub ir: String,
    /// The same for the interpreter, with models in place of the chip and the assembly.
    pub reference: String,
}

#[derive(Clone)]
struct Signature {
    name: String,
    result: u32,
    params: Vec<u32>,
    /// The parameter `%bounded` is promised to be below this.
    bound: i64,
    /// It takes a count of further calls first, and may call itself or its twin.
    recursive: bool,
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    text: String,
    reference: String,
    metadata: String,
    names: u32,
    block: String,
    /// A rehearsal stops at hardware, so only some modules use any.
    has_hardware: bool,
    routes: Vec<Route>,
    /// The statics and locals in reach, with their alignments.
    aligned: Vec<(String, u32)>,
    /// The values that dominate this point, with their widths.
    values: Vec<(u32, String)>,
    /// Pointers with at least 8 bytes before them, and 72 after.
    pointers: Vec<String>,
    /// The width of this function's result, unless it must run to its end.
    result: Option<u32>,
    callable: Vec<Signature>,
    /// The recursive functions that this one may still call.
    cycle: Vec<Signature>,
}

pub fn module(seed: u64) -> Module {
    let mut this = Generator { rng: Rng::with_seed(seed), ..Generator::default() };
    this.has_hardware = this.rng.bool();
    this.statics();
    for _ in 0..this.rng.u32(..4) {
        let members = this.rng.usize(..5).saturating_sub(2)
            * usize::from(this.callable.iter().all(|f| !f.recursive));
        let group: Vec<Signature> =
            (0..members.max(1)).map(|_| this.signature(members > 0)).collect();
        for signature in &group {
            this.cycle = if signature.recursive {
                [group.clone(), group.clone()].concat()
            } else {
                Vec::new()
            };
            this.function(signature);
        }
        this.callable.extend(group);
    }
    this.cycle.clear();
    this.main();
    if this.rng.bool() {
        this.rehearsal();
    }
    let shared = format!("{}!0 = !{{}}\n{}", pointers::HELPERS, this.metadata);
    Module {
        ir: this.text + "declare i24 @blend(ptr, i8, i16)\n" + &shared,
        reference: this.reference + include_str!("hardware.ll") + &shared,
    }
}

fn at(global: &str, offset: u32) -> String {
    format!("getelementptr inbounds nuw (i8, ptr @{global}, i16 {offset})")
}

impl Generator {
    fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.rng.usize(..from.len())].clone()
    }

    fn pointer(&mut self) -> String {
        self.pick(&self.pointers.clone())
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    /// One line to lower, and another for the interpreter.
    fn lines(&mut self, lowered: String, interpreted: String) {
        writeln!(self.text, "  {lowered}").unwrap();
        writeln!(self.reference, "  {interpreted}").unwrap();
    }

    fn line(&mut self, line: String) {
        self.lines(line.clone(), line);
    }

    fn define(&mut self, operation: String) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {operation}"));
        name
    }

    fn enter(&mut self, block: &str) {
        self.line(format!("{block}:"));
        self.block = block.to_owned();
    }

    fn next_block(&mut self) {
        let next = self.name();
        self.line(format!("br label %{next}"));
        self.enter(&next);
    }

    fn statics(&mut self) {
        let (state, cells) = (SCALAR_BYTES + ARRAY_BYTES, NAMED_CELLS + 8);
        // Only a byte that starts as zero can move to zero page.
        let some_set = self.pick(&[0, 0, 4, 255]);
        for (name, kind, size, odds) in [
            ("state", "global", state, 0),
            ("table", "constant", ARRAY_BYTES, 255),
            ("cells", "global", cells, some_set),
        ] {
            let mut byte = || if self.rng.u8(1..) <= odds { self.rng.u8(..) } else { 0 };
            let bytes: String = (0..size).map(|_| format!("\\{:02X}", byte())).collect();
            let align = self.pick(&ALIGNMENTS);
            self.line(format!(
                "@{name} = internal {kind} [{size} x i8] c\"{bytes}\", align {align}"
            ));
            self.aligned.extend((name != "cells").then(|| (format!("@{name}"), align)));
        }
        for number in 0..2 {
            let route = Route {
                way: self.rng.u8(..pointers::WAYS),
                first: self.rng.u32(..NAMED_CELLS - 8),
                spelling: self.rng.u8(..),
            };
            let end = at("cells", route.first + 8);
            self.line(format!("@route{number} = internal constant ptr {end}"));
            self.routes.push(route);
        }
        self.line(format!(
            "@result = global [{} x i8] zeroinitializer
             @mailbox = global i8 0
             @slot = internal global i32 0
             declare void @\"core::panicking::panic\"() noreturn",
            1 + state + NAMED_CELLS
        ));
    }

    fn signature(&mut self, recursive: bool) -> Signature {
        let params = (0..self.rng.u32(..4)).map(|_| self.pick(&WIDTHS)).collect();
        let (result, bound) = (self.pick(&WIDTHS), self.pick(&[2, 128, 256, 257]));
        Signature { name: self.name(), result, params, bound, recursive }
    }

    fn begin(&mut self, header: String) {
        self.line(format!("define {header} {{"));
        self.enter("start");
        self.values.clear();
        self.aligned.retain(|(object, _)| object.starts_with('@'));
        self.result = None;
        self.pointers = vec![at("state", SCALAR_BYTES), at("state", SCALAR_BYTES + 9)];
        for bits in [8, 16] {
            let address = at("table", self.rng.u32(..500));
            let loaded = self.define(format!("load i{bits}, ptr {address}"));
            self.values.push((bits, loaded));
        }
    }

    /// Makes a value count: it goes into one byte that no array overlaps.
    fn record(&mut self, bits: u32, value: &str) {
        let wide = self.define(format!("zext i{bits} {value} to i64"));
        let mut sum = self.define("load i8, ptr @result".into());
        for shift in (0..bits).step_by(8) {
            let shifted = self.define(format!("lshr i64 {wide}, {shift}"));
            let byte = self.define(format!("trunc i64 {shifted} to i8"));
            sum = self.define(format!("sub i8 {byte}, {sum}"));
        }
        self.line(format!("store i8 {sum}, ptr @result"));
    }

    fn observe(&mut self) {
        for (bits, value) in self.values.clone() {
            if self.rng.bool() {
                self.record(bits, &value);
            }
        }
    }

    fn function(&mut self, signature: &Signature) {
        let Signature { name, result, bound, .. } = signature;
        let params: Vec<(u32, String)> =
            signature.params.iter().map(|&bits| (bits, format!("%{}", self.name()))).collect();
        let listed: String =
            params.iter().map(|(bits, name)| format!(", i{bits} {name}")).collect();
        let depth = if signature.recursive { "i8 %depth, " } else { "" };
        // Without `noundef` the range is no promise, so it may as well be false.
        let range =
            self.pick(&[format!("noundef range(i16 0, {bound})"), "range(i16 0, 1)".into()]);
        let cold = self.pick(&["", "", "", " cold"]);
        self.begin(format!(
            "i{result} @{name}({depth}ptr %pointer, i16 {range} %bounded{listed}){cold}"
        ));
        let bounded = self.define("freeze i16 %bounded".into());
        self.values.extend([(16, bounded)].into_iter().chain(params));
        self.pointers.push("%pointer".into());
        self.result = Some(*result);
        if !signature.recursive && self.rng.bool() {
            let align = self.pick(&[1, 1, 4, 64]);
            let local = self.define(format!("alloca [80 x i8], align {align}"));
            self.line(format!(
                "call void @llvm.memcpy.p0(ptr {local}, ptr @table, i16 80, i1 false)"
            ));
            let inside = self.define(format!("getelementptr inbounds nuw i8, ptr {local}, i16 8"));
            self.pointers.push(inside);
            self.aligned.push((local, align));
        }
        self.statements(12, 2);
        let value = self.operand(*result);
        self.observe();
        self.line(format!("ret i{result} {value}\n}}"));
    }

    fn main(&mut self) {
        self.begin("void @ferric_main()".into());
        let (arrays, copy) = (at("state", SCALAR_BYTES), at("result", 1 + SCALAR_BYTES));
        self.line(format!(
            "call void @llvm.memcpy.p0(ptr {arrays}, ptr @table, i16 {ARRAY_BYTES}, i1 false)"
        ));
        for callee in self.callable.clone() {
            self.statements(4, 1);
            self.call(&callee, &RECURSION_LIMIT.to_string());
        }
        self.statements(14, 2);
        self.observe();
        let mail = self.define("load i8, ptr @mailbox".into());
        self.record(8, &mail);
        if self.has_hardware {
            let chip = self.read_chip();
            self.record(8, &chip);
        }
        // By name, since a copy of the whole would make every byte shared.
        let cells = 1 + SCALAR_BYTES + ARRAY_BYTES;
        for (from, bytes, to) in [("state", SCALAR_BYTES, 1), ("cells", NAMED_CELLS, cells)] {
            for offset in (0..bytes).step_by(8) {
                let word = self.define(format!("load i64, ptr {}", at(from, offset)));
                self.line(format!("store i64 {word}, ptr {}", at("result", to + offset)));
            }
        }
        self.line(format!(
            "call void @llvm.memcpy.p0(ptr {copy}, ptr {arrays}, i16 {ARRAY_BYTES}, i1 false)"
        ));
        self.line("ret void\n}".into());
    }

    /// Runs some of the functions, each from a cold one, which ends when it meets hardware.
    fn rehearsal(&mut self) {
        let mut calls = String::new();
        for callee in self.callable.clone().into_iter().map(Some).chain([None]) {
            if self.rng.u8(..4) == 0 {
                continue;
            }
            let name = self.name();
            self.begin(format!("void @{name}() cold"));
            match callee {
                Some(callee) => self.call(&callee, "3"),
                None => self.line("call void @ferric_main()".into()),
            }
            self.line("ret void\n}".into());
            calls += &format!("call void @{name}()\n").repeat(self.rng.usize(1..4));
        }
        self.line(format!("define void @ferric_rehearsal() {{\n{calls}ret void\n}}"));
    }
}
