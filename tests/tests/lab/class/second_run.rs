//! No mark is lost when `grade` runs a second time.

use std::fs;

use ttt_tests::*;

use crate::class::submissions::{PYTHON, grade, read_rows};

const SLOW: &str = "def minimax(b):\n    while True: pass";

fn read(home: &Home, file: &str) -> String {
    fs::read_to_string(home.path().join(file)).unwrap()
}

/// These students handed in no program, so no Python is needed.
fn home_with(folder: &str, students: &[&str]) -> Home {
    let home = Home::default();
    students.iter().for_each(|it| home.write(&format!("{folder}/{it}/essay.pdf"), ""));
    home
}

#[test]
fn a_sheet_that_differs_is_kept_and_its_feedback_is_put_aside() {
    let home = home_with("class", &["ann", "bo"]);
    grade(&home, "class");
    grade(&home, "class");
    let first = read(&home, "out/grades.csv");
    assert!(!home.path().join("out/grades.1.csv").exists());
    home.write("late/cy/essay.pdf", "");
    assert_eq!(grade(&home, "late").len(), 1);
    assert_eq!(read(&home, "out/grades.1.csv"), first);
    assert_eq!(
        home.output("ls out/feedback out/feedback.1"),
        "out/feedback:\ncy.txt\n\nout/feedback.1:\nann.txt\nbo.txt\n"
    );
}

#[test]
fn an_update_keeps_the_other_rows_and_the_instructors_columns_however_they_were_saved() {
    let home = home_with("late", &["bo", "cy"]);
    // The first is a sheet of the release before scores. The others were saved by a German Excel.
    let sheets = [
        "\u{feff}student,id,late,file,verdict,reason,complete,positions,illegal,failed,blunders,tournament_points,tournament_rank,feedback,note\n\
         '=Zoë,,no,a.py,legal,\"a, b\",yes,9,0,0,1,2.5,1,feedback/z.txt,-2\nbo,,no,,error,old,no,,,,,,,feedback/bo.txt,ill\n",
        "student;verdict;reason;tournament_points;note\r\n'=Zoë;legal;a, b;2,5;-2\r\nbo;error;old;;ill\r\n",
        "student,verdict,reason,tournament_points;note\r\n\"'=Zoë,legal,\"\"a, b\"\",2.5\";-2\r\nbo,error,old,;ill\r\n",
    ];
    for sheet in sheets {
        home.write("out/grades.csv", sheet);
        let rows = grade(&home, "late --update");
        let keys = ["student", "verdict", "tournament_points", "note"];
        let seen: Vec<_> = rows.iter().map(|row| keys.map(|key| &row[key][..])).collect();
        assert_eq!(
            seen,
            [["'=Zoë", "legal", "2.5", "-2"], ["bo", "error", "", "ill"], ["cy", "error", "", ""]]
        );
        assert!(rows[0]["reason"] == "a, b" && rows[1]["reason"].contains("essay.pdf"), "{rows:?}");
    }
}

#[test]
fn an_update_never_guesses_a_row_mixes_points_or_wipes_a_score_out() {
    let home = home_with("class", &["A/ann", "B/ann", "B/bo"]);
    grade(&home, "class --depth 1 --assignment cs50 --points 10");
    let before = read(&home, "out/grades.csv");
    home.write("late/ann/essay.pdf", "");
    let update = "ttt grade late --out out --update --assignment cs50";
    home.fails(&format!("{update} --points 10"), 1, "which row");
    fs::remove_dir_all(home.path().join("late")).unwrap();
    home.write("late/bo/lab.rar", "");
    home.fails(update, 1, "--points");
    assert!(home.output(&format!("{update} --points 10")).contains("could be marked:\n  bo: "));
    assert_eq!(read(&home, "out/grades.csv"), before);
}

#[test]
fn a_full_disk_or_an_open_spreadsheet_leaves_the_sheet_whole() {
    let students: Vec<String> = (0..40).map(|number| format!("student{number}")).collect();
    let home = home_with("class", &students.iter().map(String::as_str).collect::<Vec<_>>());
    grade(&home, "class");
    let before = read(&home, "out/grades.csv");
    home.write("class/zed/essay.pdf", "");
    for flag in ["", "--update"] {
        assert_ne!(
            home.run(&format!("prlimit --fsize=2000 ttt grade class --out out {flag}"), "").0,
            0
        );
        assert_eq!(read(&home, "out/grades.csv"), before);
    }
    home.write("out/.~lock.grades.csv#", "");
    home.fails("ttt grade class --out out --update", 1, "open in a spreadsheet");
    assert_eq!(read(&home, "out/grades.csv"), before);
}

#[test]
#[ignore = "needs Python"]
fn a_run_that_is_stopped_or_has_a_rival_never_leaves_less() {
    let home = Home::default();
    home.write("class/ann.py", PYTHON);
    home.write("class/bo.py", SLOW);
    let start = |flags: &str, first_report: &str| {
        let _ = fs::remove_file(home.path().join(first_report));
        let grading = home.start(&format!("ttt grade class --out out --jobs 1 {flags}"));
        eventually("one was graded", || home.path().join(first_report).exists());
        grading
    };
    let mut first = start("", "out/feedback/ann.txt");
    home.fails("ttt grade class --out out", 1, "another ttt grade");
    first.signal(Signal::INT);
    assert_eq!(first.status(), 1);
    let rows = read_rows(&home);
    assert!(rows[0]["verdict"] == "legal" && rows[0]["tournament_rank"].is_empty(), "{rows:?}");
    assert!(rows[1]["reason"].contains("interrupted"), "{rows:?}");

    fs::remove_dir_all(home.path().join("out")).unwrap();
    let mut killed = start("", "out/grades.csv");
    killed.signal(Signal::KILL);
    killed.status();
    assert!(read_rows(&home).iter().map(|row| &row["verdict"]).eq(["legal", "error"]));

    let before = "student,verdict\nann,perfect\nbo,perfect\n";
    home.write("out/grades.csv", before);
    for signal in [Signal::INT, Signal::KILL] {
        let mut again = start("", "out/unfinished/feedback/ann.txt");
        again.signal(signal);
        again.status();
        assert_eq!(read(&home, "out/grades.csv"), before);
    }
    let mut update = start("--update", "out/unfinished/feedback/ann.txt");
    update.signal(Signal::INT);
    update.status();
    assert!(read_rows(&home).iter().map(|row| &row["verdict"]).eq(["legal", "perfect"]));
}

#[test]
fn an_update_names_each_new_row_and_each_student_whose_name_has_changed() {
    let home = home_with("late", &["lee_12", "zed"]);
    home.write("out/grades.csv", "student,id,verdict\nlee,11,error\nlee,12,error\n");
    assert!(home.output("ttt grade late --out out --update").contains("new:\n  zed\n"));
    home.write("canvas/leeng_11_70_essay.pdf", "");
    assert!(
        home.output("ttt grade canvas --out out --update")
            .contains("leeng is taken to be lee (11)")
    );
    home.write("groups/Team Red_12_assignsubmission_file/essay.pdf", "");
    home.fails("ttt grade groups --out out --update", 1, "may be a group");
    home.write("out/grades.csv", "student,id,score\nlee,1.2E+11,4\n");
    home.fails("ttt grade late --out out", 1, "rounded");
}
