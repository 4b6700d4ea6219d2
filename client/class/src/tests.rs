//! A term's worth of downloads, late folders, edits, changes of the assignment and imports, in any
//! order. Only the programs are not run: each says whose it is, and which of a few it is.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use rand::prelude::*;
use ttt_sheets::Table;
use ttt_sheets::spreadsheet::plain_csv_line;

use crate::gradebook::{GradebookOptions, write_import};
use crate::outcome::{Outcome, Scores};
use crate::row::Row;
use crate::sheet::{Sheet, report_stem};
use crate::submission::Submission;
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
    ("raydeewithanamethatislongerthanthatofanyreportmaybe", "Ray, Dee", "0900"),
];
const SCORES: [f64; 5] = [0.0, 2.5, 7.0, 9.5, 10.0];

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
    /// Each student's latest upload to Canvas: its name, and what it holds.
    uploads: BTreeMap<usize, (String, String)>,
    /// How often the assignment's file has been changed.
    version: usize,
    /// The students who were named as keeping their rows, since it last was.
    held: BTreeSet<u32>,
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
            let earlier = marks.insert(number(&row[1]).unwrap() as u32, number(&row[4]));
            assert!(earlier.is_none(), "{} has two rows", row[0]);
        }
        marks
    }

    /// Such as `# 007 wrote 3`.
    fn program_of(&mut self, id: &str) -> String {
        format!("# {id} wrote {}", self.random.random_range(0..SCORES.len()))
    }

    fn score_of(&self, program: &str) -> f64 {
        let number: usize = program.rsplit(' ').next().unwrap().parse().unwrap();
        SCORES[(number + self.version) % SCORES.len()]
    }

    fn empty_folder(&self, name: &str) {
        let _ = fs::remove_dir_all(self.path(name));
        fs::create_dir(self.path(name)).unwrap();
    }

    /// Some students upload again, and the download has everybody or only those.
    fn download(&mut self) {
        self.empty_folder("class");
        let (has_everybody, surely) = (self.random.random(), self.random.random_range(0..5));
        for (student, (name, _, id)) in STUDENTS.iter().enumerate() {
            let is_new = student == surely || self.random.random_ratio(1, 4);
            if is_new {
                let file =
                    ["a.py", "a.py", "a.py", "a.py", "a.pdf", "a.rar"].choose(&mut self.random);
                let name = format!("{name}_{id}_{}_{}", self.random.random::<u16>(), file.unwrap());
                let program = self.program_of(id);
                self.uploads.insert(student, (name, program));
            }
            if let Some((name, program)) = self.uploads.get(&student)
                && (is_new || has_everybody)
            {
                fs::write(self.path("class").join(name), program).unwrap();
            }
        }
    }

    fn late_folder(&mut self, name: &str, id: &str) {
        self.empty_folder("late");
        self.empty_folder(&format!("late/{name}"));
        fs::write(self.path(&format!("late/{name}/a.py")), self.program_of(id)).unwrap();
    }

    fn outcome(&self, class: &Class, submission: &Submission, options: &GradeOptions) -> Outcome {
        let file = &submission.files[0];
        if file.path[0].ends_with("pdf") {
            let error = anyhow!(Unrunnable("no program".into()));
            return Outcome::of_error(&error, options.assignment.as_ref()).without_program();
        } else if file.path[0].ends_with("rar") {
            return Outcome::of_error(&anyhow!("cannot open it"), options.assignment.as_ref());
        }
        let program = String::from_utf8(class.archive.read(file.entry).unwrap()).unwrap();
        let total = Score((self.score_of(&program) * 100.0) as u64);
        let (parts, mistakes) = (vec![total], Vec::new());
        let scores = Scores { total, parts, mistakes, are_full: false, have_doubts: false };
        Outcome {
            scores: Some(scores),
            report: format!("{program}\nScore: {total} of 10"),
            ..Outcome::default()
        }
    }

    /// Returns what the instructor is told.
    fn run_grade(&self, folders: &[&str], flags: &[&str]) -> Result<String> {
        let file = format!(
            "name = 'Lab'\nstarter = 'a.py'\n[board]\nform = 'list'\nfree = 0\nx = 1\no = 2\n[[part]]\n\
             role = 'examples'\ncall = 'f'\npoints = 10\ncases = [{{ arguments = [], returns = {} }}]",
            self.version
        );
        let options = GradeOptions {
            path: self.path(folders[0]),
            late: folders[1..].iter().map(|folder| self.path(folder)).collect(),
            out: Some(self.path("out")),
            update: flags.contains(&"--update"),
            overwrite: flags.contains(&"--overwrite"),
            layout: None,
            depth: None,
            assignment: Some(assignment::parse(file.as_bytes(), &|_| Ok(Vec::new())).unwrap()),
            adapters: Vec::new(),
            side: GradedSides::Both,
            timeout: Duration::MAX,
            budget: Duration::MAX,
            jobs: None,
            no_sandbox: false,
        };
        let mut class = Class::read(&options).unwrap();
        let out = OutFolder::open(&self.path("out"), &mut class, &options)?;
        let mut rows = Vec::new();
        for &number in out.wanted() {
            let submission = &class.submissions[number];
            let mut row = Row {
                number,
                submission,
                checksum: out.checksum(number).to_owned(),
                scheme: &class.scheme,
                file: "a.py".into(),
                download_name: submission.download_name.clone(),
                feedback: String::new(),
                outcome: self.outcome(&class, submission, &options),
                standing: None,
            };
            row.feedback = out.write_report(&row, &options).unwrap();
            rows.push(row);
        }
        Ok(out.save(&class, &rows, &options, false).unwrap().1)
    }

    /// Each row has its own student's work, marked by today's assignment, and keeps just that code.
    fn check_rows(&self) {
        let sheet = Sheet::read(&self.path("out/grades.csv")).unwrap();
        for row in 0..sheet.len() {
            let id: u32 = sheet.cell(row, "id").parse().unwrap();
            let report = sheet.report(row).unwrap().body;
            let Some(program) = report.lines().find(|line| line.contains(" wrote ")) else {
                continue;
            };
            assert_eq!(program.split(' ').nth(1).unwrap().parse(), Ok(id), "it has another's mark");
            let is_todays = number(&sheet.cell(row, "ttt_score")) == Some(self.score_of(program));
            assert!(is_todays || self.held.contains(&id), "{id} has an outdated score");
            if sheet.cell(row, "download_name").ends_with(".py") {
                assert_eq!(crate::originals::read(&sheet, row).unwrap(), program);
            }
        }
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

    /// Returns why it was refused, if it was.
    fn grade(&mut self, folders: &[&str], flags: &[&str]) -> Option<String> {
        let (before, files_before) = (self.marks(), self.all_files());
        let told = self.run_grade(folders, flags);
        let (after, files_after) = (self.marks(), self.all_files());
        assert!(files_before.iter().all(|file| files_after.contains(file)), "a file was lost");
        let told = match told {
            Ok(told) => told,
            Err(refusal) => {
                assert_eq!(before, after);
                return Some(refusal.to_string());
            }
        };
        let line_of = |id: &u32| told.lines().find(|line| line.contains(&format!("{id}): ")));
        for (id, &old) in &before {
            let new = after.get(id).copied().flatten();
            if let Some(old) = old.filter(|&old| Some(old) != new) {
                let line = line_of(id).unwrap_or_else(|| panic!("{id} is not named: {told}"));
                assert!(line.replace(',', ".").contains(&format!(" {old}")), "{line}");
            }
            if line_of(id)
                .is_some_and(|line| !line.contains(": from ") && !line.contains("ttt now gives"))
            {
                self.held.insert(*id);
            }
            if flags == ["--update"] && self.version == 0 {
                assert!(new >= old, "{id} fell from {old:?} to {new:?}");
            }
        }
        if flags != ["--update"] {
            self.by_hand.clear();
        }
        assert!(self.by_hand.iter().all(|(id, mark)| after[id] == *mark), "{told}");
        self.check_rows();
        None
    }

    fn grade_a_download(&mut self, flags: &[&str]) {
        self.download();
        let before = self.marks();
        if let Some(refusal) = self.grade(&["class"], flags) {
            assert!(self.version > 0 && refusal.contains("whole download"), "{refusal}");
            return;
        }
        let after = self.marks();
        // A spreadsheet has not touched the IDs in the names of these files.
        for file in self.path("class").read_dir().unwrap() {
            let name = file.unwrap().file_name().into_string().unwrap();
            let id: u32 = name.split('_').nth(1).unwrap().parse().unwrap();
            let uploaded =
                self.score_of(&fs::read_to_string(self.path("class").join(&name)).unwrap());
            let may_stay = before.contains_key(&id) && flags == ["--update"];
            assert!(!name.ends_with(".py") || after[&id] == Some(uploaded) || may_stay);
        }
    }

    /// The folder is named as the manual says. Its student may have no row yet, and a namesake may.
    fn grade_a_late_folder(&mut self) {
        let &(name, _, id) = STUDENTS.choose(&mut self.random).unwrap();
        let sheet = cells(&self.path("out/grades.csv"));
        if sheet.iter().any(|row| row[0] == name) {
            self.late_folder(name, id);
            let refusal = self.grade(&["late"], &["--update"]).expect("a name alone was taken");
            assert!(refusal.contains("name their folder"), "{refusal}");
        }
        self.late_folder(&report_stem(name, id), id);
        let has_a_row = self.marks().contains_key(&id.parse().unwrap());
        let folders: &[&str] =
            if has_a_row && self.random.random() { &["class", "late"] } else { &["late"] };
        match self.grade(folders, &["--update"]) {
            Some(refusal) => {
                assert!(self.version > 0 && refusal.contains("whole download"), "{refusal}")
            }
            None => assert!(self.marks()[&id.parse().unwrap()].is_some()),
        }
    }

    fn change_the_assignment(&mut self) {
        self.version += 1;
        self.held.clear();
    }

    /// Perhaps changes a score, and then saves the sheet as some spreadsheet would.
    fn edit(&mut self) {
        let mut rows = cells(&self.path("out/grades.csv"));
        if self.random.random() {
            let row = rows[1..].choose_mut(&mut self.random).unwrap();
            // No program gets these.
            row[4] = ["1.25", "8.75"].choose(&mut self.random).unwrap().to_string();
            self.by_hand.insert(number(&row[1]).unwrap() as u32, number(&row[4]));
        }
        rows[1..].shuffle(&mut self.random);
        let (drops_zeros, is_german) = (self.random.random(), self.random.random());
        if drops_zeros && self.random.random() {
            // pandas makes floats of the IDs.
            rows[1..]
                .iter_mut()
                .for_each(|row| row[1] = format!("{:.1}", number(&row[1]).unwrap()));
        }
        let mut text = String::new();
        for row in &mut rows {
            for cell in row.iter_mut() {
                match number(cell) {
                    Some(_) if cell.ends_with(".0") => {}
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
    for seed in 0..25 {
        println!("seed {seed}");
        let mut term = Term {
            folder: tempfile::tempdir().unwrap(),
            random: StdRng::seed_from_u64(seed),
            uploads: BTreeMap::new(),
            version: 0,
            held: BTreeSet::new(),
            gradebook: Marks::new(),
            by_hand: Marks::new(),
        };
        term.grade_a_download(&[]);
        for _ in 0..20 {
            match term.random.random_range(0..17) {
                0 => term.grade_a_download(&[]),
                1 => term.grade_a_download(&["--update", "--overwrite"]),
                2..7 => term.grade_a_download(&["--update"]),
                7..10 => term.edit(),
                11..15 => term.grade_a_late_folder(),
                15 => term.change_the_assignment(),
                10 => term.import(&[]),
                _ => term.import(&["--overwrite"]),
            }
        }
    }
}
