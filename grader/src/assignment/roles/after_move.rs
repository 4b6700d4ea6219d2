//! `after-move`: returns a new board with the move made, and refuses an illegal move.

use crate::assignment::board::{Board, EMPTY, live};
use crate::assignment::case::{Case, Checked};
use crate::assignment::form::Form;
use crate::assignment::handout::{Assignment, Part};
use crate::assignment::numbering::{Spot, Squares};
use crate::assignment::role::{Check, Effect, RightAnswer, Role, Takes};
use crate::assignment::student::{Student, wrong_answer};
use crate::run::Fault;
use crate::run::call::Called;

pub(super) const ROLE: Role = Role {
    name: "after-move",
    example: "result(board, square)",
    mark: Takes::Maybe,
    square: Takes::Always,
    effect: Effect::ReturnsABoard,
    keys: &["raises"],
    checks,
    probe: Some(|student| expect_move(student, EMPTY, 1).map(drop)),
    right_answer: Some(|question| question.board_after_the_move().map(RightAnswer::ReturnsBoard)),
    ..Role::PLAIN
};

const OFF_THE_BOARD: [(i64, i64); 8] =
    [(3, 0), (0, 3), (-1, 0), (0, -1), (-1, -1), (3, 3), (1, -3), (-2, 1)];

fn checks(assignment: &Assignment, part: &Part) -> Vec<Check> {
    let mut checks = vec![Check::new(7, "returns the board with the move made", makes_every_move)];
    if assignment.form() != Form::Text {
        checks.push(Check::new(2, "leaves the old board unchanged", leaves_the_old_board));
    }
    let refuses = if part.raises { "raises an exception for" } else { "refuses" };
    checks.push(Check::new(1, format!("{refuses} a taken square"), refuses_a_taken_square));
    checks.push(Check::new(
        1,
        format!("{refuses} a square off the board"),
        refuses_a_square_off_the_board,
    ));
    checks
}

fn expect_move(student: &mut Student, before: Board, at: usize) -> Checked<(Case, Called)> {
    let mark = before.turn();
    let square = student.notes.numbering.name(at);
    let should = format!("return the board with {} at {square}", student.name_of(mark));
    let case = student.on(before).with_square(at).with_mark(mark).should(should);
    let called = student.call(&case)?;
    let returned = student.board_returned(&case, &called)?;
    if returned != before.with(at, mark) {
        return Err(case.failed("It returned another board.").showing(returned).into());
    }
    Ok((case, called))
}

fn makes_every_move(student: &mut Student) -> Checked {
    for board in live() {
        for at in board.free() {
            expect_move(student, board, at)?;
        }
    }
    Ok(())
}

/// Going through the positions, this picks each of the choices in turn.
fn in_turn<T: Copy>(choices: &[T], number: usize) -> T {
    choices[number % choices.len()]
}

fn leaves_the_old_board(student: &mut Student) -> Checked {
    for (number, board) in live().into_iter().enumerate() {
        let (case, called) = expect_move(student, board, in_turn(&board.free(), number))?;
        if student.board_after(&case, &called)? != board {
            let hint =
                "Copy each row. A copy of the outer list still shares its rows with the old board.";
            let case = case.should("leave the board that it was given as it was");
            return Err(case
                .failed("It changed that board.")
                .hint_if(student.shape.form == Form::Rows, hint)
                .into());
        }
    }
    Ok(())
}

fn expect_refused(student: &mut Student, board: Board, spot: Spot) -> Checked {
    let should = if student.part.raises {
        "raise an exception"
    } else {
        "refuse: raise an exception, or return nothing or the same board"
    };
    let case =
        Case { spot: Some(spot), ..student.on(board) }.with_mark(board.turn()).should(should);
    let called = student.try_call(&case)?;
    if let Some(fault @ Fault::Crashed { .. }) = &called.fault
        && !fault.is_exception(&["NotImplementedError", "SystemExit"])
    {
        return Ok(());
    }
    student.expect_no_fault(&case, &called)?;
    let returned = student.shape.read(&called.returned);
    let is_nothing = called.returned.is_null() || called.returned == false;
    if !student.part.raises && (is_nothing || returned == Some(board)) {
        return Ok(());
    }
    let hint = "Python takes a negative index to count from the end, and raises nothing for it.";
    let is_negative = spot.row < 0 || spot.column < 0;
    let has_moved = returned.is_some_and(|returned| returned != board);
    let wraps_around = student.language().has_negative_indexes();
    Err(wrong_answer(&case, &called).hint_if(wraps_around && is_negative && has_moved, hint).into())
}

fn refuses_a_taken_square(student: &mut Student) -> Checked {
    // Refusing everything must not pass.
    expect_move(student, EMPTY, 4)?;
    for (number, board) in live().into_iter().enumerate().skip(1) {
        expect_refused(student, board, Spot::of(in_turn(&board.differences(EMPTY), number)))?;
    }
    Ok(())
}

fn refuses_a_square_off_the_board(student: &mut Student) -> Checked {
    expect_move(student, EMPTY, 4)?;
    let mut spots = OFF_THE_BOARD.map(|(row, column)| Spot { row, column }).to_vec();
    if student.part.numbering.squares == Squares::Position {
        spots.retain(|spot| !(0..9).contains(&(3 * spot.row + spot.column)));
    }
    for &spot in &spots {
        expect_refused(student, EMPTY, spot)?;
    }
    for (number, board) in live().into_iter().enumerate() {
        expect_refused(student, board, in_turn(&spots, number))?;
    }
    Ok(())
}
