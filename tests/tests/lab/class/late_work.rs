//! A late folder reaches a row only under that row's own name. The files here are empty, so they
//! score 0 with no Python.

use std::fs;

use ttt_tests::*;

use super::feedback::{SEND, unzip};
use super::submissions::{grade, read_rows};

const FLAGS: &str = "--assignment cs50 --points 10";

fn graded(files: &[&str], flags: &str) -> Home {
    let home = Home::default();
    files.iter().for_each(|file| home.write(&format!("class/{file}"), "\n"));
    grade(&home, &format!("class {FLAGS} {flags}"));
    home
}

/// Returns the status and the error.
fn hand_in_late(home: &Home, folder: &str) -> (i32, String) {
    let _ = fs::remove_dir_all(home.path().join("late"));
    home.write(&format!("late/{folder}/late.py"), "\n\n");
    let (status, _, errors) = home.run(&format!("ttt grade late --out out --update {FLAGS}"), "");
    (status, errors)
}

/// Each row's student, ID and file.
fn rows(home: &Home) -> Vec<String> {
    read_rows(home)
        .iter()
        .map(|row| format!("{}|{}|{}", row["student"], row["id"], row["file"]))
        .collect()
}

#[test]
fn a_name_alone_never_reaches_a_row_with_an_id_and_a_namesake_gets_their_own() {
    let home = graded(&["leeann_12001_70_a.py", "ngbo_13_71_a.py"], "");
    for folder in ["leeann", "Ann Lee", "12001", "lee_12001"] {
        let (status, errors) = hand_in_late(&home, folder);
        assert!(
            status == 1 && errors.contains("name their folder leeann_12001,"),
            "{folder}: {errors}"
        );
    }
    for _ in 0..2 {
        assert_eq!(hand_in_late(&home, "leeann_12002").0, 0);
        assert_eq!(rows(&home), ["leeann|12001|a.py", "ngbo|13|a.py", "leeann|12002|late.py"]);
    }
    home.write("class/leeann_12002_72_a.py", "\n");
    assert_eq!(grade(&home, &format!("class --update {FLAGS}")).len(), 3);
}

#[test]
fn the_reports_name_reaches_its_row_in_every_layout() {
    let long = "Maria del Carmen Guadalupe Fernandez de la Torre y Villanueva";
    for (files, flags) in [
        (["Section A/ann/a.py".to_owned(), "Section B/ann/a.py".to_owned()], "--depth 1"),
        (["Ann/a.py".to_owned(), "ann/a.py".to_owned()], ""),
        ([format!("{long}/a.py"), format!("{long} Ruiz/a.py")], ""),
        ([44, 45].map(|id| format!("{long}_{id}_assignsubmission_file/a.py")), ""),
        (
            ["a_lee", "b_ng"].map(|login| format!("Lab_{login}_attempt_2026-12-01-14-05-59_a.py")),
            "",
        ),
        ([501, 502].map(|id| format!("{id}-77 - Ann Lee - Dec 1, 2026 926 PM/a.py")), ""),
    ] {
        let home = graded(&[&files[0], &files[1]], flags);
        let before = rows(&home);
        let report = read_rows(&home)[1]["feedback"].clone();
        let name = report.trim_start_matches("feedback/").trim_end_matches(".txt");
        assert_eq!(hand_in_late(&home, name), (0, String::new()));
        assert_eq!(rows(&home), [before[0].clone(), before[1].replace("|a.py", "|late.py")]);
    }
}

#[test]
fn a_row_with_no_id_is_never_taken_for_that_of_a_student_with_one() {
    let home = graded(&["ngbo_13_71_a.py"], "");
    assert_eq!(hand_in_late(&home, "leeann").0, 0);
    home.write("class/leeann_12_72_a.py", "\n");
    home.fails(&format!("ttt grade class --out out --update {FLAGS}"), 1, "type the ID");
    let home = graded(&["jo-ann/a.py", "bo/a.py"], "");
    assert!(hand_in_late(&home, "joann").1.contains("name their folder jo-ann,"));
}

#[test]
fn an_id_that_was_saved_with_decimals_is_the_same_id() {
    for id in ["12001.0", "\"12001,00\""] {
        let home = graded(&["leeann_12001_70_a.py"], "");
        home.write(
            "out/grades.csv",
            home.output("cat out/grades.csv").replace(",12001,", &format!(",{id},")),
        );
        home.write("class/leeann_12001_71_b.py", "\n");
        grade(&home, &format!("class --update {FLAGS}"));
        assert_eq!(rows(&home), ["leeann|12001|b.py"]);
    }
}

#[test]
fn canvas_gets_a_report_only_on_top_of_the_code_that_it_is_about() {
    let home = graded(&["leeann_11_70_a.py", "ngbo_13_71_A.java"], "");
    hand_in_late(&home, "leeann_11");
    hand_in_late(&home, "ngbo_13");
    home.write(
        "export.csv",
        "Student,ID,Section,Lab\nPoints Possible,,,10\n\"Lee, Ann\",11,A,\n\"Ng, Bo\",13,A,\n",
    );
    let (_, _, warnings) = home.run(&format!("{SEND} --column Lab"), "");
    let files = unzip(&home, "back.zip");
    assert!(
        files["leeann_11_70_a.py"].ends_with("# Score: 0 of 10\n\n\n\n") && files.len() == 1,
        "{files:?}"
    );
    assert!(warnings.contains("no report for ngbo"), "{warnings}");
}
