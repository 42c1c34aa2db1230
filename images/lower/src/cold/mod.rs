//! Cold parts: code and constants that are kept out of view, and fetched into one window when they
//! are called. This decides what belongs to which part, and which calls must pass a gate.
//!
//! The window is memory that the program lends. The functions that use that memory themselves are
//! its *owners*. Taking turns is sound because no owner can reach a cold part, and because a gate
//! brings back the part that made the call before it returns.

mod escape;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::error::{Error, Result};
use crate::graph::Set;
use crate::narrow::{self, Byte, Exit, Place, Test};
use crate::wide::{Address, Callee, Module, Op, Operand, Storage};

/// How the section of a cold function starts. The rest names its part.
const SECTION: &str = "cold.";
/// The routine, which no program defines, that is given the window's address and length.
const LEND: &str = "ferric_lend";
/// The window's label. Rust may name it too, to use the window as scratch.
pub const WINDOW: &str = "ferric_window";
/// What `emit/gate.s` reserves.
pub const GATE_ZERO_PAGE_BYTES: u16 = 10;
/// A gate keeps a part's number in seven bits.
const MOST_PARTS: usize = 127;

#[derive(Debug, Clone, Copy)]
pub struct Window {
    pub start: Address,
    pub bytes: u16,
}

/// What the source says.
#[derive(Default)]
pub struct Marks {
    window: Option<Window>,
    /// The name of the part of each function that has one.
    parts: BTreeMap<usize, String>,
}

/// What a function needs in the window while it runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tenant {
    Part(usize),
    /// The variables that lent it.
    Owner,
}

#[derive(Default)]
pub struct Plan {
    pub window: Option<Window>,
    /// The parts' names, in alphabetical order.
    pub parts: Vec<String>,
    tenants: BTreeMap<usize, Tenant>,
    constants: BTreeMap<usize, usize>,
}

impl Marks {
    /// Takes the marks out of the module. If it lends no window, nothing is cold.
    pub fn take(module: &mut Module) -> Result<Self> {
        let is_cold = |section: &String| section.starts_with(SECTION);
        if let Some(global) = module.globals.iter().find(|g| g.section.iter().any(is_cold)) {
            return Err(Error::new(format!(
                "the static `{}` is marked as cold; mark the functions that read it",
                global.rust_name
            )));
        }
        let mut marks = Self::default();
        for (index, function) in module.functions.iter_mut().enumerate() {
            if let Some(section) = function.section.take_if(|section| is_cold(section)) {
                let name = &section[SECTION.len()..];
                if name.is_empty() || !name.bytes().all(|c| c.is_ascii_lowercase() || c == b'_') {
                    let cause = format!("`{section}` must name a part in small letters");
                    return Err(Error::new(cause).inside(&function.rust_name));
                }
                marks.parts.insert(index, name.to_owned());
            }
            for block in &mut function.blocks {
                let lends = |op: &Op| matches!(op, Op::Call(Callee::External(to), _) if to == LEND);
                for inst in block.insts.extract_if(.., |inst| lends(&inst.op)) {
                    let window = window(&inst.op.operands(), &module.globals)
                        .filter(|_| marks.window.is_none());
                    let cause = format!("call `{LEND}` once, with a fixed range of one variable");
                    let error = || Error::new(cause).inside(&function.rust_name);
                    marks.window = Some(window.ok_or_else(error)?);
                }
            }
        }
        if marks.window.is_none() {
            marks.parts.clear();
        }
        Ok(marks)
    }

