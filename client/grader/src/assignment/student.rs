//! A student's program, as a check sees it: one function to call, and nothing to await.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use anyhow::anyhow;
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;
use ttt_protocol::{Game, Square};

use super::case::{Case, Checked, Failure};
use crate::program::call::Called;
use crate::program::output::last_lines;
use crate::program::runner::Runner;
use crate::program::source::Function;
use crate::program::timer::Limit;
use crate::program::{Fault, SourceFile};

/// The longer time is for a program that waits, and for a system that cannot measure running.
pub(crate) const TIME_FOR_A_CALL: Limit =
    Limit { time: Duration::from_secs(10), running: Duration::from_secs(2) };
const PRINTED_LINES_SHOWN: usize = 5;

pub(super) struct Student<'a> {
    pub runner: Runner,
    pub runtime: &'a Runtime,
    pub stop: &'a CancellationToken,
    pub source: &'a SourceFile,
    /// The function of the part that is being marked.
    pub function: Function,
    /// The number of the board's shape that is being tried.
    pub shape: usize,
    /// How long the AI may think about one move, and about all of them.
    pub timeout: Duration,
    pub budget: Duration,
    pub notes: Notes,
    /// The legal moves that the AI has made without any stand-in.
    pub moves: HashMap<ttt_protocol::Board, Square>,
    pub has_timed_out: bool,
    /// Why the marking cannot go on. The check that met it then fails, and is not counted.
    pub error: Option<anyhow::Error>,
}

/// What has been learned about the part that is being marked.
#[derive(Clone, Default)]
pub(super) struct Notes {
    /// They cost nothing.
    pub remarks: Vec<String>,
    pub stand_ins_called: BTreeSet<String>,
    /// The time that the function has taken in this check.
    pub spent: Duration,
    /// Whether some cases were left out for lack of time.
    pub is_cut_short: bool,
}

impl Student<'_> {
    /// Calls the function. A crash or any other fault fails the check.
    pub(super) fn call(&mut self, case: &Case) -> Result<Called, Failure> {
        expect_clean_return(case, self.try_call(case)?)
    }

    /// As `call`, for a search. After any time-out a longer wait would tell nothing new.
    pub(super) fn call_patiently(&mut self, case: &Case) -> Result<Called, Failure> {
        let limit = if self.has_timed_out { TIME_FOR_A_CALL } else { Limit::of(self.timeout) };
        expect_clean_return(case, self.call_within(case, limit)?)
    }

    /// Calls the function, and leaves any fault for the check to judge.
    pub(super) fn try_call(&mut self, case: &Case) -> Result<Called, Failure> {
        self.call_within(case, TIME_FOR_A_CALL)
    }

    fn call_within(&mut self, case: &Case, limit: Limit) -> Result<Called, Failure> {
        // A function that needs no input may still say "Press Enter to go on".
        let enter = [String::new(), String::new()];
        let typed = if case.typed.is_empty() { &enter[..] } else { &case.typed };
        let calling = self.runner.call(&self.function, &case.arguments, typed, limit);
        let outcome = self.runtime.block_on(self.stop.run_until_cancelled(calling));
        match outcome.unwrap_or_else(|| Err(anyhow!("the marking was stopped"))) {
            Ok(called) => {
                self.notes.spent += called.took();
                self.notes.stand_ins_called.extend(called.stand_ins_called.iter().cloned());
                self.has_timed_out |= matches!(called.fault, Some(Fault::TimedOut { .. }));
                Ok(called)
            }
            Err(error) => {
                self.error = Some(error);
                // After a time-out no check tries anything else.
                let mut failure = case.failed("");
                failure.is_time_out = true;
                Err(failure)
            }
        }
    }

    pub(super) fn remark(&mut self, remark: &str) {
        if !self.notes.remarks.iter().any(|known| known == remark) {
            self.notes.remarks.push(remark.to_owned());
        }
    }

    /// Keeps a legal move, so that a later check can look at all of them.
    pub(super) fn note_move(&mut self, game: &Game, square: Square) {
        if self.notes.stand_ins_called.is_empty() {
            self.moves.insert(game.board().clone(), square);
        }
    }

    /// Whether the source has this text, with any spaces in it.
    pub(super) fn has_written(&self, code: &str) -> bool {
        self.source.text.replace(' ', "").contains(code)
    }

    /// The labs do not ask that a letter be handled, so a crash on one only gets a remark.
    pub(super) fn remark_on_a_letter(&mut self, case: &Case) -> Checked {
        if self.try_call(case)?.fault.is_some_and(|it| !matches!(it, Fault::AskedAgain)) {
            self.remark("It does not survive a letter in place of a number. That costs nothing.");
        }
        Ok(())
    }
}

pub(super) fn expect_no_fault(case: &Case, called: &Called) -> Checked {
    let Some(fault) = &called.fault else { return Ok(()) };
    let happened = match fault {
        _ if fault.is_exception(&["NotImplementedError"]) => {
            return Err(case.failed("It is not written yet: it raises NotImplementedError."));
        }
        _ if fault.is_exception(&["SystemExit"]) => Fault::CalledExit.to_string(),
        Fault::Exited(status) => format!("It ended the whole program ({status}). It must return."),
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
        .hint_if(reads_needlessly, "This function must not ask for anything. Use its parameters."))
}

fn expect_clean_return(case: &Case, called: Called) -> Result<Called, Failure> {
    expect_no_fault(case, &called)?;
    if called.closed_input {
        return Err(case.failed("It closed the keyboard's input, so the game can read no more."));
    }
    Ok(called)
}

/// Fails with the sentence "It returned …" unless `is_right`.
pub(super) fn expect_returned(case: &Case, called: &Called, is_right: bool) -> Checked {
    if is_right {
        return Ok(());
    }
    let has_printed = !last_lines(&called.printed).is_empty() && case.typed.is_empty();
    let mut failure = case.failed(format!("It returned {}.", called.shown));
    failure.has_returned = true;
    let hint = "Printing an answer is not returning it.";
    Err(failure.hint_if(called.returned.is_null() && has_printed, hint))
}

/// Python's own idea of true and false is used, so `1` and `None` are as good as any.
pub(super) fn expect_truth(
    student: &mut Student,
    case: Case,
    truth: bool,
) -> Result<Called, Failure> {
    let case = case.should(if truth { "return True" } else { "return False" });
    let called = student.call(&case)?;
    let words = "Any text that is not empty counts as true. Return True or False, not words.";
    expect_returned(&case, &called, called.is_true == truth)
        .map_err(|failure| failure.hint_if(called.type_name == "str" && !truth, words))?;
    Ok(called)
}
