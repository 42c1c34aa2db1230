//! Boxes over the board: the help, and the questions about files.

use ferric_game::console::{MenuKind, MenuView, View};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Wrap};

use super::{Places, centred, harmless, theme};
use crate::app::App;
use crate::dialog::Dialog;

const WIDTH: u16 = 72;
const HELP: &str = "\
Drag a piece, or click it and then its square.

Or type the move: g1f3 plays at once, and Nf3, exd5 or O-O after Return. \
Or point with the arrows, and press Return on each square.

Space makes Ferric move now. The retro engine's moves show how long a C64 would have thought.

, and . step through the game, as does the wheel. Home and End go to its ends. ! reviews it. Tab brings back an earlier game.

Paste a FEN or a PGN to load it.

Attacks counts White's pieces on the left of a square, and Black's on the right.";
const COMMANDS_WIDTH: u16 = 16;

pub(super) fn draw(frame: &mut Frame, area: Rect, app: &App, view: &View, places: &mut Places) {
    if let Some(open) = &app.dialog {
        dialog(frame, area, open);
    } else if let Some(menu) = view.menu.as_ref().filter(|menu| menu.kind == MenuKind::Help) {
        help(frame, area, menu);
        places.0.clear();
    }
}

/// Draws an empty box with so many rows inside, and returns those.
fn open_box(frame: &mut Frame, area: Rect, rows: u16, title: &str, footer: &str) -> Rect {
    let area = centred(area, WIDTH, rows + 4);
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme::ACCENT)
        .style(theme::PLAIN)
        .padding(Padding::symmetric(2, 1))
        .title(Line::styled(format!(" {title} "), theme::ACCENT.bold()))
        .title_bottom(Line::styled(format!(" {footer} "), theme::DIM).right_aligned());
    frame.render_widget(Clear, area);
    frame.render_widget(&block, area);
    block.inner(area)
}

fn keyed(key: char, label: &str) -> Line<'_> {
    Line::from(vec![Span::styled(format!("{key} "), theme::ACCENT), label.into()])
}

fn wrapped(text: &str) -> Paragraph<'_> {
    Paragraph::new(text).wrap(Wrap { trim: true })
}

fn help(frame: &mut Frame, area: Rect, menu: &MenuView) {
    let commands = &menu.items[..menu.items.len() - 1];
    let inside = open_box(frame, area, commands.len() as u16, "Help", "Press a key");
    frame.render_widget(wrapped(HELP), Rect { width: inside.width - COMMANDS_WIDTH - 3, ..inside });
    let lines = commands.iter().map(|item| keyed(item.key.to_ascii_lowercase(), &item.label));
    let column = Rect { x: inside.right() - COMMANDS_WIDTH, width: COMMANDS_WIDTH, ..inside };
    frame.render_widget(Paragraph::new(Vec::from_iter(lines)), column);
}

fn dialog(frame: &mut Frame, area: Rect, dialog: &Dialog) {
    let (title, question) = dialog.words();
    let (question, error) = (harmless(&question), harmless(dialog.error.as_deref().unwrap_or("")));
    // Wrapping at spaces wastes part of each row, and at worst one more.
    let rows_of = |text: &str| (text.len().min(400) as u16).div_ceil(WIDTH - 20) + 1;
    let asked = if question.len() < usize::from(WIDTH - 6) { 2 } else { rows_of(&question) };
    let answers = dialog.choices().len().max(1) as u16;
    let complaint = if error.is_empty() { 0 } else { rows_of(&error) + 1 };
    let inside = open_box(frame, area, asked + answers + complaint, title, "Esc cancels");
    let rows = |first, height| Rect { y: inside.y + first, height, ..inside }.intersection(inside);

    frame.render_widget(wrapped(&question), rows(0, asked));
    frame.render_widget(wrapped(&error).style(theme::ERROR), rows(asked + answers + 1, complaint));
    let field = rows(asked, answers);
    if dialog.choices().is_empty() {
        let typed = Line::from(harmless(&dialog.typed));
        let width = u16::try_from(typed.width()).unwrap_or(u16::MAX / 2);
        let hidden = width.saturating_sub(field.width - 1);
        frame.render_widget(Paragraph::new(typed).scroll((0, hidden)).style(theme::RAISED), field);
        frame.set_cursor_position((field.x + width - hidden, field.y));
    } else {
        let lines = dialog.choices().iter().map(|&(key, label)| keyed(key, label));
        frame.render_widget(Paragraph::new(Vec::from_iter(lines)), field);
    }
}
