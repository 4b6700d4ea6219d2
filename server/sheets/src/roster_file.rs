//! Reads a roster: a course's CSV, or one name on each line.

use std::collections::HashSet;

use ttt_protocol::{BadName, Text};

use crate::columns::{ChosenColumns, Columns};
use crate::error::ListError;
use crate::people::people;
use crate::person::Person;
use crate::roster::{Roster, shortened};
use crate::table::{Row, Table};

const MAX_STUDENTS: usize = 10_000;

#[derive(Debug, thiserror::Error)]
pub enum RosterError {
    #[error(transparent)]
    List(#[from] ListError),
    #[error("it has more than the limit of 10,000 students; use a roster for each course")]
    TooMany,
    #[error("it has no names; give one name on each line, or a CSV file from your course's system")]
    Empty,
    #[error(
        "its columns are not understood. Its headers seem to be: {0}. Name them with \
         --roster-columns, as in name=Vorname+Nachname,login=Anmeldename,id=Matrikelnummer. If it \
         has no headers, add a first line with Name, or with First name and Last name"
    )]
    UnknownColumns(Text),
    #[error("line {0}: {1}; correct that line")]
    BadName(usize, BadName),
    #[error("{0}; check the logins")]
    BadLogin(#[from] BadName),
}

/// Returns the roster, and says in words where its names came from.
pub fn read_roster(
    table: &Table,
    chosen: Option<&ChosenColumns>,
) -> Result<(Roster, String), RosterError> {
    let columns = match chosen {
        Some(chosen) => Some(chosen.find(table)?),
        None => Columns::find(table),
    };
    let header = columns.as_ref().and_then(|columns| table.rows.get(columns.header));
    let (found, source) = match columns.as_ref().zip(header) {
        Some((columns, header)) if header.filled() > 1 => {
            let titles: Vec<&str> = columns.all().into_iter().map(|at| header.cell(at)).collect();
            (people(table, columns)?, format!("the columns {}", Text::from(titles.join(", "))))
        }
        _ => (
            read_list(table, columns.map(|columns| columns.header))?,
            "one name on each line".into(),
        ),
    };
    let mut seen = HashSet::new();
    let mut students = Vec::new();
    for (row, person) in found {
        shortened(&person.full_name, "")
            .map_err(|why| RosterError::BadName(table.rows[row].line, why))?;
        // A student in two sections has two rows.
        if seen.insert(person.clone()) {
            students.push(person);
        }
        if students.len() > MAX_STUDENTS {
            return Err(RosterError::TooMany);
        }
    }
    if students.is_empty() {
        return Err(RosterError::Empty);
    }
    Ok((Roster::new(students)?, source))
}

/// One name on each line. A spreadsheet may have quoted it, or split it at its comma.
fn read_list(table: &Table, header: Option<usize>) -> Result<Vec<(usize, Person)>, RosterError> {
    let mut students = Vec::new();
    let mut rows: Vec<&Row> = Vec::new();
    for (number, row) in table.rows.iter().enumerate().skip(header.map_or(0, |header| header + 1)) {
        let parts: Vec<&str> =
            row.cells.iter().map(str::trim).filter(|cell| !cell.is_empty()).collect();
        let name = parts.join(", ");
        let Some(person) = Person::named(&name).filter(|_| !name.starts_with("sep=")) else {
            continue;
        };
        rows.push(row);
        let is_data = |part: &&str| part.contains('@') || !part.contains(char::is_alphabetic);
        // `Lee, Ann` is a name, but `Etunimi,Sukunimi` may be a header in a language that ttt lacks.
        let is_split = table.separator != ','
            || !row.cells.iter().skip(1).collect::<String>().starts_with(' ');
        let may_be_columns = parts.iter().any(is_data) || (is_split && header.is_none());
        if parts.len() > 3 || (parts.len() > 1 && may_be_columns) {
            let widest = rows.iter().find(|row| row.filled() > 1).unwrap_or(&row);
            return Err(RosterError::UnknownColumns(widest.describe()));
        }
        students.push((number, person));
    }
    // One word above full names is more likely a header than a student.
    let is_one_word = |(_, person): &(usize, Person)| !person.full_name.contains(' ');
    if header.is_none()
        && students.len() > 2
        && is_one_word(&students[0])
        && !students[1..].iter().any(is_one_word)
    {
        return Err(RosterError::UnknownColumns(rows[0].describe()));
    }
    Ok(students)
}
