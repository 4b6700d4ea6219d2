//! `ttt`, the terminal client.

mod bot;
mod cli;
mod game;
mod marking;
mod net;
mod plain;
mod progress;
mod system;
mod text;
mod tui;
mod work;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use ttt_grader::run::printable;

use crate::cli::args::{Args, Task};
use crate::game::own_program::OwnProgram;
use crate::game::session::{Mode, SessionOptions};
use crate::text::look::Look;

fn main() -> ExitCode {
    let (task, look) = match Args::from_command_line() {
        Ok(understood) => understood,
        Err(error) => {
            let _ = error.print();
            system::keep_window_open();
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    match block_on(run(task, look)) {
        Ok(status) => status,
        Err(error) => {
            // A closed pipe means that nobody is reading, and eprintln! would panic on one.
            if error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe) {
                let _ = writeln!(io::stderr(), "error: {}", printable(&format!("{error:#}")));
            }
            system::keep_window_open();
            ExitCode::FAILURE
        }
    }
}

fn block_on(task: impl Future<Output = Result<ExitCode>>) -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(task);
    // A name lookup cannot be cancelled, and must not delay the exit.
    runtime.shutdown_background();
    outcome
}

async fn play(session: SessionOptions, look: Look) -> Result<()> {
    if look.full_screen { tui::play(session, look).await } else { plain::play(session, look).await }
}

async fn run(task: Task, look: Look) -> Result<ExitCode> {
    let outcome = match task {
        Task::Game(session) => play(session, look).await,
        Task::AgainstProgram { program, seed, request, trace } => {
            let mode =
                Mode::AgainstProgram(seed, Box::new(OwnProgram::load(&program, look.ascii).await?));
            play(SessionOptions { mode, request, trace }, look).await
        }
        Task::Practice if look.full_screen => tui::practise(look).await,
        Task::Practice => plain::practise(look).await,
        Task::Check(options, assignment) => {
            return marking::check::run(options, assignment, look).await;
        }
        Task::Starter(flags, assignment) => marking::starter::write_starter(flags, &assignment),
        Task::Assignment(flags) => marking::starter::write_assignment(flags),
        Task::Grade(options) => marking::grade::run(options, look).await,
        Task::Gradebook(flags) => marking::gradebook::run(flags),
        Task::Internal(command) => command.run(system::Signals::catch()?.next()).await,
        Task::Bot { session, games, program } => bot::run(session, games, &program, look).await,
        Task::Completions(shell) => {
            // clap_complete panics if a write fails, so it gets a buffer.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::definition(), "ttt", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    };
    outcome.map(|()| ExitCode::SUCCESS)
}
