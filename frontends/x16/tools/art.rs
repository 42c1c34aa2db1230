//! The VERA's tiles and palettes.
//!
//! A pixel is one of sixteen pens, and its cell chooses a bank of sixteen colours for them.
//!
//! | Pen | In bank 0 | 1 | 2 | 3 | up to 13 |
//! |---|---|---|---|---|---|
//! | 1 | plain text | dim | accent | selected | |
//! | 2, the grain, 3, the wood, and 5, the cursor | a light square | a dark one | the same for each mark | | |
//! | 6, a soft edge, and 7-15, dark to light | White's pieces | Black's | the dot | the frame | |

use anyhow::{Result, ensure};
use ferric_game::art::{FIRST_GLYPH, GLYPHS, glyph_row};

use crate::Program;

/// Pawn to king, the dot and a bare square, side by side, in the characters of [`PENS`].
const SHEET: &str = include_str!("../art/pieces.txt");
const PENS: &str = ". ab  :012345678";
const SIDE: usize = 48;
const GROUND: usize = 7;

const INK: u8 = 1;
const WOOD: u8 = 3;
const CURSOR: u8 = 5;
const DARKEST: u8 = 7;
const LIGHTEST: u8 = 15;
/// The frame's width.
const RIM: usize = 13;

type Tile = [u8; 128];

fn tile(pen: impl Fn(usize, usize) -> u8) -> Tile {
    std::array::from_fn(|at| pen(at % 8 * 2, at / 8) << 4 | pen(at % 8 * 2 + 1, at / 8))
}

/// A square's nine tiles.
fn square(pen: impl Fn(usize, usize) -> u8) -> [Tile; 9] {
    std::array::from_fn(|at| tile(|x, y| pen(at % 3 * 16 + x, at / 3 * 16 + y)))
}

fn drawn(picture: usize, x: usize, y: usize) -> u8 {
    let mark = SHEET.as_bytes()[(y * (GROUND + 1) + picture) * (SIDE + 1) + x];
    PENS.find(char::from(mark)).expect("the sheet uses only the pens") as u8
}

/// A pixel of the game's font. All around a character is dark.
fn is_lit(ascii: u8, x: usize, y: usize) -> bool {
    x < 8 && y < 8 && glyph_row(ascii, y) << x & 0x80 != 0
}

/// The font at twice its size, with the steps of its slopes filled in.
fn letter(ascii: u8) -> Tile {
    let towards = |at: usize| (at / 2 + at % 2 * 2).wrapping_sub(1);
    tile(|x, y| {
        let lit = |x, y| is_lit(ascii, x, y);
        let (beside, above) = (lit(towards(x), y / 2), lit(x / 2, towards(y)));
        INK * u8::from(lit(x / 2, y / 2) || beside && above && !lit(towards(x), towards(y)))
    })
}

/// A digit on a small disc, in the pens of a side's pieces: White's ten, and then Black's.
fn tally(index: u8) -> Tile {
    let (digit, is_white) = (index % 10, index < 10);
    let (disc, ink) = if is_white { (LIGHTEST, DARKEST) } else { (DARKEST + 4, LIGHTEST) };
    tile(|x, y| match (2 * x).abs_diff(15).pow(2) + (2 * y).abs_diff(15).pow(2) {
        200.. => 0,
        150.. => DARKEST,
        _ if is_lit(b'0' + digit, x.wrapping_sub(4), y.wrapping_sub(4)) => ink,
        _ => disc,
    })
}

/// The frame's cell in this column and row, counted from the corner, with the coordinate that it shows.
fn frame(column: usize, row: usize, is_flipped: bool) -> Tile {
    let line = |cell: usize| (cell / 3) as u8 ^ if is_flipped { 7 } else { 0 };
    let (name, left, top) = match (column, row) {
        (0, 1..25) if row % 3 == 2 => (b'8' - line(row), 6, 4),
        (1..25, 25) if column % 3 == 2 => (b'a' + line(column), 4, 2),
        _ => (b' ', 0, 0),
    };
    let outside = |at: usize| 16_usize.saturating_sub(at).max((at + 1).saturating_sub(25 * 16));
    tile(|x, y| {
        let (across, down) = (outside(column * 16 + x), outside(row * 16 + y));
        let faces_light = if across > down { column == 0 } else { row == 0 };
        match across.max(down) {
            depth if depth > RIM => 0,
            1 => DARKEST,
            RIM => DARKEST + if faces_light { 5 } else { 1 },
            _ if is_lit(name, x.wrapping_sub(left), y.wrapping_sub(top)) => LIGHTEST,
            _ => DARKEST + 3,
        }
    })
}

