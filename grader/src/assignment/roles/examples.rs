//! `examples`: gives the answers that the file lists. It is for a helper that only one course has.

use serde_json::Value;

use crate::assignment::case::{Case, Checked, catch};
use crate::assignment::handout::{Assignment, Example, Part};
use crate::assignment::role::{Check, Role, Takes};
use crate::assignment::student::Student;
use crate::assignment::value::{show_written, with_nulls};

pub(super) const ROLE: Role = Role {
    name: "examples",
    example: "isBetween",
    board: Takes::Never,
    keys: &["cases"],
    accepts_keys: |part| {
        let Some(first) = part.cases.first() else {
            return Err(
                "this role needs cases, as in cases = [{ arguments = [2, 1, 3], returns = true }]",
            );
        };
        for case in &part.cases {
            if case.arguments.len() != first.arguments.len() {
                return Err("every case must have the same number of arguments");
            }
            if !case.arguments.iter().chain([&case.returns]).all(is_plain) {
                return Err("a case may have only text, numbers, true, false and lists of them");
            }
        }
        Ok(())
    },
    checks,
    ..Role::PLAIN
};

fn is_plain(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_plain),
        Value::Null | Value::Object(_) => false,
        _ => true,
    }
}

/// Each case is a check of its own, so all have an equal share.
fn checks(assignment: &Assignment, part: &Part) -> Vec<Check> {
    let show = |value: &Value| show_written(value, assignment.language);
    let mut checks = Vec::new();
    for example in part.cases.clone() {
        let arguments: Vec<String> = example.arguments.iter().map(show).collect();
        let sentence = format!("gives {} for ({})", show(&example.returns), arguments.join(", "));
        checks.push(Check::new(1, sentence, move |student| gives_the_answer(student, &example)));
    }
    checks
}

fn gives_the_answer(student: &mut Student, example: &Example) -> Checked {
    expect_answer(student, example)?;
    if example.returns != false {
        return Ok(());
    }
    // A function that does nothing says no, so a no counts only if it also says yes somewhere.
    let mut first_failure = None;
    for other in student.part.cases.iter().filter(|other| other.returns == true) {
        match catch(expect_answer(student, other))? {
            Ok(()) => return Ok(()),
            Err(failure) => first_failure = first_failure.or(Some(failure)),
        }
    }
    match first_failure {
        Some(failure) => Err(failure.into()),
        None => Ok(()),
    }
}

fn expect_answer(student: &mut Student, example: &Example) -> Checked {
    let arguments = example.arguments.iter().map(|value| with_nulls(value, student.language()));
    let case = Case { extra_arguments: arguments.collect(), ..Case::default() };
    match example.returns.as_bool() {
        Some(truth) => student.expect_truth(case, truth).map(drop),
        None => student.expect_value(case, &example.returns),
    }
}
