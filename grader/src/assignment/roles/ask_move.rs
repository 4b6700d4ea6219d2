//! `ask-move`: reads the keyboard until it has a free square, and marks it.

use super::asking;
use crate::assignment::board::{EMPTY, X, board};
use crate::assignment::call::Word;
use crate::assignment::case::{Checked, name_of};
use crate::assignment::handout::{Assignment, Part};
use crate::assignment::role::{Check, Effect, Role, Takes};
use crate::assignment::student::Student;

pub(super) const ROLE: Role = Role {
    name: "ask-move",
    example: "moveHuman(board)",
    mark: Takes::Maybe,
    effect: Effect::ChangesTheBoard,
    keys: &["mark"],
    checks,
    probe: Some(asking::probe),
    reads_the_keyboard: true,
    ..Role::PLAIN
};

fn checks(assignment: &Assignment, part: &Part) -> Vec<Check> {
    let mut mark = name_of(part.mark.unwrap_or(X), &assignment.shapes[0]);
    if part.call.has(Word::Mark) {
        mark = "the mark".to_owned();
    }
    let mut checks = vec![
        Check::new(4, format!("puts {mark} on each of the nine squares"), |student| {
            asking::expect_each_free_square(student, &[EMPTY])?;
            asking::remark_on_a_letter(student)
        }),
        Check::new(1, "changes no other square", changes_no_other_square),
    ];
    checks.extend(asking::checks_of_bad_answers(part));
    checks.push(Check::new(1, "works twice in a row", asking::works_twice_in_a_row));
    checks
}

fn changes_no_other_square(student: &mut Student) -> Checked {
    let mut boards = vec![board("XO. .X. O.."), board("..O X.O .X."), board("XOX XOO OX.")];
    if student.part.call.has(Word::Mark) || student.assignment.board_keeps_the_turn() {
        boards.push(board("..O X.O .XX"));
    }
    asking::expect_each_free_square(student, &boards)
}
