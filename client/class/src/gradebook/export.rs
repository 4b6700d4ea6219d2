//! A gradebook as a course's system exports it, and the part of it that an import needs.

use anyhow::{Context, Result, bail};
use ttt_protocol::Text;
use ttt_sheets::{Columns, Person, Row, Table, name_key, people};

use crate::sheet::parse_score;

const GROUP_TITLES: &str =
    "group|groups|gruppe|gruppen|groupe|groupes|grupo|grupos|gruppo|groep|grupa|группа|グループ";
/// The title of a worksheet's last column has one of these, if that column is for comments.
const COMMENT_WORDS: [&str; 5] = ["feedback", "comment", "komment", "coment", "retroaction"];
/// Moodle's words for these, in the languages that ttt knows. No word is in both lists.
const YES: &str =
    "yes|ja|oui|sí|sì|sim|tak|ano|áno|igen|kyllä|evet|da|да|так|ναι|כן|نعم|はい|是|예|ya";
const NO: &str = "no|nein|non|não|nee|nej|nei|nie|ne|nem|ei|hayır|nu|нет|не|ні|όχι|לא|لا|いいえ|否|아니오|아니요|tidak";
/// Systems write these where there is no score yet.
const NO_SCORE_YET: [&str; 4] = ["", "-", "needs grading", "in progress"];

/// What the import says about one student.
#[derive(Clone)]
pub(super) struct Sent {
    pub score: f64,
    /// A few words for Moodle's worksheet. They replace ttt's earlier ones.
    pub comment: String,
    /// They also go into a cell that is empty.
    pub adds_comment: bool,
}

impl Sent {
    fn replaces(&self, comment: &str) -> bool {
        // Moodle gives a comment back as HTML.
        let is_ours = comment.trim_start_matches("<p>").starts_with("Score: ")
            && comment.contains("automatic checks");
        is_ours || (self.adds_comment && comment.is_empty())
    }
}

/// Where the systems differ.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum System {
    Canvas,
    MoodleWorksheet,
    Blackboard,
    /// Moodle's gradebook and Brightspace. Their IDs are not those in the submissions' names.
    Other,
}

pub(super) struct Export<'a> {
    pub system: System,
    /// Each comes with their row.
    pub students: Vec<(&'a Row, Person)>,
    /// The titles, and Canvas's rows below them.
    header_rows: &'a [Row],
    /// The column that gets the scores.
    pub column: usize,
    kept_columns: Vec<usize>,
    /// In Moodle's worksheet, the column "Grade can be changed", if it can be read.
    lock_column: Option<usize>,
}

