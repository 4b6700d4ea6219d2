//! `whose-turn`: returns the mark of the side that is to move. X moves first.

use serde_json::Value;

use crate::assignment::board::{Board, X, live};
use crate::assignment::case::Checked;
use crate::assignment::form::BoardShape;
use crate::assignment::handout::Part;
use crate::assignment::role::{Check, RightAnswer, Role};
use crate::assignment::student::Student;

pub(super) const ROLE: Role = Role {
    name: "whose-turn",
    example: "player(board)",
    keys: &["returns"],
    accepts_keys: |part| part.returns.check_for_two_sides(),
    checks: |_, _| vec![Check::new(1, "says whose turn it is", says_whose_turn_it_is)],
    right_answer: Some(|question| {
        Some(RightAnswer::Returns(answer(question.part, question.shape, question.board)))
    }),
    ..Role::PLAIN
};

fn answer(part: &Part, shape: &BoardShape, board: Board) -> Value {
    let written = if board.turn() == X { &part.returns.x } else { &part.returns.o };
    written.as_ref().unwrap_or(shape.value_of(board.turn())).clone()
}

fn says_whose_turn_it_is(student: &mut Student) -> Checked {
    for board in live() {
        student.expect_value(student.on(board), &answer(student.part, student.shape, board))?;
    }
    Ok(())
}
