//! `coin`: gives one of two answers, at random.

use crate::assignment::case::{Case, Checked};
use crate::assignment::role::{Check, Role, Takes};
use crate::assignment::student::Student;

pub(super) const ROLE: Role = Role {
    name: "coin",
    example: "chooseFirst()",
    board: Takes::Never,
    checks: |_, _| vec![Check::new(1, "gives one of two answers at random", tosses_a_coin)],
    ..Role::PLAIN
};

/// An answer with one chance in ten is missed this often less than once in 10^18.
const TOSSES: usize = 400;
/// With a fair coin, so many tosses are all alike or alternate less than once in 10^11.
const TOSSES_WHEN_SLOW: usize = 40;

fn tosses_a_coin(student: &mut Student) -> Checked {
    let case = Case::default().should("return one of two answers, at random");
    let mut answers = Vec::new();
    while answers.len() < TOSSES && !(student.is_slow() && answers.len() >= TOSSES_WHEN_SLOW) {
        answers.push(student.call(&case)?.shown);
    }
    let calls = answers.len();
    let takes_turns = answers.windows(2).all(|pair| pair[0] != pair[1]);
    answers.sort();
    answers.dedup();
    match &answers[..] {
        [only] => Err(case.failed(format!("In {calls} calls it always returned {only}.")).into()),
        [_, _] if takes_turns => Err(case.failed("It gives its two answers in turn.").into()),
        [_, _] => Ok(()),
        _ => Err(case
            .failed(format!("It has more answers, such as {}.", answers[..3].join(", ")))
            .into()),
    }
}
