//! Whose file is it: made-up classes, in every course system's layout.

use std::collections::BTreeSet;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use ttt_tests::*;

use crate::class::submissions::{PYTHON, Row, grade, zip_of};

const LAYOUTS: [&str; 12] = [
    "canvas",
    "anonymous",
    "moodle",
    "flat moodle",
    "blackboard",
    "brightspace",
    "gradescope",
    "github",
    "sakai",
    "ilias",
    "teams",
    "sections",
];
const BROKEN: &str = "def minimax(b): return 0, 0";

type Files = Vec<(String, String)>;

struct Student {
    first: &'static str,
    last: &'static str,
    login: String,
    number: usize,
    late: bool,
    /// The files of each attempt. A layout that keeps no history has only the last.
    attempts: Vec<Vec<(&'static str, &'static str)>>,
}

/// The download, and the `student` and `id` that each student should get.
fn download(layout: &str, title: &str, class: &[Student]) -> (Files, Vec<[String; 2]>) {
    let (mut files, mut expected, mut metadata) = (Files::new(), Vec::new(), String::new());
    for Student { first, last, login, number, late, attempts } in class {
        let (name, id) = (format!("{first} {last}"), number.to_string());
        let joined: String = format!("{last}{first}").to_lowercase().replace([' ', '\''], "");
        let late = if *late { "LATE_" } else { "" };
        let has_history = ["blackboard", "brightspace", "teams"].contains(&layout);
        let skipped = if has_history { 0 } else { attempts.len() - 1 };
        let (mut student, mut own_id) = (name.clone(), String::new());
        for (attempt, handed_in) in attempts.iter().enumerate().skip(skipped) {
            // In the order of the alphabet, each of these later attempts would come first.
            let (date, version) =
                [("Nov 30, 2026 926 PM", 9), ("Dec 1, 2026 1205 AM", 10)][attempt];
            let start;
            (student, own_id, start) = match layout {
                "canvas" => {
                    (joined.clone(), id.clone(), format!("{joined}_{late}{id}_6700{attempt}_"))
                }
                "anonymous" => {
                    ("anon".into(), format!("Ab{id}"), format!("{late}anon_Ab{id}_67001_"))
                }
                "moodle" => {
                    (name.clone(), id.clone(), format!("{name}_{id}_assignsubmission_file/"))
                }
                "flat moodle" => {
                    (name.clone(), id.clone(), format!("{name}_{id}_assignsubmission_file_"))
                }
                "blackboard" => {
                    let start =
                        format!("{title}_{login}_Versuch_2026-12-0{}-14-05-59", attempt + 1);
                    files.push((format!("{start}.txt"), format!("Name: {name} ({login})\n")));
                    (login.clone(), login.clone(), start + "_")
                }
                "brightspace" => (name.clone(), id.clone(), format!("{id}-77 - {name} - {date}/")),
                "gradescope" => {
                    metadata += &format!(
                        "submission_{id}:\n  :submitters:\n  - :name: {name}\n    :sid: 00{id}\n  :history:\n  - :id: 1\n"
                    );
                    (
                        name.clone(),
                        format!("00{id}"),
                        format!("assignment_9_export/submission_{id}/"),
                    )
                }
                "github" => (format!("{title}-{login}"), own_id, format!("{title}-{login}/src/")),
                "sakai" => {
                    let folder = format!("{last}, {first}({login})");
                    (folder.clone(), own_id, format!("{title}/{folder}/Submission attachment(s)/"))
                }
                "ilias" => {
                    let folder = format!("{last}_{first}_{login}_{id}");
                    (folder.clone(), own_id, format!("{title}/Abgaben/{folder}/"))
                }
                "teams" => (
                    login.clone(),
                    own_id,
                    format!("Submitted files/{login}/{title}/Version {version}/"),
                ),
                _ => {
                    (login.clone(), own_id, format!("Section {}/{login}/", ["A", "B"][number % 2]))
                }
            };
            files.extend(
                handed_in.iter().map(|(file, text)| (format!("{start}{file}"), text.to_string())),
            );
        }
        expected.push([student, own_id]);
    }
    match layout {
        "gradescope" => {
            files.push(("assignment_9_export/submission_metadata.yml".into(), metadata))
        }
        "sakai" => files.push((format!("{title}/grades.csv"), String::new())),
        "brightspace" => files.push(("index.html".into(), String::new())),
        _ => {}
    }
    (files, expected)
}

