//! One class, one scheme: when what a class is marked by changes, everyone is marked again.

use ttt_tests::*;

use super::feedback::{SEND, unzip};
use super::submissions::read_rows;

const UPDATE: &str = "--out out --assignment course --update";
const TWICE: &str = "import tools\ndef twice(n): return tools.TWO * n";

/// The second case is wrong unless `answer` is 6.
fn write_course(home: &Home, answer: u32) {
    let file = format!(
        "name = 'Lab'\nstarter = 'lab.py'\ngiven = ['tools.py']\n[board]\nform = 'list'\nfree = 0\nx = 1\no = 2\n\
         [[part]]\nrole = 'examples'\ncall = 'twice'\npoints = 10\n\
         cases = [{{ arguments = [2], returns = 4 }}, {{ arguments = [3], returns = {answer} }}]\n"
    );
    home.write("course/assignment.toml", file);
    home.write("course/lab.py", "");
    home.write("course/tools.py", "TWO = 2\n");
}

fn column(home: &Home, title: &str) -> Vec<String> {
    read_rows(home).into_iter().map(|row| row[title].clone()).collect()
}

#[test]
#[ignore = "needs Python"]
fn a_mended_case_marks_everyone_again_and_names_each_score_that_moves() {
    let home = Home::default();
    write_course(&home, 9);
    home.write("class/ann/lab.py", TWICE);
    home.write("class/bo/lab.py", "def twice(n): return n * n");
    home.write("class/cy/lab.py", TWICE);
    home.output("ttt grade class --out out --assignment course");
    home.write("late/dee/lab.py", TWICE);
    home.output(&format!("ttt grade late {UPDATE}"));
    home.write(
        "out/grades.csv",
        home.output("cat out/grades.csv").replace("cy,,,lab.py,5", "cy,,,lab.py,7"),
    );

    write_course(&home, 6);
    let before = home.output("cat out/grades.csv");
    home.fails(&format!("ttt grade late {UPDATE}"), 1, "3 students are not here (ann, bo, cy)");
    home.fails(&format!("ttt grade class {UPDATE}"), 1, "Give the whole download");
    assert_eq!(home.output("cat out/grades.csv"), before);
    let told = home.output(&format!("ttt grade class late {UPDATE}"));
    for words in [
        "ann: from 5 to 10",
        "bo: from 10 to 5",
        "cy: keeps 7 (set by hand); ttt now gives 10",
        "dee: from 5 to 10",
    ] {
        assert!(told.contains(words), "{words}: {told}");
    }
    assert_eq!(column(&home, "score"), ["10", "5", "7", "10"]);
    assert_eq!(column(&home, "ttt_score"), ["10", "5", "10", "10"]);
}

#[test]
fn a_given_file_or_an_adapter_is_part_of_the_scheme_but_a_comment_or_a_line_end_is_not() {
    let home = Home::default();
    write_course(&home, 6);
    home.write("class/ann/essay.pdf", "");
    home.write("late/bo/essay.pdf", "");
    home.write("fit.py", "import student");
    home.output("ttt grade class --out out --assignment course");
    let update = format!("ttt grade late {UPDATE}");
    home.fails(&format!("{update} --adapter fit.py"), 1, "has changed");
    home.write("course/tools.py", "TWO = 3\n");
    home.fails(&update, 1, "has changed");
    home.write("course/tools.py", "TWO = 2\r\n");
    let file = home.output("cat course/assignment.toml");
    home.write("course/assignment.toml", format!("# Week 5\n{file}").replace('\n', "\r\n"));
    home.output(&update);
}

/// Ann's score was changed by hand. Bo's upload, which came late, was then replaced by a late folder.
/// The fixture must never be made again.
fn home_with_the_folder_of_23ef7ad() -> Home {
    let home = Home::default();
    home.output(&format!("cp -r {}/. .", project_file("tests/fixtures/grades-23ef7ad")));
    home
}

const SCORES: [&str; 4] = ["9", "10", "5", "10"];

#[test]
fn a_folder_with_no_record_keeps_every_row_and_ttt_says_so_once() {
    let home = home_with_the_folder_of_23ef7ad();
    home.output("rm class/ngbo_LATE_13_71_lab.py");
    for is_first in [true, false] {
        let told = home.output(&format!("ttt grade class {UPDATE}"));
        assert_eq!(told.contains("An earlier release made 4 rows"), is_first, "{told}");
        assert_eq!(column(&home, "score"), SCORES);
    }
}

