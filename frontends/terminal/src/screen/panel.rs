//! The panel beside the board: players, moves or a menu, the message and the move being typed.

use ferric_game::console::{Answer, MenuKind, MenuView, MoveView, Retro, View};
use ferric_game::key;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Paragraph, Sparkline, Wrap};

use super::{Places, Target, harmless, theme};
use crate::Profile;
use crate::app::App;

const HEAD_ROWS: u16 = 4;
/// A rule, three rows of message, the search, the entry and the keys.
const FOOT_ROWS: u16 = 7;
const GRAPH_ROWS: u16 = 4;
/// The columns of a move's number, and of a move.
const NUMBER: u16 = 4;
const MOVE: u16 = 7;

pub(super) fn draw(frame: &mut Frame, area: Rect, app: &App, view: &View, places: &mut Places) {
    let row = |index: u16| Rect { y: area.y + index, height: 1, ..area };
    let rule = || Line::styled("─".repeat(area.width.into()), theme::RULE);
    let profile = format!("{:?}", app.profile).to_lowercase();
    sides(frame, row(0), Span::styled("F E R R I C", theme::ACCENT.bold()), dim(profile));
    for (side, player) in (0..).zip(&view.players) {
        let is_to_move = usize::from(side) == view.side && view.result.is_none();
        let style = if is_to_move { theme::RAISED } else { Style::new() };
        frame.render_widget(Block::new().style(style), row(1 + side));
        let name = format!("{} {}", ["●", "○"][usize::from(side)], harmless(&player.name));
        let clock = player.clock.strip_prefix("0:").unwrap_or(&player.clock);
        sides(frame, row(1 + side), name.into(), clock.into());
    }
    frame.render_widget(rule(), row(HEAD_ROWS - 1));
    frame.render_widget(dim(view.opening.unwrap_or_default().into()), row(HEAD_ROWS - 1));

    let body = Rect { y: area.y + HEAD_ROWS, height: area.height - HEAD_ROWS, ..area };
    if let Some(open) = view.menu.as_ref().filter(|menu| menu.kind != MenuKind::Help) {
        // In the smallest window, the main menu needs the players' rows too.
        let room = if open.items.len() < body.height.into() { body } else { area };
        frame.render_widget(Clear, room);
        frame.render_widget(Block::new().style(theme::PLAIN), room);
        return menu(frame, room, open, app.profile, places);
    }
    let foot = area.height - FOOT_ROWS;
    let graph_rows = if view.review.is_some() { GRAPH_ROWS } else { 0 };
    let list = Rect { height: body.height - FOOT_ROWS - graph_rows, ..body };
    moves(frame, list, view, app.profile, places);
    graph(frame, Rect { y: list.bottom(), height: graph_rows, ..body }, view, places);
    frame.render_widget(rule(), row(foot));
    let message = Paragraph::new(harmless(&message(app, view))).wrap(Wrap { trim: true });
    frame.render_widget(message.style(theme::ACCENT), Rect { height: 3, ..row(foot + 1) });
    let last = view.played.checked_sub(1).map(|index| view.moves[index]);
    let search = match app.progress {
        Some(answer) => Some((answer, view.side == 1)),
        None => last.and_then(|last| Some((last.answer?, last.is_black))),
    };
    if let Some((answer, is_black)) = search.filter(|(answer, _)| answer.depth != 0) {
        let found = format!("Depth {} {}", answer.depth, answer.best);
        sides(frame, row(foot + 4), dim(found), score(&answer, is_black).into());
    }
    frame.render_widget(
        Line::from(vec![dim("> ".into()), app.entry.as_str().into()]),
        row(foot + 5),
    );
    if app.dialog.is_none() && view.menu.is_none() {
        frame.set_cursor_position((area.x + 2 + app.entry.len() as u16, area.y + foot + 5));
    }
    keys(frame, row(foot + 6), view, places);
}

fn dim(text: String) -> Span<'static> {
    Span::styled(text, theme::DIM)
}

/// One text at each end of a row. The left one gives way.
fn sides(frame: &mut Frame, row: Rect, left: Span, right: Span) {
    let width = row.width.saturating_sub(right.width() as u16 + 1);
    frame.render_widget(left, Rect { width, ..row });
    frame.render_widget(Line::from(right).right_aligned(), row);
}

fn message(app: &App, view: &View) -> String {
    let last = view.played.checked_sub(1).map(|index| &view.moves[index]);
    if let Some(review) = view.review.filter(|review| review.shares.len() < review.length) {
        return format!("Reviewing: {} of {}", review.shares.len(), review.length);
    } else if let Some(MoveView { san, mistake: Some((sign, better)), .. }) = last {
        return format!("{san}{sign} Better was {better}");
    }
    let state = match view.result {
        _ if view.is_analysing && !app.line.is_empty() => app.line.clone(),
        Some(result) if view.message.is_empty() => format!("The result was {result}"),
        None if view.paused => "Paused: Space lets Ferric move".into(),
        _ => view.message.clone(),
    };
    match &app.notice {
        Some(notice) if view.result.is_some() || view.paused => format!("{notice}. {state}"),
        Some(notice) => notice.clone(),
        None => state,
    }
}

