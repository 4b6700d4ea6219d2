//! CSV that a spreadsheet opens as it was meant.

use std::io::{self, Write};

/// Starts with a byte-order mark, without which Excel mangles accents.
pub(super) fn writer<W: Write>(mut out: W) -> io::Result<csv::Writer<W>> {
    out.write_all("\u{feff}".as_bytes())?;
    Ok(csv::Writer::from_writer(out))
}

/// Keeps the cause of a failed write, so that a closed pipe is still known for what it is.
pub(super) fn write_row<W: Write>(csv: &mut csv::Writer<W>, cells: &[&str]) -> io::Result<()> {
    csv.write_record(cells).map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })
}

/// Puts an apostrophe before whatever a spreadsheet would take for a formula. In some locales a
/// semicolon starts a new cell, so what follows one is guarded too.
pub(super) fn inert(text: &str) -> String {
    let guard = |cell: &str| {
        let formula = cell
            .trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if formula { format!("'{cell}") } else { cell.to_owned() }
    };
    text.split(';').map(guard).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_formulas_are_changed() {
        let cells = ["=1+1", "+x", "-x", "@x", "＝x", "a;=b", "Zoë-Ann", "a;b"].map(super::inert);
        assert_eq!(cells, ["'=1+1", "'+x", "'-x", "'@x", "'＝x", "a;'=b", "Zoë-Ann", "a;b"]);
    }
}
