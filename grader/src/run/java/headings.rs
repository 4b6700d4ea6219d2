//! Finds the methods in a Java file's tokens.

use crate::run::function::{Definition, Function};
use crate::run::tokens::{closing_bracket, is_word, split_list};

/// A name and a bracket follow these too, but start no method. After the last three they start a
/// constructor.
const NOT_TYPES: [&str; 6] = ["new", "else", "record", "public", "protected", "private"];

pub(super) fn definitions(tokens: &[String]) -> Vec<Definition> {
    (0..tokens.len()).filter_map(|at| definition_at(tokens, at)).collect()
}

/// `at` is the position of the last token of the return type.
fn definition_at(tokens: &[String], at: usize) -> Option<Definition> {
    let [end_of_type, name, bracket, rest @ ..] = &tokens[at..] else { return None };
    if bracket != "(" || !is_word(name) || !ends_a_type(end_of_type) {
        return None;
    }
    let (parameters, after) = split_list(rest);
    if !after.first().is_some_and(|next| next == "{" || next == "throws") {
        return None;
    }
    let mut types = Vec::new();
    let mut parameter_names = Vec::new();
    for mut parameter in parameters {
        parameter.retain(|token| *token != "final");
        // The last word is the parameter's name, which may stand before its brackets.
        let last_word = parameter.iter().rposition(|token| is_word(token))?;
        parameter_names.push(parameter.remove(last_word).to_owned());
        types.push(parameter.concat());
    }
    let start = tokens.len() - after.len();
    let brace = start + after.iter().position(|token| token == "{")?;
    let function = Function {
        name: name.clone(),
        required: types.len(),
        parameters: types,
        is_void: end_of_type == "void",
        is_static: says_static(&tokens[..at]),
        ..Function::default()
    };
    let body = start..closing_bracket(tokens, brace).unwrap_or(tokens.len());
    Some(Definition { function, parameter_names, body, is_outer: true })
}

fn ends_a_type(token: &str) -> bool {
    (is_word(token) && !NOT_TYPES.contains(&token)) || token == "]" || token == ">"
}

/// The tokens end in the middle of a heading.
fn says_static(tokens: &[String]) -> bool {
    let mut heading =
        tokens.iter().rev().take_while(|token| ![";", "{", "}"].contains(&token.as_str()));
    heading.any(|token| token == "static")
}
