//! Runs an assignment's checks on one file, in such a way that one fault costs one part.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use super::marks::{CheckMark, Explanation, Marks, PartMarks};
use super::points::{Points, Score};
use super::student::{Notes, Student, TIME_FOR_A_CALL};
use super::{Assignment, Part, near_miss};
use crate::program::launch::Setup;
use crate::program::runner::{Loading, Runner};
use crate::program::source::Function;
use crate::program::timer::Limit;
use crate::program::{Language, Purpose, SourceFile, Unrunnable};

/// One file to mark.
pub(crate) struct Marking {
    pub assignment: &'static Assignment,
    pub points: Points,
    pub file: PathBuf,
    pub adapter: Option<PathBuf>,
    /// How long a search may think about one move, and about all of them.
    pub timeout: Duration,
    pub budget: Option<Duration>,
    pub ascii: bool,
}

/// Fails if it is stopped, or if the fault is not the student's. Then there is no score.
pub(crate) async fn mark(marking: Marking, purpose: Purpose, stop: impl Future) -> Result<Marks> {
    let token = CancellationToken::new();
    let own_token = token.clone();
    // The checks are plain functions that wait for each call, so they get a thread of their own.
    let mut work = tokio::task::spawn_blocking(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let marker = Marker { marking: &marking, runtime: &runtime, stop: &own_token };
        marker.mark(purpose).or_else(|error| {
            let Unrunnable(cause) = error.downcast()?;
            Ok(Marks::zero(marking.assignment, &marking.points, cause))
        })
    });
    tokio::select! {
        done = &mut work => return done?,
        _ = stop => token.cancel(),
    }
    // The thread kills the program as it ends.
    let _ = work.await;
    bail!("the marking was stopped, so there is no score; run it again")
}

struct Marker<'a> {
    marking: &'a Marking,
    runtime: &'a Runtime,
    stop: &'a CancellationToken,
}

/// What one run of a part's checks found.
#[derive(Clone)]
struct Tried {
    part: &'static Part,
    points: Score,
    /// It is `None` if the file has no function for the part.
    function: Option<Function>,
    failures: Vec<Option<Explanation>>,
    has_timed_out: bool,
    notes: Notes,
    /// Whether it passed more checks with ttt's functions than with the student's others.
    was_helped: bool,
}

impl Tried {
    fn passed(&self) -> usize {
        self.failures.iter().filter(|failure| failure.is_none()).count()
    }

    fn has_failed(&self) -> bool {
        self.passed() < self.part.checks.len()
    }
}

/// Where the points are equal, more passed checks are better.
fn merit(parts: &[Tried]) -> (Score, usize) {
    let score = parts.iter().map(|it| it.points.share(it.passed(), it.part.checks.len())).sum();
    (score, parts.iter().map(Tried::passed).sum())
}

fn other_failed_parts(own: &Tried, parts: &[Tried]) -> Vec<&'static str> {
    let others = parts.iter().filter(|it| it.has_failed() && it.part.name() != own.part.name());
    others.map(|it| it.part.name()).collect()
}

