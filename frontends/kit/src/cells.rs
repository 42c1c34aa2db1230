//! The board on 25 rows of 40 characters, of which each has one colour of its own.

use ferric_game::art::{FIRST_GLYPH, GLYPHS};
use ferric_game::{Ink, Look, mark};

use crate::glyphs::{BLACK, CURSOR_GLYPH, DOT_FIGURE, FIGURES, Layout};

/// In a cell's colour, this bit makes its pixels wide.
const MULTICOLOUR: u8 = 8;

/// Such a screen. The provided functions are those of [`Platform`](ferric_game::Platform).
///
/// # Safety
///
/// [`Cells::glyph_set`] must point to a static that holds [`Layout::set`].
pub unsafe trait Cells {
    /// Its glyphs.
    const LAYOUT: Layout;
    /// The colour of each [`Ink`].
    const INKS: [u8; 4];
    /// In each palette, the colour of a light square, of a dark one, and of each mark.
    const GROUNDS: [[u8; 8]; 4];

    /// Where the chip reads the glyphs.
    fn glyph_set() -> *mut u8;

    /// Sets a cell, which is on the screen.
    fn cell(column: u8, row: u8, glyph: u8, colour: u8);

    /// Draws a character.
    #[inline(never)]
    fn put(column: u8, row: u8, ascii: u8, ink: Ink) {
        let plain: &[u8; GLYPHS] = &const { Self::LAYOUT.characters[0] };
        let inverse: &[u8; GLYPHS] = &const { Self::LAYOUT.characters[1] };
        let at = usize::from(ascii - FIRST_GLYPH);
        let glyph = if ink == Ink::Selected { inverse[at] } else { plain[at] };
        Self::cell(column, row, glyph, Self::INKS[ink as usize]);
    }

    /// Draws the coordinates.
    fn frame(flipped: bool) {
        let mut cell = 1;
        for line in 0..8 {
            let line = if flipped { line ^ 7 } else { line };
            Self::put(0, cell, b'8' - line, Ink::Dim);
            Self::put(cell + 1, 24, b'a' + line, Ink::Dim);
            cell += 3;
        }
    }

    /// Draws a square.
    fn square(place: u8, look: Look, tally: u8, palette: u8) {
        let figures: &[u8; 9 * FIGURES] = &const { Self::LAYOUT.figures };
        let (file, rank) = (place & 7, place >> 3);
        let (left, top) = (file * 3 + 1, rank * 3);
        let (mut figure, mut marked) = (look.role(), look.mark());
        if figure == 0 && marked == mark::TARGET {
            (figure, marked) = (DOT_FIGURE, mark::NONE);
        } else if look.is_black() {
            figure |= BLACK;
        }
        let shade = if marked == mark::NONE { (file ^ rank) & 1 } else { marked + 1 };
        let ground = Self::GROUNDS.as_flattened()[usize::from(palette * 8 + shade)];
        let (first, mut cell) = (figure * 8 + figure, 0);
        for row in top..top + 3 {
            for column in left..left + 3 {
                let mut glyph = figures[usize::from(first + cell)];
                if look.has_cursor() {
                    glyph = framed::<Self>(glyph, cell);
                }
                Self::cell(column, row, glyph, ground | MULTICOLOUR);
                cell += 1;
            }
        }
        // A count would cut into a piece.
        let tally = if look.role() == 0 { tally } else { 0 };
        if tally >> 4 != 0 {
            Self::put(left, top + 2, b'0' + (tally >> 4), Ink::Selected);
        }
        if tally & 15 != 0 {
            Self::put(left + 2, top, b'0' + (tally & 15), Ink::Plain);
        }
    }
}

/// Paints the cursor's glyph for one of a square's cells: `glyph` with its share of a black frame.
#[inline(never)]
fn framed<C: Cells + ?Sized>(glyph: u8, cell: u8) -> u8 {
    /// The pixels of each cell that the frame's sides leave.
    const INSIDE: [u8; 9] = [0x3F, 0xFF, 0xFC, 0x3F, 0xFF, 0xFC, 0x3F, 0xFF, 0xFC];
    const FIRST: usize = CURSOR_GLYPH as usize * 8;
    let rows = C::glyph_set();
    for y in 0..8_u8 {
        let is_edge = cell < 3 && y < 2 || cell >= 6 && y >= 6;
        let inside = if is_edge { 0 } else { INSIDE[usize::from(cell)] };
        // SAFETY: both glyphs are in the set, and there is one thread. Only the chip reads the new one.
        unsafe {
            let pixels = rows.add(usize::from(glyph) * 8 + usize::from(y)).read();
            rows.add(FIRST + usize::from(cell * 8 + y)).write_volatile(pixels & inside);
        }
    }
    CURSOR_GLYPH + cell
}
