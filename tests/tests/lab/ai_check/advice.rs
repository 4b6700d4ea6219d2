//! What `ttt check` tells a beginner about each kind of mistake.

use ttt_tests::*;

const FIRST_EMPTY: &str = "for (int i = 0; i < 9; i++) if (b[i / 3][i % 3] == ' ')";

#[track_caller]
fn assert_says(file: &str, flags: &str, source: &str, all: &[&str]) -> String {
    let home = Home::default();
    home.write(file, source);
    let (_, out, errors) = home.run(&format!("ttt check {flags} {file}"), "");
    let report = out + &errors;
    all.iter().for_each(|words| assert!(report.contains(words), "{words}: {report}"));
    report
}

#[test]
#[ignore = "needs Java"]
fn each_common_shape_of_a_java_method_is_graded() {
    for method in [
        format!("void moveai(char[][] b) {{ {FIRST_EMPTY} {{ b[i / 3][i % 3] = 'O'; return; }} }}"),
        format!(
            "static int[] moveAI(char[][] b) {{ {FIRST_EMPTY} return new int[] {{i / 3, i % 3}}; return null; }}"
        ),
    ] {
        assert_says("A.java", "", &format!("class A {{ {method} }}"), &["Verdict: legal"]);
    }
}

#[test]
#[ignore = "needs Java"]
fn each_mistake_in_java_gets_its_true_cause() {
    let play = format!("{FIRST_EMPTY} {{ b[i / 3][i % 3] = 'O'; return; }}");
    let class = |body: &str| {
        format!(
            "class A {{ static int[] seen = new int[5]; static int turn; static void moveAI(char[][] b) throws Exception {{ {body} }} }}"
        )
    };
    let near_miss = "class A { static void moveAI(int[][] b) {} }";
    assert_says("A.java", "", near_miss, &["moveAI(int[][])", "--adapter"]);
    assert_says("A.java", "", &class(&format!("seen[turn++] = 1; {play}")), &["keep state"]);
    let dashes = class("while (b[0][0] != '-') Thread.sleep(9);");
    let report = assert_says("A.java", "--timeout 500ms", &dashes, &["' '", "looks for '-'"]);
    assert!(!report.contains("flush") && !report.contains("move \""), "{report}");
}

#[test]
#[ignore = "needs Java"]
fn java_finds_the_classpath_and_an_accented_folder_in_any_locale() {
    let home = Home::default();
    home.write("library/Free.java", format!("public class Free {{ public static int of(char[][] b) {{ {FIRST_EMPTY} return i; return 0; }} }}"));
    home.output("javac -d classes library/Free.java");
    home.write(
        "Zoë/A.java",
        "class A { static void moveAI(char[][] b) { int i = Free.of(b); b[i / 3][i % 3] = 'O'; } }",
    );
    home.write("Zoë/Unfinished.java", "class Unfinished {");
    let report = home.output("env LANG=C CLASSPATH=classes ttt check Zoë/A.java");
    assert!(report.starts_with("Verdict: legal"), "{report}");
}

const FREE: &str =
    "def free(b): return [(r, c) for r in range(3) for c in range(3) if b[r][c] is None]\n";

