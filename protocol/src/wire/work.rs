//! The coding hour: the assignment goes to the student, and their progress comes back.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::message::ClientMessage;
use super::text::Text;
use crate::Recording;

/// A set takes up to three bytes, so this many fit in a frame.
const SETS_A_PIECE: usize = 300;

/// The assignment that a server hands out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// The assignment's name.
    pub name: Text,
    /// The functions to write, in order.
    pub parts: Vec<Text>,
    /// What they are worth together, in hundredths of a point.
    pub points: u64,
    /// The text of the assignment's file.
    pub file: String,
    /// The starter, and then the given files.
    pub files: Vec<CourseFile>,
    /// Whether the server checks a file that a browser sends.
    pub checks_uploads: bool,
}

/// A file that the course hands out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CourseFile {
    /// A plain name, with no folder in it.
    pub name: String,
    /// All that is in it.
    pub text: String,
}

/// A student's latest check. It counts the earlier ones too, so it is safe to repeat or to lose one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// A number that the client draws when it starts.
    pub run: u64,
    /// How many checks it has made since then.
    pub checks: u32,
    /// How many of the latest of those did not compile, one after the other.
    pub uncompiled: u32,
    /// How long ago the latest was.
    pub age_ms: u64,
    /// What it found.
    pub findings: Findings,
}

/// All that a server learns of a student's file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// In hundredths of a point. It is `None` if the file could not be marked.
    pub score: Option<u64>,
    /// One for each of [`Lesson::parts`], or none if there is no score.
    pub parts: Vec<PartState>,
    /// The first thing to mend.
    pub problem: Option<Problem>,
}

impl Findings {
    /// How many checks in a row have not compiled, if `before` had not before this one.
    pub fn count_uncompiled(&self, before: u32) -> u32 {
        match &self.problem {
            Some(problem) if problem.kind == ProblemKind::DoesNotCompile => {
                before.saturating_add(1)
            }
            _ => 0,
        }
    }
}

/// How far a student has come with one function.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum PartState {
    /// It is as the starter had it.
    NotWritten,
    /// It passes none of its checks.
    Failed,
    /// It passes some.
    Partly,
    /// It passes all.
    Done,
}

/// What is wrong, in ttt's own words. It holds nothing of the student's code or its output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// What sort it is.
    pub kind: ProblemKind,
    /// At most [`Problem::MAX_CHARS`]. They are the same for all who have this problem.
    pub words: Text,
    /// The line of the file, if that is known.
    pub line: Option<u32>,
}

/// The sorts of problem.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Serialize,
    Deserialize,
    strum::EnumIter,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
pub enum ProblemKind {
    /// The next function is still to be written.
    NotWritten,
    /// The code is wrong.
    Mistake,
    /// The code does not compile.
    DoesNotCompile,
    /// Nothing could be checked, as when the file or the compiler is missing.
    NoCheck,
}

/// What a server tells a working student about themselves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkStatus {
    /// While their hand is up, how many were raised before it.
    pub hands_ahead: Option<u32>,
    /// The news of their AI, once the server has one.
    pub ai: Option<Text>,
}

impl Problem {
    /// The most that its words may have.
    pub const MAX_CHARS: usize = 160;
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}", self.words),
            None => write!(f, "{}", self.words),
        }
    }
}

impl Recording {
    /// The messages that carry it to a server, in order.
    pub fn pieces(&self) -> Vec<ClientMessage> {
        let mut pieces = Vec::new();
        for (number, sets) in self.sets().chunks(SETS_A_PIECE).enumerate() {
            let from = (number * SETS_A_PIECE) as u32;
            pieces.push(ClientMessage::Recording { from, sets: sets.to_vec() });
        }
        pieces
    }
}
