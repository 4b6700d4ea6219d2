//! A report leads to one next step.

use serde_json::{Value, json};

use super::closures::{Body, mark};
use crate::assignment::report;

const PARTS: &str = "
    [[part]]\nrole = 'is-full'\ncall = 'full(board)'\npoints = 2
    [[part]]\nrole = 'has-won'\ncall = 'won(board, mark)'\npoints = 3
    [[part]]\nrole = 'whose-turn'\ncall = 'turn(board)'\npoints = 0";
const STARTER: &str = "def full(board):\n    pass\ndef won(board, mark):\n    return line()\n\
                       def line():\n    pass\ndef turn(board):\n    return 'X'";

const IDLE: Body = |_| Value::Null;
const FULL: Body = |call| json!(call.free().is_empty());
const WON: Body = |call| json!(call.has_line(call.arguments[1].as_str().unwrap()));

fn report_of(bodies: [Body; 3], own_text: &str) -> String {
    report::write(&mark(PARTS, &bodies, STARTER, own_text))
}

#[test]
fn an_untouched_starter_has_a_line_for_each_part_and_names_the_first() {
    let with_comments = STARTER.replace("    pass", "    '''To do.'''\n    pass  # later");
    assert_eq!(
        report_of([IDLE; 3], &with_comments),
        "full: 0 of 2, not written yet\n\
         won: 0 of 3, not written yet\n\
         turn: 0 of 0, not written yet (not counted)\n\n\
         Next: write full, so that it notices one free square.\n\
         Score: 0 of 5"
    );
}

#[test]
fn a_function_is_written_once_it_or_its_helper_has_changed() {
    let changed =
        STARTER.replace("line():\n    pass", "line():\n    return 1").replace("'X'", "'O'");
    let report = report_of([IDLE; 3], &changed);
    for line in [
        "full: 0 of 2, not written yet",
        "won: 0 of 3, fails 5 of 5 checks",
        "turn: 0 of 0, fails its check",
    ] {
        assert!(report.contains(line), "{report}");
    }
}

#[test]
fn checks_that_fail_in_one_way_are_shown_once_and_the_first_fault_stands_last() {
    let report = report_of([FULL, IDLE, |_| json!("X")], "");
    assert_eq!(report.matches("It returned null.").count(), 1, "{report}");
    assert!(report.contains("  failed  every check, in the same way\n"), "{report}");
    let (_, end) = report.split_once("full: 2 of 2, done\n").unwrap();
    let (_, next) = end.split_once("Next: mend won, so that it finds each row.\n").unwrap();
    assert!(next.contains("Called: won(") && next.ends_with("\nScore: 2 of 5"), "{report}");
}

#[test]
fn a_part_with_no_points_is_checked_and_reported_but_not_counted() {
    let scorecard = mark(PARTS, &[FULL, WON, |_| json!("X")], STARTER, "");
    let report = report::write(&scorecard);
    assert!(scorecard.is_full() && report.ends_with("Score: 5 of 5"), "{report}");
    assert!(report.contains("\nNext: mend turn, "), "{report}");
}
