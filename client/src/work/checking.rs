//! Checks the file at each save, on a thread of its own, so that a game is never kept waiting.

use std::io;
use std::path::PathBuf;
use std::pin::pin;
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio_util::sync::CancellationToken;
use ttt_grader::ai::DEFAULT_TIMEOUT;
use ttt_grader::assignment::{Assignment, Feedback, FoundAi};
use ttt_grader::worker::SingleCheck;
use ttt_protocol::{Recording, parse_duration};

use super::saves::Saves;
use crate::text::output::quoted;

const TIME_TO_RECORD: Duration = Duration::from_secs(120);

pub(crate) enum Step {
    /// The file is still the starter, so nothing has been run.
    NotBegun(Box<Feedback>),
    Began,
    Checked(Box<Feedback>),
    Recorded(Recording),
    /// Why the AI could not be recorded.
    NoAi(String),
}

/// Dropping it ends the check that is running.
pub(super) struct Checker {
    steps: UnboundedReceiver<Step>,
    stop: CancellationToken,
    thread: Option<JoinHandle<()>>,
}

impl Checker {
    pub(super) fn start(assignment: Assignment, file: PathBuf, ascii: bool) -> io::Result<Checker> {
        let (sender, steps) = unbounded_channel();
        let stop = CancellationToken::new();
        let checks = Checks { assignment, file, ascii, steps: sender, stop: stop.clone() };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let thread = std::thread::spawn(move || runtime.block_on(checks.run()));
        Ok(Checker { steps, stop, thread: Some(thread) })
    }

    /// Safe to cancel.
    pub(super) async fn next_step(&mut self) -> Step {
        self.steps.recv().await.expect("the checks go on until they are stopped")
    }
}

impl Drop for Checker {
    fn drop(&mut self) {
        self.stop.cancel();
        // The check deletes its temporary files as it ends.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Checks {
    assignment: Assignment,
    file: PathBuf,
    ascii: bool,
    steps: UnboundedSender<Step>,
    stop: CancellationToken,
}

impl Checks {
    async fn run(self) {
        let mut saves = Saves::of(self.file.clone());
        let mut next = Some(saves.next().await);
        if let Some(Some(bytes)) = &next
            && self.assignment.is_starter(bytes)
        {
            self.send(Step::NotBegun(Box::new(self.describe_starter().await)));
            next = self.stop.run_until_cancelled(saves.next()).await;
        }
        while let Some(bytes) = next {
            let stop = self.stop.child_token();
            let mut check = pin!(self.check(bytes, &stop));
            let mut newer = pin!(self.stop.run_until_cancelled(saves.next()));
            next = tokio::select! {
                () = &mut check => newer.await,
                newer = &mut newer => {
                    stop.cancel();
                    check.await;
                    newer
                }
            };
        }
    }

    async fn check(&self, bytes: Option<Vec<u8>>, stop: &CancellationToken) {
        self.send(Step::Began);
        let (feedback, ai) = self.mark(bytes, stop).await;
        if stop.is_cancelled() {
            return;
        }
        self.send(Step::Checked(Box::new(feedback.clone())));
        let Some(ai) = ai else { return };
        let recording = SingleCheck { budget: Some(TIME_TO_RECORD), ..self.single_check() };
        match recording.record(ai, stop).await {
            _ if stop.is_cancelled() => {}
            Ok(recording) => self.send(Step::Recorded(recording)),
            Err(error) => self.send(Step::NoAi(feedback.why_no_ai(&error))),
        }
    }

    async fn mark(
        &self,
        bytes: Option<Vec<u8>>,
        stop: &CancellationToken,
    ) -> (Feedback, Option<FoundAi>) {
        let assignment = &self.assignment;
        let Some(bytes) = bytes else {
            let cause = format!(
                "{} has gone, or cannot be read. Save it under that name again, or start ttt work \
                 with --file and its new name.",
                quoted(&self.file)
            );
            return (Feedback::without_score(assignment, &cause, "the file is missing"), None);
        };
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        if let Some(cause) = assignment.why_unfit(&name, bytes.len() as u64) {
            let problem = "the file is empty, too large or not the right one";
            return (Feedback::without_score(assignment, &cause, problem), None);
        }
        if assignment.is_starter(&bytes) {
            return (self.describe_starter().await, None);
        }
        match self.single_check().run(stop).await {
            Ok(scorecard) => (Feedback::of(&scorecard), scorecard.ai),
            Err(error) if stop.is_cancelled() => (Feedback::of_failure(assignment, &error), None),
            Err(error) => {
                let missing_tool = assignment.why_no_check_can_run().await;
                (missing_tool.unwrap_or_else(|| Feedback::of_failure(assignment, &error)), None)
            }
        }
    }

    /// A student with no JDK or Python should hear of it before they have written anything.
    async fn describe_starter(&self) -> Feedback {
        let next =
            format!("Open {} in your editor. Each save is checked here.", quoted(&self.file));
        let missing_tool = self.assignment.why_no_check_can_run().await;
        missing_tool.unwrap_or_else(|| Feedback::of_starter(&self.assignment, &next))
    }

    fn single_check(&self) -> SingleCheck<'_> {
        SingleCheck {
            assignment: &self.assignment,
            file: &self.file,
            others: &[],
            adapter: None,
            timeout: parse_duration(DEFAULT_TIMEOUT).expect("the default is valid"),
            budget: None,
            ascii: self.ascii,
            no_sandbox: false,
        }
    }

    fn send(&self, step: Step) {
        let _ = self.steps.send(step);
    }
}
