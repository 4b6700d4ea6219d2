//! The zip of reports that a course's system takes back.

use std::collections::HashSet;
use std::io::{Cursor, Write};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use ttt_grader::run::printable;
use ttt_sheets::Person;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::export::System;
use crate::entry::{ending, safe_name};
use crate::originals;
use crate::report::{self, Report};
use crate::sheet::{MOODLE_FOLDER, Sheet, is_same_score};
use crate::summary::escape;

/// This tells our zip from the download, which must never be replaced.
const COMMENT: &str = "Feedback from ttt";

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Moodle,
    Canvas,
    Plain,
}

/// One student's report, as it is sent.
pub(super) struct Letter<'a> {
    /// The student's row in the sheet.
    pub row: usize,
    pub person: &'a Person,
    /// The row is a whole group's.
    pub is_for_a_group: bool,
    /// Such as `9 of 10`.
    pub score: String,
}

pub(super) struct Feedback<'a> {
    sheet: &'a Sheet,
    system: System,
    form: Form,
    files: Vec<(String, Vec<u8>)>,
    names_in_use: HashSet<String>,
}

impl<'a> Feedback<'a> {
    pub(super) fn new(sheet: &'a Sheet, system: System) -> Feedback<'a> {
        let names: Vec<String> =
            (0..sheet.len()).map(|row| sheet.cell(row, "download_name")).collect();
        let form = if system == System::MoodleWorksheet
            || names.iter().any(|name| name.contains(MOODLE_FOLDER))
        {
            Form::Moodle
        } else if names.iter().any(|name| !name.is_empty()) {
            Form::Canvas
        } else {
            Form::Plain
        };
        Feedback { sheet, system, form, files: Vec::new(), names_in_use: HashSet::new() }
    }

    /// What the instructor does with the zip.
    pub(super) fn advice(&self) -> &'static str {
        match self.form {
            Form::Moodle => {
                "Upload it only after the scores, or Moodle skips them all. In the assignment, choose Upload \
                 multiple feedback files in a zip, which needs the feedback type Feedback files in its settings."
            }
            Form::Canvas => "In Canvas's assignment, choose Re-Upload Submissions.",
            Form::Plain => {
                "It is a plain zip of the reports, for you to hand out: ttt knows an upload only for a \
                 download from Moodle or Canvas that this release has graded."
            }
        }
    }

    /// The row's report, unless that is missing or is of another run.
    fn report(&self, row: usize) -> Option<Report> {
        let report = self.sheet.report(row)?;
        let score = report.score.as_ref().map_or("", |(score, _)| score);
        is_same_score(score, &self.sheet.cell(row, "ttt_score")).then_some(report)
    }

    /// One line, for Moodle's worksheet.
    pub(super) fn summary(&self, letter: &Letter) -> String {
        let report = self.report(letter.row).unwrap_or_default();
        let mut summary = format!("Score: {}.", letter.score);
        if !report.part_lines().is_empty() {
            summary += &format!(" The automatic checks gave {}.", report.part_lines().join("; "));
        }
        if let Some(comment) = self.comment(letter.row) {
            // Moodle takes a comment for HTML.
            summary += &format!(" Your instructor writes: {}", escape(&comment.replace('\n', " ")));
        }
        summary
    }

    /// What the instructor has written for the student. No other column of theirs is ever sent.
    fn comment(&self, row: usize) -> Option<String> {
        let comment = printable(&self.sheet.cell(row, "comment_to_student"));
        if comment.is_empty() { None } else { Some(comment) }
    }

    fn text(&self, letter: &Letter) -> Result<String> {
        let report =
            self.report(letter.row).context("their report is missing, or is of another run")?;
        let assignment = self.sheet.cell(letter.row, "assignment");
        let subject =
            assignment.rsplit_once(' ').map(|(name, _)| name).filter(|name| !name.is_empty());
        let heading = report::heading(&letter.person.full_name, subject.unwrap_or("tic-tac-toe"));
        let mut blocks = vec![heading, report.body];
        let checked = report.score.map(|(score, out_of)| format!("{score} of {out_of}"));
        if let Some(checked) = checked.filter(|checked| *checked != letter.score) {
            blocks.push(format!("The automatic checks gave {checked}."));
        }
        if self.sheet.is_set_by_hand(letter.row) {
            blocks.push("Your instructor has set the score.".into());
        }
        if let Some(comment) = self.comment(letter.row) {
            blocks.push(format!("Your instructor writes: {comment}"));
        }
        blocks.push(format!("Score: {}\n", letter.score));
        Ok(blocks.join("\n\n"))
    }

