//! One run of one part's checks.

use std::time::Duration;

use anyhow::Result;

use super::case::{Case, Failure};
use super::handout::Part;
use super::near_miss;
use super::object::can_call;
use super::roles;
use super::scorecard::{CheckResult, Explanation, PartResult};
use super::student::{Notes, Student};
use crate::run::source::Function;

#[derive(Clone)]
pub(super) struct Trial<'a> {
    pub part: &'a Part,
    /// It is `None` if the file has no function for the part.
    pub function: Option<Function>,
    pub result: PartResult,
    /// The cases that went wrong.
    pub failures: Vec<Failure>,
    pub notes: Notes,
}

impl<'a> Trial<'a> {
    /// Finds the part's function, and runs nothing yet.
    pub(super) fn new(part: &'a Part, functions: &[Function], student: &Student) -> Trial<'a> {
        let example = part.cases.first().map(|example| example.arguments.clone());
        let case = Case { extra_arguments: example.unwrap_or_default(), ..Case::default() };
        let arguments = case.arguments(&part.call, &student.shape);
        let mut candidates: Vec<&Function> = functions
            .iter()
            .filter(|function| part.has_name(&function.name))
            .filter(|function| can_call(function, &part.call, &arguments, student.language()))
            .collect();
        // Another class may have a method of the same name as the board's.
        let board_class = student.builder.as_ref().map(|builder| &builder.new.name);
        candidates.sort_by_key(|function| {
            part.call.is_method && function.method_of.as_ref() != board_class
        });
        Trial {
            part,
            function: candidates.first().copied().cloned(),
            result: PartResult::failed(student.assignment, part, Explanation::default()),
            failures: Vec::new(),
            notes: Notes { numbering: part.numbering, ..Notes::default() },
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.result.passed() < self.result.checks.len()
    }

    pub(super) fn has_timed_out(&self) -> bool {
        self.failures.iter().any(|failure| failure.is_time_out)
    }

    /// Runs the checks, and gives a new trial with what they found.
    pub(super) fn run(&self, student: &mut Student<'a>, ascii: bool) -> Result<Trial<'a>> {
        let mut trial = Trial { failures: Vec::new(), ..self.clone() };
        let Some(function) = &self.function else {
            let text = near_miss::explain_missing(self.part, student);
            let diagnosis = Some("It is missing, or has another heading.".to_owned());
            let explanation = Explanation { cause: text.clone(), text, diagnosis };
            trial.result = PartResult::failed(student.assignment, self.part, explanation);
            return Ok(trial);
        };
        student.part = self.part;
        student.function = function.clone();
        student.notes = Notes::default();
        roles::find_its_numbering(student);
        trial.result.checks.clear();
        for check in roles::checks_of(student.assignment, self.part) {
            student.notes.spent = Duration::ZERO;
            student.start_afresh();
            let failure = (check.run)(student).err();
            if let Some(error) = student.error.take() {
                return Err(error);
            }
            let explanation =
                failure.as_ref().map(|failure| trial.explain(failure, student, ascii));
            let (sentence, weight) = (check.sentence, check.weight);
            trial.result.checks.push(CheckResult { sentence, weight, failure: explanation });
            trial.failures.extend(failure);
        }
        trial.notes = std::mem::take(&mut student.notes);
        trial.result.remarks = trial.notes.remarks.clone();
        Ok(trial)
    }

    fn explain(&self, failure: &Failure, student: &Student, ascii: bool) -> Explanation {
        let earlier = self.result.checks.iter().find_map(|check| check.failure.clone());
        if failure.is_a_consequence
            && let Some(earlier) = earlier
        {
            return earlier;
        }
        let mut failure = failure.clone();
        if let Some(hint) = near_miss::explain_swapped(student) {
            failure.hint = hint;
        }
        let text = failure.describe(student.code_of(&failure.case), &student.shape, ascii);
        // Two wrong answers can look alike and still have different causes.
        let cause = match (failure.hint.is_empty(), failure.has_returned) {
            (false, _) => failure.hint.clone(),
            (true, false) => failure.happened,
            (true, true) => text.clone(),
        };
        Explanation { cause, text, diagnosis: failure.hint.lines().last().map(str::to_owned) }
    }
}
