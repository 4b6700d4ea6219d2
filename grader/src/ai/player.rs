//! A student's AI, asked for one move at a time.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rand::seq::IndexedRandom;
use ttt_protocol::{Game, Recording};

use super::judge::live_positions;
use super::position::{AiFunction, ProgramKind, as_argument, as_line};
use super::{answer, function};
use crate::run::call::Input;
use crate::run::child::{Child, Reply};
use crate::run::function::Function;
use crate::run::language::{language_of, words_for};
use crate::run::launch::Setup;
use crate::run::output::last_lines;
use crate::run::runner::{Loading, Runner, TIME_TO_LOAD};
use crate::run::timer::{Limit, within};
use crate::run::{Fault, Purpose, SourceFile, Unrunnable};
use crate::submission::adapter::{self, AdapterUse};

pub const DEFAULT_TIMEOUT: &str = "60s";
/// A Python file that seems to print no move gets this long to show that it does.
const TIME_TO_SHOW_A_MOVE: Duration = Duration::from_secs(4);
/// A slow start is looked for only under a time limit that is shorter than this.
const SLOW_START: Duration = Duration::from_secs(8);
/// The time to fill a board's last square, when ttt tries whether a file needs its adapter.
const TIME_FOR_THE_LAST_SQUARE: Duration = Duration::from_secs(4);

/// Which program to run.
pub struct ProgramOptions {
    /// How long it may think about one move.
    pub timeout: Duration,
    pub adapter: Option<PathBuf>,
    /// A source file.
    pub file: Option<PathBuf>,
    /// Without a file, the command line of a program that reads and prints lines.
    pub command: Vec<OsString>,
}

pub struct Answer {
    /// A legal move, or what went wrong.
    pub outcome: Result<ttt_protocol::Square, Fault>,
    /// The last of what the program printed meanwhile.
    pub output: Vec<String>,
}

pub struct Program {
    process: Process,
    kind: ProgramKind,
    pub(super) limit: Limit,
    /// A likely cause of its failures, from reading its source.
    hint: Option<String>,
}

enum Process {
    Lines(Box<LineProgram>),
    Function(Box<Runner>, Function),
    /// The answers of an assignment's AI, which are known to be legal.
    Recorded(Recording),
}

/// A program that reads a line and prints a line.
struct LineProgram {
    running: Option<Child>,
    words: Vec<OsString>,
    purpose: Purpose,
    /// A Python file with no function is run as a program. If it prints no move, this is the error.
    missing_function: Option<String>,
}

impl Program {
    /// Fails if the program cannot be found, compiled or loaded.
    pub async fn start(options: &ProgramOptions, purpose: Purpose) -> Result<Program> {
        let Some(path) = &options.file else {
            return Program::of_lines(options.command.clone(), purpose, None, options.timeout);
        };
        let shown = path.display();
        let language = language_of(path).with_context(|| {
            format!("{shown} is not a .java or .py file; put any other program after --, as in: -- ./my-ai")
        })?;
        let file = SourceFile::read(path)?;
        let adapter = options.adapter.as_deref().map(SourceFile::read).transpose()?;
        ensure!(
            adapter.as_ref().is_none_or(|adapter| adapter.language == language),
            "the adapter must be in the same language as {shown}"
        );
        let setup = Setup::new(language, purpose).await?;
        let prints_a_move = file.script_arguments().is_some() && function::prints_a_move(&file);
        let has_ai = prints_a_move || function::may_have_ai(&file);
        let lacks = |name: &str| !has_ai && (language.usual_ai().has_its_name)(name);
        let timeout = options.timeout;
        match adapter::decide(adapter.as_ref(), lacks) {
            AdapterUse::Never => Program::of_file(&file, None, &setup, timeout).await,
            AdapterUse::Always(adapter) => {
                Program::of_file(&file, Some(adapter), &setup, timeout).await
            }
            AdapterUse::IfItHelps(adapter) => {
                let mut alone = Program::of_file(&file, None, &setup, timeout).await;
                if let Ok(program) = &mut alone
                    && program.can_fill_the_last_square().await
                {
                    return alone;
                }
                let mut adapted = Program::of_file(&file, Some(adapter), &setup, timeout).await;
                if let Ok(program) = &mut adapted
                    && program.can_fill_the_last_square().await
                {
                    return adapted;
                }
                alone.or(adapted)
            }
        }
    }

