//! `place`: puts a mark on a square of the board that it is given.

use crate::assignment::board::{Board, EMPTY, O, X, board};
use crate::assignment::call::Word;
use crate::assignment::case::Checked;
use crate::assignment::form::Form;
use crate::assignment::role::{Check, Effect, RightAnswer, Role, Takes};
use crate::assignment::student::Student;

pub(super) const ROLE: Role = Role {
    name: "place",
    example: "place(board, row, column, mark)",
    mark: Takes::Maybe,
    square: Takes::Always,
    effect: Effect::ChangesTheBoard,
    keys: &["mark"],
    checks: |_, _| {
        vec![
            Check::new(4, "puts the marker on each square", |student| {
                expect_on_each(student, &[EMPTY])
            }),
            Check::new(2, "changes no other square", |student| {
                expect_on_each(student, &[board("XO. .X. O.."), board("..O X.O .XX")])
            }),
        ]
    },
    probe: Some(|student| expect_placed(student, EMPTY, 1, marks_for(student, EMPTY)[0])),
    right_answer: Some(|question| question.board_after_the_move().map(RightAnswer::LeavesBoard)),
    ..Role::PLAIN
};

/// An object may refuse a mark that is out of turn.
fn marks_for(student: &Student, board: Board) -> Vec<u8> {
    if student.part.call.has(Word::Mark) && student.shape.form != Form::Object {
        return vec![X, O];
    }
    vec![student.part.mark.unwrap_or(board.turn())]
}

fn expect_on_each(student: &mut Student, boards: &[Board]) -> Checked {
    for &before in boards {
        for at in before.free() {
            for mark in marks_for(student, before) {
                expect_placed(student, before, at, mark)?;
            }
        }
    }
    Ok(())
}

fn expect_placed(student: &mut Student, before: Board, at: usize, mark: u8) -> Checked {
    let square = student.notes.numbering.name(at);
    let should = format!("put {} on {square}, and nothing else", student.name_of(mark));
    let case = student.on(before).with_square(at).with_mark(mark).should(should);
    let called = student.call(&case)?;
    let after = student.board_after(&case, &called)?;
    if after == before.with(at, mark) {
        return Ok(());
    }
    let happened = if after == before { "It changed nothing." } else { "It left another board." };
    let hint = "Change the board that you were given. The caller does not use a new one.";
    let has_copied = after == before && called.returned.is_array();
    Err(case.failed(happened).showing(after).hint_if(has_copied, hint).into())
}
