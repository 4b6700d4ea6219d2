//! Each role gives full marks to a right function, nothing to an idle one, and finds a small mistake.

use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use super::closures::{Body, Call, mark};
use crate::assignment::roles::ALL;

struct Sample {
    role: &'static str,
    /// The part's call, and any further keys.
    keys: &'static str,
    right: Body,
    wrong: Body,
    /// All the checks that the wrong one fails.
    fails: &'static [&'static str],
}

fn show(call: &mut Call, rows: [usize; 3]) -> Value {
    let cells = call.cells();
    rows.iter().for_each(|row| call.print(&cells[3 * row..][..3]));
    Value::Null
}

fn after(call: &mut Call, is_allowed: bool) -> Value {
    let Some(at) = call.position().filter(|_| is_allowed) else { return Value::Null };
    let mut board = call.arguments[0].clone();
    board[at] = call.arguments[2].clone();
    board
}

fn is_free(call: &Call) -> bool {
    call.position().is_some_and(|at| call.free().contains(&at))
}

fn winner(call: &Call) -> usize {
    ["X", "O"].iter().position(|mark| call.has_line(mark)).unwrap_or(2)
}

fn ask_mark(call: &mut Call, allowed: &[&str]) -> Value {
    json!(std::iter::from_fn(|| call.read()).find(|line| allowed.contains(&line.as_str())))
}

fn any_free(call: &Call) -> usize {
    *call.free().choose(&mut rand::rng()).unwrap()
}

const EVERY_SQUARE: [usize; 9] = [0, 1, 2, 3, 4, 5, 6, 7, 8];

#[rustfmt::skip]
const SAMPLES: [Sample; 20] = [
    Sample {
        role: "new-board", keys: "call = 'f()'",
        right: |_| json!(vec!["."; 9]),
        wrong: |_| json!(vec!["."; 8]),
        fails: &["returns an empty board"],
    },
    Sample {
        role: "clear", keys: "call = 'f(board)'",
        right: |call| (0..9).map(|at| call.put(Some(at), ".")).collect(),
        wrong: |call| (0..8).map(|at| call.put(Some(at), ".")).collect(),
        fails: &["clears a full board"],
    },
    Sample {
        role: "show", keys: "call = 'f(board)'",
        right: |call| show(call, [2, 1, 0]),
        wrong: |call| show(call, [0, 2, 1]),
        fails: &["prints the nine squares three to a row", "shows a board with free squares"],
    },
    Sample {
        role: "is-free", keys: "call = 'f(board, position)'",
        right: |call| json!(is_free(call)),
        wrong: |call| json!(call.position().is_some_and(|at| call.arguments[0][at] != "X")),
        fails: &["tells a free square from an O"],
    },
    Sample {
        role: "free-squares", keys: "call = 'f(board)'",
        right: |call| json!(call.free()),
        wrong: |call| call.free().iter().map(|at| at + 1).collect(),
        fails: &["counts from 0"],
    },
    Sample {
        role: "whose-turn", keys: "call = 'f(board)'",
        right: |call| json!(["O", "X"][call.free().len() % 2]),
        wrong: |_| json!("X"),
        fails: &["says whose turn it is"],
    },
    Sample {
        role: "place", keys: "call = 'f(board, position, mark)'",
        right: |call| call.put(call.position(), call.arguments[2].clone()),
        wrong: |call| {
            call.arguments[0] = json!(vec!["."; 9]);
            call.put(call.position(), call.arguments[2].clone())
        },
        fails: &["changes no other square"],
    },
    Sample {
        role: "after-move", keys: "call = 'f(board, position, mark)'",
        right: |call| after(call, is_free(call)),
        wrong: |call| after(call, true),
        fails: &["refuses a taken square"],
    },
    Sample {
        role: "has-won", keys: "call = 'f(board, mark)'",
        right: |call| json!(call.has_line(call.arguments[1].as_str().unwrap())),
        wrong: |call| json!(winner(call) < 2),
        fails: &["is false for the other mark"],
    },
    Sample {
        role: "is-full", keys: "call = 'f(board)'",
        right: |call| json!(call.free().is_empty()),
        wrong: |call| json!(call.free().len() != 1),
        fails: &["is right in every position"],
    },
    Sample {
        role: "is-over", keys: "call = 'f(board)'",
        right: |call| json!(winner(call) < 2 || call.free().is_empty()),
        wrong: |call| json!(winner(call) < 2),
        fails: &["is true for a tie"],
    },
    Sample {
        role: "winner", keys: "call = 'f(board)'\nreturns = { x = 0, o = 1, none = 2, tie = 3 }",
        right: |call| json!(if winner(call) == 2 && call.free().is_empty() { 3 } else { winner(call) }),
        wrong: |call| json!(winner(call)),
        fails: &["gives 3 for a tie"],
    },
    Sample {
        role: "ask-move", keys: "call = 'f(board)'",
        right: |call| { let at = call.read_one_of(&call.free()); call.put(at, "X") },
        wrong: |call| { let at = call.read_one_of(&EVERY_SQUARE); call.put(at, "X") },
        fails: &["asks again when the square is taken", "asks again as often as needed"],
    },
    Sample {
        role: "ask-square", keys: "call = 'f(board)'",
        right: |call| json!(call.read_one_of(&call.free())),
        wrong: |call| json!(call.read_one_of(&[call.free(), vec![9]].concat())),
        fails: &["asks again when the number is not from 0 to 8", "asks again as often as needed"],
    },
    Sample {
        role: "ask-mark", keys: "call = 'f()'",
        right: |call| ask_mark(call, &["X", "O"]),
        wrong: |call| ask_mark(call, &["X", "O", ""]),
        fails: &["asks again until it gets X or O"],
    },
    Sample {
        role: "ask-again", keys: "call = 'f()'",
        right: |call| json!(call.read().is_some_and(|line| line == "yes")),
        wrong: |call| json!(call.read().is_some()),
        fails: &["is true for yes and false for no"],
    },
    Sample {
        role: "coin", keys: "call = 'f()'",
        right: |_| json!(rand::random::<bool>()),
        wrong: |_| json!(rand::random_range(0..3)),
        fails: &["gives one of two answers at random"],
    },
    Sample {
        role: "random-move", keys: "call = 'f(board)'",
        right: |call| json!(any_free(call)),
        wrong: |call| json!(any_free(call) + 1),
        fails: &["counts from 0"],
    },
    Sample {
        role: "best-move", keys: "call = 'f(board, mark)'",
        right: |call| json!(call.best_square()),
        wrong: |call| json!(if call.free().contains(&4) { 4 } else { call.best_square() }),
        fails: &["gives a best move"],
    },
    Sample {
        role: "examples",
        keys: "call = 'f'\ncases = [{ arguments = [2], returns = 4 }, { arguments = [3], returns = 6 }]",
        right: |call| json!(call.arguments[0].as_i64().unwrap() * 2),
        wrong: |call| json!(call.arguments[0].as_i64().unwrap() + 2),
        fails: &["gives 6 for (3)"],
    },
];