    /// It plays only on 3×3.
    pub fn of_recording(recording: Recording) -> Program {
        let (process, limit) = (Process::Recorded(recording), Limit::of(Duration::MAX));
        Program { process, kind: ProgramKind::default(), limit, hint: None }
    }

    async fn of_file(
        file: &SourceFile,
        adapter: Option<&SourceFile>,
        setup: &Setup,
        timeout: Duration,
    ) -> Result<Program> {
        // This also shows a syntax error in a file that is then run as a program.
        let loading = Loading::Strict { time_to_load: timeout.max(TIME_TO_LOAD) };
        let runner = Runner::start(file, adapter, setup, loading).await?;
        let arguments = match file.script_arguments() {
            Some(arguments) if adapter.is_none() && !function::may_have_ai(file) => arguments,
            _ => return Program::of_runner(runner, file, adapter, Limit::of(timeout)).await,
        };
        drop(runner);
        let mut words = words_for(&setup.tool, arguments);
        words.push(std::path::absolute(&file.path)?.into());
        let missing =
            if function::prints_a_move(file) { None } else { Some(function::missing(file).0) };
        Program::of_lines(words, setup.purpose.clone(), missing, timeout)
    }

    /// Even the slowest search does that at once, unless it expects another kind of board.
    async fn can_fill_the_last_square(&mut self) -> bool {
        let Some(game) = live_positions().pop() else { return false };
        let usual_limit = self.limit;
        self.limit = Limit::of(TIME_FOR_THE_LAST_SQUARE);
        let answer = self.ask(&game).await;
        self.limit = usual_limit;
        answer.is_ok_and(|answer| answer.outcome.is_ok())
    }

    fn of_lines(
        words: Vec<OsString>,
        purpose: Purpose,
        missing_function: Option<String>,
        timeout: Duration,
    ) -> Result<Program> {
        let mut program = LineProgram { running: None, words, purpose, missing_function };
        program.running = Some(program.spawn()?);
        let process = Process::Lines(Box::new(program));
        Ok(Program { process, kind: ProgramKind::default(), limit: Limit::of(timeout), hint: None })
    }

    async fn of_runner(
        mut runner: Runner,
        file: &SourceFile,
        adapter: Option<&SourceFile>,
        limit: Limit,
    ) -> Result<Program> {
        let language = file.language;
        let found =
            function::find(&runner.list_functions().await?.functions, language.usual_ai()).cloned();
        let function = found.ok_or_else(|| function::missing(adapter.unwrap_or(file)))?;
        runner.prepare(&function).await?;
        let (name, hint) = match adapter {
            Some(adapter) => (function::called_by(adapter, file), None),
            None => (function.name.clone(), function::empty_square_hint(file, &function.name)),
        };
        Ok(Program {
            kind: ProgramKind {
                function: Some(AiFunction { language, name, is_adapted: adapter.is_some() }),
            },
            process: Process::Function(Box::new(runner), function),
            limit,
            hint,
        })
    }

    pub fn kind(&self) -> &ProgramKind {
        &self.kind
    }

    /// A likely cause of its failures, from reading its source.
    pub fn hint(&self) -> Option<&String> {
        match &self.process {
            Process::Lines(program) => program.missing_function.as_ref(),
            Process::Function(..) | Process::Recorded(_) => self.hint.as_ref(),
        }
    }

