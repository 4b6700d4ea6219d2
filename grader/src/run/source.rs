//! A student's source file, and what can be learned from it without running it.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use ttt_sheets::decode;

use super::fault::Unrunnable;
use super::language::Language;
use super::notebook;
use super::tokens::{LEFT_MARGIN, is_word, split_list, tokens};

/// A function that a student has written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Function {
    pub name: String,
    /// In Java these are types, and in Python names.
    pub parameters: Vec<String>,
    /// How many of the parameters have no default.
    pub required: usize,
    /// What the runner knows it by. It is empty until the file has been loaded.
    pub id: String,
    /// The class of the object that it must be called on. Only a runner knows this.
    pub method_of: Option<String>,
    /// Whether its Java heading says `void`. Only the source shows this.
    pub is_void: bool,
}

/// Where a function stands in its file.
pub(super) struct Definition {
    pub function: Function,
    pub parameter_names: Vec<String>,
    /// The position of the token before its name.
    pub first_token: usize,
    /// The position of the token after its parameters.
    pub next_token: usize,
}

impl Function {
    /// Whether it can be called with this many arguments.
    pub(crate) fn takes(&self, count: usize) -> bool {
        let takes_any_number = self.parameters.iter().any(|name| name.starts_with('*'));
        self.required <= count && (count <= self.parameters.len() || takes_any_number)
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
    /// The byte of `text` at which each token starts.
    pub(super) token_starts: Vec<usize>,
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
        let (tokens, token_starts) = tokens(&text, language);
        Ok(SourceFile { path: path.into(), language, text, cells, tokens, token_starts })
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
        let words: BTreeSet<&String> = self.tokens.iter().filter(|token| is_word(token)).collect();
        let read = |word| SourceFile::read(&self.path.with_file_name(format!("{word}.py"))).ok();
        words.into_iter().filter_map(read).collect()
    }

    /// Every function that is written in it, wherever it stands.
    pub(crate) fn functions(&self) -> Vec<Function> {
        self.definitions().into_iter().map(|definition| definition.function).collect()
    }

    /// In Python, the functions that are not inside a class or a block. In Java, all.
    pub(crate) fn outer_functions(&self) -> Vec<Function> {
        let mut functions = Vec::new();
        for Definition { function, first_token, .. } in self.definitions() {
            let is_at_the_margin = first_token > 0 && self.tokens[first_token - 1] == LEFT_MARGIN;
            if self.language == Language::Java || is_at_the_margin {
                functions.push(function);
            }
        }
        functions
    }

    /// The body of the last function with this name, without its spaces. A hint may rest on this,
    /// but not on the rest of the file, where the same code may have another purpose.
    pub(crate) fn body_of(&self, name: &str) -> String {
        let definitions = self.definitions();
        let Some(found) = definitions.iter().rfind(|found| found.function.name == name) else {
            return String::new();
        };
        let start_of = |token: usize| *self.token_starts.get(token).unwrap_or(&self.text.len());
        let end = self.end_of_body(found.next_token);
        self.text[start_of(found.next_token)..start_of(end)].replace(' ', "")
    }

    fn end_of_body(&self, start: usize) -> usize {
        let mut depth = 0;
        for (at, token) in self.tokens.iter().enumerate().skip(start) {
            match (self.language, token.as_str()) {
                (Language::Python, LEFT_MARGIN | "def") => return at,
                (Language::Java, "}") if depth == 1 => return at,
                (Language::Java, "}") => depth -= 1,
                (Language::Java, "{") => depth += 1,
                _ => {}
            }
        }
        self.tokens.len()
    }

    pub(super) fn definitions(&self) -> Vec<Definition> {
        (0..self.tokens.len()).filter_map(|at| self.definition_at(at)).collect()
    }

    /// `at` is the position of `def`, or of the end of a Java method's return type.
    fn definition_at(&self, at: usize) -> Option<Definition> {
        let [before, name, bracket, rest @ ..] = &self.tokens[at..] else { return None };
        let starts_a_heading = match self.language {
            Language::Python => before == "def",
            Language::Java => ends_a_java_type(before),
        };
        if bracket != "(" || !is_word(name) || !starts_a_heading {
            return None;
        }
        let (parameters, after) = split_list(rest);
        let mut definition = Definition {
            function: Function { name: name.clone(), ..Function::default() },
            parameter_names: Vec::new(),
            first_token: at,
            next_token: self.tokens.len() - after.len(),
        };
        if self.language == Language::Python {
            for parameter in parameters {
                definition.add_python_parameter(&parameter);
            }
            return Some(definition);
        }
        definition.function.is_void = before == "void";
        for parameter in parameters {
            definition.add_java_parameter(parameter)?;
        }
        let has_a_body = after.first().is_some_and(|next| next == "{" || next == "throws");
        has_a_body.then_some(definition)
    }
}

fn ends_a_java_type(token: &str) -> bool {
    let is_a_keyword = ["new", "else", "record"].contains(&token);
    (is_word(token) && !is_a_keyword) || token == "]" || token == ">"
}

impl Definition {
    fn add_python_parameter(&mut self, tokens: &[&str]) {
        let name = tokens.iter().find(|token| is_word(token)).unwrap_or(&"");
        match tokens[0] {
            "/" => {}
            "*" => self.function.parameters.push(format!("*{name}")),
            _ => {
                self.function.parameters.push(name.to_string());
                if !tokens.contains(&"=") {
                    self.function.required += 1;
                }
            }
        }
    }

    /// `None` if the tokens are no parameter.
    fn add_java_parameter(&mut self, mut tokens: Vec<&str>) -> Option<()> {
        tokens.retain(|token| *token != "final");
        // The last word is the parameter's name, which may stand before its brackets.
        let name = tokens.remove(tokens.iter().rposition(|token| is_word(token))?);
        self.parameter_names.push(name.to_owned());
        self.function.parameters.push(tokens.concat());
        self.function.required += 1;
        Some(())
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