fn inside(folders: &str, files: &Files) -> Files {
    files.iter().map(|(path, text)| (format!("{folders}{path}"), text.clone())).collect()
}

fn rows_of(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
#[ignore = "needs Python"]
fn one_class_gets_the_same_rows_in_every_layout_however_it_is_packed() {
    let student = |first, last, number, attempts| Student {
        first,
        last,
        login: format!("s_{number}"),
        number,
        late: number == 2,
        attempts,
    };
    let with_a_helper = vec![
        ("ai.py", "from rules import *\ndef minimax(b): return free(b)"),
        (
            "rules.py",
            "def free(b): return [(r, c) for r in range(3) for c in range(3) if b[r][c] is None][0]",
        ),
    ];
    let class = [
        student("Ann", "Lee", 1, vec![with_a_helper]),
        student("Ann", "Lee", 2, vec![vec![("ai.py", BROKEN)]]),
        student("Bo", "Ng", 3, vec![vec![("ai.py", BROKEN)], vec![("ai.py", PYTHON)]]),
        student("Cy", "Oz", 4, vec![vec![("essay.pdf", "%PDF")]]),
    ];
    on_every_core(LAYOUTS.to_vec(), |layout| {
        let (files, expected) = download(layout, "Lab_3", &class);
        let home = Home::default();
        inside("class/Fall/Lab 4/", &files).iter().for_each(|(path, text)| home.write(path, text));
        home.write("class/__MACOSX/._ai.py", "");
        home.write("outer.zip", zip_of(&[("all/inner.zip".into(), zip_of(&files))]));
        let [folder, zip] =
            if layout == "sections" { ["--depth 3", "--depth 3"] } else { ["", ""] };
        let rows = grade(&home, &format!("outer.zip {zip} --as first"));
        let listed = |path: &str, flags: &str| -> BTreeSet<[String; 4]> {
            let rows = rows_of(&home.output(&format!("ttt grade {path} --list {flags}")));
            rows.iter()
                .map(|row| ["student", "id", "late", "use"].map(|key| row[key].clone()))
                .collect()
        };
        assert_eq!(listed("class", folder), listed("outer.zip", zip), "{layout}");
        assert_eq!(rows.len(), 4, "{layout}");
        for ([student, id], verdict) in expected.iter().zip(["legal", "broken", "legal", "error"]) {
            let row = rows
                .iter()
                .find(|row| row["student"] == *student && row["id"] == *id)
                .expect(layout);
            assert_eq!(row["verdict"], verdict, "{layout}: {row:?}");
            assert_eq!(
                row["late"] == "yes",
                verdict == "broken" && ["canvas", "anonymous"].contains(&layout)
            );
            assert_eq!(row["reason"].contains("only essay.pdf"), verdict == "error", "{row:?}");
            assert!(home.path().join("out").join(&row["feedback"]).is_file());
        }
    });
}

#[test]
fn a_made_up_download_is_read_rightly_or_refused_and_each_file_is_listed_once() {
    const FIRST: [&str; 7] = ["Ann", "Zoë", "Mary Ann", "李", "Bin", "Jean-Luc", "Late"];
    const LAST: [&str; 6] = ["Lee", "O'Neil", "van der Berg", "Lee_Ng", "May - June", "Test"];
    const TITLES: [&str; 6] =
        ["Lab 4", "lab_4_2026_x", "Tic_Tac_Toe", "Übung", "attempt_1", "A - B"];
    const WORK: [&[&str]; 7] = [
        &["tictactoe.py"],
        &["ai.py", "old.py"],
        &["part-1.py", "part-2.py"],
        &["essay.pdf"],
        &["lab_4_2026_ai.py"],
        &["zorro.py", "notes.txt"],
        &["ai.py.txt"],
    ];
    let outcomes = on_every_core((0..600).collect(), |seed| {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut logins = ["ann", "a_lee", "bin", "x_1_2", "s123456", "b.ng", "lee_a", "zoë"];
        logins.shuffle(random);
        let size = random.random_range(2..=logins.len());
        let attempt = |random: &mut ChaCha8Rng| {
            WORK.choose(random).unwrap().iter().map(|file| (*file, PYTHON)).collect()
        };
        let class: Vec<Student> = (0..size)
            .map(|at| Student {
                first: FIRST.choose(random).unwrap(),
                last: LAST.choose(random).unwrap(),
                login: logins[at].into(),
                number: 1000 + at,
                late: random.random_bool(0.2),
                attempts: (0..random.random_range(1..3)).map(|_| attempt(random)).collect(),
            })
            .collect();
        let layout = LAYOUTS.choose(random).unwrap();
        let (files, expected) = download(layout, TITLES.choose(random).unwrap(), &class);
        let around = ["", "Fall/Lab 4/", "Dr Who/", "cs_101_2026_lab/x/"].choose(random).unwrap();
        let files = inside(around, &files);
        let home = Home::default();
        home.write(
            "class.zip",
            zip_of(&[&files[..], &[(format!("{around}.DS_Store"), String::new())]].concat()),
        );
        let (status, list, errors) = home.run("ttt grade class.zip --list", "");
        if status == 1 && errors.contains("--layout") {
            return false;
        }
        let rows = rows_of(&list);
        let placed = rows.iter().filter(|row| row["use"] != "unplaced");
        let students: BTreeSet<_> =
            placed.map(|row| [row["student"].clone(), row["id"].clone()]).collect();
        assert_eq!(students, BTreeSet::from_iter(expected), "seed {seed}: {list}{errors}");
        let mut listed: Vec<&String> = rows.iter().map(|row| &row["file"]).collect();
        let mut all: Vec<&String> = files.iter().map(|(path, _)| path).collect();
        listed.sort();
        all.sort();
        assert_eq!(listed, all, "seed {seed}");
        true
    });
    let read = outcomes.iter().filter(|&&was_read| was_read).count();
    assert!(read > 480, "only {read} of 600 were read");
}

/// Each row of `--list` as `student|id|use`, or the error.
fn list(paths: &[&str], flags: &str) -> Result<Vec<String>, String> {
    let home = Home::default();
    let files: Files = paths.iter().map(|path| (path.to_string(), PYTHON.into())).collect();
    home.write("class.zip", zip_of(&files));
    files.iter().for_each(|(path, text)| home.write(&format!("class/{path}"), text));
    let (status, list, errors) = home.run(&format!("ttt grade class.zip --list {flags}"), "");
    let sorted = |list: &str| list.lines().map(str::to_owned).collect::<BTreeSet<_>>();
    assert_eq!(sorted(&list), sorted(&home.run(&format!("ttt grade class --list {flags}"), "").1));
    let describe = |row: &Row| ["student", "id", "use"].map(|key| &row[key][..]).join("|");
    if status == 0 { Ok(rows_of(&list).iter().map(describe).collect()) } else { Err(errors) }
}

#[test]
fn awkward_downloads_give_these_students() {
    #[rustfmt::skip]
    let cases: [(&[&str], &[&str]); 15] = [
        (&["leeann_12_text.html", "ngbo_LATE_13_link.html"], &["leeann|12|beside", "ngbo|13|beside"]),
        (&["leeann_12_70_Ai-1.py", "leeann_12_69_Ai.py", "solution.py", "ngbo_13_71_a.py"], &["leeann|12|graded", "leeann|12|beside", "ngbo|13|graded", "||unplaced"]),
        (&["Lab_3_a_lee_attempt_2026-12-02-09-00-00_b.py", "Lab_3_a_lee_attempt_2026-12-01-14-05-59_a.py", "Lab_3_bo_attempt_2026-12-01-14-05-59.txt"], &["a_lee|a_lee|graded", "a_lee|a_lee|older", "bo|bo|beside"]),
        (&["5-7 - A B - Dec 1, 2026 926 AM - ai.py", "5-7 - A B - Dec 1, 2026 926 AM - x.txt", "5-7 - A B - Dec 1, 2026 101 PM - ai.py"], &["A B|5|beside", "A B|5|graded", "A B|5|older"]),
        (&["hw/ann/src/ai.py", "hw/bin/ai.py", "hw/cy.py", "hw/README.md"], &["ann||graded", "bin||graded", "cy||graded", "||unplaced"]),
        (&["ann/ai.py", "ann/myenv/pyvenv.cfg", "ann/myenv/x/a.py", "bo/ai.py", "bo/pyvenv.cfg", "bo/lib/a.py"], &["ann||graded", "bo||graded"]),
        (&["zo\u{eb}/ai.py", "zoe\u{308}/ai.py"], &["zoe\u{308}||graded", "zo\u{eb}||graded"]),
        (&["late/ann/TicTacToe.py"], &["ann||graded"]),
        (&["ann/src/zorro/ai.py", "ann/src/zorro/other.py"], &["ann||graded", "ann||beside"]),
        (&["top/ann.py", "top/bo.py", "top/cy.pdf", "top/index.html"], &["ann||graded", "bo||graded", "cy||beside", "||unplaced"]),
        (&["ann/part1/ai.py", "ann/old/ai.py", "bo/latest/ai.py", "bo/copy/ai.py"], &["ann||graded", "ann||beside", "bo||graded", "bo||beside"]),
        (&["ann/ann_2026_12_ai.py", "bo/bo_2026_12_ai.py"], &["ann||graded", "bo||graded"]),
        (&["ann/leeann_12_70_ai.py", "bo/ai.py"], &["ann||graded", "bo||graded"]),
        (&["Submitted files/Ann Lee/T/Version 1/ai.py", "Working files/Ann Lee/T/ai.py"], &["Ann Lee||graded", "||unplaced"]),
        (&["=SUM(A1)/ai.py", "bo/ai.py"], &["'=SUM(A1)||graded", "bo||graded"]),
    ];
    for (paths, expected) in cases {
        assert_eq!(list(paths, "").unwrap(), expected, "{paths:?}");
    }
}

#[test]
fn two_readings_are_both_shown_with_their_flags() {
    let sections = ["Section A/ann/ai.py", "Section A/bo/ai.py", "Section B/ann/ai.py"];
    let question = list(&sections, "").unwrap_err();
    assert!(question.contains("--depth 0   gives 2 students: Section A, Section B"), "{question}");
    assert!(question.contains("--depth 1   gives 3 students"), "{question}");
    assert_eq!(
        list(&sections, "--depth 1").unwrap(),
        ["bo||graded", "Section A/ann||graded", "Section B/ann||graded"]
    );
    let twice = [
        "one/leeann_12_70_a.py",
        "one/ngbo_13_71_a.py",
        "one/ozcy_14_7_a.py",
        "two/leeann_12_72_a.py",
    ];
    assert!(list(&twice, "").unwrap_err().contains("leeann is in both one and two"));
}

#[test]
fn a_student_with_no_program_gets_the_true_reason_and_a_zero_only_if_it_is_their_fault() {
    let home = Home::default();
    let cases = [
        ("a_1_text.html", "0", "text that was typed in"),
        ("b_2_link.html", "0", "a link"),
        ("c_3_9_tictactoe.py.txt", "0", "tictactoe.py.txt is not a program"),
        ("d_4_9_lab.tar.gz", "", "cannot unpack lab.tar.gz"),
        ("e_5_9_lab.zip", "", "not a whole zip"),
    ];
    cases.iter().for_each(|(file, ..)| home.write(&format!("class/{file}"), "x"));
    let rows = grade(&home, "class --assignment cs50");
    assert_eq!(rows.len(), cases.len());
    for (row, (_, score, reason)) in rows.iter().zip(cases) {
        assert!(row["score"] == score && row["reason"].contains(reason), "{row:?}");
    }
}

#[test]
fn a_download_past_the_limits_is_refused_under_a_cap_on_memory() {
    let home = Home::default();
    let students: Vec<_> = (0..2001).map(|number| (format!("s{number}/ai.py"), "")).collect();
    home.write("students.zip", zip_of(&students));
    // This is only the end of a zip, which says that it has 16 million files.
    home.write("files.zip", [&b"PK\x06\x06"[..], &[0; 31], &[1], &[0; 40]].concat());
    for (zip, limit) in [("students.zip", "limit is 2,000"), ("files.zip", "300,000 files")] {
        home.fails(&format!("prlimit --data=100000000 ttt grade {zip} --list"), 1, limit);
    }
}