impl Marker<'_> {
    fn wait_for<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        self.runtime.block_on(self.stop.run_until_cancelled(work)).context("it was stopped")?
    }

    fn mark(&self, purpose: Purpose) -> Result<Marks> {
        let Marking { assignment, file, adapter, .. } = self.marking;
        let (name, language) = (assignment.name, assignment.language);
        let adapter = adapter.as_deref().map(SourceFile::read).transpose();
        // The adapter is the instructor's, so none of its faults may become a score.
        let adapter = adapter.map_err(|error| anyhow!("cannot use the adapter: {error}"))?;
        let file = SourceFile::read(file)?;
        if file.language != language {
            let (shown, endings) = (file.name(), language.endings());
            bail!(Unrunnable(format!(
                "{shown} is in {}, but {name} is in {language}; give a {endings} file",
                file.language
            )));
        }
        if file.text.trim().is_empty() {
            bail!(Unrunnable(format!("{} is empty; save your work, and try again", file.name())));
        }
        let setup = self.wait_for(Setup::new(language, purpose))?;
        let Some(adapter) = adapter else { return self.mark_through(&file, None, &setup) };
        let adapted = self.mark_through(&file, Some(&adapter), &setup);
        if adapted.as_ref().is_ok_and(Marks::are_full) {
            return adapted;
        }
        // A student who wrote the functions as ttt knows them needs no adapter.
        let plain = self.mark_through(&file, None, &setup)?;
        let mut marks = match adapted {
            Ok(adapted) => adapted,
            Err(_) if plain.are_full() => return Ok(plain),
            Err(error) => bail!("the file runs alone, but not with the adapter: {error}"),
        };
        for (part, plain) in marks.parts.iter_mut().zip(plain.parts) {
            if plain.passed() > part.passed() {
                *part = plain;
            }
        }
        Ok(marks)
    }

    fn mark_through(
        &self,
        file: &SourceFile,
        adapter: Option<&SourceFile>,
        setup: &Setup,
    ) -> Result<Marks> {
        let Marking { assignment, timeout, budget, .. } = *self.marking;
        // A file with a search in it may fill a table as it loads.
        let searches = assignment.ai.is_some() && assignment.language == Language::Python;
        let limit = if searches { Limit::of(timeout) } else { TIME_FOR_A_CALL };
        let loading = Loading::Forgiving { time_for_a_statement: limit };
        let mut runner = self.wait_for(Runner::start(file, adapter, setup, loading))?;
        let functions = self.wait_for(runner.list_functions())?.to_vec();
        let (skipped, lacks_a_module) = (runner.skipped(), runner.lacks_a_module());
        let mut student = Student {
            runner,
            runtime: self.runtime,
            stop: self.stop,
            source: file,
            function: Function::default(),
            shape: 0,
            timeout,
            budget: budget.unwrap_or(Duration::MAX),
            notes: Notes::default(),
            moves: HashMap::new(),
            has_timed_out: false,
            error: None,
        };
        let (parts, remark) =
            self.mark_in_the_best_shape(&mut student, self.find_parts(&functions))?;
        let mut marks = self.to_marks(&parts);
        marks.remarks.extend(remark);
        if !marks.are_full() {
            marks.remarks.extend(skipped);
            if lacks_a_module {
                let doubt = "The file imports a module that this machine lacks. If the course \
                             allows that module, install it and mark the file again.";
                marks.doubts.push(doubt.to_owned());
            }
        }
        Ok(marks)
    }

    /// A part that is not graded is still tried, because a graded one may call it. Nothing calls the AI.
    fn find_parts(&self, functions: &[Function]) -> Vec<Tried> {
        let Marking { assignment, points, .. } = self.marking;
        let mut parts = Vec::new();
        for (part, &points) in assignment.parts.iter().zip(&points.0) {
            if points == Score(0)
                && (assignment.stand_ins.is_empty() || assignment.ai == Some(part.name()))
            {
                continue;
            }
            let fits = |function: &&Function| {
                part.names.contains(&&*function.name)
                    && function.takes(part.parameters, assignment.language)
            };
            let function = functions.iter().find(fits).cloned();
            parts.push(Tried {
                part,
                points,
                function,
                failures: Vec::new(),
                has_timed_out: false,
                notes: Notes::default(),
                was_helped: false,
            });
        }
        parts
    }

    /// One shape holds for the whole file: the one under which it scores most. Also returns its remark.
    fn mark_in_the_best_shape(
        &self,
        student: &mut Student,
        mut best: Vec<Tried>,
    ) -> Result<(Vec<Tried>, Option<String>)> {
        self.mark_parts(student, &mut best, |_| true)?;
        let takes_a_board = |it: &Tried| it.part.parameters.contains(&"board") && !it.has_timed_out;
        let mut best_remark = None;
        for (shape, remark) in (self.marking.assignment.shapes)().into_iter().enumerate().skip(1) {
            student.shape = shape;
            // A shape can be better only if it mends something, and that is quick to find out.
            let mut parts = best.clone();
            self.mark_parts(student, &mut parts, |it| takes_a_board(it) && it.has_failed())?;
            if parts.iter().zip(&best).any(|(new, old)| new.passed() > old.passed()) {
                self.mark_parts(student, &mut parts, takes_a_board)?;
                if merit(&parts) > merit(&best) {
                    best = parts;
                    best_remark = remark;
                }
            }
        }
        Ok((best, best_remark))
    }

    /// A part that fails is tried again, with ttt's right versions of the others that failed.
    fn mark_parts(
        &self,
        student: &mut Student,
        parts: &mut [Tried],
        is_wanted: impl Fn(&Tried) -> bool,
    ) -> Result<()> {
        let stand_ins = self.marking.assignment.stand_ins;
        let wanted: Vec<usize> = (0..parts.len()).filter(|&at| is_wanted(&parts[at])).collect();
        student.runner.use_stand_ins(Vec::new(), "");
        for &at in &wanted {
            parts[at] = self.mark_part(student, &parts[at])?;
        }
        for at in wanted {
            let mut names = other_failed_parts(&parts[at], parts);
            names.retain(|name| stand_ins.contains(&format!("def {name}(")));
            if names.is_empty() || !parts[at].has_failed() || parts[at].function.is_none() {
                continue;
            }
            student.runner.use_stand_ins(names, stand_ins);
            student.has_timed_out = false;
            let mut again = self.mark_part(student, &parts[at])?;
            again.was_helped = again.passed() > parts[at].passed();
            // With the others out of the way, what still fails is this part's own fault.
            if again.passed() >= parts[at].passed() {
                parts[at] = again;
            }
        }
        Ok(())
    }

    fn mark_part(&self, student: &mut Student, before: &Tried) -> Result<Tried> {
        let Marking { assignment, ascii, .. } = *self.marking;
        let part = before.part;
        let mut tried = Tried { failures: Vec::new(), was_helped: false, ..before.clone() };
        let Some(function) = &before.function else {
            let text = near_miss::explain_missing(part, assignment, student.source);
            let diagnosis = Some("It is missing, or has another heading.".to_owned());
            let explanation = Explanation { cause: text.clone(), text, diagnosis };
            tried.failures = vec![Some(explanation); part.checks.len()];
            return Ok(tried);
        };
        student.function = function.clone();
        student.notes = Notes::default();
        for check in part.checks {
            student.notes.spent = Duration::ZERO;
            if assignment.language == Language::Java {
                student.runner.reload();
            }
            let failure = (check.run)(student).err();
            if let Some(error) = student.error.take() {
                return Err(error);
            }
            tried.has_timed_out |= failure.as_ref().is_some_and(|it| it.is_time_out);
            tried.failures.push(failure.map(|mut failure| {
                failure.hint = near_miss::explain_swapped(part, function).unwrap_or(failure.hint);
                let text = failure.describe(&function.name, assignment.language, ascii);
                // Two wrong answers can look alike and still have different causes.
                let cause = match (failure.hint.is_empty(), failure.has_returned) {
                    (false, _) => &failure.hint,
                    (true, false) => &failure.happened,
                    (true, true) => &text,
                };
                let diagnosis = failure.hint.lines().last().map(str::to_owned);
                Explanation { cause: cause.clone(), text, diagnosis }
            }));
        }
        tried.notes = std::mem::take(&mut student.notes);
        Ok(tried)
    }

    fn to_marks(&self, parts: &[Tried]) -> Marks {
        let mut marks = Marks::default();
        for tried in parts.iter().filter(|it| it.points != Score(0)) {
            let name = tried.part.name();
            let mut remarks = tried.notes.remarks.clone();
            if tried.was_helped && !tried.notes.stand_ins_called.is_empty() {
                remarks.push(name_the_faulty(tried, parts));
            }
            if tried.notes.is_cut_short {
                marks.doubts.push(format!(
                    "{name} is slow, which is no fault. It was asked in fewer positions."
                ));
            }
            let checks = tried.part.checks.iter().zip(tried.failures.clone());
            let checks =
                checks.map(|(check, failure)| CheckMark { sentence: check.sentence(), failure });
            marks.parts.push(PartMarks {
                name: name.into(),
                points: tried.points,
                checks: checks.collect(),
                remarks,
            });
        }
        marks
    }
}

/// A function that it called may itself have failed only because of a third.
fn name_the_faulty(helped: &Tried, parts: &[Tried]) -> String {
    let mut names = other_failed_parts(helped, parts);
    let was_called = |name: &&str| helped.notes.stand_ins_called.contains(*name);
    if names.iter().any(was_called) {
        names.retain(was_called);
    }
    format!(
        "It goes wrong because of your {}. That costs nothing here: it was marked with a right version.",
        names.join(" and ")
    )
}