    /// Gives each part all that nothing else reaches, and proves that the window can be shared.
    pub fn plan(
        &self,
        module: &Module,
        functions: &[narrow::Function],
        reach: &[Set],
    ) -> Result<Plan> {
        let Some(window) = self.window else { return Ok(Plan::default()) };
        let calls = module.call_graph();
        let name = |function: usize| &module.functions[function].rust_name;
        let live: Set = reach[0].iter().chain([0]).collect();
        let marked: BTreeMap<usize, &String> = self
            .parts
            .iter()
            .map(|(&f, part)| (f, part))
            .filter(|it| live.contains(it.0))
            .collect();

        let users: Set = live.iter().filter(|&f| uses(&functions[f], window, module)).collect();
        for user in users.iter() {
            if let Some(path) = path(&calls, user, |f| marked.contains_key(&f)) {
                let part = marked[&path[path.len() - 1]];
                let path: Vec<String> = path.iter().map(|&f| format!("`{}`", name(f))).collect();
                let cause = format!(
                    "it uses the window's memory, which the cold part `{part}` would overwrite: {}",
                    path.join(" calls ")
                );
                return Err(Error::new(cause).inside(name(user)));
            }
        }
        // What lies between two users is an owner too, so that no gate stands among them.
        let is_between =
            |f: usize| reach[f].meets(&users) && users.iter().any(|u| reach[u].contains(f));
        let owners: Set = live.iter().filter(|&f| users.contains(f) || is_between(f)).collect();

        let parts: BTreeSet<&String> = marked.values().copied().collect();
        let mut plan = Plan {
            window: Some(window),
            parts: parts.into_iter().cloned().collect(),
            tenants: owners.iter().map(|f| (f, Tenant::Owner)).collect(),
            constants: BTreeMap::new(),
        };
        if plan.parts.len() > MOST_PARTS || marked.contains_key(&0) {
            return Err(Error::new(format!(
                "there can be {MOST_PARTS} cold parts, and `ferric_main` can be in none"
            )));
        }
        // A function with a segment of its own stays there, and so keeps its callees in view.
        let is_fixed = |f: usize| owners.contains(f) || module.functions[f].section.is_some();
        let spread = |roots: Vec<usize>| {
            let (mut reached, mut work) = (Set::default(), roots);
            while let Some(f) = work.pop() {
                if reached.insert(f) {
                    work.extend(
                        calls[f].iter().filter(|&&f| !marked.contains_key(&f) && !is_fixed(f)),
                    );
                }
            }
            reached
        };
        let resident = spread(live.iter().filter(|&f| f == 0 || is_fixed(f)).collect());
        let entries = |part| marked.iter().filter(|it| *it.1 == part).map(|it| *it.0).collect();
        let reached: Vec<Set> = plan.parts.iter().map(|part| spread(entries(part))).collect();
        for f in live.iter().filter(|&f| !resident.contains(f)) {
            let mut parts = (0..reached.len()).filter(|&part| reached[part].contains(f));
            if let (Some(part), None) = (parts.next(), parts.next()) {
                plan.tenants.insert(f, Tenant::Part(part));
            }
        }
        for caller in live.iter() {
            let recurs = |&&callee: &&usize| reach[callee].contains(caller);
            if let Some(&callee) =
                calls[caller].iter().filter(recurs).find(|&&f| plan.gate(caller, f).is_some())
            {
                let cause =
                    format!("it recurses through `{}`, which is in another part", name(callee));
                return Err(Error::new(cause).inside(name(caller)));
            }
        }
        plan.constants = escape::constants(module, &live, &plan);
        Ok(plan)
    }
}

impl Plan {
    /// What must be put in the window for this call, unless the caller has seen to that.
    pub fn gate(&self, caller: usize, callee: usize) -> Option<Tenant> {
        let tenant = self.tenants.get(&callee);
        tenant.filter(|_| tenant != self.tenants.get(&caller)).copied()
    }

    pub fn part_of_function(&self, function: usize) -> Option<usize> {
        match self.tenants.get(&function) {
            Some(&Tenant::Part(part)) => Some(part),
            _ => None,
        }
    }

    pub fn part_of_static(&self, global: usize) -> Option<usize> {
        self.constants.get(&global).copied()
    }
}

fn window(arguments: &[Operand], globals: &[crate::wide::Global]) -> Option<Window> {
    let &[Operand::Address(start), Operand::Const(bytes)] = arguments else { return None };
    let global = &globals[usize::from(start.global?)];
    let fits = u128::from(start.offset) + bytes <= global.bytes.len() as u128;
    (global.storage == Storage::Variable && fits).then_some(Window { start, bytes: bytes as u16 })
}

/// Whether a function names a byte of the window, or makes a pointer to one or to its whole static.
fn uses(function: &narrow::Function, window: Window, module: &Module) -> bool {
    let meets = |at: Address, last: u8| {
        let label =
            at.global.and_then(|global| module.globals[usize::from(global)].symbol.as_deref());
        label == Some(WINDOW)
            || at.global == window.start.global
                && (at.offset.wrapping_sub(window.start.offset) < window.bytes
                    || window.start.offset.wrapping_sub(at.offset) <= last.into())
    };
    let is_inside = |place: Place| match place {
        Place::Byte(Byte::Static(at)) | Place::Volatile(at) => meets(at, 0),
        Place::Byte(Byte::Low(at) | Byte::High(at)) => {
            meets(at, 0) || at == Address { offset: 0, ..window.start }
        }
        Place::Indexed { base, last, .. } => meets(base, last),
        _ => false,
    };
    function.blocks.iter().any(|block| {
        let bytes = block.insts.iter().flat_map(narrow::Inst::reads).chain(block.exit.reads());
        let places = block.insts.iter().flat_map(|inst| [Some(inst.a), Some(inst.b), inst.dst]);
        let tested = match block.exit {
            Exit::Branch(Test::Equal(a, b), ..) => vec![a, b],
            _ => Vec::new(),
        };
        bytes.map(Place::Byte).chain(places.flatten()).chain(tested).any(is_inside)
    })
}

/// The shortest chain of calls from `start`, which it includes, to a goal.
fn path(calls: &[Vec<usize>], start: usize, is_goal: impl Fn(usize) -> bool) -> Option<Vec<usize>> {
    let (mut seen, mut paths) = (Set::from_iter([start]), VecDeque::from([vec![start]]));
    while let Some(path) = paths.pop_front() {
        let last = path[path.len() - 1];
        if is_goal(last) {
            return Some(path);
        }
        let fresh = calls[last].iter().filter(|&&callee| seen.insert(callee));
        paths.extend(fresh.map(|&callee| [&path[..], &[callee]].concat()));
    }
    None
}
