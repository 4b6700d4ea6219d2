//! All that differs between the languages that students write in. The folders `java` and `python`
//! each have one implementation, and no other code asks which it has.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use futures_util::future::BoxFuture;
use serde_json::Value;
use tokio::process::Command;

use super::function::{Definition, Function};
use super::java::Java;
use super::launch::Purpose;
use super::python::Python;
use super::request::SourceText;
use super::source::SourceFile;
use super::stand_in::Hook;
use super::tokens::Syntax;
use super::tools::Tool;

static ALL: [&dyn Language; 2] = [&Java, &Python];

pub(crate) trait Language: Sync {
    fn name(&self) -> &'static str;

    /// The endings of its files, without their dots.
    fn endings(&self) -> &'static [&'static str];

    /// The text as lines of comment.
    fn comment(&self, text: &str) -> String;

    // Reading a file, without running it.

    fn syntax(&self) -> Syntax;

    /// The code of each cell, if the file is a notebook.
    fn cells(&self, path: &Path, text: &str) -> Result<Option<Vec<String>>>;

    /// Every function in these tokens, in order.
    fn definitions(&self, tokens: &[String]) -> Vec<Definition>;

    /// The names by which another file can use this one.
    fn public_names(&self, file: &SourceFile) -> Vec<String>;

    /// These files, and those beside the last of them that must be compiled with them.
    fn with_neighbours(&self, files: Vec<SourceFile>) -> Vec<SourceFile>;

    /// The text of a file that goes with the starter, made to go with the student's file.
    fn fit_given_file(&self, given: &SourceFile, starter: &SourceFile, own: &SourceFile) -> String;

    /// Whether the function puts something new into this parameter, in place of changing it.
    fn replaces_parameter(&self, file: &SourceFile, function: &Function, position: usize) -> bool;

    /// A way of reading the keyboard that the file uses, and that ttt cannot type into.
    fn unreachable_input(&self, file: &SourceFile) -> Option<&'static str>;

    /// Something that the file uses, and that does not work in the sandbox.
    fn stopped_by_the_sandbox(&self, file: &SourceFile) -> Option<&'static str>;

    // Values and calls.

    /// The value as it is written in code.
    fn show(&self, value: &Value) -> String;

    /// Whether a heading gives each parameter's type. If not, it gives only its name.
    fn has_types(&self) -> bool;

    /// Whether this parameter can be given this value.
    fn can_take(&self, parameter: &str, value: &Value) -> bool;

    /// Whether the keyboard is read through a `Scanner`, which reads ahead and can be closed.
    fn has_scanner(&self) -> bool;

    /// Whether a negative index counts from the end of a list.
    fn has_negative_indexes(&self) -> bool;

    /// The method that gives an object as text.
    fn text_method(&self) -> &'static str;

    /// What to tell a student whose function has the right heading, but cannot be called.
    fn why_uncallable(&self) -> &'static str;

    fn usual_ai(&self) -> &'static UsualAi;

    // Running a file.

    /// Finds the language on this machine, and puts its runner into `folder`.
    fn find_tool<'a>(&self, folder: &'a Path) -> BoxFuture<'a, Result<Tool>>;

    /// Arguments with which the tool starts, and ends at once.
    fn idle_arguments(&self) -> &'static [&'static str];

    /// The arguments that go before a file that is run as a whole program, if one can be.
    fn script_arguments(&self) -> Option<&'static [&'static str]>;

    /// The command that starts the runner. `prefix` is what it must start its replies with.
    fn runner_command(&self, tool: &Tool, purpose: &Purpose, prefix: &str) -> Result<Command>;

    /// What the runner is given to open. There are `hooks` only for marking.
    fn texts_to_open(
        &self,
        file: &SourceFile,
        adapter: Option<&SourceFile>,
        hooks: Option<&[Hook]>,
    ) -> Result<Vec<SourceText>>;
}

/// The function that is taken for a student's AI, where no assignment names one.
pub(crate) struct UsualAi {
    pub name: &'static str,
    /// For a message, such as `function minimax(board)`.
    pub heading: &'static str,
    /// Whether a function's name is as good as `name`.
    pub has_its_name: fn(&str) -> bool,
    pub takes_a_board: fn(&Function) -> bool,
    /// Whether it writes an O into its board. If not, it returns the move of the side to move.
    pub marks_the_board: bool,
    /// What a free square holds, if anything.
    pub free: Option<&'static str>,
    /// What other courses put into a free square, as code.
    pub other_free_squares: &'static [&'static str],
}

impl PartialEq for dyn Language {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Display for dyn Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

pub(crate) fn language_of(file: &Path) -> Option<&'static dyn Language> {
    let ending = file.extension()?.to_str()?.to_lowercase();
    ALL.iter().copied().find(|language| language.endings().contains(&ending.as_str()))
}

/// Whether the file's ending is that of a language that ttt can run.
pub fn is_source_file(file: &Path) -> bool {
    language_of(file).is_some()
}

/// Whether each is a source file, and no two are in one language.
pub fn are_in_different_languages(files: &[PathBuf]) -> bool {
    let mut languages = Vec::new();
    for file in files {
        match language_of(file) {
            Some(language) if !languages.contains(&language) => languages.push(language),
            _ => return false,
        }
    }
    true
}

/// The tool's program, and then these arguments.
pub(crate) fn words_for(tool: &Tool, arguments: &[&str]) -> Vec<OsString> {
    let mut words = vec![OsString::from(&tool.program)];
    words.extend(arguments.iter().map(OsString::from));
    words
}

/// Puts the sign before each line.
pub(super) fn with_sign(sign: &str, text: &str) -> String {
    text.lines().map(|line| format!("{sign} {line}").trim_end().to_owned() + "\n").collect()
}

/// The text as a comment in the language of this file, if it is in one.
pub fn as_comment(file: &Path, text: &str) -> Option<String> {
    Some(language_of(file)?.comment(text))
}