/// From White's side, in pawns or in moves to mate.
fn score(answer: &Answer, is_black: bool) -> String {
    let score = if is_black { -answer.score } else { answer.score };
    if answer.mates { format!("#{score:+}") } else { format!("{:+.2}", f32::from(score) / 100.0) }
}

fn moves(frame: &mut Frame, area: Rect, view: &View, profile: Profile, places: &mut Places) {
    let numbered: Vec<(usize, &MoveView)> = (1..).zip(&view.moves).collect();
    let rows: Vec<_> = numbered.chunk_by(|a, b| a.1.number == b.1.number).collect();
    let current = rows.iter().rposition(|row| row[0].0 <= view.played).unwrap_or(0);
    let height = usize::from(area.height);
    let first = current.saturating_sub(height / 2).min(rows.len().saturating_sub(height));
    let width = if area.width > 30 { MOVE + 2 } else { MOVE };
    for (y, row) in (area.y..area.bottom()).zip(&rows[first..]) {
        let line = Rect { y, height: 1, ..area };
        // Where Ferric plays both sides there is room for the later time only.
        let answer = row.iter().rev().find_map(|(_, entry)| entry.answer);
        let time = answer.filter(|_| profile == Profile::Retro).map(|it| Retro::time_on_c64(&it));
        let time = time.map(|time| if width > MOVE { time } else { time.replace(' ', "") });
        let number = format!("{:>2}.", row[0].1.number);
        sides(frame, line, dim(number), dim(time.unwrap_or_default()));
        for &(plies, entry) in *row {
            let cell =
                Rect { x: area.x + NUMBER + width * u16::from(entry.is_black), width, ..line };
            let style = match plies.cmp(&view.played) {
                std::cmp::Ordering::Less => Style::new(),
                std::cmp::Ordering::Equal => theme::ACCENT.bold(),
                std::cmp::Ordering::Greater => theme::DIM,
            };
            let sign = Span::styled(entry.mistake.unwrap_or_default().0, theme::ERROR);
            frame.render_widget(Line::from(vec![Span::styled(entry.san, style), sign]), cell);
            places.0.push((cell, Target::Ply(plies)));
        }
    }
}

/// White's chances through the game. A click goes to that move.
fn graph(frame: &mut Frame, area: Rect, view: &View, places: &mut Places) {
    let Some(review) = view.review else { return };
    let ply = |column: u16| usize::from(column) * (review.length - 1) / usize::from(area.width - 1);
    let shares =
        (0..area.width).map(|column| review.shares.get(ply(column)).map(|&it| u64::from(it)));
    frame.render_widget(Sparkline::default().data(shares).max(100).style(theme::RAISED), area);
    for column in 0..area.width {
        places.0.push((Rect { x: area.x + column, width: 1, ..area }, Target::Ply(ply(column))));
    }
}

fn menu(frame: &mut Frame, area: Rect, menu: &MenuView, profile: Profile, places: &mut Places) {
    let row = |index: u8| Rect { y: area.y + u16::from(index), height: 1, ..area };
    let unit = if profile == Profile::Retro { "  Elo, C64 time" } else { "  time a move" };
    let unit = if menu.kind == MenuKind::Levels { unit } else { "" };
    let title = Span::styled(&menu.title, theme::ACCENT.bold());
    frame.render_widget(Line::from(vec![title, dim(unit.into())]), row(0));
    for (index, item) in (0..).zip(&menu.items) {
        let is_selected = index == menu.selected;
        let key = format!(" {} ", item.key.to_ascii_lowercase());
        let key = Span::styled(key, if is_selected { theme::SELECTED } else { theme::ACCENT });
        let line = Line::from(vec![key, item.label.as_str().into()]);
        let style = if is_selected { theme::SELECTED } else { Style::new() };
        frame.render_widget(line.style(style), row(1 + index));
        places.0.push((row(1 + index), Target::Item(index)));
    }
}

fn keys(frame: &mut Frame, mut row: Rect, view: &View, places: &mut Places) {
    let third = if view.paused { ("Play", key::SELECT) } else { ("Undo", b'U') };
    for (label, key) in [("Menu", b'M'), ("Help", b'?'), third, ("Hint", b'T')] {
        let name = if key == key::SELECT { '␣' } else { key.to_ascii_lowercase().into() };
        let line =
            Line::from(vec![Span::styled(format!("{name} "), theme::ACCENT), dim(label.into())]);
        let width = line.width() as u16;
        if width <= row.width {
            frame.render_widget(line, row);
            places.0.push((Rect { width, ..row }, Target::Key(key)));
        }
        (row.x, row.width) = (row.x + width + 2, row.width.saturating_sub(width + 2));
    }
}
