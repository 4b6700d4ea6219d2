//! `is-over`: says whether someone has won, or the board is full.

use crate::assignment::board::{Board, EMPTY, Line, live, positions_where, won_by};
use crate::assignment::case::Checked;
use crate::assignment::role::{Check, RightAnswer, Role};
use crate::assignment::student::Student;

pub(super) const ROLE: Role = Role {
    name: "is-over",
    example: "isOver(board)",
    checks: |_, _| {
        vec![
            Check::new(1, "is true when someone has won", |student| {
                expect_answers(student, EMPTY, positions_where(|board| board.winner().is_some()))
            }),
            Check::new(1, "is true for a tie", |student| {
                let ties = positions_where(|board| board.is_full() && board.winner().is_none());
                expect_answers(student, EMPTY, ties)
            }),
            Check::new(1, "is false while the game goes on", |student| {
                expect_answers(student, won_by(Line::Row)[0], live())
            }),
        ]
    },
    right_answer: Some(|question| Some(RightAnswer::Returns(question.board.is_over().into()))),
    reads_the_squares: true,
    ..Role::PLAIN
};

/// `opposite` has the other answer, so that always giving one answer does not pass.
fn expect_answers(student: &mut Student, opposite: Board, boards: Vec<Board>) -> Checked {
    for board in [opposite].into_iter().chain(boards) {
        student.expect_truth(student.on(board), board.is_over())?;
    }
    Ok(())
}
