//! Marks one file, in such a way that one fault costs one part.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use tokio_util::sync::CancellationToken;

use super::board::{O, TIED};
use super::call::Call;
use super::case::{Case, Failure};
use super::handout::{Assignment, ObjectCalls, Part};
use super::object::{Builder, can_call};
use super::role::Effect;
use super::score::Score;
use super::scorecard::Scorecard;
use super::student::{Notes, Student, TIME_FOR_A_CALL, Waiter, cannot_build, lacks_a_module};
use super::trial::Trial;
use super::{own_board, roles, stand_ins};
use crate::run::call::Input;
use crate::run::launch::Setup;
use crate::run::runner::{Loading, Runner};
use crate::run::source::Function;
use crate::run::stand_in::StandIns;
use crate::run::timer::{Limit, wait_out};
use crate::run::{Purpose, SourceFile, Unrunnable};
use crate::submission::adapter::{self, AdapterUse};

/// One file to mark.
pub(crate) struct Marking {
    pub assignment: Assignment,
    pub file: PathBuf,
    pub adapter: Option<PathBuf>,
    /// How long a search may think about one move.
    pub timeout: Duration,
    /// How long the whole marking may take.
    pub budget: Option<Duration>,
    pub ascii: bool,
}

/// Fails if it is stopped, or if the fault is not the student's. Then there is no score.
pub(crate) async fn mark(
    marking: Marking,
    purpose: Purpose,
    stop: impl Future,
) -> Result<Scorecard> {
    let budget = Limit::of(marking.budget.unwrap_or(Duration::MAX));
    let token = CancellationToken::new();
    let own_token = token.clone();
    // The checks are plain functions that wait for each call, so they get a thread of their own.
    let mut work = tokio::task::spawn_blocking(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        marking.mark_file(purpose, Waiter { runtime: &runtime, stop: &own_token }).or_else(
            |error| {
                let Unrunnable(cause) = error.downcast()?;
                Ok(Scorecard::zero(&marking.assignment, cause))
            },
        )
    });
    let why = tokio::select! {
        done = &mut work => return done?,
        _ = stop => "the marking was stopped, so there is no score; run it again",
        () = wait_out(budget) => "its --budget ran out, so there is no score; give it a longer one",
    };
    token.cancel();
    // The thread kills the program as it ends.
    let _ = work.await;
    bail!(why)
}

impl Marking {
    fn mark_file(&self, purpose: Purpose, waiter: Waiter) -> Result<Scorecard> {
        let end_of_searching =
            self.budget.and_then(|budget| Instant::now().checked_add(budget / 4 * 3));
        let adapter = self.adapter.as_deref().map(SourceFile::read).transpose();
        // The adapter is the instructor's, so none of its faults may become a score.
        let adapter = adapter.map_err(|error| anyhow!("cannot use the adapter: {error}"))?;
        let file = self.read_file()?;
        let setup = waiter.wait_for(Setup::new(file.language, purpose))?;
        let mark_with = |adapter: Option<&SourceFile>| {
            let loading = self.loading();
            let runner = waiter.wait_for(Runner::start(&file, adapter, &setup, loading))?;
            self.mark_program(Student {
                runner,
                waiter,
                source: &file,
                assignment: &self.assignment,
                builder: None,
                shape: self.assignment.shapes[0].clone(),
                part: &self.assignment.parts[0],
                function: Function::default(),
                notes: Notes::default(),
                timeout: self.timeout,
                end_of_searching,
                has_timed_out: false,
                error: None,
            })
        };
        let functions = file.functions();
        let lacks = |name: &str| {
            let part = self.assignment.graded_parts().find(|part| part.has_name(name));
            part.is_some_and(|part| !functions.iter().any(|function| part.has_name(&function.name)))
        };
        match adapter::decide(adapter.as_ref(), lacks) {
            AdapterUse::Never => mark_with(None),
            AdapterUse::Always(adapter) => mark_with(Some(adapter)).or_else(|error| {
                if !error.is::<Unrunnable>() {
                    return Err(error);
                }
                // If the file does not compile alone either, that is the student's fault.
                mark_with(None)?;
                bail!("the file runs alone, but not with the adapter: {error}")
            }),
            AdapterUse::IfItHelps(adapter) => {
                let alone = mark_with(None)?;
                if alone.is_full() {
                    return Ok(alone);
                }
                match mark_with(Some(adapter)) {
                    Ok(adapted) if adapted.score() > alone.score() => Ok(adapted),
                    _ => Ok(alone),
                }
            }
        }
    }

