//! A mark never depends on the machine. Where it might, there is no score.

use ttt_tests::*;

use super::fair_marks::{JAVA, PYTHON, changed, check, score};

/// Marks the right solution, whose `replay` needs a library with this text.
fn check_with_library(library: &str, replay: &str) -> String {
    let home = Home::default();
    home.write("site/library.py", library);
    home.write(
        "work/lab.py",
        format!("import library\n{}\ndef replay(): return {replay}", solution(PYTHON)),
    );
    let site = home.path().join("site");
    let (_, out, errors) = home.run(
        &format!("env PYTHONPATH={} ttt check --assignment python-lab work/lab.py", site.display()),
        "",
    );
    out + &errors
}

#[test]
#[ignore = "needs Python, and a Linux with Landlock"]
fn a_library_that_reserves_memory_for_each_processor_fits_under_the_cap() {
    // OpenBLAS does this as numpy loads. This one sees 16 processors.
    let library = "import mmap, os\nthreads = int(os.environ.get('OPENBLAS_NUM_THREADS', 16))\n\
                   buffers = [mmap.mmap(-1, 136 << 20, mmap.MAP_PRIVATE) for _ in range(threads)]\nYES = 'y'";
    let report = check_with_library(library, "input() == library.YES");
    assert!(report.ends_with("Score: 100 of 100\n"), "{report}");
    let report =
        check_with_library(&library.replace("OPENBLAS", "OTHER"), "input() == library.YES");
    assert!(report.contains("Cannot allocate memory") && !report.contains("Score:"), "{report}");
}

#[test]
#[ignore = "needs Python"]
fn an_import_that_fails_in_any_way_is_named_and_costs_no_points() {
    for (library, words) in [
        ("raise MemoryError", "line 1: MemoryError"),
        ("import os; os._exit(1)", "line 1: It crashed: it stopped"),
        ("from math import no_such_name", "cannot import name"),
    ] {
        for replay in ["input() == library.YES", "False"] {
            let report = check_with_library(library, replay);
            assert!(report.contains(words) && !report.contains("Score:"), "{report}");
        }
    }
    let report = check_with_library("raise MemoryError", "input() == 'y'");
    assert!(report.contains("MemoryError") && report.ends_with("Score: 100 of 100\n"), "{report}");
}

#[test]
#[ignore = "needs Python"]
fn a_fault_in_a_module_of_the_students_own_is_theirs() {
    let home = Home::default();
    home.write("helper.py", "YES = 1 / 0");
    home.write("lab.py", "import helper\ndef replay(): return input() == helper.YES");
    let report = home.run("ttt check --assignment python-lab --points replay=1 lab.py", "").1;
    assert!(
        report.contains("ZeroDivisionError") && report.ends_with("Score: 0 of 1\n"),
        "{report}"
    );
}

#[test]
#[ignore = "needs Python"]
fn a_missing_module_is_named_before_any_search() {
    let source = solution("cs50/plain.py")
        + "\nimport absent\ndef utility(board): return absent.value\n\
        def player(board):\n    while board[0][0] == EMPTY: pass";
    let report = check("cs50 --budget 8s", "a.py", &source).1;
    assert!(
        report.contains("No module named 'absent'") && !report.contains("--budget"),
        "{report}"
    );
}

#[test]
#[ignore = "needs Java"]
fn a_missing_library_gives_no_score_but_a_slip_in_javas_own_names_gives_nothing() {
    for import in [
        "import org.example.NotNull;",
        "import org.example.*;",
        "import static org.example.Tools.help;",
    ] {
        let report = check("java-lab", "A.java", &format!("{import}\n{}", solution(JAVA))).1;
        assert!(
            report.contains("org.example does not exist") && !report.contains("Score:"),
            "{report}"
        );
    }
    for slip in [("java.util.Random", "java.utils.Random"), ("System.out", "Sytem.out")] {
        assert_eq!(score("java-lab", "A.java", &changed(JAVA, &[slip])), 0.0);
    }
}

#[test]
#[ignore = "needs Java"]
fn pauses_are_skipped_whatever_else_is_imported_and_never_kept_in_silence() {
    let pauses = [
        ("import java.util.Random;", "import java.time.Duration; import java.util.Random;"),
        (
            "void moveAI(char[][] board) {",
            "void moveAI(char[][] board) throws Exception { Thread.sleep(1000);",
        ),
    ];
    let report = check("java-lab --points moveAI=1", "A.java", &changed(JAVA, &pauses)).1;
    assert!(!report.contains("slow") && report.ends_with("Score: 1 of 1\n"), "{report}");

    // ttt's own lines cannot be compiled beside this name.
    let clash = (
        "static Scanner in",
        "static int ttthook; long now = System.currentTimeMillis(); static Scanner in",
    );
    assert_eq!(score("java-lab", "A.java", &changed(JAVA, &[clash])), 100.0);
    let report = check("java-lab", "A.java", &changed(JAVA, &[clash, ("row < 0 || ", "")])).1;
    assert!(report.contains("mark it by hand") && !report.contains("Score:"), "{report}");
}

#[test]
#[ignore = "needs Java"]
fn the_compiled_runner_is_kept_and_the_mark_is_the_same_without_it() {
    let home = Home::default();
    home.write("A.java", solution(JAVA));
    let check = "env -u XDG_CACHE_HOME ttt check --assignment java-lab A.java";
    let first = home.output(check);
    assert_eq!(home.output("find .cache/ttt -name TttRunner.class").lines().count(), 1);
    assert_eq!(home.output(check), first);
    home.output("find .cache/ttt -type f -delete");
    assert_eq!(home.output(check), first);
    let without = check.replace("-u XDG_CACHE_HOME", "XDG_CACHE_HOME=/dev/null");
    assert_eq!(home.output(&without), first);
}
