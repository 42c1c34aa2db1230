//! The board, in block characters of two by two pixels.

use ferric_game::console::View;
use ferric_game::{Look, mark};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};

use super::{Places, Target, theme};

/// The rows of the smallest square and of the largest.
const SHORTEST: u16 = 3;
pub(super) const TALLEST: u16 = 5;

/// For each size of square, a band of pictures: the dot, then pawn to king.
const ART: &str = include_str!("../../art/pieces.txt");
/// Indexed by pixels: top left, top right, bottom left and bottom right are 1, 2, 4 and 8.
const BLOCKS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

pub(super) fn draw(out: &mut Buffer, area: Rect, view: &View, cursor: bool, places: &mut Places) {
    let (width, height) = (area.width / 8, area.height / 8);
    let band = ART.split("\n\n").nth(usize::from(height - SHORTEST)).unwrap_or_default();
    let band: Vec<Vec<_>> = band.lines().map(|line| line.split('|').collect()).collect();
    for place in 0..64_u8 {
        let square = place ^ if view.flipped { 7 } else { 56 };
        let (column, row) = (u16::from(place % 8), u16::from(place / 8));
        let cell = Rect::new(area.x + column * width, area.y + row * height, width, height);
        let (look, tally) = view.squares[usize::from(square)];
        paint(out, cell, look, ((column + row) % 2 == 0, view.palette), &band);

        let mut write = |x, y, letter: char, colour: Color| {
            out[(cell.x + x, cell.y + y)].set_char(letter).set_fg(colour);
        };
        if column == 0 {
            write(0, height / 2, (b'1' + square / 8).into(), theme::COORDINATE);
        }
        if row == 7 {
            write(width - 1, height - 1, (b'a' + square % 8).into(), theme::COORDINATE);
        }
        for (x, count, colour) in
            [(0, tally >> 4, theme::WHITE), (width - 1, tally & 15, theme::BLACK)]
        {
            if count != 0 {
                write(x, 0, (b'0' + count).into(), colour);
            }
        }
        if cursor && look.has_cursor() {
            write(0, height / 2, '▌', theme::CURSOR);
            write(width - 1, height / 2, '▐', theme::CURSOR);
        }
        places.0.push((cell, Target::Square(square)));
    }
}

fn paint(
    out: &mut Buffer,
    cell: Rect,
    look: Look,
    (is_light, palette): (bool, u8),
    band: &[Vec<&str>],
) {
    let is_dot = look.role() == 0 && look.mark() == mark::TARGET;
    let paper = theme::square(if is_dot { mark::NONE } else { look.mark() }, is_light, palette);
    let ink = match look.role() {
        0 => theme::DOT,
        _ if look.is_black() => theme::BLACK,
        _ => theme::WHITE,
    };
    let is_set = |x: u16, y: u16| {
        let row = band[usize::from(y)][usize::from(look.role())];
        (is_dot || look.role() != 0) && row.as_bytes()[usize::from(x)] == b'#'
    };
    for at in cell.positions() {
        let (x, y) = (2 * (at.x - cell.x), 2 * (at.y - cell.y));
        let pixels = (0..4).filter(|bit| is_set(x + bit % 2, y + bit / 2)).map(|bit| 1 << bit);
        // Some fonts leave a seam round the full block, and none round a background.
        match pixels.sum::<usize>() {
            15 => out[at].set_char(' ').set_style(Style::new().fg(paper).bg(ink)),
            block => out[at].set_char(BLOCKS[block]).set_style(Style::new().fg(ink).bg(paper)),
        };
    }
}
