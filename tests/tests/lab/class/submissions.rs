//! `ttt grade`, on a class's files as a course's system hands them over.

use std::collections::BTreeMap;
use std::io::Write;

use ttt_tests::*;

pub(crate) const PYTHON: &str =
    "def minimax(b): return [(r, c) for r in range(3) for c in range(3) if b[r][c] is None][0]";

pub(crate) type Row = BTreeMap<String, String>;

pub(crate) fn grade(home: &Home, arguments: &str) -> Vec<Row> {
    home.output(&format!("ttt grade --out out {arguments}"));
    read_rows(home)
}

pub(crate) fn read_rows(home: &Home) -> Vec<Row> {
    let mut sheet = csv::Reader::from_path(home.path().join("out/grades.csv")).unwrap();
    sheet.deserialize().map(Result::unwrap).collect()
}

pub(crate) fn zip_of(files: &[(String, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
#[ignore = "needs Python"]
fn a_zip_inside_a_zip_and_an_adapter_are_used_and_no_name_reaches_outside() {
    let home = Home::default();
    home.copy("docs/examples/adapters/flat_list.py");
    let escape = format!("{}/escaped.py", home.path().display());
    let project = zip_of(&[
        ("lab\\ai.py".into(), PYTHON.as_bytes()),
        (escape, b""),
        ("../../../escaped.py".into(), b""),
    ]);
    let flat = b"def best_move(cells, mark): return cells.index(' ')";
    home.write("class.zip", zip_of(&[("=ann.zip".into(), &project[..]), ("bo.py".into(), flat)]));
    let rows = grade(&home, "class.zip --adapter flat_list.py");
    let seen: Vec<_> = rows.iter().map(|row| [&row["student"], &row["verdict"]]).collect();
    assert_eq!(seen, [["'=ann", "legal"], ["bo", "legal"]], "{rows:?}");
    assert!(!home.path().join("escaped.py").exists());
}

#[test]
fn a_student_past_a_limit_gets_an_error_and_a_row() {
    let home = Home::default();
    let mut files: Vec<_> =
        (0..1001).map(|number| (format!("ann/{number}.py"), &b""[..])).collect();
    files.push(("bo/essay.txt".into(), b""));
    home.write("class.zip", zip_of(&files));
    let rows = grade(&home, "class.zip");
    assert!(rows.len() == 2 && rows[0]["verdict"] == "error", "{rows:?}");
    assert!(rows[0]["reason"].contains("files"), "{rows:?}");
    home.write("bad.zip", "this is no zip");
    home.fails("ttt grade bad.zip --out out", 1, "zip");
}

#[test]
#[ignore = "needs Python"]
fn an_endless_loop_costs_one_long_wait_and_the_waiting_is_shown() {
    let home = Home::default();
    home.write("class/ann.py", "def minimax(b):\n    while b[0][0]: pass\n    return 0, 0");
    let (status, _, errors) = home.run("ttt grade class --out out --timeout 6s", "");
    assert!(status == 0 && errors.contains("0 of 1 done; now grading ann"), "{errors}");
    let row = &read_rows(&home)[0];
    assert!(row["failed"] == "3" && row["reason"].contains("no answer within 6s"), "{row:?}");
}

#[test]
#[ignore = "needs Java and Python"]
fn the_sandbox_changes_no_result() {
    let home = Home::default();
    let java = |start: &str| {
        format!(
            "public class A {{ {start} static void moveAI(char[][] b) {{ int i = 0; \
             while (b[i / 3][i % 3] != ' ') i++; b[i / 3][i % 3] = 'O'; }} }}"
        )
    };
    let temporary = r#"static { try { java.io.File.createTempFile("ttt", ""); } catch (Exception e) { throw new Error(e); } }"#;
    home.write("class/temporary/A.java", java(temporary));
    let japanese = java(r#"static String s = "これは三目並べのプログラムです。盤面の表";"#);
    home.write("class/japanese/A.java", encoding_rs::SHIFT_JIS.encode(&japanese).0);
    home.write("class/window/A.java", java("static Object frame = new java.awt.Frame();"));
    for (who, start) in [
        ("lock", "import multiprocessing; lock = multiprocessing.Lock()"),
        ("streams", "import sys; sys.stdin.reconfigure(encoding='utf-8')"),
        ("settings", "import os; open(os.path.expanduser('~/.settings'), 'w')"),
        ("package/game", "import game.rules"),
        ("pyenv", ""),
    ] {
        home.write(&format!("class/{who}/ai.py"), format!("{start}\n{PYTHON}"));
    }
    home.write("class/package/game/rules.py", "SIZE = 3");
    home.write("class/pyenv/.python-version", "2.1.3");
    let rows = grade(&home, "class");
    let (window, others) = rows.split_last().unwrap();
    assert!(others.len() == 7 && others.iter().all(|row| row["verdict"] == "legal"), "{rows:#?}");
    assert!(window["reason"].contains("opens a window"), "{window:?}");
}

#[test]
#[ignore = "needs Python, and a Linux with Landlock"]
fn a_sandbox_that_stops_python_is_named_once_and_no_student_is_blamed() {
    let home = Home::default();
    let python = home.output("python3 -c print(__import__('sys').executable)");
    // This Python needs a file that the sandbox hides.
    let script = format!(
        "#!/bin/sh\ncat {0}/licence >/dev/null || exit 1\n{1} \"$@\" | sed 's|{1}|{0}/tools/python3|'",
        home.path().display(),
        python.trim()
    );
    home.write("tools/python3", script);
    home.write("licence", "");
    home.output("chmod +x tools/python3");
    home.write("class/ann.py", solution("cs50/plain.py"));
    home.write("class/bo.py", solution("cs50/plain.py"));
    let path = format!("PATH={}/tools:/usr/bin:/bin", home.path().display());
    let (_, _, errors) =
        home.run(&format!("env {path} ttt grade class --out out --assignment cs50"), "");
    assert_eq!(errors.matches("the sandbox keeps Python from starting").count(), 1, "{errors}");
    assert!(read_rows(&home).iter().map(|row| &row["score"]).eq(["", ""]));
}
