//! A student's program, asked for one move at a time.

mod child;
mod fault;
pub(crate) mod java;
mod launch;
mod options;
mod output;
pub(crate) mod source;
pub(crate) mod timer;
pub(crate) mod tools;

use std::time::Duration;

use anyhow::{Result, bail};
use ttt_protocol::{Game, Square};

use self::child::{Child, Reply};
pub(crate) use self::fault::Fault;
use self::launch::Launch;
pub(crate) use self::launch::{Grading, Purpose};
use self::options::question;
pub(crate) use self::options::{DEFAULT_TIMEOUT, ProgramKind, ProgramOptions};
use self::timer::within;

/// A Python file that seems to print no move gets this long to show that it does.
const TIME_TO_SHOW_A_MOVE: Duration = Duration::from_secs(4);
/// A slow start is looked for only under a time limit that is shorter than this.
const SLOW_START: Duration = Duration::from_secs(8);

pub(crate) struct Answer {
    /// A legal move, or what went wrong.
    pub outcome: Result<Square, Fault>,
    /// The last of what the program printed meanwhile.
    pub output: Vec<String>,
}

pub(crate) struct Program {
    // It is declared first, so that it is killed before its files are deleted.
    running: Option<Child>,
    launch: Launch,
    timeout: Duration,
}

impl Program {
    /// Fails if the program cannot be found, compiled or loaded.
    pub(crate) async fn start(options: &ProgramOptions, purpose: Purpose) -> Result<Program> {
        let (launch, child) = Launch::prepare(options, purpose).await?;
        Ok(Program { running: Some(child), launch, timeout: options.timeout })
    }

    pub(crate) fn kind(&self) -> ProgramKind {
        self.launch.kind
    }

    /// A likely cause of its failures, from reading its source.
    pub(crate) fn hint(&self) -> Option<&String> {
        self.launch.hint.as_ref().or(self.launch.missing_function.as_ref())
    }

    /// The next question goes to a new process.
    pub(crate) fn stop(&mut self) {
        self.running = None;
    }

    /// A child that is cancelled or out of time is killed, so that no late answer can be taken
    /// for the next position.
    pub(crate) async fn ask(&mut self, game: &Game) -> Result<Answer> {
        let reads_lines = self.kind() == ProgramKind::Lines;
        let limit = if self.launch.missing_function.is_some() {
            self.timeout.min(TIME_TO_SHOW_A_MOVE)
        } else {
            self.timeout
        };
        loop {
            let mut child = match self.running.take() {
                Some(child) => child,
                None => self.launch.start().await?,
            };
            let fault = match within(limit, child.ask(&question(game))).await {
                Some(Reply::Line(line)) => {
                    self.launch.missing_function = None;
                    let answer = Answer {
                        outcome: fault::read_answer(&line, game),
                        output: child.take_output(),
                    };
                    self.running = Some(child);
                    return Ok(answer);
                }
                // It may answer and exit, in which case it never saw this question.
                Some(Reply::Exited(status))
                    if reads_lines
                        && (child.answers == 1 || (child.answers > 1 && status.success())) =>
                {
                    continue;
                }
                Some(Reply::Exited(status)) if !status.success() => Fault::Exited(status),
                Some(Reply::Exited(_)) if reads_lines => Fault::Silent,
                Some(Reply::Exited(_)) => Fault::CalledExit,
                None => Fault::TimedOut { limit, reads_lines },
            };
            if !matches!(fault, Fault::Exited(_))
                && let Some(missing_function) = self.launch.missing_function.as_ref()
            {
                bail!("{missing_function}");
            }
            return Ok(Answer { outcome: Err(fault), output: child.kill_and_take_output().await });
        }
    }

    /// Whether it has printed more answers than it was asked for, or does within `wait`.
    pub(crate) async fn has_answered_twice(&mut self, wait: Duration) -> bool {
        match &mut self.running {
            Some(child) if self.launch.kind == ProgramKind::Lines => {
                child.has_extra_answer(wait).await
            }
            _ => false,
        }
    }

    /// How long it takes to start, if that alone is why it runs out of time.
    pub(crate) async fn slow_start(&mut self, game: &Game) -> Option<Duration> {
        if self.kind() != ProgramKind::Lines || self.timeout >= SLOW_START {
            return None;
        }
        self.stop();
        let mut child = self.launch.start().await.ok()?;
        let began = tokio::time::Instant::now();
        let first = within(SLOW_START, child.ask(&question(game))).await?;
        let took = began.elapsed();
        let second = within(self.timeout, child.ask(&question(game))).await?;
        matches!((first, second), (Reply::Line(_), Reply::Line(_))).then_some(took)
    }
}
