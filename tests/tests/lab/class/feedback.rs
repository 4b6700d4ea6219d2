//! What goes back to the students, and the summary that the instructor sees.

use std::collections::BTreeMap;
use std::fs::File;

use ttt_tests::*;

use crate::class::submissions::{grade, read_rows};

pub(super) const SEND: &str =
    "ttt gradebook out/grades.csv export.csv --out import.csv --feedback back.zip";
const WORKSHEET: &str = "Identifier,Full name,Group,Status,Grade,Maximum Grade,Feedback comments\n";

pub(crate) fn unzip(home: &Home, file: &str) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(File::open(home.path().join(file)).unwrap()).unwrap();
    let mut files = BTreeMap::new();
    for position in 0..zip.len() {
        let file = zip.by_index(position).unwrap();
        files.insert(file.name().to_owned(), std::io::read_to_string(file).unwrap());
    }
    files
}

/// An empty file scores 0 with no Python. The first student then gets 7.5 by hand.
pub(super) fn graded(files: &[&str]) -> Home {
    let home = Home::default();
    files.iter().for_each(|file| home.write(&format!("class/{file}"), "\n"));
    grade(&home, "class --assignment cs50 --points 10");
    home.write("out/grades.csv", home.output("cat out/grades.csv").replacen(",0,", ",7.5,", 1));
    home
}

#[test]
fn moodle_gets_a_folder_for_each_student_and_a_comment_where_there_is_none() {
    let home =
        graded(&["Ann Lee_44_assignsubmission_file/a.py", "Bo Ng_45_assignsubmission_file/a.py"]);
    let rows = "Participant 44,Ann Lee,,,,100,\nParticipant 45,Bo Ng,,,,100,See me\n";
    home.write("export.csv", format!("{WORKSHEET}{rows}"));
    home.fails(&format!("{SEND} --column Grade"), 1, "--scale to convert them, or --as-is");
    assert!(!home.path().join("import.csv").exists() && !home.path().join("back.zip").exists());
    home.output(&format!("{SEND} --column Grade --scale"));
    let import = home.output("cat import.csv");
    assert!(
        import.contains(",75,100,Score: 75 of 100.") && import.ends_with(",0,100,See me\n"),
        "{import}"
    );
    let report = &unzip(&home, "back.zip")["Ann Lee_44_assignsubmission_file/report.txt"];
    assert!(report.starts_with("Report for Ann Lee on cs50\n"), "{report}");
    assert!(report.ends_with("\nScore: 75 of 100\n") && !report.contains("Score: 0"), "{report}");

    home.write("export.csv", import);
    home.output(&format!("{SEND} --column Grade --as-is --overwrite"));
    assert!(home.output("cat import.csv").contains(",7.5,100,Score: 7.5 of 10."));
    home.write("back.zip", crate::class::submissions::zip_of(&[("a.py".into(), "")]));
    home.fails(&format!("{SEND} --column Grade --as-is"), 1, "is there already");
}

#[test]
fn a_moodle_groups_score_goes_to_its_members_and_never_to_the_owner_of_its_number() {
    let rows = "Participant 44,Ann Lee,Team Red,,,10,\nParticipant 45,Bo Ng,Team Red,,,10,\nParticipant 46,Cy Oz,Blue,,,10,\n";
    let home = graded(&["Team Red_46_assignsubmission_file/a.py"]);
    home.write("export.csv", format!("{WORKSHEET}{rows}"));
    home.output(&format!("{SEND} --column Grade"));
    let import = home.output("cat import.csv");
    assert!(import.matches("Team Red,,7.5,").count() == 2 && !import.contains("Cy Oz"), "{import}");
    assert!(unzip(&home, "back.zip").keys().map(|name| &name[..8]).eq(["Ann Lee_", "Bo Ng_45"]));

    home.write(
        "export.csv",
        format!("{WORKSHEET}{}", rows.replace("Team Red", "").replace("Cy Oz", "Cy Red")),
    );
    home.fails(&format!("{SEND} --column Grade"), 1, "may be a group");
    assert_eq!(home.output("cat import.csv"), WORKSHEET);

    let home = graded(&[
        "Team Red-Ann Lee_44_assignsubmission_file/a.py",
        "Team Red-Bo Ng_45_assignsubmission_file/a.py",
    ]);
    home.write("export.csv", "First name,Last name,Lab\nAnn,Lee,-\nBo,Ng,-\n");
    home.output(&format!("{SEND} --column Lab --as-is"));
    assert_eq!(home.output("cat import.csv"), "First name,Last name,Lab\nAnn,Lee,7.5\nBo,Ng,0\n");
}

