//! `ttt grade`, on a class's files as a course's system hands them over.

use std::collections::BTreeMap;
use std::io::Write;
use std::net::TcpListener;

use ttt_tests::*;

const JAVA: &str = "public class TicTacToe { static void moveAI(char[][] b) { int i = Helper.free(b); b[i / 3][i % 3] = 'O'; } }";
const HELPER: &str = "class Helper { static int free(char[][] b) { int i = 0; while (b[i / 3][i % 3] != ' ') i++; return i; } }";
const PYTHON: &str =
    "def minimax(b): return [(r, c) for r in range(3) for c in range(3) if b[r][c] is None][0]";

pub(crate) type Row = BTreeMap<String, String>;

pub(crate) fn grade(home: &Home, arguments: &str) -> Vec<Row> {
    home.output(&format!("ttt grade --out out {arguments}"));
    read_rows(home)
}

fn read_rows(home: &Home) -> Vec<Row> {
    let mut sheet = csv::Reader::from_path(home.path().join("out/grades.csv")).unwrap();
    sheet.deserialize().map(Result::unwrap).collect()
}

fn zip_of(files: &[(String, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
#[ignore = "needs Java and Python"]
fn one_class_gets_the_same_rows_in_each_layout_as_a_folder_and_as_a_zip() {
    let class = [
        ("ann", "TicTacToe.java", JAVA),
        ("ann", "Helper.java", HELPER),
        ("bo", "ai.py", PYTHON),
        ("cy", "ai.py", "def minimax(b): return 1 / 0"),
        ("di", "essay.pdf", "%PDF"),
    ];
    let layouts = [
        "top/WHO_1200ID_67001_FILE",
        "WHO_1200ID_assignsubmission_file/FILE",
        "WHO_1200ID_assignsubmission_file_FILE",
        "Lab 3_WHO_attempt_2026-12-01-14-05-59_FILE",
        "top/WHO/src/main/FILE",
    ];
    for layout in layouts {
        let home = Home::default();
        let mut files = vec![("__MACOSX/._ai.py".to_string(), &b"litter"[..])];
        for (who, file, source) in class {
            let path = layout.replace("ID", &who.as_bytes()[0].to_string());
            files.push((path.replace("WHO", who).replace("FILE", file), source.as_bytes()));
        }
        files.iter().for_each(|(path, bytes)| home.write(&format!("class/{path}"), bytes));
        home.write("class.zip", zip_of(&files));
        let rows = grade(&home, "class");
        assert_eq!(rows, grade(&home, "class.zip"), "{layout}");
        let keys = ["student", "verdict", "tournament_points", "tournament_rank"];
        let seen: Vec<_> = rows.iter().map(|row| keys.map(|key| row[key].as_str())).collect();
        let expected = [
            ["ann", "legal", "3", "1"],
            ["bo", "legal", "3", "1"],
            ["cy", "broken", "0", "3"],
            ["di", "error", "", ""],
        ];
        assert_eq!(seen, expected, "{layout}");
        assert!(
            rows[2]["reason"].contains("ZeroDivisionError") && !rows[3]["reason"].is_empty(),
            "{rows:?}"
        );
        let feedback = home.path().join("out").join(&rows[0]["feedback"]);
        assert!(std::fs::read_to_string(feedback).unwrap().contains("Verdict: legal"));
    }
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
    home.write("class.zip", zip_of(&[("=ann.zip".into(), &project), ("bo.py".into(), flat)]));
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
#[ignore = "needs Python"]
fn ctrl_c_keeps_the_rows_that_are_done() {
    let home = Home::default();
    home.write("class/ann.py", PYTHON);
    home.write("class/bo.py", "import time\ndef minimax(b): time.sleep(50)");
    let mut grading = home.start("ttt grade class --out out --jobs 1");
    eventually("one was graded", || {
        home.path().join("out/feedback").read_dir().is_ok_and(|mut files| files.next().is_some())
    });
    grading.signal(Signal::INT);
    assert_eq!(grading.status(), 1);
    assert_eq!(read_rows(&home)[0]["verdict"], "legal");
}

#[test]
#[ignore = "needs Python, and a Linux with Landlock"]
fn a_program_cannot_read_a_classmates_file_write_outside_or_connect() {
    let (home, listener) = (Home::default(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (at, port) = (home.path().display(), listener.local_addr().unwrap().port());
    for (who, attempt) in [
        ("connects", format!("socket.create_connection(('127.0.0.1', {port}))")),
        ("keeps_a_note", "open('note', 'w')".into()),
        ("reads", format!("open('{at}/class/connects.py').read()")),
        ("writes", format!("open('{at}/written', 'w')")),
    ] {
        let source = format!(
            "import socket\ndone = []\ndef minimax(b):\n    if not done: {attempt}; done.append(1)\n    return {}",
            &PYTHON[23..]
        );
        home.write(&format!("class/{who}.py"), source);
    }
    let was_stopped = |rows: Vec<Row>| -> Vec<bool> {
        rows.iter().map(|row| row["reason"].contains("PermissionError")).collect()
    };
    assert_eq!(was_stopped(grade(&home, "class")), [true, false, true, true]);
    assert!(!home.path().join("written").exists());
    assert_eq!(was_stopped(grade(&home, "class --no-sandbox")), [false; 4]);
    assert!(home.path().join("written").exists());
}
