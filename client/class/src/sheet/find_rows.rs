//! Finds the row that each student of a new download already has. No row is reached by a guess.
//!
//! A course's system gives an ID, and that decides. A folder gives only a name, which must be the
//! row's own: that of its report.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use ttt_protocol::Text;
use ttt_sheets::name_key;

use super::cells::{MOODLE_FOLDER, Sheet, id_key};
use crate::entry::safe_name;
use crate::row::SECTION;
use crate::submission::Submission;

/// The same for `Section A/Ann` and `ann`, and for a number with and without its leading zeros.
fn key_of(name: &str) -> String {
    let key = name_key(name.rsplit('/').next().unwrap_or_default());
    if is_number(&key) { id_key(&key).into() } else { key }
}

/// Whether the cell holds this text, perhaps after a spreadsheet has dropped its leading zeros.
fn is_saved_form(cell: &str, text: &str) -> bool {
    cell == text
        || (is_number(text.trim_start_matches('#')) && !cell.is_empty() && cell == id_key(text))
}

fn is_number(text: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii_digit())
}

/// The sheet's rows, by what they can be looked up with.
pub(crate) struct RowFinder<'a> {
    sheet: &'a Sheet,
    /// By the `key_of` the student's name, and of the report's.
    by_name: HashMap<String, Vec<usize>>,
    by_id: HashMap<String, Vec<usize>>,
    has_ids: bool,
    has_only_numbers_for_ids: bool,
    sections: HashSet<String>,
}

impl<'a> RowFinder<'a> {
    pub(crate) fn new(sheet: &'a Sheet) -> RowFinder<'a> {
        let mut finder = RowFinder {
            sheet,
            by_name: HashMap::new(),
            by_id: HashMap::new(),
            has_ids: false,
            has_only_numbers_for_ids: true,
            sections: HashSet::new(),
        };
        for row in 0..sheet.len() {
            for key in
                HashSet::from([key_of(&sheet.cell(row, "student")), key_of(&sheet.own_name(row))])
            {
                finder.by_name.entry(key).or_default().push(row);
            }
            let id = sheet.cell(row, "id");
            if !id.is_empty() {
                finder.by_id.entry(id_key(&id).into()).or_default().push(row);
            }
            finder.has_ids |= sheet.has_own_id(row);
            finder.has_only_numbers_for_ids &= is_number(&id);
            finder.sections.insert(sheet.cell(row, SECTION));
        }
        finder.sections.remove("");
        finder
    }

    /// Where the rows have IDs, a first submission in a folder called `name_ID` gets that ID.
    pub(crate) fn take_id_from_name(&self, submission: &mut Submission) {
        if self.has_ids
            && submission.id.is_empty()
            && self.with_own_name(submission).is_empty()
            && self.similar_to(&submission.student).is_empty()
            && let Some((student, id)) = self.name_and_id(&submission.student.clone())
        {
            submission.student = student.into();
            submission.id = id.into();
        }
    }

    /// Each submission's row, if it has one. No row is given to two students of one download.
    pub(crate) fn find_rows(&self, submissions: &[Submission]) -> Result<Vec<Option<usize>>> {
        let mut taken = HashSet::new();
        let mut found = Vec::new();
        for submission in submissions {
            let mut rows = if submission.id.is_empty() {
                self.with_own_name(submission)
            } else {
                self.with_id(submission)?
            };
            if rows.len() > 1 || rows.iter().any(|&row| !taken.insert((submission.source, row))) {
                return Err(self.unclear(submission, &rows));
            }
            found.push(rows.pop());
        }
        for (submission, _) in submissions.iter().zip(&found).filter(|(_, row)| row.is_none()) {
            self.check_that_it_is_new(submission, |row| taken.contains(&(submission.source, row)))?;
        }
        Ok(found)
    }

    /// The two halves of `name_ID`. An ID has a digit in it, and only digits if the others do.
    fn name_and_id<'n>(&self, name: &'n str) -> Option<(&'n str, &'n str)> {
        let (student, id) = name.rsplit_once('_')?;
        let has_a_digit = id.contains(|letter: char| letter.is_ascii_digit());
        let is_like_the_others = is_number(id) || !self.has_only_numbers_for_ids;
        (!student.is_empty() && has_a_digit && is_like_the_others).then_some((student, id))
    }

    /// Whether the row's student is in one of the class's sections, and this folder in another.
    fn is_in_another_section(&self, row: usize, submission: &Submission) -> bool {
        let section = submission.folder_above();
        self.sections.contains(section) && !["", section].contains(&&*self.sheet.cell(row, SECTION))
    }

    fn named_like(&self, name: &str) -> Vec<usize> {
        self.by_name.get(&key_of(name)).cloned().unwrap_or_default()
    }

