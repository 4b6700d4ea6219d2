//! `ask-square`: reads the keyboard until it has a free square, and returns it as it was typed.

use super::asking;
use crate::assignment::board::{EMPTY, with_only_this_free};
use crate::assignment::case::Checked;
use crate::assignment::handout::{Assignment, Part};
use crate::assignment::numbering::Squares;
use crate::assignment::role::{Check, Role, Takes};
use crate::assignment::student::Student;

pub(super) const ROLE: Role = Role {
    name: "ask-square",
    example: "askSquare(board)",
    mark: Takes::Maybe,
    checks,
    probe: Some(probe),
    reads_the_keyboard: true,
    ..Role::PLAIN
};

fn checks(assignment: &Assignment, part: &Part) -> Vec<Check> {
    let what =
        if part.numbering.squares == Squares::Pair { "a pair of numbers" } else { "a number" };
    let mut checks =
        vec![Check::new(3, format!("returns each free square as {what}"), returns_each_square)];
    checks.extend(asking::checks_of_bad_answers(part));
    if assignment.language.has_scanner() {
        checks.push(Check::new(1, "works twice in a row", asking::works_twice_in_a_row));
    }
    checks
}

fn returns_each_square(student: &mut Student) -> Checked {
    let mut boards = vec![EMPTY];
    boards.extend((0..9).map(with_only_this_free));
    asking::expect_each_free_square(student, &boards)?;
    asking::remark_on_a_letter(student)
}

/// It returns what was typed, so only the square that it refuses shows how it counts.
fn probe(student: &mut Student) -> Checked {
    asking::probe(student)?;
    asking::expect_each_free_square(student, &[0, 1, 8].map(with_only_this_free))
}
