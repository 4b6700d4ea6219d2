//! A term's worth of downloads, edits and imports in any order. Only the programs are not run: each
//! says what it scores.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::anyhow;
use rand::prelude::*;
use ttt_sheets::Table;
use ttt_sheets::spreadsheet::plain_csv_line;

use crate::gradebook::{GradebookOptions, write_import};
use crate::layout::Layout;
use crate::outcome::{Outcome, Scores};
use crate::row::Row;
use crate::{Class, GradeOptions, OutFolder};
use ttt_grader::ai::GradedSides;
use ttt_grader::assignment::{self, Score};
use ttt_grader::run::Unrunnable;

/// Two are namesakes, and a spreadsheet will change most of the IDs.
const STUDENTS: [(&str, &str, &str); 5] = [
    ("leeann", "Lee, Ann", "0012345"),
    ("leeann", "Lee, Ann", "0012346"),
    ("ngbo", "Ng, Bo", "007"),
    ("ozcy", "Oz, Cy", "81"),
    ("raydee", "Ray, Dee", "0900"),
];
const SCORES: [&str; 5] = ["0", "2.5", "7", "9.5", "10"];

/// Each student's score, by their ID without its zeros. It is `None` where the cell is empty.
type Marks = BTreeMap<u32, Option<f64>>;

fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok()
}

fn cells(file: &Path) -> Vec<Vec<String>> {
    Table::read(file)
        .map_or(Vec::new(), |table| table.rows.iter().map(|row| row.to_strings()).collect())
}

struct Term {
    folder: tempfile::TempDir,
    random: StdRng,
    /// Each student's latest upload: its name, and what it holds.
    uploads: BTreeMap<usize, (String, &'static str)>,
    gradebook: Marks,
    /// The marks that the instructor typed, and that ttt has not been told to replace.
    by_hand: Marks,
}

impl Term {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn text_of(&self, name: &str) -> String {
        self.path(name).display().to_string()
    }

    fn marks(&self) -> Marks {
        let mut marks = Marks::new();
        for row in cells(&self.path("out/grades.csv")).iter().skip(1) {
            let earlier = marks.insert(row[1].parse().unwrap(), number(&row[4]));
            assert!(earlier.is_none(), "{} has two rows", row[0]);
        }
        marks
    }

    /// Some students upload again, and the download has everybody or only those.
    fn download(&mut self) {
        let _ = fs::remove_dir_all(self.path("class"));
        fs::create_dir(self.path("class")).unwrap();
        let (has_everybody, surely) = (self.random.random(), self.random.random_range(0..5));
        for (student, (name, _, id)) in STUDENTS.iter().enumerate() {
            let is_new = student == surely || self.random.random();
            if is_new {
                let file = ["a.py", "a.py", "a.py", "a.pdf", "a.rar"].choose(&mut self.random);
                let name = format!("{name}_{id}_{}_{}", self.random.random::<u16>(), file.unwrap());
                self.uploads.insert(student, (name, SCORES.choose(&mut self.random).unwrap()));
            }
            if let Some((name, score)) = self.uploads.get(&student)
                && (is_new || has_everybody)
            {
                fs::write(self.path("class").join(name), score).unwrap();
            }
        }
    }

    fn outcome(&self, id: &str, options: &GradeOptions) -> Outcome {
        let student = STUDENTS.iter().position(|student| student.2 == id).unwrap();
        let (name, score) = &self.uploads[&student];
        if name.ends_with("pdf") {
            let error = anyhow!(Unrunnable("no program".into()));
            return Outcome::of_error(&error, options.assignment.as_ref()).without_program();
        } else if name.ends_with("rar") {
            return Outcome::of_error(&anyhow!("cannot open it"), options.assignment.as_ref());
        }
        let total = Score((number(score).unwrap() * 100.0) as u64);
        let (parts, mistakes) = (vec![total], Vec::new());
        let scores = Scores { total, parts, mistakes, are_full: false, have_doubts: false };
        Outcome {
            scores: Some(scores),
            report: format!("Score: {score} of 10"),
            ..Outcome::default()
        }
    }

    /// Returns what the instructor is told.
    fn run_grade(&self, flags: &[&str]) -> String {
        let out = self.text_of("out");
        let mut assignment = assignment::find("cs50").unwrap();
        assignment::set_points(&mut assignment, "minimax=10").unwrap();
        let options = GradeOptions {
            path: self.path("class"),
            out: Some(self.path("out")),
            update: flags.contains(&"--update"),
            overwrite: flags.contains(&"--overwrite"),
            layout: Some(Layout::Canvas),
            depth: None,
            assignment: Some(assignment),
            adapters: Vec::new(),
            side: GradedSides::Both,
            timeout: Duration::MAX,
            budget: Duration::MAX,
            jobs: None,
            no_sandbox: false,
        };
        let class = Class::read(&options).unwrap();
        let out = OutFolder::open(Path::new(&out), &class, &options).unwrap();
        let mut rows = Vec::new();
        for &number in out.wanted() {
            let submission = &class.submissions[number];
            let mut row = Row {
                number,
                submission,
                checksum: submission.checksum(&class.archive),
                file: String::new(),
                download_name: String::new(),
                feedback: String::new(),
                outcome: self.outcome(&submission.id, &options),
                standing: None,
            };
            row.feedback = out.write_report(&row, &options).unwrap();
            rows.push(row);
        }
        out.save(&class, &rows, &options, false).unwrap().1
    }

