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
use super::roles;
use super::value::with_nulls;
use crate::run::Language;
use crate::run::stand_in::{Answer, Hook, StandIns};

pub(super) fn has_one(part: &Part) -> bool {
    roles::of(part).right_answer.is_some()
}

pub(super) fn hooks(assignment: &Assignment) -> Vec<Hook> {
    let mut hooks = Vec::new();
    for part in assignment.parts.iter().filter(|part| has_one(part)) {
        for name in part.names() {
            hooks.push(Hook { name: name.clone(), is_method: part.call.is_method });
        }
    }
    hooks
}

pub(super) fn for_parts(parts: Vec<Part>, shape: BoardShape, language: Language) -> StandIns {
    let names = parts.iter().flat_map(Part::names).cloned().collect();
    let answerer = move |name: &str, arguments: &[Value]| {
        let part = parts.iter().find(|part| part.has_name(name))?;
        answer(part, arguments, &shape, language)
    };
    StandIns { names, answerer: Some(Arc::new(answerer)) }
}

fn answer(
    part: &Part,
    arguments: &[Value],
    shape: &BoardShape,
    language: Language,
) -> Option<Answer> {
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
    let square = square.and_then(|value| part.numbering.read(&value));
    let right = roles::of(part).right_answer?(&Question { part, shape, board, mark, square })?;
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
