//! `ttt`, the terminal client.

mod args;
mod bot;
mod check;
mod grid;
mod input;
mod lines;
mod look;
mod net;
mod output;
mod plain;
mod practice;
mod program;
mod session;
mod signals;
mod state;
mod tui;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;

use crate::args::{Args, Task};
use crate::look::Look;

fn main() -> ExitCode {
    let (task, look) = Args::understand();
    match block_on(run(task, look)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // A closed pipe means that nobody is reading, and eprintln! would panic on one.
            if error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe) {
                let _ = writeln!(io::stderr(), "error: {error:#}");
            }
            ExitCode::FAILURE
        }
    }
}

fn block_on(task: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(task);
    // A name lookup cannot be cancelled, and must not delay the exit.
    runtime.shutdown_background();
    outcome
}

async fn run(task: Task, look: Look) -> Result<()> {
    match task {
        Task::Game(plan) if look.full_screen => tui::play(plan, look).await,
        Task::Game(plan) => plain::play(plan, look).await,
        Task::Practice if look.full_screen => tui::practise(look).await,
        Task::Practice => plain::practise(look).await,
        Task::Check(options) => check::run(options, look).await,
        Task::Bot { plan, games, program } => bot::run(plan, games, &program, look).await,
        Task::Completions(shell) => {
            // clap_complete panics if a write fails, so it gets a buffer.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "ttt", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}
