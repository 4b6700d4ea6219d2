//! The `ttt-server` command.

mod addresses;
mod admin;
mod args;
mod logging;
mod results;
mod serve;
mod spreadsheet;
mod status;
mod tournament;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::CommandFactory;
use etcetera::BaseStrategy;

use self::args::{Args, Command};
use crate::command::Command::Kick;

/// Runs `ttt-server` with this process's arguments.
pub fn main() -> ExitCode {
    match run(Args::understand()) {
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
    let folder = || args.data.clone().map_or_else(default_folder, Ok);
    match args.command {
        None => serve::run(args.serve, &folder()?),
        Some(Command::Results { json }) => results::print(&folder()?, json),
        Some(Command::Status { json, follow }) => status::print(&folder()?, json, follow),
        Some(Command::Kick { name }) => admin::command(&folder()?, Kick(name)),
        Some(Command::Tournament { action }) => tournament::run(&folder()?, action),
        Some(Command::Completions { shell }) => {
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

/// The start of every error about the data.
fn cannot_use(folder: &Path) -> String {
    format!("cannot use the data folder {}", folder.display())
}
