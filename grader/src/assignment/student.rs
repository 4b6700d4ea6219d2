//! A student's program, as a check sees it: one function to call, and nothing to await.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use super::board::{Board, EMPTY};
use super::call::Word;
use super::case::{Case, Checked, Failure, name_of};
use super::form::{BoardShape, shares_a_row};
use super::handout::{Assignment, Part};
use super::numbering::Numbering;
use super::object::{Builder, as_code};
use super::value::{is_same, show, with_nulls};
use crate::run::call::{Called, Input};
use crate::run::output::last_lines;
use crate::run::runner::Runner;
use crate::run::source::Function;
use crate::run::timer::Limit;
use crate::run::{Fault, Language, SourceFile};

/// The longer time is for a program that waits, and for a system that cannot measure running.
pub(super) const TIME_FOR_A_CALL: Limit =
    Limit { time: Duration::from_secs(10), running: Duration::from_secs(2) };
/// A function that has taken this long in one check is asked less from then on.
const SLOW: Duration = Duration::from_secs(5);
const PRINTED_LINES_SHOWN: usize = 5;

/// Lets plain code wait for the runner, until the marking is stopped.
#[derive(Clone, Copy)]
pub(super) struct Waiter<'a> {
    pub runtime: &'a Runtime,
    pub stop: &'a CancellationToken,
}

impl Waiter<'_> {
    pub(super) fn wait_for<T>(self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let outcome = self.runtime.block_on(self.stop.run_until_cancelled(work));
        outcome.unwrap_or_else(|| Err(anyhow!("the marking was stopped")))
    }
}

pub(super) struct Student<'a> {
    pub runner: Runner,
    pub waiter: Waiter<'a>,
    pub source: &'a SourceFile,
    pub assignment: &'a Assignment,
    pub builder: Option<Builder<'a>>,
    /// The shape of the board that is being tried.
    pub shape: BoardShape,
    /// The part that is being marked, and its function.
    pub part: &'a Part,
    pub function: Function,
    pub notes: Notes,
    /// How long a search may think about one move.
    pub timeout: Duration,
    /// A search stops here, so that the other checks fit into the budget too.
    pub end_of_searching: Option<Instant>,
    pub has_timed_out: bool,
    /// Why there can be no score. The check that met it then fails, and is not counted.
    pub error: Option<anyhow::Error>,
}

/// What has been learned about the part that is being marked.
#[derive(Clone, Default)]
pub(super) struct Notes {
    /// They cost nothing.
    pub remarks: Vec<String>,
    /// The time that the function has taken in this check.
    pub spent: Duration,
    /// Whether some cases were left out for lack of time.
    pub is_cut_short: bool,
    /// How the function itself tells squares. The checks ask it in that way.
    pub numbering: Numbering,
    /// What went wrong when it was asked in the course's numbering, and whether another worked.
    pub numbering_failure: Option<Failure>,
    /// What it wants to be typed between a row and a column.
    pub separator: Option<&'static str>,
    /// The legal moves that an AI has made, and all the squares that it chose on each board.
    pub moves: HashMap<Board, usize>,
    pub reached: HashMap<Board, (BTreeSet<usize>, usize)>,
}

