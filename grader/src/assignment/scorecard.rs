//! What a student got, part by part.

use serde::{Deserialize, Serialize};

use super::doubts;
use super::feedback::Diagram;
use super::handout::{Assignment, Part};
use super::recorder::FoundAi;
use super::roles;
use super::score::Score;
use crate::run::Unrunnable;

/// In a mistake, this stands before a check whose failure ttt cannot explain.
pub const NO_DIAGNOSIS: &str = "fails the check that it ";

#[derive(Default, Serialize, Deserialize)]
pub struct Scorecard {
    /// Only the parts that are checked.
    pub parts: Vec<PartResult>,
    /// Why nothing could be run, if nothing could.
    pub cause: Option<String>,
    /// They are about the whole file, and cost nothing.
    pub(crate) remarks: Vec<String>,
    /// What an instructor should look at before the score is final.
    pub doubts: Vec<String>,
    /// The function that could be recorded as an AI, if one is written.
    pub ai: Option<FoundAi>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PartResult {
    pub name: String,
    pub points: Score,
    pub checks: Vec<CheckResult>,
    pub remarks: Vec<String>,
    /// Whether its function is as the starter had it.
    pub is_untouched: bool,
}

/// How far a student has come with one part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Progress {
    NotWritten,
    Failing,
    Done,
}

/// One way in which a part fails.
pub(super) struct Fault<'a> {
    /// The checks that fail in this way.
    pub sentences: Vec<&'a str>,
    /// That of the first of them.
    pub explanation: &'a Explanation,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CheckResult {
    pub sentence: String,
    pub weight: usize,
    pub failure: Option<Explanation>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Explanation {
    /// Two checks that fail with the same cause show one fault.
    pub cause: String,
    /// Its boards, drawn in letters, and then its `words`.
    pub text: String,
    pub boards: Vec<Diagram>,
    pub words: String,
    pub is_time_out: bool,
    /// The common mistake that explains it, in a sentence, if ttt knows it.
    pub diagnosis: Option<String>,
}

impl Scorecard {
    /// Only a fault in the student's own work scores 0. Any other error stays an error.
    pub fn of_error(assignment: &Assignment, error: anyhow::Error) -> anyhow::Result<Scorecard> {
        let Unrunnable(cause) = error.downcast()?;
        // The compiler's first error comes after one line of ttt's, and starts with its file's path.
        let first_error = cause.lines().nth(1).unwrap_or_default();
        doubts::check_that_no_given_file_is_named(assignment, first_error)?;
        Ok(Scorecard::zero(assignment, cause))
    }

    /// A file that cannot be run fails every check.
    pub fn zero(assignment: &Assignment, cause: String) -> Scorecard {
        let failed = |part| PartResult::failed(assignment, part, Explanation::default());
        let parts = assignment.checked_parts().map(failed).collect();
        Scorecard { parts, cause: Some(cause), ..Scorecard::default() }
    }

    pub fn score(&self) -> Score {
        self.parts.iter().map(PartResult::score).sum()
    }

    pub fn points(&self) -> Score {
        self.parts.iter().map(|part| part.points).sum()
    }

    /// Whether it has full marks. A part with no points may still fail.
    pub fn is_full(&self) -> bool {
        self.parts.iter().all(|part| part.progress() == Progress::Done || !part.is_counted())
    }

    pub(super) fn first_to_mend(&self) -> Option<&PartResult> {
        self.parts.iter().find(|part| part.progress() != Progress::Done)
    }

    /// One line for each fault: its diagnosis, or else the first check that shows it.
    pub fn mistakes(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for part in &self.parts {
            for Fault { sentences, explanation } in part.faults() {
                let line = match &explanation.diagnosis {
                    _ if part.is_untouched => format!("{}: It is not written yet.", part.name),
                    Some(diagnosis) => format!("{}: {diagnosis}", part.name),
                    None => format!("{}: {NO_DIAGNOSIS}{}", part.name, sentences[0]),
                };
                if !lines.contains(&line) {
                    lines.push(line);
                }
            }
        }
        lines
    }
}

impl PartResult {
    /// Every check fails, for the same reason.
    pub(super) fn failed(assignment: &Assignment, part: &Part, why: Explanation) -> PartResult {
        let mut checks = Vec::new();
        for check in roles::checks_of(assignment, part) {
            let failure = Some(why.clone());
            checks.push(CheckResult { sentence: check.sentence, weight: check.weight, failure });
        }
        PartResult {
            name: part.name().to_owned(),
            points: part.points,
            checks,
            remarks: Vec::new(),
            is_untouched: false,
        }
    }

    pub(crate) fn passed(&self) -> usize {
        self.checks.iter().filter(|check| check.failure.is_none()).count()
    }

    /// The weight of the checks that passed.
    pub(super) fn earned(&self) -> usize {
        let passed = self.checks.iter().filter(|check| check.failure.is_none());
        passed.map(|check| check.weight).sum()
    }

    /// The weight of all its checks.
    pub(super) fn weight(&self) -> usize {
        self.checks.iter().map(|check| check.weight).sum()
    }

    /// What it would score if it were worth these points. A stub that is right by luck earns nothing.
    pub(super) fn share_of(&self, points: Score) -> Score {
        if self.progress() == Progress::NotWritten {
            return Score(0);
        }
        points.share(self.earned(), self.weight())
    }

    pub fn score(&self) -> Score {
        self.share_of(self.points)
    }

    pub(super) fn is_counted(&self) -> bool {
        self.points != Score(0)
    }

    pub(super) fn progress(&self) -> Progress {
        if self.passed() == self.checks.len() {
            Progress::Done
        } else if self.is_untouched {
            Progress::NotWritten
        } else {
            Progress::Failing
        }
    }

    /// In the order of the checks.
    pub(super) fn faults(&self) -> Vec<Fault<'_>> {
        let mut faults: Vec<Fault> = Vec::new();
        for check in &self.checks {
            let Some(explanation) = &check.failure else { continue };
            match faults.iter_mut().find(|fault| fault.explanation.cause == explanation.cause) {
                Some(fault) => fault.sentences.push(&check.sentence),
                None => faults.push(Fault { sentences: vec![&check.sentence], explanation }),
            }
        }
        faults
    }
}
