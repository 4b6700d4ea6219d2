//! Assignments that an instructor describes in a file: six made-up courses, and faulty files.

use std::collections::BTreeSet;

use ttt_tests::*;

/// A course's folder, its solution, and mistakes: text, what replaces it, and the part that fails.
type Course = (&'static str, &'static str, &'static [(&'static str, &'static str, &'static str)]);

#[rustfmt::skip]
const COURSES: [Course; 6] = [
    ("numbers", "Grid.java", &[
        (" || g[0][2] + g[1][1] + g[2][0] == 3 * p", "", "wins"),
        ("i < 9", "i < 8", "open"),
        ("        return squares;", "        squares.addAll(squares);\n        return squares;", "open"),
        ("value > most", "best == null", "best"),
        ("low <= n && n <= high", "n <= high + 1", "between"),
    ]),
    ("java-class", "Board.java", &[
        ("048 246", "048", "hasWon"),
        ("column) == '-'", "column) != 'X'", "isFree"),
        ("random() * 9", "random() * 8", "guess"),
        ("row < 0 || ", "", "ask"),
    ]),
    ("python-class", "game.py", &[
        ("at in range(9)", "at in range(8)", "moves"),
        ("list(self.cells)", "self.cells", "after"),
        ("% 2 else \"O\"\n\n    def moves", "> 8 else \"O\"\n\n    def moves", "turn"),
    ]),
    ("text", "line.py", &[
        ("board[position] == \".\"", "board[position] != \"x\"", "free"),
        (" != \".\" for", " for", "won"),
        ("random.choice(", "min(", "pick"),
        ("return \".\" * 9", "return \".\" * 8", "empty"),
    ]),
    ("from-one", "Lab.java", &[
        ("board[position - 1] = mark", "board[position - 1] = \"X\"", "put"),
        ("position >= 1 && ", "", "ask"),
    ]),
    ("column-first", "plot.py", &[
        ("grid[y - 1][x - 1] = mark", "grid[y - 1][x - 1] = 'X'", "plot"),
        ("line[:] = ", "line = ", "wipe"),
    ]),
];

fn mark(course: &str, file: &str, change: impl Fn(String) -> String) -> (i32, String, String) {
    let home = Home::default();
    let folder = project_file(&format!("tests/courses/{course}"));
    home.write(file, change(std::fs::read_to_string(format!("{folder}/{file}")).unwrap()));
    home.run(&format!("ttt check --json --assignment {folder}/assignment.toml {file}"), "")
}

fn marks_of(course: &str, file: &str, old: &str, new: &str) -> Marks {
    let change = |source: String| {
        assert!(source.contains(old), "{old}");
        source.replace(old, new)
    };
    let (status, out, errors) = mark(course, file, change);
    assert_eq!(status, 0, "{course}, {new}: {errors}");
    Marks(serde_json::from_str(&out).unwrap())
}

/// `TTT_RUNS=20` repeats it.
#[test]
#[ignore = "needs Java and Python"]
fn a_right_solution_of_each_course_gets_full_marks() {
    let runs = std::env::var("TTT_RUNS").map_or(1, |runs| runs.parse().unwrap());
    on_every_core(COURSES.repeat(runs), |(course, file, _)| {
        let marks = marks_of(course, file, "", "");
        assert!(marks.failed_parts().is_empty(), "{course}: {}", marks.text());
        assert!(marks.0["score"] == 100.0 || marks.0["score"] == 10.0);
    });
}

/// Only every third is tried, unless `TTT_MUTANTS` is `all`.
#[test]
#[ignore = "needs Java and Python"]
fn each_mistake_costs_its_own_part_only() {
    let mut cases = Vec::new();
    for (course, file, mistakes) in COURSES {
        cases.extend(mistakes.iter().map(|mistake| (course, file, mistake)));
    }
    let every = if std::env::var("TTT_MUTANTS").is_ok_and(|word| word == "all") { 1 } else { 3 };
    on_every_core(
        cases.into_iter().step_by(every).collect(),
        |(course, file, (old, new, part))| {
            let marks = marks_of(course, file, old, new);
            assert_eq!(
                marks.failed_parts(),
                BTreeSet::from([part.to_string()]),
                "{new}: {}",
                marks.text()
            );
        },
    );
}

#[test]
#[ignore = "needs Java and Python"]
fn a_report_shows_what_was_called_and_a_broken_class_gets_no_score() {
    let report = marks_of("java-class", "Board.java", "012 345", "345").text();
    assert!(report.contains("Made with: board = Board(); board.put(0, 0, 'X');"), "{report}");
    assert!(report.contains("Called: board.hasWon('X')"), "{report}");
    let report = marks_of(
        "column-first",
        "plot.py",
        "return grid[y - 1][x - 1]",
        "return grid[x - 1][y - 1]",
    );
    assert!(report.text().contains("The column comes first."), "{}", report.text());
    assert!(report.checks("failed").contains("blank: tells the row from the column"));

    for (old, new) in
        [("self.cells[position] = ", "_ = "), ("def cell", "def at"), ("[None] * 9", "1 / 0")]
    {
        let (status, out, errors) =
            mark("python-class", "game.py", |source| source.replace(old, new));
        assert!(
            status == 1
                && errors.contains("cannot be judged")
                && Marks(serde_json::from_str(&out).unwrap()).0["score"].is_null(),
            "{errors}"
        );
    }
}

