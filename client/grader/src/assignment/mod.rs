//! The assignments that ttt can mark. An assignment has a part for each function, and a part has
//! checks. A new assignment is a file like `cs50.rs`, which is then named here.

/// Makes each function into a check. Its name, with spaces, is the sentence in the report.
macro_rules! checks {
    ($($function:ident),+ $(,)?) => {
        &[$($crate::assignment::Check { function_name: stringify!($function), run: $function }),+]
    };
}

mod board;
mod case;
mod cs50;
mod java_lab;
mod marking;
mod marks;
mod near_miss;
mod options;
mod points;
mod python_lab;
pub mod report;
mod student;

use self::case::Checked;
pub(crate) use self::marking::{Marking, mark};
pub use self::marks::Marks;
pub(crate) use self::marks::NO_DIAGNOSIS;
pub use self::options::AssignmentOptions;
pub use self::points::{Points, Score};
use self::student::Student;
use crate::program::{Language, SourceFile};

pub static ALL: [&Assignment; 3] = [&java_lab::JAVA_LAB, &python_lab::PYTHON_LAB, &cs50::CS50];

pub struct Assignment {
    pub name: &'static str,
    pub file_name: &'static str,
    pub starter: &'static str,
    pub(crate) language: Language,
    pub(crate) parts: &'static [Part],
    /// The part that `check` without an assignment would grade.
    pub(crate) ai: Option<&'static str>,
    /// Python source with a right version of each part that another part may call.
    stand_ins: &'static str,
    /// The shapes in which a student may keep the board, each with its remark. The usual one is first.
    shapes: fn() -> Vec<Option<String>>,
}

fn one_shape() -> Vec<Option<String>> {
    vec![None]
}

pub(crate) struct Part {
    /// The function's name. Any others that handouts use for it follow.
    pub names: &'static [&'static str],
    /// In Java these are types, and in Python names.
    parameters: &'static [&'static str],
    checks: &'static [Check],
}

struct Check {
    function_name: &'static str,
    run: fn(&mut Student) -> Checked,
}

impl Assignment {
    /// An underscore is as good as a hyphen.
    pub fn named(name: &str) -> Result<&'static Assignment, String> {
        let name = name.trim().replace('_', "-");
        let found = ALL.into_iter().find(|assignment| assignment.name.eq_ignore_ascii_case(&name));
        found.ok_or_else(|| format!("the assignments are {}", ALL.map(|it| it.name).join(", ")))
    }

    /// The assignment that a file seems to be. One function is not enough to tell.
    pub fn of(file: &SourceFile) -> Option<&'static Assignment> {
        ALL.into_iter().find(|assignment| assignment.parts_in(file) > 1)
    }

    /// How many of its functions the file has.
    pub(crate) fn parts_in(&self, file: &SourceFile) -> usize {
        let functions = file.outer_functions();
        let is_there = |part: &&Part| functions.iter().any(|it| part.names.contains(&&*it.name));
        if file.language == self.language { self.parts.iter().filter(is_there).count() } else { 0 }
    }
}

impl Part {
    pub(crate) fn name(&self) -> &'static str {
        self.names[0]
    }
}

impl Check {
    fn sentence(&self) -> String {
        let words = self.function_name.split('_').map(|word| match word {
            "x" => "X",
            "o" => "O",
            "none" => "None",
            other => other,
        });
        words.collect::<Vec<_>>().join(" ")
    }
}
