//! Marking an assignment: the starters, right solutions, bad input, a class and Gradescope.

use serde_json::Value;
use ttt_tests::*;

use crate::class::submissions::grade;

#[test]
#[ignore = "needs Java and Python"]
fn each_starter_scores_nothing_under_the_command_that_it_prints() {
    let home = Home::default();
    for assignment in ["java-lab", "python-lab", "cs50"] {
        let printed = home.output(&format!("ttt starter {assignment} --out week"));
        let command = printed.lines().last().unwrap();
        let (status, report, _) = home.run(command, "");
        assert!(status == 1 && report.ends_with("Score: 0 of 100\n"), "{report}");
        let (parts, next) = report.split_once("\n\nNext: write ").expect(&report);
        assert!(parts.lines().all(|line| line.ends_with(", not written yet")), "{report}");
        assert!(next.starts_with(parts.split(':').next().unwrap()), "{report}");
    }
    let tip = "ttt check --assignment java-lab week/TicTacToe.java";
    assert!(home.run("ttt check week/TicTacToe.java", "").1.contains(tip));
    assert!(home.run("ttt check week/tictactoe.py", "").1.contains("--assignment cs50"));
}

#[test]
fn a_starter_never_replaces_a_file_and_bad_flags_list_what_is_allowed() {
    let home = Home::default();
    home.write("tictactoe.py", "my work");
    home.fails("ttt starter cs50", 1, "is there already");
    assert_eq!(home.output("cat tictactoe.py"), "my work");
    for command in ["starter cs51", "check a.py --assignment x", "grade . --out o --assignment x"] {
        home.fails(&format!("ttt {command}"), 2, "java-lab, python-lab, cs50");
    }
    for points in ["0", "-5", "ten", "moves=3"] {
        let line = format!("ttt check --assignment cs50 --points {points} tictactoe.py");
        home.fails(&line, 2, "player, actions, result, winner, terminal, utility, minimax");
    }
}

#[test]
fn a_file_that_cannot_be_run_scores_nothing_but_a_missing_tool_gives_no_score() {
    let home = Home::default();
    for (file, source, cause) in [
        ("A.java", "class A {}", "is in Java, but cs50 is in Python"),
        ("a.py", " \n", "a.py is empty"),
        ("a.ipynb", "{\"cells\": [", "a.ipynb is damaged"),
        ("a.pdf", "%PDF", "is not a .java, .py or .ipynb file"),
    ] {
        home.write(file, source);
        let (status, report, _) = home.run(&format!("ttt check --assignment cs50 {file}"), "");
        assert!(
            status == 1 && report.contains(cause) && report.contains("Score: 0 of"),
            "{report}"
        );
    }
    let (status, out, errors) =
        home.run("env PATH=/nowhere ttt check --assignment java-lab --json A.java", "");
    assert!(status == 1 && errors.contains("javac was not found"), "{errors}");
    let results: Value = serde_json::from_str(&out).unwrap();
    assert!(results["score"].is_null() && Marks(results).text().contains("javac was not found"));
}

/// `TTT_RUNS=20` repeats it. The other tests that run meanwhile keep the cores busy.
#[test]
#[ignore = "needs Java and Python"]
fn right_solutions_in_unlike_styles_get_full_marks() {
    let runs = std::env::var("TTT_RUNS").map_or(1, |runs| runs.parse().unwrap());
    let mut paths = Vec::new();
    for assignment in ["java-lab", "python-lab", "cs50"] {
        for file in
            std::fs::read_dir(project_file(&format!("tests/solutions/{assignment}"))).unwrap()
        {
            let path = format!("{assignment}/{}", file.unwrap().file_name().display());
            paths.extend(vec![path; runs]);
        }
    }
    assert!(paths.len() >= 11);
    on_every_core(paths, |path| {
        let marks = Marks::of(&path, &solution(&path));
        assert!(marks.0["score"] == 100.0, "{path}: {}", marks.text());
    });
}

#[test]
#[ignore = "needs Java and Python"]
fn an_adapter_fits_other_names_and_its_own_faults_give_no_score() {
    let home = Home::default();
    let plain = solution("java-lab/Plain.java");
    home.write("own/Plain.java", plain.replace("initBoard", "clear"));
    home.write("Fit.java", "class Fit { static void initBoard(char[][] b) { Plain.clear(b); } }");
    let check = "ttt check --assignment java-lab --adapter Fit.java own/Plain.java";
    home.output(check);
    home.write("own/Plain.java", &plain);
    home.output(check);
    // A student who does not need the adapter keeps their score, also when it is not full.
    home.write("own/Plain.java", plain.replace("row < 0 || ", ""));
    assert!(home.run(check, "").1.contains("initBoard: 33.33 of 33.33"));
    home.write("own/Plain.java", plain.replace("initBoard", "reset"));
    home.fails(check, 1, "runs alone, but not with the adapter");

    home.write("lab.py", solution("python-lab/plain.py").replace("def replay", "def again"));
    home.write("fit.py", "import student\ndef replay(): return student.again()");
    home.output("ttt check --assignment python-lab --adapter fit.py lab.py");
}

