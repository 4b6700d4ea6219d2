//! One uploaded file, and what is done with it. All of that happens off the thread that carries moves.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use tempfile::TempDir;
use tokio::task::spawn_blocking;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use ttt_grader::assignment::{Assignment, FoundAi, Scorecard};
use ttt_grader::worker::{TIME_FOR_AN_UPLOAD, UploadCheck};
use ttt_protocol::Recording;

use super::Uploads;

const MAX_NAME_CHARS: usize = 50;

/// The file is deleted when the last clone of this is dropped.
#[derive(Clone)]
pub(crate) struct Upload {
    assignment: Arc<Assignment>,
    path: PathBuf,
    _folder: Arc<TempDir>,
}

impl Upload {
    /// A stranger has chosen the name, so it is made plain. Its ending is kept.
    pub(crate) fn plain_name(name: &str) -> String {
        let is_plain = |sign: char| sign.is_alphanumeric() || " ._-()".contains(sign);
        let too_many = name.chars().count().saturating_sub(MAX_NAME_CHARS);
        let signs = name.chars().skip(too_many);
        let name: String = signs.map(|sign| if is_plain(sign) { sign } else { '_' }).collect();
        name.trim_start_matches(['.', '-', ' ']).into()
    }

    /// Makes an empty folder for a file of this plain name.
    pub(crate) fn new(uploads: &Uploads, name: &str) -> io::Result<Upload> {
        let folder = TempDir::new_in(&uploads.folder)?;
        let path = folder.path().join(name);
        Ok(Upload { assignment: uploads.assignment.clone(), path, _folder: Arc::new(folder) })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) async fn is_starter(&self) -> bool {
        let upload = self.clone();
        let compare = move || {
            std::fs::read(&upload.path).is_ok_and(|bytes| upload.assignment.is_starter(&bytes))
        };
        spawn_blocking(compare).await.unwrap_or(false)
    }

    pub(crate) async fn mark(&self, stop: CancellationToken) -> Result<Scorecard> {
        self.on_another_thread(async move |check| check.mark(&stop).await).await
    }

    pub(crate) async fn record(&self, ai: FoundAi, stop: CancellationToken) -> Result<Recording> {
        self.on_another_thread(async move |check| check.record(ai, &stop).await).await
    }

    /// A check reads and copies files as well as waiting for its child process.
    async fn on_another_thread<T: Send + 'static>(
        &self,
        run: impl AsyncFnOnce(UploadCheck) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (upload, start) = (self.clone(), Instant::now());
        let outcome = spawn_blocking(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime
                .block_on(run(UploadCheck { assignment: &upload.assignment, file: &upload.path }))
        });
        outcome.await?.map_err(|error| {
            // The grader's own advice is for someone who can give it more time.
            if start.elapsed() >= TIME_FOR_AN_UPLOAD || error.to_string().contains("--budget") {
                return anyhow!("a check ends after a minute, and this one had not finished; look for what is slow");
            }
            error
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_its_folder_or_looks_like_a_flag() {
        let long = format!("{}.py", "a".repeat(300));
        let names =
            ["../../x.py", "C:\\a\n.py", "-m.py", "TicTacToe (1).java"].map(Upload::plain_name);
        assert_eq!(names, ["_.._x.py", "C__a_.py", "m.py", "TicTacToe (1).java"]);
        assert_eq!(Upload::plain_name(&long), long[303 - MAX_NAME_CHARS..]);
    }
}