#[test]
#[ignore = "needs Python"]
fn each_mistake_in_python_gets_its_true_cause() {
    let lines = |start: &str, answer: &str| {
        format!(
            "import sys, time\n{start}\nfor line in sys.stdin:\n    print('move', *divmod(line.index('.'), 3))\n    {answer}"
        )
    };
    let cases: [(&str, String, &[&str]); 7] = [
        (
            "",
            "def minimax(board, depth, high): pass".into(),
            &["minimax(board, depth, high)", "--adapter"],
        ),
        (
            "",
            "def turn(board): pass\nwhile True: input('Square? ')".into(),
            &["no function minimax(board)"],
        ),
        ("", "raise KeyError('oops')".into(), &["KeyError", "after 12 of 4520"]),
        (
            "",
            format!(
                "{FREE}def minimax(b): return free(b)[0]\nwhile True:\n    try: input()\n    except Exception: pass"
            ),
            &["Verdict: legal"],
        ),
        (
            "",
            format!(
                "{FREE}def minimax(b): return (0, 0) if len(free(b)) == 9 else free(b)[0] if b[0][0] or len(free(b)) == 8 else None"
            ),
            &["Verdict: broken", "No fault can arise in its own games"],
        ),
        ("", lines("", "print('move 0 0')"), &["Verdict: broken", "answered twice"]),
        ("--timeout 1s", lines("time.sleep(2)", ""), &["slow to start"]),
    ];
    for (flags, source, words) in cases {
        assert_says("ai.py", flags, &source, words);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_slow_program_gets_a_partial_report_at_its_budget_or_on_ctrl_c() {
    let home = Home::default();
    home.write("slow.py", format!("import time\n{FREE}def minimax(b):\n    if len(free(b)) < 8: open('busy', 'w'); time.sleep(0.1)\n    return free(b)[0]"));
    let mut check = home.start("ttt check --json slow.py");
    eventually("it had answered", || home.path().join("busy").exists());
    check.signal(Signal::INT);
    let interrupted = serde_json::from_str(&check.out.all()).unwrap();
    for grade in [interrupted, home.grade("--budget 5s slow.py")] {
        assert!(grade["complete"] == false && grade["verdict"] == "legal", "{grade}");
        assert!((1..4520).contains(&grade["positions"].as_u64().unwrap()));
    }
    assert_eq!(home.run("ttt check --budget 2s --require legal slow.py", "").0, 1);
}

#[test]
#[ignore = "needs Java and Python"]
fn the_example_adapters_work() {
    let home = Home::default();
    home.write("flat.py", "def best_move(cells, mark): return cells.index(' ')\ninput('Play? ')");
    home.write("dash.py", "def choose(rows, mark): return divmod(sum(rows, []).index('-'), 3)");
    home.write(
        "own/Game.java",
        format!(
            "package lab;\n{}",
            std::fs::read_to_string(project_file("docs/examples/adapters/Game.java")).unwrap()
        ),
    );
    for (example, arguments) in [
        ("adapters/flat_list.py", "--adapter flat_list.py flat.py"),
        ("adapters/other_marker.py", "--adapter other_marker.py dash.py"),
        ("adapters/PrivateField.java", "--adapter PrivateField.java own/Game.java"),
    ] {
        home.copy(&format!("docs/examples/{example}"));
        let grade = home.grade(arguments);
        assert!(grade["verdict"] == "legal" && grade["positions"] == 4520, "{example}: {grade}");
    }
}

#[test]
#[ignore = "needs Java"]
fn one_fault_of_a_random_ai_is_reported_once_and_alone() {
    let source =
        "class A { static void moveAI(char[][] b) { int i; do i = (int) (Math.random() * 9);
        while (b[i / 3][i % 3] == 'X'); b[i / 3][i % 3] = 'O'; } }";
    let report = assert_says("A.java", "", source, &["Verdict: broken", "no new mark"]);
    for misleading in ["keep state", "is required", "Missed wins:", "beats your program"] {
        assert!(!report.contains(misleading), "{misleading}: {report}");
    }
    let anywhere = "class A { static void moveAI(char[][] b) { b[1][1] = 'O'; } }";
    let report =
        assert_says("A.java", "--require legal", anywhere, &["taken square", "is required"]);
    assert!(!report.contains("no new mark"), "{report}");
}

#[test]
#[ignore = "needs Python"]
fn a_report_names_the_students_function_and_leaves_out_what_was_printed_before() {
    let home = Home::default();
    home.copy("docs/examples/adapters/other_marker.py");
    home.write("ai.py", "def choose(rows, mark): return 0, 0");
    let report = home.run("ttt check --adapter other_marker.py ai.py", "").1;
    assert!(report.contains("called choose") && !report.contains("minimax"), "{report}");

    let greets = format!("print('Welcome')\n{FREE}def minimax(b): return free(b)[-1]");
    let report = assert_says("ai.py", "--as second", &greets, &["Blunders"]);
    assert!(!report.contains("Welcome"), "{report}");

    let never_loads = "def minimax(b): pass\nwhile True: pass";
    let report =
        assert_says("ai.py", "--budget 3s", never_loads, &["still loading", "endless loop"]);
    assert!(!report.contains("positions asked"), "{report}");
}

#[test]
fn a_broken_python_is_not_called_missing_and_no_hidden_command_is_suggested() {
    let home = Home::default();
    home.write("ai.py", "def minimax(b): pass");
    home.write("bin/python3", "#!/bin/sh\necho 'libpython.so is damaged'; exit 127");
    home.output("chmod +x bin/python3");
    let line = format!("env PATH={}/bin ttt check ai.py", home.path().display());
    home.fails(&line, 1, "does not start; repair it. It says:\nlibpython.so is damaged");
    for mistake in ["grade-on", "grad", "confin"] {
        let errors = home.run(&format!("ttt {mistake}"), "").2;
        assert!(
            errors.contains("error")
                && !errors.contains("grade-one")
                && !errors.contains("confine"),
            "{errors}"
        );
    }
}

#[test]
fn a_bot_under_nohup_survives_a_hang_up() {
    let server = Server::start("");
    server.home.build_first_empty();
    let line = format!("nohup ttt bot {} --name ada --room owls -- ./first_empty", server.address);
    let mut bot = server.home.start(&line);
    bot.expect("Waiting for");
    bot.signal(Signal::HUP);
    assert!(server.join("--name bob --room owls").play_out().contains("It looks like"));
    assert_eq!(bot.status(), 0);
}

#[test]
fn a_bot_whose_output_is_not_read_plays_on_and_hears_ctrl_c() {
    let server = Server::start("");
    server.home.build_first_empty();
    server.home.output("mkfifo unread");
    let line = format!(
        "exec {} bot {} --vs ai --size 15 --games 9999 -- ./first_empty 1<>unread",
        binary("ttt").display(),
        server.address
    );
    server.home.write("run", line);
    let mut bot = server.home.start("sh run");
    eventually("it had played more than a pipe holds", || server.results().len() > 20);
    bot.signal(Signal::INT);
    assert_eq!(bot.status(), 0);
}
