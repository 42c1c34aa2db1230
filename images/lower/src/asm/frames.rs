//! Gives each variable an address. Variables share a byte unless both can be live at once, in one
//! function or across a call. The busiest bytes, private bytes of statics among them, get zero page,
//! and what is left of it goes to small arrays.

use std::collections::{BTreeMap, BTreeSet};

use super::liveness::{FIRST_VAR, Liveness, effects, resource};
use super::{Arg, Function};
use crate::error::{Error, Result};
use crate::graph::Set;
use crate::narrow::alias::Memory;
use crate::narrow::{Byte, Var};
use crate::wide::{Address, Callee};
use crate::{pages, weights};

/// A function and one of its variables.
pub type Local = (usize, Var);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Home {
    ZeroPage(u16),
    Frames(u16),
}

#[derive(Default)]
pub struct Homes {
    pub locals: BTreeMap<Local, Home>,
    /// The bytes that leave their statics for zero page.
    pub statics: BTreeMap<Address, u16>,
    /// The statics whose place in a page matters.
    pub crossings: BTreeMap<usize, pages::Costs>,
    pub zero_page_bytes: u16,
    pub frame_bytes: u16,
}

#[derive(Default)]
struct Needs {
    /// What zero page would save.
    weight: u64,
    conflicts: BTreeSet<Local>,
    /// The functions that run while it is live.
    outlives: Set,
}

#[derive(Default)]
struct Slot {
    locals: Vec<Local>,
    owners: Set,
    outlives: Set,
    weight: u64,
}

/// `reach` is what each function calls.
pub fn allocate(
    functions: &BTreeMap<usize, Function>,
    reach: &[Set],
    memory: &Memory,
    zero_page_bytes: u16,
) -> Result<Homes> {
    // An outgoing variable is the callee's parameter under another name.
    let mut names: BTreeMap<Local, Local> = BTreeMap::new();
    for (&index, function) in functions {
        for slot in &function.outgoing {
            let param = functions[&slot.callee].params[slot.param].expect("it is passed in memory");
            names.insert((index, slot.var), (slot.callee, param));
        }
    }
    let mut needs: BTreeMap<Local, Needs> = BTreeMap::new();
    let mut statics: BTreeMap<Address, u64> = BTreeMap::new();
    let mut pairs = BTreeSet::new();
    for (&index, function) in functions {
        let name = |resource: usize| {
            let local = (index, resource.checked_sub(FIRST_VAR)? as Var);
            Some(names.get(&local).copied().unwrap_or(local))
        };
        survey(function, reach, name, &mut needs);
        for block in &function.blocks {
            for asm in &block.code {
                match asm.arg {
                    Arg::Byte(Byte::Static(at)) if memory.can_move(at) => {
                        *statics.entry(at).or_default() += weights::cost((1, 1), block.weight);
                    }
                    Arg::Indirect(pair) => _ = pairs.insert(pair.map(|half| (index, half))),
                    _ => {}
                }
            }
        }
    }
    let (slots, pointer_slots) = share(&needs, &pairs);
    if pointer_slots > usize::from(zero_page_bytes) {
        let cause = format!(
            "its pointers need {pointer_slots} more bytes of zero page, and {zero_page_bytes} are left"
        );
        return Err(Error::new(cause));
    }
    let mut claims: Vec<(u64, std::result::Result<&Slot, Address>)> =
        slots[pointer_slots..].iter().map(|slot| (slot.weight, Ok(slot))).collect();
    claims.extend(statics.into_iter().map(|(address, weight)| (weight, Err(address))));
    claims.sort_by_key(|claim| std::cmp::Reverse(claim.0));
    let mut homes = Homes::default();
    for claim in
        slots[..pointer_slots].iter().map(Ok).chain(claims.into_iter().map(|claim| claim.1))
    {
        let room = homes.zero_page_bytes < zero_page_bytes;
        match claim {
            Ok(slot) => {
                let home = if room {
                    Home::ZeroPage(homes.zero_page_bytes)
                } else {
                    Home::Frames(homes.frame_bytes)
                };
                homes.locals.extend(slot.locals.iter().map(|&local| (local, home)));
                homes.frame_bytes += u16::from(!room);
            }
            Err(address) if room => _ = homes.statics.insert(address, homes.zero_page_bytes),
            Err(_) => {}
        }
        homes.zero_page_bytes += u16::from(room);
    }
    move_arrays(functions, memory, zero_page_bytes, &mut homes);
    for (alias, local) in names {
        if let Some(&home) = homes.locals.get(&local) {
            homes.locals.insert(alias, home);
        }
    }
    Ok(homes)
}

