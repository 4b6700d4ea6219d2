//! Which of a file's functions is its AI: Java's `moveAI`, or Python's `minimax`.

use crate::run::source::Function;
use crate::run::{Language, SourceFile, Unrunnable};

const WORDS_OF_AN_AI: [&str; 6] = ["move", "min", "max", "best", "comp", "_ai"];

pub(super) fn is_its_name(name: &str, language: Language) -> bool {
    match language {
        Language::Java => name.eq_ignore_ascii_case("moveAI"),
        Language::Python => name == "minimax",
    }
}

/// A method that is spelled just so is the surest.
pub(super) fn find(functions: &[Function], language: Language) -> Option<&Function> {
    let fits = |function: &&Function| {
        let takes_a_board = match language {
            Language::Java => function.parameters == ["char[][]"],
            Language::Python => function.takes(1),
        };
        is_its_name(&function.name, language) && takes_a_board && function.method_of.is_none()
    };
    functions.iter().filter(fits).min_by_key(|function| function.name != "moveAI")
}

/// It is told from the source, because running the file to see could hang.
pub fn has_ai(file: &SourceFile) -> bool {
    let mut functions = file.outer_functions();
    if file.language == Language::Python {
        // A later definition replaces an earlier one.
        let last = functions.into_iter().rfind(|function| function.name == "minimax");
        functions = last.into_iter().collect();
    }
    find(&functions, file.language).is_some()
}

/// A Python file may also import or assign `minimax`, but one that reads its input is a program.
pub(super) fn may_have_ai(file: &SourceFile) -> bool {
    let defines_it = file.functions().iter().any(|function| function.name == "minimax");
    let is_outer = file.outer_functions().iter().any(|function| function.name == "minimax");
    let reads_input = file.mentions("input") || file.mentions("stdin");
    let is_used = file.count("minimax") > usize::from(defines_it);
    has_ai(file) || (is_used && !is_outer && !reads_input)
}

/// Whether a Python file, or a neighbour that it names, has text that starts an answer.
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
    if file.language == Language::Java && has_ai(file) {
        found += ", whose class has no constructor without parameters";
    }
    let wanted = match file.language {
        Language::Java => "method static void moveAI(char[][] board)",
        Language::Python => "function minimax(board)",
    };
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
    let (ours, others): (&str, &[&str]) = match file.language {
        Language::Java => ("' '", &["'-'", "'_'", "'.'", "'*'", "'0'", "'\\0'", "'#'", "'?'"]),
        Language::Python => ("None", &["' '", "\" \"", "'-'", "\"-\"", "'_'", "\"_\""]),
    };
    let body = file.body_of(name);
    let is_tested = |mark: &str| {
        let mark = mark.replace(' ', "");
        body.contains(&format!("=={mark}")) || body.contains(&format!("!={mark}"))
    };
    if is_tested(ours) {
        return None;
    }
    let theirs = others.iter().find(|mark| is_tested(mark))?;
    Some(format!(
        "An empty square is {ours} here, but {name} looks for {theirs}. Change that, or use an --adapter."
    ))
}
