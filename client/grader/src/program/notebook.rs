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
    Ok(code.map(join).collect())
}
