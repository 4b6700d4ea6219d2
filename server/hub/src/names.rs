//! A student has one name, but may be here in person, as a program and as a recorded AI.

use ttt_protocol::{Kind, Name};

const MAX_CHARS: usize = 32;
const AS_PROGRAM: &str = " (bot)";
const AS_AI: &str = "'s AI";
const IN_PERSON: &str = " (player)";

/// Under a roster, the name of whichever comes second: the person or the program.
pub(crate) fn second_name(student: &Name, kind: Kind) -> Name {
    let ending = if kind == Kind::Program { AS_PROGRAM } else { IN_PERSON };
    with_ending(student, ending)
}

/// The name of a student's recorded AI. A `number` above 1 tells long names apart.
pub(crate) fn ai_name(student: &Name, number: u32) -> Name {
    if number == 1 {
        with_ending(student, AS_AI)
    } else {
        with_ending(student, &format!(" #{number}{AS_AI}"))
    }
}

fn with_ending(student: &Name, ending: &str) -> Name {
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

/// Whether the two are one name, or one is the other's second name.
pub fn is_same_student(one: &Name, other: &Name) -> bool {
    let is_second_of = |second: &Name, student: &Name| {
        let is_theirs =
            || second_names(student).iter().any(|name| name.folded() == second.folded());
        is_second_name(second) && is_theirs()
    };
    one.folded() == other.folded() || is_second_of(one, other) || is_second_of(other, one)
}
