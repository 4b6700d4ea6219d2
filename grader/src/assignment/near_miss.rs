//! Finds the function that a student meant for a part, when its heading is not the one asked for.
//! A wrong suggestion is worse than none, so only a close one is made.

use super::handout::Part;
use super::student::Student;
use super::work::Work;
use crate::run::function::Function;
use crate::run::words;

/// Why no function can be called for this part.
pub(super) fn explain_missing(part: &Part, work: &Work) -> String {
    let assignment = work.assignment;
    let language = assignment.language;
    for cell in &work.loaded.bad_cells {
        if cell.code.contains(&format!("def {}(", part.name())) {
            return cell.why.clone();
        }
    }
    let expected = assignment.heading_of(&part.call);
    let has_another_job = |function: &Function| {
        assignment.starter.tokens_of(&function.name).is_some()
            || assignment.parts.iter().any(|other| other.has_name(&function.name))
    };
    let is_misspelled = |function: &&Function| {
        !has_another_job(function) && part.names().any(|name| is_nearly(name, &function.name))
    };
    let functions = work.source.functions();
    let with_its_name = functions.iter().rfind(|function| part.has_name(&function.name));
    let Some(found) = with_its_name.or(functions.iter().find(is_misspelled)) else {
        return format!("The file has no such function.\nExpected: {expected}");
    };
    let count = part.call.words.len() + part.cases.first().map_or(0, |case| case.arguments.len());
    let count_with_self = count + usize::from(!language.has_types() && part.call.is_method);
    let advice = if with_its_name.is_none() {
        "Its name must be spelled just so."
    } else if !found.takes(count_with_self) && found.parameters == expected.parameters {
        "The assignment's file gives it other parameters than the starter does. Tell your instructor."
    } else if !found.takes(count_with_self)
        || (language.has_types() && found.parameters != expected.parameters)
    {
        "It must have just those parameters."
    } else if part.call.is_method {
        "It must be a method of the board's class, and not a static one."
    } else {
        language.why_uncallable()
    };
    // Where the headings differ only in the word `static`, that word must be shown.
    let show = |function: &Function| {
        let shows_static = function.is_static && expected.is_static != found.is_static;
        if shows_static { format!("static {function}") } else { function.to_string() }
    };
    if show(&expected) == show(found) {
        return format!("Found: {found}\n{advice}");
    }
    format!("Expected: {}\nFound:    {}\n{advice}", show(&expected), show(found))
}

/// Whether it is a slip of the keys, or has the same words in another order or at another length.
fn is_nearly(wanted: &str, found: &str) -> bool {
    let (wanted, found) = (words(wanted), words(found));
    let is_among = |word: &String, others: &[String]| {
        others
            .iter()
            .any(|other| other.starts_with(word.as_str()) || word.starts_with(other.as_str()))
    };
    let has_the_same_words = wanted.iter().all(|word| is_among(word, &found))
        && found.iter().all(|word| is_among(word, &wanted));
    has_the_same_words || strsim::damerau_levenshtein(&wanted.concat(), &found.concat()) <= 1
}

/// Where parameters have no types, only their names can show that they are swapped.
pub(super) fn explain_swapped(student: &Student) -> Option<String> {
    if student.language().has_types() {
        return None;
    }
    let expected = student.assignment.heading_of(&student.part.call);
    let start_of = |name: &String| name.to_lowercase().chars().take(3).collect::<String>();
    let without_self = expected.parameters.iter().filter(|name| *name != "self");
    let mut wanted: Vec<String> = without_self.map(start_of).collect();
    let mut found: Vec<String> = student.function.parameters.iter().map(start_of).collect();
    let is_in_order = wanted == found;
    wanted.sort();
    found.sort();
    if is_in_order || wanted != found {
        return None;
    }
    let function = &student.function;
    Some(format!(
        "Expected: {expected}\nFound:    {function}\nThe parameters must be in that order."
    ))
}

#[cfg(test)]
mod tests {
    use super::is_nearly;

    #[test]
    fn only_a_close_name_is_suggested() {
        for found in ["initializeBoard", "init_board", "intiBoard", "boardInit", "InitBoard"] {
            assert!(is_nearly("initBoard", found), "{found}");
        }
        for found in ["printBoard", "isBoardFull", "board", "drawBoard", "initPlayers"] {
            assert!(!is_nearly("initBoard", found), "{found}");
        }
    }
}
