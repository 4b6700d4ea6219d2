//! Marks the parts of a loaded file, in such a way that one fault costs one part.

use anyhow::{Result, bail};

use super::case::Failure;
use super::doubts;
use super::form::BoardShape;
use super::own_board;
use super::program::Program;
use super::recorder::FoundAi;
use super::role::Effect;
use super::score::Score;
use super::scorecard::Scorecard;
use super::stand_ins::{self, StandIn};
use super::student::Student;
use super::trial::{Patience, Trial};
use super::work::Work;
use crate::run::OutOfBudget;

pub(super) fn mark_work(program: &mut dyn Program, work: &Work) -> Result<Scorecard> {
    let assignment = work.assignment;
    let mut trials: Vec<Trial> =
        assignment.parts.iter().map(|part| Trial::new(part, work)).collect();
    doubts::look_for_a_use_of_a_failed_import(program, work, &trials)?;
    let shapes = own_board::shapes_to_try(program, work, &trials)?;
    // A part that is left out is still tried if another may call it.
    trials.retain(|trial| trial.part.is_checked || stand_ins::has_one(trial.part));

    let mut best_shape = &shapes[0];
    Marker { program, work, shape: best_shape }.mark_parts(&mut trials, |_| true)?;
    for shape in &shapes[1..] {
        let mut marker = Marker { program, work, shape };
        if let Some(better) = marker.mark_if_better(&trials)? {
            trials = better;
            best_shape = shape;
        }
    }

    let mut scorecard = scorecard_of(&trials, work);
    scorecard.ai = FoundAi::among(&trials, best_shape, work);
    scorecard.remarks.extend(own_board::remark_on(best_shape, assignment));
    if !scorecard.is_full() {
        doubts::check_that_the_faults_are_its_own(work, &trials)?;
        scorecard.remarks.extend(work.loaded.skipped.clone());
    }
    if let Some(cause) = &work.loaded.failed_import {
        scorecard.remarks.push(format!("An import fails here, but no part needs it ({cause})."));
    }
    Ok(scorecard)
}

/// Marks parts on one shape of board. One shape holds for the whole file.
struct Marker<'a> {
    program: &'a mut dyn Program,
    work: &'a Work<'a>,
    shape: &'a BoardShape,
}