/// All tiles, and the four lists of the frame's cells that `screen.s` reads.
pub fn tiles(program: &Program) -> Result<(Vec<Tile>, Vec<u8>)> {
    let first = |name| program.label(name).map(usize::from);
    let mut tiles = vec![[0; 128]; first("FRAME_TILE")?];
    let mut put = |at: usize, run: &[Tile]| tiles[at..][..run.len()].copy_from_slice(run);
    let is_inside = |at| (3..SIDE - 3).contains(&at);
    put(first("GROUND_TILE")?, &square(|x, y| drawn(GROUND, x, y)));
    let with_cursor =
        |x, y| if is_inside(x) && is_inside(y) { drawn(GROUND, x, y) } else { CURSOR };
    put(first("CURSOR_TILE")?, &square(with_cursor));
    put(first("BAR_TILE")?, &[tile(|_, _| WOOD)]);
    put(FIRST_GLYPH.into(), &Vec::from_iter((FIRST_GLYPH..).take(GLYPHS).map(letter)));
    for picture in 0..GROUND {
        put(first("PIECE_TILE")? + 9 * picture, &square(|x, y| drawn(picture, x, y)));
    }
    put(first("TALLY_TILE")?, &Vec::from_iter((0..20).map(tally)));

    let mut lists: [Vec<u8>; 4] = Default::default();
    let cells = (0..26 * 26).map(|at| (at % 26, at / 26));
    for (column, row) in cells.filter(|(column, row)| column % 25 == 0 || row % 25 == 0) {
        let [upright, flipped] = [false, true].map(|is_flipped| {
            let wanted = frame(column, row, is_flipped);
            tiles.iter().position(|tile| *tile == wanted).unwrap_or_else(|| {
                tiles.push(wanted);
                tiles.len() - 1
            })
        });
        let fields = [column, (row + 31) % 32, upright, flipped];
        lists.iter_mut().zip(fields).for_each(|(list, field)| list.push(field as u8));
    }
    ensure!(tiles.len() <= 256 && lists[0].len() == first("FRAME_CELLS")?, "x16.inc has no room");
    Ok((tiles, lists.concat()))
}

// Colours are $RGB.
const BACKDROP: u16 = 0x112;
const INKS: [u16; 4] = [0xFFF, 0x89A, 0xFC5, 0xFFF];
const CURSOR_COLOUR: u16 = 0x16E;
/// A soft edge, and nine from dark to light.
type Ramp = [u16; 10];
const IVORY: Ramp = [0x875, 0x211, 0x654, 0x986, 0xBA8, 0xCB9, 0xDCA, 0xEDC, 0xFED, 0xFFF];
const EBONY: Ramp = [0x654, 0x000, 0x000, 0x111, 0x112, 0x222, 0x333, 0x445, 0x667, 0xAAB];
const DOT: Ramp = [0x685, 0x242, 0x353, 0x363, 0x474, 0x484, 0x595, 0x6A6, 0x7B7, 0xADA];
/// A light square and a dark one, for each mark after the first.
const MARKS: [u16; 12] =
    [0xED6, 0xCA3, 0x9C7, 0x7A5, 0xAD9, 0x8A6, 0xE54, 0xD43, 0xE99, 0xD77, 0x9CE, 0x7AD];
/// In walnut, green, blue and slate: a light square, a dark one, and the frame.
const BOARDS: [[u16; 3]; 4] =
    [[0xECA, 0xA64, 0x532], [0xEEC, 0x585, 0x243], [0xCDE, 0x57A, 0x235], [0xDDD, 0x788, 0x334]];

/// A colour so many steps lighter.
fn lighter(colour: u16, steps: i16) -> u16 {
    [8, 4, 0].iter().map(|at| (colour >> at & 15).saturating_add_signed(steps).min(15) << at).sum()
}

/// The four palettes.
pub fn palettes() -> Vec<u8> {
    let palette = |[light, dark, rim]: [u16; 3]| {
        let mut banks = [[0; 16]; 16];
        let frame = [0, -3, -2, -1, 0, 1, 2, 3, 4, 9].map(|steps| lighter(rim, steps));
        for (bank, ground) in banks.iter_mut().zip([light, dark].iter().chain(&MARKS)) {
            bank[2..6].copy_from_slice(&[lighter(*ground, -1), *ground, 0, CURSOR_COLOUR]);
        }
        for ((bank, ink), ramp) in banks.iter_mut().zip(INKS).zip([IVORY, EBONY, DOT, frame]) {
            bank[usize::from(INK)] = ink;
            bank[6..].copy_from_slice(&ramp);
        }
        // The KERNAL's pointer is colour 1 within colour 16, which no tile can show.
        banks[0][0] = BACKDROP;
        banks.into_iter().flatten().flat_map(u16::to_le_bytes)
    };
    BOARDS.into_iter().flat_map(palette).collect()
}
