//! `ask-again`: asks whether to play again, and returns true for yes and false for no.

use super::asking::expect_all_read;
use crate::assignment::case::{Case, Checked};
use crate::assignment::role::{Check, Role, Takes};
use crate::assignment::student::Student;
use crate::run::Fault;

pub(super) const ROLE: Role = Role {
    name: "ask-again",
    example: "playAgain()",
    board: Takes::Never,
    checks: |_, _| {
        vec![Check::new(1, "is true for yes and false for no", |student| {
            expect_answer(student, ["y", "yes", "Y", "Yes", "YES"], true)?;
            expect_answer(student, ["n", "no", "N", "No", "NO"], false)
        })]
    },
    reads_the_keyboard: true,
    ..Role::PLAIN
};

/// One spelling is enough, and the program may ask again after any other.
fn expect_answer(student: &mut Student, spellings: [&str; 5], truth: bool) -> Checked {
    let mut understood = spellings[0];
    for spelling in spellings.into_iter().rev() {
        student.start_afresh();
        let called = student.try_call(&Case::default().typing(&[spelling]))?;
        let is_right = called.is_true == truth && called.lines_read == 1 && !called.closed_input;
        match called.fault {
            None if is_right => return Ok(()),
            Some(Fault::AskedAgain) => {}
            _ => understood = spelling,
        }
    }
    let case = Case::default().typing(&[understood]);
    student.start_afresh();
    let called = student.expect_truth(case.clone(), truth)?;
    Ok(expect_all_read(&case.should("ask whether to play again"), &called)?)
}
