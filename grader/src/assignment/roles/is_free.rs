//! `is-free`: says whether a square is free.

use crate::assignment::board::{
    Board, EMPTY, FREE, O, X, board, other, with_only_this_free, with_this_taken,
};
use crate::assignment::case::{Case, Checked, catch};
use crate::assignment::numbering::Spot;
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
    right_answer: Some(|question| match question.square {
        Some(at) => Some(RightAnswer::Returns((question.board.0[at] == FREE).into())),
        None if question.is_about_the_unused_item
            && question.shape.has_unused_that_looks_free() =>
        {
            Some(RightAnswer::Returns(true.into()))
        }
        None => None,
    }),
    reads_the_squares: true,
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
    let failure = match catch(expect_answers(student, board, X))? {
        Ok(()) => return note_its_range_test(student),
        Err(failure) if failure.is_time_out => return Err(failure.into()),
        Err(failure) => failure,
    };
    note_its_range_test(student)?;
    Ok(catch(expect_answers(student, board, O))?.or(Err(failure))?)
}

/// No check asks about the unused item, but a stand-in may be asked. This tells it what to say.
fn note_its_range_test(student: &mut Student) -> Checked {
    if !student.shape.has_unused_that_looks_free() {
        return Ok(());
    }
    student.notes.has_no_range_test = true;
    for row in [-7, 7] {
        let case = Case { spot: Some(Spot { row, column: 0 }), ..student.on(EMPTY) };
        student.notes.has_no_range_test &= student.try_call(&case)?.fault.is_some();
    }
    Ok(())
}
