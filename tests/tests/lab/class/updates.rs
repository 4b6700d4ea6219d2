//! Scores stay through later downloads, and in a folder that the first release with scores wrote.

use std::fs;

use ttt_tests::*;

use crate::class::submissions::read_rows;

const GRADE: &str = "ttt grade class --out out --assignment python-lab --points 10";

fn nearly_right() -> String {
    solution("python-lab/plain.py").replace("== \"y\"", "== \"n\"")
}

fn scores(home: &Home) -> Vec<String> {
    read_rows(home).into_iter().map(|row| row["score"].clone()).collect()
}

#[test]
#[ignore = "needs Python"]
fn an_update_raises_scores_and_leaves_the_rest_to_the_instructor() {
    let home = Home::default();
    let right = solution("python-lab/plain.py");
    for (name, program) in [("ann", &right), ("bo", &right), ("cy", &nearly_right())] {
        home.write(&format!("class/{name}/lab.py"), program);
    }
    for name in ["dee", "eve"] {
        home.write(&format!("class/{name}/lab.py"), nearly_right());
    }
    home.output(GRADE);
    let sheet = home.output("cat out/grades.csv");
    let by_hand = sheet.replace("dee,,,lab.py,8.89", "dee,,,lab.py,9");
    home.write("out/grades.csv", by_hand.replace("eve,,,lab.py,8.89", "eve,,,lab.py,3"));
    fs::remove_file(home.path().join("class/ann/lab.py")).unwrap();
    home.write("class/ann/essay.pdf", "");
    home.write("class/bo/lab.py", nearly_right());
    home.write("class/cy/lab.py", &right);
    home.write("class/dee/lab.py", &right);

    let told = home.output(&format!("{GRADE} --update"));
    assert_eq!(scores(&home), ["10", "10", "10", "9", "3"]);
    for words in [
        "1 of them are marked already",
        "ann: no .java",
        "bo: keeps 10; the new upload gets 8.89",
        "cy: from 8.89 to 10",
        "dee: keeps 9 (set by hand); the new upload gets 10",
    ] {
        assert!(told.contains(words), "{words}: {told}");
    }
    for (file, score) in
        [("feedback/ann", 10.0), ("feedback/bo", 10.0), ("held/bo", 8.89), ("feedback.1/cy", 8.89)]
    {
        assert!(
            home.output(&format!("cat out/{file}.txt"))
                .ends_with(&format!("Score: {score} of 10\n"))
        );
    }
    let told = home.output(&format!("{GRADE} --update --overwrite"));
    assert_eq!(scores(&home), ["10", "8.89", "10", "10", "8.89"]);
    assert!(told.contains("eve: from 3 (set by hand) to 8.89"), "{told}");
}

/// Its first three scores were changed by hand. The fixture must never be made again.
fn home_with_the_older_folder() -> Home {
    let home = Home::default();
    home.output(&format!("cp -r {} out", project_file("tests/fixtures/grades-cd996a0")));
    home
}

#[test]
#[ignore = "needs Python"]
fn an_older_folder_keeps_every_score_through_an_update_also_without_its_hidden_file() {
    for has_hidden_file in [true, false] {
        let home = home_with_the_older_folder();
        if !has_hidden_file {
            fs::remove_file(home.path().join("out/.points")).unwrap();
        }
        let report = home.output("cat out/feedback/leeann_11.txt");
        home.write("out/feedback/leeann_11.txt", report.replace("Score: 10", "Score: 8"));
        home.write("class/leeann_11_70_lab.py", solution("python-lab/plain.py"));
        home.write("class/ngbo_13_71_lab.py", nearly_right());
        home.write("class/ozcy_14_72_essay.pdf", "");
        home.write("class/raydee_15_80_lab.py", solution("python-lab/plain.py"));
        home.fails("ttt grade class --out out --assignment python-lab --update", 1, "--points");
        for _ in 0..2 {
            home.output(&format!("{GRADE} --update"));
            assert_eq!(scores(&home), ["8", "9.5", "5", "10"]);
        }
        assert!(!home.path().join("out/.points").exists());
    }
}

#[test]
fn an_older_folder_goes_into_the_gradebook_with_its_scale_and_its_reports() {
    let home = home_with_the_older_folder();
    let header = "Student,ID,Section,Lab\n    Points Possible,,,20\n";
    let rows = |scores: [&str; 4]| {
        let [ann, bo, cy, dee] = scores;
        format!(
            "{header}\"Lee, Ann\",11,A,{ann}\n\"Ng, Bo\",13,A,{bo}\n\"Oz, Cy\",14,A,{cy}\n\"Ray, Dee\",15,A,{dee}\n"
        )
    };
    home.write("export.csv", rows([""; 4]));
    let line = "ttt gradebook out/grades.csv export.csv --column Lab --out import.csv";
    home.fails(line, 1, "out of 10");
    home.output(&format!("{line} --scale --feedback back.zip"));
    assert_eq!(home.output("cat import.csv"), rows(["16", "19", "10", "17.78"]));
    let reports = crate::class::feedback::unzip(&home, "back.zip");
    assert!(
        reports["Bo Ng.txt"].ends_with("Your instructor has set the score.\n\nScore: 19 of 20\n")
    );
    assert!(!reports["Dee Ray.txt"].contains("instructor"));
}
