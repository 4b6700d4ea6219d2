//! A student's source files, as text.

use std::io;
use std::path::Path;

use encoding_rs::{UTF_8, WINDOWS_1252};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Language {
    Java,
    Python,
}

impl Language {
    pub(crate) fn of(file: &Path) -> Option<Language> {
        match file.extension()?.to_ascii_lowercase().to_str()? {
            "java" => Some(Language::Java),
            "py" => Some(Language::Python),
            _ => None,
        }
    }
}

/// Editors on Windows add a byte-order mark, or save in UTF-16 or a Western code page.
pub(crate) fn read(file: &Path) -> io::Result<String> {
    let bytes = std::fs::read(file)?;
    let guess = if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    Ok(guess.decode(&bytes).0.into_owned())
}

/// A sentence about a file that seems to expect another mark for an empty square.
pub(super) fn empty_square_hint(language: Language, source: &str) -> Option<String> {
    let (ours, others): (&str, &[&str]) = match language {
        Language::Java => ("' '", &["'-'", "'_'", "'.'", "'*'", "'0'", "'\\0'", "'#'", "'?'"]),
        Language::Python => (
            "None",
            &["' '", "\" \"", "''", "\"\"", "'-'", "\"-\"", "'_'", "\"_\"", "'.'", "\".\""],
        ),
    };
    let packed = source.replace("= ", "=");
    let is_tested =
        |mark: &str| ["==", "!="].iter().any(|test| packed.contains(&format!("{test}{mark}")));
    let is_named =
        |mark: &str| packed.to_lowercase().replace(" =", "=").contains(&format!("empty={mark}"));
    let uses_ours = if language == Language::Java {
        is_tested(ours) || is_named(ours)
    } else {
        source.contains(ours)
    };
    let theirs =
        others.iter().find(|mark| is_tested(mark) || is_named(mark)).filter(|_| !uses_ours)?;
    Some(format!(
        "An empty square is {ours} here, but your file looks for {theirs}. Change that, or use an --adapter."
    ))
}
