//! The lobby's screen: a list of rows, each with its buttons.

use std::cell::Cell;

use ratatui::crossterm::event::KeyCode;
use ratatui::prelude::*;
use ttt_screen::{Button, Choice, LobbyView, Row};
use unicode_width::UnicodeWidthStr;

use super::input::Input;
use super::page::{GRAY, clip, coloured};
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
/// A line for the list's heading, and one above it.
const HEADING_HEIGHT: u16 = 2;
/// The least width and height that it needs.
pub(super) const SMALLEST: (u16, u16) = (BUTTONS_WIDTH + 14, 8);

/// Where each button that can be used was last drawn.
pub(super) type Buttons = Vec<(Choice, Rect)>;

/// The button that Enter would press.
#[derive(Default)]
pub(super) struct Cursor {
    /// The games' rows come first, and then the people's.
    row: usize,
    button: usize,
    /// The first of the people to be shown, in a list that is too long for the window.
    top: Cell<usize>,
}

impl Cursor {
    /// It stays where it is when a button stops working. Otherwise Enter could press another.
    fn place(&self, view: &LobbyView) -> (usize, usize) {
        let row = self.row.min(view.games.len() + view.people.len() - 1);
        (row, self.button.min(row_at(view, row).buttons.len().saturating_sub(1)))
    }

    /// Goes to the first button of that row that can be used.
    fn move_to_row(&mut self, row: usize, view: &LobbyView) {
        self.row = row.min(view.games.len() + view.people.len() - 1);
        let buttons = &row_at(view, self.row).buttons;
        self.button = buttons.iter().position(|button| button.choice.is_some()).unwrap_or(0);
    }

    /// Returns a choice, once one has been made. `part` is what has been typed so far.
    pub(super) fn pick(&mut self, input: &Input, view: &LobbyView, part: &str) -> Option<Choice> {
        let (row, button) = self.place(view);
        match input {
            Input::Key(KeyCode::Enter) if view.people.is_empty() && !part.is_empty() => {}
            Input::Key(KeyCode::Enter) => {
                return row_at(view, row).buttons.get(button)?.choice.clone();
            }
            Input::Key(KeyCode::Up) => self.move_to_row(row.saturating_sub(1), view),
            Input::Key(KeyCode::Down) => self.move_to_row(row + 1, view),
            Input::Key(KeyCode::PageUp) => self.move_to_row(row.saturating_sub(10), view),
            Input::Key(KeyCode::PageDown) => self.move_to_row(row + 10, view),
            Input::Key(KeyCode::Left) => self.button = button.saturating_sub(1),
            Input::Key(KeyCode::Right) => self.button = button + 1,
            _ => {
                let part = edited(part, input)?;
                // The first who is found is then one Enter away.
                *self = Cursor { row: view.games.len(), ..Cursor::default() };
                return Some(Choice::Find(part));
            }
        }
        None
    }
}

fn edited(part: &str, input: &Input) -> Option<String> {
    let mut part = part.to_owned();
    match input {
        Input::Key(KeyCode::Char(letter)) => part.push(*letter),
        Input::Paste(text) => part += &text.replace(char::is_control, " "),
        Input::Key(KeyCode::Backspace) => _ = part.pop()?,
        Input::Key(KeyCode::Esc) => part.clear(),
        _ => return None,
    }
    Some(part)
}

fn row_at(view: &LobbyView, index: usize) -> &Row {
    match index.checked_sub(view.games.len()) {
        Some(person) => &view.people[person],
        None => &view.games[index],
    }
}

/// Returns `None` if the window is too small.
pub(super) fn draw(
    buffer: &mut Buffer,
    body: Rect,
    view: &LobbyView,
    part: &str,
    cursor: &Cursor,
    look: Look,
) -> Option<Buttons> {
    if body.width < SMALLEST.0 || body.height < SMALLEST.1 {
        return None;
    }
    let width = body.width.min(WIDEST);
    let area = Rect { x: body.x + (body.width - width) / 2, width, ..body };
    let games = view.games.len();
    let [games_area, heading_area, people_area] = area.layout(&Layout::vertical([
        Constraint::Length(games as u16),
        Constraint::Length(HEADING_HEIGHT),
        Constraint::Fill(1),
    ]));
    let (mut row, button) = cursor.place(view);
    // Someone who has typed a name that nobody has must not start another game by Enter.
    if view.people.is_empty() && !part.is_empty() {
        row = games;
    }
    let top = scroll(cursor, row.checked_sub(games), people_area.height.into(), view.people.len());
    let below = view.people.len().saturating_sub(top + usize::from(people_area.height));
    draw_heading(buffer, heading_area, view, part, top + below, look);

    let games_shown = (0..games).zip(games_area.rows());
    let people_shown = (games + top..games + view.people.len()).zip(people_area.rows());
    let mut buttons = Buttons::new();
    for (index, line) in games_shown.chain(people_shown) {
        let chosen = if index == row { Some(button) } else { None };
        buttons.extend(draw_row(buffer, line, row_at(view, index), chosen, look));
    }
    Some(buttons)
}

/// The list moves only as far as it must to show the cursor.
fn scroll(cursor: &Cursor, person: Option<usize>, height: usize, people: usize) -> usize {
    let top = match person {
        Some(person) => cursor.top.get().clamp((person + 1).saturating_sub(height), person),
        None => 0,
    };
    cursor.top.set(top.min(people.saturating_sub(height)));
    cursor.top.get()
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
    heading.render(Rect { y: area.bottom() - 1, height: 1, ..area }, buffer);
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
    let most = usize::from(area.width) / buttons.len().max(1) - 2;
    for (index, button) in buttons.iter().enumerate() {
        let label = clip(&button.label, most);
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
