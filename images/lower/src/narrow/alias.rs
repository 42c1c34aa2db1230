//! Which accesses may touch the same byte.
//!
//! A byte of a static is *private* if it is only ever named outright: no index and no pointer
//! reaches it. Such a byte can be kept in a register across other stores, and can leave its
//! static for zero page. So can a whole array that indexes reach, if no pointer does.

use std::collections::BTreeSet;

use super::{Byte, Function, Inst, Place};
use crate::graph::Set;
use crate::wide::{Address, Callee, Global, Module, Storage, print};

#[derive(Default)]
pub struct Memory {
    /// For each static, the bytes that are not private.
    shared: Vec<Set>,
    /// For each static, the bytes that a pointer or assembly may reach.
    pinned: Vec<Set>,
    /// Where each indexed access can fall: a static, and a range of its bytes.
    spans: BTreeSet<(usize, usize, usize)>,
    constant: Set,
    /// For each static, the bytes that are writable and start as zero, as zero page does.
    zeros: Vec<Set>,
    /// For each function, the private bytes that it or its callees write.
    writes: Vec<BTreeSet<Address>>,
}

impl Memory {
    /// `backward` is how far back a pointer may step in each static; `reach` is what each
    /// function calls.
    pub fn new(module: &Module, functions: &[Function], backward: &[u16], reach: &[Set]) -> Self {
        let mut shared = vec![Set::default(); module.globals.len()];
        let (mut pinned, mut spans) = (shared.clone(), BTreeSet::new());
        let mut share = |address: Address, last: Option<u8>| {
            let Some(global) = address.global.map(usize::from) else { return };
            let size = module.globals[global].bytes.len();
            let start = usize::from(address.offset);
            let range = match last {
                _ if start > size => 0..size,
                Some(last) => start..size.min(start + usize::from(last) + 1),
                None => start.min(backward.get(global).map_or(0, |&at| at.into()))..size,
            };
            if last.is_some_and(|last| last > 0) && start < size {
                spans.insert((global, range.start, range.end));
            } else {
                range.clone().for_each(|offset| _ = pinned[global].insert(offset));
            }
            range.for_each(|offset| _ = shared[global].insert(offset));
        };
        for (index, global) in module.globals.iter().enumerate() {
            if global.symbol.is_some() || global.section.is_some() {
                share(Address::of(index), None);
            }
            global.addresses.iter().for_each(|&(_, address)| share(address, None));
        }
        for block in functions.iter().flat_map(|function| &function.blocks) {
            for byte in block.insts.iter().flat_map(Inst::reads).chain(block.exit.reads()) {
                if let Byte::Low(address) | Byte::High(address) = byte {
                    share(address, None);
                }
            }
            for place in block.insts.iter().flat_map(|inst| [Some(inst.a), inst.dst]).flatten() {
                match place {
                    Place::Indexed { base, last, .. } => share(base, Some(last)),
                    Place::Volatile(address) => share(address, Some(0)),
                    _ => {}
                }
            }
        }
        let own = |function: usize| {
            functions[function].insts().filter_map(|inst| match inst.dst {
                Some(Place::Byte(Byte::Static(address))) => Some(address),
                _ => None,
            })
        };
        let writes =
            (0..functions.len()).map(|f| reach[f].iter().chain([f]).flat_map(own).collect());
        let constants =
            module.globals.iter().enumerate().filter(|g| g.1.storage == Storage::Constant);
        let zeros = |global: &Global| match global.storage {
            Storage::Variable | Storage::Frame(_) if global.addresses.is_empty() => {
                (0..global.bytes.len()).filter(|&offset| global.bytes[offset] == 0).collect()
            }
            _ => Set::default(),
        };
        Self {
            shared,
            pinned,
            spans,
            zeros: module.globals.iter().map(zeros).collect(),
            constant: constants.map(|(index, _)| index).collect(),
            writes: writes.collect(),
        }
    }

    pub fn is_private(&self, address: Address) -> bool {
        let shared = address.global.and_then(|global| self.shared.get(usize::from(global)));
        shared.is_some_and(|shared| !shared.contains(address.offset.into()))
    }

