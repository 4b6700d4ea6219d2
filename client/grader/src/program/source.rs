//! A student's source file, and what can be learned from it without running it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use ttt_sheets::decode;

use super::fault::Unrunnable;
use super::language::Language;
use super::notebook;
use super::tokens::{LEFT_MARGIN, is_word, split_list, tokens};

/// A function that a student has written.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Function {
    pub name: String,
    /// In Java these are types, and in Python names.
    pub parameters: Vec<String>,
    /// How many of the parameters have no default.
    pub required: usize,
    /// What the runner knows it by. It is empty until the file has been loaded.
    pub id: String,
}

impl Function {
    /// `parameters` are written as the field of that name is.
    pub(crate) fn takes(&self, parameters: &[&str], language: Language) -> bool {
        let takes_any_number = self.parameters.iter().any(|name| name.starts_with('*'));
        let has_room = parameters.len() <= self.parameters.len() || takes_any_number;
        match language {
            Language::Java => self.parameters == parameters,
            Language::Python => self.required <= parameters.len() && has_room,
        }
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}({})", self.name, self.parameters.join(", "))
    }
}

#[derive(Clone)]
pub struct SourceFile {
    pub(crate) path: PathBuf,
    pub(crate) language: Language,
    pub(crate) text: String,
    /// A notebook's code cells. `text` then holds them all.
    pub(super) cells: Option<Vec<String>>,
    pub(super) tokens: Vec<String>,
}

impl SourceFile {
    pub fn read(path: &Path) -> Result<SourceFile> {
        let bytes = std::fs::read(path).map_err(|error| {
            anyhow!("cannot read {}: {error}; check the name and the folder", path.display())
        })?;
        SourceFile::from_bytes(path, &bytes)
    }

    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<SourceFile> {
        let shown = path.display();
        let Some(language) = Language::of(path) else {
            bail!(Unrunnable(format!("{shown} is not a .java, .py or .ipynb file")));
        };
        let (mut text, _) = decode(bytes);
        let mut cells = None;
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ipynb"))
            && !text.trim().is_empty()
        {
            let code = notebook::code_cells(&text).map_err(|error| {
                Unrunnable(format!(
                    "{shown} is damaged, or is not a notebook ({error}); save it again in Jupyter"
                ))
            })?;
            text = code.join("\n");
            cells = Some(code);
        }
        Ok(SourceFile { path: path.into(), language, tokens: tokens(&text, language), text, cells })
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

    /// Whether Python can run it as a program.
    pub(crate) fn is_script(&self) -> bool {
        self.language == Language::Python && self.cells.is_none()
    }

    /// The Python files beside it whose names its code has, as an `import` would.
    pub(crate) fn named_neighbours(&self) -> Vec<SourceFile> {
        let words: BTreeSet<&String> = self.tokens.iter().filter(|it| is_word(it)).collect();
        let read = |word| SourceFile::read(&self.path.with_file_name(format!("{word}.py"))).ok();
        words.into_iter().filter_map(read).collect()
    }

    /// Every function that is written in it, wherever it stands.
    pub(crate) fn functions(&self) -> Vec<Function> {
        (0..self.tokens.len()).filter_map(|at| self.function_at(at)).collect()
    }

    /// In Python, the functions that are not inside a class or a block. In Java, all.
    pub(crate) fn outer_functions(&self) -> Vec<Function> {
        let is_outer = |&at: &usize| {
            self.language == Language::Java || (at > 0 && self.tokens[at - 1] == LEFT_MARGIN)
        };
        (0..self.tokens.len()).filter(is_outer).filter_map(|at| self.function_at(at)).collect()
    }

    /// `at` is the position of `def`, or of the end of a Java method's return type.
    fn function_at(&self, at: usize) -> Option<Function> {
        let [before, name, bracket, rest @ ..] = &self.tokens[at..] else { return None };
        if bracket != "(" || !is_word(name) {
            return None;
        }
        let mut function = Function { name: name.clone(), ..Function::default() };
        if self.language == Language::Python {
            if before != "def" {
                return None;
            }
            for item in split_list(rest).0.iter().filter(|item| item[0] != "/") {
                let word = item.iter().find(|token| is_word(token)).unwrap_or(&"");
                let stars = if item[0] == "*" { "*" } else { "" };
                function.parameters.push(format!("{stars}{word}"));
                function.required += usize::from(stars.is_empty() && !item.contains(&"="));
            }
            return Some(function);
        }
        let ends_a_type = is_word(before) || before == "]" || before == ">";
        if !ends_a_type || ["new", "else", "record"].contains(&before.as_str()) {
            return None;
        }
        let (items, after) = split_list(rest);
        for mut item in items {
            item.retain(|token| *token != "final");
            // The last word is the parameter's name, which may stand before its brackets.
            item.remove(item.iter().rposition(|token| is_word(token))?);
            function.parameters.push(item.concat());
        }
        after.first().is_some_and(|next| next == "{" || next == "throws").then_some(function)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headings(name: &str, text: &str) -> Vec<String> {
        let file = SourceFile::from_bytes(Path::new(name), text.as_bytes()).unwrap();
        file.outer_functions().iter().map(|it| format!("{it} {}", it.required)).collect()
    }

    #[test]
    fn only_real_headings_are_functions() {
        let java = "class A { /* void old(int x) { */ static int[] f(final char b[][], int n) \
                    throws E { if (x) { return g(1); } else if (y) {} new B(1) {}; } }";
        assert_eq!(headings("A.java", java), ["f(char[][], int) 0"]);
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
