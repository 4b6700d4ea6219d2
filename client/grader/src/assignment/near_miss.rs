//! Finds the function that a student meant for a part, when its heading is not the one asked for.

use super::{Assignment, Part};
use crate::program::source::Function;
use crate::program::{Language, SourceFile};

/// Sørensen and Dice's measure, from 0 to 1. It also finds `check_win` for `win_check`.
const SIMILAR_ENOUGH: f64 = 0.4;

/// Why no function can be called for this part.
pub(super) fn explain_missing(part: &Part, assignment: &Assignment, file: &SourceFile) -> String {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let likeness = |function: &Function| {
        let each =
            part.names.iter().map(|it| strsim::sorensen_dice(&plain(it), &plain(&function.name)));
        each.fold(0.0, f64::max)
    };
    let is_another_part = |function: &Function| {
        assignment
            .parts
            .iter()
            .any(|other| other.name() != part.name() && other.names.contains(&&*function.name))
    };
    let mut functions = file.functions();
    functions.retain(|it| !is_another_part(it) && likeness(it) >= SIMILAR_ENOUGH);
    let expected = heading(part, file.language);
    let Some(found) = functions.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) else {
        return format!("The file has no such function.\nExpected: {expected}");
    };
    let advice = if !part.names.contains(&&*found.name) {
        "Its name must be spelled just so."
    } else if !found.takes(part.parameters, file.language) {
        "It must have just those parameters."
    } else if file.language == Language::Java {
        "ttt cannot call it, because it is not static."
    } else {
        "It was not defined as the file loaded. It must stand outside every class, function and block."
    };
    format!("Expected: {expected}\nFound:    {found}\n{advice}")
}

/// Python's parameters have no types, so only their names can show that they are swapped.
pub(super) fn explain_swapped(part: &Part, function: &Function) -> Option<String> {
    let place_of = |name: &String| {
        let name = name.to_lowercase();
        part.parameters.iter().position(|expected| name.contains(&expected[..3]))
    };
    let places: Vec<Option<usize>> = function.parameters.iter().map(place_of).collect();
    let is_swapped = (0..).zip(&places).any(|(at, place)| {
        place.is_some_and(|place| place != at && places.get(place) != Some(&Some(place)))
    });
    let expected = heading(part, Language::Python);
    let advice = "The parameters must be in that order.";
    is_swapped.then(|| format!("Expected: {expected}\nFound:    {function}\n{advice}"))
}

fn heading(part: &Part, language: Language) -> String {
    let parameters = part.parameters.join(", ");
    match language {
        Language::Java => format!("static void {}({parameters} board)", part.name()),
        Language::Python => format!("{}({parameters})", part.name()),
    }
}
