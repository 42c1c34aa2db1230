//! True promises about values, of each kind that `ranges` believes, and uses that depend on them.

use super::{ARRAY_BYTES, Generator};

const OPPOSITES: [[&str; 2]; 5] =
    [["eq", "ne"], ["ult", "uge"], ["ugt", "ule"], ["slt", "sge"], ["sgt", "sle"]];

/// As LLVM writes a number.
fn signed(bits: u32, number: i64) -> i64 {
    number << (64 - bits) >> (64 - bits)
}

impl Generator {
    /// The same value, with no range that the lowering can see: `x ^ x` is zero.
    pub(super) fn hidden(&mut self, bits: u32, value: &str) -> String {
        let any = self.define(format!("load i{bits}, ptr @table"));
        let zero = self.define(format!("xor i{bits} {any}, {any}"));
        let op = self.pick(&["add", "xor", "xor", "sub"]);
        self.define(format!("{op} i{bits} {value}, {zero}"))
    }

    /// A value in `low..low + count`, often at either end.
    pub(super) fn within(&mut self, bits: u32, low: i64, count: i64) -> String {
        let offset = match self.rng.u8(..3) {
            0 => self.pick(&[0, count - 1]).to_string(),
            _ => {
                let any = self.value(bits);
                self.define(format!(
                    "call i{bits} @llvm.umin.i{bits}(i{bits} {any}, i{bits} {})",
                    count - 1
                ))
            }
        };
        let value = self.define(format!("add i{bits} {offset}, {}", signed(bits, low)));
        self.hidden(bits, &value)
    }

    /// Reads the table at `index`, which is in `0..ARRAY_BYTES`.
    fn look_up(&mut self, bits: u32, index: &str) -> String {
        let index = match bits {
            16 => index.to_owned(),
            ..16 => self.define(format!("zext i{bits} {index} to i16")),
            _ => self.define(format!("trunc i{bits} {index} to i16")),
        };
        let address =
            self.define(format!("getelementptr inbounds nuw i8, ptr @table, i16 {index}"));
        self.define(format!("load i8, ptr {address}"))
    }

    fn assume(&mut self, condition: &str) {
        self.line(format!("call void @llvm.assume(i1 {condition})"));
    }

    /// Whether `value` is in `low..low + count`, spelt in one of the ways that LLVM has.
    fn is_within(&mut self, bits: u32, value: &str, low: i64, count: i64) -> String {
        let mut compare = |test: &str, bound: i64| {
            self.define(format!("icmp {test} i{bits} {value}, {}", signed(bits, bound)))
        };
        let (last, top) = (low + count - 1, 1 << (bits - 1));
        let sign = if last < top - 1 { 's' } else { 'u' };
        match (low + count) % 3 {
            0 if sign == 's' => {
                let (above, below) = (compare("sgt", low - 1), compare("slt", last + 1));
                self.define(format!("and i1 {above}, {below}"))
            }
            1 => {
                let (under, over) =
                    (compare(&format!("{sign}lt"), low), compare(&format!("{sign}gt"), last));
                let outside = self.define(format!("select i1 {under}, i1 true, i1 {over}"));
                self.define(format!("xor i1 {outside}, true"))
            }
            _ => {
                let (above, below) = (compare("uge", low), compare("ule", last));
                self.define(format!("select i1 {above}, i1 {below}, i1 false"))
            }
        }
    }

    pub(super) fn promise(&mut self) {
        let bits = self.pick(&[8, 16, 16, 32]);
        let room = if bits == 8 { 256 } else { i64::from(ARRAY_BYTES) };
        let low = self.pick(&[0, 0, 0, 1, 100, 128, 250]);
        let count = self
            .pick(&[1, 2, 6, 28, 128, 129, 255, 256, 257])
            .min(room - low)
            .min(if bits == 8 { 255 } else { room });
        let mut value = self.within(bits, low, count);
        match self.rng.u8(..8) {
            0 | 1 => value = self.ranged_load(bits, &value, &[low, low + count], true),
            2 => {
                // None of these says what it seems to say at first sight.
                let (bounds, defined) = self.pick(&[
                    (vec![low, low + 1, low + 1, low + count], true),
                    (vec![-3, (low + count).min(room - 4)], low + count <= room - 4),
                    (vec![low + 1, low + 2], false),
                ]);
                value = self.ranged_load(bits, &value, &bounds, defined);
            }
            3 | 4 => {
                let holds = self.is_within(bits, &value, low, count);
                self.assume(&holds);
            }
            5 | 6 => {
                let (holds, [good, bad]) =
                    (self.is_within(bits, &value, low, count), [self.name(), self.name()]);
                self.line(format!("br i1 {holds}, label %{good}, label %{bad}"));
                self.enter(&bad);
                if self.rng.bool() {
                    self.line("call void @\"core::panicking::panic\"()".into());
                }
                self.line("unreachable".into());
                self.enter(&good);
            }
            _ => return self.guarded_look_up(bits, low, count),
        }
        // An `assume` holds from the end of its block.
        self.next_block();
        let loaded = self.look_up(bits, &value);
        self.values.extend([(8, loaded), (bits, value)]);
    }

    /// Unless the value is `defined`, being out of range only makes it poison, which is frozen.
    fn ranged_load(&mut self, bits: u32, value: &str, bounds: &[i64], defined: bool) -> String {
        let bounds: Vec<_> =
            bounds.iter().map(|&at| format!("i{bits} {}", signed(bits, at))).collect();
        let node = self.name();
        self.metadata += &format!("!{node} = !{{{}}}\n", bounds.join(", "));
        self.line(format!("store i{bits} {value}, ptr @slot"));
        let noundef = if defined { ", !noundef !0" } else { "" };
        let loaded = self.define(format!("load i{bits}, ptr @slot, !range !{node}{noundef}"));
        self.define(format!("freeze i{bits} {loaded}"))
    }

    /// Any value, which is an index only in the arm that has tested it.
    fn guarded_look_up(&mut self, bits: u32, low: i64, count: i64) {
        let value = self.within(bits, low - 2, (count + 4).min(if bits == 8 { 255 } else { 999 }));
        let holds = self.is_within(bits, &value, low, count);
        let (before, [arm, join]) = (self.block.clone(), [self.name(), self.name()]);
        self.line(format!("br i1 {holds}, label %{arm}, label %{join}"));
        self.enter(&arm);
        let loaded = self.look_up(bits, &value);
        self.line(format!("br label %{join}"));
        self.enter(&join);
        let either = self.define(format!("phi i8 [ {loaded}, %{arm} ], [ 7, %{before} ]"));
        self.values.extend([(8, either), (bits, value)]);
    }

    /// A condition, and for each arm a comparison that is true there, though no branch shows it.
    pub(super) fn hidden_condition(&mut self) -> (String, [String; 2], (u32, String)) {
        let bits = self.pick(&[8, 16, 32]);
        let (a, b) = (self.value(bits), self.operand(bits));
        let mut tests = self.pick(&OPPOSITES);
        self.rng.shuffle(&mut tests);
        let copy = self.hidden(bits, &a);
        let condition = self.define(format!("icmp {} i{bits} {copy}, {b}", tests[0]));
        (condition, tests.map(|test| format!("icmp {test} i{bits} {a}, {b}")), (bits, a))
    }

    pub(super) fn state_fact(&mut self, comparison: &str) {
        let holds = self.define(comparison.to_owned());
        self.assume(&holds);
        self.next_block();
    }
}
