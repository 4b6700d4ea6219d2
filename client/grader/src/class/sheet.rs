//! `grades.csv`, as ttt wrote it or as a spreadsheet saved it again.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ttt_protocol::Text;
use ttt_protocol::class_list::{Row as TableRow, Table, name_key};
use ttt_protocol::spreadsheet::{BYTE_ORDER_MARK, plain_csv_line, with_formula, without_formula};

use super::row::{Row, TOURNAMENT};
use super::submission::Submission;

/// The cells are as they stand in the file. Every row has one for each column, or more.
#[derive(Clone, Default)]
pub struct Sheet {
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Sheet {
    pub(super) fn read(path: &Path) -> Result<Sheet> {
        let read = || Sheet::of(&Table::read(path)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn of(table: &Table) -> Result<Sheet> {
        // Where Excel expects semicolons, it puts each whole line into its first column.
        let split_again = |row: &TableRow| {
            let line = Table::cells_of_line(&row.cells[0]);
            (line, row.cells[1..].to_vec())
        };
        let at_semicolons = table.rows_at(';');
        let header = at_semicolons.first().filter(|row| row.cell(0).starts_with("student,"));
        let mut rows: Vec<Vec<String>> = Vec::new();
        if let Some(header) = header.filter(|header| header.cells.len() > 1) {
            let width = split_again(header).0.len();
            for (mut cells, added) in at_semicolons.iter().map(split_again) {
                cells.resize(width.max(cells.len()), String::new());
                rows.push([cells, added].concat());
            }
        } else {
            let cells = |row: &TableRow| {
                if row.cells.len() == 1 { split_again(row).0 } else { row.cells.clone() }
            };
            rows.extend(table.rows.iter().map(cells));
        }
        let is_header = |cells: &Vec<String>| {
            cells.iter().any(|title| name_key(title) == "student")
                && cells
                    .iter()
                    .any(|title| ["score", "verdict"].contains(&name_key(title).as_str()))
        };
        let Some(header) = rows.iter().position(is_header) else {
            bail!("it lacks the columns student and score; give a grades.csv that ttt grade wrote");
        };
        let columns = rows.drain(..=header).next_back().unwrap_or_default();
        rows.iter_mut()
            .for_each(|cells| cells.resize(columns.len().max(cells.len()), String::new()));
        let sheet = Sheet { columns, rows };
        for number in 0..sheet.len() {
            let is_whole = sheet.rows[number]
                .iter()
                .all(|cell| !cell.contains("feedback/") || !cell.contains('\n'));
            ensure!(
                is_whole,
                "row {} has a quotation mark that is never closed; delete it",
                number + 2
            );
        }
        Ok(sheet)
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn column(&self, title: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.trim().eq_ignore_ascii_case(title))
    }

    pub(super) fn count_columns(&self, title: &str) -> usize {
        self.columns.iter().filter(|column| column.trim().eq_ignore_ascii_case(title)).count()
    }

    /// Without the apostrophe that keeps a name from being a formula.
    pub(super) fn cell(&self, row: usize, title: &str) -> String {
        with_formula(self.column(title).map_or("", |column| self.rows[row][column].trim()))
    }

    /// Each submission's row, if it has one. No row is given to two students.
    pub(super) fn find_rows(&self, submissions: &[Submission]) -> Result<Vec<Option<usize>>> {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        let own_name = |name: &str| name_key(name.rsplit('/').next().unwrap_or_default());
        for row in 0..self.len() {
            by_name.entry(own_name(&self.cell(row, "student"))).or_default().push(row);
        }
        let mut owners = HashMap::new();
        let mut found = Vec::new();
        for Submission { student, id, key, .. } in submissions {
            let student = Text::from(student.clone()).to_string();
            let mut rows = by_name.get(&own_name(&student)).cloned().unwrap_or_default();
            rows.retain(|&row| {
                let (old_name, old_id) = (self.cell(row, "student"), self.cell(row, "id"));
                let is_in_another_section =
                    student.contains('/') && old_name.contains('/') && old_name != student;
                (id.is_empty() || old_id.is_empty() || id_key(id) == id_key(&old_id))
                    && !is_in_another_section
            });
            let is_exact = |&row: &usize| {
                let name = self.cell(row, "student");
                name == student || format!("/{key}").ends_with(&format!("/{name}"))
            };
            if rows.iter().any(is_exact) {
                rows.retain(is_exact);
            }
            let is_shared = rows.first().is_some_and(|&row| owners.insert(row, ()).is_some());
            ensure!(
                rows.len() < 2 && !is_shared,
                "it is not clear which row of grades.csv is {student}'s; give their folder the name \
                 in their row, or grade the whole class without --update"
            );
            found.push(rows.pop());
        }
        Ok(found)
    }

    /// Puts a student's results into their old row, or into a new one. Other cells stay as they are.
    pub(super) fn set_row(&mut self, at: Option<usize>, row: &Row, columns: &[&str]) {
        let at = at.unwrap_or_else(|| {
            self.rows.push(vec![String::new(); self.columns.len()]);
            self.rows.len() - 1
        });
        for (title, cell) in columns.iter().zip(row.cells(columns)) {
            let column = self.column(title).unwrap_or_else(|| {
                self.rows
                    .iter_mut()
                    .for_each(|cells| cells.insert(self.columns.len(), String::new()));
                self.columns.push(title.to_string());
                self.columns.len() - 1
            });
            let old = &mut self.rows[at][column];
            // A file that came by mail has less of a name than the download gave.
            if old.is_empty() || !["student", "id"].contains(title) {
                *old = without_formula(&cell);
            }
        }
    }

    /// ttt writes commas between the cells, so its own numbers must have decimal points again.
    pub(super) fn restore_own_cells(&mut self, parts: &[&str]) {
        let numbers: Vec<usize> = parts
            .iter()
            .chain(&["score", TOURNAMENT[0]])
            .filter_map(|it| self.column(it))
            .collect();
        let texts: Vec<usize> =
            ["student", "id", "file", "reason"].iter().filter_map(|it| self.column(it)).collect();
        for cells in &mut self.rows {
            for &column in &numbers {
                if let Some(number) =
                    parse_score(&cells[column]).filter(|_| cells[column].contains(','))
                {
                    cells[column] = number.to_string();
                }
            }
            for &column in &texts {
                cells[column] = without_formula(&cells[column]);
            }
        }
    }

    pub(super) fn to_text(&self) -> String {
        let lines: String =
            [&self.columns].into_iter().chain(&self.rows).map(plain_csv_line).collect();
        format!("{BYTE_ORDER_MARK}{lines}")
    }
}

/// A spreadsheet drops the zeros at the start of a number.
pub(super) fn id_key(id: &str) -> &str {
    id.trim_start_matches(['#', '0'])
}

/// `7.5` or `7,5`. A comma before three digits could also separate thousands.
pub(super) fn parse_score(text: &str) -> Option<f64> {
    let text = text.trim();
    let is_plain = text.chars().all(|letter| letter.is_ascii_digit() || ".,".contains(letter));
    let is_unclear = text.split_once(',').is_some_and(|(_, end)| end.len() == 3);
    text.replace(',', ".")
        .parse()
        .ok()
        .filter(|score: &f64| is_plain && !is_unclear && score.is_finite())
}
