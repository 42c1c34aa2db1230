//! The character set: the game's font and this machine's pieces, in 128 glyphs.
//!
//! A square is three cells by three. Cells that look alike share a glyph, which is why all the
//! pieces in `art/pieces.txt` stand on one base. A lit pixel is dark ink on the square's colour.

use ferric_game::art::{FIRST_GLYPH, GLYPHS, glyph_row};

/// The characters that get a glyph. Another letter is shown in the other case.
const CHARACTERS: &[u8] =
    b" !#+,-.0123456789:=?ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxy";

const SIDE: usize = 24;
const SHEET: &[u8] = include_bytes!("../art/pieces.txt");
/// The letters that gain from the seventh pixel, which the game's font leaves alone.
const WIDE_LETTERS: &[u8] = b"MWmw";
const WIDE_SHEET: &[u8] = include_bytes!("../art/wide.txt");
const DOT: Glyph = [0x00, 0x3C, 0x7E, 0x7E, 0x7E, 0x7E, 0x3C, 0x00];

/// What a square can hold: nothing, White's six pieces, the dot, nothing again, and Black's six.
pub const FIGURES: usize = 15;
/// The figure on an empty square that the chosen piece may move to.
pub const DOT_FIGURE: u8 = 7;
/// Added to a role, it gives Black's figure.
pub const BLACK: u8 = 8;

type Glyph = [u8; 8];

struct Layout {
    glyphs: [Glyph; 128],
    used: usize,
    characters: [u8; GLYPHS],
    figures: [u8; 9 * FIGURES],
}

const LAYOUT: Layout = Layout::new();

/// The glyphs, where ANTIC reads them.
#[unsafe(export_name = "atari_glyphs")]
#[cfg_attr(target_arch = "avr", unsafe(link_section = "GLYPHS"))]
static GLYPH_SET: [Glyph; 128] = LAYOUT.glyphs;
/// The glyph of each character from space on. That of space is 0.
pub static CHARACTER_GLYPHS: [u8; GLYPHS] = LAYOUT.characters;
/// The glyphs of each figure's nine cells, in reading order.
pub static FIGURE_GLYPHS: [u8; 9 * FIGURES] = LAYOUT.figures;

/// For each role, the pairs of lines of its three middle cells that it covers from side to side. There a white
/// piece can have the light paper behind it, on any square.
pub static CORES: [[u8; 3]; 7] = {
    let (mut cores, mut at) = ([[0; 3]; 7], SIDE);
    while at < 7 * SIDE {
        let (role, y) = (at / SIDE, at % SIDE);
        let (body, lines) = (picture(role, b'#'), picture(role, b'-'));
        let middle = (((body[y] | lines[y]) & (body[y + 1] | lines[y + 1])) >> 8) as u8;
        cores[role][y / 8] = cores[role][y / 8] << 1 | (middle == u8::MAX) as u8;
        at += 2;
    }
    cores
};

impl Layout {
    const fn new() -> Self {
        let (glyphs, characters, figures) = ([[0; 8]; 128], [u8::MAX; GLYPHS], [0; 9 * FIGURES]);
        let mut layout = Self { glyphs, used: 1, characters, figures };
        layout.add_font();
        let mut role = 1;
        while role <= 6 {
            layout.add_figure(role, &white_piece(role));
            layout.add_figure(role + BLACK as usize, &picture(role, b'#'));
            role += 1;
        }
        layout.figures[9 * DOT_FIGURE as usize + 4] = layout.add(DOT);
        layout
    }

    const fn add(&mut self, glyph: Glyph) -> u8 {
        let mut code = 0;
        while code < self.used && u64::from_le_bytes(self.glyphs[code]) != u64::from_le_bytes(glyph)
        {
            code += 1;
        }
        if code == self.used {
            assert!(code < 128, "the font and the pieces need over 128 glyphs; share more cells");
            self.glyphs[code] = glyph;
            self.used += 1;
        }
        code as u8
    }

    const fn add_font(&mut self) {
        let mut at = 0;
        while at < CHARACTERS.len() {
            let (mut glyph, mut y) = ([0; 8], 0);
            while y < 8 {
                glyph[y] = character_row(CHARACTERS[at], y);
                y += 1;
            }
            self.characters[(CHARACTERS[at] - FIRST_GLYPH) as usize] = self.add(glyph);
            at += 1;
        }
        let mut ascii = FIRST_GLYPH;
        while ascii < FIRST_GLYPH + GLYPHS as u8 {
            let at = (ascii - FIRST_GLYPH) as usize;
            if self.characters[at] == u8::MAX {
                let other = if ascii.is_ascii_alphabetic() { ascii ^ 0x20 } else { b'?' };
                let code = self.characters[(other - FIRST_GLYPH) as usize];
                self.characters[at] = if code == u8::MAX { 0 } else { code };
            }
            ascii += 1;
        }
    }

    const fn add_figure(&mut self, figure: usize, rows: &[u32; SIDE]) {
        let mut cell = 0;
        while cell < 9 {
            let (mut glyph, mut y) = ([0; 8], 0);
            while y < 8 {
                glyph[y] = (rows[cell / 3 * 8 + y] >> (16 - cell % 3 * 8)) as u8;
                y += 1;
            }
            self.figures[9 * figure + cell] = self.add(glyph);
            cell += 1;
        }
    }
}

const fn character_row(ascii: u8, y: usize) -> u8 {
    let mut letter = 0;
    while letter < WIDE_LETTERS.len() && WIDE_LETTERS[letter] != ascii {
        letter += 1;
    }
    if letter == WIDE_LETTERS.len() {
        return glyph_row(ascii, y);
    }
    let (mut row, mut x) = (0, 0);
    while x < 8 {
        row = row << 1 | (WIDE_SHEET[(y * WIDE_LETTERS.len() + letter) * 9 + x] == b'#') as u8;
        x += 1;
    }
    row
}

/// The pixels of a piece that are drawn with `pen`: `#` for its body, `-` for the lines inside.
const fn picture(role: usize, pen: u8) -> [u32; SIDE] {
    let (mut rows, mut at) = ([0; SIDE], 0);
    while at < SIDE * SIDE {
        let (y, x) = (at / SIDE, at % SIDE);
        let pixel = SHEET[(y * 6 + role - 1) * (SIDE + 1) + x];
        rows[y] = rows[y] << 1 | (pixel == pen) as u32;
        at += 1;
    }
    rows
}

/// A white piece is hollow: its edge and the lines inside it.
const fn white_piece(role: usize) -> [u32; SIDE] {
    let (body, lines) = (picture(role, b'#'), picture(role, b'-'));
    let (mut rows, mut y) = ([0; SIDE], 1);
    while y < SIDE - 1 {
        let whole = body[y] | lines[y];
        let inside =
            whole << 1 & whole >> 1 & (body[y - 1] | lines[y - 1]) & (body[y + 1] | lines[y + 1]);
        rows[y] = whole & !inside | lines[y];
        y += 1;
    }
    rows
}

/// Keeps the glyphs in the program: only ANTIC reads them, and the lowering drops a static that no
/// Rust mentions.
#[cfg(target_arch = "avr")]
pub fn keep() {
    // SAFETY: it is a reference.
    unsafe { core::ptr::read_volatile(&GLYPH_SET[0][0]) };
}