impl Marker<'_> {
    /// The trials in this shape, if they are better than the best so far.
    fn mark_if_better<'p>(&mut self, best: &[Trial<'p>]) -> Result<Option<Vec<Trial<'p>>>> {
        let has_a_board = |trial: &Trial| {
            let returns_one = trial.part.role.effect == Effect::ReturnsABoard;
            (trial.part.call.has_board() || returns_one) && !trial.has_timed_out()
        };
        // A shape can be better only if it mends something, and that is quick to find out.
        let mut trials = best.to_vec();
        self.mark_parts(&mut trials, |trial| has_a_board(trial) && trial.has_failed())?;
        if trials.iter().zip(best).all(|(new, old)| new.result.earned() <= old.result.earned()) {
            return Ok(None);
        }
        self.mark_parts(&mut trials, |trial| has_a_board(trial) || trial.has_timed_out())?;
        Ok((merit(&trials) > merit(best)).then_some(trials))
    }

    /// A part that fails is tried again, with stand-ins for the others that failed.
    fn mark_parts(
        &mut self,
        trials: &mut [Trial],
        is_wanted: impl Fn(&Trial) -> bool,
    ) -> Result<()> {
        let wanted: Vec<usize> = (0..trials.len()).filter(|&at| is_wanted(&trials[at])).collect();
        self.use_stand_ins(Vec::new());
        let mut patience = Patience::Full;
        for &at in &wanted {
            trials[at] = trials[at].run(self.program, self.work, self.shape, patience)?;
            if trials[at].has_timed_out() && stand_ins::has_one(trials[at].part) {
                // The later parts may call its endless loop, and will be tried again without it.
                patience = Patience::Little;
            }
        }
        let mut helped = Vec::new();
        for at in wanted {
            let Some(first_failure) = trials[at].failures.first().cloned() else { continue };
            let earned_alone = trials[at].result.earned();
            let others = stand_ins_for_others(trials, at);
            let in_own_numbering = with_their_own_numbering(&others, trials);
            for stand_ins in [others, in_own_numbering] {
                if !stand_ins.is_empty() && trials[at].has_failed() {
                    self.try_with_stand_ins(&mut trials[at], stand_ins)?;
                }
            }
            if trials[at].result.earned() > earned_alone {
                helped.push((at, first_failure));
            }
        }
        for (at, failure) in helped {
            let names =
                self.faults_that_mattered(&trials[at], &failure, stand_ins_for_others(trials, at))?;
            let remark = if trials[at].has_failed() {
                format!(
                    "It also goes wrong because of your {names}. It was marked with a right version, so it lost points only for its own faults."
                )
            } else {
                format!(
                    "It goes wrong because of your {names}. That costs nothing here: it was marked with a right version."
                )
            };
            trials[at].result.remarks.push(remark);
        }
        Ok(())
    }

    fn use_stand_ins(&mut self, stand_ins: Vec<StandIn>) {
        self.program.use_stand_ins(stand_ins::answering(
            stand_ins,
            self.shape,
            self.work.assignment,
        ));
    }

    fn try_with_stand_ins(&mut self, trial: &mut Trial, stand_ins: Vec<StandIn>) -> Result<()> {
        self.use_stand_ins(stand_ins);
        let again = trial.run(self.program, self.work, self.shape, Patience::Full)?;
        if again.result.earned() > trial.result.earned() && again.notes.is_cut_short {
            bail!(OutOfBudget(format!(
                "{} failed, and there was too little time to tell why, so there is no score; give \
                 it a longer --budget",
                trial.part.name()
            )));
        }
        // With the others out of the way, what still fails is this part's own fault.
        if again.result.earned() >= trial.result.earned() {
            *trial = again;
        }
        Ok(())
    }

    /// Repeats a case that went wrong, with each suspect left as the student wrote it. A suspect's
    /// fault mattered if that changes what happens.
    fn faults_that_mattered(
        &mut self,
        helped: &Trial,
        failure: &Failure,
        suspects: Vec<StandIn>,
    ) -> Result<String> {
        if let [only] = &suspects[..] {
            return Ok(only.part.name().to_owned());
        }
        let function = helped.function.clone().unwrap_or_default();
        let mut outcome_with = |stand_ins: Vec<StandIn>| {
            self.use_stand_ins(stand_ins);
            let mut student =
                Student::new(self.program, self.work, self.shape, helped.part, &function);
            let called = student.try_call(&failure.case)?;
            let outcome = (
                called.fault.is_some(),
                called.returned,
                called.arguments_after,
                called.lines_read,
            );
            anyhow::Ok((outcome, called.stand_ins_called))
        };
        let (right, were_called) = outcome_with(suspects.clone())?;
        let mut names = Vec::new();
        for StandIn { part, .. } in &suspects {
            let mut others = suspects.clone();
            others.retain(|other| other.part.name() != part.name());
            if were_called.iter().any(|name| part.has_name(name))
                && outcome_with(others)?.0 != right
            {
                names.push(part.name());
            }
        }
        Ok(if names.is_empty() { "other functions".to_owned() } else { names.join(" and ") })
    }
}

/// How much of the file works. The shape is a fact about the file, so every part counts alike,
/// whatever its points. After that, more passed checks are better.
fn merit(trials: &[Trial]) -> (Score, usize) {
    let shares = trials.iter().map(|trial| trial.result.share_of(Score::HUNDRED)).sum();
    (shares, trials.iter().map(|trial| trial.result.passed()).sum())
}

fn stand_ins_for_others(trials: &[Trial], own: usize) -> Vec<StandIn> {
    let mut stand_ins = Vec::new();
    for (at, trial) in trials.iter().enumerate() {
        if at != own && trial.has_failed() && stand_ins::has_one(trial.part) {
            let has_no_range_test = trial.notes.has_no_range_test;
            stand_ins.push(StandIn { part: trial.part.clone(), has_no_range_test });
        }
    }
    stand_ins
}

/// A caller may count in the same wrong way as the function that it calls. This is empty if all
/// these functions count as the course does.
fn with_their_own_numbering(stand_ins: &[StandIn], trials: &[Trial]) -> Vec<StandIn> {
    let mut renumbered = stand_ins.to_vec();
    let mut has_changed = false;
    for StandIn { part, .. } in &mut renumbered {
        if let Some(trial) = trials.iter().find(|trial| trial.part.name() == part.name()) {
            has_changed |= part.numbering != trial.notes.numbering;
            part.numbering = trial.notes.numbering;
        }
    }
    if has_changed { renumbered } else { Vec::new() }
}

fn scorecard_of(trials: &[Trial], work: &Work) -> Scorecard {
    let mut scorecard = Scorecard::default();
    for trial in trials.iter().filter(|trial| trial.part.is_checked) {
        if trial.notes.is_cut_short {
            let name = trial.part.name();
            let doubt =
                format!("{name} is slow, which is no fault. It was asked in fewer positions.");
            scorecard.doubts.push(doubt);
        }
        let mut result = trial.result.clone();
        result.is_untouched = work.is_untouched(trial.part);
        scorecard.parts.push(result);
    }
    scorecard
}
