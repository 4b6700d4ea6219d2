//! What a student got, part by part.

use serde::{Deserialize, Serialize};

use super::points::Score;
use super::{Assignment, Points};

/// In a mistake, this stands before a check whose failure ttt cannot explain.
pub(crate) const NO_DIAGNOSIS: &str = "fails the check that it ";

#[derive(Default, Serialize, Deserialize)]
pub struct Marks {
    /// Only the parts that are graded.
    pub(crate) parts: Vec<PartMarks>,
    /// Why nothing could be run, if nothing could.
    pub(crate) cause: Option<String>,
    /// They are about the whole file, and cost nothing.
    pub(crate) remarks: Vec<String>,
    /// What an instructor should look at before the score is final.
    pub(crate) doubts: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PartMarks {
    pub name: String,
    pub points: Score,
    pub checks: Vec<CheckMark>,
    pub remarks: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CheckMark {
    pub sentence: String,
    pub failure: Option<Explanation>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Explanation {
    /// Two checks that fail with the same cause show one fault.
    pub cause: String,
    pub text: String,
    /// The common mistake that explains it, in a sentence, if ttt knows it.
    pub diagnosis: Option<String>,
}

impl Marks {
    /// A file that cannot be run fails every check.
    pub fn zero(assignment: &'static Assignment, points: &Points, cause: String) -> Marks {
        let mut parts = Vec::new();
        for (part, points) in points.graded(assignment) {
            let failed = |check: &super::Check| CheckMark {
                sentence: check.sentence(),
                failure: Some(Explanation::default()),
            };
            let checks = part.checks.iter().map(failed).collect();
            parts.push(PartMarks { name: part.name().into(), points, checks, remarks: Vec::new() });
        }
        Marks { parts, cause: Some(cause), ..Marks::default() }
    }

    pub fn score(&self) -> Score {
        self.parts.iter().map(PartMarks::score).sum()
    }

    pub fn points(&self) -> Score {
        self.parts.iter().map(|part| part.points).sum()
    }

    pub fn are_full(&self) -> bool {
        self.failed_checks().is_empty()
    }

    /// Each is written `part: sentence`.
    pub(crate) fn failed_checks(&self) -> Vec<String> {
        let mut names = Vec::new();
        for part in &self.parts {
            let failed = part.checks.iter().filter(|check| check.failure.is_some());
            names.extend(failed.map(|check| format!("{}: {}", part.name, check.sentence)));
        }
        names
    }

    /// One line for each fault: its diagnosis, or else the first check that shows it.
    pub(crate) fn mistakes(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for part in &self.parts {
            let mut causes = Vec::new();
            for check in &part.checks {
                let Some(failure) = &check.failure else { continue };
                let line = match &failure.diagnosis {
                    Some(diagnosis) => format!("{}: {diagnosis}", part.name),
                    None => format!("{}: {NO_DIAGNOSIS}{}", part.name, check.sentence),
                };
                if !causes.contains(&&failure.cause) && !lines.contains(&line) {
                    causes.push(&failure.cause);
                    lines.push(line);
                }
            }
        }
        lines
    }
}

impl PartMarks {
    pub(crate) fn passed(&self) -> usize {
        self.checks.iter().filter(|check| check.failure.is_none()).count()
    }

    pub(crate) fn score(&self) -> Score {
        self.points.share(self.passed(), self.checks.len())
    }
}
