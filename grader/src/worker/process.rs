//! Grades one submission in a process of its own. That process can then kill all that the program
//! leaves behind, without touching a classmate's.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;
use ttt_protocol::Recording;

use crate::ai::check::Findings;
use crate::ai::judge::Counts;
use crate::ai::{self, Check, GradedSides, Program, ProgramOptions, Verdict};
use crate::assignment::{self, FoundAi, Handout, Marking, Score, Scorecard};
use crate::run::launch::Grading;
use crate::run::watchdog::Watchdog;
use crate::run::{OutOfBudget, Purpose, SourceFile, Unrunnable};

/// The word after the program's name that starts a worker.
pub(super) const COMMAND: &str = "grade-one";

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    /// It is in the worker's own folder.
    pub file: PathBuf,
    pub adapter: Option<PathBuf>,
    /// The assignment's files, and the points of each of its parts.
    pub assignment: Option<(Handout, Vec<Option<Score>>)>,
    /// With this, the assignment's AI is recorded, and nothing is marked.
    pub ai_to_record: Option<FoundAi>,
    pub grading: Grading,
    pub side: GradedSides,
    pub timeout: Duration,
    pub budget: Option<Duration>,
    pub ascii: bool,
}

/// All that a worker tells.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub found: Result<Found, Failure>,
    /// The program may have left too few processes or too little space for others.
    pub was_greedy: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Found {
    Scorecard(Scorecard),
    Recording(Recording),
    /// Without an assignment.
    Ai {
        reason: String,
        report: String,
        ai: AiResult,
    },
}

impl Answer {
    pub(super) fn into_scorecard(self) -> Result<Scorecard> {
        match self.found.map_err(Failure::into_error)? {
            Found::Scorecard(scorecard) => Ok(scorecard),
            _ => bail!("the check gave no marks"),
        }
    }

    pub(super) fn into_recording(self) -> Result<Recording> {
        match self.found.map_err(Failure::into_error)? {
            Found::Recording(recording) => Ok(recording),
            _ => bail!("the check gave no recording"),
        }
    }
}

/// An error, in a form that can go from one process to another.
#[derive(Serialize, Deserialize)]
pub enum Failure {
    Unrunnable(String),
    OutOfBudget(String),
    Other(String),
}

impl Failure {
    pub(super) fn of(error: anyhow::Error) -> Failure {
        let cause = format!("{error:#}");
        if error.is::<Unrunnable>() {
            Failure::Unrunnable(cause)
        } else if error.is::<OutOfBudget>() {
            Failure::OutOfBudget(cause)
        } else {
            Failure::Other(cause)
        }
    }