    /// The next question goes to a new process.
    pub(super) fn stop(&mut self) {
        match &mut self.process {
            Process::Lines(program) => program.running = None,
            Process::Function(runner, _) => runner.stop(),
            Process::Recorded(_) => {}
        }
    }

    pub async fn ask(&mut self, game: &Game) -> Result<Answer> {
        let (runner, function) = match &mut self.process {
            Process::Lines(program) => return program.ask(game, self.limit).await,
            Process::Function(runner, function) => (runner, function),
            Process::Recorded(recording) => {
                let square = recording.answers(game).choose(&mut rand::rng()).copied();
                let square = square.context("an assignment's AI plays only on 3x3")?;
                return Ok(Answer { outcome: Ok(square), output: Vec::new() });
            }
        };
        let Some(AiFunction { language, name, .. }) = &self.kind.function else {
            unreachable!("a runner has the kind of a function")
        };
        let input =
            Input { arguments: vec![as_argument(game, language.usual_ai())], ..Input::default() };
        let mut called = runner.call(function, &input, self.limit).await?;
        let outcome = match called.fault.take() {
            Some(fault) => Err(fault),
            None if language.usual_ai().marks_the_board => {
                answer::from_board(&called, &input.arguments[0], name, game)
            }
            None => answer::from_returned(&called, name, game),
        };
        Ok(Answer { outcome, output: last_lines(&called.printed) })
    }

    /// Whether it has printed more answers than it was asked for, or does within `wait`.
    pub(super) async fn has_answered_twice(&mut self, wait: Duration) -> bool {
        let Process::Lines(program) = &mut self.process else { return false };
        let Some(child) = &mut program.running else { return false };
        child.has_extra_answer(wait).await
    }

    /// How long it takes to start, if that alone is why it runs out of time.
    pub(super) async fn slow_start(&mut self, game: &Game) -> Option<Duration> {
        let Process::Lines(program) = &mut self.process else { return None };
        if self.limit.time >= SLOW_START {
            return None;
        }
        program.running = None;
        let mut child = program.spawn().ok()?;
        let began = tokio::time::Instant::now();
        let first = within(Limit::of(SLOW_START), child.ask(&as_line(game))).await?;
        let took = began.elapsed();
        let second = within(self.limit, child.ask(&as_line(game))).await?;
        matches!((first, second), (Reply::Line(_), Reply::Line(_))).then_some(took)
    }
}

impl LineProgram {
    fn spawn(&self) -> Result<Child> {
        self.purpose.spawn(self.purpose.command(&self.words)?, None)
    }

    /// A child that is cancelled or out of time is killed, so that no late answer can be taken
    /// for the next position.
    async fn ask(&mut self, game: &Game, mut limit: Limit) -> Result<Answer> {
        if self.missing_function.is_some() {
            limit.time = limit.time.min(TIME_TO_SHOW_A_MOVE);
        }
        loop {
            let mut child = match self.running.take() {
                Some(child) => child,
                None => self.spawn()?,
            };
            let fault = match within(limit, child.ask(&as_line(game))).await {
                Some(Reply::Line(line)) => {
                    self.missing_function = None;
                    let output = last_lines(&child.take_output());
                    self.running = Some(child);
                    return Ok(Answer { outcome: answer::from_line(&line, game), output });
                }
                // It may answer and exit, in which case it never saw this question.
                Some(Reply::Exited(status))
                    if child.answers == 1 || (child.answers > 1 && status.success()) =>
                {
                    continue;
                }
                Some(Reply::Exited(status)) if !status.success() => Fault::Exited(status),
                Some(Reply::Exited(_)) => Fault::Silent,
                None => Fault::TimedOut { limit: limit.time, reads_lines: true },
            };
            if !matches!(fault, Fault::Exited(_))
                && let Some(missing_function) = &self.missing_function
            {
                bail!(Unrunnable(missing_function.clone()));
            }
            let output = last_lines(&child.kill_and_take_output().await);
            return Ok(Answer { outcome: Err(fault), output });
        }
    }
}
