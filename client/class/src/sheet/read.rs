//! Finds the sheet in a table, however a spreadsheet has saved it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ttt_sheets::{Table, name_key};

use super::cells::{Sheet, is_title, without_decimals};
use super::older::POINTS_FILE;

const MAX_COLUMNS: usize = 1000;
/// Only ttt's own columns are read by their titles.
const OWN_COLUMNS: [&str; 8] =
    ["student", "id", "score", "out_of", "ttt_score", "checksum", "scheme", "comment_to_student"];

impl Sheet {
    pub(crate) fn read(path: &Path) -> Result<Sheet> {
        let read = || Sheet::of(&Table::read(path)?);
        let mut sheet = read().with_context(|| format!("cannot read {}", path.display()))?;
        // The reports of `grades.1.csv` were put aside with it.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let number = stem.strip_prefix("grades.").filter(|end| end.parse::<u32>().is_ok());
        match number {
            Some(number) => {
                sheet.feedback_folder = path.with_file_name(format!("feedback.{number}"))
            }
            None => sheet.feedback_folder = path.with_file_name("feedback"),
        }
        let points_file = number.is_none().then(|| path.with_file_name(POINTS_FILE));
        sheet.add_what_an_older_sheet_lacks(points_file.as_deref());
        Ok(sheet)
    }

    pub fn of(table: &Table) -> Result<Sheet> {
        let is_header = |cells: &Vec<String>| {
            let has = |wanted: &str| cells.iter().any(|title| name_key(title) == wanted);
            has("student") && (has("score") || has("verdict"))
        };
        let mut lines = lines_of(table).skip_while(|cells| !is_header(cells));
        let Some(mut columns) = lines.next() else {
            bail!("it lacks the columns student and score; give a grades.csv that ttt grade wrote");
        };
        let mut rows = Vec::new();
        for (number, cells) in (2..).zip(lines) {
            ensure!(
                cells.len() <= MAX_COLUMNS,
                "row {number} has a cell past the limit of 1,000 columns; delete it"
            );
            ensure!(
                !cells.iter().any(|cell| cell.contains("feedback/") && cell.contains('\n')),
                "row {number} has a quotation mark that is never closed; delete it"
            );
            rows.push(cells);
        }
        // Excel can give a title to each of its 16,384 columns. Those past the limit are all empty.
        let widest = rows.iter().map(Vec::len).max().unwrap_or(0);
        if columns.len() > MAX_COLUMNS || columns.len() < widest {
            columns.resize(widest, String::new());
        }
        for own in OWN_COLUMNS {
            let count = columns.iter().filter(|title| is_title(title, own)).count();
            ensure!(count < 2, "it has two columns called {own}; rename one");
        }
        let mut sheet = Sheet { columns, rows, ..Sheet::default() };
        sheet.check_that_no_id_was_rounded()?;
        sheet.restore_whole_ids();
        Ok(sheet)
    }

    fn restore_whole_ids(&mut self) {
        for row in 0..self.len() {
            for title in ["student", "id"] {
                let cell = self.cell(row, title);
                if without_decimals(&cell) != cell {
                    self.set(row, title, without_decimals(&cell));
                }
            }
        }
    }

    /// A spreadsheet writes a long number as `1.23457E+11`, and the digits are then lost.
    fn check_that_no_id_was_rounded(&self) -> Result<()> {
        for row in 0..self.len() {
            for cell in [self.cell(row, "student"), self.cell(row, "id")] {
                ensure!(
                    !(cell.contains("E+") && cell.replace(',', ".").parse::<f64>().is_ok()),
                    "a spreadsheet has rounded an ID to {cell}, in row {}; type it again, as text",
                    row + 2
                );
            }
        }
        Ok(())
    }
}

/// Where Excel expects semicolons, it puts each whole line into its first column. The instructor's
/// own columns then follow that one.
fn lines_of(table: &Table) -> Box<dyn Iterator<Item = Vec<String>> + '_> {
    let header = table.rows_at(';').next().filter(|row| row.cell(0).starts_with("student,"));
    let Some(header) = header.filter(|header| header.cells.len() > 1) else {
        return Box::new(table.rows.iter().map(|row| match row.cells.len() {
            1 => Table::cells_of_line(&row.cells[0]),
            _ => row.to_strings(),
        }));
    };
    let width = Table::cells_of_line(&header.cells[0]).len();
    Box::new(table.rows_at(';').map(move |row| {
        let mut cells = Table::cells_of_line(&row.cells[0]);
        cells.resize(width.max(cells.len()), String::new());
        cells.extend(row.to_strings().into_iter().skip(1));
        cells
    }))
}
