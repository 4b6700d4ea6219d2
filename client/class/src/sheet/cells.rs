//! The sheet's rows and columns, and how a cell is read and set.

use std::path::PathBuf;

use anyhow::{Result, bail};
use ttt_protocol::Text;
use ttt_sheets::spreadsheet::{BYTE_ORDER_MARK, plain_csv_line, with_formula, without_formula};

use crate::entry::safe_name;
use crate::report::Report;

/// A `download_name` from Moodle has this after the name and the number.
pub(crate) const MOODLE_FOLDER: &str = "_assignsubmission_";

/// A file system allows a name only 255 bytes, and a letter may take four.
const MAX_NAME_CHARS: usize = 50;
const MAX_ID_CHARS: usize = 40;

/// The cells are as they stand in the file. A row may end before its last columns.
#[derive(Clone, Default)]
pub struct Sheet {
    pub(super) columns: Vec<String>,
    pub(super) rows: Vec<Vec<String>>,
    /// Where its reports are.
    pub(super) feedback_folder: PathBuf,
}

impl Sheet {
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn column(&self, title: &str) -> Option<usize> {
        self.columns.iter().position(|column| is_title(column, title))
    }

    /// Without the apostrophe that keeps a name from being a formula.
    pub(crate) fn cell(&self, row: usize, title: &str) -> String {
        let cell = self.column(title).and_then(|column| self.rows[row].get(column));
        with_formula(cell.map_or("", |cell| cell.trim()))
    }

    /// A column that is not there yet is added at the end.
    pub(crate) fn set(&mut self, row: usize, title: &str, cell: &str) {
        let column = self.column(title).unwrap_or_else(|| {
            self.columns.push(title.into());
            self.columns.len() - 1
        });
        let cells = &mut self.rows[row];
        if cells.len() <= column {
            cells.resize(column + 1, String::new());
        }
        cells[column] = without_formula(cell);
    }

    /// Returns its position.
    pub(crate) fn add_row(&mut self) -> usize {
        self.rows.push(Vec::new());
        self.rows.len() - 1
    }

    /// The row's student, for a message.
    pub(crate) fn who(&self, row: usize) -> String {
        who(&self.cell(row, "student"), &self.cell(row, "id"))
    }

    /// Whether the row has an ID beside its name. A login that serves as both is none.
    pub(crate) fn has_own_id(&self, row: usize) -> bool {
        let id = self.cell(row, "id");
        !id.is_empty() && id != self.cell(row, "student")
    }

    /// The name under which a folder of late work reaches the row: that of its report, without `.txt`.
    pub(crate) fn own_name(&self, row: usize) -> String {
        match self.report_name(row) {
            Some(name) => name.strip_suffix(".txt").unwrap_or(&name).to_owned(),
            None => report_stem(&self.cell(row, "student"), &self.cell(row, "id")),
        }
    }

    /// The name of the row's file in the folder `feedback`.
    pub(crate) fn report_name(&self, row: usize) -> Option<String> {
        let name = self.cell(row, "feedback").strip_prefix("feedback/")?.to_owned();
        (safe_name(&name) == name).then_some(name)
    }

    pub(crate) fn report(&self, row: usize) -> Option<Report> {
        Report::read(&self.feedback_folder.join(self.report_name(row)?))
    }

    /// Another file or folder in the sheet's own folder.
    pub(crate) fn beside(&self, name: &str) -> PathBuf {
        self.feedback_folder.with_file_name(name)
    }

    /// The most that a score can be, if the sheet says. A row that was added by hand need not.
    pub(crate) fn out_of(&self) -> Result<Option<f64>> {
        let mut first: Option<(usize, f64)> = None;
        for row in 0..self.len() {
            let written = self.cell(row, "out_of");
            if written.is_empty() {
                continue;
            }
            let Some(out_of) = parse_score(&written).filter(|&number| number > 0.0) else {
                bail!(
                    "the out_of of {} is {written:?}, which is no positive number; correct it",
                    self.who(row)
                );
            };
            let (first_row, first_out_of) = *first.get_or_insert((row, out_of));
            if out_of != first_out_of {
                bail!(
                    "the score of {} is out of {first_out_of}, and that of {} is out of {out_of}; \
                     put them on one scale, or grade the whole class again without --update",
                    self.who(first_row),
                    self.who(row)
                );
            }
        }
        Ok(first.map(|(_, out_of)| out_of))
    }

