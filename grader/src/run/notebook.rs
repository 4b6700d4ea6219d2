//! The code of a Jupyter notebook.

use serde::Deserialize;

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(default)]
    source: Option<CellText>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellText {
    Whole(String),
    Lines(Vec<String>),
}

/// The text of each code cell, in order.
pub(super) fn code_cells(text: &str) -> serde_json::Result<Vec<String>> {
    let notebook: Notebook = serde_json::from_str(text)?;
    let code = notebook.cells.into_iter().filter(|cell| cell.cell_type == "code");
    let join = |cell: Cell| match cell.source {
        Some(CellText::Whole(text)) => text,
        Some(CellText::Lines(lines)) => lines.concat(),
        None => String::new(),
    };
    Ok(code.map(|cell| as_ipython_reads_it(&join(cell))).collect())
}

/// IPython takes the first line's indentation off every line. A cell that starts with `%%` is
/// handed to a command, and only a few commands run it as Python.
fn as_ipython_reads_it(cell: &str) -> String {
    let first_line = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    if let Some(command) = first_line.trim_start().strip_prefix("%%") {
        let name = command.split_whitespace().next().unwrap_or_default();
        if !["time", "capture", "prun"].contains(&name) {
            return String::new();
        }
    }
    let indentation = first_line.strip_suffix(first_line.trim_start()).unwrap_or_default();
    let lines = cell.split_inclusive('\n');
    lines.map(|line| line.strip_prefix(indentation).unwrap_or(line)).collect()
}
