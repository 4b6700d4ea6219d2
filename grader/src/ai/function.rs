//! Which of a file's functions is its AI, where no assignment says so. Each language has a usual one.

use crate::run::function::Function;
use crate::run::language::UsualAi;
use crate::run::{SourceFile, Unrunnable};

const WORDS_OF_AN_AI: [&str; 6] = ["move", "min", "max", "best", "comp", "_ai"];

/// A function that is spelled just so is the surest.
pub(super) fn find<'a>(functions: &'a [Function], usual: &UsualAi) -> Option<&'a Function> {
    let fits = |function: &&Function| {
        (usual.has_its_name)(&function.name)
            && (usual.takes_a_board)(function)
            && function.method_of.is_none()
    };
    functions.iter().filter(fits).min_by_key(|function| function.name != usual.name)
}

/// It is told from the source, because running the file to see could hang.
pub fn has_ai(file: &SourceFile) -> bool {
    find(&file.outer_functions(), file.language.usual_ai()).is_some()
}

/// A script may also import or assign its AI, but one that reads its input is a program.
pub(super) fn may_have_ai(file: &SourceFile) -> bool {
    let name = file.language.usual_ai().name;
    let defines_it = file.functions().iter().any(|function| function.name == name);
    let is_outer = file.outer_functions().iter().any(|function| function.name == name);
    let reads_input = file.mentions("input") || file.mentions("stdin");
    let is_used = file.count(name) > usize::from(defines_it);
    has_ai(file)
        || (file.language.script_arguments().is_some() && is_used && !is_outer && !reads_input)
}

/// Whether a script, or a neighbour that it names, has text that starts an answer.
pub(super) fn prints_a_move(file: &SourceFile) -> bool {
    let has_answer = |text: &str| {
        text.match_indices("move").any(|(at, word)| {
            let before = text[..at].strip_suffix(['"', '\'']);
            let after = &text[at + word.len()..];
            let starts_a_number = |next: char| "\"'{%".contains(next) || next.is_ascii_digit();
            before.is_some_and(|before| !before.ends_with("input("))
                && (after.starts_with(['"', '\''])
                    || after
                        .strip_prefix(' ')
                        .is_some_and(|rest| rest.starts_with(starts_a_number)))
        })
    };
    has_answer(&file.text) || file.named_neighbours().iter().any(|other| has_answer(&other.text))
}

/// Says what is missing, and names the functions that come closest.
pub(super) fn missing(file: &SourceFile) -> Unrunnable {
    let is_near = |function: &&Function| {
        let name = function.name.to_lowercase();
        name != "main"
            && (name.starts_with("ai")
                || name.ends_with("ai")
                || WORDS_OF_AN_AI.iter().any(|word| name.contains(word)))
    };
    let functions = file.functions();
    let near: Vec<String> =
        functions.iter().filter(is_near).take(3).map(Function::to_string).collect();
    let mut found = String::new();
    if !near.is_empty() {
        found = format!(", but it has {}", near.join(" and "));
    }
    if file.language.has_types() && has_ai(file) {
        found += ", whose class has no constructor without parameters";
    }
    let wanted = file.language.usual_ai().heading;
    Unrunnable(format!(
        "{} has no {wanted}{found}; add it, or fit your own to it with --adapter",
        file.name()
    ))
}

/// The student's own functions that an adapter calls. A report names these, and not the adapter's.
pub(super) fn called_by(adapter: &SourceFile, file: &SourceFile) -> String {
    let own = adapter.functions();
    let is_called = |name: &String| {
        adapter.count(name) > own.iter().filter(|function| function.name == *name).count()
    };
    let mut names: Vec<String> =
        file.functions().into_iter().map(|function| function.name).collect();
    names.retain(|name| is_called(name) && !name.starts_with(char::is_uppercase));
    names.dedup();
    if names.is_empty() { "your function".to_owned() } else { names.join(" or ") }
}

/// A sentence about a function that seems to expect another mark for an empty square.
pub(super) fn empty_square_hint(file: &SourceFile, name: &str) -> Option<String> {
    let usual = file.language.usual_ai();
    let ours = file.language.show(&usual.free.into());
    let body = file.body_of(name);
    let is_tested = |mark: &str| {
        let mark = mark.replace(' ', "");
        body.contains(&format!("=={mark}")) || body.contains(&format!("!={mark}"))
    };
    if is_tested(&ours) {
        return None;
    }
    let theirs = usual.other_free_squares.iter().find(|mark| is_tested(mark))?;
    Some(format!(
        "An empty square is {ours} here, but {name} looks for {theirs}. Change that, or use an --adapter."
    ))
}