#[test]
fn a_folder_with_no_record_goes_into_the_gradebook_but_never_onto_replaced_code() {
    let home = home_with_the_folder_of_23ef7ad();
    let rows = "\"Lee, Ann\",11,A,\n\"Ng, Bo\",13,A,\n\"Oz, Cy\",14,A,\n\"Ray, Dee\",15,A,\n";
    home.write("export.csv", format!("Student,ID,Section,Lab\nPoints Possible,,,10\n{rows}"));
    let (status, _, warnings) = home.run(&format!("{SEND} --column Lab"), "");
    assert!(
        status == 0 && warnings.contains("no report for ngbo") && warnings.lines().count() == 1,
        "{warnings}"
    );
    assert!(
        home.output("cat import.csv")
            .lines()
            .skip(2)
            .map(|line| line.rsplit(',').next().unwrap())
            .eq(SCORES)
    );
    assert_eq!(unzip(&home, "back.zip").len(), 3);

    home.output(&format!("ttt grade late {UPDATE}"));
    home.output(&format!("{SEND} --column Lab"));
    assert!(unzip(&home, "back.zip")["ngbo_LATE_13_71_lab.py"].ends_with("return 2 * n\n"));
}

#[test]
#[ignore = "needs Python"]
fn an_old_upload_does_not_take_the_place_of_late_work_when_the_scheme_changes() {
    let home = Home::default();
    write_course(&home, 9);
    home.write("class/ann/lab.py", "def twice(n): return 4");
    home.write("class/bo/lab.py", TWICE);
    home.write("late/ann/lab.py", TWICE);
    home.write("new/cy/lab.py", TWICE);
    home.write(
        "export.csv",
        "Student,ID,Section,Lab\nPoints Possible,,,10\nann,1,A,\nbo,2,A,\ncy,3,A,\n",
    );
    home.output("ttt grade class --out out --assignment course");
    home.output(&format!("ttt grade late {UPDATE}"));

    write_course(&home, 6);
    let told = home.output(&format!("ttt grade class {UPDATE}"));
    assert!(told.contains("ann: keeps 5; that is for other files"), "{told}");
    home.output(&format!("ttt grade new {UPDATE}"));
    home.fails(&format!("{SEND} --column Lab"), 1, "ann has the score 5 by an earlier scheme");
    home.output(&format!("ttt grade late {UPDATE}"));
    assert_eq!(column(&home, "score"), ["10", "10", "10"]);
}

#[test]
fn a_late_folder_that_is_nearly_a_rows_name_is_refused() {
    let home = home_with_the_folder_of_23ef7ad();
    for name in ["ngbo_13_late", "ngbo_13_2", "ngbo_late", "ngbo_v2", "ngbo_13.txt"] {
        home.write(&format!("for_{name}/{name}/lab.py"), TWICE);
        home.fails(
            &format!("ttt grade for_{name} --depth 0 {UPDATE}"),
            1,
            "name their folder ngbo_13,",
        );
    }
}

#[test]
fn a_namesake_in_another_section_does_not_reach_the_row() {
    let home = Home::default();
    write_course(&home, 6);
    for student in ["class/A/ann", "class/B/bo", "other/B/ann", "own/A/ann"] {
        home.write(&format!("{student}/essay.pdf"), student);
    }
    home.output("ttt grade class --depth 1 --out out --assignment course");
    home.fails(&format!("ttt grade other --depth 1 {UPDATE}"), 1, "not clear which row");
    home.output(&format!("ttt grade own --depth 1 {UPDATE}"));
    assert_eq!(column(&home, "student"), ["ann", "bo"]);
}

#[test]
fn a_line_that_was_deleted_from_the_unplaced_programs_stays_deleted() {
    let home = home_with_the_folder_of_23ef7ad();
    home.write("class/stray.py", TWICE);
    home.output(&format!("ttt grade class {UPDATE}"));
    assert_eq!(home.output("cat out/unplaced.txt"), "stray.py\n");
    home.write("out/unplaced.txt", "");
    home.output(&format!("ttt grade class {UPDATE}"));
    assert!(!home.output("ls out").contains("unplaced.txt"));
}
