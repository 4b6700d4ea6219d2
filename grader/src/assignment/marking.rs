//! Starts one student's file, with the adapter if it needs one, and has it marked.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use tokio_util::sync::CancellationToken;
use ttt_protocol::Recording;

use super::handout::Assignment;
use super::marker::mark_work;
use super::program::{RunningFile, Waiter};
use super::recorder::{self, FoundAi};
use super::scorecard::Scorecard;
use super::stand_ins;
use super::work::{Conditions, TIME_FOR_A_CALL, Work};
use crate::run::launch::Setup;
use crate::run::runner::{Loading, Runner};
use crate::run::timer::{Limit, wait_out};
use crate::run::{OutOfBudget, Purpose, SourceFile, Unrunnable};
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
    on_a_thread(marking, stop, |marking, waiter| {
        let marks = marking.mark_file(purpose, waiter);
        marks.or_else(|error| Scorecard::of_error(&marking.assignment, error))
    })
    .await
}

/// Records the AI that a marking of this file has found.
pub(crate) async fn record(
    marking: Marking,
    ai: FoundAi,
    purpose: Purpose,
    stop: impl Future,
) -> Result<Recording> {
    on_a_thread(marking, stop, move |marking, waiter| {
        let file = marking.read_file()?;
        let setup = waiter.wait_for(Setup::new(file.language, purpose))?;
        let runner = waiter.wait_for(Runner::start(&file, None, &setup, marking.loading()))?;
        let mut program = RunningFile { runner, waiter };
        let work = Work::load(&mut program, &marking.assignment, &file, marking.conditions())?;
        recorder::record(&mut program, &work, &ai)
    })
    .await
}

/// The checks are plain functions that wait for each call, so they get a thread of their own.
async fn on_a_thread<T: Send + 'static>(
    marking: Marking,
    stop: impl Future,
    job: impl FnOnce(&Marking, Waiter) -> Result<T> + Send + 'static,
) -> Result<T> {
    let budget = Limit::of(marking.budget.unwrap_or(Duration::MAX));
    let token = CancellationToken::new();
    let own_token = token.clone();
    let mut work = tokio::task::spawn_blocking(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        job(&marking, Waiter { runtime: &runtime, stop: &own_token })
    });
    let why = tokio::select! {
        done = &mut work => return done?,
        _ = stop => anyhow!("the marking was stopped, so there is no score; run it again"),
        () = wait_out(budget) => {
            let why = "its --budget ran out, so there is no score; give it a longer one";
            anyhow!(OutOfBudget(why.into()))
        }
    };
    token.cancel();
    // The thread kills the program as it ends.
    let _ = work.await;
    Err(why)
}

impl Marking {
    /// The budget counts from this call.
    fn conditions(&self) -> Conditions {
        let end_of_searching =
            self.budget.and_then(|budget| Instant::now().checked_add(budget / 4 * 3));
        Conditions { timeout: self.timeout, end_of_searching, ascii: self.ascii }
    }

    fn mark_file(&self, purpose: Purpose, waiter: Waiter) -> Result<Scorecard> {
        let conditions = self.conditions();
        let adapter = self.adapter.as_deref().map(SourceFile::read).transpose();
        // The adapter is the instructor's, so none of its faults may become a score.
        let adapter = adapter.map_err(|error| anyhow!("cannot use the adapter: {error}"))?;
        let file = self.read_file()?;
        let setup = waiter.wait_for(Setup::new(file.language, purpose))?;
        let mark_with = |adapter: Option<&SourceFile>| {
            let loading = self.loading();
            let runner = waiter.wait_for(Runner::start(&file, adapter, &setup, loading))?;
            let mut program = RunningFile { runner, waiter };
            let work = Work::load(&mut program, &self.assignment, &file, conditions)?;
            mark_work(&mut program, &work)
        };
        let functions = file.functions();
        let lacks = |name: &str| {
            let part = self.assignment.checked_parts().find(|part| part.has_name(name));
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
            let (shown, endings) = (file.name(), language.endings().join(" or ."));
            bail!(Unrunnable(format!(
                "{shown} is in {}, but {name} is in {language}; give a .{endings} file",
                file.language
            )));
        }
        if self.assignment.is_given(&file.name()) {
            let starter = &self.assignment.handout.starter.name;
            bail!(
                "{} is one of the course's own files; give the one that you wrote, such as {starter}",
                file.name()
            );
        }
        if file.text.trim().is_empty() {
            bail!(Unrunnable(format!("{} is empty; save your work, and try again", file.name())));
        }
        Ok(file)
    }

    fn loading(&self) -> Loading {
        let searches = self.assignment.parts.iter().any(|part| part.role.searches);
        let time_for_a_statement = if searches { Limit::of(self.timeout) } else { TIME_FOR_A_CALL };
        Loading::Forgiving { time_for_a_statement, hooks: stand_ins::all_hooks(&self.assignment) }
    }
}
