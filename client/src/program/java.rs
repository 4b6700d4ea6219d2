//! Finds the Java files that a student's file needs. A file may have any name and be saved in any
//! way, and a broken neighbour that is not used does no harm.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::source::{self, Language};

const MAX_NEIGHBOURS: usize = 1000;

pub(crate) struct JavaFile {
    pub path: PathBuf,
    pub text: String,
    package: String,
    /// The top-level types that it declares.
    types: Vec<String>,
    /// Its words and signs in order, without comments and quoted text.
    tokens: Vec<String>,
}

impl JavaFile {
    pub(crate) fn read(path: &Path) -> io::Result<JavaFile> {
        let text = source::read(path)?;
        let tokens = tokens(&text);
        let mut package = String::new();
        if tokens.first().is_some_and(|first| first == "package") {
            package =
                tokens[1..].iter().take_while(|token| *token != ";").map(String::as_str).collect();
        }
        let mut types = Vec::new();
        let mut depth = 0;
        for pair in tokens.windows(2) {
            match pair[0].as_str() {
                "{" => depth += 1,
                "}" => depth -= 1,
                "class" | "interface" | "enum" | "record" if depth == 0 => {
                    types.push(pair[1].clone())
                }
                _ => {}
            }
        }
        Ok(JavaFile { path: path.into(), text, package, types, tokens })
    }

    /// Whether it declares a `moveAI` whose first parameter is made of `char`.
    pub(crate) fn has_move_ai(&self) -> bool {
        let tokens: Vec<&str> =
            self.tokens.iter().map(String::as_str).filter(|it| *it != "final").collect();
        tokens.windows(3).any(|it| it[0].eq_ignore_ascii_case("moveAI") && it[1..] == ["(", "char"])
    }

    pub(crate) fn uses(&self, other: &JavaFile) -> bool {
        other.types.iter().any(|name| self.tokens.contains(name))
    }

    /// An adapter must be in the student's package to see their classes. No line moves.
    pub(super) fn move_to_package_of(&mut self, other: &JavaFile) {
        if !self.package.is_empty() {
            self.text = self.text.replacen(&format!("package {};", self.package), "", 1);
        }
        if !other.package.is_empty() {
            self.text.insert_str(0, &format!("package {}; ", other.package));
        }
    }

    /// The files beside this one, and those in the folders below the root of its package.
    fn neighbours(&self) -> Vec<JavaFile> {
        let path = std::path::absolute(&self.path).unwrap_or(self.path.clone());
        let Some(own_folder) = path.parent() else { return Vec::new() };
        let mut root = own_folder;
        for part in self.package.rsplit('.') {
            if root.file_name().is_some_and(|name| name == part) {
                root = root.parent().unwrap_or(root);
            }
        }
        let mut found = Vec::new();
        let mut folders = vec![root.to_owned(), own_folder.to_owned()];
        let mut visited = HashSet::new();
        // The first folder's files come first, so they win over others with the same class.
        while let Some(folder) = folders.pop() {
            if !visited.insert(folder.clone()) {
                continue;
            }
            let mut paths: Vec<PathBuf> =
                folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
            paths.sort();
            for other in paths.iter().filter(|other| Language::of(other) == Some(Language::Java)) {
                if *other != path && found.len() < MAX_NEIGHBOURS {
                    found.extend(JavaFile::read(other));
                }
            }
            // Only folders that some file names are entered, so a whole home is never searched.
            let is_named =
                |name: &str| found.iter().chain([self]).any(|file| file.names_package(name));
            paths.retain(|it| {
                it.is_dir()
                    && !it.is_symlink()
                    && it.file_name().and_then(|name| name.to_str()).is_some_and(is_named)
            });
            folders.extend(paths);
        }
        found
    }

    fn names_package(&self, part: &str) -> bool {
        self.tokens.windows(2).any(|pair| pair[0] == part && (pair[1] == "." || pair[1] == ";"))
    }
}

/// `files` ends with the student's own. Adds each neighbour whose class one of them uses.
pub(super) fn with_needed_neighbours(mut files: Vec<JavaFile>) -> Vec<JavaFile> {
    let mut neighbours = files.last().map(JavaFile::neighbours).unwrap_or_default();
    // Of two files with one class, the one that is named after it is the real one.
    neighbours.sort_by_key(|file| {
        !file
            .types
            .iter()
            .any(|name| file.path.file_stem().is_some_and(|stem| stem == name.as_str()))
    });
    loop {
        let is_declared = |name: &String| files.iter().any(|file| file.types.contains(name));
        let is_needed = |other: &JavaFile| {
            !other.types.iter().any(is_declared) && files.iter().any(|file| file.uses(other))
        };
        match neighbours.iter().position(is_needed) {
            Some(index) => files.push(neighbours.remove(index)),
            None => return files,
        }
    }
}

fn tokens(mut text: &str) -> Vec<String> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '$';
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = if text.starts_with("//") {
            text.find(['\n', '\r']).unwrap_or(text.len())
        } else if let Some(comment) = text.strip_prefix("/*") {
            comment.find("*/").map_or(text.len(), |end| end + 4)
        } else if let Some(block) = text.strip_prefix("\"\"\"") {
            block.find("\"\"\"").map_or(text.len(), |end| end + 6)
        } else if first == '"' || first == '\'' {
            length_of_quoted(text, first)
        } else if first.is_whitespace() {
            first.len_utf8()
        } else {
            let length =
                text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()).max(first.len_utf8());
            tokens.push(text[..length].to_owned());
            length
        };
        text = &text[length..];
    }
    tokens
}

fn length_of_quoted(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if letter == quote || letter == '\n' {
            return at + 1;
        }
    }
    text.len()
}
