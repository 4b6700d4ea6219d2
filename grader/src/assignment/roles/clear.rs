//! `clear`: empties the board that it is given.

use crate::assignment::board::{Board, EMPTY, STRANGE, TIED, board};
use crate::assignment::call::Word;
use crate::assignment::case::Checked;
use crate::assignment::form::Form;
use crate::assignment::handout::{Assignment, Part};
use crate::assignment::role::{Check, Effect, Role};
use crate::assignment::student::Student;

pub(super) const ROLE: Role = Role {
    name: "clear",
    example: "initBoard(board)",
    effect: Effect::ChangesTheBoard,
    checks,
    makes_an_empty_board: true,
    ..Role::PLAIN
};

fn checks(assignment: &Assignment, _: &Part) -> Vec<Check> {
    let mut checks = Vec::new();
    let free = &assignment.shapes[0].free[0];
    // A new array of a type has 0 or null in it, and that may already be the course's free square.
    let is_an_array = assignment.language.has_types() && assignment.form() != Form::Object;
    if is_an_array && *free != 0 && !free.is_null() {
        let what = if *free == " " { "spaces" } else { "free squares" };
        checks.push(Check::new(1, format!("fills a new array with {what}"), fills_a_new_array));
    }
    checks.push(Check::new(1, "clears a full board", clears_a_full_board));
    checks
}

fn expect_cleared(student: &mut Student, before: Board, of_what: &str) -> Checked {
    let free = student.show(&student.shape.free[0]);
    let case = student.on(before).should(format!("put {free} in every square{of_what}"));
    let called = student.call(&case)?;
    let after = student.board_after(&case, &called)?;
    if after == EMPTY {
        return Ok(());
    }
    if after != before {
        return Err(case.failed("Some squares are not free.").showing(after).into());
    }
    let hint = "Giving the parameter a new board changes nothing for the caller. Change the squares \
                of the board that you were given.";
    let position = student.part.call.position_of(Word::Board);
    let source = student.work.source;
    let replaces_it = position
        .is_some_and(|at| student.language().replaces_parameter(source, student.function, at));
    Err(case.failed("It changed nothing.").showing(after).hint_if(replaces_it, hint).into())
}

fn fills_a_new_array(student: &mut Student) -> Checked {
    expect_cleared(student, Board([STRANGE; 9]), " of this new array")
}

fn clears_a_full_board(student: &mut Student) -> Checked {
    // Between them, these have both marks on every square.
    for full in [TIED, board("OXO OXX XOX"), board("XXO OOX XXO")] {
        expect_cleared(student, full, "")?;
    }
    Ok(())
}
