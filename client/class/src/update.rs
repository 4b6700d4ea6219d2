//! Puts new rows into a sheet. No score is changed or dropped unless its student is named.

use anyhow::{Result, ensure};

use crate::options::GradeOptions;
use crate::outcome::State;
use crate::row::Row;
use crate::sheet::{Sheet, id_key, is_same_score, parse_score, who};
use crate::submission::Submission;
use ttt_grader::assignment::Assignment;

/// What becomes of a student's new row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Decision {
    Take,
    /// An older sheet cannot tell whether the upload is new, but it gets the same score as before.
    SameAsBefore,
    /// It says nothing about the student's program, so the old row stays.
    Ignore,
    /// It would lower the score, or replace one that was set by hand. The instructor must decide.
    Hold,
}

/// Scores that were made with other points must never share a column.
pub(crate) fn check_points(sheet: &Sheet, options: &GradeOptions) -> Result<()> {
    let advice = "give the same --assignment and --points, or leave out --update";
    let wanted = options.assignment.as_ref().map(Assignment::describe).unwrap_or_default();
    for row in 0..sheet.len() {
        let used = sheet.cell(row, "assignment");
        ensure!(
            used.is_empty() || used == wanted,
            "the scores in the sheet were made with --assignment {}; {advice}",
            used.rsplit_once(' ')
                .map_or(used.clone(), |(name, points)| format!("{name} --points {points}"))
        );
    }
    let total = options.assignment.as_ref().map(|assignment| assignment.total_points().as_number());
    match sheet.out_of()? {
        Some(out_of) => {
            ensure!(total == Some(out_of), "the scores in the sheet are out of {out_of}; {advice}")
        }
        None => ensure!(
            (0..sheet.len()).all(|row| sheet.cell(row, "score").is_empty()),
            "the sheet does not say what its scores are out of; add a column out_of with that number"
        ),
    }
    Ok(())
}

/// A row has none if its run was interrupted, or a JDK was missing.
fn has_result(sheet: &Sheet, row: usize, options: &GradeOptions) -> bool {
    if options.assignment.is_some() {
        !sheet.cell(row, "score").is_empty() || !sheet.cell(row, "ttt_score").is_empty()
    } else {
        !["", "error"].contains(&sheet.cell(row, "verdict").as_str())
    }
}

pub(crate) fn is_up_to_date(
    sheet: &Sheet,
    row: usize,
    checksum: &str,
    options: &GradeOptions,
) -> bool {
    !options.overwrite && has_result(sheet, row, options) && sheet.cell(row, "checksum") == checksum
}

fn decide(sheet: &Sheet, old: usize, new: &Row, options: &GradeOptions) -> Decision {
    if !has_result(sheet, old, options) {
        return Decision::Take;
    }
    if new.outcome.state == State::Undecided {
        return Decision::Ignore;
    }
    let (old_score, new_score) = (sheet.cell(old, "score"), new.score());
    let is_careful = options.assignment.is_some() && !options.overwrite;
    let may_be_unchanged = sheet.cell(old, "checksum").is_empty();
    let is_lower = parse_score(&new_score) < parse_score(&old_score);
    if is_careful && may_be_unchanged && is_same_score(&sheet.cell(old, "ttt_score"), &new_score) {
        Decision::SameAsBefore
    } else if new.outcome.state == State::NoProgram {
        Decision::Ignore
    } else if is_careful
        && !is_same_score(&old_score, &new_score)
        && (is_lower || sheet.is_set_by_hand(old))
    {
        Decision::Hold
    } else {
        Decision::Take
    }
}

/// What the instructor must be told. Each line names a student.
#[derive(Default)]
pub(crate) struct Changes {
    pub added: Vec<String>,
    /// Students whose row has another spelling of their name.
    pub matched: Vec<String>,
    pub changed: Vec<String>,
    pub held: Vec<String>,
    pub ignored: Vec<String>,
    pub dropped: Vec<String>,
}

impl Changes {
    /// Puts the row into the sheet, if that is right. `old` is the student's row, if they have one.
    pub(crate) fn merge(
        &mut self,
        sheet: &mut Sheet,
        old: Option<usize>,
        new: &Row,
        options: &GradeOptions,
    ) -> Decision {
        let Some(old) = old else {
            self.added.push(who(&new.submission.student, &new.submission.id));
            let row = sheet.add_row();
            fill(sheet, row, new, options);
            return Decision::Take;
        };
        let decision = decide(sheet, old, new, options);
        let who = sheet.who(old);
        let old_score = describe_score(sheet, old);
        if sheet.cell(old, "student") != new.submission.student {
            self.matched.push(format!("{} is taken to be {who}", new.submission.student));
        }
        match decision {
            Decision::Take => {
                self.note_change(sheet, old, &new.score());
                fill(sheet, old, new, options);
            }
            Decision::SameAsBefore => {
                for (title, cell) in new.cells(options) {
                    if ["mistakes", "assignment", "download_name", "checksum"]
                        .contains(&title.as_str())
                    {
                        sheet.set(old, &title, &cell);
                    }
                }
            }
            Decision::Ignore => self.ignored.push(format!("{who}: {}", new.outcome.reason)),
            Decision::Hold => self
                .held
                .push(format!("{who}: keeps {old_score}; the new upload gets {}", new.score())),
        }
        decision
    }

    fn note_change(&mut self, sheet: &Sheet, row: usize, new_score: &str) {
        if !is_same_score(&sheet.cell(row, "score"), new_score) {
            let new_score = if new_score.is_empty() { "no score" } else { new_score };
            self.changed.push(format!(
                "{}: from {} to {new_score}",
                sheet.who(row),
                describe_score(sheet, row)
            ));
        }
    }

    /// For a run without `--update`, whose rows replace the whole sheet.
    pub(crate) fn compare(&mut self, old: &Sheet, submissions: &[Submission], rows: &[Row]) {
        // Where the students cannot be told apart, every old score is named.
        let old_rows = old.find_rows(submissions).unwrap_or_default();
        let mut new_scores = vec![None; old.len()];
        for (old_row, new) in old_rows.into_iter().zip(rows) {
            if let Some(old_row) = old_row {
                new_scores[old_row] = Some(new.score());
            }
        }
        for (row, new_score) in new_scores.into_iter().enumerate() {
            match new_score {
                _ if old.cell(row, "score").is_empty() && !old.is_set_by_hand(row) => {}
                Some(new_score) => self.note_change(old, row, &new_score),
                None => {
                    self.dropped.push(format!("{}: {}", old.who(row), describe_score(old, row)))
                }
            }
        }
    }
}

fn describe_score(sheet: &Sheet, row: usize) -> String {
    let mut score = sheet.cell(row, "score");
    if score.is_empty() {
        score = "no score".into();
    }
    if sheet.is_set_by_hand(row) { score + " (set by hand)" } else { score }
}

/// The instructor's own columns stay as they are.
fn fill(sheet: &mut Sheet, row: usize, new: &Row, options: &GradeOptions) {
    for (title, cell) in new.cells(options) {
        let old = sheet.cell(row, &title);
        let keeps_old = match title.as_str() {
            // A file that came by mail has less of a name than the download gave.
            "student" | "id" => !old.is_empty() && old != id_key(&cell),
            "download_name" => cell.is_empty() && !old.is_empty(),
            "late" => cell.is_empty() && !["", "no"].contains(&old.as_str()),
            _ => false,
        };
        if !keeps_old {
            sheet.set(row, &title, &cell);
        }
    }
}