impl<'a> Export<'a> {
    pub(super) fn of(table: &'a Table, wanted: &str) -> Result<Export<'a>> {
        let found = Columns::find(table);
        let first = table.rows.first().context("it is empty; export it again")?;
        let participants: Option<Vec<&str>> = table.rows[1..].iter().map(participant).collect();
        let is_worksheet = first.cells.len() > 4
            && participants.as_ref().is_some_and(|list| !list.is_empty())
            && found.as_ref().is_none_or(|columns| columns.name == [1]);
        let columns = match found {
            Some(columns) => columns,
            None if is_worksheet => Columns::default(),
            None => bail!(
                "no column in it names the students; export the gradebook again. Its titles are: {}",
                first.describe()
            ),
        };
        let header = &table.rows[columns.header];
        let position = |title: &str| header.cells.iter().position(|cell| cell.trim() == title);
        let mut students: Vec<(usize, Person)> = people(table, &columns)?;
        let mut kept_columns = columns.all();
        let system = if is_worksheet {
            let person = |(number, id): (usize, &str)| {
                let row = &table.rows[number];
                let name: Vec<&str> = columns.name.iter().map(|&column| row.cell(column)).collect();
                let person = Person::named(&name.join(" "))
                    .or(Person::named(row.cell(0)))
                    .unwrap_or_default();
                let logins =
                    columns.logins.iter().map(|&column| row.cell(column).to_owned()).collect();
                (number, Person { ids: vec![id.into()], logins, ..person })
            };
            students = (1..).zip(participants.unwrap_or_default()).map(person).collect();
            kept_columns = vec![0];
            System::MoodleWorksheet
        } else if let (Some(section), Some(_)) = (position("Section"), position("ID")) {
            kept_columns.push(section);
            System::Canvas
        } else if position("Last Access").is_some()
            || header.cells.iter().any(|title| title.contains("] |"))
        {
            System::Blackboard
        } else {
            kept_columns.extend(position("End-of-Line Indicator"));
            System::Other
        };
        let column = find_column(header, wanted, &[&kept_columns[..], &columns.all()].concat())?;
        if is_worksheet {
            kept_columns = (0..header.cells.len()).collect();
        }
        if system == System::Canvas {
            kept_columns.extend(0..position("Section").unwrap_or(0));
        }
        // With this column, Moodle refuses to replace a score that is newer than the export.
        let last = header.cells.len() - 1;
        let has_time = |(row, _): &(usize, Person)| {
            table.rows[*row].cell(last).parse::<u32>().is_ok_and(|seconds| seconds > 1_000_000_000)
        };
        if system == System::Other && students.iter().all(has_time) {
            kept_columns.push(last);
        }
        kept_columns.push(column);
        kept_columns.sort();
        kept_columns.dedup();
        let is_heading = |row: &&Row| {
            system == System::Canvas && columns.ids.iter().all(|&id| row.cell(id).is_empty())
        };
        let headings = table.rows[columns.header + 1..].iter().take_while(is_heading).count();
        let header_rows = &table.rows[columns.header..=columns.header + headings];
        let students: Vec<(&Row, Person)> =
            students.into_iter().map(|(number, person)| (&table.rows[number], person)).collect();
        // Its title is translated. It follows the maximum, or else the state of a marking workflow.
        let says_yes_or_no = |&at: &usize| {
            students
                .iter()
                .all(|(row, _)| is_among(YES, row.cell(at)) || is_among(NO, row.cell(at)))
        };
        let lock_column = (column + 2..=column + 3).find(says_yes_or_no);
        Ok(Export { system, students, header_rows, column, kept_columns, lock_column })
    }

    pub(super) fn title(&self) -> Text {
        self.header_rows[0].cell(self.column).into()
    }

    /// The most that the column takes, if the export says.
    pub(super) fn maximum(&self) -> Option<f64> {
        let title = self.header_rows[0].cell(self.column);
        let maximum = match self.system {
            System::Canvas => parse_score(self.header_rows.last()?.cell(self.column)),
            System::MoodleWorksheet => parse_score(self.students.first()?.0.cell(self.column + 1)),
            // It is not known whether the import of such a column wants points or a percentage.
            System::Blackboard if title.contains("Percentage]") => None,
            System::Blackboard | System::Other => {
                let (_, end) = title.split_once("Total Pts:").or(title.split_once("MaxPoints:"))?;
                end.split([' ', '>', ']']).find_map(parse_score)
            }
        };
        maximum.filter(|&maximum| maximum > 0.0)
    }

    fn column_with_title(&self, is_it: impl Fn(&str) -> bool) -> Option<usize> {
        self.header_rows[0].cells.iter().position(|title| is_it(&name_key(title)))
    }

    /// Each student's group, in the order of the students. It is empty if the export names none.
    pub(super) fn groups(&self) -> Vec<&'a str> {
        let is_group = |key: &str| GROUP_TITLES.split('|').any(|title| name_key(title) == key);
        let Some(column) = self.column_with_title(is_group) else { return Vec::new() };
        self.students.iter().map(|(row, _)| row.cell(column)).collect()
    }

