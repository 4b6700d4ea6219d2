//! `new-board`: returns an empty board.

use crate::assignment::board::EMPTY;
use crate::assignment::case::{Case, Checked};
use crate::assignment::role::{Check, Effect, RightAnswer, Role, Takes};
use crate::assignment::student::{Student, wrong_answer};

pub(super) const ROLE: Role = Role {
    name: "new-board",
    example: "newBoard()",
    board: Takes::Never,
    effect: Effect::ReturnsABoard,
    checks: |_, _| vec![Check::new(1, "returns an empty board", returns_an_empty_board)],
    right_answer: Some(|_| Some(RightAnswer::ReturnsBoard(EMPTY))),
    makes_an_empty_board: true,
    ..Role::PLAIN
};

fn returns_an_empty_board(student: &mut Student) -> Checked {
    let empty = student.show(&student.shape.write(EMPTY));
    let case =
        Case { board: None, ..student.on(EMPTY) }.should(format!("return a board with {empty}"));
    let called = student.call(&case)?;
    if student.board_returned(&case, &called)? != EMPTY {
        return Err(wrong_answer(&case, &called).into());
    }
    Ok(())
}
