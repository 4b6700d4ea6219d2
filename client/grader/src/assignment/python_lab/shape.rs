//! The shapes in which students keep the board.

use serde_json::{Value, json};

use crate::assignment::board::{Board, FREE, cell_of};
use crate::assignment::case::{Case, Failure, as_python};
use crate::assignment::student::Student;
use crate::program::call::Called;
use crate::program::output::printable;

/// What stands before square 1.
#[derive(Clone, Copy, PartialEq)]
enum First {
    /// The same as in a free square.
    Free,
    Text(&'static str),
    /// The list has nine items.
    Nothing,
}

/// What stands in a free square.
#[derive(Clone, Copy, PartialEq)]
enum Free {
    Text(&'static str),
    NumberAsText,
    Number,
}

/// Where two shapes score the same, the earlier one is taken.
const SHAPES: [(First, Free); 14] = [
    (First::Free, Free::Text(" ")),
    (First::Text("#"), Free::Text(" ")),
    (First::Nothing, Free::Text(" ")),
    (First::Free, Free::Text("")),
    (First::Text("#"), Free::Text("")),
    (First::Text(" "), Free::Text("")),
    (First::Nothing, Free::Text("")),
    (First::Free, Free::NumberAsText),
    (First::Text("#"), Free::NumberAsText),
    (First::Text(" "), Free::NumberAsText),
    (First::Nothing, Free::NumberAsText),
    (First::Free, Free::Number),
    (First::Text("#"), Free::Number),
    (First::Nothing, Free::Number),
];

fn free_square(free: Free, number: usize) -> Value {
    match free {
        Free::Text(text) => json!(text),
        Free::NumberAsText => json!(number.to_string()),
        Free::Number => json!(number),
    }
}

fn as_list(board: Board, (first, free): (First, Free)) -> Vec<Value> {
    let mut list = match first {
        First::Free => vec![free_square(free, 0)],
        First::Text(text) => vec![json!(text)],
        First::Nothing => Vec::new(),
    };
    for (number, cell) in (1..).zip(board.0) {
        list.push(if cell == FREE { free_square(free, number) } else { json!(char::from(cell)) });
    }
    list
}

/// What to tell a student about each shape. The usual one needs no remark.
pub(super) fn remarks() -> Vec<Option<String>> {
    let remark = |&shape: &(First, Free)| {
        match shape {
        (First::Free, Free::Text(" ")) => None,
        (First::Text("#"), Free::Text(" ")) => Some(
            "Your functions need the board's unused first item to be '#', as when full_board_check \
             looks at all ten items. That costs nothing."
                .to_owned(),
        ),
        _ => Some(format!(
            "Your board does not have the usual shape. That costs nothing. ttt took an empty one to be {}.",
            as_python(&as_list(Board([FREE; 9]), shape).into())
        )),
    }
    };
    SHAPES.iter().map(remark).collect()
}

/// A call with this board as its first argument, in the shape that is being tried.
pub(super) fn on(student: &Student, board: Board) -> Case {
    let arguments = vec![as_list(board, SHAPES[student.shape]).into()];
    Case { board: Some(board), is_numbered: true, arguments, ..Case::default() }
}

pub(super) fn board_after(
    student: &Student,
    case: &Case,
    called: &Called,
) -> Result<Board, Failure> {
    let empty = as_list(Board([FREE; 9]), SHAPES[student.shape]);
    let unused = empty.len() - 9;
    let list = called.arguments_after.first().unwrap_or_default();
    match list.as_array() {
        Some(items) if items.len() == empty.len() && items[..unused] == empty[..unused] => {
            let cell = |at: usize| if items[at] == empty[at] { FREE } else { cell_of(&items[at]) };
            Ok(Board(std::array::from_fn(|at| cell(unused + at))))
        }
        _ => Err(case.failed(format!("It left the list as {}.", printable(&as_python(list))))),
    }
}