    /// Fails with the reason if this student's report cannot go into the zip.
    pub(super) fn add(&mut self, letter: &Letter) -> Result<()> {
        let text = self.text(letter)?;
        let name = safe_name(&letter.person.full_name);
        let file = match self.form {
            Form::Moodle => {
                // Moodle splits the folder's name at its underscores.
                let folder = format!("{}_{}", name.replace('_', " "), self.participant(letter)?);
                (format!("{folder}{MOODLE_FOLDER}file/report.txt"), text.into_bytes())
            }
            Form::Canvas => self.for_canvas(letter.row, &text)?,
            Form::Plain => {
                let numbered = (2..).map(|number| format!("{name}-{number}.txt"));
                let mut choices = [format!("{name}.txt")].into_iter().chain(numbered);
                let free = choices.find(|choice| self.names_in_use.insert(choice.to_lowercase()));
                (free.unwrap_or_default(), text.into_bytes())
            }
        };
        self.files.push(file);
        Ok(())
    }

    /// Moodle gives a file to the participant whose number is in its folder's name.
    fn participant(&self, letter: &Letter) -> Result<String> {
        if self.system == System::MoodleWorksheet {
            return Ok(letter.person.ids[0].clone());
        }
        let name = self.sheet.cell(letter.row, "download_name");
        let number = name.split_once(MOODLE_FOLDER).and_then(|(who, _)| who.rsplit_once('_'));
        match number {
            Some((_, number)) if !letter.is_for_a_group => Ok(safe_name(number)),
            _ => bail!("only the grading worksheet has their number in Moodle"),
        }
    }

    /// The student sees it under the name of their own file, so it must be a file of that kind.
    fn for_canvas(&self, row: usize, text: &str) -> Result<(String, Vec<u8>)> {
        let name = safe_name(&self.sheet.cell(row, "download_name"));
        let original = || originals::read(self.sheet, row);
        let bytes = match ending(&name).as_str() {
            "ipynb" => with_first_cell(&original()?, text).context("their notebook is damaged")?,
            "zip" => zip_of(&[("report.txt".into(), text.into())])?,
            _ => {
                let comment = ttt_grader::run::as_comment(name.as_ref(), text)
                    .context("Canvas has no program of theirs to put it in")?;
                format!("{comment}\n{}", original()?).into_bytes()
            }
        };
        Ok((name, bytes))
    }

    pub(super) fn to_zip(&self) -> Result<Vec<u8>> {
        zip_of(&self.files)
    }
}

fn with_first_cell(notebook: &str, text: &str) -> Option<Vec<u8>> {
    let mut notebook: Value = serde_json::from_str(notebook).ok()?;
    let mut cell = json!({ "cell_type": "raw", "metadata": {}, "source": text });
    // From version 4.5 each cell must have an `id` of its own. Before that, none may.
    if notebook["nbformat_minor"].as_u64() >= Some(5) {
        let cells = notebook["cells"].as_array()?;
        let mut ids = (1..).map(|number| format!("feedback-{number}"));
        cell["id"] = ids.find(|id| cells.iter().all(|cell| cell["id"] != *id)).into();
    }
    notebook.get_mut("cells")?.as_array_mut()?.insert(0, cell);
    serde_json::to_vec_pretty(&notebook).ok()
}

pub(super) fn is_our_zip(path: &std::path::Path) -> bool {
    let Ok(file) = std::fs::File::open(path) else { return false };
    zip::ZipArchive::new(file).is_ok_and(|zip| zip.comment() == COMMENT.as_bytes())
}

fn zip_of(files: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment(COMMENT)?;
    for (path, bytes) in files {
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
