//! The `ttt-server` command.

mod args;
mod attendance;
mod bracket;
mod columns;
mod export;
mod forget;
mod logging;
mod results;
mod serve;
mod status;
mod tournament;
mod values;
pub(crate) mod when;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::CommandFactory;
use etcetera::BaseStrategy;

use self::args::{Action, Args};
use crate::instructor::socket;
use crate::journal::date_now;
use crate::store::{Store, StoreError};
use ttt_hub::Instruction;
use ttt_hub::records::BAN_SECONDS;

/// Runs `ttt-server` with this process's arguments.
pub fn main() -> ExitCode {
    match run(Args::from_command_line()) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has seen enough.
        Err(error)
            if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args) -> Result<()> {
    let folder = args.data.map_or_else(default_folder, Ok)?;
    let outcome = match args.action {
        None => serve::run(args.serve, &folder),
        Some(action) => run_action(action, &folder),
    };
    outcome.map_err(|error| match error.downcast::<StoreError>() {
        Ok(error) => anyhow!("cannot use the data folder {}: {error}", folder.display()),
        Err(other) => other,
    })
}

fn run_action(action: Action, folder: &Path) -> Result<()> {
    match action {
        Action::Status { json, follow } => status::print(folder, json, follow),
        Action::Kick { name, ban: false } => socket::instruct(folder, Instruction::Kick(name)),
        Action::Kick { name, ban: true } => {
            socket::instruct(folder, Instruction::Ban { name, until: date_now() + BAN_SECONDS })
        }
        Action::Unban { name } => socket::instruct(folder, Instruction::Unban(name)),
        Action::Tournament { action } => tournament::run(folder, action),
        Action::Results(options) => results::print(&Store::read_only(folder)?, options),
        Action::Attendance(options) => attendance::print(&Store::read_only(folder)?, options),
        Action::Forget(options) => forget::run(folder, options),
        Action::Completions { shell } => {
            // clap_complete panics if a write fails, so it gets a buffer.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "ttt-server", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

fn default_folder() -> Result<PathBuf> {
    let home = etcetera::base_strategy::choose_native_strategy();
    Ok(home
        .context("cannot find your home folder; name a data folder with --data")?
        .data_dir()
        .join("ttt"))
}
