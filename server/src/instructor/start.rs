//! Where `ttt-server` starts: it serves, shows the console, or runs one command.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use etcetera::BaseStrategy;
use ttt_grader::worker::InternalCommand;

use super::commands::args::{Action, Args};
use super::{commands, console, serve};
use crate::store::StoreError;
use crate::system;

/// Runs `ttt-server` with this process's arguments.
pub fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    // Whoever was reading, such as `head`, has seen enough.
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    if let Some(command) = InternalCommand::of(&words) {
        return run_part_of_a_check(command);
    }
    let args = Args::from_words(std::env::args_os())?;
    let folder = match args.data {
        Some(folder) => folder,
        None => default_folder()?,
    };
    let outcome = match args.action {
        None => serve::run(args.serve, &folder),
        Some(Action::Console) => console::attach(&folder),
        Some(Action::Command(command)) => commands::run(command, &folder, &mut io::stdout()),
    };
    outcome.map_err(|error| match error.downcast::<StoreError>() {
        Ok(error) => anyhow!("cannot use the data folder {}: {error}", folder.display()),
        Err(other) => other,
    })
}

/// The server starts itself again for each upload, so that it needs no other program.
#[tokio::main(flavor = "current_thread")]
async fn run_part_of_a_check(command: InternalCommand) -> Result<()> {
    if let InternalCommand::Work = command {
        system::leave_the_servers_group();
    }
    command
        .run(async {
            if let Ok(asked_to_stop) = system::prepare() {
                asked_to_stop.await
            }
        })
        .await
}

fn default_folder() -> Result<PathBuf> {
    let home = etcetera::base_strategy::choose_native_strategy();
    Ok(home
        .context("cannot find your home folder; name a data folder with --data")?
        .data_dir()
        .join("ttt"))
}
