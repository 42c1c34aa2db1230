//! Zero page, frames and statics. A static that no code or data mentions is left out.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::names::{ARGUMENTS, Names};
use super::{Program, gates};
use crate::asm::Arg;
use crate::graph::Set;
use crate::narrow::Byte;
use crate::split::ARGUMENT_BYTES;
use crate::wide::{Global, Storage};
use crate::{Symbol, pages};

pub fn print(program: &Program<'_>, names: &Names<'_>) -> (String, Vec<Symbol>) {
    let globals = &program.module.globals;
    let used = used(program);
    let zero_page = program.homes.zero_page_bytes;
    let mut out =
        format!("\n.segment \"ZEROPAGE\": zeropage\n{ARGUMENTS}:\t.res {ARGUMENT_BYTES}\n");
    _ = writeln!(out, "zp:\t.res {zero_page}\nzp_length = {zero_page}");
    let (slots, frame_bytes) = stack_slots(program, &used);
    let mut symbols = vec![Symbol { label: "frames".into(), rust_name: "frames".into() }];
    let mut segments: BTreeMap<&str, String> = BTreeMap::new();
    let frames = format!(".export frames, frames_end\nframes:\t.res {frame_bytes}\nframes_end:\n");
    segments.extend([("BSS", frames), ("PAGES", String::new())]);
    let mut cold = String::new();
    for (index, padding) in order(program, &used) {
        let global = &globals[index];
        if global.storage == Storage::External || is_overlaid(global) {
            continue;
        }
        let (label, mut opening) = (names.global(index), String::new());
        let text = match program.cold.part_of_static(index) {
            Some(part) => {
                opening = format!(".segment \"{}\"\n", gates::segment(program, part));
                &mut cold
            }
            None => segments.entry(segment(global, padding.is_some())).or_default(),
        };
        text.extend(padding.filter(|&bytes| bytes > 0).map(|bytes| format!("\t.res {bytes}\n")));
        if global.align > 1 {
            opening = format!(".align {}\n", global.align);
        }
        let name = &global.rust_name;
        _ = writeln!(text, "; {name}\n{opening}.export {label}, {label}_end\n{label}:");
        _ = writeln!(text, "{}{label}_end:", contents(global, names));
        symbols.push(Symbol { label, rust_name: global.rust_name.clone() });
    }
    for (segment, text) in segments {
        let cleared = segment.to_lowercase();
        match segment {
            _ if text.is_empty() => _ = writeln!(out, "{cleared} = 0\n{cleared}_length = 0"),
            "BSS" | "PAGES" => {
                let align = if segment == "PAGES" { ".align 256\n" } else { "" };
                let length = format!("{cleared}_length = * - {cleared}");
                _ = writeln!(out, "\n.segment \"{segment}\"\n{align}{cleared}:\n{text}{length}");
            }
            "TABLES" => _ = write!(out, "\n.segment \"TABLES\"\n.align 256\n{text}"),
            _ => _ = write!(out, "\n.segment \"{segment}\"\n{text}"),
        }
    }
    for (index, offset) in slots {
        _ = writeln!(out, "{} = frames+{offset}", names.global(index));
    }
    (out + &cold, symbols)
}

/// Whether it is a stack slot that shares memory with others. An aligned one has its own.
fn is_overlaid(global: &Global) -> bool {
    matches!(global.storage, Storage::Frame(_)) && global.align <= 1
}

/// The statics in the order of printing. Those that `pages` places come last, with their padding.
fn order(program: &Program<'_>, used: &Set) -> Vec<(usize, Option<usize>)> {
    let globals = &program.module.globals;
    let mut placed = Vec::new();
    for (plain, paged) in [("BSS", "PAGES"), ("RODATA", "TABLES")] {
        let inside = |name| {
            let is_printed = |it: &Global| it.storage != Storage::External && !is_overlaid(it);
            let in_view = used.iter().filter(|&index| program.cold.part_of_static(index).is_none());
            let all = in_view.map(|index| (index, &globals[index]));
            all.filter(move |it| is_printed(it.1) && segment(it.1, false) == name)
        };
        let end = inside(paged).fold(0_usize, |end, (_, global)| {
            end.next_multiple_of(global.align.max(1) as usize) + global.bytes.len()
        });
        let item = |(global, it): (usize, &Global)| pages::Item {
            global,
            bytes: it.bytes.len(),
            costs: program.homes.crossings.get(&global),
        };
        let items = inside(plain).filter(|it| it.1.section.is_none()).map(item);
        placed.extend(pages::arrange(end, items.collect()));
    }
    let others = used.iter().filter(|&index| placed.iter().all(|it| it.0 != index));
    let placed = placed.iter().map(|&(index, padding)| (index, Some(padding)));
    others.map(|index| (index, None)).chain(placed).collect()
}