fn failed_checks(sample: &Sample, body: Body) -> (Vec<String>, f64) {
    let part = format!("[[part]]\nrole = '{}'\n{}", sample.role, sample.keys);
    let scorecard = mark(&part, &[body], "", "");
    let failed = scorecard.parts[0].checks.iter().filter(|check| check.failure.is_some());
    (failed.map(|check| check.sentence.clone()).collect(), scorecard.score().as_number())
}

#[test]
fn a_right_function_gets_full_marks_in_every_role() {
    assert!(SAMPLES.iter().map(|sample| sample.role).eq(ALL.iter().map(|role| role.name)));
    for sample in &SAMPLES {
        assert_eq!(failed_checks(sample, sample.right), (Vec::new(), 100.0), "{}", sample.role);
    }
}

#[test]
fn doing_nothing_earns_nothing_in_any_role() {
    for sample in &SAMPLES {
        assert_eq!(failed_checks(sample, |_| Value::Null).1, 0.0, "{}", sample.role);
    }
}

#[test]
fn a_small_mistake_fails_only_its_own_checks() {
    for sample in &SAMPLES {
        assert_eq!(failed_checks(sample, sample.wrong).0, sample.fails, "{}", sample.role);
    }
}

#[test]
fn a_search_that_cannot_be_beaten_gets_about_half_and_one_that_does_not_search_next_to_nothing() {
    let sample = SAMPLES.iter().find(|sample| sample.role == "best-move").unwrap();
    assert_eq!(failed_checks(sample, sample.wrong).1, 46.43);
    assert_eq!(failed_checks(sample, |call| json!(call.free()[0])).1, 3.57);
    assert_eq!(failed_checks(sample, |call| json!(call.best_square() + 1)).0, ["counts from 0"]);
}

#[test]
fn each_case_of_examples_has_an_equal_share_but_always_saying_no_earns_nothing() {
    let part = "[[part]]\nrole = 'examples'\ncall = 'is_odd'\ncases = [
        { arguments = [1], returns = true }, { arguments = [2], returns = false },
        { arguments = [4], returns = false }, { arguments = [5], returns = true }]";
    let score = |body: Body| mark(part, &[body], "", "").score().as_number();
    assert_eq!(score(|call| json!(call.arguments[0] == 1)), 75.0);
    assert_eq!(score(|_| json!(false)), 0.0);
}

#[test]
fn a_number_is_compared_to_as_many_digits_as_its_type_has() {
    let part = "[[part]]\nrole = 'examples'\ncall = 'third'\ncases = [{ arguments = [], returns = 0.333333333333 }]";
    let is_right = |body: Body| mark(part, &[body], "", "").is_full();
    assert!(is_right(|_| json!({ "float": 0.33333334 })) && is_right(|_| json!(1.0 / 3.0)));
    assert!(!is_right(|_| json!({ "float": 0.3333 })) && !is_right(|_| json!(0.33333334)));
}