#[test]
#[ignore = "needs Java"]
fn a_class_gets_a_score_for_each_part_and_a_picture_of_itself() {
    let home = Home::default();
    let right = solution("java-lab/Plain.java");
    home.write("class/ann/Plain.java", &right);
    home.write("class/bo/Plain.java", right.replace("nextInt(3)", "nextInt(2)"));
    home.write("class/cy/Plain.java", right.replace("' ';", "' '"));
    let flags = "class --assignment java-lab --points initBoard=2,moveAI=4.5";
    let rows = grade(&home, flags);
    let keys = ["student", "score", "initBoard", "moveAI", "out_of"];
    let seen: Vec<_> = rows.iter().map(|row| keys.map(|key| row[key].as_str())).collect();
    let expected = [
        ["ann", "6.5", "2", "4.5", "6.5"],
        ["bo", "5.38", "2", "3.38", "6.5"],
        ["cy", "0", "0", "0", "6.5"],
    ];
    assert_eq!(seen, expected);
    assert!(!rows[0].contains_key("moveHuman") && !rows[0].contains_key("verdict"));
    assert!(rows[2]["reason"].contains("';' expected"), "{rows:?}");
    let feedback = home.output(&format!("cat out/{}", rows[1]["feedback"]));
    assert!(
        feedback.contains("nextInt(2) gives only") && feedback.ends_with("Score: 5.38 of 6.5\n"),
        "{feedback}"
    );

    let (_, out, errors) = home.run(&format!("env PATH=/nowhere ttt grade --out none {flags}"), "");
    assert_eq!(errors.matches("javac was not found").count(), 1, "{errors}");
    assert!(
        out.contains("ann: no score")
            && home.output("cat none/grades.csv").contains("Plain.java,,"),
        "{out}"
    );

    home.write("class/bo/Plain.java", right.replace("row < 3", "row < 2"));
    let out = home.output(&format!("ttt grade --out out --ascii {flags}"));
    assert!(out.contains("6.5    1 #") && out.contains("1 student  initBoard: "), "{out}");
    assert!(home.output("cat out/summary.html").contains("<p>bo</p>"));
}

#[test]
#[ignore = "needs root and Java"]
fn the_two_scripts_make_ttt_gradescopes_autograder() {
    let home = Home::default();
    let source = project_file("docs/gradescope");
    home.output("mkdir -p autograder/results autograder/submission");
    home.output(&format!("cp -r {source} autograder/source"));
    // Gradescope unpacks a zip, which may lose the right to run.
    home.output(&format!("install -m 644 {} autograder/source", binary("ttt").display()));
    // These stand for Gradescope's old tools, and for a package manager that only takes notes.
    for (tool, script) in [
        ("javac", "exit 2"),
        ("python3", "exit 1"),
        ("apt-cache", "printf 'openjdk-%s-jdk-headless - a JDK\\n' 11 25 8"),
        ("apt-get", "echo \"$@\" >>~/installed"),
        ("add-apt-repository", "true"),
    ] {
        home.write(&format!("old/{tool}"), format!("#!/bin/sh\n{script}"));
    }
    home.output("chmod -R +x old");
    let path = format!("PATH={}/old:/usr/bin:/bin", home.path().display());
    home.output(&format!("env {path} bash autograder/source/setup.sh"));
    let installed = home.output("cat installed");
    assert!(installed.contains("openjdk-25") && installed.contains("python3.13"), "{installed}");
    home.output("cp autograder/source/run_autograder autograder");
    let run = || -> Value {
        home.output("autograder/run_autograder");
        serde_json::from_str(&home.output("cat autograder/results/results.json")).unwrap()
    };
    home.write("autograder/submission/essay.pdf", "%PDF");
    assert_eq!(run()["score"], 0.0);
    home.write("autograder/submission/lab.rar", "");
    assert!(run()["score"].is_null() && Marks(run()).text().contains("lab.rar"));
    let is_not_root = r#"static { assert_ne(System.getProperty("user.name"), "root"); }
        static void assert_ne(String a, String b) { if (a.equals(b)) throw new Error(a); }
        static Scanner in"#;
    let right = solution("java-lab/Plain.java").replace("static Scanner in", is_not_root);
    let forgets_negatives = right.replace("row < 0 || ", "");
    home.write("autograder/submission/lab/src/TicTacToe.java", forgets_negatives);
    let results = run();
    let sum = |key: &str| {
        let tests = results["tests"].as_array().unwrap().iter();
        tests.map(|test| (test[key].as_f64().unwrap() * 100.0).round()).sum::<f64>() / 100.0
    };
    assert_eq!((sum("max_score"), sum("score")), (10.0, 9.44));
    assert_eq!(results["score"], 9.44);
    assert!(
        Marks(results).checks("passed").contains("moveHuman: asks again when the square is taken")
    );
}
