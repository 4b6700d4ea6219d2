//! From the download and the export to the file that a course's system imports.

use std::fs;

use ttt_tests::*;

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (5500),TicTacToe (5501)\n\
    ,,,,,,Manual Posting\n    Points Possible,,,,,5,10.00\n\
    \"Lee, Ann\",11,12,alee,A,4,\n\"Lee, Ann\",12,13,alee2,A,3,1\n\"Ng, Bo\",13,,bng,A,,\n\
    \"Oz, Cy\",14,,coz,A,,EX\n\"Student, Test\",99,,test,A,,\n";

/// Returns the status, all that was printed, and the file.
fn import(home: &Home, export: &[u8], column_and_flags: &str) -> (i32, String, Vec<u8>) {
    home.write("export.csv", export);
    let line = format!(
        "ttt gradebook out/grades.csv export.csv --column {column_and_flags} --out import.csv"
    );
    let (status, out, errors) = home.run(&line, "");
    (status, out + &errors, fs::read(home.path().join("import.csv")).unwrap_or_default())
}

fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn each_system_gets_its_own_file_also_after_a_german_excel() {
    let bytes = |text: &str| text.as_bytes().to_vec();
    let worksheet =
        "ID,\"Vollständiger Name\",E-Mail-Adresse,Status,Bewertung,Bestwertung,Kommentar\n";
    let blackboard = "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"";
    let (column, brightspace) =
        ("\"TicTacToe [Total Pts: 10 Score] |27\"", "OrgDefinedId,Username,Last Name,First Name");
    let cases = [
        (
            "leeann_12_70_essay.pdf",
            "tictactoe --overwrite",
            bytes(CANVAS),
            bytes(
                "Student,ID,SIS User ID,SIS Login ID,Section,TicTacToe (5501)\n,,,,,Manual Posting\n    Points Possible,,,,,10.00\n\"Lee, Ann\",12,13,alee2,A,7.5\n",
            ),
        ),
        (
            "Participant_44_assignsubmission_file/essay.pdf",
            "Bewertung",
            bytes(&format!(
                "{worksheet}Teilnehmer/in44,Zoë Lee,z@lab.example,ok,,\"10,00\",gut\nTeilnehmer/in45,Bo Ng,b@lab.example,,,\"10,00\",\n"
            )),
            bytes(&format!(
                "{}Teilnehmer/in44,Zoë Lee,z@lab.example,ok,7.5,\"10,00\",gut\n",
                worksheet.replace('"', "")
            )),
        ),
        (
            "Zoë Lee_44_assignsubmission_file/essay.pdf",
            "TicTacToe --as-is",
            bytes(
                "First name,Last name,ID number,Department,Assignment: TicTacToe (Real)\nZoë,Lee,7,,-\nBo,Ng,44,,-\n",
            ),
            bytes("First name,Last name,ID number,Assignment: TicTacToe (Real)\nZoë,Lee,7,7.5\n"),
        ),
        (
            "Lab_zlee_attempt_2026-12-01-14-05-59_essay.pdf",
            "TicTacToe",
            utf_16(&format!(
                "{blackboard}\t\"Last Access\"\t{column}\r\n\"Lee\"\t\"Zoë\"\t\"zlee\"\t\"\"\t\"x\"\t\"\"\r\n\"Ng\"\t\"Bo\"\t\"bng\"\t\"\"\t\"x\"\t\"3\"\r\n"
            )),
            utf_16(&format!(
                "{blackboard}\t{column}\r\n\"Lee\"\t\"Zoë\"\t\"zlee\"\t\"\"\t\"7.5\"\r\n"
            )),
        ),
        (
            "501-77 - Zoë Lee - Dec 1, 2026 926 PM/essay.pdf",
            "TicTacToe",
            bytes(&format!(
                "{brightspace},Quiz,TicTacToe Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#002,#zl,Lee,Zoë,1,,#\n#501,#bng,Ng,Bo,2,,#\n"
            )),
            bytes(&format!(
                "{brightspace},TicTacToe Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n#002,#zl,Lee,Zoë,7.5,#\n"
            )),
        ),
    ];
    for (file, column, export, expected) in cases {
        let home = Home::default();
        home.write(&format!("class/{file}"), "");
        home.output("ttt grade class --out out --assignment cs50 --points 10");
        let mut sheet = csv::Reader::from_path(home.path().join("out/grades.csv")).unwrap();
        let mut row: Vec<String> =
            sheet.records().next().unwrap().unwrap().iter().map(Into::into).collect();
        assert_eq!(row[4], "0");
        row[4] = "7,5".into();
        let german = format!(
            "{}\r\n{}\r\n",
            sheet.headers().unwrap().iter().collect::<Vec<_>>().join(";"),
            row.join(";")
        );
        let plain = fs::read_to_string(home.path().join("out/grades.csv"))
            .unwrap()
            .replacen(",,0,", ",,7.5,", 1);
        for saved in [plain.into_bytes(), encoding_rs::WINDOWS_1252.encode(&german).0.into_owned()]
        {
            home.write("out/grades.csv", saved);
            let (status, printed, written) = import(&home, &export, column);
            assert!(
                status == 0 && printed.contains("Matched 1 student") && printed.contains("Bo Ng"),
                "{file}: {printed}"
            );
            assert_eq!(String::from_utf8_lossy(&written), String::from_utf8_lossy(&expected));
        }
    }
}