fn segment(global: &Global, is_placed: bool) -> &str {
    let cleared = global.is_zero() && global.storage != Storage::Constant;
    global.section.as_deref().unwrap_or(match (global.align > 1 || is_placed, cleared) {
        (true, true) => "PAGES",
        (true, false) => "TABLES",
        (false, true) => "BSS",
        (false, false) if global.storage == Storage::Constant => "RODATA",
        (false, false) => "DATA",
    })
}

fn contents(global: &Global, names: &Names<'_>) -> String {
    if global.is_zero() && (global.storage != Storage::Constant || global.section.is_some()) {
        return format!("\t.res {}\n", global.bytes.len());
    }
    let (mut out, mut start) = (String::new(), 0);
    let addresses = global.addresses.iter().map(|&(offset, address)| (offset, Some(address)));
    for (end, address) in addresses.chain([(global.bytes.len(), None)]) {
        for row in global.bytes[start..end].chunks(16) {
            let row: Vec<String> = row.iter().map(u8::to_string).collect();
            _ = writeln!(out, "\t.byte {}", row.join(","));
        }
        out.extend(address.map(|address| format!("\t.addr {}\n", names.expression(address))));
        start = end + 2;
    }
    out
}

fn used(program: &Program<'_>) -> Set {
    let globals = &program.module.globals;
    let mentioned = |asm: &crate::asm::Asm| match asm.arg {
        Arg::Byte(Byte::Static(at)) if program.homes.statics.contains_key(&at) => None,
        Arg::Byte(Byte::Low(at) | Byte::High(at) | Byte::Static(at))
        | Arg::Volatile(at)
        | Arg::Indexed(at, _) => at.global.map(usize::from),
        _ => None,
    };
    let mut work: Vec<usize> =
        program.functions.values().flat_map(|f| f.code()).filter_map(mentioned).collect();
    work.extend((0..globals.len()).filter(|&index| globals[index].symbol.is_some()));
    work.extend(program.cold.window.and_then(|window| window.start.global).map(usize::from));
    let mut used = Set::default();
    while let Some(index) = work.pop() {
        if used.insert(index) {
            work.extend(
                globals[index].addresses.iter().filter_map(|entry| entry.1.global.map(usize::from)),
            );
        }
    }
    used
}

/// Puts each function's stack slots above those of all that can call it, after the variables that
/// missed zero page. Returns the offsets, and the size of the whole.
fn stack_slots(program: &Program<'_>, used: &Set) -> (Vec<(usize, usize)>, usize) {
    let (globals, reach) = (&program.module.globals, program.reach);
    let mut order: Vec<usize> = program.functions.keys().copied().collect();
    order
        .sort_by_key(|&f| std::cmp::Reverse(reach[f].iter().filter(|&callee| callee != f).count()));
    let floor = usize::from(program.homes.frame_bytes);
    let (mut tops, mut slots) = (vec![floor; reach.len()], Vec::new());
    for function in order {
        let callers = (0..reach.len()).filter(|&caller| reach[caller].contains(function));
        let mut top = callers.map(|caller| tops[caller]).fold(floor, usize::max);
        let is_own = |slot: &Global| slot.storage == Storage::Frame(function) && is_overlaid(slot);
        for slot in used.iter().filter(|&slot| is_own(&globals[slot])) {
            slots.push((slot, top));
            top += globals[slot].bytes.len();
        }
        tops[function] = top;
    }
    (slots, tops.into_iter().fold(floor, usize::max))
}
