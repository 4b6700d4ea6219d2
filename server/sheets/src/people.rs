//! The students in the rows below a header.

use crate::columns::Columns;
use crate::error::ListError;
use crate::keys::name_key;
use crate::person::Person;
use crate::table::Table;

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
