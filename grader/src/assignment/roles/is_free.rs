//! `is-free`: says whether a square is free.

use crate::assignment::board::{
    Board, FREE, O, X, board, other, with_only_this_free, with_this_taken,
};
use crate::assignment::case::Checked;
use crate::assignment::role::{Check, RightAnswer, Role, Takes};
use crate::assignment::student::Student;

pub(super) const ROLE: Role = Role {
    name: "is-free",
    example: "isFree(board, row, column)",
    square: Takes::Always,
    checks: |_, _| {
        vec![
            Check::new(3, "tells a free square from an X", |student| tells_it_from(student, X)),
            Check::new(3, "tells a free square from an O", |student| tells_it_from(student, O)),
        ]
    },
    probe: Some(probe),
    right_answer: Some(|question| {
        Some(RightAnswer::Returns((question.board.0[question.square?] == FREE).into()))
    }),
    ..Role::PLAIN
};

/// Asks about the free squares, and those with this mark.
fn expect_answers(student: &mut Student, board: Board, mark: u8) -> Checked {
    for at in 0..9 {
        if board.0[at] != other(mark) {
            student.expect_truth(student.on(board).with_square(at), board.0[at] == FREE)?;
        }
    }
    Ok(())
}

fn tells_it_from(student: &mut Student, mark: u8) -> Checked {
    for at in 0..9 {
        expect_answers(student, with_this_taken(at, mark), mark)?;
        expect_answers(student, with_only_this_free(at), mark)?;
    }
    Ok(())
}

/// A function that knows only one of the marks still shows how it counts.
fn probe(student: &mut Student) -> Checked {
    let board = board(".X. ..O ...");
    match expect_answers(student, board, X) {
        Err(failure) if !failure.is_time_out => expect_answers(student, board, O).or(Err(failure)),
        outcome => outcome,
    }
}
