//! The rules that keep a mark fair, each with a kind of file that students hand in.

use serde_json::json;
use ttt_tests::*;

const PYTHON: &str = "python-lab/plain.py";
const JAVA: &str = "java-lab/Plain.java";

fn changed(path: &str, changes: &[(&str, &str)]) -> String {
    let mut source = solution(path);
    for (old, new) in changes {
        assert!(source.contains(old), "{old}");
        source = source.replace(old, new);
    }
    source
}

/// Returns the exit status, and all that is printed.
fn check(flags: &str, file: &str, source: &str) -> (i32, String) {
    let home = Home::default();
    home.write(file, source);
    let (status, out, errors) = home.run(&format!("ttt check --assignment {flags} {file}"), "");
    (status, out + &errors)
}

fn score(flags: &str, file: &str, source: &str) -> f64 {
    let report = check(flags, file, source).1;
    let line = report.split("Score: ").nth(1).unwrap_or_else(|| panic!("{report}"));
    line.split(' ').next().unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs Java and Python"]
fn a_file_is_marked_on_the_board_of_its_own_game() {
    let game = |board: &str| {
        format!(
            "\ndef main():\n    {board}\n    while not full_board_check(b):\n        place_marker(b, 'X', player_choice(b))\n"
        )
    };
    let looks_at_all_ten =
        changed(PYTHON, &[("    for position in range(1, 10):", "    for position in range(10):")]);
    assert_eq!(Marks::of(PYTHON, &looks_at_all_ten).0["score"], 100.0);
    let never_ends = Marks::of(PYTHON, &(looks_at_all_ten.clone() + &game("b = [' '] * 10")));
    assert_eq!(Vec::from_iter(never_ends.failed_parts()), ["full_board_check"]);
    assert!(never_ends.text().contains("unused first item"));
    let ends = looks_at_all_ten + &game("b = [' '] * 10\n    b[0] = '#'");
    let dots = changed(PYTHON, &[("== \" \"", "== '.'")])
        + &game("a = list('0123456789')\n    b = list('.' * 10)")
            .replace("        place", "        display_board(a)\n        place");
    for source in [ends, dots] {
        assert_eq!(Marks::of(PYTHON, &source).0["score"], 100.0);
    }
    let main =
        "public static void main(String[] a) { initBoard(new char[3][3]); } static Scanner in";
    let dashes = Marks::of(JAVA, &changed(JAVA, &[("' '", "'-'"), ("static Scanner in", main)]));
    assert!(
        dashes.0["score"] == 100.0 && dashes.text().contains("usual shape"),
        "{}",
        dashes.text()
    );
}

#[test]
#[ignore = "needs Java"]
fn a_smaller_mistake_scores_more() {
    let of = |part: &str, changes: &[(&str, &str)]| {
        score(&format!("java-lab --points {part}=1"), "Plain.java", &changed(JAVA, changes))
    };
    let from_one = Marks::of(JAVA, &changed(JAVA, &[("in.nextInt()", "in.nextInt() - 1")]));
    assert_eq!(Vec::from_iter(from_one.checks("failed")), ["moveHuman: counts from 0"]);
    let validates_nothing = [
        ("row < 0 || row > 2 || column < 0 || column > 2", "false"),
        ("if (board[row][column] != ' ')", "if (false)"),
    ];
    assert!(
        of("moveHuman", &[("in.nextInt()", "in.nextInt() - 1")])
            > of("moveHuman", &validates_nothing)
    );
    let not_random = ("int row;\n", "int row; Random random = new Random(7);");
    assert!(of("moveAI", &[("nextInt(3)", "nextInt(2)")]) > of("moveAI", &[not_random]));
}

#[test]
#[ignore = "needs Python"]
fn a_stand_in_lends_nothing_and_only_a_fault_that_mattered_is_blamed() {
    let no_range =
        [("position < 1 or position > 9 or", "position == 0 or"), ("== \" \"", "!= 'X'")];
    let marks = Marks::of(PYTHON, &changed(PYTHON, &no_range));
    assert!(
        marks
            .checks("failed")
            .contains("player_choice: asks again when the number is not from 1 to 9")
    );
    assert!(marks.checks("passed").contains("player_choice: asks again when the square is taken"));

    let two_faults = [("i < 0 or j < 0 or ", ""), ("line[0] != EMPTY and ", "")];
    let source = changed("cs50/plain.py", &two_faults);
    let report = check("cs50 --points minimax=1", "a.py", &source).1;
    assert!(
        report.contains("because of your winner. ") && report.contains("Score: 1 of 1"),
        "{report}"
    );
}

#[test]
#[ignore = "needs Python"]
fn time_buys_no_points() {
    let with = |seconds: &str, answer: &str| {
        solution("cs50/plain.py")
            + &format!(
                "\nimport time\nright = minimax\ndef minimax(board):\n    if terminal(board): return None\n    \
                        end = time.process_time() + {seconds}\n    while time.process_time() < end: pass\n    return {answer}\n"
            )
    };
    let flags = "cs50 --points minimax=1 --budget";
    assert_eq!(score(&format!("{flags} 3m"), "a.py", &with("0.2", "min(actions(board))")), 0.1);
    let (status, report) = check(&format!("{flags} 8s"), "a.py", &with("1", "right(board)"));
    assert!(status == 1 && report.contains("no score") && !report.contains("Score:"), "{report}");
    let never_ends = "def display_board(board):\n    while True: pass";
    assert!(check("python-lab --budget 1s", "a.py", never_ends).1.contains("--budget ran out"));
}

#[test]
#[ignore = "needs Java and Python"]
fn the_machines_faults_are_not_the_students() {
    let lacks = changed(PYTHON, &[("import random", "from no_such_module import random")]);
    let console =
        changed(JAVA, &[("in.nextInt()", "Integer.parseInt(System.console().readLine())")]);
    for (assignment, file, source, words) in [
        ("python-lab", "a.py", lacks, "No module named 'no_such_module'"),
        ("java-lab", "A.java", console, "System.console()"),
    ] {
        let report = check(assignment, file, &source).1;
        assert!(report.contains(words) && !report.contains("Score:"), "{report}");
    }
    assert!(check("cs50", "a.py", "def f(:").1.contains("does not compile with Python 3."));
    assert!(check("java-lab", "A.java", "class A {").1.contains("does not compile with Java "));
}

#[test]
#[ignore = "needs Java and Python"]
fn a_thread_that_pauses_and_a_field_that_main_sets_cost_nothing() {
    let nags = "\nimport threading, time\ndef nag():\n    while True: time.sleep(60); print('Your move!')\n\
                threading.Thread(target=nag, daemon=True).start()";
    assert_eq!(
        score("python-lab --points display_board=1", "a.py", &(solution(PYTHON) + nags)),
        1.0
    );
    let in_main = [
        (
            "static Random random = new Random();",
            "Random random; void main() { random = new Random(); }",
        ),
        ("static void moveAI", "void moveAI"),
    ];
    assert_eq!(score("java-lab --points moveAI=1", "A.java", &changed(JAVA, &in_main)), 1.0);
}

#[test]
#[ignore = "needs Python"]
fn a_notebook_means_what_it_means_in_ipython() {
    let notebook = |cells: &[&str]| {
        let cells: Vec<_> =
            cells.iter().map(|code| json!({"cell_type": "code", "source": code})).collect();
        json!({ "cells": cells }).to_string()
    };
    let right = notebook(&[
        "def display_board(b):\n    for i in 7, 4, 1: display(''.join(b[i:i + 3]))\nprint?\nfiles = !ls",
        "%%time\ndef replay(): return input() == 'y'",
        "\n  def place_marker(b, m, i):\n    b[i] = m",
        "%%writefile old.py\ndef replay(): pass",
    ]);
    assert_eq!(
        score("python-lab --points display_board=1,replay=1,place_marker=1", "a.ipynb", &right),
        3.0
    );
    let report = check(
        "python-lab --points replay=1",
        "a.ipynb",
        &notebook(&["def replay():\n    print 1"]),
    )
    .1;
    assert!(
        report.contains("does not parse") && !report.contains("outside every class"),
        "{report}"
    );
}

#[test]
#[ignore = "needs Java and Python"]
fn a_hint_never_rests_on_the_rest_of_the_file() {
    let elsewhere =
        "class A { static boolean starts() { return new java.util.Random().nextInt(2) > 0; }
        static void printBoard(char[][] b) {} static void drawBoard(char[][] b) {}
        static void moveAI(char[][] b) { while (true); } }";
    let report = check("java-lab --points initBoard=1,moveAI=1", "A.java", elsewhere).1;
    assert!(
        report.contains("no such function")
            && !report.contains("nextInt")
            && !report.contains("Found"),
        "{report}"
    );
    let gives_up = "def player_choice(board):\n    input()";
    assert!(
        !check("python-lab --points player_choice=1", "a.py", gives_up).1.contains("calls itself")
    );
}
