//! A student's program, asked for one move at a time.

mod child;
mod fault;
mod launch;
mod listen;
mod reap;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use tokio::time::timeout;
use ttt_protocol::{Game, Square, parse_duration};

use self::child::{Child, Reply};
pub(crate) use self::fault::Fault;
use self::launch::{Language, Launch};

/// A Python file that has ended this often without ever answering is not a program at all.
const SILENT_RUNS: u32 = 3;

#[derive(clap::Args)]
#[group(id = "program")]
pub(crate) struct Options {
    /// How long the program may think about one move
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    timeout: Duration,
    /// A .java file with moveAI, or a .py file
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    file: Option<PathBuf>,
    /// Any other program: it reads "X...O...X O 3" and answers "move 0 1"
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub(crate) struct Answer {
    /// A legal move, or what went wrong.
    pub outcome: Result<Square, Fault>,
    /// The last of what the program printed meanwhile.
    pub output: Vec<String>,
}

pub(crate) struct Program {
    // Declared first, so that it is killed before its classes are deleted.
    running: Option<Child>,
    launch: Launch,
    timeout: Duration,
    /// Counts up to `SILENT_RUNS`, until any run does anything else.
    silent_runs: Option<u32>,
}

impl Program {
    /// Fails if the program cannot be found, compiled or loaded. With `echo`, its debugging is
    /// passed to standard error.
    pub(crate) async fn start(options: &Options, echo: bool) -> Result<Program> {
        reap::adopt_orphans();
        let launch = Launch::prepare(options, echo).await?;
        let running = Some(launch.start().await?);
        Ok(Program { running, launch, timeout: options.timeout, silent_runs: Some(0) })
    }

    /// Java's `moveAI` always sees itself as O.
    pub(crate) fn always_plays_o(&self) -> bool {
        self.launch.language == Language::Java
    }

    /// A child that is cancelled or out of time is killed, so that no late answer can be taken
    /// for the next position.
    pub(crate) async fn ask(&mut self, game: &Game) -> Result<Answer> {
        loop {
            let mut child = match self.running.take() {
                Some(child) => child,
                None => self.launch.start().await?,
            };
            let outcome = match timeout(self.timeout, child.ask(&(question(game) + "\n"))).await {
                Ok(Reply::Line(line)) => {
                    self.silent_runs = None;
                    let answer =
                        Answer { outcome: fault::judge(&line, game), output: child.take_output() };
                    self.running = Some(child);
                    return Ok(answer);
                }
                // It may answer once and exit, in which case it never saw this question.
                Ok(Reply::Exited(status))
                    if child.answers == 1 || (child.answers > 1 && status.success()) =>
                {
                    continue;
                }
                Ok(Reply::Exited(status)) if status.success() => Err(self.note_silence()?),
                Ok(Reply::Exited(status)) => Err(Fault::Crashed(format!("it stopped ({status})"))),
                Err(_) => Err(Fault::TimedOut(self.timeout)),
            };
            return Ok(Answer { outcome, output: child.last_words().await });
        }
    }

    fn note_silence(&mut self) -> Result<Fault> {
        let Some(runs) =
            self.silent_runs.as_mut().filter(|_| self.launch.language == Language::PythonProgram)
        else {
            return Ok(Fault::Crashed(
                "it ended without printing a line that starts with \"move \"".into(),
            ));
        };
        let why =
            "the file has no function minimax(board), and run as a program it printed no move";
        *runs += 1;
        if *runs == SILENT_RUNS {
            bail!("{why}; add the function, or read a line and print \"move ROW COLUMN\"");
        }
        Ok(Fault::Crashed(why.into()))
    }
}

/// The line that a program reads. Whoever moved first is shown as X.
pub(crate) fn question(game: &Game) -> String {
    let letter = |mark| if mark == game.first() { 'X' } else { 'O' };
    let cells: String =
        game.shape().squares().map(|square| game.board().get(square).map_or('.', letter)).collect();
    format!("{cells} {} {}", letter(game.turn()), game.shape().win())
}