#[test]
#[ignore = "needs Java"]
fn a_class_is_marked_and_updated_by_a_file_whose_part_is_called_score() {
    let home = Home::default();
    let folder = project_file("tests/courses/numbers");
    home.write(
        "class/ann/Grid.java",
        std::fs::read_to_string(format!("{folder}/Grid.java")).unwrap(),
    );
    home.write(
        "class/bo/Grid.java",
        "class Grid { static boolean filled(int[][] g) { return true; } }",
    );
    let flags = format!("class --assignment {folder} --points score=3,filled=1");
    for flags in [flags.clone(), flags + " --update"] {
        let rows = crate::class::submissions::grade(&home, &flags);
        let seen: Vec<_> =
            rows.iter().map(|row| ["score", "score()"].map(|key| row[key].as_str())).collect();
        assert_eq!(seen, [["4", "3"], ["0", "0"]]);
    }
}

#[test]
fn an_assignment_is_written_out_but_never_over_a_file() {
    let home = Home::default();
    for name in ["java-lab", "python-lab", "cs50"] {
        home.output(&format!("ttt assignment {name} --out {name}-copy"));
        let printed = home.output(&format!("ttt starter {name}-copy/assignment.toml --out work"));
        assert!(
            printed.contains(&format!("--assignment {name}-copy/assignment.toml work/")),
            "{printed}"
        );
    }
    home.fails("ttt assignment cs50 --out work", 1, "tictactoe.py is there already");
    assert!(!home.path().join("work/assignment.toml").exists());
}

#[test]
fn each_fault_in_a_file_gets_its_line_and_what_is_allowed() {
    let home = Home::default();
    home.output("ttt assignment java-lab");
    let right = home.output("cat assignment.toml");
    let with_points = right.replace("(board)\"", "(board)\"\npoints = 2");
    for (text, line, words) in [
        (right.replace("free =", "blank ="), 7, "expected one of `form`, `free`"),
        (right.replace("\"rows\"", "\"grid\""), 6, "expected one of `rows`, `list`"),
        (right.replace("\"clear\"", "\"reset\""), 12, "the roles are new-board, clear"),
        (right.replace("initBoard(board)", "initBoard(grid)"), 13, "use board, mark, row"),
        (
            right.replace("initBoard(board)", "initBoard()"),
            13,
            "needs the board, as in initBoard(board)",
        ),
        (right.replace("initBoard(board)", "initBoard(board, row)"), 13, "takes no square"),
        (right.replace("initBoard(board)", "exec(\\\"ls\\\"); x(board)"), 13, "not a word"),
        (right.replace("initBoard(board)", "board.init()"), 13, "only with form = \"object\""),
        (right.replace("\"rows\"", "\"text\""), 13, "text cannot be changed"),
        (right.replace("\"rows\"", "\"object\""), 5, "needs new and place"),
        (right.replace("\"clear\"", "\"winner\""), 12, "needs x, o, and tie or none"),
        (right.replace("initBoard(board)", "initBoard(mark board)"), 13, "a comma is missing"),
        (right.replace("TicTacToe.java", "Lost.java"), 3, "cannot read the starter Lost.java"),
        (right.replace("moveAI", "initboard"), 22, "two parts are called initboard"),
        (right.replace("o = \"O\"", "o = \"X\""), 7, "must all be different"),
        (right.replace("\"X\"", "“X”"), 8, "plain quotation marks"),
        (with_points.replacen("= 2", "= -1", 1), 14, "a positive number"),
        (with_points.replace("= 2", "= 0"), 11, "every part has 0 points"),
        (
            right.replace("\n\n[board]", "\ngiven = ['Lost.java']\n[board]"),
            4,
            "cannot read the given file",
        ),
        (right.replace("\n\n[board]", "\ngiven = ['../A.java']\n[board]"), 4, "beside this one"),
        (right.replace("\n\n[board]", "\ngiven = ['a.py']\n[board]"), 4, "one of .java, .txt"),
        (right.replace("\n\n[board]", "\ngiven = ['TicTacToe.java']\n[board]"), 4, "named twice"),
        (with_points.replacen("= 2", "= nan", 1), 14, "a positive number"),
        (with_points.replacen("points = 2", "", 1), 11, "give them for all"),
    ] {
        home.write("bad.toml", text);
        let (status, _, errors) = home.run("ttt grade . --out marks --assignment bad.toml", "");
        let place = format!("in bad.toml, line {line}: ");
        assert!(
            status == 2 && errors.contains(&place) && errors.contains(words),
            "{words}: {errors}"
        );
    }
    let by_notepad = format!("\u{feff}{}", right.replace('\n', "\r\n"));
    let in_utf_16: Vec<u8> = by_notepad.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (folder, bytes) in [("a", by_notepad.into_bytes()), ("b", in_utf_16)] {
        home.write("saved.toml", bytes);
        home.output(&format!("ttt starter saved.toml --out {folder}"));
    }
}
