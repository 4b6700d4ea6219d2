//! `is-full`: says whether all nine squares are taken.

use crate::assignment::board::{Board, POSITIONS, TIED, with_only_this_free};
use crate::assignment::case::{Checked, catch};
use crate::assignment::form::BoardShape;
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
    let Err(failure) = catch(student.expect_truth(student.on(board), board.is_full()))? else {
        return Ok(());
    };
    if !failure.has_returned {
        return Err(failure.into());
    }
    let first =
        "It looks only at the first square. A return inside the loop ends the loop at once.";
    let unused = "The board's unused first item looks like a free square, so leave it out.";
    let unused = if student.shape.is_unused_last {
        unused.replace("first", "last")
    } else {
        unused.to_owned()
    };
    let sees_only_the_first = !says_full(student, with_only_this_free(0))?
        && says_full(student, with_only_this_free(1))?
        && says_full(student, with_only_this_free(8))?;
    let counts_the_unused = board.is_full()
        && student.shape.has_unused_that_looks_free()
        && is_mended_by_a_mark(student)?;
    Err(failure.hint_if(sees_only_the_first, first).hint_if(counts_the_unused, &unused).into())
}

fn says_full(student: &mut Student, board: Board) -> Checked<bool> {
    Ok(student.try_call(&student.on(board))?.is_true)
}

/// Whether it finds a board full once the unused item has a mark too.
fn is_mended_by_a_mark(student: &mut Student) -> Checked<bool> {
    let shape = BoardShape { unused: Some(student.shape.x.clone()), ..student.shape.clone() };
    says_full(
        &mut Student::new(student.program, student.work, &shape, student.part, student.function),
        TIED,
    )
}

fn notices_one_free_square(student: &mut Student) -> Checked {
    expect_answer(student, TIED)?;
    (0..9).try_for_each(|at| expect_answer(student, with_only_this_free(at)))
}

fn is_right_in_every_position(student: &mut Student) -> Checked {
    POSITIONS.iter().try_for_each(|&board| expect_answer(student, board))
}
