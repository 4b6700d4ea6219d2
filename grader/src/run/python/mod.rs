//! Python, in a file or in a notebook.

mod headings;
mod interpreter;
mod notebook;

use std::path::Path;

use anyhow::Result;
use futures_util::future::BoxFuture;
use serde_json::Value;
use tokio::process::Command;

use super::fault::Unrunnable;
use super::function::{Definition, Function};
use super::language::{Language, UsualAi, words_for};
use super::launch::Purpose;
use super::output::printable;
use super::request::SourceText;
use super::source::SourceFile;
use super::stand_in::Hook;
use super::tokens::Syntax;
use super::tools::Tool;

pub(super) struct Python;

/// With this, Python leaves no compiled files behind.
const NO_CACHE: &[&str] = &["-B"];

static USUAL_AI: UsualAi = UsualAi {
    name: "minimax",
    heading: "function minimax(board)",
    has_its_name: |name| name == "minimax",
    takes_a_board: |function| function.takes(1),
    marks_the_board: false,
    free: None,
    other_free_squares: &["' '", "\" \"", "'-'", "\"-\"", "'_'", "\"_\""],
};

impl Language for Python {
    fn name(&self) -> &'static str {
        "Python"
    }

    fn endings(&self) -> &'static [&'static str] {
        &["py", "ipynb"]
    }

    fn comment(&self, text: &str) -> String {
        crate::run::language::with_sign("#", text)
    }

    fn syntax(&self) -> Syntax {
        Syntax { comment: "#", blocks: &[("'''", "'''"), ("\"\"\"", "\"\"\"")], has_margin: true }
    }

    fn cells(&self, path: &Path, text: &str) -> Result<Option<Vec<String>>> {
        let is_notebook =
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ipynb"));
        if !is_notebook || text.trim().is_empty() {
            return Ok(None);
        }
        let cells = notebook::code_cells(text).map_err(|error| {
            Unrunnable(format!(
                "{} is damaged, or is not a notebook ({error}); save it again in Jupyter",
                path.display()
            ))
        })?;
        Ok(Some(cells))
    }

    fn definitions(&self, tokens: &[String]) -> Vec<Definition> {
        headings::definitions(tokens)
    }

    fn public_names(&self, file: &SourceFile) -> Vec<String> {
        file.outer_functions().into_iter().map(|function| function.name).collect()
    }

    /// Python finds a neighbour itself, when it is imported.
    fn with_neighbours(&self, files: Vec<SourceFile>) -> Vec<SourceFile> {
        files
    }

    fn fit_given_file(&self, given: &SourceFile, _: &SourceFile, _: &SourceFile) -> String {
        given.text.clone()
    }

    fn replaces_parameter(&self, file: &SourceFile, function: &Function, position: usize) -> bool {
        let Some(name) = function.parameters.get(position) else { return false };
        file.body_of(&function.name).contains(&format!("\n{name}="))
    }

    fn unreachable_input(&self, _: &SourceFile) -> Option<&'static str> {
        None
    }

    fn stopped_by_the_sandbox(&self, file: &SourceFile) -> Option<&'static str> {
        let needs_more = file.mentions("Manager") || file.mentions("shared_memory");
        (file.mentions("multiprocessing") && needs_more)
            .then_some("multiprocessing's Manager and shared_memory")
    }

    fn show(&self, value: &Value) -> String {
        let list = |items: &[Value]| {
            let shown: Vec<String> = items.iter().map(|item| self.show(item)).collect();
            shown.join(", ")
        };
        match value {
            Value::Null => "None".to_owned(),
            Value::Bool(true) => "True".to_owned(),
            Value::Bool(false) => "False".to_owned(),
            Value::Number(number) => number.to_string(),
            Value::String(text) => printable(&format!("'{text}'")),
            Value::Array(items) => format!("[{}]", list(items)),
            Value::Object(_) => match value["tuple"].as_array() {
                Some(items) => format!("({})", list(items)),
                None => "board".to_owned(),
            },
        }
    }

    fn has_types(&self) -> bool {
        false
    }

    fn can_take(&self, _: &str, _: &Value) -> bool {
        true
    }

    fn has_scanner(&self) -> bool {
        false
    }

    fn has_negative_indexes(&self) -> bool {
        true
    }

    fn text_method(&self) -> &'static str {
        "__str__"
    }

    fn why_uncallable(&self) -> &'static str {
        "It was not defined as the file loaded. It must stand outside every class, function and block."
    }

    fn usual_ai(&self) -> &'static UsualAi {
        &USUAL_AI
    }

    fn find_tool<'a>(&self, folder: &'a Path) -> BoxFuture<'a, Result<Tool>> {
        Box::pin(interpreter::find(folder))
    }

    fn idle_arguments(&self) -> &'static [&'static str] {
        &["-c", "import json, ast, traceback"]
    }

    fn script_arguments(&self) -> Option<&'static [&'static str]> {
        Some(NO_CACHE)
    }

    fn runner_command(&self, tool: &Tool, purpose: &Purpose, prefix: &str) -> Result<Command> {
        let mut words = words_for(tool, NO_CACHE);
        words.extend([tool.runner.clone().into(), prefix.into()]);
        purpose.command(&words)
    }

    /// The adapter imports the student's file, so it comes second.
    fn texts_to_open(
        &self,
        file: &SourceFile,
        adapter: Option<&SourceFile>,
        _: Option<&[Hook]>,
    ) -> Result<Vec<SourceText>> {
        let mut texts = Vec::new();
        for file in [file].into_iter().chain(adapter) {
            texts.push(SourceText {
                path: std::path::absolute(&file.path)?.to_string_lossy().into_owned(),
                text: file.text.clone(),
                cells: file.cells.clone(),
                patched: None,
            });
        }
        Ok(texts)
    }
}
