//! Changes a Java file's text for marking. ttt can then answer for a faulty method, skip a pause and
//! move the clock on, all through `TttHook.java`. No line moves, so an error names the student's own.

use crate::run::source::SourceFile;
use crate::run::stand_in::Hook;
use crate::run::tokens::closing_bracket;

const HOOK: &str = "ttthook.TttHook";
/// The tokens that come before the library's `.sleep(`.
const SLEEPERS: [&[&str]; 5] =
    [&["Thread"], &["currentThread", "(", ")"], &["SECONDS"], &["MILLISECONDS"], &["MICROSECONDS"]];

/// Text to put before the token at this position.
type Insertion = (usize, String);

pub(super) fn patched(file: &SourceFile, hooks: &[Hook]) -> String {
    let mut insertions = stand_ins(file, hooks);
    for at in 0..file.tokens.len() {
        insertions.extend(pause_at(file, at));
        insertions.extend(clock_at(&file.tokens, at));
    }
    // Going backwards leaves the earlier places as they were.
    insertions.sort_by_key(|(token, _)| *token);
    let mut text = file.text.clone();
    for (token, code) in insertions.iter().rev() {
        text.insert_str(file.start_of(*token), code);
    }
    text
}

/// Each of these methods first asks whether ttt answers for it.
fn stand_ins(file: &SourceFile, hooks: &[Hook]) -> Vec<Insertion> {
    let mut insertions = Vec::new();
    for definition in &file.definitions {
        let function = &definition.function;
        let hook = hooks.iter().find(|hook| hook.name == function.name);
        let brace = definition.body.clone().find(|&at| file.tokens[at] == "{");
        let (Some(hook), Some(brace)) = (hook, brace) else { continue };
        let mut arguments = definition.parameter_names.clone();
        if hook.is_method && !function.is_static {
            arguments.insert(0, "this".to_owned());
        }
        let (name, arguments) = (&hook.name, arguments.join(", "));
        let answer = if function.is_void { String::new() } else { format!("{HOOK}.answer()") };
        let code = format!(
            "if ({HOOK}.answers(\"{name}\", new Object[] {{{arguments}}})) return {answer};"
        );
        insertions.push((brace + 1, code));
    }
    insertions
}

/// `sleep(500)` becomes `sleep(TttHook.pause(500))`.
fn pause_at(file: &SourceFile, at: usize) -> Vec<Insertion> {
    let tokens = &file.tokens;
    if !has_at(tokens, at, &["sleep", "("]) || at == 0 {
        return Vec::new();
    }
    let is_the_librarys = if tokens[at - 1] == "." {
        SLEEPERS.iter().any(|sleeper| ends_with(&tokens[..at - 1], sleeper))
    } else {
        // Unless the file has a `sleep` of its own, it has imported that of `Thread`.
        file.mentions("Thread") && file.functions().iter().all(|function| function.name != "sleep")
    };
    match closing_bracket(tokens, at + 1) {
        Some(end) if is_the_librarys => {
            vec![(at + 2, format!("{HOOK}.pause(")), (end, ")".to_owned())]
        }
        _ => Vec::new(),
    }
}

/// Seconds pass between a person's moves, so a seed from the clock is random for them.
fn clock_at(tokens: &[String], at: usize) -> Vec<Insertion> {
    if has_at(tokens, at, &["System", ".", "currentTimeMillis", "(", ")"]) {
        let start = if ends_with(&tokens[..at], &["java", ".", "lang", "."]) { at - 4 } else { at };
        vec![(start, format!("{HOOK}.later(")), (at + 4, ")".to_owned())]
    } else if has_at(tokens, at, &["Date", "(", ")", ".", "getTime"]) {
        vec![(at + 2, format!("{HOOK}.later(System.currentTimeMillis())"))]
    } else if has_at(tokens, at, &["now", "(", ")", ".", "toEpochMilli"]) {
        vec![(at + 3, format!(".plusMillis({HOOK}.later(0))"))]
    } else {
        Vec::new()
    }
}

fn has_at(tokens: &[String], at: usize, wanted: &[&str]) -> bool {
    tokens.get(at..at + wanted.len()).is_some_and(|found| found == wanted)
}

fn ends_with(tokens: &[String], wanted: &[&str]) -> bool {
    tokens.len() >= wanted.len() && has_at(tokens, tokens.len() - wanted.len(), wanted)
}
