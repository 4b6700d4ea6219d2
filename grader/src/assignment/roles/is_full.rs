//! `is-full`: says whether all nine squares are taken.

use crate::assignment::board::{Board, POSITIONS, TIED, with_only_this_free};
use crate::assignment::case::Checked;
use crate::assignment::role::{Check, RightAnswer, Role};
use crate::assignment::student::Student;

pub(super) const ROLE: Role = Role {
    name: "is-full",
    example: "isFull(board)",
    checks: |_, _| {
        vec![
            Check::new(1, "notices one free square", notices_one_free_square),
            Check::new(1, "is right in every position", is_right_in_every_position),
        ]
    },
    right_answer: Some(|question| Some(RightAnswer::Returns(question.board.is_full().into()))),
    ..Role::PLAIN
};

fn expect_answer(student: &mut Student, board: Board) -> Checked {
    let Err(failure) = student.expect_truth(student.on(board), board.is_full()) else {
        return Ok(());
    };
    let mut seems_full = |at| {
        let case = student.on(with_only_this_free(at));
        student.call(&case).is_ok_and(|called| called.is_true)
    };
    let sees_only_the_first =
        failure.has_returned && !seems_full(0) && seems_full(1) && seems_full(8);
    let first =
        "It looks only at the first square. A return inside the loop ends the loop at once.";
    let shape = &student.shape;
    let counts_the_unused =
        failure.has_returned && board.is_full() && shape.unused == shape.free[..1];
    let unused = "The board's unused first item looks like a free square, so leave it out.";
    Err(failure
        .hint_if(sees_only_the_first, first)
        .hint_if(counts_the_unused && is_mended_by_a_mark(student), unused))
}

/// Whether it finds a board full once the unused item has a mark too.
fn is_mended_by_a_mark(student: &mut Student) -> bool {
    let unused = std::mem::replace(&mut student.shape.unused, vec![student.shape.x.clone()]);
    let says_full = student.call(&student.on(TIED)).is_ok_and(|called| called.is_true);
    student.shape.unused = unused;
    says_full
}

fn notices_one_free_square(student: &mut Student) -> Checked {
    expect_answer(student, TIED)?;
    (0..9).try_for_each(|at| expect_answer(student, with_only_this_free(at)))
}

fn is_right_in_every_position(student: &mut Student) -> Checked {
    POSITIONS.iter().try_for_each(|&board| expect_answer(student, board))
}
