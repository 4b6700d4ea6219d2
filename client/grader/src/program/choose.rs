//! Chooses which of a student's files to grade.

use std::cmp::Reverse;

use super::java;
use super::language::Language;
use super::source::SourceFile;
use crate::ai::has_ai;
use crate::assignment::Assignment;

const SIGNS_OF_AN_EXTRA_FILE: [&str; 11] = [
    "test", "tests", "old", "copy", "backup", "starter", "template", "draft", "example",
    "feedback", "bin",
];

/// What ttt looks for in a student's files.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    /// Without one, only the AI is wanted.
    pub assignment: Option<&'static Assignment>,
    pub adapters: &'a [SourceFile],
}

/// What counts for and against one file. It is small, so the file itself need not be kept.
pub(crate) struct Merits {
    functions: usize,
    /// The least is the best.
    rank: (bool, bool, bool, bool, usize),
    /// Of two files from one upload, the one that Canvas numbered came later.
    is_a_copy: bool,
    size: usize,
}

impl Wanted<'_> {
    /// Whether it has functions of any assignment. The layout must not depend on which is marked.
    pub(crate) fn is_anything_in(file: &SourceFile, adapters: &[SourceFile]) -> bool {
        has_ai(file)
            || Assignment::of(file).is_some()
            || adapters.iter().any(|it| is_used_by(it, file))
    }

    /// The file's path must start in the student's own folder.
    pub(crate) fn merits(&self, file: &SourceFile) -> Merits {
        let path = file.path.to_string_lossy();
        let letters = path.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let is_starter = self.assignment.is_some_and(|assignment| {
            assignment.starter.split_whitespace().eq(file.text.split_whitespace())
        });
        let is_extra = words(&path).iter().any(|it| SIGNS_OF_AN_EXTRA_FILE.contains(&it.as_str()));
        let has_its_name =
            self.assignment.is_some_and(|it| it.file_name == without_copy_number(&file.name()));
        let functions = match self.assignment {
            Some(assignment) => assignment.parts_in(file),
            None => usize::from(has_ai(file)),
        };
        let is_adapted = self.adapters.iter().any(|adapter| is_used_by(adapter, file));
        let rank = (
            functions == 0 && !is_adapted,
            is_starter || is_extra,
            !has_its_name,
            !letters.contains("tictactoe"),
            file.path.components().count(),
        );
        let is_a_copy = without_copy_number(&file.name()) != file.name();
        Merits { functions, rank, is_a_copy, size: file.text.len() }
    }
}

/// The position of the best file, and how many files have the functions. Each comes with a number
/// that is greater for a later upload.
pub(crate) fn choose(files: &[(Merits, u64)]) -> Option<(usize, usize)> {
    let most = files.iter().map(|(merits, _)| merits.functions).max()?;
    let has_functions = |merits: &Merits| 2 * merits.functions > most;
    let best = (0..files.len()).min_by_key(|&index| {
        let (merits, upload) = &files[index];
        (!has_functions(merits), merits.rank, Reverse((upload, merits.is_a_copy, merits.size)))
    })?;
    Some((best, files.iter().filter(|(merits, _)| has_functions(merits)).count()))
}

/// Canvas adds `-1` to `-7` to a name that was used before, and after that a UUID.
pub(crate) fn without_copy_number(name: &str) -> String {
    let Some((stem, ending)) = name.rsplit_once('.') else { return name.into() };
    let is_copy_number = |end: &str| {
        let is_uuid = end.len() == 36 && end.chars().all(|it| it.is_ascii_hexdigit() || it == '-');
        is_uuid || (end.len() < 3 && end.parse::<u8>().is_ok())
    };
    let number =
        stem.match_indices('-').map(|(at, _)| at).find(|at| is_copy_number(&stem[at + 1..]));
    format!("{}.{ending}", &stem[..number.unwrap_or(stem.len())])
}

/// The words of `old_TicTacToeTest2.java` are old, tic, tac, toe, test and java.
pub(crate) fn words(path: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut last = ' ';
    for letter in path.chars() {
        if !letter.is_alphabetic() || (letter.is_uppercase() && last.is_lowercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
        last = letter;
    }
    words
}

/// Whether the adapter names a class or a function that this file defines.
fn is_used_by(adapter: &SourceFile, file: &SourceFile) -> bool {
    let mut names = java::types(file);
    if file.language == Language::Python {
        names.extend(file.outer_functions().into_iter().map(|function| function.name));
    }
    adapter.language == file.language && names.iter().any(|name| adapter.mentions(name))
}
