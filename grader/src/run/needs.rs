//! Finds the files that one program needs. Its folder may be a whole home, so only what its code
//! names is taken.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::language::is_source_file;
use super::source::SourceFile;

const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 100 << 20;

/// The file's own path must be absolute, and is among the results.
pub(crate) fn files_needed_by(
    file: &SourceFile,
    adapter: Option<&SourceFile>,
) -> BTreeSet<PathBuf> {
    let mut sources: Vec<SourceFile> = adapter.into_iter().cloned().collect();
    sources.push(file.clone());
    sources = file.language.with_neighbours(sources);
    let mut needed: BTreeSet<PathBuf> = sources.iter().map(|source| source.path.clone()).collect();
    let mut folders = folders_to_import_from(file);
    let mut bytes = 0;
    // Each new module or folder may lead to more.
    let mut has_found_more = true;
    while has_found_more {
        has_found_more = false;
        for path in paths_in(&folders) {
            if needed.contains(&path) || folders.contains(&path) || !is_named(&path, &sources) {
                continue;
            }
            let Ok(facts) = path.metadata() else { continue };
            if facts.is_dir() && !path.is_symlink() && folders.len() < MAX_FILES {
                has_found_more = folders.insert(path);
            } else if facts.is_file()
                && bytes + facts.len() <= MAX_BYTES
                && needed.len() < MAX_FILES
            {
                bytes += facts.len();
                if is_source_file(&path) {
                    sources.extend(SourceFile::read(&path));
                }
                has_found_more = needed.insert(path);
            }
        }
    }
    needed
}

/// The file's own folder, and the one above each package that it is in.
fn folders_to_import_from(file: &SourceFile) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::new();
    for folder in file.path.ancestors().skip(1) {
        folders.insert(folder.to_owned());
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if !file.mentions(&name) && !folder.join("__init__.py").exists() {
            break;
        }
    }
    folders
}

fn paths_in(folders: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
    let entries = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}

/// Code names a module without its `.py`, and another file in full, or after its own name.
fn is_named(path: &Path, sources: &[SourceFile]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match name.strip_suffix(".py") {
        Some(module) => {
            module == "__init__" || sources.iter().any(|source| source.mentions(module))
        }
        None => sources.iter().any(|source| {
            let is_namesake = source.path.with_extension("") == path.with_extension("");
            source.text.contains(&*name)
                || (is_namesake && path.extension() != Some("class".as_ref()))
        }),
    }
}
