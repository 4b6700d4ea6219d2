//! A file or a folder in a download, and what its name says about it.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use ttt_grader::run::is_source_file;

/// Systems and editors add these, wherever they are.
#[rustfmt::skip]
const LITTER: [&str; 13] = [
    "__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".github", ".idea", ".vscode",
    ".ipynb_checkpoints", "__pycache__", "node_modules", "venv", ".venv",
];
const COMPILED_ENDINGS: [&str; 2] = ["class", "pyc"];
const ENVIRONMENT: [&str; 7] = ["bin", "scripts", "lib", "lib64", "include", "share", "pyvenv.cfg"];
const PICTURE_ENDINGS: [&str; 6] = ["png", "jpg", "jpeg", "gif", "heic", "bmp"];
/// ttt cannot unpack these.
const OTHER_ARCHIVE_ENDINGS: [&str; 7] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz"];

pub struct Entry {
    /// The names are exactly as in the download. A zip counts as a folder.
    pub path: Vec<String>,
    pub kind: Kind,
    pub size: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    File,
    Folder,
    /// A zip or a folder that cannot be read, with the reason.
    Unreadable(String),
    /// A link, or a name that leads out of its folder. It is never opened.
    Unsafe,
}

impl Entry {
    pub(crate) fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub(crate) fn is_program(&self) -> bool {
        self.kind == Kind::File && is_source_file(Path::new(self.name()))
    }

    /// Whether the name at this position in its path is a folder's or a zip's.
    pub(crate) fn has_folder_at(&self, depth: usize) -> bool {
        depth + 1 < self.path.len() || matches!(self.kind, Kind::Folder | Kind::Unreadable(_))
    }
}

/// A Python environment has `pyvenv.cfg`. One that was made in the project's own folder must not
/// take the project with it, so there only its own parts are litter.
pub(crate) fn is_litter(name: &str, above: &[String], is_in_environment: bool) -> bool {
    let lower = name.to_lowercase();
    let is_only_environment =
        || above.last().is_some_and(|name| name.to_lowercase().contains("env"));
    name.starts_with("._")
        || LITTER.contains(&lower.as_str())
        || is_compiled(name)
        || (is_in_environment && (is_only_environment() || ENVIRONMENT.contains(&lower.as_str())))
}

pub(crate) fn is_compiled(name: &str) -> bool {
    COMPILED_ENDINGS.contains(&ending(name).as_str()) && !name.starts_with("._")
}

pub(crate) fn is_picture(name: &str) -> bool {
    PICTURE_ENDINGS.contains(&ending(name).as_str())
}

pub(crate) fn is_zip(name: &str) -> bool {
    ending(name) == "zip"
}

pub(crate) fn is_other_archive(name: &str) -> bool {
    OTHER_ARCHIVE_ENDINGS.contains(&ending(name).as_str())
}

pub(crate) fn ending(name: &str) -> String {
    name.rsplit_once('.').unwrap_or_default().1.to_lowercase()
}

/// `ann.py`, `ann.py.txt` and `ann.tar.gz` all give `ann`.
pub(crate) fn stem(name: &str) -> &str {
    let Some((start, _)) = name.rsplit_once('.') else { return name };
    let has_two_endings = ending(start) == "tar" || ttt_grader::run::is_source_file(start.as_ref());
    if has_two_endings { stem(start) } else { start }
}

/// A name that is one file's name on every system. Windows gives a meaning to some characters and
/// names, and drops dots and spaces at the end.
pub(crate) fn safe_name(name: &str) -> String {
    let is_special = |letter: char| letter.is_control() || "/\\:*?\"<>|".contains(letter);
    let name: String =
        name.nfc().map(|letter| if is_special(letter) { '_' } else { letter }).collect();
    let start = name.split('.').next().unwrap_or_default().to_lowercase();
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"]
        .contains(&start.trim_end_matches(char::is_numeric));
    let is_empty = name.trim_end_matches(['.', ' ']).is_empty();
    if is_empty || (is_device && cfg!(windows)) { format!("_{name}") } else { name }
}
