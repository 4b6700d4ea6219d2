//! What a student reads.

use serde_json::Value;
use ttt_tests::*;

use super::fair_marks::{JAVA, PYTHON, changed, check, check_java};

#[test]
#[ignore = "needs Java and Python"]
fn with_one_fault_the_parts_and_the_next_step_fit_on_a_small_screen() {
    for (path, fault) in [
        (PYTHON, ("board[a] == board[b] == board[c] == mark", "board[a] == board[b] == board[c]")),
        (PYTHON, ("board[position] = marker", "board[position - 1] = marker")),
        (JAVA, ("row < 0 || ", "")),
        (JAVA, ("for (int row = 0;", "board = new char[3][3]; for (int row = 0;")),
    ] {
        let (assignment, file) = path.split_once('/').unwrap();
        let report = check(assignment, file, &changed(path, &[fault])).1;
        let blocks: Vec<&str> = report.rsplitn(3, "\n\n").take(2).collect();
        assert!(blocks[0].starts_with("Next: mend ") && blocks[1].contains(", done"), "{report}");
        let rows: usize = blocks
            .iter()
            .flat_map(|block| block.lines())
            .map(|line| line.chars().count().div_ceil(80))
            .sum();
        assert!(rows < 24, "{rows}: {report}");
        assert!(!report.contains("null"), "{report}");
    }
}

#[test]
#[ignore = "needs Java"]
fn a_heading_is_never_shown_as_both_expected_and_found() {
    let not_static = [("static void initBoard", "Plain(int size) {} void initBoard")];
    let report = check("java-lab", "Plain.java", &changed(JAVA, &not_static)).1;
    assert!(
        report.contains("Expected: static initBoard(char[][])\n  Found:    initBoard(char[][])"),
        "{report}"
    );
    let keys = "form = 'rows'\n[[part]]\nrole = 'coin'\ncall = 'toss()'";
    let report = check_java(keys, "class A { A(int size) {} int toss() { return 1; } }").1;
    assert!(report.contains("It must be static") && !report.contains("Expected"), "{report}");
}

#[test]
#[ignore = "needs Python"]
fn a_part_that_loses_points_is_not_told_that_it_costs_nothing() {
    let faults = [("== \" \"", "!= 'X'"), ("position < 1 or", "position == 0 or")];
    let report = check("python-lab --points player_choice=1", "a.py", &changed(PYTHON, &faults)).1;
    assert!(
        report.contains("also goes wrong because of your space_check")
            && !report.contains("costs nothing here"),
        "{report}"
    );
}

#[test]
fn results_with_no_score_are_still_what_gradescope_requires() {
    let home = Home::default();
    home.write("A.java", "class A {}");
    let printed = home.run("env PATH=/nowhere ttt check --assignment java-lab --json A.java", "").1;
    let script = std::fs::read_to_string(project_file("docs/gradescope/run_autograder")).unwrap();
    let when_killed = script.split("JSON").nth(1).unwrap().trim_start_matches('\'');
    for text in [&printed, when_killed] {
        let results: Value = serde_json::from_str(text).unwrap();
        assert!(
            results["score"].is_null()
                && results["tests"][0]["score"] == 0
                && results["tests"][0]["max_score"] == 0
        );
    }
}
