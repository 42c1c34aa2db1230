//! Random statements: accesses, calls, branches and loops.

use super::{Generator, Signature, WIDTHS, at};

impl Generator {
    pub(super) fn call(&mut self, callee: &Signature, depth: &str) {
        let mut arguments: Vec<String> =
            callee.recursive.then(|| format!("i8 {depth}")).into_iter().collect();
        arguments.push(format!("ptr {}", self.pointer()));
        arguments.push(format!("i16 {}", self.within(16, 0, callee.bound)));
        arguments
            .extend(callee.params.iter().map(|&bits| format!("i{bits} {}", self.operand(bits))));
        let result = self.define(format!(
            "call i{} @{}({})",
            callee.result,
            callee.name,
            arguments.join(", ")
        ));
        self.values.push((callee.result, result));
    }

    fn statement(&mut self, nesting: u32) {
        let bits = self.pick(&WIDTHS);
        let whole = bits.next_multiple_of(8);
        let value = match self.rng.u8(..42) {
            0..=3 => {
                let (address, volatile) = (self.address(false), self.volatile());
                let loaded = self.define(format!("load {volatile}i{whole}, ptr {address}"));
                return self.values.push((whole, loaded));
            }
            4..=7 => {
                let (address, value) = (self.address(true), self.operand(whole));
                let volatile = self.volatile();
                return self.line(format!("store {volatile}i{whole} {value}, ptr {address}"));
            }
            8..=10 => {
                let address = self.address(true);
                return self.update_at(&address, whole);
            }
            11 => return self.selects(),
            12 => {
                let flag = self.condition();
                return self.values.push((1, flag));
            }
            13..=15 if nesting > 0 => return self.choice(nesting - 1, None),
            16 | 17 if nesting > 0 => return self.repeat(nesting - 1),
            18 | 19 if !self.callable.is_empty() => {
                let callee = self.pick(&self.callable.clone());
                return self.call(&callee, "2");
            }
            20..=22 if let Some(callee) = self.cycle.pop() => return self.choice(0, Some(callee)),
            23 => return self.block_operation(),
            24 => return self.bounds_check(),
            25..=27 => return self.promise(),
            28..=30 if self.has_hardware => return self.use_hardware(),
            31 if self.rng.bool() => return self.use_alignment(),
            31 => return self.use_scratch(),
            32 if let Some(bits) = self.result => return self.early_return(bits),
            33 | 34 => {
                let address = self.cell();
                return self.update_at(&address, 8);
            }
            _ => self.arithmetic(bits),
        };
        self.values.push((bits, value));
    }

