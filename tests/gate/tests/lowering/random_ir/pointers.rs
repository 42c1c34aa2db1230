//! Random ways to reach `@cells`, whose bytes are also named outright. Each module has only two,
//! so the other bytes stay private, and one that is wrongly taken to be private shows.

use super::{Generator, at};

/// The bytes of `@cells` that are named outright. A few more follow them.
pub const NAMED_CELLS: u32 = 48;
pub const WAYS: u8 = 13;

pub const HELPERS: &str = "
define ptr @back(ptr %pointer, i16 %distance) {
  %negative = sub i16 0, %distance
  %earlier = getelementptr inbounds i8, ptr %pointer, i16 %negative
  ret ptr %earlier
}
define ptr @same(ptr %pointer) {
  ret ptr %pointer
}
";

/// One of the `WAYS` to reach the eight bytes from `first`.
#[derive(Clone, Copy)]
pub struct Route {
    pub way: u8,
    pub first: u32,
    /// How it spells a negative offset.
    pub spelling: u8,
}

impl Generator {
    fn step(&mut self, flags: &str, base: &str, offset: &str) -> String {
        self.define(format!("getelementptr {flags} i8, ptr {base}, i16 {offset}"))
    }

    /// An offset in `-8..0`. Only the first three spellings show its range.
    pub(super) fn negative_offset(&mut self, spelling: u8) -> String {
        match spelling % 6 {
            0 => self.rng.i32(-8..0).to_string(),
            1 => {
                let any = self.value(8);
                let byte = self.define(format!("or i8 {any}, -8"));
                self.define(format!("sext i8 {byte} to i16"))
            }
            2 => {
                let index = self.masked(16, 7);
                self.define(format!("add nsw i16 {index}, -8"))
            }
            _ => self.within(16, -8, 8),
        }
    }

    /// The address of a cell, with at least 8 bytes after it.
    pub(super) fn cell(&mut self) -> String {
        let number = self.rng.usize(..self.routes.len());
        let Route { way, first, spelling } = self.routes[number];
        let (start, end) = (at("cells", first), at("cells", first + 8));
        let from_end = match way {
            _ if self.rng.u8(..3) == 0 => return at("cells", first + self.rng.u32(..8)),
            0 | 1 => {
                let mask = self.pick(&[1, 7]);
                let index = self.masked(8, mask);
                let index = self.define(format!("zext i8 {index} to i16"));
                return self.step("inbounds nuw", &start, &index);
            }
            2 | 3 => {
                // The index is not negative, though a part of it is.
                let negative = self.negative_offset(spelling);
                let index = self.define(format!("add nsw i16 {negative}, 8"));
                return self.step("inbounds nuw", &start, &index);
            }
            4 => {
                let on = self.condition();
                let other = at("cells", first + 5);
                return self.define(format!("select i1 {on}, ptr {start}, ptr {other}"));
            }
            5 => {
                let distance = self.within(16, 1, 8);
                return self.define(format!("call ptr @back(ptr {end}, i16 {distance})"));
            }
            6 => {
                let (number, distance) =
                    (self.define(format!("ptrtoint ptr {end} to i16")), self.rng.u8(1..=8));
                let earlier = self.define(format!("sub i16 {number}, {distance}"));
                return self.define(format!("inttoptr i16 {earlier} to ptr"));
            }
            7 => return self.walk(&end, &start, -1),
            8 => return self.walk(&start, &at("cells", first + 7), 1),
            9 => end,
            10 => self.define(format!("call ptr @same(ptr {end})")),
            11 => self.define(format!("load ptr, ptr @route{number}")),
            _ => {
                self.line(format!("store ptr {end}, ptr @slot"));
                self.define("load ptr, ptr @slot".into())
            }
        };
        let offset = self.negative_offset(spelling);
        self.step("inbounds", &from_end, &offset)
    }

    /// Adds one to each byte on the way from `from` to `to`, and returns where the pointer ends.
    fn walk(&mut self, from: &str, to: &str, step: i32) -> String {
        let (before, [head, next, after]) = (self.block.clone(), [(); 3].map(|()| self.name()));
        self.line(format!("br label %{head}"));
        self.enter(&head);
        let pointer = self.define(format!("phi ptr [ {from}, %{before} ], [ %{next}, %{head} ]"));
        self.line(format!("%{next} = getelementptr inbounds i8, ptr {pointer}, i16 {step}"));
        let old = self.define(format!("load i8, ptr %{next}"));
        let new = self.define(format!("add i8 {old}, 1"));
        self.line(format!("store i8 {new}, ptr %{next}"));
        let test = self.pick(&["ne", if step < 0 { "ugt" } else { "ult" }]);
        let again = self.define(format!("icmp {test} ptr %{next}, {to}"));
        self.line(format!("br i1 {again}, label %{head}, label %{after}"));
        self.enter(&after);
        format!("%{next}")
    }

    /// What LLVM makes of an alignment: it takes the low bits to be zero, and sets them with `or`.
    pub(super) fn use_alignment(&mut self) {
        let (object, align) = self.pick(&self.aligned.clone());
        let number = self.define(format!("ptrtoint ptr {object} to i16"));
        let low = self.define(format!("and i16 {number}, {}", align - 1));
        let index = self.masked(16, (align - 1).min(31));
        let sum = self.define(format!("or disjoint i16 {number}, {index}"));
        let address = self.define(format!("inttoptr i16 {sum} to ptr"));
        let loaded = self.define(format!("load i8, ptr {address}"));
        self.values.extend([(16, low), (8, loaded)]);
    }

    /// A local that holds nothing across a call, and so may stand in a recursive function.
    pub(super) fn use_scratch(&mut self) {
        let (value, index) = (self.operand(32), self.masked(16, 3));
        let local = self.define("alloca [4 x i8], align 1".into());
        self.line(format!("call void @llvm.lifetime.start.p0(ptr {local})"));
        self.line(format!("store i32 {value}, ptr {local}"));
        let address = self.step("inbounds nuw", &local, &index);
        let loaded = self.define(format!("load i8, ptr {address}"));
        self.line(format!("call void @llvm.lifetime.end.p0(ptr {local})"));
        self.values.push((8, loaded));
    }
}
