//! Chooses which of a student's files to grade.

use std::cmp::Reverse;

use super::adapter;
use crate::run::{SourceFile, is_source_file, words};

const SIGNS_OF_AN_EXTRA_FILE: [&str; 11] = [
    "test", "tests", "old", "copy", "backup", "starter", "template", "draft", "example",
    "feedback", "bin",
];

/// What ttt looks for in a student's files.
pub struct Wanted<'a> {
    /// How many of the functions to be marked a file has.
    pub count_functions: Box<dyn Fn(&SourceFile) -> usize + 'a>,
    /// The name and the text of the file that was handed out.
    pub starter: Option<(&'a str, &'a str)>,
    /// Whether a file of this name is one that the course supplies.
    pub is_given: Box<dyn Fn(&str) -> bool + 'a>,
    pub adapters: &'a [SourceFile],
}

/// What counts for and against one file. It is small, so the file itself need not be kept.
pub struct Merits {
    functions: usize,
    /// The least is the best.
    rank: (bool, bool, bool, bool, usize),
    /// Of two files from one upload, the one that Canvas numbered came later.
    is_a_copy: bool,
    size: usize,
}

impl Wanted<'_> {
    /// Whether a file of this name could be the one to mark.
    pub fn may_be_the_students(&self, name: &str) -> bool {
        is_source_file(name.as_ref())
            && !(self.is_given)(name)
            && !(self.is_given)(&without_copy_number(name))
    }

    /// The file's path must start in the student's own folder.
    pub fn merits(&self, file: &SourceFile) -> Merits {
        let path = file.path.to_string_lossy();
        let letters = path.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let mut is_starter = false;
        let mut has_its_name = false;
        if let Some((name, text)) = self.starter {
            is_starter = text.split_whitespace().eq(file.text.split_whitespace());
            has_its_name = name == without_copy_number(&file.name());
        }
        let is_extra =
            words(&path).iter().any(|word| SIGNS_OF_AN_EXTRA_FILE.contains(&word.as_str()));
        let functions = (self.count_functions)(file);
        let is_adapted = self.adapters.iter().any(|adapter| adapter::fits(adapter, file));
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
pub fn choose(files: &[(Merits, u64)]) -> Option<(usize, usize)> {
    let most = files.iter().map(|(merits, _)| merits.functions).max()?;
    let has_functions = |merits: &Merits| 2 * merits.functions > most;
    let best = (0..files.len()).min_by_key(|&index| {
        let (merits, upload) = &files[index];
        (!has_functions(merits), merits.rank, Reverse((upload, merits.is_a_copy, merits.size)))
    })?;
    Some((best, files.iter().filter(|(merits, _)| has_functions(merits)).count()))
}

/// Canvas adds `-1` to `-7` to a name that was used before, and after that a UUID.
pub fn without_copy_number(name: &str) -> String {
    let Some((stem, ending)) = name.rsplit_once('.') else { return name.into() };
    let is_copy_number = |end: &str| {
        let is_uuid =
            end.len() == 36 && end.chars().all(|sign| sign.is_ascii_hexdigit() || sign == '-');
        is_uuid || (end.len() < 3 && end.parse::<u8>().is_ok())
    };
    let number =
        stem.match_indices('-').map(|(at, _)| at).find(|at| is_copy_number(&stem[at + 1..]));
    format!("{}.{ending}", &stem[..number.unwrap_or(stem.len())])
}
