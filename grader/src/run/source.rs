//! A student's source file, and what can be learned from it without running it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use ttt_sheets::decode;

use super::fault::Unrunnable;
use super::function::{Definition, Function};
use super::language::{Language, language_of};
use super::tokens::{is_word, tokens};

#[derive(Clone)]
pub struct SourceFile {
    pub(crate) path: PathBuf,
    pub(crate) language: &'static dyn Language,
    pub(crate) text: String,
    /// A notebook's code cells. `text` then holds them all.
    pub(super) cells: Option<Vec<String>>,
    pub(super) tokens: Vec<String>,
    /// The byte of `text` at which each token starts.
    token_starts: Vec<usize>,
    pub(super) definitions: Vec<Definition>,
}

impl SourceFile {
    pub fn read(path: &Path) -> Result<SourceFile> {
        let bytes = std::fs::read(path).map_err(|error| {
            anyhow!("cannot read {}: {error}; check the name and the folder", path.display())
        })?;
        SourceFile::from_bytes(path, &bytes)
    }

    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<SourceFile> {
        SourceFile::from_text(path, decode(bytes).0)
    }

    pub(crate) fn from_text(path: &Path, text: String) -> Result<SourceFile> {
        let Some(language) = language_of(path) else {
            bail!(Unrunnable(format!("{} is not a .java, .py or .ipynb file", path.display())));
        };
        let cells = language.cells(path, &text)?;
        let text = cells.as_ref().map_or(text, |cells| cells.concat());
        let (tokens, token_starts) = tokens(&text, &language.syntax());
        let definitions = language.definitions(&tokens);
        Ok(SourceFile {
            path: path.into(),
            language,
            text,
            cells,
            tokens,
            token_starts,
            definitions,
        })
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether its code has this word, outside comments and quoted text.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        self.tokens.iter().any(|token| token == word)
    }

    pub(crate) fn count(&self, word: &str) -> usize {
        self.tokens.iter().filter(|token| *token == word).count()
    }

    /// The arguments with which its language runs it as a whole program, if it can.
    pub(crate) fn script_arguments(&self) -> Option<&'static [&'static str]> {
        if self.cells.is_some() { None } else { self.language.script_arguments() }
    }

    /// The files beside it whose names its code has, as an `import` would.
    pub(crate) fn named_neighbours(&self) -> Vec<SourceFile> {
        let words: BTreeSet<&String> = self.tokens.iter().filter(|token| is_word(token)).collect();
        let read = |word| {
            SourceFile::read(
                &self.path.with_file_name(word).with_extension(self.language.endings()[0]),
            )
            .ok()
        };
        words.into_iter().filter_map(read).collect()
    }

    /// Every function that is written in it, wherever it stands.
    pub(crate) fn functions(&self) -> Vec<Function> {
        self.definitions.iter().map(|definition| definition.function.clone()).collect()
    }

    /// The functions that other code can reach.
    pub(crate) fn outer_functions(&self) -> Vec<Function> {
        let outer = self.definitions.iter().filter(|definition| definition.is_outer);
        outer.map(|definition| definition.function.clone()).collect()
    }

    /// The body of the last function with this name, without its spaces. A hint may rest on this,
    /// but not on the rest of the file, where the same code may have another purpose.
    pub(crate) fn body_of(&self, name: &str) -> String {
        let Some(Definition { body, .. }) = self.last_definition(name) else {
            return String::new();
        };
        self.text[self.start_of(body.start)..self.start_of(body.end)].replace(' ', "")
    }

    /// The tokens of the last function with this name, after its parameters.
    pub(crate) fn tokens_of(&self, name: &str) -> Option<&[String]> {
        Some(&self.tokens[self.last_definition(name)?.body.clone()])
    }

    fn last_definition(&self, name: &str) -> Option<&Definition> {
        self.definitions.iter().rfind(|definition| definition.function.name == name)
    }

    /// The byte of its text at which this token starts. After the last token, that is the end.
    pub(super) fn start_of(&self, token: usize) -> usize {
        self.token_starts.get(token).copied().unwrap_or(self.text.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headings(name: &str, text: &str) -> Vec<String> {
        let file = SourceFile::from_bytes(Path::new(name), text.as_bytes()).unwrap();
        let heading = |function: &Function| format!("{function} {}", function.required);
        file.outer_functions().iter().map(heading).collect()
    }

    #[test]
    fn only_real_headings_are_functions() {
        let java = "class A { /* void old(int x) { */ static int[] f(final char b[][], int n) \
                    throws E { if (x) { return g(1); } else if (y) {} new B(1) {}; } }";
        assert_eq!(headings("A.java", java), ["f(char[][], int) 2"]);
        let python = "'''\ndef old(): pass\n'''\n# it's\ndef f(b: dict[int, str],\nn=(1, 2)):\n  \
                      def inner(x): pass\ndef g(*all): pass";
        assert_eq!(headings("a.py", python), ["f(b, n) 1", "g(*all) 0"]);
    }

    #[test]
    fn a_notebook_is_its_code_cells_and_a_damaged_one_is_named() {
        let notebook = r#"{"cells": [{"cell_type": "markdown", "source": "def no(): pass"},
            {"cell_type": "code", "source": ["def f(\n", "  a): pass"]},
            {"cell_type": "code", "source": "def g(): pass"}]}"#;
        assert_eq!(headings("a.ipynb", notebook), ["f(a) 1", "g() 0"]);
        let cut = SourceFile::from_bytes(Path::new("a.ipynb"), &notebook.as_bytes()[..90]);
        assert!(cut.err().unwrap().to_string().contains("a.ipynb is damaged"));
    }
}
