//! `ttt gradebook`: puts a sheet's scores into a file that a course's system can import.

mod export;
mod feedback;
mod matching;
mod scale;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ttt_protocol::Text;
use ttt_screen::counted;
use ttt_sheets::{Table, name_key};

use self::export::{Export, Sent, System};
use self::feedback::{Feedback, Letter};
use self::scale::Scale;
pub use self::scale::ScaleChoice;
use super::sheet::{Sheet, is_same_score, parse_score};
use super::whole_file::write_whole;
use super::{scheme, unplaced};

/// What the instructor asks of `ttt gradebook`.
#[derive(Default)]
pub struct GradebookOptions {
    /// The sheet that `ttt grade` wrote.
    pub grades: PathBuf,
    /// The gradebook, as the course's system exported it.
    pub export: PathBuf,
    /// The title of the column for these scores, or a part of it.
    pub column: String,
    /// The file to write.
    pub out: PathBuf,
    pub scale: ScaleChoice,
    /// Whether the scores that the gradebook has already are replaced.
    pub overwrite: bool,
    /// The zip to write the reports into.
    pub feedback: Option<PathBuf>,
}

#[derive(Default)]
pub struct Import {
    bytes: Vec<u8>,
    zip: Vec<u8>,
    /// What to do with the file of scores.
    pub advice_on_scores: &'static str,
    /// What to do with the zip.
    pub advice_on_reports: &'static str,
    /// What was matched, and who is left out for a good reason.
    pub report: Vec<Text>,
    pub warnings: Vec<Text>,
    /// One line for each score that is not in the file.
    pub unplaced: Vec<Text>,
}