impl Student<'_> {
    pub(super) fn language(&self) -> Language {
        self.assignment.language
    }

    pub(super) fn on(&self, board: Board) -> Case {
        Case { board: Some(board), numbering: self.notes.numbering, ..Case::default() }
    }

    /// Calls the function. A crash or any other fault fails the check.
    pub(super) fn call(&mut self, case: &Case) -> Result<Called, Failure> {
        self.call_within(case, TIME_FOR_A_CALL)
    }

    pub(super) fn call_within(&mut self, case: &Case, limit: Limit) -> Result<Called, Failure> {
        let called = self.try_call_within(case, limit)?;
        self.expect_no_fault(case, &called)?;
        if called.closed_input {
            return Err(
                case.failed("It closed the keyboard's input, so the game can read no more.")
            );
        }
        Ok(called)
    }

    /// Calls the function, and leaves any fault for the check to judge.
    pub(super) fn try_call(&mut self, case: &Case) -> Result<Called, Failure> {
        self.try_call_within(case, TIME_FOR_A_CALL)
    }

    fn try_call_within(&mut self, case: &Case, limit: Limit) -> Result<Called, Failure> {
        let board = case.board.unwrap_or(EMPTY);
        let mut input = Input {
            arguments: case.arguments(&self.part.call, &self.shape),
            typed: case.typed.clone(),
            recipe: self.builder.as_ref().map(|builder| builder.recipe(board, &self.shape)),
        };
        if input.typed.is_empty() {
            // A function that needs no input may still say "Press Enter to go on".
            input.typed = vec![String::new(), String::new()];
        }
        let outcome = self.waiter.wait_for(self.runner.call(&self.function, &input, limit));
        let outcome =
            outcome.and_then(|called| self.find_faults_that_are_not_its_own(board, called));
        let mut called = outcome.map_err(|error| self.cannot_judge(error))?;
        if self.language() == Language::Java {
            called.shown = show(&called.returned, Language::Java);
        }
        self.notes.spent += called.took();
        self.has_timed_out |= matches!(called.fault, Some(Fault::TimedOut { .. }));
        Ok(called)
    }

    fn find_faults_that_are_not_its_own(&self, board: Board, called: Called) -> Result<Called> {
        if let Some(fault) = &called.fault
            && fault.lacks_a_module()
        {
            return Err(lacks_a_module(fault));
        }
        let Some(builder) = &self.builder else { return Ok(called) };
        let happened = match (&called.object_before, &called.fault) {
            (Some(squares), _) if self.shape.read(squares) != Some(board) => {
                let get = builder.get.as_ref().map_or("it", |get| &get.name);
                let right = self.show(&self.shape.write(board));
                format!(
                    "The squares should then be {right}, but {get} gave {}.",
                    self.show(squares)
                )
            }
            (None, Some(fault @ Fault::Crashed { .. })) => fault.to_string(),
            _ => return Ok(called),
        };
        Err(cannot_build(&format!(
            "ttt called: {}\n{happened}",
            builder.describe(board, &self.shape, self.language())
        )))
    }

    /// Ends the marking with no score.
    pub(super) fn cannot_judge(&mut self, why: anyhow::Error) -> Failure {
        self.error.get_or_insert(why);
        // After a time-out no check tries anything else.
        let mut failure = Case::default().failed("");
        failure.is_time_out = true;
        failure
    }

    /// A Java `Scanner` keeps what it has read ahead, so a case that types starts with a new one.
    pub(super) fn start_afresh(&mut self) {
        if self.language() == Language::Java {
            self.runner.reload();
        }
    }

    pub(super) fn is_slow(&self) -> bool {
        self.notes.spent > SLOW
    }

    pub(super) fn remark(&mut self, remark: &str) {
        if !self.notes.remarks.iter().any(|known| known == remark) {
            self.notes.remarks.push(remark.to_owned());
        }
    }

    /// Whether the function's own body has this code, with any spaces in it.
    pub(super) fn body_has(&self, code: &str) -> bool {
        self.source.body_of(&self.function.name).contains(code)
    }

    pub(super) fn name_of(&self, mark: u8) -> String {
        name_of(mark, &self.shape)
    }

    pub(super) fn show(&self, value: &Value) -> String {
        show(&with_nulls(value, self.language()), self.language())
    }

    /// The lines of a report that show what ttt called.
    pub(super) fn code_of(&self, case: &Case) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(builder) = &self.builder
            && self.part.call.has_board()
        {
            let steps = builder.describe(case.board.unwrap_or(EMPTY), &self.shape, self.language());
            lines.push(format!("Made with: {steps}"));
        }
        let arguments = case.arguments(&self.part.call, &self.shape);
        let call = as_code(&self.part.call, &self.function, &arguments, self.language());
        lines.push(format!("Called: {call}"));
        lines
    }

    /// The board that the function was given, as it left it.
    pub(super) fn board_after(&self, case: &Case, called: &Called) -> Result<Board, Failure> {
        let position = self.part.call.position_of(Word::Board).unwrap_or_default();
        let value = match self.builder {
            Some(_) => &called.object_after,
            None => called.arguments_after.get(position).unwrap_or_default(),
        };
        self.shape.read(value).ok_or_else(|| {
            let failure = case.failed(format!("It left the board as {}.", self.show(value)));
            if shares_a_row(value) { rows_are_shared(case) } else { failure }
        })
    }

    /// The board that the function returned.
    pub(super) fn board_returned(&self, case: &Case, called: &Called) -> Result<Board, Failure> {
        match self.shape.read(&called.returned) {
            Some(board) => Ok(board),
            None if shares_a_row(&called.returned) => Err(rows_are_shared(case)),
            None => Err(wrong_answer(case, called)),
        }
    }

    /// Python's own idea of true and false is used, so `1` and `None` are as good as any.
    pub(super) fn expect_truth(&mut self, case: Case, truth: bool) -> Result<Called, Failure> {
        let case = case.should(format!("return {}", self.show(&truth.into())));
        let called = self.call(&case)?;
        if called.is_true != truth {
            let words =
                "Any text that is not empty counts as true. Return True or False, not words.";
            return Err(
                wrong_answer(&case, &called).hint_if(called.type_name == "str" && !truth, words)
            );
        }
        self.remark_on_type(&called);
        Ok(called)
    }

    /// `value` is as the assignment's file has it.
    pub(super) fn expect_value(&mut self, case: Case, value: &Value) -> Checked {
        let case = case.should(format!("return {}", self.show(value)));
        let called = self.call(&case)?;
        if !is_same(&called.returned, value, self.language()) {
            return Err(wrong_answer(&case, &called));
        }
        self.remark_on_type(&called);
        Ok(())
    }

    pub(super) fn remark_on_type(&mut self, called: &Called) {
        if let Some(wanted) = &self.part.type_name
            && *wanted != called.type_name
        {
            let given = format!("a {}", called.type_name).replace("a NoneType", "None");
            self.remark(&format!(
                "It returns {given}. That costs nothing here, but the course's own checker wants a {wanted}."
            ));
        }
    }

    pub(super) fn expect_no_fault(&self, case: &Case, called: &Called) -> Checked {
        let Some(fault) = &called.fault else { return Ok(()) };
        let happened = match fault {
            Fault::Crashed { trace, .. } if fault.is_exception(&["NotImplementedError"]) => {
                // The last function in a trace is the one that raised the error.
                let last_frame = trace.rsplit(", in ").next().unwrap_or_default();
                let name = last_frame.lines().next().unwrap_or_default();
                let who = if name == self.function.name { "It" } else { name };
                return Err(case
                    .failed(format!("{who} is not written yet: it raises NotImplementedError.")));
            }
            _ if fault.is_exception(&["SystemExit"]) => Fault::CalledExit.to_string(),
            Fault::Exited(status) => {
                format!("It ended the whole program ({status}). It must return.")
            }
            Fault::TimedOut { limit, .. } => {
                format!("It was still running after {limit:?}. Look for a loop that never ends.")
            }
            Fault::AskedAgain if case.typed.is_empty() => "It waited for the keyboard.".to_owned(),
            _ => fault.to_string(),
        };
        let mut failure = case.failed(happened);
        failure.is_time_out = matches!(fault, Fault::TimedOut { .. });
        failure.printed = last_lines(&called.printed);
        failure.printed.drain(..failure.printed.len().saturating_sub(PRINTED_LINES_SHOWN));
        let reads_needlessly = case.typed.is_empty() && called.lines_read > 0;
        Err(failure
            .hint_if(fault.opens_a_window(), "No window can be opened here. Use the keyboard.")
            .hint_if(
                reads_needlessly,
                "This function must not ask for anything. Use its parameters.",
            ))
    }
}

/// A failure with the sentence "It returned …".
pub(super) fn wrong_answer(case: &Case, called: &Called) -> Failure {
    let has_printed = !last_lines(&called.printed).is_empty() && case.typed.is_empty();
    let mut failure = case.failed(format!("It returned {}.", called.shown));
    failure.has_returned = true;
    let hint = "Printing an answer is not returning it.";
    failure.hint_if(called.returned.is_null() && has_printed, hint)
}

fn rows_are_shared(case: &Case) -> Failure {
    let hint = "Two rows are one and the same array, so a mark in one would show in both.";
    case.failed("The board does not have three rows of its own.").hint_if(true, hint)
}

pub(super) fn lacks_a_module(fault: &Fault) -> anyhow::Error {
    let cause = fault.to_string().lines().next().unwrap_or_default().replace("It crashed: ", "");
    anyhow!(
        "the file imports a module that this machine lacks ({cause}); if the course allows that \
         module, install it and mark the file again"
    )
}

pub(super) fn cannot_build(details: &str) -> anyhow::Error {
    anyhow!(
        "the board's own class does not work yet, so the other parts cannot be judged; mend how it \
         is made, filled and read\n{details}"
    )
}
