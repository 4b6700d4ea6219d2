//! Starts a student's process in the way that its purpose needs.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tokio::process::Command;

use super::child::Child;
use super::language::{Language, words_for};
use super::output::{Echo, printable};
use super::tools::{self, Tool};

/// What is set up for a program that runs in a copy of its files.
#[derive(Clone, Serialize, Deserialize)]
pub struct Grading {
    pub(crate) tool: Tool,
    /// The only folder that the program may write to. `None` leaves it free.
    pub(crate) confine_to: Option<PathBuf>,
}

impl Grading {
    /// A language that the sandbox keeps from starting would make every student look wrong.
    pub(crate) async fn try_sandbox(self, language: &'static dyn Language) -> Result<()> {
        let words = words_for(&self.tool, language.idle_arguments());
        let folder = self.confine_to.clone().unwrap_or_default();
        let mut command = Purpose::Grade(self).command(&words)?;
        let (has_worked, printed) =
            tools::run(command.current_dir(folder)).await?.unwrap_or_default();
        let cause = printable(printed.trim().lines().last().unwrap_or_default());
        ensure!(
            has_worked,
            "the sandbox keeps {language} from starting ({cause}); if you trust the code, add --no-sandbox"
        );
        Ok(())
    }
}

#[derive(Clone)]
pub enum Purpose {
    Check,
    Grade(Grading),
    Play(Echo),
}

impl Purpose {
    /// `ttt confine` shuts itself in and then becomes the program, so ttt itself stays free.
    pub(crate) fn command(&self, words: &[OsString]) -> Result<Command> {
        let Purpose::Grade(Grading { tool, confine_to: Some(writable) }) = self else {
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]);
            return Ok(command);
        };
        let mut command = Command::new(crate::system::own_program()?);
        command.arg("confine").arg(writable).args(&tool.installation).arg("--").args(words);
        Ok(command)
    }

    pub(crate) fn spawn(&self, command: Command, prefix: Option<String>) -> Result<Child> {
        let name = command.as_std().get_program().to_string_lossy().into_owned();
        let echo = if let Purpose::Play(echo) = self { Some(echo.clone()) } else { None };
        Child::spawn(command, prefix, echo).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                anyhow!("{name} was not found; a program in this folder needs ./ before its name")
            }
            _ => anyhow!("cannot run {name}: {error}; check that it is a program that you may run"),
        })
    }
}

/// All that is needed to run files of one language.
#[derive(Clone)]
pub(crate) struct Setup {
    pub purpose: Purpose,
    pub tool: Tool,
    /// It is deleted when the last program that uses it is dropped.
    pub folder: Arc<TempDir>,
}

impl Setup {
    pub(crate) async fn new(language: &dyn Language, purpose: Purpose) -> Result<Setup> {
        let folder = TempDir::new().context("cannot make a temporary folder; check TMPDIR")?;
        let tool = match &purpose {
            Purpose::Grade(grading) => grading.tool.clone(),
            Purpose::Check | Purpose::Play(_) => Tool::find(language, folder.path()).await?,
        };
        Ok(Setup { purpose, tool, folder: Arc::new(folder) })
    }
}
