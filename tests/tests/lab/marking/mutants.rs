//! Changes a right solution by one operator or constant at a time. Each change must lose marks in
//! its own part and in no other, unless it leaves the function right.
//!
//! That is about 150 runs, so only a sample is tried unless `TTT_MUTANTS` is `all`.

use std::collections::BTreeSet;

use ttt_tests::*;

const SAMPLE_EVERY: usize = 16;

#[rustfmt::skip]
const CHANGES: [(&str, &str); 32] = [
    (" < ", " <= "), (" < ", " > "), (" > ", " >= "), (" > ", " < "), (" == ", " != "), (" != ", " == "),
    (" || ", " && "), (" or ", " and "), (" and ", " or "), (" not ", " "), (" - ", " + "),
    ("True", "False"), ("False", "True"), ("true", "false"), ("++", "--"), ("max ", "min "), (" min", " max"),
    ("0", "1"), ("1", "2"), ("2", "3"), ("3", "2"), ("3", "4"), ("4", "5"), ("5", "6"), ("6", "7"), ("7", "8"),
    ("8", "9"), ("9", "8"), ("'X'", "'O'"), ("'O'", "'X'"), ("' '", "'-'"), ("\"X\"", "\"O\""),
];

/// `still_right` has the changed lines that the assignment allows, without their indentation.
fn assert_mutants_lose(path: &str, parts: &[(&str, &str)], still_right: &[&str]) {
    let right = solution(path);
    let mut mutants = Vec::new();
    for (old, new) in CHANGES {
        for (at, _) in right.match_indices(old) {
            let is_above = |(heading, _): &&(&str, &str)| right[..at].contains(heading);
            // The parts are in the order of the file.
            let Some((_, part)) = parts.iter().rfind(is_above) else { continue };
            let source = format!("{}{new}{}", &right[..at], &right[at + old.len()..]);
            let line =
                source.lines().nth(right[..at].matches('\n').count()).unwrap().trim().to_owned();
            // A change to a function's name is no change to its work.
            if !line.starts_with("def ") {
                mutants.push((source, line, *part));
            }
        }
    }
    let every =
        if std::env::var("TTT_MUTANTS").is_ok_and(|it| it == "all") { 1 } else { SAMPLE_EVERY };
    let sample: Vec<_> = mutants.into_iter().step_by(every).collect();
    println!("{path}: {} mutants", sample.len());
    assert!(sample.len() > 1);
    let surprises = on_every_core(sample, |(source, line, part)| {
        let marks = Marks::of(path, &source);
        let is_right = still_right.contains(&line.as_str());
        let expected = if is_right { BTreeSet::new() } else { BTreeSet::from([part.to_owned()]) };
        let does_not_compile = marks.text().contains("does not compile");
        (marks.failed_parts() != expected && !does_not_compile)
            .then(|| format!("{line}  failed {:?}", marks.failed_parts()))
    });
    let surprises: Vec<String> = surprises.into_iter().flatten().collect();
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

#[test]
#[ignore = "needs Java"]
fn of_the_java_lab() {
    let parts = ["initBoard", "moveHuman", "moveAI"].map(|name| (name, name));
    assert_mutants_lose(
        "java-lab/Plain.java",
        &parts,
        &[r#"System.out.print("Row or column? ");"#],
    );
}

#[test]
#[ignore = "needs Python"]
fn of_the_python_lab() {
    let source = solution("python-lab/plain.py");
    let headings = source.lines().filter(|line| line.starts_with("def "));
    let parts: Vec<_> = headings.map(|line| (line, line[4..].split('(').next().unwrap())).collect();
    let either_may_begin = [
        "if random.randint(0, 1) != 0:",
        "if random.randint(0, 1) == 1:",
        "if random.randint(0, 2) == 0:",
    ];
    assert_mutants_lose("python-lab/plain.py", &parts, &either_may_begin);
}

#[test]
#[ignore = "needs Python"]
fn of_cs50() {
    let source = solution("cs50/plain.py");
    let headings =
        source.lines().filter(|line| line.starts_with("def ") && !line.contains("value"));
    let parts: Vec<_> = headings.map(|line| (line, line[4..].split('(').next().unwrap())).collect();
    let same_in_a_full_line =
        ["return line[1]", "if line[1] != EMPTY and line[0] == line[1] == line[2]:"];
    assert_mutants_lose("cs50/plain.py", &parts, &same_in_a_full_line);
}
