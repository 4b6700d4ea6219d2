//! A gradebook as a course's system exports it, and the part of it that an import needs.

use anyhow::{Context, Result, bail};
use ttt_protocol::Text;
use ttt_protocol::class_list::{Columns, Person, Row, Table, people};

use crate::class::sheet::parse_score;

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
}

impl<'a> Export<'a> {
    pub(super) fn of(table: &'a Table, wanted: &str) -> Result<Export<'a>> {
        let found = Columns::find(table);
        let first = table.rows.first().context("it is empty; export it again")?;
        let participants: Option<Vec<&str>> = table.rows[1..].iter().map(participant).collect();
        let is_worksheet = first.cells.len() > 4
            && participants.as_ref().is_some_and(|it| !it.is_empty())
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
        kept_columns.push(column);
        kept_columns.sort();
        kept_columns.dedup();
        let is_heading = |row: &&Row| {
            system == System::Canvas && columns.ids.iter().all(|&id| row.cell(id).is_empty())
        };
        let headings = table.rows[columns.header + 1..].iter().take_while(is_heading).count();
        let header_rows = &table.rows[columns.header..=columns.header + headings];
        let students =
            students.into_iter().map(|(number, person)| (&table.rows[number], person)).collect();
        Ok(Export { system, students, header_rows, column, kept_columns })
    }

    pub(super) fn title(&self) -> Text {
        self.header_rows[0].cell(self.column).into()
    }

    pub(super) fn maximum(&self) -> Option<f64> {
        let title = self.header_rows[0].cell(self.column);
        let in_title =
            ["Total Pts:", "MaxPoints:"].iter().find_map(|words| title.split_once(words));
        match self.system {
            System::Canvas => parse_score(self.header_rows.last()?.cell(self.column)),
            System::MoodleWorksheet => parse_score(self.students.first()?.0.cell(self.column + 1)),
            System::Blackboard | System::Other => {
                in_title?.1.split([' ', '>', ']']).find_map(parse_score)
            }
        }
    }

    /// The header rows, and the rows of the students who have a score, which is put in.
    pub(super) fn rows_to_import(&self, scores: &[Option<f64>]) -> Vec<Vec<String>> {
        let all_rows = self.header_rows.iter().chain(self.students.iter().map(|(row, _)| *row));
        let mut cells = all_rows.map(|row| row.cell(self.column));
        // Moodle's worksheet reads a decimal point in every language.
        let has_decimal_commas = self.system != System::MoodleWorksheet
            && cells.any(|cell| cell.contains(',') && parse_score(cell).is_some());
        let kept = |row: &Row, score: Option<f64>| -> Vec<String> {
            let cell = |&column: &usize| match score {
                Some(score) if column == self.column && has_decimal_commas => {
                    score.to_string().replace('.', ",")
                }
                Some(score) if column == self.column => score.to_string(),
                _ => row.cells.get(column).cloned().unwrap_or_default(),
            };
            self.kept_columns.iter().map(cell).collect()
        };
        let scored = self.students.iter().zip(scores).filter(|(_, score)| score.is_some());
        let headings = self.header_rows.iter().map(|row| kept(row, None));
        headings.chain(scored.map(|((row, _), score)| kept(row, *score))).collect()
    }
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