    /// ttt writes commas between the cells, so its own numbers must have decimal points again.
    pub(crate) fn restore_own_cells(&mut self, parts: &[String]) {
        let mut numbers = vec!["score", "out_of", "ttt_score", "tournament_points"];
        numbers.extend(parts.iter().map(String::as_str));
        for row in 0..self.len() {
            for title in &numbers {
                let cell = self.cell(row, title);
                if cell.contains(',')
                    && let Some(number) = parse_score(&cell)
                {
                    self.set(row, title, &number.to_string());
                }
            }
            // A spreadsheet may have dropped the apostrophe before a formula.
            for title in ["student", "id", "file", "reason", "download_name"] {
                let cell = self.cell(row, title);
                if !cell.is_empty() {
                    self.set(row, title, &cell);
                }
            }
        }
    }

    pub(crate) fn to_text(&self) -> String {
        let mut text = format!("{BYTE_ORDER_MARK}{}", plain_csv_line(&self.columns));
        for cells in &self.rows {
            let cell = |column| cells.get(column).map_or("", String::as_str);
            text += &plain_csv_line((0..self.columns.len()).map(cell));
        }
        text
    }
}

/// A student, for a message.
pub(crate) fn who(student: &str, id: &str) -> String {
    let who =
        if id.is_empty() || id == student { student.into() } else { format!("{student} ({id})") };
    Text::from(who).to_string()
}

/// `name_ID`, as a file's name. A long name is cut, but never its ID.
pub(crate) fn report_stem(student: &str, id: &str) -> String {
    let has_id = !id.is_empty() && id != student;
    let name: String = safe_name(student).chars().take(MAX_NAME_CHARS).collect();
    let id: String = safe_name(id).chars().take(MAX_ID_CHARS).collect();
    if has_id { format!("{name}_{id}") } else { name }
}

/// pandas, and some spreadsheets, save the ID `12001` as `12001.0`.
pub(crate) fn without_decimals(id: &str) -> &str {
    match id.split_once(['.', ',']) {
        Some((whole, zeros)) if whole.parse::<u128>().is_ok() && ["0", "00"].contains(&zeros) => {
            whole
        }
        _ => id,
    }
}

/// A spreadsheet drops the zeros at the start of a number.
pub(crate) fn id_key(id: &str) -> &str {
    without_decimals(id).trim_start_matches(['#', '0'])
}

/// `7.5` or `7,5`. A comma before three digits could also separate thousands.
pub(crate) fn parse_score(text: &str) -> Option<f64> {
    let text = text.trim();
    let is_plain = text.chars().all(|letter| letter.is_ascii_digit() || ".,".contains(letter));
    let is_unclear = text.split_once(',').is_some_and(|(_, end)| end.len() == 3);
    let score: f64 = text.replace(',', ".").parse().ok()?;
    (is_plain && !is_unclear && score.is_finite()).then_some(score)
}

/// `7.5` is the same as `7,50`.
pub(crate) fn is_same_score(one: &str, other: &str) -> bool {
    match (parse_score(one), parse_score(other)) {
        (Some(one), Some(other)) => one == other,
        _ => one == other,
    }
}

/// Whether a column's heading is this title, as someone may type it: `Comment to student`.
pub(super) fn is_title(heading: &str, title: &str) -> bool {
    let plain = |letter: u8| if letter == b' ' { b'_' } else { letter.to_ascii_lowercase() };
    heading.trim().bytes().map(plain).eq(title.bytes().map(plain))
}