    fn read_file(&self) -> Result<SourceFile> {
        let Assignment { name, language, .. } = &self.assignment;
        let file = SourceFile::read(&self.file)?;
        if file.language != *language {
            let (shown, endings) = (file.name(), language.endings());
            bail!(Unrunnable(format!(
                "{shown} is in {}, but {name} is in {language}; give a {endings} file",
                file.language
            )));
        }
        if file.text.trim().is_empty() {
            bail!(Unrunnable(format!("{} is empty; save your work, and try again", file.name())));
        }
        Ok(file)
    }

    fn loading(&self) -> Loading {
        // A file with a search in it may fill a table as it loads.
        let searches = self.assignment.parts.iter().any(|part| part.role == "best-move");
        let time_for_a_statement = if searches { Limit::of(self.timeout) } else { TIME_FOR_A_CALL };
        Loading::Forgiving { time_for_a_statement, hooks: stand_ins::hooks(&self.assignment) }
    }

    fn mark_program<'a>(&'a self, mut student: Student<'a>) -> Result<Scorecard> {
        let assignment = &self.assignment;
        let functions = student.waiter.wait_for(student.runner.list_functions())?.to_vec();
        let skipped = student.runner.skipped();
        let missing_module = student.runner.missing_module();
        if let Some(calls) = &assignment.object {
            student.builder = Some(find_builder(&mut student, calls, &functions)?);
        }
        let mut trials: Vec<Trial> =
            assignment.parts.iter().map(|part| Trial::new(part, &functions, &student)).collect();
        let shapes = own_board::shapes_to_try(&mut student, &trials)?;
        // A part that is not graded is still tried if a graded one may call it.
        trials.retain(|trial| trial.part.is_graded() || stand_ins::has_one(trial.part));

        student.shape = shapes[0].clone();
        self.mark_parts(&mut student, &mut trials, |_| true)?;
        let mut best_shape = &shapes[0];
        for shape in &shapes[1..] {
            student.shape = shape.clone();
            if let Some(better) = self.mark_in_another_shape(&mut student, &trials)? {
                trials = better;
                best_shape = shape;
            }
        }

