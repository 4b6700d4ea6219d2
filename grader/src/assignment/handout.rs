//! An assignment, once its file has been read and found right.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::call::{Call, Word};
use super::form::{BoardShape, Form};
use super::numbering::Numbering;
use super::role::Role;
use super::score::Score;
use crate::run::function::Function;
use crate::run::{Language, SourceFile};

/// All that the instructor has written. An `Assignment` is made from nothing else.
#[derive(Clone, Serialize, Deserialize)]
pub struct Handout {
    /// The text of `assignment.toml`.
    pub file: String,
    pub starter: TextFile,
    /// The files that the course supplies, and that the starter uses.
    pub given: Vec<TextFile>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TextFile {
    /// A plain name, with no folder in it.
    pub name: String,
    pub text: String,
}

#[derive(Clone)]
pub struct Assignment {
    pub name: String,
    pub handout: Handout,
    pub(crate) language: &'static dyn Language,
    pub(super) starter: SourceFile,
    /// The shapes in which a student may keep the board. The usual one is first.
    pub(super) shapes: Vec<BoardShape>,
    pub(super) object: Option<ObjectCalls>,
    pub(super) parts: Vec<Part>,
}

/// How a board that is an object is made, filled and read.
#[derive(Clone)]
pub(super) struct ObjectCalls {
    pub new: Call,
    pub place: Call,
    pub get: Option<Call>,
    pub numbering: Numbering,
}

/// One function that the students write.
#[derive(Clone)]
pub(super) struct Part {
    pub role: &'static Role,
    pub call: Call,
    /// Other names that handouts use for the function.
    pub also: Vec<String>,
    /// A part with none is checked and reported, but not counted.
    pub points: Score,
    /// It is false for a part that `--points` leaves out.
    pub is_checked: bool,
    pub numbering: Numbering,
    /// The side that it always plays.
    pub mark: Option<u8>,
    pub returns: Returns,
    pub cases: Vec<Example>,
    /// Whether only an exception counts as refusing a move.
    pub raises: bool,
    /// The Python type that the course's own checker wants. Another one only gets a remark.
    pub type_name: Option<String>,
}

/// What a function returns for each outcome.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Returns {
    pub x: Option<Value>,
    pub o: Option<Value>,
    pub tie: Option<Value>,
    pub none: Option<Value>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Example {
    pub arguments: Vec<Value>,
    pub returns: Value,
}

impl Returns {
    /// For a role whose function answers with one side or the other.
    pub(super) fn check_for_two_sides(&self) -> Result<(), &'static str> {
        if self.x.is_some() != self.o.is_some() || self.tie.is_some() || self.none.is_some() {
            return Err("here returns has x and o, as in returns = { x = 1, o = 2 }");
        }
        Ok(())
    }
}

impl Part {
    pub(super) fn name(&self) -> &str {
        &self.call.name
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        [&self.call.name].into_iter().chain(&self.also)
    }

    pub(super) fn has_name(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }
}

impl Assignment {
    pub(super) fn form(&self) -> Form {
        self.shapes[0].form
    }

    pub(super) fn checked_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.is_checked)
    }

    pub fn names_of_checked_parts(&self) -> Vec<&str> {
        self.checked_parts().map(Part::name).collect()
    }

    /// Each part's points, in order. It is `None` for one that is not checked.
    pub(crate) fn points(&self) -> Vec<Option<Score>> {
        self.parts.iter().map(|part| part.is_checked.then_some(part.points)).collect()
    }

    pub(crate) fn give_points(&mut self, points: &[Option<Score>]) {
        for (part, points) in self.parts.iter_mut().zip(points) {
            part.points = points.unwrap_or_default();
            part.is_checked = points.is_some();
        }
    }

    /// Text that changes whenever a file could get another score, apart from `--points`. Comments,
    /// line ends and the starter's own code do not count.
    pub fn scheme(&self) -> String {
        let keys: Value = toml::from_str(&self.handout.file).unwrap_or_default();
        let mut lines = vec![keys.to_string()];
        for Part { call, .. } in &self.parts {
            let heading = self.heading_of(call);
            lines.push(format!("{heading} {}", heading.is_void));
        }
        for file in &self.handout.given {
            lines.extend(file.text.lines().map(str::to_owned));
        }
        lines.join("\n")
    }

    /// Whether a file of this name is the course's, and so never the one to mark.
    pub fn is_given(&self, name: &str) -> bool {
        self.handout.given.iter().any(|file| file.name.eq_ignore_ascii_case(name))
    }

    /// The course's own files, as they must be to stand beside the student's.
    pub(crate) fn given_files_for(&self, own: &SourceFile) -> Vec<TextFile> {
        let mut files = self.handout.given.clone();
        for file in &mut files {
            if let Ok(source) = SourceFile::from_text(file.name.as_ref(), file.text.clone()) {
                file.text = self.language.fit_given_file(&source, &self.starter, own);
            }
        }
        files
    }

    pub fn total_points(&self) -> Score {
        self.parts.iter().map(|part| part.points).sum()
    }

    /// Such as `java-lab initBoard=2,moveAI=4`. It is the same for all ways of writing those points.
    pub fn describe(&self) -> String {
        let with_points = |part: &Part| format!("{}={}", part.name(), part.points);
        let list: Vec<String> = self.checked_parts().map(with_points).collect();
        format!("{} {}", self.name, list.join(","))
    }

    /// How many of its functions the file has.
    pub fn parts_in(&self, file: &SourceFile) -> usize {
        if file.language != self.language {
            return 0;
        }
        let functions =
            if self.object.is_some() { file.functions() } else { file.outer_functions() };
        let is_there =
            |part: &&Part| functions.iter().any(|function| part.has_name(&function.name));
        self.parts.iter().filter(is_there).count()
    }

    /// A function's heading as the starter has it, or else as the assignment's file does.
    pub(super) fn heading_of(&self, call: &Call) -> Function {
        let in_starter =
            self.starter.functions().into_iter().find(|function| function.name == call.name);
        in_starter.unwrap_or_else(|| Function {
            name: call.name.clone(),
            parameters: call.words.iter().map(Word::text).collect(),
            ..Function::default()
        })
    }

    /// Whether the board is an object that knows whose turn it is.
    pub(super) fn board_keeps_the_turn(&self) -> bool {
        self.object.as_ref().is_some_and(|object| !object.place.has(Word::Mark))
    }

    /// Whether a check can look at the board after a call.
    pub(super) fn can_read_the_board(&self) -> bool {
        self.object.as_ref().is_none_or(|object| object.get.is_some())
    }
}
