//! The cases in which a file loses points, and ttt cannot tell whose fault that is. There is then no score.

use anyhow::{Result, bail};

use super::board::TIED;
use super::handout::Assignment;
use super::program::Program;
use super::student::Student;
use super::trial::Trial;
use super::work::{Work, failed_import};

/// One call of each function shows most such uses, long before the checks would.
pub(super) fn look_for_a_use_of_a_failed_import(
    program: &mut dyn Program,
    work: &Work,
    trials: &[Trial],
) -> Result<()> {
    if work.loaded.failed_import.is_none() {
        return Ok(());
    }
    for trial in trials.iter().filter(|trial| trial.part.is_checked) {
        if let Some(function) = &trial.function {
            let mut student =
                Student::new(program, work, &work.assignment.shapes[0], trial.part, function);
            student.try_call(&student.on(TIED))?;
        }
    }
    Ok(())
}

pub(super) fn check_that_the_faults_are_its_own(work: &Work, trials: &[Trial]) -> Result<()> {
    for trace in &work.loaded.failed_neighbours {
        check_that_no_given_file_is_named(work.assignment, trace)?;
    }
    if let Some(cause) = &work.loaded.failed_import {
        return Err(failed_import(cause));
    }
    if work.loaded.is_unpatched {
        bail!(
            "the file does not compile with the lines that ttt adds to skip its pauses and to tell its \
             faults apart, so there is no score; mark it by hand"
        );
    }
    let mut failed: Vec<&Trial> = trials.iter().collect();
    failed.retain(|trial| {
        trial.part.is_checked && !trial.failures.is_empty() && !work.is_untouched(trial.part)
    });
    if let Some(input) = work.assignment.language.unreachable_input(work.source)
        && failed.iter().any(|trial| trial.part.role.reads_the_keyboard)
    {
        bail!(
            "the file reads through {input}, which ttt cannot type into, so there is no score; read \
             from the standard input, or mark it by hand"
        );
    }
    if let Some(builder) = &work.builder
        && builder.get.is_none()
        && !trials.iter().any(shows_that_the_board_is_filled)
        && let Some(trial) = failed.iter().find(|trial| trial.part.call.has_board())
    {
        bail!(
            "no part shows that {place} puts its mark on the board, so ttt cannot tell whether it or \
             the other functions are wrong, and there is no score; mend {place} first, and then {}\n{}",
            trial.part.name(),
            trial.result.faults()[0].explanation.text,
            place = builder.place.name,
        );
    }
    Ok(())
}

/// Without a `get`, only a part that mostly works can show that `place` does.
fn shows_that_the_board_is_filled(trial: &Trial) -> bool {
    trial.part.role.reads_the_squares && 2 * trial.result.earned() > trial.result.weight()
}

/// An error in a file that the course supplies may be the instructor's fault.
pub(super) fn check_that_no_given_file_is_named(
    assignment: &Assignment,
    error: &str,
) -> Result<()> {
    for given in &assignment.handout.given {
        if error.split(['/', '\\', '"', ':']).any(|word| word == given.name) {
            bail!(
                "{} is the course's own file, and has an error, so there is no score; mend it, or what \
                 it needs from the student's file\n{error}",
                given.name
            );
        }
    }
    Ok(())
}
