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

/// What IPython would give to Python. The runner takes out the commands, such as `%time` and `!ls`.
fn as_ipython_reads_it(cell: &str) -> String {
    let lines: Vec<&str> = cell.lines().collect();
    let mut lines = without_prompts(without_indentation(lines));
    // A cell that starts with `%%` is handed to a command, and only a few run it as Python.
    if let Some(first) = lines.iter().position(|line| !line.trim().is_empty())
        && let Some(command) = lines[first].trim_start().strip_prefix("%%")
    {
        let name = command.split_whitespace().next().unwrap_or_default();
        if !["time", "capture", "prun"].contains(&name) {
            return String::new();
        }
        lines[first] = "";
        lines = without_indentation(lines);
    }
    lines.join("\n") + "\n"
}

/// Takes off the indentation of the first line of code. Any cell that parses after IPython has
/// dedented it, in its older way or its newer one, then parses here.
fn without_indentation(lines: Vec<&str>) -> Vec<&str> {
    let is_code = |line: &&&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let first = lines.iter().find(is_code).copied().unwrap_or_default();
    let indentation = &first[..first.len() - first.trim_start().len()];
    lines.into_iter().map(|line| line.strip_prefix(indentation).unwrap_or(line)).collect()
}

/// Code that was pasted from a session has a prompt on one of its first two lines.
fn without_prompts(lines: Vec<&str>) -> Vec<&str> {
    if !lines.iter().take(2).any(|line| after_first_prompt(line).is_some()) {
        return lines;
    }
    let mut code = Vec::new();
    for line in lines {
        let after_dots =
            line.trim_start().strip_prefix("...").map(|rest| rest.trim_start_matches(['.', ':']));
        let rest = after_first_prompt(line).or(after_dots);
        code.push(rest.map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest)));
    }
    code
}

/// What follows `>>>` or `In [3]:`.
fn after_first_prompt(line: &str) -> Option<&str> {
    match line.strip_prefix("In [") {
        Some(rest) => rest.trim_start_matches(char::is_numeric).strip_prefix("]:"),
        None => line.strip_prefix(">>>"),
    }
}