    /// The contents of every sheet and report.
    fn all_files(&self) -> Vec<Vec<u8>> {
        let list = |folder: PathBuf| {
            folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path())
        };
        let paths = list(self.path("out")).flat_map(|path| list(path.clone()).chain([path]));
        paths
            .filter(|path| !path.ends_with("summary.html"))
            .filter_map(|path| fs::read(path).ok())
            .collect()
    }

    fn grade(&mut self, flags: &[&str]) {
        self.download();
        let (before, files_before) = (self.marks(), self.all_files());
        let told = self.run_grade(flags);
        let (after, files_after) = (self.marks(), self.all_files());
        assert!(files_before.iter().all(|file| files_after.contains(file)), "a file was lost");
        for (id, &old) in &before {
            let new = after.get(id).copied().flatten();
            if let Some(old) = old.filter(|&old| Some(old) != new) {
                let line = told.lines().find(|line| line.contains(&format!("{id}): ")));
                let line = line.unwrap_or_else(|| panic!("{id} is not named: {told}"));
                assert!(line.replace(',', ".").contains(&format!(" {old}")), "{line}");
            }
            if flags == ["--update"] {
                assert!(new >= old, "{id} fell from {old:?} to {new:?}");
            }
        }
        if flags != ["--update"] {
            self.by_hand.clear();
        }
        assert!(self.by_hand.iter().all(|(id, mark)| after[id] == *mark), "{told}");
        // A spreadsheet has not touched the IDs in the names of these files.
        for file in self.path("class").read_dir().unwrap() {
            let name = file.unwrap().file_name().into_string().unwrap();
            let id: u32 = name.split('_').nth(1).unwrap().parse().unwrap();
            let uploaded = number(&fs::read_to_string(self.path("class").join(&name)).unwrap());
            let is_named = told.contains(&format!("{id}): "));
            let was_edited = before.get(&id).is_some_and(|_| flags == ["--update"]);
            assert!(!name.ends_with(".py") || after[&id] == uploaded || is_named || was_edited);
        }
    }

    /// Perhaps changes a score, and then saves the sheet as some spreadsheet would.
    fn edit(&mut self) {
        let mut rows = cells(&self.path("out/grades.csv"));
        if self.random.random() {
            let row = rows[1..].choose_mut(&mut self.random).unwrap();
            // No program gets these.
            row[4] = ["1.25", "8.75"].choose(&mut self.random).unwrap().to_string();
            self.by_hand.insert(row[1].parse().unwrap(), number(&row[4]));
        }
        rows[1..].shuffle(&mut self.random);
        let (drops_zeros, is_german) = (self.random.random(), self.random.random());
        let mut text = String::new();
        for row in &mut rows {
            for cell in row.iter_mut() {
                match number(cell) {
                    Some(value) if cell.contains(['.', ',']) || drops_zeros => {
                        *cell = value.to_string()
                    }
                    _ => continue,
                }
                if is_german {
                    *cell = cell.replace('.', ",");
                }
            }
            text += &if is_german { row.join(";") + "\r\n" } else { plain_csv_line(&*row) };
        }
        fs::write(self.path("out/grades.csv"), text).unwrap();
    }

    fn import(&mut self, flags: &[&str]) {
        let mut export = String::from("Student,ID,Section,Lab\n    Points Possible,,,10\n");
        for (_, name, id) in STUDENTS {
            let present = self.gradebook.get(&id.parse().unwrap()).copied().flatten();
            export += &format!(
                "\"{name}\",{id},A,{}\n",
                present.map_or(String::new(), |score| score.to_string())
            );
        }
        fs::write(self.path("export.csv"), export).unwrap();
        let [sheet, export, out] =
            ["out/grades.csv", "export.csv", "import.csv"].map(|name| self.text_of(name));
        let options = GradebookOptions {
            grades: sheet.into(),
            export: export.into(),
            column: "Lab".into(),
            out: out.clone().into(),
            overwrite: flags.contains(&"--overwrite"),
            ..GradebookOptions::default()
        };
        let import = write_import(&options).unwrap();
        let told = [import.report, import.unplaced].concat();
        let is_named =
            |id: &u32| told.iter().any(|line| line.to_string().contains(&format!("{id})")));
        let marks = self.marks();
        for row in &cells(Path::new(&out))[2..] {
            let (id, sent) = (row[1].parse().unwrap(), number(&row[3]));
            assert!(sent.is_some() && sent == marks[&id]);
            let old = self.gradebook.insert(id, sent).flatten();
            assert!(old.is_none() || old == sent || (flags == ["--overwrite"] && is_named(&id)));
        }
        for (id, mark) in &marks {
            assert!(self.gradebook.get(id) == Some(mark) || is_named(id), "{id}: {told:?}");
        }
    }
}

#[test]
fn no_score_is_lost_or_changed_unless_its_student_is_named() {
    for seed in 0..40 {
        println!("seed {seed}");
        let mut term = Term {
            folder: tempfile::tempdir().unwrap(),
            random: StdRng::seed_from_u64(seed),
            uploads: BTreeMap::new(),
            gradebook: Marks::new(),
            by_hand: Marks::new(),
        };
        term.grade(&[]);
        for _ in 0..15 {
            match term.random.random_range(0..12) {
                0 => term.grade(&[]),
                1 => term.grade(&["--update", "--overwrite"]),
                2..6 => term.grade(&["--update"]),
                6..10 => term.edit(),
                10 => term.import(&[]),
                _ => term.import(&["--overwrite"]),
            }
        }
    }
}
