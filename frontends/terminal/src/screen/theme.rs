//! Colours, from the 256 that nearly every terminal has.

use ferric_game::mark;
use ratatui::style::{Color, Style};

pub(super) const WHITE: Color = Color::Indexed(231);
pub(super) const BLACK: Color = Color::Indexed(16);
const PAPER: Color = Color::Indexed(233);
const RUST: Color = Color::Indexed(209);

pub(super) const PLAIN: Style = Style::new().fg(Color::Indexed(253)).bg(PAPER);
pub(super) const DIM: Style = Style::new().fg(Color::Indexed(245));
pub(super) const RULE: Style = Style::new().fg(Color::Indexed(238));
pub(super) const ACCENT: Style = Style::new().fg(RUST);
pub(super) const SELECTED: Style = Style::new().fg(BLACK).bg(RUST);
pub(super) const RAISED: Style = Style::new().fg(WHITE).bg(Color::Indexed(237));
pub(super) const ERROR: Style = Style::new().fg(Color::Indexed(210));

/// A square's colour, given its mark.
pub(super) fn square(mark: u8, is_light: bool, palette: u8) -> Color {
    let (light, dark) = match mark {
        mark::LAST_MOVE => (143, 101),
        mark::CHOSEN | mark::TARGET | mark::DEFENDER => (108, 65),
        mark::CHECK | mark::ATTACKER => (167, 167),
        _ => [(180, 137), (151, 71), (110, 67), (249, 244)][usize::from(palette)],
    };
    Color::Indexed(if is_light { light } else { dark })
}

/// The dot on an empty square that the piece in hand may reach.
pub(super) const DOT: Color = Color::Indexed(65);
pub(super) const CURSOR: Color = Color::Indexed(20);
pub(super) const COORDINATE: Color = Color::Indexed(52);