#[test]
fn no_score_lands_on_a_guess_and_the_rest_are_still_written() {
    let home = Home::default();
    for (rows, words) in [
        ("Ann Lee,,5", "fits 2 students"),
        ("nobody,,5", "is not in the export"),
        ("ozcy,11,5", "the name of another"),
        ("leeann,77,5", "another ID"),
        ("leeann,11,07. Mai", "not a plain number"),
        ("leeann,11,5\nalee,,6", "the same student"),
    ] {
        home.write("out/grades.csv", format!("student,id,score,out_of\nngbo,13,12,10\n{rows}\n"));
        let (status, printed, written) = import(&home, CANVAS.as_bytes(), "TicTacToe");
        assert!(
            status == 1 && printed.contains(words) && printed.contains("maximum is 10"),
            "{printed}"
        );
        assert!(String::from_utf8(written).unwrap().ends_with("10.00\n\"Ng, Bo\",13,,bng,A,12\n"));
    }
    home.write("out/grades.csv", "student,id,score,out_of\nozcy,14,5,10\nngbo,13,,10\n");
    let (status, printed, written) = import(&home, CANVAS.as_bytes(), "TicTacToe");
    assert!(
        status == 0 && printed.contains("Excused") && written.ends_with(b"10.00\n"),
        "{printed}"
    );
    for column in ["550", "Essay"] {
        let (status, printed, _) = import(&home, CANVAS.as_bytes(), column);
        assert!(status == 1 && printed.contains("Quiz (5500)\n  TicTacToe (5501)"), "{printed}");
    }
    home.fails(
        "ttt gradebook out/grades.csv export.csv --column Quiz --out export.csv",
        1,
        "--out",
    );
}

#[test]
fn a_score_that_the_gradebook_has_stays_and_an_unknown_scale_is_never_sent() {
    let home = Home::default();
    home.write("out/grades.csv", "student,id,score,out_of\nleeann,12,7,10\n");
    let (status, printed, written) = import(&home, CANVAS.as_bytes(), "TicTacToe");
    assert!(status == 1 && printed.contains("leeann (12) has 1 in the gradebook"), "{printed}");
    assert!(written.ends_with(b"10.00\n"));
    for (sheet, words) in [
        ("student,id,score\nngbo,13,7\n", "does not say what its scores are out of"),
        ("student,id,score,out_of\nngbo,13,7,10\nleeann,11,70,100\n", "one scale"),
    ] {
        let home = Home::default();
        home.write("out/grades.csv", sheet);
        let (status, printed, written) = import(&home, CANVAS.as_bytes(), "TicTacToe --scale");
        assert!(status == 1 && printed.contains(words) && written.is_empty(), "{printed}");
    }
}

#[test]
fn the_decimal_sign_is_that_of_the_other_scores_and_not_of_a_section() {
    let home = Home::default();
    home.write("out/grades.csv", "student,id,score,out_of\nngbo,13,7.5,10\n");
    for (quiz, sent) in [("4", ",7.5\n"), ("\"4,5\"", ",\"7,5\"\n")] {
        let export = format!(
            "Student,ID,Section,Quiz,Lab\nPoints Possible,,,5,10\nBo Ng,13,\"1,2\",{quiz},\n"
        );
        assert!(import(&home, export.as_bytes(), "Lab").2.ends_with(sent.as_bytes()));
    }
}
