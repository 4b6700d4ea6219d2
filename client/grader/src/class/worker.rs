//! Grades one submission in a process of its own. That process can then kill all that the program
//! leaves behind, without touching a classmate's.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;
use ttt_protocol::Game;

use crate::ai::judge::{Counts, live_positions};
use crate::ai::questions::Findings;
use crate::ai::{self, Check, GradedSides, Program, ProgramOptions, Verdict};
use crate::assignment::{self, Assignment, Marking, Marks, Points, Score, mark_with_ai};
use crate::program::launch::Grading;
use crate::program::{Purpose, Unrunnable};

/// The word after `ttt` that starts a worker.
pub const COMMAND: &str = "grade-one";

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    /// It is in the worker's own folder.
    pub file: PathBuf,
    pub adapter: Option<PathBuf>,
    /// The assignment's name, and its points.
    pub assignment: Option<(String, Points)>,
    pub grading: Grading,
    pub side: GradedSides,
    pub timeout: Duration,
    pub budget: Duration,
    pub ascii: bool,
}

/// What became of one submission.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Outcome {
    /// One line for the sheet.
    pub reason: String,
    /// The student's feedback.
    pub report: String,
    pub scores: Option<Scores>,
    pub ai: Option<AiResult>,
    /// The fault is the machine's or the instructor's, so the row says nothing about the student.
    pub is_undecided: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Scores {
    pub total: Score,
    pub parts: Vec<Score>,
    pub failed_checks: Vec<String>,
    pub has_doubts: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct AiResult {
    pub verdict: Verdict,
    pub complete: bool,
    pub counts: Counts,
    /// For each live position in order, the position from 1 that the program chose, or 0.
    pub moves: Box<[u8]>,
}

impl Outcome {
    /// Only a fault in the student's own work scores 0.
    pub(super) fn of_error(
        error: &anyhow::Error,
        marked: Option<(&'static Assignment, &Points)>,
    ) -> Outcome {
        let cause = format!("{error:#}");
        let is_undecided = !error.is::<Unrunnable>();
        let mut outcome = match marked {
            Some((assignment, points)) if !is_undecided => {
                Outcome::of_marks(&Marks::zero(assignment, points, cause.clone()))
            }
            _ => Outcome {
                report: format!("Your program could not be run: {cause}"),
                is_undecided,
                ..Outcome::default()
            },
        };
        outcome.reason = first_lines(&cause);
        outcome
    }

    fn of_marks(marks: &Marks) -> Outcome {
        let scores = Scores {
            total: marks.score(),
            parts: marks.parts.iter().map(|part| part.score()).collect(),
            // A file that cannot be run says nothing about which checks are hard.
            failed_checks: if marks.cause.is_some() { Vec::new() } else { marks.failed_checks() },
            has_doubts: !marks.doubts.is_empty(),
        };
        Outcome {
            reason: first_lines(&assignment::report::reason(marks)),
            report: assignment::report::write(marks),
            scores: Some(scores),
            ..Outcome::default()
        }
    }
}

/// A compiler's first message is on an error's second line. Python names its error last.
fn first_lines(error: &str) -> String {
    let mut lines: Vec<&str> = error.lines().take(2).map(str::trim).collect();
    lines.extend(
        error
            .lines()
            .skip(2)
            .find(|line| line.split(':').next().is_some_and(|it| it.ends_with("Error"))),
    );
    lines.join(": ")
}

impl AiResult {
    fn of(findings: Findings) -> AiResult {
        let grade = findings.grade;
        let chosen = |game: &Game| {
            grade.moves.get(game.board()).map_or(0, |&it| game.shape().position(it) as u8)
        };
        let moves = live_positions().iter().map(chosen).collect();
        AiResult { verdict: grade.verdict, complete: grade.complete, counts: grade.both, moves }
    }
}

/// The worker's side: a job comes on standard input, and its outcome goes to standard output.
pub async fn run(signal: impl Future) -> Result<()> {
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
    let outcome = tokio::select! {
        outcome = grade(job, &stop) => outcome.unwrap_or_else(|error| Outcome::of_error(&error, None)),
        never = listen => never,
    };
    // What was found after a stop is not to be trusted, so there is then no answer.
    if !stop.is_cancelled() {
        writeln!(io::stdout(), "{}", serde_json::to_string(&outcome)?)?;
    }
    Ok(())
}

async fn grade(job: Job, stop: &CancellationToken) -> Result<Outcome> {
    let Job { file, adapter, assignment, grading, side, timeout, budget, ascii } = job;
    let (purpose, budget) = (Purpose::Grade(grading), Some(budget));
    if let Some((name, points)) = assignment {
        let assignment = Assignment::named(&name).map_err(|why| anyhow!(why))?;
        let marking = Marking { assignment, points, file, adapter, timeout, budget, ascii };
        let (marks, findings) =
            mark_with_ai(marking, purpose, Some(side), stop.cancelled()).await?;
        return Ok(Outcome { ai: findings.map(AiResult::of), ..Outcome::of_marks(&marks) });
    }
    let options = ProgramOptions { timeout, adapter, file: Some(file), command: Vec::new() };
    let check = Check::in_a_class(side, budget);
    let findings = check.run(Program::start(&options, purpose), stop.cancelled()).await?;
    Ok(Outcome {
        reason: ai::report::reason(&findings),
        report: ai::report::write(&findings, ascii),
        ai: Some(AiResult::of(findings)),
        ..Outcome::default()
    })
}

/// `grade`'s side. The program runs in `folder`. Its home and its temporary files are in `scratch`.
pub(super) async fn start(
    job: &Job,
    folder: &Path,
    scratch: &Path,
    stop: &CancellationToken,
) -> Result<Outcome> {
    let mut command = Command::new(std::env::current_exe()?);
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
    serde_json::from_str(&line)
        .with_context(|| format!("the check ended without a result ({status})"))
}