    pub fn into_error(self) -> anyhow::Error {
        match self {
            Failure::Unrunnable(cause) => Unrunnable(cause).into(),
            Failure::OutOfBudget(cause) => OutOfBudget(cause).into(),
            Failure::Other(cause) => anyhow!(cause),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct AiResult {
    pub verdict: Verdict,
    pub complete: bool,
    pub counts: Counts,
    /// It has a gap wherever the program gave no legal answer.
    pub recording: Recording,
}

impl AiResult {
    fn of(findings: Findings) -> AiResult {
        let grade = findings.grade;
        let mut recording = Recording::default();
        for game in Recording::positions() {
            if let Some(square) = grade.move_in(game) {
                recording.add(game, square);
            }
        }
        AiResult { verdict: grade.verdict, complete: grade.complete, counts: grade.both, recording }
    }
}

/// The worker's side: a job comes on standard input, and its outcome goes to standard output.
pub(super) async fn run(signal: impl Future) -> Result<()> {
    let job: Job = serde_json::from_str(&io::stdin().lines().next().context("there is no job")??)?;
    // The end of the input means that `grade` wants no more, or has died.
    let (ended, input_ended) = oneshot::channel();
    std::thread::spawn(move || ended.send(io::stdin().lines().count()));
    let stop = CancellationToken::new();
    let listen = async {
        tokio::select! { _ = input_ended => {}, _ = signal => {} }
        stop.cancel();
        std::future::pending().await
    };
    let answer = tokio::select! {
        answer = grade_and_watch(job, &stop) => answer,
        never = listen => never,
    };
    // What was found after a stop is not to be trusted, so there is then no answer.
    if !stop.is_cancelled() {
        writeln!(io::stdout(), "{}", serde_json::to_string(&answer)?)?;
    }
    Ok(())
}

async fn grade_and_watch(job: Job, stop: &CancellationToken) -> Answer {
    let Some(mut watchdog) = job.grading.confine_to.clone().map(Watchdog::new) else {
        return Answer { found: grade(job, stop).await.map_err(Failure::of), was_greedy: false };
    };
    let stop_the_program = stop.child_token();
    let mut grading = pin!(grade(job, &stop_the_program));
    let found = tokio::select! {
        found = &mut grading => watchdog.look().and(found),
        excess = watchdog.wait_for_excess() => {
            stop_the_program.cancel();
            // The grading kills the program as it ends.
            let _ = grading.await;
            Err(excess)
        }
    };
    Answer { found: found.map_err(Failure::of), was_greedy: watchdog.was_greedy }
}

async fn grade(job: Job, stop: &CancellationToken) -> Result<Found> {
    let Job { file, adapter, assignment, ai_to_record, grading, side, timeout, budget, ascii } =
        job;
    let is_confined = grading.confine_to.is_some();
    let purpose = Purpose::Grade(grading);
    if let Some((handout, points)) = assignment {
        let mut assignment = handout.to_assignment().map_err(anyhow::Error::msg)?;
        assignment.give_points(&points);
        let source = SourceFile::read(&file).ok();
        let hindrance = source.and_then(|source| source.language.stopped_by_the_sandbox(&source));
        let marking = Marking { assignment, file, adapter, timeout, budget, ascii };
        if let Some(ai) = ai_to_record {
            let recording = assignment::record(marking, ai, purpose, stop.cancelled()).await?;
            return Ok(Found::Recording(recording));
        }
        let scorecard = assignment::mark(marking, purpose, stop.cancelled()).await;
        if let Some(hindrance) = hindrance {
            ensure!(
                !is_confined || scorecard.as_ref().is_ok_and(Scorecard::is_full),
                "the sandbox stops {hindrance}, so that may be why it fails; do without it, or have the file read and marked with --no-sandbox"
            );
        }
        return Ok(Found::Scorecard(scorecard?));
    }
    let options = ProgramOptions { timeout, adapter, file: Some(file), command: Vec::new() };
    let check = Check::in_a_class(side, budget);
    let findings = check.run(Program::start(&options, purpose), stop.cancelled()).await?;
    Ok(Found::Ai {
        reason: ai::report::reason(&findings),
        report: ai::report::write(&findings, ascii),
        ai: AiResult::of(findings),
    })
}

/// The caller's side. The program runs in `folder`. Its home and its temporary files are in
/// `scratch`. Returns the answer as JSON.
pub(super) async fn start(
    job: &Job,
    folder: &Path,
    scratch: &Path,
    stop: &CancellationToken,
) -> Result<String> {
    let mut command = Command::new(crate::system::own_program()?);
    command
        .arg(COMMAND)
        .current_dir(folder)
        .envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, scratch)));
    let mut worker =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut input = worker.stdin.take().context("the worker has no input")?;
    input.write_all((serde_json::to_string(job)? + "\n").as_bytes()).await?;
    let mut output = BufReader::new(worker.stdout.take().context("the worker has no output")?);
    // Only one line is read, because a process that was left running could hold the pipe open.
    let mut line = String::new();
    stop.run_until_cancelled(output.read_line(&mut line)).await.transpose()?;
    drop(input);
    let status = worker.wait().await?;
    ensure!(line.ends_with('\n'), "the check ended without a result ({status})");
    Ok(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_keeps_its_kind_from_one_process_to_the_other_whatever_its_words() {
        let kind_after_the_trip = |error: anyhow::Error| {
            let json = serde_json::to_string(&Failure::of(error)).unwrap();
            let error = serde_json::from_str::<Failure>(&json).unwrap().into_error();
            assert_eq!(error.to_string(), "--budget");
            (error.is::<Unrunnable>(), error.is::<OutOfBudget>())
        };
        assert_eq!(kind_after_the_trip(Unrunnable("--budget".into()).into()), (true, false));
        assert_eq!(kind_after_the_trip(OutOfBudget("--budget".into()).into()), (false, true));
        assert_eq!(kind_after_the_trip(anyhow!("--budget")), (false, false));
    }
}
