//! The keyboard's place in the lobby.

use std::cell::Cell;
use std::ops::Range;

use ratatui::crossterm::event::KeyCode;
use ttt_screen::{Choice, LobbyView};

use super::input::Input;

const ROWS_A_PAGE: usize = 10;

/// A row of the lobby. It is known by its label, so that the cursor stays on it when others go.
#[derive(Default)]
enum Place {
    #[default]
    MainAction,
    /// The first person whose name fits what has been typed.
    FirstFound,
    Person(String),
    /// Any row under the people.
    Game(String),
}

/// The button that Enter would press.
#[derive(Default)]
pub(super) struct Cursor {
    place: Place,
    button: usize,
    /// The first of the people to be shown, and how many the window has room for.
    top: Cell<usize>,
    height: Cell<usize>,
}

impl Cursor {
    /// The row's index in `LobbyView::rows`, and the button's in that row. It is `None` once the
    /// row has gone, so that Enter presses nothing else in its place.
    pub(super) fn position(&self, view: &LobbyView) -> Option<(usize, usize)> {
        let rows = view.rows();
        let people = view.people.len();
        let game = |label: &str| (people..rows.len()).find(|&row| rows[row].label == label);
        let row = match &self.place {
            Place::MainAction => game(&view.anyone.label),
            Place::FirstFound => (people > 0).then_some(0),
            Place::Person(name) => view.people.iter().position(|row| row.label == *name),
            Place::Game(label) => game(label),
        }?;
        Some((row, self.button.min(rows[row].buttons.len() - 1)))
    }

    /// Goes to the first button of that row that can be used.
    fn move_to(&mut self, index: usize, view: &LobbyView) {
        let rows = view.rows();
        let index = index.min(rows.len() - 1);
        let label = rows[index].label.clone();
        self.place =
            if index < view.people.len() { Place::Person(label) } else { Place::Game(label) };
        let buttons = &rows[index].buttons;
        self.button = buttons.iter().position(|button| button.choice.is_some()).unwrap_or(0);
    }

    /// From under the list, it goes to the last person in view, so that the list does not jump.
    fn move_up(&mut self, row: usize, by: usize, view: &LobbyView) {
        let mut target = row.saturating_sub(by);
        if row >= view.people.len() && target < view.people.len() {
            target = target.min((self.top.get() + self.height.get()).saturating_sub(1));
        }
        self.move_to(target, view);
    }

    /// Returns a choice, once one has been made. `part` is what has been typed so far.
    pub(super) fn pick(&mut self, input: &Input, view: &LobbyView, part: &str) -> Option<Choice> {
        let position = self.position(view);
        let (row, button) = position.unwrap_or((self.top.get(), 0));
        match input {
            Input::Key(KeyCode::Enter) => {
                return view.rows()[position?.0].buttons[button].choice.clone();
            }
            Input::Key(KeyCode::Up) => self.move_up(row, 1, view),
            Input::Key(KeyCode::PageUp) => self.move_up(row, ROWS_A_PAGE, view),
            Input::Key(KeyCode::Down) => self.move_to((row + 1) % view.rows().len(), view),
            Input::Key(KeyCode::PageDown) => self.move_to(row + ROWS_A_PAGE, view),
            Input::Key(KeyCode::Left) => self.button = button.saturating_sub(1),
            Input::Key(KeyCode::Right) => self.button = button + 1,
            _ => {
                let part = edited(part, input)?;
                self.place = if part.is_empty() { Place::MainAction } else { Place::FirstFound };
                self.button = 0;
                return Some(Choice::Find(part));
            }
        }
        None
    }

    /// The people who fit in this many lines. The list moves only as far as it must to show the cursor.
    pub(super) fn people_in_view(&self, view: &LobbyView, height: usize) -> Range<usize> {
        let people = view.people.len();
        let mut top = self.top.get();
        if let Some((row, _)) = self.position(view)
            && row < people
        {
            top = top.max((row + 1).saturating_sub(height)).min(row);
        }
        top = top.min(people.saturating_sub(height));
        self.top.set(top);
        self.height.set(height);
        top..people.min(top + height)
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
