//! A board as a course's functions keep it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::board::{Board, FREE, O, STRANGE, X};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Form {
    /// Three lists of three.
    Rows,
    List,
    Text,
    /// An object of the student's class. A runner tells of it as a list of its nine squares.
    Object,
}

/// A form, with the values that stand in it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct BoardShape {
    pub form: Form,
    /// What each of the nine squares has when it is free. That may be the square's number.
    pub free: Vec<Value>,
    /// The item that a list or a text of ten has beside its squares.
    pub unused: Option<Value>,
    /// Whether that item stands after the squares, and not before them.
    pub is_unused_last: bool,
    pub x: Value,
    pub o: Value,
}

impl BoardShape {
    pub(super) fn value_of(&self, mark: u8) -> &Value {
        if mark == X { &self.x } else { &self.o }
    }

    pub(super) fn mark_in(&self, value: &Value) -> Option<u8> {
        [X, O].into_iter().find(|&mark| self.value_of(mark) == value)
    }

    pub(super) fn write(&self, board: Board) -> Value {
        let mut items = Vec::new();
        for (at, cell) in board.0.into_iter().enumerate() {
            items.push(match cell {
                X | O => self.value_of(cell).clone(),
                FREE => self.free[at].clone(),
                // Java's runner leaves such a square as a new array has it.
                _ => Value::Null,
            });
        }
        if let Some(unused) = &self.unused {
            items.insert(self.index_of_unused(), unused.clone());
        }
        match self.form {
            Form::Rows => items.chunks(3).map(Value::from).collect(),
            Form::List | Form::Object => items.into(),
            Form::Text => items.iter().filter_map(Value::as_str).collect::<String>().into(),
        }
    }

    /// `None` unless it has this form and its nine squares.
    pub(super) fn read(&self, value: &Value) -> Option<Board> {
        let (squares, unused) = self.squares_in(value)?;
        if unused != self.unused {
            return None;
        }
        Some(Board(std::array::from_fn(|at| match self.mark_in(&squares[at]) {
            Some(mark) => mark,
            None if squares[at] == self.free[at] => FREE,
            None => as_drawn(&squares[at]),
        })))
    }

    /// The shape in which this value is an empty board, if it can be one in this form.
    pub(super) fn with_empty_board(&self, value: &Value) -> Option<BoardShape> {
        let (free, unused) = self.squares_in(value)?;
        let can_be_free =
            |item: &Value| self.mark_in(item).is_none() && !item.is_array() && !item.is_object();
        free.iter().all(can_be_free).then(|| BoardShape { free, unused, ..self.clone() })
    }

    /// Where the unused item stands in the list.
    pub(super) fn index_of_unused(&self) -> usize {
        if self.is_unused_last { 9 } else { 0 }
    }

    /// Whether it has an unused item that cannot be told from a free square.
    pub(super) fn has_unused_that_looks_free(&self) -> bool {
        self.free.iter().all(|free| Some(free) == self.unused.as_ref())
    }

    /// Its nine squares, and its unused item if it has one.
    fn squares_in(&self, value: &Value) -> Option<(Vec<Value>, Option<Value>)> {
        let mut items = self.items_in(value)?;
        match (items.len(), self.form) {
            (9, _) => Some((items, None)),
            (10, Form::List | Form::Text) => {
                let unused = items.remove(self.index_of_unused());
                Some((items, Some(unused)))
            }
            _ => None,
        }
    }

    fn items_in(&self, value: &Value) -> Option<Vec<Value>> {
        match self.form {
            Form::List | Form::Object => value.as_array().cloned(),
            Form::Text => {
                Some(value.as_str()?.chars().map(|sign| sign.to_string().into()).collect())
            }
            Form::Rows => {
                let mut items = Vec::new();
                for row in value.as_array()? {
                    let row: &[Value; 3] = row.as_array()?.as_slice().try_into().ok()?;
                    items.extend_from_slice(row);
                }
                Some(items)
            }
        }
    }
}

/// One visible letter stays as it is, unless it could be taken for a mark.
fn as_drawn(value: &Value) -> u8 {
    match value.as_str().map(str::as_bytes) {
        Some(&[letter]) if letter.is_ascii_graphic() && letter != X && letter != O => letter,
        _ => STRANGE,
    }
}

/// A runner writes `true` for a row that it has met before.
pub(super) fn shares_a_row(rows: &Value) -> bool {
    rows.as_array().is_some_and(|rows| rows.contains(&Value::Bool(true)))
}
