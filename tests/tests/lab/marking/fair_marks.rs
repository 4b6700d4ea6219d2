//! The rules that keep a mark fair, each with a kind of file that students hand in.

use serde_json::json;
use ttt_tests::*;

pub(super) const PYTHON: &str = "python-lab/plain.py";
pub(super) const JAVA: &str = "java-lab/Plain.java";

pub(super) fn changed(path: &str, changes: &[(&str, &str)]) -> String {
    let mut source = solution(path);
    for (old, new) in changes {
        assert!(source.contains(old), "{old}");
        source = source.replace(old, new);
    }
    source
}

/// Returns the exit status, and all that is printed.
pub(super) fn check(flags: &str, file: &str, source: &str) -> (i32, String) {
    let home = Home::default();
    home.write(file, source);
    let (status, out, errors) = home.run(&format!("ttt check --assignment {flags} {file}"), "");
    (status, out + &errors)
}

pub(super) fn score(flags: &str, file: &str, source: &str) -> f64 {
    let report = check(flags, file, source).1;
    let line = report.split("Score: ").nth(1).unwrap_or_else(|| panic!("{report}"));
    line.split(' ').next().unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs Java and Python"]
fn a_file_is_marked_on_the_board_of_its_own_game() {
    let looks_at_all_ten =
        changed(PYTHON, &[("    for position in range(1, 10):", "    for position in range(10):")]);
    assert_eq!(Marks::of(PYTHON, &looks_at_all_ten).0["score"], 100.0);
    let never_ends = Marks::of(PYTHON, &(looks_at_all_ten.clone() + &game_on("[' '] * 10")));
    assert_eq!(Vec::from_iter(never_ends.failed_parts()), ["full_board_check"]);
    assert!(never_ends.text().contains("unused first item"));
    let ends = looks_at_all_ten + &game_on("[' '] * 10\n    b[0] = '#'");
    let dots = changed(PYTHON, &[("== \" \"", "== '.'")])
        + &game_on("list('.' * 10)\n    a = list('0123456789')")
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
        "def display_board(b):\n    for i in 7, 4, 1: display('|'.join(b[i:i + 3]))\nprint?\nfiles = !ls",
        "%%time\ndef replay(): return input() == 'y'",
        "\n  def place_marker(b, m, i):\n    b[i] = m",
        "%%writefile old.py\ndef replay(): pass",
        "%time FREE = ' '\nBLANK = %time FREE",
        "    # Step 6\ndef space_check(b, i):\n    return b[i] == BLANK",
        ">>> def full_board_check(b):\n...     return ' ' not in b[1:]",
        "In [3]: def choose_first():\n   ...:     return random.random() < 0.5",
        "%%time\n    import random\n    import asyncio",
        "first, last = !ls\n!pip install \\\n  this and that\nmarks = await asyncio.sleep(0, 'XO')",
        "def player_input():\n    while (m := input()) not in list(marks): pass\n    return m, marks.replace(m, '')",
    ]);
    let points = "display_board=1,replay=1,place_marker=1,space_check=1,full_board_check=1,choose_first=1,player_input=1";
    let (status, report) = check(&format!("python-lab --points {points}"), "a.ipynb", &right);
    assert_eq!(status, 0, "{report}");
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

/// A game of the student's own, on this empty board.
fn game_on(board: &str) -> String {
    format!(
        "\ndef main():\n    b = {board}\n    while not full_board_check(b):\n        place_marker(b, 'X', player_choice(b))\n"
    )
}

#[test]
#[ignore = "needs Python"]
fn a_stand_in_takes_named_arguments_by_their_names() {
    let by_name = (
        "space_check(board, position):\n        position =",
        "space_check(position=position, board=board):\n        position =",
    );
    for helper in [("== \" \"", "!= ' '"), ("def space_check", "def unrelated")] {
        assert_eq!(
            score(
                "python-lab --points player_choice=1",
                "a.py",
                &changed(PYTHON, &[by_name, helper])
            ),
            1.0
        );
    }
}

#[test]
#[ignore = "needs Python"]
fn counting_from_zero_costs_the_same_on_a_list_of_ten_as_on_one_of_nine() {
    let from_zero = solution("python-lab/plain.py")
        + "\ndef shifted(f): return lambda board, *rest: f(['#'] + board[:9], *rest)\n\
           display_board, win_check = shifted(display_board), shifted(win_check)\n\
           def full_board_check(board): return ' ' not in board[:9]\n\
           def player_choice(board):\n    \
               while (i := int(input())) not in range(9) or board[i] != ' ': pass\n    return i\n";
    for board in ["[' '] * 9", "[' '] * 10"] {
        let failed = Marks::of(PYTHON, &(from_zero.clone() + &game_on(board))).checks("failed");
        let expected = ["place_marker", "player_choice", "space_check"]
            .map(|part| format!("{part}: counts from 1"));
        assert_eq!(Vec::from_iter(failed), expected, "{board}");
    }
}

