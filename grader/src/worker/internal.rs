//! The commands that a program with a grader runs for itself. No user types them.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::process;
use crate::system;

pub enum InternalCommand {
    /// Be the worker for one check.
    Work,
    /// Shut this process in, and become the student's program.
    Confine { writable: PathBuf, readable: Vec<PathBuf>, command: Vec<OsString> },
}

impl InternalCommand {
    /// `words` does not hold the program's own name.
    pub fn of(words: &[OsString]) -> Option<InternalCommand> {
        match words {
            [only] if only == process::COMMAND => Some(InternalCommand::Work),
            [first, writable, rest @ ..] if first == "confine" => {
                let (readable, command) = rest.split_at(rest.iter().position(|word| word == "--")?);
                let readable = readable.iter().map(PathBuf::from).collect();
                let (writable, command) = (writable.into(), command[1..].to_vec());
                (!command.is_empty()).then_some(InternalCommand::Confine {
                    writable,
                    readable,
                    command,
                })
            }
            _ => None,
        }
    }

    /// A worker stops its check when `signal` is ready.
    pub async fn run(self, signal: impl Future) -> Result<()> {
        match self {
            InternalCommand::Work => process::run(signal).await,
            InternalCommand::Confine { writable, readable, command } => {
                system::run_confined(&writable, &readable, &command)
            }
        }
    }
}
