//! Choosing a square: by mouse, by arrow keys, or by typing.

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ttt_protocol::{Shape, Square};
use ttt_screen::typed::{Keyword, keyword_in, parse_move};

use super::input::Input;

/// The hints for the three ways to pick a square.
pub(super) const CLICK: (&str, &str) = ("click", "a square");
pub(super) const ARROWS: (&str, &str) = ("arrows, Enter", "choose");
pub(super) const TYPING: (&str, &str) = ("1 2, Enter", "row and column");

const MAX_TYPED_CHARS: usize = 40;

/// Where each square was last drawn.
pub(super) type Squares = Vec<(Square, Rect)>;

pub(super) enum Pick {
    Square(Square),
    /// What was typed before Enter.
    Line(String),
}

#[derive(Default)]
pub(super) struct Picker {
    cursor: Option<Square>,
    pub typed: String,
}

impl Picker {
    pub(super) const KEYS: &[(&str, &str)] = &[("q", "leave"), CLICK, ARROWS, TYPING];

    /// The square that Enter would pick. It starts in the middle.
    pub(super) fn cursor(&self, shape: Shape) -> Square {
        let chosen = self.cursor.filter(|at| at.row.max(at.column) < shape.size());
        let middle = Square::new(shape.size() / 2, shape.size() / 2);
        parse_move(&self.typed, shape).ok().or(chosen).unwrap_or(middle)
    }

    /// What has been typed and the square that it names, as a line to show.
    pub(super) fn echo(&self, shape: Shape) -> Option<String> {
        let meaning = parse_move(&self.typed, shape).map(|square| format!("  is {square}"));
        (!self.typed.is_empty())
            .then(|| format!("> {}_{}", self.typed, meaning.unwrap_or_default()))
    }

    /// Returns a choice, once one has been made.
    pub(super) fn pick(&mut self, input: &Input, shape: Shape, squares: &Squares) -> Option<Pick> {
        let cursor @ Square { row, column } = self.cursor(shape);
        let last = shape.size() - 1;
        let (square, choice) = match input {
            Input::Click(at) => {
                let square = squares.iter().find(|(_, rect)| rect.contains(*at))?.0;
                (square, Some(Pick::Square(square)))
            }
            Input::Key(KeyCode::Enter | KeyCode::Char(' ')) if self.typed.is_empty() => {
                (cursor, Some(Pick::Square(cursor)))
            }
            Input::Key(KeyCode::Enter) => (cursor, Some(Pick::Line(self.typed.clone()))),
            Input::Key(KeyCode::Up) => (Square::new(row.saturating_sub(1), column), None),
            Input::Key(KeyCode::Down) => (Square::new(last.min(row + 1), column), None),
            Input::Key(KeyCode::Left) => (Square::new(row, column.saturating_sub(1)), None),
            Input::Key(KeyCode::Right) => (Square::new(row, last.min(column + 1)), None),
            _ => {
                self.edit(input);
                return None;
            }
        };
        self.typed.clear();
        self.cursor = Some(square);
        choice
    }

    fn edit(&mut self, input: &Input) {
        match input {
            Input::Key(KeyCode::Char(letter)) => self.typed.push(*letter),
            Input::Paste(text) => self.typed += text,
            Input::Key(KeyCode::Backspace) => {
                self.typed.pop();
            }
            Input::Key(KeyCode::Esc) => self.typed.clear(),
            _ => {}
        }
        let on_one_line = |letter: char| if letter.is_control() { ' ' } else { letter };
        self.typed =
            self.typed.trim_start().chars().map(on_one_line).take(MAX_TYPED_CHARS).collect();
    }

    /// What a key means by itself. Once something is typed, a letter is only text.
    pub(super) fn keyword_of_key(&self, input: &Input) -> Option<Keyword> {
        if !self.typed.is_empty() {
            return None;
        }
        match input {
            Input::Key(KeyCode::Esc) => Some(Keyword::Quit),
            Input::Key(KeyCode::Char(letter)) => keyword_in(&letter.to_string()),
            _ => None,
        }
    }
}
