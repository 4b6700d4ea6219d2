//! Finds the functions in a Python file's tokens.

use std::collections::HashSet;

use crate::run::function::{Definition, Function};
use crate::run::tokens::{LEFT_MARGIN, is_word, split_list};

pub(super) fn definitions(tokens: &[String]) -> Vec<Definition> {
    let mut found: Vec<Definition> =
        (0..tokens.len()).filter_map(|at| definition_at(tokens, at)).collect();
    // A later definition replaces an earlier one.
    let mut later_names = HashSet::new();
    for definition in found.iter_mut().rev().filter(|definition| definition.is_outer) {
        definition.is_outer = later_names.insert(definition.function.name.clone());
    }
    found
}

/// `at` is the position of `def`.
fn definition_at(tokens: &[String], at: usize) -> Option<Definition> {
    let [def, name, bracket, rest @ ..] = &tokens[at..] else { return None };
    if def != "def" || !is_word(name) || bracket != "(" {
        return None;
    }
    let (parameters, after) = split_list(rest);
    let mut function = Function { name: name.clone(), ..Function::default() };
    for parameter in parameters {
        add_parameter(&mut function, &parameter);
    }
    let start = tokens.len() - after.len();
    let length = after.iter().take_while(|token| *token != LEFT_MARGIN && *token != "def").count();
    Some(Definition {
        parameter_names: function.parameters.clone(),
        function,
        body: start..start + length,
        is_outer: at > 0 && tokens[at - 1] == LEFT_MARGIN,
    })
}

fn add_parameter(function: &mut Function, tokens: &[&str]) {
    let name = tokens.iter().find(|token| is_word(token)).unwrap_or(&"");
    match tokens[0] {
        "/" => {}
        "*" => function.parameters.push(format!("*{name}")),
        _ => {
            function.parameters.push(name.to_string());
            if !tokens.contains(&"=") {
                function.required += 1;
            }
        }
    }
}
