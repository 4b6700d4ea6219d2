//! One of a student's functions, as a check sees it.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use super::board::{Board, EMPTY};
use super::call::Word;
use super::case::{Case, Checked, Failure, name_of};
use super::form::{BoardShape, shares_a_row};
use super::handout::{Assignment, Part};
use super::numbering::Numbering;
use super::object::{as_code, cannot_build};
use super::program::Program;
use super::value::{is_same, show_written};
use super::work::{TIME_FOR_A_CALL, Work, failed_import};
use crate::run::call::{Called, Input};
use crate::run::function::Function;
use crate::run::output::last_lines;
use crate::run::timer::Limit;
use crate::run::{Fault, Language};

/// A function that has taken this long in one check is asked less from then on.
const SLOW: Duration = Duration::from_secs(5);
const PRINTED_LINES_SHOWN: usize = 5;

/// It lasts for one trial: one run of one part's checks.
pub(super) struct Student<'a> {
    pub program: &'a mut dyn Program,
    pub work: &'a Work<'a>,
    pub assignment: &'a Assignment,
    /// The shape of the board that is being tried.
    pub shape: &'a BoardShape,
    /// The part that is being marked, and its function.
    pub part: &'a Part,
    pub function: &'a Function,
    pub notes: Notes,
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
    /// After a time-out, another long wait would tell nothing new.
    pub has_timed_out: bool,
    /// Whether it crashes for a position far off the board, on either side.
    pub has_no_range_test: bool,
    /// How the function itself tells squares. The checks ask it in that way.
    pub numbering: Numbering,
    /// What went wrong when it was asked in the course's numbering, and whether another worked.
    pub numbering_failure: Option<Failure>,
    /// What it wants to be typed between a row and a column.
    pub separator: Option<&'static str>,
    /// The legal moves that an AI has made, and all the squares that it chose on each board.
    pub moves: HashMap<Board, usize>,
    pub reached: HashMap<Board, (BTreeSet<usize>, usize)>,
    /// What went wrong when a search was asked for its best moves.
    pub search_failure: Option<Failure>,
}

