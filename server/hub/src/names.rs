//! Under a roster a student has one name, but may be here both in person and as a program.

use ttt_protocol::{Kind, Name};

const MAX_CHARS: usize = 32;
const AS_PROGRAM: &str = " (bot)";
const IN_PERSON: &str = " (player)";

/// The name of whichever of the two comes second.
pub(crate) fn second_name(student: &Name, kind: Kind) -> Name {
    let ending = if kind == Kind::Program { AS_PROGRAM } else { IN_PERSON };
    let start: String = student.as_str().chars().take(MAX_CHARS - ending.len()).collect();
    format!("{}{ending}", start.trim_end()).parse().unwrap_or_else(|_| student.clone())
}

/// Both of the student's second names.
pub fn second_names(student: &Name) -> [Name; 2] {
    [Kind::Program, Kind::Terminal].map(|kind| second_name(student, kind))
}

/// Whether it looks like a second name.
pub fn is_second_name(name: &Name) -> bool {
    name.as_str().ends_with(AS_PROGRAM) || name.as_str().ends_with(IN_PERSON)
}

/// Whether the two are one name, or one is a second name of the other.
pub fn is_same_student(one: &Name, other: &Name) -> bool {
    let is_second_of = |second: &Name, student: &Name| {
        is_second_name(second)
            && second_names(student).iter().any(|name| name.folded() == second.folded())
    };
    one.folded() == other.folded() || is_second_of(one, other) || is_second_of(other, one)
}
