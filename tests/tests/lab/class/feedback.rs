//! What goes back to the students, and the summary that the instructor sees.

use std::collections::BTreeMap;
use std::fs::File;

use ttt_tests::*;

use crate::class::submissions::grade;

const SEND: &str = "ttt gradebook out/grades.csv export.csv --out import.csv --feedback back.zip";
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
fn graded(files: &[&str]) -> Home {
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
