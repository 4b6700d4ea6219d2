//! CSV that a spreadsheet opens as it was meant.

use csv::WriterBuilder;

/// A file starts with this, or Excel gets its accents wrong.
pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// One row, with its line end. No cell in it is a formula.
pub fn csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    plain_csv_line(cells.into_iter().map(|cell| without_formula(cell.as_ref())))
}

/// One row, with its line end, and with each cell as it is.
pub fn plain_csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    write_row(&WriterBuilder::new(), cells)
}

/// One row in the builder's format, with its line end.
pub(crate) fn write_row(
    format: &WriterBuilder,
    cells: impl IntoIterator<Item = impl AsRef<str>>,
) -> String {
    let cells: csv::StringRecord = cells.into_iter().collect();
    let mut writer = format.from_writer(Vec::new());
    writer.write_record(&cells).expect("writing to memory cannot fail");
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Undoes `without_formula`.
pub fn with_formula(text: &str) -> String {
    let unguard = |cell: &str| {
        cell.strip_prefix('\'')
            .filter(|rest| without_formula(rest) == cell)
            .unwrap_or(cell)
            .to_owned()
    };
    text.split(';').map(unguard).collect::<Vec<_>>().join(";")
}

/// Puts an apostrophe before whatever a spreadsheet would take for a formula. In some locales a
/// semicolon starts a new cell, so what follows one is guarded too.
pub fn without_formula(text: &str) -> String {
    let guard = |cell: &str| {
        let start = cell.trim_start_matches([' ', '"', '\t', '\r']);
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{cell}") } else { cell.to_owned() }
    };
    text.split(';').map(guard).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_formulas_are_changed_and_only_what_needs_it_is_quoted() {
        let line =
            super::csv_line(["=1+1", "+x", "-x", "@x", "＝x", "a;=b", "Zoë-Ann", "a;b", "a,\"b\""]);
        assert_eq!(line, "'=1+1,'+x,'-x,'@x,'＝x,a;'=b,Zoë-Ann,a;b,\"a,\"\"b\"\"\"\n");
    }
}
