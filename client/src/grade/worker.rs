//! Checks one submission in a process of its own. That process can then kill all that the program
//! leaves behind, without touching a classmate's.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Command;
use tokio::sync::{oneshot, watch};

use crate::check::grader::{Counts, Verdict, live_positions};
use crate::check::questions::{Check, EarlyEnd, GradedSides};
use crate::check::report;
use crate::program::{Grading, ProgramOptions, Purpose};
use crate::system::Signals;
use crate::text::output::print_line;

#[derive(Serialize, Deserialize)]
pub(super) struct CheckJob {
    /// It is in the worker's own folder.
    pub file: PathBuf,
    pub grading: Grading,
    pub side: GradedSides,
    pub timeout: Duration,
    pub budget: Duration,
    pub ascii: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Checked {
    pub verdict: Verdict,
    pub complete: bool,
    pub ran_out_of_time: bool,
    pub counts: Counts,
    /// For each live position in order, the position from 1 that the program chose, or 0.
    pub moves: Vec<u8>,
    pub reason: String,
    pub report: String,
}

/// A check, or the error that kept the program from running.
pub(super) type CheckResult = Result<Checked, String>;

/// The worker's side: a job comes on standard input, and its outcome goes to standard output.
pub(crate) async fn run() -> Result<()> {
    let mut signals = Signals::catch()?;
    let job: CheckJob =
        serde_json::from_str(&io::stdin().lines().next().context("there is no job")??)?;
    // The end of the input means that `grade` wants no more, or has died.
    let (ended, input_ended) = oneshot::channel();
    std::thread::spawn(move || ended.send(io::stdin().lines().count()));
    let stop = async {
        tokio::select! { _ = input_ended => {}, _ = signals.next() => {} }
    };
    let options = ProgramOptions {
        timeout: job.timeout,
        adapter: None,
        file: Some(job.file),
        command: Vec::new(),
    };
    let check = Check { side: job.side, budget: Some(job.budget), progress: ProgressBar::hidden() };
    let outcome: CheckResult = match check.run(&options, Purpose::Grade(job.grading), stop).await {
        Ok(findings) if findings.early_end == Some(EarlyEnd::Stopped) => {
            Err("the check was stopped".into())
        }
        Ok(findings) => {
            let reason = report::reason(&findings);
            let report = report::write(&findings, job.ascii);
            let grade = findings.grade;
            let chosen = |game: &ttt_protocol::Game| {
                grade.moves.get(game.board()).map_or(0, |&it| game.shape().position(it) as u8)
            };
            Ok(Checked {
                verdict: grade.verdict,
                complete: grade.complete,
                ran_out_of_time: grade.timeouts > 0 || findings.early_end == Some(EarlyEnd::Budget),
                moves: live_positions().iter().map(chosen).collect(),
                counts: grade.both,
                reason,
                report,
            })
        }
        Err(error) => Err(format!("{error:#}")),
    };
    Ok(print_line(&serde_json::to_string(&outcome)?)?)
}

/// `grade`'s side. The program runs in `folder`, and its temporary files go to `scratch`.
pub(super) async fn start(
    job: &CheckJob,
    folder: &Path,
    scratch: &Path,
    mut stop: watch::Receiver<bool>,
) -> Result<CheckResult> {
    let mut command = Command::new(std::env::current_exe()?);
    command
        .arg("grade-one")
        .current_dir(folder)
        .envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, scratch)));
    let mut worker =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut input = worker.stdin.take().context("the worker has no input")?;
    input.write_all((serde_json::to_string(job)? + "\n").as_bytes()).await?;
    let mut output = BufReader::new(worker.stdout.take().context("the worker has no output")?);
    let close_on_stop = async {
        let _ = stop.wait_for(|&stop| stop).await;
        drop(input);
        std::future::pending().await
    };
    // Only one line is read, because a process that was left running could hold the pipe open.
    let mut line = String::new();
    tokio::select! {
        read = output.read_line(&mut line) => read?,
        never = close_on_stop => never,
    };
    let status = worker.wait().await?;
    serde_json::from_str(&line)
        .with_context(|| format!("the check ended without a result ({status})"))
}