    fn with_own_name(&self, submission: &Submission) -> Vec<usize> {
        let sheet = self.sheet;
        let student = Text::from(submission.student.as_str()).to_string();
        // A download of folders gives the name in the row itself, and perhaps a section before it.
        let mut rows = self.named_like(&student);
        rows.retain(|&row| {
            let name = sheet.cell(row, "student");
            let is_end_of_path =
                name.contains('/') && format!("/{}", submission.key).ends_with(&format!("/{name}"));
            !sheet.has_own_id(row) && (is_saved_form(&name, &student) || is_end_of_path)
        });
        if rows.is_empty() {
            let name = safe_name(&submission.student);
            rows = self.named_like(&name);
            rows.retain(|&row| {
                // Without an ID, two names that differ only in case may be two students.
                let own = sheet.own_name(row);
                own == name || (sheet.has_own_id(row) && own.to_lowercase() == name.to_lowercase())
            });
        }
        rows.retain(|&row| !self.is_in_another_section(row, submission));
        rows
    }

    /// A student's name can change between two downloads, but not their ID.
    fn with_id(&self, submission: &Submission) -> Result<Vec<usize>> {
        let Submission { student, id, download_name, .. } = submission;
        let mut rows = self.by_id.get(id_key(id)).cloned().unwrap_or_default();
        rows.retain(|&row| is_saved_form(&self.sheet.cell(row, "id"), id));
        if rows.is_empty() && id == student {
            // The name is a login, and so a folder of that name was this student's.
            return Ok(self.with_own_name(submission));
        }
        let has_the_name =
            |row: &usize| key_of(&self.sheet.cell(*row, "student")) == key_of(student);
        if rows.iter().any(has_the_name) {
            rows.retain(has_the_name);
        } else if let Some(&row) = rows.first() {
            // Moodle numbers its groups as it does its students.
            ensure!(
                !download_name.contains(MOODLE_FOLDER),
                "{student} has the number of {} in grades.csv, and one of them may be a group; if they are the \
                 same, write {student} in that row, and if not, choose another --out",
                self.sheet.who(row)
            );
        }
        Ok(rows)
    }

    /// The rows that someone may have meant by this name: in another spelling or order, or by an ID.
    fn similar_to(&self, name: &str) -> Vec<usize> {
        let mut words: Vec<&str> = name.split([' ', '_', ',']).collect();
        let mut rows = Vec::new();
        for _ in 0..words.len() {
            words.rotate_left(1);
            rows.extend(self.named_like(&words.concat()));
        }
        let id = name.rsplit_once('_').map_or(name, |(_, id)| id);
        // `leeann_11_late` and `leeann_v2` start with a row's name. So does a namesake's, before their ID.
        let has_an_id = self.name_and_id(name).is_some();
        for (end, _) in name.match_indices([' ', '_', '-', '.']) {
            let start = &name[..end];
            for row in self.named_like(start) {
                let is_own_name = key_of(&self.sheet.own_name(row)) == key_of(start);
                if self.sheet.has_own_id(row) && (is_own_name || !has_an_id) {
                    rows.push(row);
                }
            }
        }
        rows.extend(self.by_id.get(id_key(id)).into_iter().flatten());
        rows.sort();
        rows.dedup();
        rows
    }

    /// A submission with no row must not look like the work of someone who has one.
    fn check_that_it_is_new(
        &self,
        submission: &Submission,
        is_taken: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let Submission { student, id, .. } = submission;
        let mut rows = self.similar_to(student);
        if id.is_empty() {
            // A row that has its own folder here is someone else's. A namesake needs an ID all the same.
            rows.retain(|&row| self.sheet.has_own_id(row) || !is_taken(row));
            if !rows.is_empty() {
                return Err(self.unclear(submission, &rows));
            }
        } else if let Some(&row) =
            rows.iter().find(|&&row| self.sheet.cell(row, "id").is_empty() && !is_taken(row))
        {
            bail!(
                "the row of {} in grades.csv has no ID, so it is not clear whether it is that of {student} ({id}); \
                 type the ID of its student into that row",
                self.sheet.who(row)
            );
        }
        Ok(())
    }

    fn unclear(&self, submission: &Submission, rows: &[usize]) -> anyhow::Error {
        let student = &submission.student;
        let names: Vec<String> = rows.iter().map(|&row| self.sheet.own_name(row)).collect();
        let other = if self.has_ids {
            "their name, an underscore and their ID"
        } else {
            "a name that is theirs alone"
        };
        anyhow::anyhow!(
            "it is not clear which row of grades.csv is {student}'s, so nothing was changed; name their folder \
             {}, as their report is named, or if they have no row yet, give it {other}",
            names.join(" or ")
        )
    }
}
