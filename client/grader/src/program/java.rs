//! Gets a Java file ready to compile. It may have any name and be saved in any way, and a broken
//! neighbour that it does not use does no harm.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::language::Language;
use super::launch::{Purpose, Setup};
use super::source::SourceFile;

const MAX_NEIGHBOURS: usize = 1000;

/// For marking. Waiting for a thread that never started takes no time, and compiles wherever a
/// pause does. Longer names come first.
const PAUSES: [&str; 7] = [
    "java.lang.Thread.sleep(",
    "Thread.currentThread().sleep(",
    "Thread.sleep(",
    "java.util.concurrent.TimeUnit.SECONDS.sleep(",
    "java.util.concurrent.TimeUnit.MILLISECONDS.sleep(",
    "TimeUnit.SECONDS.sleep(",
    "TimeUnit.MILLISECONDS.sleep(",
];
const NO_PAUSE: &str = "new Thread().join(";
/// For marking. Seconds pass between a person's moves, so a seed from the clock is random for them.
/// The runner adds some to `ttt.later` before each call.
const CLOCKS: [(&str, &str); 3] = [
    ("System.currentTimeMillis()", "Long.sum(System.currentTimeMillis(), LATER)"),
    ("Date().getTime()", "Date(System.currentTimeMillis() + LATER).getTime()"),
    ("now().toEpochMilli()", "now().plusMillis(LATER).toEpochMilli()"),
];
const LATER: &str = "Long.getLong(\"ttt.later\", 0)";

/// Copies the files to compile into a new folder, in UTF-8, and returns that folder. The copies are
/// in its folders `0`, `1` and so on. With `skips_time`, `changed` has the same folders, with the
/// text to try first.
pub(super) fn copy_sources(
    file: &SourceFile,
    adapter: Option<&SourceFile>,
    setup: &Setup,
    skips_time: bool,
) -> Result<PathBuf> {
    let mut files = vec![file.clone()];
    if let Some(adapter) = adapter {
        files.insert(0, moved_to_package(adapter, &package(file)));
    }
    let work = tempfile::tempdir_in(setup.folder.path())?.keep();
    for (number, file) in with_needed_neighbours(files).iter().enumerate() {
        let write = |folder: &Path, text: &str| {
            let folder = folder.join(number.to_string());
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(name_to_compile(file)), text)
        };
        write(&work, &file.text)?;
        let changed = without_waiting(file);
        if skips_time && changed != file.text {
            write(&work.join("changed"), &changed)?;
        }
    }
    Ok(work)
}

fn without_waiting(file: &SourceFile) -> String {
    let mut text = file.text.clone();
    // Only `join` with a number accepts a thread that never started.
    if !file.mentions("Duration") {
        for pause in PAUSES {
            text = text.replace(pause, NO_PAUSE);
        }
    }
    for (clock, later_clock) in CLOCKS {
        text = text.replace(clock, &later_clock.replace("LATER", LATER));
    }
    text
}

/// A compact source file declares no class. Java names one after the file, if that is a Java name.
fn name_to_compile(file: &SourceFile) -> String {
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    let is_java_name = stem.starts_with(char::is_alphabetic)
        && stem.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if is_compact(file) && !is_java_name { "Main.java".to_owned() } else { file.name() }
}

pub(super) fn command(setup: &Setup) -> Result<Vec<OsString>> {
    let libraries = std::env::var_os("CLASSPATH").unwrap_or_default();
    let libraries = std::env::split_paths(&libraries).filter(|path| !path.as_os_str().is_empty());
    let class_path =
        std::env::join_paths([setup.tool.runner.clone()].into_iter().chain(libraries))?;
    // Without its statistics file, a JVM that is killed leaves nothing behind.
    let mut flags = vec!["-XX:-UsePerfData", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8"];
    if !matches!(setup.purpose, Purpose::Play(_)) {
        // A check is short, so a quick start is worth more than the fastest code.
        flags.extend(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms32m"]);
        // A result must not depend on whether this machine has a screen.
        flags.push("-Djava.awt.headless=true");
    }
    let mut words = vec![setup.tool.program.clone().into_os_string()];
    words.extend(flags.into_iter().map(OsString::from));
    if matches!(setup.purpose, Purpose::Grade(_)) {
        words.push("-Xmx1g".into());
        // Java takes neither folder from the environment.
        for property in ["-Djava.io.tmpdir=", "-Duser.home="] {
            let mut flag = OsString::from(property);
            flag.push(std::env::temp_dir());
            words.push(flag);
        }
    }
    words.extend(["-cp".into(), class_path, "TttRunner".into()]);
    Ok(words)
}

fn package(file: &SourceFile) -> String {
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

/// An adapter must be in the student's package to see their classes. No line moves.
fn moved_to_package(adapter: &SourceFile, wanted: &str) -> SourceFile {
    let mut moved = adapter.clone();
    moved.text = adapter.text.replacen(&format!("package {};", package(adapter)), "", 1);
    if !wanted.is_empty() {
        moved.text.insert_str(0, &format!("package {wanted}; "));
    }
    moved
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
            folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        paths.sort();
        for other in paths.iter().filter(|other| Language::of(other) == Some(Language::Java)) {
            if *other != path && found.len() < MAX_NEIGHBOURS {
                found.extend(SourceFile::read(other));
            }
        }
        // Only folders that some file names are entered, so a whole home is never searched.
        let is_named = |name: &str| found.iter().chain([file]).any(|it| names_package(it, name));
        paths.retain(|it| {
            it.is_dir()
                && !it.is_symlink()
                && it.file_name().and_then(|name| name.to_str()).is_some_and(is_named)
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
    others.sort_by_key(|(types, file)| !types.iter().any(|it| file.name() == format!("{it}.java")));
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
