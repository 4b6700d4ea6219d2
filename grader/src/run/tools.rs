//! A language's own program on this machine, with ttt's runner made ready for it.

use std::io::{ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tokio::process::Command;

use super::language::Language;
use super::timer::{Limit, within};

const TIME_TO_ANSWER: Duration = Duration::from_secs(60);

/// A language's own program, ready to run students' files.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tool {
    /// Its real path, which skips any slow wrapper such as pyenv's at every start.
    pub program: PathBuf,
    /// Python's script, or the folder of Java's class.
    pub runner: PathBuf,
    /// All that it must be able to read.
    pub installation: Vec<PathBuf>,
}

impl Tool {
    /// The runner is kept in `folder`.
    pub(crate) async fn find(language: &dyn Language, folder: &Path) -> Result<Tool> {
        let mut tool = language.find_tool(folder).await?;
        // A cluster's modules keep a language's libraries in folders of their own.
        let libraries = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        tool.installation
            .extend(std::env::split_paths(&libraries).filter(|path| path.is_absolute()));
        Ok(tool)
    }
}

/// The files under `/etc` to which this folder has links, down to this depth. Debian keeps a
/// language's settings there, and a confined program may read nothing else of `/etc`.
pub(super) fn settings_linked_from(folder: &Path, depth: u32) -> Vec<PathBuf> {
    let mut settings = Vec::new();
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let Ok(kind) = entry.file_type() else { continue };
        if kind.is_symlink() {
            settings
                .extend(entry.path().canonicalize().ok().filter(|path| path.starts_with("/etc")));
        } else if kind.is_dir() && depth > 0 {
            settings.extend(settings_linked_from(&entry.path(), depth - 1));
        }
    }
    settings
}

/// Returns whether it succeeded and all that it printed, or `None` if it is not installed.
pub(super) async fn run(command: &mut Command) -> Result<Option<(bool, String)>> {
    let name = command.as_std().get_program().to_string_lossy().into_owned();
    // A pipe would stay open for as long as any helper that the command leaves running.
    let mut output = tempfile::tempfile().context("cannot make a temporary file; check TMPDIR")?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
    let status = match within(Limit::of(TIME_TO_ANSWER), command.kill_on_drop(true).status()).await
    {
        Some(Ok(status)) => status,
        Some(Err(error)) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Some(Err(error)) => bail!("cannot run {name}: {error}; reinstall it"),
        None => bail!("{name} does not answer; reinstall it"),
    };
    let mut printed = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut printed)?;
    Ok(Some((status.success(), String::from_utf8_lossy(&printed).into_owned())))
}
