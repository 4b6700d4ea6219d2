//! One call that a check makes, and how it is shown when it goes wrong.

use serde_json::Value;
use ttt_protocol::screen::Grid;
use ttt_protocol::{Shape, Square};

use super::board::{Board, FREE, index};
use crate::program::Language;

const BOARD_WIDTH: usize = 20;

pub(super) type Checked = Result<(), Failure>;

#[derive(Clone, Default)]
pub(super) struct Case {
    /// The board to draw.
    pub board: Option<Board>,
    /// Whether the drawing numbers the squares from 1 to 9, in place of rows and columns.
    pub is_numbered: bool,
    pub arguments: Vec<Value>,
    /// What a person types, a line at a time.
    pub typed: Vec<String>,
    /// It completes the sentence "It should …".
    pub should: String,
}

#[derive(Clone, Default)]
pub(super) struct Failure {
    case: Box<Case>,
    /// What the function did instead, in whole sentences.
    pub happened: String,
    after: Option<Board>,
    /// The common mistake that explains it. It may be empty.
    pub hint: String,
    pub printed: Vec<String>,
    pub is_time_out: bool,
    /// Whether the function returned, and its answer is what is wrong.
    pub has_returned: bool,
}

impl Case {
    pub(super) fn typing(mut self, lines: &[impl ToString]) -> Case {
        self.typed = lines.iter().map(ToString::to_string).collect();
        self
    }

    pub(super) fn should(mut self, should: impl ToString) -> Case {
        self.should = should.to_string();
        self
    }

    pub(super) fn failed(&self, happened: impl ToString) -> Failure {
        let case = Box::new(self.clone());
        Failure { case, happened: happened.to_string(), ..Failure::default() }
    }

    fn draw(&self, caption: &str, board: Board, ascii: bool) -> Vec<String> {
        let cell = |square: Square| match board.0[index(square)] {
            FREE if self.is_numbered => format!("({})", index(square) + 1),
            cell => format!(" {} ", char::from(cell)),
        };
        let mut lines = Grid::small(Shape::CLASSIC, ascii).lines(cell);
        if self.is_numbered {
            lines = lines[1..].iter().map(|line| line.chars().skip(2).collect()).collect();
        }
        [vec![caption.to_owned()], lines].concat()
    }
}

impl Failure {
    /// Also draws the board as the function left it or returned it.
    pub(super) fn showing(mut self, after: Board) -> Failure {
        self.after = Some(after);
        self
    }

    /// The first hint that applies is kept.
    pub(super) fn hint_if(mut self, applies: bool, hint: &str) -> Failure {
        if applies && self.hint.is_empty() {
            self.hint = hint.to_owned();
        }
        self
    }

    pub(super) fn describe(&self, function: &str, language: Language, ascii: bool) -> String {
        let case = &self.case;
        let mut lines = Vec::new();
        if let Some(board) = case.board {
            lines = case.draw("Given:", board, ascii);
        }
        if let Some(after) = self.after {
            for (left, right) in lines.iter_mut().zip(case.draw("Yours:", after, ascii)) {
                *left = format!("{left:<BOARD_WIDTH$}{right}");
            }
        }
        if language == Language::Python {
            let arguments: Vec<String> = case.arguments.iter().map(as_python).collect();
            lines.push(format!("Called: {function}({})", arguments.join(", ")));
        }
        if !case.typed.is_empty() {
            let quoted: Vec<String> = case.typed.iter().map(|line| format!("\"{line}\"")).collect();
            lines.push(format!("Typed, a line each: {}", quoted.join(" ")));
        }
        lines.extend([format!("It should {}.", case.should), self.happened.clone()]);
        if !self.printed.is_empty() {
            lines.push("Its last output:".to_owned());
            lines.extend(self.printed.iter().map(|line| format!("  {line}")));
        }
        lines.push(self.hint.clone());
        lines.join("\n").trim_end().to_owned()
    }
}

/// JSON has no tuples, so the runner is sent this for one.
pub(super) fn tuple(row: i64, column: i64) -> Value {
    serde_json::json!({ "tuple": [row, column] })
}

pub(super) fn as_python(value: &Value) -> String {
    match value {
        Value::Null => "None".to_owned(),
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::String(text) => format!("'{text}'"),
        Value::Number(number) => number.to_string(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(as_python).collect::<Vec<_>>().join(", "))
        }
        Value::Object(_) => format!("({}, {})", value["tuple"][0], value["tuple"][1]),
    }
}
