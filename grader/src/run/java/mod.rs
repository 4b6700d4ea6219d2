//! Java. A file may have any name and be saved in any way, and a broken neighbour that it does not
//! use does no harm.

mod cache;
mod headings;
mod jdk;
mod neighbours;
mod patches;
mod values;

use std::path::Path;

use anyhow::Result;
use futures_util::future::BoxFuture;
use serde_json::Value;
use tokio::process::Command;

use super::function::{Definition, Function};
use super::language::{Language, UsualAi};
use super::launch::Purpose;
use super::request::SourceText;
use super::source::SourceFile;
use super::stand_in::Hook;
use super::tokens::Syntax;
use super::tools::Tool;

pub(super) struct Java;

static USUAL_AI: UsualAi = UsualAi {
    name: "moveAI",
    heading: "method static void moveAI(char[][] board)",
    has_its_name: |name| name.eq_ignore_ascii_case("moveAI"),
    takes_a_board: |function| function.parameters == ["char[][]"],
    marks_the_board: true,
    free: Some(" "),
    other_free_squares: &["'-'", "'_'", "'.'", "'*'", "'0'", "'\\0'", "'#'", "'?'"],
};

impl Language for Java {
    fn name(&self) -> &'static str {
        "Java"
    }

    fn endings(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn comment(&self, text: &str) -> String {
        // Java reads a `\u` even in a comment.
        crate::run::language::with_sign("//", text).replace("\\u", "\\ u")
    }

    fn syntax(&self) -> Syntax {
        Syntax { comment: "//", blocks: &[("/*", "*/"), ("\"\"\"", "\"\"\"")], has_margin: false }
    }

    fn cells(&self, _: &Path, _: &str) -> Result<Option<Vec<String>>> {
        Ok(None)
    }

    fn definitions(&self, tokens: &[String]) -> Vec<Definition> {
        headings::definitions(tokens)
    }

    fn public_names(&self, file: &SourceFile) -> Vec<String> {
        neighbours::types(file)
    }

    fn with_neighbours(&self, files: Vec<SourceFile>) -> Vec<SourceFile> {
        neighbours::with_needed_neighbours(files)
    }

    /// An editor may have put the student's file into a package.
    fn fit_given_file(&self, given: &SourceFile, starter: &SourceFile, own: &SourceFile) -> String {
        if neighbours::package(given) != neighbours::package(starter) {
            return given.text.clone();
        }
        neighbours::text_in_package(given, &neighbours::package(own))
    }

    fn replaces_parameter(&self, file: &SourceFile, function: &Function, _: usize) -> bool {
        file.body_of(&function.name).contains("=new")
    }

    fn unreachable_input(&self, file: &SourceFile) -> Option<&'static str> {
        file.text.contains("System.console()").then_some("System.console()")
    }

    fn stopped_by_the_sandbox(&self, _: &SourceFile) -> Option<&'static str> {
        None
    }

    fn show(&self, value: &Value) -> String {
        values::show(value)
    }

    fn has_types(&self) -> bool {
        true
    }

    fn can_take(&self, parameter: &str, value: &Value) -> bool {
        values::fits_type(value, parameter)
    }

    fn has_scanner(&self) -> bool {
        true
    }

    fn has_negative_indexes(&self) -> bool {
        false
    }

    fn text_method(&self) -> &'static str {
        "toString"
    }

    fn why_uncallable(&self) -> &'static str {
        "ttt cannot call it. It must be static, and its types must fit the course's board."
    }

    fn usual_ai(&self) -> &'static UsualAi {
        &USUAL_AI
    }

    fn find_tool<'a>(&self, folder: &'a Path) -> BoxFuture<'a, Result<Tool>> {
        Box::pin(jdk::find(folder))
    }

    fn idle_arguments(&self) -> &'static [&'static str] {
        &["-Xmx16m", "-XX:-UsePerfData", "-version"]
    }

    fn script_arguments(&self) -> Option<&'static [&'static str]> {
        None
    }

    fn runner_command(&self, tool: &Tool, purpose: &Purpose, prefix: &str) -> Result<Command> {
        jdk::runner_command(tool, purpose, prefix)
    }

    /// The runner lists the first file's methods first, so that is the adapter.
    fn texts_to_open(
        &self,
        file: &SourceFile,
        adapter: Option<&SourceFile>,
        hooks: Option<&[Hook]>,
    ) -> Result<Vec<SourceText>> {
        let mut files = Vec::new();
        if let Some(adapter) = adapter {
            // An adapter must be in the student's package to see their classes.
            let text = neighbours::text_in_package(adapter, &neighbours::package(file));
            files.push(SourceFile::from_text(&adapter.path, text)?);
        }
        files.push(file.clone());
        let mut texts = Vec::new();
        for file in neighbours::with_needed_neighbours(files) {
            texts.push(SourceText {
                path: neighbours::name_to_compile(&file),
                patched: hooks.map(|hooks| patches::patched(&file, hooks)),
                text: file.text,
                cells: None,
            });
        }
        Ok(texts)
    }
}
