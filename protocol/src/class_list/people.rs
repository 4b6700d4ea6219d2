//! The students in the rows below a header.

use super::ListError;
use super::columns::Columns;
use super::names::name_key;
use super::table::Table;

/// Canvas puts the first three among its students, and Excel can end a table with the last.
const NOT_STUDENTS: [&str; 4] = ["pointspossible", "studenttest", "teststudent", "total"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Person {
    /// First name first.
    pub full_name: String,
    /// Best first.
    pub ids: Vec<String>,
    pub logins: Vec<String>,
}

impl Person {
    /// `Lee, Ann` becomes `Ann Lee`. It is `None` for a line that names no student.
    pub fn named(written: &str) -> Option<Person> {
        let key = name_key(written);
        let name = match written.split_once(',') {
            Some((last, first)) => format!("{first} {last}").replace(',', " "),
            None => written.to_owned(),
        };
        let full_name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        (!key.is_empty() && !NOT_STUDENTS.contains(&&*key))
            .then(|| Person { full_name, ..Person::default() })
    }
}

/// Each comes with the position of their row.
pub fn people(table: &Table, columns: &Columns) -> Result<Vec<(usize, Person)>, ListError> {
    let Some(header) = table.rows.get(columns.header) else { return Ok(Vec::new()) };
    let is_canvas = header.cells.iter().any(|title| title == "SIS Login ID");
    let mut people = Vec::new();
    for (number, row) in table.rows.iter().enumerate().skip(columns.header + 1) {
        // An open quotation mark makes one cell of the rows that follow it.
        let has_rows_in_it = |cell: &str| {
            cell.contains('\n') && cell.matches(table.separator).count() + 1 >= header.filled()
        };
        if row
            .cells
            .iter()
            .take(columns.all().into_iter().max().unwrap_or(0) + 1)
            .any(has_rows_in_it)
            || (row.cells.len() < header.filled() && row.cells.iter().any(has_rows_in_it))
        {
            return Err(ListError::OpenQuote(row.line));
        }
        // Brightspace puts # before an ID and a login.
        let filled = |columns: &[usize]| -> Vec<String> {
            let cells = columns.iter().map(|&at| row.cell(at).trim_start_matches('#'));
            cells.filter(|cell| !cell.is_empty()).map(str::to_owned).collect()
        };
        let (ids, mut logins) = (filled(&columns.ids), filled(&columns.logins));
        let mut parts = filled(&columns.name);
        if columns.name.len() > 1 {
            parts.iter_mut().for_each(|part| *part = part.replace(',', " "));
        }
        let mut name = parts.join(" ");
        if let Some(mut identifier) = filled(columns.identifier.as_slice()).pop() {
            if name.is_empty() || identifier.contains([' ', ',']) {
                std::mem::swap(&mut name, &mut identifier);
            }
            logins.extend(Some(identifier).filter(|it| !it.is_empty()));
        }
        if name_key(&name).is_empty() && ids.len() + logins.len() > 0 {
            return Err(ListError::NoName(row.line));
        }
        // Two lists pasted together have the header twice. Canvas indents its row of points.
        let is_heading = row.cells == header.cells
            || (is_canvas && ids.is_empty() && row.cells[0].starts_with("    "));
        if let Some(person) = Person::named(&name).filter(|_| !is_heading) {
            people.push((number, Person { ids, logins, ..person }));
        }
    }
    Ok(people)
}