        let mut scorecard = scorecard_of(&trials);
        let usual_shape = &assignment.shapes[0];
        scorecard.remarks.extend(own_board::remark_on(
            best_shape,
            usual_shape,
            assignment.language,
        ));
        if !scorecard.is_full() {
            if let Some(fault) = missing_module {
                return Err(lacks_a_module(&fault));
            }
            let fails_to_ask =
                |trial: &Trial| trial.has_failed() && trial.part.role.starts_with("ask-");
            if student.source.text.contains("System.console()") && trials.iter().any(fails_to_ask) {
                bail!(
                    "the file reads through System.console(), which ttt cannot type into, so there is \
                     no score; read from System.in, or mark it by hand"
                );
            }
            scorecard.remarks.extend(skipped);
        }
        Ok(scorecard)
    }

    /// One shape holds for the whole file. This gives the trials in the student's present shape,
    /// if they are better.
    fn mark_in_another_shape<'a>(
        &self,
        student: &mut Student<'a>,
        best: &[Trial<'a>],
    ) -> Result<Option<Vec<Trial<'a>>>> {
        let has_a_board = |trial: &Trial| {
            let returns_one = roles::of(trial.part).effect == Effect::ReturnsABoard;
            (trial.part.call.has_board() || returns_one) && !trial.has_timed_out()
        };
        // A shape can be better only if it mends something, and that is quick to find out.
        let mut trials = best.to_vec();
        self.mark_parts(student, &mut trials, |trial| has_a_board(trial) && trial.has_failed())?;
        if trials.iter().zip(best).all(|(new, old)| new.result.earned() <= old.result.earned()) {
            return Ok(None);
        }
        self.mark_parts(student, &mut trials, |trial| has_a_board(trial) || trial.has_timed_out())?;
        Ok((merit(&trials) > merit(best)).then_some(trials))
    }

    /// A part that fails is tried again, with stand-ins for the others that failed.
    fn mark_parts<'a>(
        &self,
        student: &mut Student<'a>,
        trials: &mut [Trial<'a>],
        is_wanted: impl Fn(&Trial) -> bool,
    ) -> Result<()> {
        let wanted: Vec<usize> = (0..trials.len()).filter(|&at| is_wanted(&trials[at])).collect();
        student.runner.use_stand_ins(StandIns::default());
        let mut may_call_an_endless_loop = false;
        for &at in &wanted {
            // Such a part need not wait long now, because it will be tried again.
            student.has_timed_out = may_call_an_endless_loop;
            trials[at] = trials[at].run(student, self.ascii)?;
            may_call_an_endless_loop |=
                trials[at].has_timed_out() && stand_ins::has_one(trials[at].part);
        }
        let mut helped = Vec::new();
        for at in wanted {
            let Some(first_failure) = trials[at].failures.first().cloned() else { continue };
            let earned_alone = trials[at].result.earned();
            let others = other_faulty_parts(trials, at);
            let in_own_numbering = with_their_own_numbering(&others, trials);
            for parts in [others, in_own_numbering] {
                if !parts.is_empty() && trials[at].has_failed() {
                    self.try_with_stand_ins(student, &mut trials[at], parts)?;
                }
            }
            if trials[at].result.earned() > earned_alone {
                helped.push((at, first_failure));
            }
        }
        for (at, failure) in helped {
            let names = faults_that_mattered(
                student,
                &trials[at],
                &failure,
                other_faulty_parts(trials, at),
            );
            trials[at].result.remarks.push(format!(
                "It goes wrong because of your {names}. That costs nothing here: it was marked with a right version."
            ));
        }
        student.error.take().map_or(Ok(()), Err)
    }

    fn try_with_stand_ins<'a>(
        &self,
        student: &mut Student<'a>,
        trial: &mut Trial<'a>,
        parts: Vec<Part>,
    ) -> Result<()> {
        use_stand_ins(student, parts);
        student.has_timed_out = false;
        let again = trial.run(student, self.ascii)?;
        if again.result.earned() > trial.result.earned() && again.notes.is_cut_short {
            bail!(
                "{} failed, and there was too little time to tell why, so there is no score; give \
                 it a longer --budget",
                trial.part.name()
            );
        }
        // With the others out of the way, what still fails is this part's own fault.
        if again.result.earned() >= trial.result.earned() {
            *trial = again;
        }
        Ok(())
    }
}

/// Finds the student's `new`, `place` and `get`, and tries them on one whole game.
fn find_builder<'a>(
    student: &mut Student<'a>,
    calls: &'a ObjectCalls,
    functions: &[Function],
) -> Result<Builder<'a>> {
    let assignment = student.assignment;
    let find = |call: &Call| {
        let arguments = Case::default().with_mark(O).arguments(call, &assignment.shapes[0]);
        let fits = |function: &&Function| {
            function.name == call.name && can_call(function, call, &arguments, assignment.language)
        };
        let is_of_another_class =
            |function: &&Function| function.method_of != Some(calls.new.name.clone());
        let found = functions.iter().filter(fits).min_by_key(is_of_another_class).cloned();
        found.ok_or_else(|| {
            cannot_build(&format!("The file has no {}.", assignment.heading_of(call)))
        })
    };
    let mut builder =
        Builder { calls, new: find(&calls.new)?, place: find(&calls.place)?, get: None };
    let needs_get = assignment.graded_parts().any(roles::looks_at_the_board);
    match calls.get.as_ref().map(find) {
        Some(Err(missing)) if needs_get => return Err(missing),
        Some(Ok(get)) => builder.get = Some(get),
        _ => {}
    }
    loop {
        let recipe = builder.recipe(TIED, &student.shape);
        let input = Input {
            arguments: recipe.steps[0].1.clone(),
            recipe: Some(recipe),
            ..Input::default()
        };
        let calling = student.runner.call(&builder.new, &input, TIME_FOR_A_CALL);
        let Some(fault) = student.waiter.wait_for(calling)?.fault else { return Ok(builder) };
        // A `get` that no part needs may be left unwritten.
        if needs_get || builder.get.take().is_none() {
            let steps = builder.describe(TIED, &student.shape, assignment.language);
            return Err(cannot_build(&format!("ttt called: {steps}\n{fault}")));
        }
    }
}

