//! Spreading a program over a machine whose memory is in pieces.
//!
//! ld65 cannot split a segment. So a configuration may end any memory area `X` that has
//! `define = yes` with a segment `CODE_X`, and whole functions are moved there until it is full.
//! Their sizes come from a first link, in which all of them lie in an area that is no machine's.

use std::cmp::Reverse;
use std::fmt;

use anyhow::Result;

use crate::{Program, cold};

const OPENING: &str = "\n.segment \"";
const NOWHERE: &str = r#"
MEMORY { NOWHERE: start = $0200, size = $FD00, file = ""; }
SEGMENTS { UNPLACED: load = NOWHERE, type = ro; }"#;

impl Program {
    /// Each memory area that has `define = yes`, and the bytes that are left at its end.
    pub fn free_bytes(&self) -> impl Iterator<Item = (&str, u32)> {
        self.labels.iter().filter_map(|(label, &last)| {
            let area = label.strip_prefix("__")?.strip_suffix("_LAST__")?;
            let value = |suffix| self.label(&format!("__{area}_{suffix}__")).ok().map(u32::from);
            Some((area, value("START")? + value("SIZE")? - u32::from(last)))
        })
    }
}

/// Assembly, from one `.segment` line to the next.
#[derive(Clone)]
pub(crate) struct Piece {
    pub segment: String,
    /// All that follows the segment's name.
    text: String,
    /// Its size, if it is one function or constant that may be moved.
    pub bytes: Option<u32>,
}

impl Piece {
    pub fn new(segment: &str, source: &str, bytes: Option<u32>) -> Self {
        Self { segment: segment.into(), text: format!("\n{source}"), bytes }
    }

    fn is_code(&self) -> bool {
        self.segment == "CODE" || self.segment.starts_with(cold::SEGMENT)
    }

    fn measure(&self, trial: &Program) -> Option<u32> {
        let (start, end) = self.text.lines().nth(1)?.strip_prefix(".export ")?.split_once(", ")?;
        let bytes = trial.label(end).ok()?.checked_sub(trial.label(start).ok()?)?;
        (self.is_code() && end.strip_suffix("_end") == Some(start)).then_some(bytes.into())
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{OPENING}{}\"{}", self.segment, self.text)
    }
}

/// Links the lowered `assembly`, with its cold `parts`, filling the spare areas that `config`
/// offers. `link` is given assembly and a configuration.
pub(crate) fn link_spread(
    assembly: &str,
    parts: &[String],
    config: &str,
    link: impl Fn(&str, &str) -> Result<Program>,
) -> Result<Program> {
    if parts.is_empty() && !config.contains("CODE_") {
        return link(assembly, config);
    }
    let mut texts = assembly.split(OPENING);
    let head = texts.next().unwrap_or_default();
    let piece = |text: &str| {
        let (segment, text) = text.split_once('"').unwrap_or_default();
        Piece { segment: segment.into(), text: text.into(), bytes: None }
    };
    let mut pieces: Vec<Piece> = texts.map(piece).collect();
    let join =
        |pieces: &[Piece]| pieces.iter().fold(head.to_owned(), |all, it| all + &it.to_string());

    let mut store = cold::Store::new(parts, config)?;
    let mut unplaced = pieces.clone();
    unplaced.iter_mut().filter(|it| it.is_code()).for_each(|it| it.segment = "UNPLACED".into());
    unplaced.extend(store.pieces());
    let trial = link(&join(&unplaced), &(config.to_owned() + NOWHERE))?;
    pieces.iter_mut().for_each(|piece| piece.bytes = piece.measure(&trial));
    store.fit_to_window(&mut pieces, &trial)?;

    // What is stored depends on the addresses in it, and they on the size of what is stored.
    let whole_config = config.to_owned() + &store.config();
    loop {
        let mut placed = [store.pieces(), pieces.clone()].concat();
        fill_spare_areas(&mut placed, config, &trial);
        let program = link(&join(&placed), &whole_config)?;
        if !store.update(&program)? {
            return Ok(program);
        }
    }
}

/// Moves the pieces that fill it best from each segment `S` to the segments `S_X` of each area.
fn fill_spare_areas(pieces: &mut [Piece], config: &str, trial: &Program) {
    for (area, free) in trial.free_bytes() {
        let segment = |piece: &Piece| format!("{}_{area}", piece.segment);
        let mut movable: Vec<&mut Piece> = pieces.iter_mut().collect();
        movable.retain(|it| it.bytes.is_some() && config.contains(&format!("{}:", segment(it))));
        movable.sort_by_key(|piece| Reverse(piece.bytes));
        let sizes = Vec::from_iter(movable.iter().flat_map(|it| it.bytes).map(|it| it as usize));
        for index in fullest(&sizes, free as usize) {
            movable[index].segment = segment(movable[index]);
        }
    }
}

/// The indexes of the sizes whose sum comes nearest to `room`. It prefers the earlier ones.
fn fullest(sizes: &[usize], room: usize) -> Vec<usize> {
    // For each sum, the size that first completed it.
    let mut last = vec![None; room + 1];
    for (index, &size) in sizes.iter().enumerate() {
        for sum in (size.max(1)..=room).rev() {
            if last[sum].is_none() && (sum == size || last[sum - size].is_some()) {
                last[sum] = Some(index);
            }
        }
    }
    let (mut sum, mut chosen) = (last.iter().rposition(Option::is_some).unwrap_or(0), Vec::new());
    while let Some(index) = last[sum] {
        chosen.push(index);
        sum -= sizes[index];
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Source, link};

    const CONFIG: &str = r#"
        MEMORY { MAIN: start = $1000, size = 10, file = %O, define = yes;
                 LOW: start = $200, size = 9, file = "%O.low", define = yes; }
        SEGMENTS { CODE: load = MAIN; RODATA: load = LOW; CODE_LOW: load = LOW, optional = yes; }"#;

    fn spread(sizes: &[u32]) -> Result<Program> {
        let function = |size| {
            format!(
                "{OPENING}CODE\"\n.export f{size}, f{size}_end\nf{size}:\n.res {size}\nf{size}_end:"
            )
        };
        let assembly =
            ".rodata\n.byte 1".to_owned() + &sizes.iter().map(function).collect::<String>();
        link_spread(&assembly, &[], CONFIG, |text, config| {
            link(&[Source::Text(text)], &Source::Text(config))
        })
    }

    #[test]
    fn a_spare_area_takes_the_largest_functions_that_fit() {
        let program = spread(&[2, 9, 6]).unwrap();
        let starts = ["f2", "f6", "f9"].map(|label| program.label(label).unwrap());
        assert_eq!(starts, [0x201, 0x203, 0x1000]);
        assert_eq!(program.free_bytes().collect::<Vec<_>>(), [("LOW", 0), ("MAIN", 1)]);
    }

    #[test]
    fn two_smaller_functions_go_there_if_they_leave_less_unused() {
        let program = spread(&[3, 7, 5]).unwrap();
        assert_eq!(program.free_bytes().collect::<Vec<_>>(), [("LOW", 0), ("MAIN", 3)]);
    }

    #[test]
    fn too_much_is_still_a_link_error() {
        assert!(spread(&[2, 9, 6, 3]).unwrap_err().to_string().contains("overflows"));
    }
}