    /// What the gradebook has for this student already, if anything.
    pub(super) fn present_score(&self, student: usize) -> Option<&'a str> {
        let cell = self.students[student].0.cell(self.column);
        (!NO_SCORE_YET.contains(&cell.to_lowercase().as_str())).then_some(cell)
    }

    /// Whether Moodle may have locked grades, in words that ttt does not know. A real worksheet has that
    /// column, and at least one of dates, after its maximum.
    pub(super) fn may_hide_locks(&self) -> bool {
        self.system == System::MoodleWorksheet
            && self.lock_column.is_none()
            && self.header_rows[0].cells.len() > self.column + 3
    }

    /// Why Moodle would skip this row without a word, if it would.
    pub(super) fn why_skipped(&self, student: usize, score: f64) -> Option<&'static str> {
        if self.system != System::MoodleWorksheet {
            None
        } else if self
            .lock_column
            .is_some_and(|column| is_among(NO, self.students[student].0.cell(column)))
        {
            Some("has a grade that Moodle has locked")
        } else if self.maximum().is_some_and(|maximum| score > maximum) {
            Some("is above the maximum, which Moodle's worksheet does not take")
        } else {
            None
        }
    }

    /// The column itself may be empty, so the other columns must show it.
    fn has_decimal_commas(&self) -> bool {
        let rows = self.header_rows.iter().chain(self.students.iter().map(|(row, _)| *row));
        let mut commas = 0;
        let mut points = 0;
        for row in rows {
            for (column, cell) in row.cells.iter().enumerate() {
                let is_identifying = column != self.column && self.kept_columns.contains(&column);
                if !is_identifying && parse_score(cell).is_some() {
                    commas += cell.matches(',').count();
                    points += cell.matches('.').count();
                }
            }
        }
        // Moodle's worksheet reads a decimal point in every language.
        self.system != System::MoodleWorksheet && commas > points
    }

    /// The header rows, and the rows of the students who have a score, which is put in.
    pub(super) fn rows_to_import(&self, sent: &[Option<Sent>]) -> Vec<Vec<String>> {
        let decimal_sign = if self.has_decimal_commas() { "," } else { "." };
        let last = self.header_rows[0].cells.len() - 1;
        let last_title = name_key(self.header_rows[0].cell(last));
        let takes_comments = self.system == System::MoodleWorksheet
            && COMMENT_WORDS.iter().any(|word| last_title.contains(word));
        let kept_cells = |row: &Row, sent: Option<&Sent>| -> Vec<String> {
            let cell = |&column: &usize| match sent {
                Some(sent) if column == self.column => {
                    sent.score.to_string().replace('.', decimal_sign)
                }
                Some(sent) if column == last && takes_comments && sent.replaces(row.cell(last)) => {
                    sent.comment.clone()
                }
                _ => row.cells.get(column).unwrap_or_default().to_owned(),
            };
            self.kept_columns.iter().map(cell).collect()
        };
        let mut rows: Vec<Vec<String>> =
            self.header_rows.iter().map(|row| kept_cells(row, None)).collect();
        for ((row, _), sent) in self.students.iter().zip(sent) {
            if sent.is_some() {
                rows.push(kept_cells(row, sent.as_ref()));
            }
        }
        rows
    }
}

fn is_among(words: &str, cell: &str) -> bool {
    words.split('|').any(|word| name_key(word) == name_key(cell))
}

/// The number in `Participant 4427`, whose word is in the instructor's language.
fn participant(row: &Row) -> Option<&str> {
    let word = row.cell(0).trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_word = word.contains(char::is_alphabetic)
        && !word.contains(|letter: char| letter.is_ascii_digit());
    Some(&row.cell(0)[word.len()..]).filter(|number| is_word && !number.is_empty())
}

/// The title that is `wanted`, or else the one that contains it.
fn find_column(header: &Row, wanted: &str, identifying: &[usize]) -> Result<usize> {
    let wanted = wanted.trim();
    let others = || {
        (0..header.cells.len())
            .filter(|at| !identifying.contains(at) && !header.cell(*at).is_empty())
    };
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|title| title == wanted,
        &|title| title.to_lowercase() == wanted.to_lowercase(),
        &|title| title.contains(wanted),
        &|title| title.to_lowercase().contains(&wanted.to_lowercase()),
    ];
    let fitting = |test: &&dyn Fn(&str) -> bool| {
        others().filter(|&at| test(header.cell(at))).collect::<Vec<usize>>()
    };
    let found = tests.iter().map(fitting).find(|columns| !columns.is_empty()).unwrap_or_default();
    let list = |columns: Vec<usize>| -> String {
        columns.iter().map(|&at| format!("\n  {}", Text::from(header.cell(at)))).collect()
    };
    match found[..] {
        [only] if !wanted.is_empty() => Ok(only),
        [] => bail!(
            "no column for scores has {wanted:?} in its title; give --column one of these:{}",
            list(others().collect())
        ),
        _ => bail!(
            "several columns have {wanted:?} in their titles; give --column one of these:{}",
            list(found)
        ),
    }
}