#[test]
fn canvas_gets_each_students_own_file_with_the_report_at_its_top() {
    let home = graded(&["leeann_LATE_11_70_tictactoe-1.py", "ngbo_13_71_TicTacToe.class"]);
    let export =
        "Student,ID,Section,Lab\n    Points Possible,,,10\n\"Lee, Ann\",11,A,\n\"Ng, Bo\",13,A,\n";
    home.write("export.csv", export);
    let (status, _, warnings) = home.run(&format!("{SEND} --column Lab"), "");
    assert!(status == 0 && warnings.contains("no report for ngbo"), "{warnings}");
    assert!(home.output("cat import.csv").ends_with("11,A,7.5\n\"Ng, Bo\",13,A,0\n"));
    let file = &unzip(&home, "back.zip")["leeann_LATE_11_70_tictactoe-1.py"];
    assert!(
        file.starts_with("# Report for Ann Lee on cs50\n")
            && file.ends_with("# Score: 7.5 of 10\n\n\n"),
        "{file}"
    );
}

#[test]
fn a_files_name_stays_text_in_the_terminal_the_reports_and_the_page() {
    let home = Home::default();
    home.write("class/<script>\u{1b}[2J/\u{1b}]0;title\u{7}.pdf", "");
    home.write("class/bo/\u{1b}[31m.py", "");
    let (_, out, errors) = home.run("ttt grade class --out out --assignment cs50", "");
    let listed = home.output("ttt grade class --list");
    let written = home.output("grep -rh . out");
    let names = home.output("find out");
    for text in [&out, &errors, &listed, &written, &names] {
        assert!(!text.contains(['\u{1b}', '\u{7}']), "{text:?}");
    }
    let page = home.output("cat out/summary.html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"), "{page}");
    assert!(out.split("Look at these yourself").nth(1).unwrap().lines().count() == 3, "{out}");
}

const CANVAS: &str =
    "Student,ID,Section,Lab\nPoints Possible,,,10\n\"Lee, Ann\",11,A,\n\"Ng, Bo\",13,A,\n";

/// Gives the sheet's first row these cells, in columns that may be new.
fn set_cells(home: &Home, cells: &[(&str, &str)]) {
    let mut rows = read_rows(home);
    for (title, cell) in cells {
        for row in &mut rows {
            row.entry(title.to_string()).or_default();
        }
        rows[0].insert(title.to_string(), cell.to_string());
    }
    let mut sheet = csv::Writer::from_path(home.path().join("out/grades.csv")).unwrap();
    sheet.write_record(rows[0].keys()).unwrap();
    rows.iter().for_each(|row| sheet.write_record(row.values()).unwrap());
}

#[test]
fn only_the_column_comment_to_student_goes_back() {
    let home = graded(&["Ann Lee_44_assignsubmission_file/a.py"]);
    set_cells(&home, &[("comment_to_student", "Use <b>\nloops\u{1b}"), ("note", "a secret")]);
    home.write("export.csv", format!("{WORKSHEET}Participant 44,Ann Lee,,,,10,\n"));
    home.output(&format!("{SEND} --column Grade"));
    let (import, files) = (home.output("cat import.csv"), unzip(&home, "back.zip"));
    let report = files.values().next().unwrap();
    assert!(
        report.contains("writes: Use <b>\nloops") && report.ends_with("Score: 7.5 of 10\n"),
        "{report}"
    );
    assert!(
        import.contains("writes: Use &lt;b&gt; loops") && !(import + report).contains(['\u{1b}'])
    );
    assert!(!report.contains("secret") && !home.output("cat import.csv").contains("secret"));
}

#[test]
fn a_part_that_was_changed_without_its_score_holds_that_student_back() {
    let home = graded(&["leeann_11_70_a.py", "ngbo_13_71_a.py"]);
    home.write("export.csv", CANVAS);
    set_cells(&home, &[("score", "0"), ("minimax", "1,43")]);
    home.fails(
        &format!("{SEND} --column Lab"),
        1,
        "leeann (11) has a part that was changed by hand",
    );
    assert!(home.output("cat import.csv").ends_with(",10\n\"Ng, Bo\",13,A,0\n"));
    home.write("class/leeann_11_72_b.py", "\n");
    let told = home.output("ttt grade class --out out --assignment cs50 --points 10 --update");
    assert!(told.contains("keeps 0 (a part was changed by hand)"), "{told}");
    set_cells(&home, &[("score", "1.43")]);
    home.output(&format!("{SEND} --column Lab"));
}

