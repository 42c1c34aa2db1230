//! The X16's two files. `x16.inc` says what each bank of the second holds.

#[path = "art.rs"]
mod art;

use anyhow::Result;

use crate::machines::{Parts, book};
use crate::{Program, Workspace};

pub const PARTS: Parts =
    &[("x16-prg", |_, program| Ok(program.extra("boot")?.to_vec())), ("x16-bin", banks)];

const BANK: usize = 0x2000;
const WINDOW: usize = 0xA000;
const PAGE: usize = 256;

fn banks(_: &Workspace, program: &Program) -> Result<Vec<u8>> {
    let label = |name| program.label(name).map(usize::from);
    let bank = |name| label(name).map(|number| (number - 1) * BANK);
    let in_driver = |name| label(name).map(|address| BANK + address - WINDOW);
    let mut file = vec![0; bank("END_BANK")? + 1];
    let mut put = |at: usize, bytes: &[u8]| file[at..][..bytes.len()].copy_from_slice(bytes);

    put(0, program.extra("high")?);
    put(BANK, program.extra("driver")?);
    let (first_page, main) = program.bytes.split_at(PAGE);
    put(in_driver("first_page")?, first_page);
    put(bank("MAIN_BANK")?, &main[..4 * BANK]);
    put(bank("MAIN_BANK")? + 4 * BANK, &main[main.len() - BANK..]);
    let far = program.extra("far")?;
    for (index, start) in (0..far.len()).step_by(BANK / 2).enumerate() {
        put(bank("FAR_BANK")? + index * BANK, &far[start..far.len().min(start + BANK)]);
    }
    let (tiles, frames) = art::tiles(program)?;
    put(bank("TILE_BANK")?, tiles.as_flattened());
    put(in_driver("rim_cells")?, &frames);
    put(in_driver("palettes")?, &art::palettes());
    put(bank("BOOK_BANK")?, &book());
    Ok(file)
}
