//! Choosing a square: by mouse, by arrow keys, or by typing.

use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ttt_protocol::{Shape, Square};

use super::terminal::Input;
use crate::input::{BadMove, parse_move};

const MAX_TYPED_CHARS: usize = 40;

/// Where each square was last drawn.
pub(super) type Squares = Vec<(Square, Rect)>;

#[derive(Default)]
pub(super) struct Picker {
    cursor: Option<Square>,
    pub typed: String,
}

impl Picker {
    pub(super) const KEYS: &[(&str, &str)] = &[
        ("q", "leave"),
        ("click", "a square"),
        ("arrows, Enter", "choose"),
        ("1 2, Enter", "row and column"),
    ];

    /// The square that Enter would pick. It starts in the middle.
    pub(super) fn cursor(&self, shape: Shape) -> Square {
        let chosen = self.cursor.filter(|at| at.row.max(at.column) < shape.size());
        let middle = Square::new(shape.size() / 2, shape.size() / 2);
        parse_move(&self.typed, shape).ok().or(chosen).unwrap_or(middle)
    }

    /// What has been typed, as a line to show.
    pub(super) fn echo(&self) -> Option<String> {
        (!self.typed.is_empty()).then(|| format!("> {}_", self.typed))
    }

    /// Returns a choice, once one has been made.
    pub(super) fn pick(
        &mut self,
        input: Input,
        shape: Shape,
        squares: &Squares,
    ) -> Option<Result<Square, BadMove>> {
        let Square { row, column } = self.cursor(shape);
        let last = shape.size() - 1;
        let (square, chosen) = match input {
            Input::Click(at) => (squares.iter().find(|(_, rect)| rect.contains(at))?.0, true),
            Input::Key(KeyCode::Enter | KeyCode::Char(' ')) if self.typed.is_empty() => {
                (Square::new(row, column), true)
            }
            Input::Key(KeyCode::Enter) => match parse_move(&std::mem::take(&mut self.typed), shape)
            {
                Ok(square) => (square, true),
                unreadable => return Some(unreadable),
            },
            Input::Key(KeyCode::Up) => (Square::new(row.saturating_sub(1), column), false),
            Input::Key(KeyCode::Down) => (Square::new(last.min(row + 1), column), false),
            Input::Key(KeyCode::Left) => (Square::new(row, column.saturating_sub(1)), false),
            Input::Key(KeyCode::Right) => (Square::new(row, last.min(column + 1)), false),
            Input::Key(key) => {
                self.edit(key);
                return None;
            }
            Input::Interrupt | Input::Redraw => return None,
        };
        self.typed.clear();
        self.cursor = Some(square);
        chosen.then_some(Ok(square))
    }

    fn edit(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char(c) if !c.is_control() && self.typed.chars().count() < MAX_TYPED_CHARS => {
                self.typed.push(c)
            }
            KeyCode::Backspace => _ = self.typed.pop(),
            KeyCode::Esc => self.typed.clear(),
            _ => {}
        }
    }

    /// Whether this input asks to leave. While something is typed, Esc only wipes it.
    pub(super) fn means_leave(&self, input: Input) -> bool {
        self.typed.is_empty() && matches!(input, Input::Key(KeyCode::Char('q') | KeyCode::Esc))
    }
}