#[test]
#[ignore = "needs Python"]
fn one_fault_neither_hides_nor_invents_another_at_the_unused_item() {
    let all_ten = ("    for position in range(1, 10):", "    for position in range(10):");
    for (test, expected) in
        [("== ' '", 0.0), ("== ''", 0.0), ("== ' ' if position else False", 1.0)]
    {
        let source = changed(PYTHON, &[all_ten, ("== \" \"", test)]) + &game_on("[' '] * 10");
        assert_eq!(
            score("python-lab --points full_board_check=1", "a.py", &source),
            expected,
            "{test}"
        );
    }
    let tests_the_range =
        ("board[position] == \" \"", "0 < position < 10 and board[position] == ''");
    let source = changed(PYTHON, &[all_ten, tests_the_range]) + &game_on("[' '] * 10");
    assert_eq!(score("python-lab --points full_board_check=1", "a.py", &source), 1.0);
}

#[test]
#[ignore = "needs Python"]
fn a_search_that_cannot_be_beaten_gets_half() {
    let centre_first = (
        "        return None\n    ",
        "        return None\n    if board[1][1] == EMPTY:\n        return 1, 1\n    ",
    );
    let source = solution("cs50/plain.py");
    let (start, search) = source.split_once("def minimax").unwrap();
    assert!(search.contains(centre_first.0));
    let source =
        format!("{start}def minimax{}", search.replacen(centre_first.0, centre_first.1, 1));
    assert_eq!(score("cs50 --points minimax=1", "a.py", &source), 0.5);
}

/// Marks `A.java` by an assignment with this board and these parts.
pub(super) fn check_java(keys: &str, source: &str) -> (i32, String) {
    let home = Home::default();
    home.write(
        "course/assignment.toml",
        format!("name = 'A'\nstarter = 'A.java'\n[board]\nfree = ' '\nx = 'X'\no = 'O'\n{keys}"),
    );
    home.write("course/A.java", "class A {}");
    home.write("A.java", source);
    let (status, out, errors) = home.run("ttt check --assignment course A.java", "");
    (status, out + &errors)
}

#[test]
#[ignore = "needs Java"]
fn an_ai_that_counts_from_one_loses_one_check_and_a_float_has_fewer_digits() {
    let keys = "form = 'rows'\n[[part]]\nrole = 'random-move'\ncall = 'pick(board)'\n\
                [[part]]\nrole = 'examples'\ncall = 'share'\ncases = [{ arguments = [1, 3], returns = 0.3333333333333333 }]";
    let source = "class A { static float share(int a, int b) { return (float) a / b; }
        static int[] pick(char[][] b) {
            int row = (int) (Math.random() * 3), column = (int) (Math.random() * 3);
            return b[row][column] == ' ' ? new int[] {row + 1, column + 1} : pick(b); } }";
    let report = check_java(keys, source).1;
    for words in [
        "pick: 45 of 50, fails 1 of 6",
        "share: 50 of 50",
        "It counts from 1. Rows and columns must count from 0",
    ] {
        assert!(report.contains(words), "{report}");
    }
}

#[test]
#[ignore = "needs Java"]
fn without_a_get_a_place_that_may_do_nothing_gives_no_score() {
    let keys = "form = 'object'\nnew = 'A()'\nplace = 'board.put(position, mark)'\n\
                [[part]]\nrole = 'is-free'\ncall = 'board.isFree(position)'\n\
                [[part]]\nrole = 'is-full'\ncall = 'board.isFull()'";
    let right = "class A { char[] c = new char[9]; int moves;
        void put(int i, char m) { moves++; boolean b = (c[i] = m) > 0; }
        boolean isFree(int i) { return c[i] == 0; } boolean isFull() { return moves == 9; } }";
    assert_eq!(check_java(keys, right).0, 0);
    let report = check_java(keys, &right.replace("(c[i] = m) > 0", "c[i] == m")).1;
    assert!(report.contains("mend put first") && !report.contains("Score:"), "{report}");
    assert!(check_java(keys, &right.replace("== 9", "== 8")).1.contains("Score: 50 of 100"));
}

#[test]
#[ignore = "needs Python"]
fn a_false_of_numpys_is_false() {
    let like_numpys = "class Truth:
    dtype, ndim = 'bool', 0
    def __init__(self, value): self.value = value
    def __bool__(self): return self.value
def full_board_check(board): return Truth(' ' not in board[1:])";
    let (status, report) = check("python-lab --points full_board_check=1", "a.py", like_numpys);
    assert_eq!(status, 0, "{report}");
}
