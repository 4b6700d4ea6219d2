//! One run of one part's checks.

use std::time::Duration;

use anyhow::Result;

use super::case::{Case, Failure, catch};
use super::form::BoardShape;
use super::handout::Part;
use super::near_miss;
use super::object::can_call;
use super::program::Program;
use super::roles;
use super::scorecard::{CheckResult, Explanation, PartResult};
use super::student::{Notes, Student};
use super::work::Work;
use crate::run::function::Function;

/// Whether a search gets its whole time for a move.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Patience {
    Full,
    Little,
}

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
    pub(super) fn new(part: &'a Part, work: &Work) -> Trial<'a> {
        let example = part.cases.first().map(|example| example.arguments.clone());
        let case = Case { extra_arguments: example.unwrap_or_default(), ..Case::default() };
        let arguments = case.arguments(&part.call, &work.assignment.shapes[0]);
        let mut candidates: Vec<&Function> = work
            .loaded
            .functions
            .iter()
            .filter(|function| part.has_name(&function.name))
            .filter(|function| can_call(function, &part.call, &arguments, work.assignment.language))
            .collect();
        // Another class may have a method of the same name as the board's.
        let board_class = work.builder.as_ref().map(|builder| &builder.new.name);
        candidates.sort_by_key(|function| {
            part.call.is_method && function.method_of.as_ref() != board_class
        });
        Trial {
            part,
            function: candidates.first().copied().cloned(),
            result: PartResult::failed(work.assignment, part, Explanation::default()),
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
    pub(super) fn run(
        &self,
        program: &mut dyn Program,
        work: &Work,
        shape: &BoardShape,
        patience: Patience,
    ) -> Result<Trial<'a>> {
        let mut trial = Trial { failures: Vec::new(), ..self.clone() };
        let Some(function) = &self.function else {
            let text = near_miss::explain_missing(self.part, work);
            let diagnosis = Some("It is missing, or has another heading.".to_owned());
            let (cause, words) = (text.clone(), text.clone());
            let explanation =
                Explanation { cause, text, words, diagnosis, ..Explanation::default() };
            trial.result = PartResult::failed(work.assignment, self.part, explanation);
            return Ok(trial);
        };
        let mut student = Student::new(program, work, shape, self.part, function);
        student.notes.has_timed_out = patience == Patience::Little;
        roles::find_its_numbering(&mut student)?;
        trial.result.checks.clear();
        for check in roles::checks_of(work.assignment, self.part) {
            student.notes.spent = Duration::ZERO;
            student.start_afresh();
            let failure = catch((check.run)(&mut student))?.err();
            let explanation = failure.as_ref().map(|failure| trial.explain(failure, &student));
            let (sentence, weight) = (check.sentence, check.weight);
            trial.result.checks.push(CheckResult { sentence, weight, failure: explanation });
            trial.failures.extend(failure);
        }
        trial.notes = student.notes;
        trial.result.remarks = trial.notes.remarks.clone();
        Ok(trial)
    }

    fn explain(&self, failure: &Failure, student: &Student) -> Explanation {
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
        let code = student.code_of(&failure.case);
        let cause = if failure.hint.is_empty() { &failure.happened } else { &failure.hint };
        Explanation {
            cause: cause.clone(),
            text: failure.describe(code.clone(), student.shape, student.work.conditions.ascii),
            boards: failure.diagrams(student.shape),
            words: failure.words(code),
            is_time_out: failure.is_time_out,
            diagnosis: failure.hint.lines().last().map(str::to_owned),
        }
    }
}
