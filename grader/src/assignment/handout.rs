//! An assignment, once its file has been read and found right.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::call::{Call, Word};
use super::form::{BoardShape, Form};
use super::numbering::Numbering;
use super::score::Score;
use crate::run::source::Function;
use crate::run::{Language, SourceFile};

#[derive(Clone, Serialize, Deserialize)]
pub struct Assignment {
    pub name: String,
    pub starter_name: String,
    pub starter_text: String,
    pub(crate) language: Language,
    /// The functions that the starter has.
    pub(super) given: Vec<Function>,
    /// The shapes in which a student may keep the board. The usual one is first.
    pub(super) shapes: Vec<BoardShape>,
    pub(super) object: Option<ObjectCalls>,
    pub(super) parts: Vec<Part>,
}

/// How a board that is an object is made, filled and read.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ObjectCalls {
    pub new: Call,
    pub place: Call,
    pub get: Option<Call>,
    pub numbering: Numbering,
}

/// One function that the students write.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Part {
    pub role: String,
    pub call: Call,
    /// Other names that handouts use for the function.
    pub also: Vec<String>,
    /// A part with none is not graded.
    pub points: Score,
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
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Returns {
    pub x: Option<Value>,
    pub o: Option<Value>,
    pub tie: Option<Value>,
    pub none: Option<Value>,
}

#[derive(Clone, Serialize, Deserialize)]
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

    pub(super) fn is_graded(&self) -> bool {
        self.points != Score(0)
    }
}

impl Assignment {
    pub(super) fn form(&self) -> Form {
        self.shapes[0].form
    }

    pub(super) fn graded_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.is_graded())
    }

    pub fn names_of_graded_parts(&self) -> Vec<&str> {
        self.graded_parts().map(Part::name).collect()
    }

    pub fn total_points(&self) -> Score {
        self.parts.iter().map(|part| part.points).sum()
    }

    /// Such as `java-lab initBoard=2,moveAI=4`. It is the same for all ways of writing those points.
    pub fn describe(&self) -> String {
        let with_points = |part: &Part| format!("{}={}", part.name(), part.points);
        let list: Vec<String> = self.graded_parts().map(with_points).collect();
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
        let in_starter = self.given.iter().find(|function| function.name == call.name);
        in_starter.cloned().unwrap_or_else(|| Function {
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