#[test]
fn nobody_is_said_to_have_handed_in_nothing_while_a_file_may_be_theirs() {
    let send = |files: &[&str]| {
        let home = graded(files);
        home.write("export.csv", CANVAS);
        let graded =
            home.output("ttt grade class --out out --assignment cs50 --points 10 --update");
        let (_, out, warnings) = home.run(&format!("{SEND} --column Lab"), "");
        graded + &out + &warnings
    };
    let others = ["ozcy_14_72_a.py", "raydee_15_73_a.py"];
    assert!(send(&["leeann_11_70_a.py"]).contains("Handed in nothing: Bo Ng."));
    let told = send(&["leeann_11_70_a.py", others[0], others[1], "mine.py"]);
    assert!(
        told.split("Look at these yourself:").nth(1).unwrap().contains("\n  mine.py is unplaced"),
        "{told}"
    );
    assert!(
        told.contains("warning: mine.py is unplaced") && !told.contains("Handed in nothing"),
        "{told}"
    );
    let told = send(&["teamred_11_70_a.py"]);
    assert!(
        told.contains("may be a group") && told.contains("No row in the sheet: Bo Ng."),
        "{told}"
    );
}

#[test]
fn moodles_default_group_is_marked_but_its_score_goes_only_to_a_single_member() {
    let home = graded(&[
        "Default group_assignsubmission_file/a.py",
        "Team Red_46_assignsubmission_file/a.py",
    ]);
    let rows = "Participant 44,Ann Lee,Default group,,,10,\nParticipant 45,Bo Ng,Team Red,,,10,\n";
    home.write("export.csv", format!("{WORKSHEET}{rows}"));
    let told = home.output(&format!("{SEND} --column Grade"));
    assert!(home.output("cat import.csv").contains("Ann Lee,Default group,,7.5,"));
    assert!(told.contains("only after the scores") && told.contains("Feedback files"), "{told}");
    assert!(told.contains("Offline grading worksheet"), "{told}");
    home.write(
        "export.csv",
        format!("{WORKSHEET}{rows}Participant 47,Cy Oz,Default group,,,10,\n"),
    );
    home.fails(&format!("{SEND} --column Grade"), 1, "not known whose work it is");
}

#[test]
fn a_grade_that_moodle_has_locked_is_named_in_any_language() {
    let home =
        graded(&["Ann Lee_44_assignsubmission_file/a.py", "Bo Ng_45_assignsubmission_file/a.py"]);
    let export = |workflow: &str, no: &str, yes: &str| {
        let title = if workflow.is_empty() { "" } else { "Workflow," };
        let header = format!(
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,{title}Änderbar,Geändert,Kommentar"
        );
        let rows = format!(
            "Teilnehmer/in44,Ann Lee,,,10,{workflow}{no},-,\nTeilnehmer/in45,Bo Ng,,,10,{workflow}{yes},-,"
        );
        home.write("export.csv", format!("{header}\n{rows}\n"));
    };
    for (workflow, no, yes) in [("", "No", "Yes"), ("", "Nein", "Ja"), ("Offen,", "Não", "Sim")] {
        export(workflow, no, yes);
        home.fails(
            &format!("{SEND} --column Bewertung"),
            1,
            "Ann Lee (44), with the score 7.5, has a grade that Moodle has locked",
        );
    }
    export("", "Hapana", "Ndiyo");
    assert!(
        home.run(&format!("{SEND} --column Bewertung"), "").2.contains("which grades are locked")
    );
}

#[test]
fn the_cell_with_the_report_has_an_id_where_the_notebooks_version_wants_one() {
    for (minor, id) in [(4, serde_json::Value::Null), (5, "feedback-2".into())] {
        let home = Home::default();
        let cell = r#"{"cell_type": "markdown", "id": "feedback-1", "source": ""}"#;
        home.write(
            "class/leeann_11_70_a.ipynb",
            format!(r#"{{"nbformat": 4, "nbformat_minor": {minor}, "cells": [{cell}]}}"#),
        );
        grade(&home, "class --assignment cs50 --points 10");
        home.write("export.csv", CANVAS);
        home.output(&format!("{SEND} --column Lab"));
        let notebook: serde_json::Value =
            serde_json::from_str(&unzip(&home, "back.zip")["leeann_11_70_a.ipynb"]).unwrap();
        assert!(notebook["cells"][0]["id"] == id && notebook["cells"][0]["cell_type"] == "raw");
    }
}
