//! Chooses which of a student's files to grade.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::program::java::JavaFile;
use crate::program::source::{self, Language};

const SIGNS_OF_AN_EXTRA_FILE: [&str; 8] =
    ["test", "old", "copy", "backup", "starter", "template", "draft", "example"];

pub(super) struct ChosenFile {
    /// It is relative to the submission's folder.
    pub file: PathBuf,
    pub language: Language,
    /// How many files have the function.
    pub candidates: usize,
}

/// The file that has the function. Failing that, one that an adapter or an error can work with.
pub(super) fn choose(folder: &Path, adapters: &[PathBuf]) -> Option<ChosenFile> {
    let mut sources = Vec::new();
    find_sources(folder, &mut sources);
    let with_function: Vec<PathBuf> =
        sources.iter().filter(|file| has_function(file)).cloned().collect();
    let candidates = with_function.len();
    if candidates > 0 {
        sources = with_function;
    }
    let best = sources.into_iter().min_by_key(|file| {
        let name = file.strip_prefix(folder).unwrap_or(file).to_string_lossy().to_lowercase();
        let letters: String = name.chars().filter(|letter| letter.is_alphanumeric()).collect();
        let fits_no_adapter =
            candidates == 0 && !adapters.iter().any(|adapter| is_used_by(adapter, file));
        let is_extra = SIGNS_OF_AN_EXTRA_FILE.iter().any(|sign| name.contains(sign));
        let size = file.metadata().map_or(0, |found| found.len());
        (
            fits_no_adapter,
            is_extra,
            !letters.contains("tictactoe"),
            file.components().count(),
            Reverse(size),
            name,
        )
    })?;
    Some(ChosenFile {
        language: Language::of(&best)?,
        file: best.strip_prefix(folder).ok()?.into(),
        candidates,
    })
}

fn find_sources(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.is_dir() {
            find_sources(&path, found);
        } else if Language::of(&path).is_some() {
            found.push(path);
        }
    }
}

fn has_function(file: &Path) -> bool {
    if Language::of(file) == Some(Language::Java) {
        return JavaFile::read(file).is_ok_and(|file| file.has_move_ai());
    }
    let text = source::read(file).unwrap_or_default();
    text.split(['\n', '\r']).filter_map(|line| line.strip_prefix("def minimax(")).any(|rest| {
        // Any parameter after the first needs a default. A comma in a type's brackets starts none.
        let parameters = rest.split(')').next().unwrap_or_default();
        parameters.split(',').skip(1).all(|it| it.contains(['=', ']']) || it.trim().is_empty())
    })
}

/// Whether the adapter names a class or a function that this file defines.
fn is_used_by(adapter: &Path, file: &Path) -> bool {
    match (Language::of(adapter), Language::of(file)) {
        (Some(Language::Java), Some(Language::Java)) => {
            matches!((JavaFile::read(adapter), JavaFile::read(file)), (Ok(adapter), Ok(file)) if adapter.uses(&file))
        }
        (Some(Language::Python), Some(Language::Python)) => {
            let [adapter, file] =
                [adapter, file].map(|path| source::read(path).unwrap_or_default());
            let defined = file
                .lines()
                .filter_map(|line| line.strip_prefix("def ").or(line.strip_prefix("class ")));
            let mut names = defined.filter_map(|rest| rest.split(['(', ':']).next());
            names.any(|name| {
                adapter.contains(&format!("student.{name}"))
                    || adapter.contains(&format!("import {name}"))
            })
        }
        _ => false,
    }
}