pub fn write_import(options: &GradebookOptions) -> Result<Import> {
    let GradebookOptions { grades, export, out, feedback, .. } = options;
    let mut in_use = vec![grades, export];
    for (flag, path) in [("--out", Some(out)), ("--feedback", feedback.as_ref())] {
        let Some(path) = path else { continue };
        ensure!(
            !in_use.iter().any(|other| is_same_file(path, other)),
            "{flag} is one of this command's other files; choose another name"
        );
        in_use.push(path);
    }
    if let Some(zip) = feedback {
        ensure!(
            !zip.exists() || feedback::is_our_zip(zip),
            "{} is there already, and is no feedback that ttt wrote; give --feedback another name",
            zip.display()
        );
    }
    let sheet = Sheet::read(grades)?;
    let table = Table::read(export).with_context(|| format!("cannot read {}", export.display()))?;
    let import = Import::of(&sheet, &table, options)?;
    let write = |path: &Path, bytes| {
        write_whole(path, bytes).with_context(|| {
            format!("cannot write {}; close it, or choose another name", path.display())
        })
    };
    if let Some(path) = feedback {
        write(path, &import.zip)?;
    }
    write(out, &import.bytes)?;
    Ok(import)
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other || matches!((one.canonicalize(), other.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// Places the sheet's scores one by one, and notes whoever must be named.
struct Placing<'a> {
    export: &'a Export<'a>,
    sheet: &'a Sheet,
    options: &'a GradebookOptions,
    scale: Scale,
    groups: Vec<&'a str>,
    feedback: Feedback<'a>,
    /// One for each of the export's students.
    sent: Vec<Option<Sent>>,
    import: Import,
    excused: Vec<String>,
}

impl Placing<'_> {
    /// `student` is a position in the export, and `row` one in the sheet.
    fn place(&mut self, row: usize, student: usize, score: f64) {
        let person = &self.export.students[student].1;
        let group = self.groups.get(student).map(|group| name_key(group));
        let is_for_a_group = group == Some(name_key(&self.sheet.cell(row, "student")));
        let who = if is_for_a_group { person.full_name.clone() } else { self.sheet.who(row) };
        let score = self.scale.convert(score);
        let present = self.export.present_score(student);
        if present.is_some_and(|cell| cell.eq_ignore_ascii_case("EX")) {
            return self.excused.push(who);
        }
        if let Some(why) = self.export.why_skipped(student, score) {
            return self
                .import
                .unplaced
                .push(format!("{who}, with the score {score}, {why}").into());
        }
        if let Some(other) = present.filter(|cell| !is_same_score(cell, &score.to_string())) {
            if !self.options.overwrite {
                let line = format!(
                    "{who} has {other} in the gradebook, which stays; --overwrite would make it {score}"
                );
                return self.import.unplaced.push(line.into());
            }
            self.import
                .report
                .push(format!("Replacing the score of {who}: from {other} to {score}.").into());
        }
        if let Some(maximum) = self.export.maximum().filter(|&maximum| score > maximum) {
            self.import
                .warnings
                .push(format!("{who} gets {score}, and the column's maximum is {maximum}").into());
        }
        let letter = Letter { row, person, is_for_a_group, score: self.scale.describe(score) };
        let comment = self.feedback.summary(&letter);
        let adds_comment = self.options.feedback.is_some();
        if adds_comment && let Err(why) = self.feedback.add(&letter) {
            self.import
                .warnings
                .push(format!("the zip has no report for {who}, because {why}").into());
        }
        self.sent[student] = Some(Sent { score, comment, adds_comment });
    }
}

/// Why a student with no row may have handed in something all the same.
fn reasons_for_having_no_row(sheet: &Sheet, groups: &[String]) -> Vec<Text> {
    let mut reasons = Vec::new();
    let list = sheet.beside(unplaced::FILE);
    for program in unplaced::read(&list) {
        reasons.push(format!(
            "{program} is unplaced, and may be the work of a student with no row; mark it as late work, and then delete its line in {}",
            list.display()
        ));
    }
    for group in groups {
        reasons.push(format!(
            "{group} is not named as its student is, so it may be a group, whose file has the ID of only one member; \
             for each other member, add a row with their name, their ID and the score"
        ));
    }
    reasons.into_iter().map(Text::from).collect()
}

impl Import {
    pub fn of(sheet: &Sheet, table: &Table, options: &GradebookOptions) -> Result<Import> {
        ensure!(
            sheet.column("score").is_some(),
            "the sheet has no scores; grade the class with --assignment"
        );
        let export = Export::of(table, &options.column).context("cannot use the export")?;
        let mut placing = Placing {
            export: &export,
            sheet,
            options,
            scale: Scale::between(sheet.out_of()?, export.maximum(), options.scale)?,
            groups: export.groups(),
            feedback: Feedback::new(sheet, export.system),
            sent: vec![None; export.students.len()],
            import: Import::default(),
            excused: Vec::new(),
        };
        let mut has_a_row = vec![false; export.students.len()];
        let mut without_score = Vec::new();
        let mut groups = Vec::new();
        for (row, found) in matching::match_rows(sheet, &export).into_iter().enumerate() {
            let (who, written) = (sheet.who(row), sheet.cell(row, "score"));
            for &student in found.iter().flatten() {
                has_a_row[student] = true;
                if matching::may_be_a_canvas_group(sheet, row, &export, student) {
                    groups.push(who.clone());
                }
            }
            match (found, parse_score(&written)) {
                _ if written.is_empty() && who.is_empty() => {}
                _ if written.is_empty() => without_score.push(who),
                _ if sheet.has_only_a_part_changed(row) => {
                    let line = format!(
                        "{who} has a part that was changed by hand, but the score is still {written}; change the score too, or put the part back"
                    );
                    placing.import.unplaced.push(line.into());
                }
                _ if scheme::is_left_behind(sheet, row) && !sheet.is_set_by_hand(row) => {
                    let line = format!(
                        "{who} has the score {written} by an earlier scheme than the others; mark their files again with --update, or set the score by hand"
                    );
                    placing.import.unplaced.push(line.into());
                }
                (Ok(students), Some(score)) => {
                    for student in students {
                        placing.place(row, student, score);
                    }
                }
                (_, None) => {
                    let why =
                        "which is not a plain number; a spreadsheet may have made a date of it";
                    placing
                        .import
                        .unplaced
                        .push(format!("{who} has the score {written:?}, {why}").into());
                }
                (Err(why), Some(_)) => placing
                    .import
                    .unplaced
                    .push(format!("{who}, with the score {written}, {why}").into()),
            }
        }

        let Placing { mut import, sent, feedback, excused, .. } = placing;
        let count = counted(sent.iter().flatten().count(), "student");
        import
            .report
            .insert(0, format!("Matched {count}, for the column {}.", export.title()).into());
        let absent = export.students.iter().zip(has_a_row).filter(|(_, has_a_row)| !has_a_row);
        let absent: Vec<String> = absent.map(|((_, person), _)| person.full_name.clone()).collect();
        let mut doubts = Vec::new();
        if !absent.is_empty() {
            doubts = reasons_for_having_no_row(sheet, &groups);
        }
        let nothing = if import.unplaced.is_empty() && doubts.is_empty() {
            "Handed in nothing"
        } else {
            "No row in the sheet"
        };
        import.warnings.extend(doubts);
        if export.may_hide_locks() {
            let warning = "ttt cannot read in this language which grades are locked, and Moodle skips those without a word; look at them after the upload";
            import.warnings.push(warning.into());
        }
        for (heading, names) in [
            (nothing, absent),
            ("No score in the sheet", without_score),
            ("Excused, and left so", excused),
        ] {
            if !names.is_empty() {
                import.report.push(format!("{heading}: {}.", names.join(", ")).into());
            }
        }
        import.bytes = table.write_alike(&export.rows_to_import(&sent));
        import.zip = feedback.to_zip()?;
        import.advice_on_reports = feedback.advice();
        import.advice_on_scores = match export.system {
            System::MoodleWorksheet => {
                "In the assignment, choose Upload grading worksheet, which needs the feedback type Offline \
                 grading worksheet in its settings."
            }
            _ => "Import it into your gradebook.",
        };
        Ok(import)
    }
}