/// Where the points are equal, more passed checks are better.
fn merit(trials: &[Trial]) -> (Score, usize) {
    let score = trials.iter().map(|trial| trial.result.score()).sum();
    (score, trials.iter().map(|trial| trial.result.passed()).sum())
}

fn other_faulty_parts(trials: &[Trial], own: usize) -> Vec<Part> {
    let mut parts = Vec::new();
    for (at, trial) in trials.iter().enumerate() {
        if at != own && trial.has_failed() && stand_ins::has_one(trial.part) {
            parts.push(trial.part.clone());
        }
    }
    parts
}

/// A caller may count in the same wrong way as the function that it calls. This is empty if all
/// these functions count as the course does.
fn with_their_own_numbering(parts: &[Part], trials: &[Trial]) -> Vec<Part> {
    let mut renumbered = parts.to_vec();
    let mut has_changed = false;
    for part in &mut renumbered {
        if let Some(trial) = trials.iter().find(|trial| trial.part.name() == part.name()) {
            has_changed |= part.numbering != trial.notes.numbering;
            part.numbering = trial.notes.numbering;
        }
    }
    if has_changed { renumbered } else { Vec::new() }
}

fn use_stand_ins(student: &mut Student, parts: Vec<Part>) {
    let stand_ins = stand_ins::for_parts(parts, student.shape.clone(), student.language());
    student.runner.use_stand_ins(stand_ins);
}

/// Repeats a case that went wrong, with each suspect left as the student wrote it. A suspect's
/// fault mattered if that changes what happens.
fn faults_that_mattered<'a>(
    student: &mut Student<'a>,
    helped: &Trial<'a>,
    failure: &Failure,
    suspects: Vec<Part>,
) -> String {
    if let [only] = &suspects[..] {
        return only.name().to_owned();
    }
    student.part = helped.part;
    student.function = helped.function.clone().unwrap_or_default();
    let mut outcome_with = |parts: Vec<Part>| {
        use_stand_ins(student, parts);
        let called = student.try_call(&failure.case).unwrap_or_default();
        let outcome =
            (called.fault.is_some(), called.returned, called.arguments_after, called.lines_read);
        (outcome, called.stand_ins_called)
    };
    let (right, were_called) = outcome_with(suspects.clone());
    let mut names = Vec::new();
    for suspect in &suspects {
        let mut others = suspects.clone();
        others.retain(|part| part.name() != suspect.name());
        if were_called.iter().any(|name| suspect.has_name(name)) && outcome_with(others).0 != right
        {
            names.push(suspect.name());
        }
    }
    if names.is_empty() { "other functions".to_owned() } else { names.join(" and ") }
}

fn scorecard_of(trials: &[Trial]) -> Scorecard {
    let mut scorecard = Scorecard::default();
    for trial in trials.iter().filter(|trial| trial.part.is_graded()) {
        if trial.notes.is_cut_short {
            let name = trial.part.name();
            let doubt =
                format!("{name} is slow, which is no fault. It was asked in fewer positions.");
            scorecard.doubts.push(doubt);
        }
        scorecard.parts.push(trial.result.clone());
    }
    scorecard
}
