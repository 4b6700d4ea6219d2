//! `examples`: gives the answers that the file lists. It is for a helper that only one course has.

use serde_json::Value;

use crate::assignment::case::{Case, Checked};
use crate::assignment::role::{Check, Role, Takes};
use crate::assignment::student::Student;
use crate::assignment::value::with_nulls;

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
    checks: |_, _| vec![Check::new(1, "gives the listed answers", gives_the_listed_answers)],
    ..Role::PLAIN
};

fn is_plain(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_plain),
        Value::Null | Value::Object(_) => false,
        _ => true,
    }
}

fn gives_the_listed_answers(student: &mut Student) -> Checked {
    for example in &student.part.cases {
        let arguments = example.arguments.iter().map(|value| with_nulls(value, student.language()));
        let case = Case { extra_arguments: arguments.collect(), ..Case::default() };
        match example.returns.as_bool() {
            Some(truth) => drop(student.expect_truth(case, truth)?),
            None => student.expect_value(case, &example.returns)?,
        }
    }
    Ok(())
}
