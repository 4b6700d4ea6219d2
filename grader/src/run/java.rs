//! Gets a Java file ready to compile. It may have any name and be saved in any way, and a broken
//! neighbour that it does not use does no harm.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::language::Language;
use super::launch::{Purpose, Setup};
use super::source::{Definition, SourceFile};
use super::stand_in::Hook;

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
/// Any other thread waits for itself, and so does pause. Without its pause it could flood the output.
const NO_PAUSE: &str = "(Thread.currentThread().getName().equals(\"main\") ? new Thread() : Thread.currentThread()).join(";
const HOOK_CLASS: &str = include_str!("runners/TttHook.java");
/// For marking. Seconds pass between a person's moves, so a seed from the clock is random for them.
/// The runner adds some to `ttt.later` before each call.
const CLOCKS: [(&str, &str); 3] = [
    ("System.currentTimeMillis()", "Long.sum(System.currentTimeMillis(), LATER)"),
    ("Date().getTime()", "Date(System.currentTimeMillis() + LATER).getTime()"),
    ("now().toEpochMilli()", "now().plusMillis(LATER).toEpochMilli()"),
];
const LATER: &str = "Long.getLong(\"ttt.later\", 0)";

/// Copies the files to compile into a new folder, in UTF-8, and returns that folder. The copies are
/// in its folders `0`, `1` and so on. For marking there are `hooks`, and `changed` has the same
/// folders, with the text to try first.
pub(super) fn copy_sources(
    file: &SourceFile,
    adapter: Option<&SourceFile>,
    setup: &Setup,
    hooks: Option<&[Hook]>,
) -> Result<PathBuf> {
    let mut files = vec![file.clone()];
    if let Some(adapter) = adapter {
        files.insert(0, moved_to_package(adapter, &package(file)));
    }
    let work = tempfile::tempdir_in(setup.folder.path())?.keep();
    let mut files = with_needed_neighbours(files);
    if hooks.is_some_and(|hooks| !hooks.is_empty()) {
        files.push(SourceFile::from_bytes(Path::new("TttHook.java"), HOOK_CLASS.as_bytes())?);
    }
    for (number, file) in files.iter().enumerate() {
        let write = |folder: &Path, text: &str| {
            let folder = folder.join(number.to_string());
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(name_to_compile(file)), text)
        };
        write(&work, &file.text)?;
        let Some(hooks) = hooks else { continue };
        let changed = without_waiting(file, with_hooks(file, hooks));
        if changed != file.text {
            write(&work.join("changed"), &changed)?;
        }
    }
    Ok(work)
}

/// The file's text, with a hook after the opening brace of each of these methods. No line moves.
fn with_hooks(file: &SourceFile, hooks: &[Hook]) -> String {
    let mut text = file.text.clone();
    // Going backwards leaves the places of the earlier methods as they were.
    for definition in file.definitions().iter().rev() {
        let hook = hooks.iter().find(|hook| hook.name == definition.function.name);
        let brace = (definition.next_token..file.tokens.len()).find(|&at| file.tokens[at] == "{");
        let (Some(hook), Some(brace)) = (hook, brace) else { continue };
        let mut arguments = definition.parameter_names.clone();
        if hook.is_method && !is_static(file, definition) {
            arguments.insert(0, "this".to_owned());
        }
        let answer = if definition.function.is_void { "" } else { "ttthook.TttHook.tttAnswer()" };
        let code = format!(
            "if (ttthook.TttHook.tttAnswers(\"{}\", new Object[] {{{}}})) return {answer};",
            hook.name,
            arguments.join(", ")
        );
        text.insert_str(file.token_starts[brace] + 1, &code);
    }
    text
}

fn is_static(file: &SourceFile, definition: &Definition) -> bool {
    let before = file.tokens[..definition.first_token].iter().rev();
    let mut heading = before.take_while(|token| ![";", "{", "}"].contains(&token.as_str()));
    heading.any(|token| token == "static")
}

fn without_waiting(file: &SourceFile, mut text: String) -> String {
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
pub(crate) fn types(file: &SourceFile) -> Vec<String> {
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
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        for other in paths.iter().filter(|other| Language::of(other) == Some(Language::Java)) {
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
