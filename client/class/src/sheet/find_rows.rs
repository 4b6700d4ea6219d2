//! Finds the row that each student of a new download already has.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use ttt_protocol::Text;
use ttt_sheets::name_key;

use super::cells::{MOODLE_FOLDER, Sheet, id_key};
use crate::submission::Submission;

/// The same for `Section A/Ann` and `ann`, and for a number with and without its leading zeros.
fn key_of(name: &str) -> String {
    let key = name_key(name.rsplit('/').next().unwrap_or_default());
    let is_number = key.chars().all(|letter| letter.is_ascii_digit());
    if is_number { id_key(&key).into() } else { key }
}

/// Whether the cell holds this text, perhaps after a spreadsheet has dropped its leading zeros.
fn is_saved_form(cell: &str, text: &str) -> bool {
    cell == text || cell == id_key(text)
}

impl Sheet {
    /// Each submission's row, if it has one. No row is given to two students.
    pub(crate) fn find_rows(&self, submissions: &[Submission]) -> Result<Vec<Option<usize>>> {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        let mut by_name_and_id: HashMap<String, Vec<usize>> = HashMap::new();
        let mut by_id: HashMap<String, Vec<usize>> = HashMap::new();
        for row in 0..self.len() {
            by_name.entry(key_of(&self.cell(row, "student"))).or_default().push(row);
            if !self.cell(row, "id").is_empty() {
                by_name_and_id.entry(name_key(&self.who(row))).or_default().push(row);
            }
            by_id.entry(id_key(&self.cell(row, "id")).into()).or_default().push(row);
        }
        let mut taken = HashSet::new();
        let mut found = Vec::new();
        for submission in submissions {
            let student = Text::from(submission.student.as_str()).to_string();
            let mut rows = by_name.get(&key_of(&student)).cloned().unwrap_or_default();
            rows.retain(|&row| self.could_be(row, &student, &submission.id));
            let is_exact = |&row: &usize| {
                let name = self.cell(row, "student");
                name == student || format!("/{}", submission.key).ends_with(&format!("/{name}"))
            };
            if rows.iter().any(is_exact) {
                rows.retain(is_exact);
            }
            // A folder of late work can be named as the report is, which tells namesakes apart.
            if rows.is_empty() && submission.id.is_empty() {
                rows = by_name_and_id.get(&name_key(&student)).cloned().unwrap_or_default();
            }
            // A student's name can change between two downloads, but not their ID.
            if rows.is_empty() && !id_key(&submission.id).is_empty() {
                rows = by_id.get(id_key(&submission.id)).cloned().unwrap_or_default();
                rows.retain(|&row| is_saved_form(&self.cell(row, "id"), &submission.id));
                if let Some(&row) = rows.first() {
                    // Moodle numbers its groups as it does its students.
                    ensure!(
                        !submission.download_name.contains(MOODLE_FOLDER),
                        "{student} has the number of {} in grades.csv, and one of them may be a group; \
                         if they are the same, write {student} in that row, and if not, choose another --out",
                        self.who(row)
                    );
                }
            }
            ensure!(
                rows.len() < 2 && rows.iter().all(|&row| taken.insert(row)),
                "it is not clear which row of grades.csv is {student}'s; name their folder as their \
                 report is named, with their ID and without .txt"
            );
            found.push(rows.pop());
        }
        Ok(found)
    }

    /// The row's name is like the student's already.
    fn could_be(&self, row: usize, student: &str, id: &str) -> bool {
        let (old_name, old_id) = (self.cell(row, "student"), self.cell(row, "id"));
        let is_in_another_section =
            student.contains('/') && old_name.contains('/') && old_name != student;
        let is_number = |name: &str| name.chars().all(|letter| letter.is_ascii_digit());
        let is_another_number =
            is_number(student) && is_number(&old_name) && !is_saved_form(&old_name, student);
        let has_another_id = !id.is_empty() && !old_id.is_empty() && !is_saved_form(&old_id, id);
        !is_in_another_section && !is_another_number && !has_another_id
    }
}