impl<'a> Student<'a> {
    pub(super) fn new(
        program: &'a mut dyn Program,
        work: &'a Work<'a>,
        shape: &'a BoardShape,
        part: &'a Part,
        function: &'a Function,
    ) -> Student<'a> {
        let notes = Notes { numbering: part.numbering, ..Notes::default() };
        Student { program, work, assignment: work.assignment, shape, part, function, notes }
    }

    pub(super) fn language(&self) -> &'static dyn Language {
        self.assignment.language
    }

    pub(super) fn on(&self, board: Board) -> Case {
        Case { board: Some(board), numbering: self.notes.numbering, ..Case::default() }
    }

    /// Calls the function. A crash or any other fault fails the check.
    pub(super) fn call(&mut self, case: &Case) -> Checked<Called> {
        self.call_within(case, TIME_FOR_A_CALL)
    }

    pub(super) fn call_within(&mut self, case: &Case, limit: Limit) -> Checked<Called> {
        let called = self.try_call_within(case, limit)?;
        self.expect_no_fault(case, &called)?;
        if called.closed_input {
            return Err(case
                .failed("It closed the keyboard's input, so the game can read no more.")
                .into());
        }
        Ok(called)
    }

    /// Calls the function, and leaves any fault for the check to judge.
    pub(super) fn try_call(&mut self, case: &Case) -> Result<Called> {
        self.try_call_within(case, TIME_FOR_A_CALL)
    }

    fn try_call_within(&mut self, case: &Case, limit: Limit) -> Result<Called> {
        let board = case.board.unwrap_or(EMPTY);
        let mut input = Input {
            arguments: case.arguments(&self.part.call, self.shape),
            typed: case.typed.clone(),
            recipe: self.work.builder.as_ref().map(|builder| builder.recipe(board, self.shape)),
        };
        if input.typed.is_empty() {
            // A function that needs no input may still say "Press Enter to go on".
            input.typed = vec![String::new(), String::new()];
        }
        let called = self.program.call(self.function, &input, limit)?;
        self.check_that_no_import_failed(&called)?;
        self.check_that_the_board_was_made(board, &called)?;
        self.notes.spent += called.took();
        self.notes.has_timed_out |= matches!(called.fault, Some(Fault::TimedOut { .. }));
        Ok(called)
    }

    /// An import that was skipped as the file loaded shows only now, as a name that is missing.
    fn check_that_no_import_failed(&self, called: &Called) -> Result<()> {
        match (&called.fault, &self.work.loaded.failed_import) {
            (Some(fault), _) if called.failed_import => Err(failed_import(&fault.summary())),
            (Some(fault), Some(cause)) if fault.is_exception(&["NameError"]) => {
                Err(failed_import(cause))
            }
            _ => Ok(()),
        }
    }

    fn check_that_the_board_was_made(&self, board: Board, called: &Called) -> Result<()> {
        let Some(builder) = &self.work.builder else { return Ok(()) };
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
            _ => return Ok(()),
        };
        Err(cannot_build(&format!(
            "ttt called: {}\n{happened}",
            builder.describe(board, self.shape, self.language())
        )))
    }

    /// A `Scanner` keeps what it has read ahead, so a case that types starts with a new one.
    pub(super) fn start_afresh(&mut self) {
        if self.language().has_scanner() {
            self.program.reload();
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
        self.work.source.body_of(&self.function.name).contains(code)
    }

    pub(super) fn name_of(&self, mark: u8) -> String {
        name_of(mark, self.shape)
    }

    pub(super) fn show(&self, value: &Value) -> String {
        show_written(value, self.language())
    }

    /// The lines of a report that show what ttt called.
    pub(super) fn code_of(&self, case: &Case) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(builder) = &self.work.builder
            && self.part.call.has_board()
        {
            let steps = builder.describe(case.board.unwrap_or(EMPTY), self.shape, self.language());
            lines.push(format!("Made with: {steps}"));
        }
        let arguments = case.arguments(&self.part.call, self.shape);
        let call = as_code(&self.part.call, self.function, &arguments, self.language());
        lines.push(format!("Called: {call}"));
        lines
    }

    /// The board that the function was given, as it left it.
    pub(super) fn board_after(&self, case: &Case, called: &Called) -> Result<Board, Failure> {
        let position = self.part.call.position_of(Word::Board).unwrap_or_default();
        let value = match self.work.builder {
            Some(_) => &called.object_after,
            None => called.arguments_after.get(position).unwrap_or_default(),
        };
        match self.shape.read(value) {
            Some(board) => Ok(board),
            None if shares_a_row(value) => Err(rows_are_shared(case)),
            None => Err(case.failed(format!("It left the board as {}.", self.show(value)))),
        }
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
    pub(super) fn expect_truth(&mut self, case: Case, truth: bool) -> Checked<Called> {
        let case = case.should(format!("return {}", self.show(&truth.into())));
        let called = self.call(&case)?;
        if called.is_true != truth {
            let words =
                "Any text that is not empty counts as true. Return True or False, not words.";
            return Err(wrong_answer(&case, &called)
                .hint_if(called.type_name == "str" && !truth, words)
                .into());
        }
        self.remark_on_type(&called);
        Ok(called)
    }

    /// `value` is as the assignment's file has it.
    pub(super) fn expect_value(&mut self, case: Case, value: &Value) -> Checked {
        let case = case.should(format!("return {}", self.show(value)));
        let called = self.call(&case)?;
        if !is_same(&called.returned, value, self.language()) {
            return Err(wrong_answer(&case, &called).into());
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

    pub(super) fn expect_no_fault(&self, case: &Case, called: &Called) -> Result<(), Failure> {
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
