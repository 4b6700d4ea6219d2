//! Text in aligned columns.

use unicode_width::UnicodeWidthStr;

/// The header and the rows, or nothing if there are no rows.
pub(super) fn in_columns<const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Vec<String> {
    let rows: Vec<[String; N]> = [header.map(String::from)].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return Vec::new();
    }
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..N {
        let width = rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        for (line, row) in lines.iter_mut().zip(&rows) {
            *line += &row[column];
            *line += &" ".repeat(width - row[column].width() + 2);
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

/// Joins the items with spaces, in lines that fit the width. Later lines are indented.
pub(crate) fn wrap<'a>(items: impl IntoIterator<Item = &'a str>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + item.width() <= width => *line += &format!(" {item}"),
            Some(_) => lines.push(format!("    {item}")),
            None => lines.push(item.into()),
        }
    }
    lines
}
