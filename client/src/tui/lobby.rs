//! The lobby's screen: the classmates, and under them the other games.

use ratatui::prelude::*;
use ttt_screen::{Button, Choice, LobbyView, Row, clip};
use unicode_width::UnicodeWidthStr;

use super::lobby_cursor::Cursor;
use super::page::{GRAY, coloured};
use crate::text::look::Look;

pub(super) const KEYS: &[(&str, &str)] = &[
    ("q", "leave"),
    ("arrows, Enter", "choose"),
    ("letters", "find a name"),
    ("click", "a button"),
];

/// The columns that the longest row of buttons takes.
const BUTTONS_WIDTH: u16 = 32;
const WIDEST: u16 = 104;
/// The least width and height that it needs.
pub(super) const SMALLEST: (u16, u16) = (BUTTONS_WIDTH + 14, 8);

/// Where each button that can be used was last drawn.
pub(super) type Buttons = Vec<(Choice, Rect)>;

/// Returns the buttons and the area of the people, or `None` if the window is too small.
pub(super) fn draw(
    buffer: &mut Buffer,
    body: Rect,
    view: &LobbyView,
    part: &str,
    cursor: &Cursor,
    look: Look,
) -> Option<(Buttons, Rect)> {
    if body.width < SMALLEST.0 || body.height < SMALLEST.1 {
        return None;
    }
    let width = body.width.min(WIDEST);
    let area = Rect { x: body.x + (body.width - width) / 2, width, ..body };
    let rows = view.rows();
    let games = view.people.len()..rows.len();
    let [heading_area, people_area, _gap, games_area] = area.layout(&Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(1),
        Constraint::Length(games.len() as u16),
    ]));
    let people = cursor.people_in_view(view, people_area.height.into());
    draw_heading(buffer, heading_area, view, part, view.people.len() - people.len(), look);

    let position = cursor.position(view);
    let mut buttons = Buttons::new();
    for (index, line) in people.zip(people_area.rows()).chain(games.zip(games_area.rows())) {
        let chosen = position.filter(|&(row, _)| row == index).map(|(_, button)| button);
        buttons.extend(draw_row(buffer, line, rows[index], chosen, look));
    }
    Some((buttons, people_area))
}

fn draw_heading(
    buffer: &mut Buffer,
    area: Rect,
    view: &LobbyView,
    part: &str,
    hidden: usize,
    look: Look,
) {
    let mut summary = view.summary.clone();
    if hidden > 0 {
        summary += " Scroll with the arrows.";
    }
    let typed = if part.is_empty() { String::new() } else { format!("Find: {part}_  ") };
    let heading =
        Line::from(vec!["  ".into(), typed.bold(), Span::styled(summary, coloured(GRAY, look))]);
    heading.render(area, buffer);
}

fn draw_row(
    buffer: &mut Buffer,
    area: Rect,
    row: &Row,
    chosen: Option<usize>,
    look: Look,
) -> Buttons {
    let text_width = usize::from(area.width - BUTTONS_WIDTH) - 3;
    // A short label leaves room for the detail. A long name may take all of it.
    let label = clip(&row.label, text_width);
    let gap = (text_width * 2 / 5).saturating_sub(label.width()).max(2);
    let room_left = text_width.saturating_sub(label.width() + gap);
    let detail = if room_left > 2 { clip(&row.detail, room_left) } else { String::new() };
    let line = Line::from(vec![
        if chosen.is_some() { "> " } else { "  " }.bold(),
        label.bold(),
        " ".repeat(gap).into(),
        Span::styled(detail, coloured(GRAY, look)),
    ]);
    line.render(area, buffer);
    let buttons_area = Rect { x: area.right() - BUTTONS_WIDTH, width: BUTTONS_WIDTH, ..area };
    draw_buttons(buffer, buttons_area, &row.buttons, chosen, look)
}

/// A button that does nothing keeps its place, without its brackets.
pub(super) fn draw_buttons(
    buffer: &mut Buffer,
    area: Rect,
    buttons: &[Button],
    chosen: Option<usize>,
    look: Look,
) -> Buttons {
    let mut drawn = Buttons::new();
    let mut x = area.x;
    for (index, button) in buttons.iter().enumerate() {
        let label = &button.label;
        let mut face = match button.choice {
            Some(_) => Span::from(format!("[{label}]")),
            None => Span::styled(format!(" {label} "), coloured(GRAY, look).dim()),
        };
        if chosen == Some(index) {
            face = face.reversed();
        }
        let place = Rect { x, width: face.width() as u16, ..area }.intersection(area);
        face.render(place, buffer);
        x = place.right() + 1;
        drawn.extend(button.choice.clone().map(|choice| (choice, place)));
    }
    drawn
}