    /// Whether a byte may leave its static for zero page.
    pub fn can_move(&self, address: Address) -> bool {
        let zeros = address.global.and_then(|global| self.zeros.get(usize::from(global)));
        self.is_private(address) && zeros.is_some_and(|zeros| zeros.contains(address.offset.into()))
    }

    /// The start and length of each run of bytes that indexes reach, and that can move as one.
    pub fn movable_arrays(&self) -> Vec<(Address, u16)> {
        let mut runs: Vec<(usize, usize, usize)> = Vec::new();
        for &(global, start, end) in &self.spans {
            match runs.last_mut() {
                Some(run) if run.0 == global && start < run.2 => run.2 = run.2.max(end),
                _ => runs.push((global, start, end)),
            }
        }
        let is_free = |&(global, start, end): &(usize, usize, usize)| {
            (start..end)
                .all(|at| self.zeros[global].contains(at) && !self.pinned[global].contains(at))
        };
        let array =
            |(global, start, end)| (Address::of(global).plus(start as u16), (end - start) as u16);
        runs.into_iter().filter(is_free).map(array).collect()
    }

    /// The shared bytes of each static, and the private ones that `function` may write.
    pub fn print(&self, module: &Module, function: usize) -> String {
        let spans = |addresses: Vec<Address>| {
            let span = |run: &[Address]| match run.len() {
                1 => print::address(module, run[0]),
                bytes => format!("{} ({bytes} bytes)", print::address(module, run[0])),
            };
            print::list(addresses.chunk_by(|a, b| a.plus(1) == *b).map(span))
        };
        let shared = self.shared.iter().enumerate().flat_map(|(global, bytes)| {
            bytes.iter().map(move |offset| Address::of(global).plus(offset as u16))
        });
        let written = self.writes[function].iter().copied().filter(|&at| self.is_private(at));
        let name = &module.functions[function].rust_name;
        let (shared, written) = (spans(shared.collect()), spans(written.collect()));
        format!("shared: [{shared}]\nprivate, and written by {name} or its callees: [{written}]\n")
    }

    /// Whether writing one place may change the other. Variables are not memory.
    pub fn overlap(&self, a: Place, b: Place) -> bool {
        let span = |place| match place {
            Place::Byte(Byte::Static(address)) | Place::Volatile(address) => Some((address, 0)),
            Place::Indexed { base, last, .. } => Some((base, u16::from(last))),
            _ => None,
        };
        let constant =
            |(at, _): (Address, u16)| at.global.is_some_and(|g| self.constant.contains(g.into()));
        match (a, b) {
            _ if [a, b].into_iter().filter_map(span).any(constant) => false,
            (Place::Indirect { .. }, other) | (other, Place::Indirect { .. }) => match other {
                Place::Byte(Byte::Static(address)) => !self.is_private(address),
                _ => other.byte().is_none(),
            },
            _ => span(a).zip(span(b)).is_some_and(|((a, a_last), (b, b_last))| {
                if a.global == b.global {
                    a.offset.wrapping_sub(b.offset) <= b_last
                        || b.offset.wrapping_sub(a.offset) <= a_last
                } else {
                    // A bare address may be that of a static which the linker placed.
                    a.global.is_none() || b.global.is_none()
                }
            }),
        }
    }

    /// Whether `inst` may change `place`.
    pub fn changes(&self, inst: &Inst, place: Place) -> bool {
        let anywhere = Place::Indirect { low: super::ZERO, high: super::ZERO, index: super::ZERO };
        match (inst.as_call(), place) {
            (Some(call), Place::Byte(Byte::Static(address))) if self.is_private(address) => {
                matches!(call.callee, Callee::Function(f) if self.writes[f].contains(&address))
            }
            (Some(_), _) => self.overlap(anywhere, place),
            // A volatile access may switch banks, or hand memory to an interrupt.
            _ if inst.volatile && self.overlap(anywhere, place) => true,
            _ => inst.dst.is_some_and(|dst| self.overlap(dst, place)),
        }
    }
}