    fn volatile(&mut self) -> &'static str {
        if self.has_hardware && self.rng.u8(..4) == 0 { "volatile " } else { "" }
    }

    /// A few selects on one condition. A later one may take an earlier one's result.
    fn selects(&mut self) {
        let on = self.condition();
        for _ in 0..self.rng.u8(1..4) {
            let bits = self.pick(&WIDTHS);
            let (a, b) = (self.operand(bits), self.operand(bits));
            let chosen = self.define(format!("select i1 {on}, i{bits} {a}, i{bits} {b}"));
            self.values.push((bits, chosen));
        }
    }

    fn early_return(&mut self, bits: u32) {
        let (some, value, [leave, stay]) =
            (self.masked(8, 7), self.operand(bits), [self.name(), self.name()]);
        let rare = self.define(format!("icmp eq i8 {some}, 5"));
        self.line(format!("br i1 {rare}, label %{leave}, label %{stay}"));
        self.enter(&leave);
        self.line(format!("ret i{bits} {value}"));
        self.enter(&stay);
    }

    pub(super) fn update_at(&mut self, address: &str, bits: u32) {
        let other = self.operand(bits);
        let old = self.define(format!("load i{bits}, ptr {address}"));
        let (op, by) = self.pick(&[
            ("add", "1"),
            ("add", "-1"),
            ("shl", "1"),
            ("lshr", "1"),
            ("sub", &other),
            ("xor", &other),
        ]);
        let new = self.define(format!("{op} i{bits} {old}, {by}"));
        self.line(format!("store i{bits} {new}, ptr {address}"));
        self.values.extend(
            [old, new].into_iter().filter(|_| self.rng.u8(..3) == 0).map(|value| (bits, value)),
        );
    }

    fn block_operation(&mut self) {
        let some = self.masked(16, 31);
        let length = self.pick(&["3", "4", "30", &some]).to_owned();
        let (to, from) = (self.pointer(), self.pointer());
        let (name, source) = match self.rng.u8(..3) {
            0 => ("memset", format!("i8 {}", self.operand(8))),
            1 => ("memcpy", format!("ptr {}", at("table", 5))),
            _ => ("memmove", format!("ptr {from}")),
        };
        self.line(format!("call void @llvm.{name}.p0(ptr {to}, {source}, i16 {length}, i1 false)"));
    }

    /// A check that always passes, and that LLVM has put after the address.
    fn bounds_check(&mut self) {
        let (index, [good, bad]) = (self.within(16, 0, 64), [self.name(), self.name()]);
        let address = self.define(format!("getelementptr i8, ptr @table, i16 {index}"));
        let fits = self.define(format!("icmp ult i16 {index}, 64"));
        self.line(format!("br i1 {fits}, label %{good}, label %{bad}"));
        self.enter(&bad);
        self.line("call void @\"core::panicking::panic\"()\n  unreachable".into());
        self.enter(&good);
        let loaded = self.define(format!("load i8, ptr {address}"));
        self.values.extend([(16, index), (8, loaded)]);
    }

    pub(super) fn statements(&mut self, most: u32, nesting: u32) {
        (0..self.rng.u32(..=most)).for_each(|_| self.statement(nesting));
    }

    /// A branch or a switch. With `recurse`, its first arm makes that call if the count allows.
    fn choice(&mut self, nesting: u32, recurse: Option<Signature>) {
        let (arms, join) = ([self.name(), self.name(), self.name()], self.name());
        let switch = recurse.is_none() && self.rng.u8(..4) == 0;
        let [a, b, c] = &arms;
        let mut facts = None;
        let exit = if switch {
            let bits = self.pick(&[8, 16]);
            let on = self.masked(bits, 7);
            let cases = [(0, b), (3, c), (4, b)]
                .map(|(case, to)| format!("  i{bits} {case}, label %{to}\n"));
            format!("switch i{bits} {on}, label %{a} [\n{}  ]", cases.concat())
        } else {
            let on = if recurse.is_some() {
                self.define("icmp ne i8 %depth, 0".into())
            } else if self.rng.u8(..3) == 0 {
                let (on, comparisons, subject) = self.hidden_condition();
                facts = Some((comparisons, subject));
                on
            } else {
                self.condition()
            };
            format!("br i1 {on}, label %{a}, label %{b}")
        };
        self.line(exit);
        let widths: Vec<u32> = (0..self.rng.u32(1..4)).map(|_| self.pick(&WIDTHS)).collect();
        let (known, mut inputs) = (self.values.len(), vec![Vec::new(); widths.len() + 1]);
        for (side, arm) in arms[..2 + usize::from(switch)].iter().enumerate() {
            self.enter(arm);
            if let Some((comparisons, subject)) = &facts {
                self.state_fact(&comparisons[side]);
                self.values.push(subject.clone());
            }
            if let Some(callee) = recurse.as_ref().filter(|_| arm == a) {
                let fewer = self.define("add i8 %depth, -1".into());
                self.call(callee, &fewer);
            }
            self.statements(3, nesting);
            let mut values: Vec<String> = widths.iter().map(|&bits| self.operand(bits)).collect();
            values.push(self.pointer());
            inputs
                .iter_mut()
                .zip(values)
                .for_each(|(phi, value)| phi.push(format!("[ {value}, %{} ]", self.block)));
            self.line(format!("br label %{join}"));
            self.values.truncate(known);
        }
        self.enter(&join);
        for (&bits, inputs) in widths.iter().zip(&inputs) {
            let phi = self.define(format!("phi i{bits} {}", inputs.join(", ")));
            self.values.push((bits, phi));
        }
        let pointer = self.define(format!("phi ptr {}", inputs[widths.len()].join(", ")));
        let loaded = self.define(format!("load i8, ptr {pointer}"));
        self.values.push((8, loaded));
    }

    fn repeat(&mut self, nesting: u32) {
        let [head, latch, after] = [self.name(), self.name(), self.name()];
        let (bits, count) = (self.pick(&[8, 8, 16, 32]), self.rng.i32(1..4));
        let first = self.pick(&[0, 0, 1, 126, 252]);
        let (start, step, test, end) = self.pick(&[
            (first, 1, "ne", first + count),
            (first, 1, "ult", first + count),
            (first + count, -1, "ugt", first),
            (count, -1, "sgt", -1),
        ]);
        let mut carried = vec![(bits, start.to_string(), self.name())];
        for _ in 0..self.rng.u32(1..4) {
            let bits = self.pick(&WIDTHS);
            carried.push((bits, self.operand(bits), self.name()));
        }
        let before = self.block.clone();
        self.line(format!("br label %{head}"));
        self.enter(&head);
        let known = self.values.len();
        for (bits, first, next) in &carried {
            let phi =
                self.define(format!("phi i{bits} [ {first}, %{before} ], [ %{next}, %{latch} ]"));
            self.values.push((*bits, phi));
        }
        self.statements(5, nesting);
        self.line(format!("br label %{latch}"));
        self.enter(&latch);
        for (bits, _, next) in &carried[1..] {
            let value = self.value(*bits);
            self.line(format!("%{next} = freeze i{bits} {value}"));
        }
        let next = &carried[0].2;
        self.line(format!("%{next} = add i{bits} {}, {step}", self.values[known].1));
        let again = self.define(format!("icmp {test} i{bits} %{next}, {end}"));
        self.line(format!("br i1 {again}, label %{head}, label %{after}"));
        self.enter(&after);
    }
}
