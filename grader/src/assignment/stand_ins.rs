//! Right answers in place of a student's faulty functions, so that one fault costs one part.
//!
//! They do only what the handout asks. Any other call, such as one for a square off the board,
//! goes to the student's own function. So they lend nothing, and have no errors of their own.

use std::sync::Arc;

use serde_json::{Value, json};

use super::board::{Board, FREE, O, X};
use super::call::Word;
use super::form::{BoardShape, Form};
use super::handout::{Assignment, Part};
use super::numbering::Squares;
use super::role::{Question, RightAnswer};
use super::value::with_nulls;
use crate::run::Language;
use crate::run::stand_in::{Answer, Hook, StandIns};

/// A faulty function that ttt answers for.
#[derive(Clone)]
pub(super) struct StandIn {
    pub part: Part,
    /// Whether the student's function looks at whichever position it is given. Once mended, it still would.
    pub has_no_range_test: bool,
}

pub(super) fn has_one(part: &Part) -> bool {
    part.role.right_answer.is_some()
}

/// Those of all the parts that may get a stand-in.
pub(super) fn all_hooks(assignment: &Assignment) -> Vec<Hook> {
    let parts = assignment.parts.iter().filter(|part| has_one(part));
    parts.flat_map(|part| hooks_of(part, assignment)).collect()
}

fn hooks_of(part: &Part, assignment: &Assignment) -> Vec<Hook> {
    let parameters = assignment.heading_of(&part.call).parameters;
    let hook = |name: &String| Hook {
        name: name.clone(),
        is_method: part.call.is_method,
        parameters: parameters.clone(),
    };
    part.names().map(hook).collect()
}

pub(super) fn answering(
    stand_ins: Vec<StandIn>,
    shape: &BoardShape,
    assignment: &Assignment,
) -> StandIns {
    let hooks =
        stand_ins.iter().flat_map(|stand_in| hooks_of(&stand_in.part, assignment)).collect();
    let (shape, language) = (shape.clone(), assignment.language);
    let answerer = move |name: &str, arguments: &[Value]| {
        let stand_in = stand_ins.iter().find(|stand_in| stand_in.part.has_name(name))?;
        answer(stand_in, arguments, &shape, language)
    };
    StandIns { hooks, answerer: Some(Arc::new(answerer)) }
}

fn answer(
    stand_in: &StandIn,
    arguments: &[Value],
    shape: &BoardShape,
    language: &dyn Language,
) -> Option<Answer> {
    let part = &stand_in.part;
    let mut words = part.call.words.clone();
    if part.call.is_method {
        words.insert(0, Word::Board);
    }
    if words.len() != arguments.len() {
        return None;
    }
    let position_of = |wanted: Word| words.iter().position(|word| *word == wanted);
    let argument = |word: Word| position_of(word).map(|at| &arguments[at]);
    let board = match argument(Word::Board) {
        Some(value) => shape.read(value)?,
        None => Board([FREE; 9]),
    };
    if !board.0.iter().all(|cell| [X, O, FREE].contains(cell)) {
        return None;
    }
    let mark = match argument(Word::Mark) {
        Some(value) => Some(shape.mark_in(value)?),
        None => part.mark,
    };
    let square = match part.numbering.squares {
        Squares::Position => argument(Word::Position).cloned(),
        Squares::Pair => match argument(Word::Square) {
            Some(pair) => Some(pair.clone()),
            None => Some(json!([argument(Word::Row), argument(Word::Column)])),
        },
    };
    let position_of_unused = part.numbering.first + if shape.is_unused_last { 9 } else { -1 };
    let is_about_the_unused_item =
        stand_in.has_no_range_test && square == Some(position_of_unused.into());
    let square = square.and_then(|value| part.numbering.read(&value));
    let question = Question { part, shape, board, mark, square, is_about_the_unused_item };
    let right = part.role.right_answer?(&question)?;
    let returning = |returns: Value| Some(Answer { returns, changes: None });
    match right {
        RightAnswer::Returns(value) => returning(with_nulls(&value, language)),
        RightAnswer::ReturnsSquares(squares) => {
            let items: Vec<Value> =
                squares.into_iter().map(|at| part.numbering.write(at)).collect();
            returning(json!({ "set": items }))
        }
        // Only the student's own code can make or change their object.
        _ if shape.form == Form::Object => None,
        RightAnswer::ReturnsBoard(board) => returning(shape.write(board)),
        RightAnswer::LeavesBoard(board) => {
            let changes = Some((position_of(Word::Board)?, shape.write(board)));
            Some(Answer { returns: true.into(), changes })
        }
    }
}
