//! `free-squares`: returns every free square, in any order.

use serde_json::Value;

use crate::assignment::board::{Board, live, with_only_this_free};
use crate::assignment::case::Checked;
use crate::assignment::role::{Check, RightAnswer, Role};
use crate::assignment::student::{Student, wrong_answer};

pub(super) const ROLE: Role = Role {
    name: "free-squares",
    example: "actions(board)",
    checks: |_, _| vec![Check::new(8, "gives every free square", gives_every_free_square)],
    probe: Some(|student| expect_answer(student, with_only_this_free(1))),
    right_answer: Some(|question| Some(RightAnswer::ReturnsSquares(question.board.free()))),
    reads_the_squares: true,
    ..Role::PLAIN
};

/// The fullest boards go first, because their answers are the shortest to read.
fn gives_every_free_square(student: &mut Student) -> Checked {
    live().into_iter().rev().try_for_each(|board| expect_answer(student, board))
}

fn expect_answer(student: &mut Student, board: Board) -> Checked {
    let numbering = student.notes.numbering;
    let squares: Value = board.free().into_iter().map(|at| numbering.write(at)).collect();
    let case = student.on(board).should(format!("return {}, in any order", student.show(&squares)));
    let called = student.call(&case)?;
    let items = called.returned.as_array().into_iter().flatten();
    let mut given: Vec<Option<usize>> = items.map(|item| numbering.read(item)).collect();
    given.sort();
    if !given.into_iter().eq(board.free().into_iter().map(Some)) {
        return Err(wrong_answer(&case, &called).into());
    }
    student.remark_on_type(&called);
    Ok(())
}
