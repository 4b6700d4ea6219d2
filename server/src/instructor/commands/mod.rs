//! The instructor's commands. A shell and the console run them in the same way.

pub(super) mod args;
mod attendance;
mod bracket;
mod columns;
mod export;
mod forget;
mod progress;
mod results;
mod room;
pub(super) mod status;
mod tournament;
mod values;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use clap::CommandFactory;

use self::args::{Args, Command};
pub(super) use self::columns::wrap;
use super::socket;
use crate::store::Store;

/// What a command prints goes to `out`, unless it is one that only a shell can run.
pub(super) fn run(command: Command, folder: &Path, out: &mut dyn Write) -> Result<()> {
    match command {
        Command::Room(action) => socket::instruct(folder, action.into_instruction()?, out),
        Command::Tournament { action } => tournament::run(folder, action, out),
        Command::Status { json, follow } => status::print(folder, json, follow),
        Command::Results(options) => results::print(&Store::read_only(folder)?, options),
        Command::Attendance(options) => attendance::print(&Store::read_only(folder)?, options),
        Command::Progress(options) => progress::print(&Store::read_only(folder)?, options),
        Command::Forget(options) => forget::run(folder, options),
        Command::Completions { shell } => {
            // clap_complete panics if a write fails, so it gets a buffer.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "ttt-server", &mut script);
            Ok(out.write_all(&script)?)
        }
    }
}