/// Fills the rest of zero page with the arrays that save the most for their length.
fn move_arrays(
    functions: &BTreeMap<usize, Function>,
    memory: &Memory,
    zero_page_bytes: u16,
    homes: &mut Homes,
) {
    let mut savings: BTreeMap<Address, u64> = BTreeMap::new();
    for block in functions.values().flat_map(|function| &function.blocks) {
        for asm in &block.code {
            let (at, cycles) = match asm.arg {
                Arg::Byte(Byte::Static(at)) => (at, 1),
                Arg::Indexed(at, _) if asm.has_short_form() => (at, asm.writes_memory().into()),
                _ => continue,
            };
            *savings.entry(at).or_default() += weights::cost((cycles, 1), block.weight);
        }
    }
    let mut arrays = memory.movable_arrays();
    let saving = |&(start, bytes): &(Address, u16)| {
        savings.range(start..start.plus(bytes)).map(|it| it.1).sum::<u64>() / u64::from(bytes)
    };
    arrays.sort_by_key(|array| std::cmp::Reverse(saving(array)));
    for (start, bytes) in arrays.into_iter().filter(|array| saving(array) > 0) {
        let first = homes.zero_page_bytes;
        if first + bytes <= zero_page_bytes {
            homes.statics.extend((0..bytes).map(|offset| (start.plus(offset), first + offset)));
            homes.zero_page_bytes += bytes;
        }
    }
}

/// Records the weights and conflicts of one function's variables.
fn survey(
    function: &Function,
    reach: &[Set],
    name: impl Fn(usize) -> Option<Local>,
    needs: &mut BTreeMap<Local, Needs>,
) {
    let written = |needs: &mut BTreeMap<Local, Needs>, local: Local, live: &Set| {
        for other in live.iter().filter_map(&name).filter(|&other| other != local) {
            needs.entry(local).or_default().conflicts.insert(other);
            needs.entry(other).or_default().conflicts.insert(local);
        }
    };
    let liveness = Liveness::new(function);
    // The caller writes every parameter, read or not.
    let params: Set = function.params.iter().flatten().map(|&param| resource(param)).collect();
    params.iter().filter_map(&name).for_each(|param| written(needs, param, &params));
    for block in &function.blocks {
        for (asm, live) in block.code.iter().zip(liveness.after_each(block)) {
            let effects = effects(asm);
            effects
                .writes
                .iter()
                .filter_map(|&w| name(w))
                .for_each(|local| written(needs, local, &live));
            let weight = weights::cost((1, 1), block.weight);
            for local in effects.reads.iter().chain(&effects.writes).filter_map(|&used| name(used))
            {
                needs.entry(local).or_default().weight += weight;
            }
            if let Arg::Call(call) = &asm.arg
                && let Callee::Function(callee) = call.callee
            {
                for local in live.iter().filter_map(&name) {
                    let outlives = &mut needs.entry(local).or_default().outlives;
                    outlives.unite(&reach[callee]);
                    outlives.insert(callee);
                }
            }
        }
    }
}

/// Packs the variables into slots, pointers first. Also returns how many slots the pointers took.
fn share(needs: &BTreeMap<Local, Needs>, pairs: &BTreeSet<[Local; 2]>) -> (Vec<Slot>, usize) {
    let mut slots: Vec<Slot> = Vec::new();
    let place = |slots: &mut Vec<Slot>, row: &[Local]| {
        let fits = |slot: &Slot, local: &Local| {
            let need = &needs[local];
            !slot.outlives.contains(local.0)
                && !need.outlives.meets(&slot.owners)
                && !slot.locals.iter().any(|other| need.conflicts.contains(other))
        };
        let free =
            |&start: &usize| slots[start..].iter().zip(row).all(|(slot, local)| fits(slot, local));
        let start = (0..slots.len()).step_by(row.len()).find(free).unwrap_or(slots.len());
        slots.resize_with(slots.len().max(start + row.len()), Slot::default);
        for (slot, local) in slots[start..].iter_mut().zip(row) {
            slot.locals.push(*local);
            slot.owners.insert(local.0);
            slot.outlives.unite(&needs[local].outlives);
            slot.weight += needs[local].weight;
        }
    };
    pairs.iter().for_each(|pair| place(&mut slots, pair));
    let pointer_slots = slots.len();
    let halves: BTreeSet<&Local> = pairs.iter().flatten().collect();
    let mut singles: Vec<&Local> = needs.keys().filter(|local| !halves.contains(local)).collect();
    singles.sort_by_key(|local| std::cmp::Reverse(needs[local].weight));
    singles.into_iter().for_each(|&local| place(&mut slots, &[local]));
    (slots, pointer_slots)
}
