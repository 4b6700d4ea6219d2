//! A Java file's package and classes, and the neighbours that it must be compiled with.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::run::language::language_of;
use crate::run::source::SourceFile;

const MAX_NEIGHBOURS: usize = 1000;

/// A compact source file declares no class. Java names one after the file, if that is a Java name.
pub(super) fn name_to_compile(file: &SourceFile) -> String {
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let is_java_name = stem.starts_with(char::is_alphabetic)
        && stem.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if is_compact(file) && !is_java_name { "Main.java".to_owned() } else { file.name() }
}

pub(super) fn package(file: &SourceFile) -> String {
    let Some((first, rest)) = file.tokens.split_first() else { return String::new() };
    let name = rest.iter().take_while(|token| first == "package" && *token != ";");
    name.map(String::as_str).collect()
}

/// Each token that is outside all braces, with the one after it.
fn outermost(file: &SourceFile) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    let mut depth = 0;
    for pair in file.tokens.windows(2) {
        match pair[0].as_str() {
            "{" => depth += 1,
            "}" => depth -= 1,
            token if depth == 0 => found.push((token, pair[1].as_str())),
            _ => {}
        }
    }
    found
}

fn is_compact(file: &SourceFile) -> bool {
    outermost(file).iter().any(|(token, _)| *token == "void")
}

/// The types that it declares for other files to use.
pub(super) fn types(file: &SourceFile) -> Vec<String> {
    let starts_a_type = |token| ["class", "interface", "enum", "record"].contains(&token);
    let declared = outermost(file).into_iter().filter(|(token, _)| starts_a_type(*token));
    declared.map(|(_, name)| name.to_owned()).collect()
}

/// The file's text, as if it were in another package. No line moves.
pub(super) fn text_in_package(file: &SourceFile, wanted: &str) -> String {
    let text = file.text.replacen(&format!("package {};", package(file)), "", 1);
    if wanted.is_empty() { text } else { format!("package {wanted}; {text}") }
}

/// The files beside this one, and those in the folders below the root of its package.
fn neighbours(file: &SourceFile) -> Vec<SourceFile> {
    let path = std::path::absolute(&file.path).unwrap_or(file.path.clone());
    let Some(own_folder) = path.parent() else { return Vec::new() };
    let mut root = own_folder;
    for part in package(file).rsplit('.') {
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
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        for other in paths.iter().filter(|other| language_of(other) == Some(file.language)) {
            if *other != path && found.len() < MAX_NEIGHBOURS {
                found.extend(SourceFile::read(other));
            }
        }
        // Only folders that some file names are entered, so a whole home is never searched.
        let is_named =
            |name: &str| found.iter().chain([file]).any(|file| names_package(file, name));
        paths.retain(|path| {
            path.is_dir()
                && !path.is_symlink()
                && path.file_name().and_then(|name| name.to_str()).is_some_and(is_named)
        });
        folders.extend(paths);
    }
    found
}

fn names_package(file: &SourceFile, part: &str) -> bool {
    file.tokens.windows(2).any(|pair| pair[0] == part && (pair[1] == "." || pair[1] == ";"))
}

/// `files` ends with the student's own. Adds each neighbour whose class one of them uses.
pub(super) fn with_needed_neighbours(mut files: Vec<SourceFile>) -> Vec<SourceFile> {
    let found = files.last().map(neighbours).unwrap_or_default();
    let mut others: Vec<(Vec<String>, SourceFile)> =
        found.into_iter().map(|file| (types(&file), file)).collect();
    // Of two files with one class, the one that is named after it is the real one.
    others.sort_by_key(|(types, file)| {
        !types.iter().any(|name| file.name() == format!("{name}.java"))
    });
    loop {
        let declared: Vec<String> = files.iter().flat_map(types).collect();
        let is_used = |name: &String| files.iter().any(|file| file.mentions(name));
        let is_needed = |(types, _): &(Vec<String>, SourceFile)| {
            !types.iter().any(|name| declared.contains(name)) && types.iter().any(is_used)
        };
        match others.iter().position(is_needed) {
            Some(index) => files.push(others.remove(index).1),
            None => return files,
        }
    }
}
