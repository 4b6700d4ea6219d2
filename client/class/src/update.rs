//! Puts new rows into a sheet. No score is changed or dropped unless its student is named.

use crate::options::GradeOptions;
use crate::outcome::State;
use crate::row::{Row, SECTION};
use crate::scheme;
use crate::sheet::{RowFinder, Sheet, id_key, is_same_score, parse_score, who};
use crate::submission::Submission;

/// What becomes of a student's new row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Decision {
    Take,
    /// The files are those that the instructor has seen, so a score that they set by hand stays.
    TakeButKeepTheScore,
    /// It says nothing about the student's program, so the old row stays.
    Ignore,
    /// It would lower the score, or replace what was set by hand. The instructor must decide.
    Hold,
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
    scheme: &str,
    options: &GradeOptions,
) -> bool {
    let is_unchanged =
        sheet.cell(row, "checksum") == checksum && !scheme::is_of_another(sheet, row, scheme);
    !options.overwrite && has_result(sheet, row, options) && is_unchanged
}

/// Whether the row has the same files as before, and only what they are marked by has changed. The
/// first sheets with scores had no checksum, so there the same score is the only sign.
fn is_marked_again(sheet: &Sheet, old: usize, new: &Row) -> bool {
    match sheet.cell(old, "checksum").as_str() {
        "" => !new.score().is_empty() && is_same_score(&sheet.cell(old, "ttt_score"), &new.score()),
        checksum => checksum == new.checksum && scheme::is_of_another(sheet, old, new.scheme),
    }
}

fn has_other_files_and_scheme(sheet: &Sheet, old: usize, new: &Row) -> bool {
    sheet.cell(old, "checksum") != new.checksum && scheme::is_of_another(sheet, old, new.scheme)
}

fn decide(sheet: &Sheet, old: usize, new: &Row, options: &GradeOptions) -> Decision {
    if !has_result(sheet, old, options) {
        return Decision::Take;
    }
    let is_marked_again = is_marked_again(sheet, old, new);
    let state = new.outcome.state;
    if state == State::Undecided || (state == State::NoProgram && !is_marked_again) {
        return Decision::Ignore;
    }
    if options.assignment.is_none() || options.overwrite {
        return Decision::Take;
    }
    let (old_score, new_score) = (sheet.cell(old, "score"), new.score());
    let is_lower = parse_score(&new_score) < parse_score(&old_score);
    // Scores of two schemes cannot be compared, so these files may be worse than those of the row.
    let may_be_worse = has_other_files_and_scheme(sheet, old, new)
        && !sheet.is_set_by_hand(old)
        && !is_same_score(&new_score, &sheet.cell(old, "out_of"));
    if sheet.has_only_a_part_changed(old) || may_be_worse {
        Decision::Hold
    } else if is_same_score(&old_score, &new_score) {
        Decision::Take
    } else if sheet.is_set_by_hand(old) {
        if is_marked_again { Decision::TakeButKeepTheScore } else { Decision::Hold }
    } else if is_lower && !is_marked_again {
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
    /// Students whose files were marked again, and whose score was set by hand.
    pub kept: Vec<String>,
    pub held: Vec<String>,
    pub ignored: Vec<String>,
    pub dropped: Vec<String>,
    /// How many rows of an earlier release do not say what they were marked by.
    pub rows_with_no_record: usize,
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
        if ![sheet.cell(old, "student"), sheet.own_name(old)].contains(&new.submission.student) {
            self.matched.push(format!("{} is taken to be {who}", new.submission.student));
        }
        match decision {
            Decision::Take => {
                self.note_change(sheet, old, &new.score());
                fill(sheet, old, new, options);
            }
            Decision::TakeButKeepTheScore => {
                self.kept.push(format!("{who}: keeps {old_score}; ttt now gives {}", new.score()));
                let score = sheet.cell(old, "score");
                fill(sheet, old, new, options);
                sheet.set(old, "score", &score);
            }
            Decision::Ignore => self.ignored.push(format!("{who}: {}", new.outcome.reason)),
            Decision::Hold => {
                let score = new.score();
                let why = if has_other_files_and_scheme(sheet, old, new) {
                    format!(
                        "that is for other files, by the earlier scheme, and these get {score}. Give their late folder \
             after the download, or delete their row to take these"
                    )
                } else if is_marked_again(sheet, old, new) {
                    format!("ttt now gives {score}")
                } else {
                    format!("the new upload gets {score}")
                };
                self.held.push(format!("{who}: keeps {old_score}; {why}"));
            }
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
        let old_rows = RowFinder::new(old).find_rows(submissions).unwrap_or_default();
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
    if sheet.is_set_by_hand(row) {
        score += " (set by hand)";
    } else if sheet.has_only_a_part_changed(row) {
        score += " (a part was changed by hand)";
    }
    score
}

/// The instructor's own columns stay as they are.
pub(crate) fn fill(sheet: &mut Sheet, row: usize, new: &Row, options: &GradeOptions) {
    // The assignment may have lost a part since.
    for title in sheet.part_titles(row) {
        if sheet.column(&title).is_some() {
            sheet.set(row, &title, "");
        }
    }
    for (title, cell) in new.cells(options) {
        let old = sheet.cell(row, &title);
        let keeps_old = match title.as_str() {
            // A late folder has less of a name than the download gave.
            "student" | "id" => !old.is_empty() && old != id_key(&cell),
            "download_name" => cell.is_empty() && !old.is_empty(),
            "late" => cell.is_empty() && !["", "no"].contains(&old.as_str()),
            _ => false,
        };
        if !keeps_old {
            sheet.set(row, &title, &cell);
        }
    }
    if !new.submission.section.is_empty() {
        sheet.set(row, SECTION, &new.submission.section);
    }
}
