//! `ask-mark`: reads the keyboard until it has X or O. It returns that mark, or both marks with
//! that one first. The file's `returns` may say which.

use serde_json::Value;

use super::asking::expect_all_read;
use crate::assignment::board::{O, X, other};
use crate::assignment::case::{Case, Checked, Failure, catch};
use crate::assignment::handout::{Assignment, Part};
use crate::assignment::role::{Check, Role, Takes};
use crate::assignment::student::{Student, wrong_answer};
use crate::assignment::value::is_same;
use crate::run::call::Called;

pub(super) const ROLE: Role = Role {
    name: "ask-mark",
    example: "chooseMark()",
    board: Takes::Never,
    keys: &["returns"],
    accepts_keys: |part| part.returns.check_for_two_sides(),
    checks,
    reads_the_keyboard: true,
    ..Role::PLAIN
};

fn checks(_: &Assignment, part: &Part) -> Vec<Check> {
    let is_a_pair = part.returns.x.as_ref().is_some_and(Value::is_array);
    let sentence =
        if is_a_pair { "returns the chosen marker first" } else { "returns the chosen marker" };
    vec![
        Check::new(3, sentence, returns_the_chosen_mark),
        Check::new(1, "asks again until it gets X or O", asks_again),
        Check::new(1, "does not swap the markers for lower case", keeps_a_small_letter),
    ]
}

/// The first of these is the one to show.
fn right_answers(student: &Student, mark: u8) -> Vec<Value> {
    let returns = &student.part.returns;
    if let Some(written) = if mark == X { &returns.x } else { &returns.o } {
        return vec![written.clone()];
    }
    let own = student.shape.value_of(mark).clone();
    let both = vec![own.clone(), student.shape.value_of(other(mark)).clone()];
    vec![own, both.into()]
}

/// A small letter stands for the same mark as its capital.
fn in_capitals(value: &Value) -> Value {
    match value {
        Value::String(text) => text.to_uppercase().into(),
        Value::Array(items) => items.iter().map(in_capitals).collect(),
        _ => value.clone(),
    }
}

/// The person types `before`, and then the mark's letter.
fn ask(student: &mut Student, before: &[&str], mark: u8) -> Checked<(Case, Called)> {
    let letter = char::from(mark).to_string();
    let should = format!("return {}", student.show(&right_answers(student, mark)[0]));
    let case = Case::default().typing(&[before, &[&letter]].concat()).should(should);
    student.start_afresh();
    let called = student.call(&case)?;
    Ok((case, called))
}

fn expect_answer(student: &Student, case: &Case, called: &Called, mark: u8) -> Result<(), Failure> {
    let returned = in_capitals(&called.returned);
    let is_it = |right: &Value| is_same(&returned, &in_capitals(right), student.language());
    if right_answers(student, mark).iter().any(is_it) {
        Ok(())
    } else {
        Err(wrong_answer(case, called))
    }
}

fn expect_mark(student: &mut Student, before: &[&str], mark: u8) -> Checked {
    let (case, called) = ask(student, before, mark)?;
    expect_all_read(&case, &called)?;
    Ok(expect_answer(student, &case, &called, mark)?)
}

fn returns_the_chosen_mark(student: &mut Student) -> Checked {
    expect_mark(student, &[], X)?;
    expect_mark(student, &[], O)
}

fn asks_again(student: &mut Student) -> Checked {
    expect_mark(student, &["Z"], X)?;
    expect_mark(student, &["A", "7", "?", "Q"], O)?;
    student.start_afresh();
    let empty_line = student.try_call(&Case::default().typing(&["", "O"]))?;
    let crashes = ["IndexError", "StringIndexOutOfBoundsException"];
    if empty_line.fault.is_some_and(|fault| fault.is_exception(&crashes)) {
        student.remark("It crashes on an empty line. That costs nothing.");
        return Ok(());
    }
    let hint = "An empty line is in every string, so a test such as in 'XO' accepts it.";
    let tests_a_string = student.body_has("in'") || student.body_has("in\"");
    let outcome = catch(expect_mark(student, &[""], O))?;
    Ok(outcome.map_err(|failure| failure.hint_if(tests_a_string, hint))?)
}

/// It may take the small letter, or ask again.
fn keeps_a_small_letter(student: &mut Student) -> Checked {
    let hint = "It accepts a small letter, but then compares it only with a capital.";
    let has_capitals_right = catch(returns_the_chosen_mark(student))?.is_ok();
    for (small, mark) in [("x", X), ("o", O)] {
        let (case, called) = ask(student, &[small], mark)?;
        expect_answer(student, &case, &called, mark)
            .map_err(|failure| failure.hint_if(has_capitals_right, hint))?;
    }
    Ok(())
}
