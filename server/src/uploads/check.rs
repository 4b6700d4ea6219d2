//! One uploaded file, and what is done with it. All of that happens off the thread that carries moves.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use tempfile::TempDir;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use ttt_grader::assignment::{Assignment, FoundAi, Scorecard};
use ttt_grader::run::OutOfBudget;
use ttt_grader::worker::{TIME_FOR_AN_UPLOAD, UploadCheck};
use ttt_protocol::Recording;

use super::Uploads;

const MAX_NAME_CHARS: usize = 50;
const TOO_SLOW: &str =
    "a check ends after a minute, and this one needs longer; look for what is slow";

/// The file is deleted when the last clone of this is dropped.
#[derive(Clone)]
pub(crate) struct Upload {
    assignment: Arc<Assignment>,
    path: PathBuf,
    _folder: Arc<Folder>,
}

struct Folder(Option<TempDir>);

impl Drop for Folder {
    fn drop(&mut self) {
        let folder = self.0.take();
        spawn_blocking(move || drop(folder));
    }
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
    pub(crate) async fn new(uploads: &Uploads, name: &str) -> io::Result<Upload> {
        let all = uploads.folder.clone();
        let folder = spawn_blocking(|| TempDir::new_in(all)).await??;
        let path = folder.path().join(name);
        Ok(Upload {
            assignment: uploads.assignment.clone(),
            path,
            _folder: Arc::new(Folder(Some(folder))),
        })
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
        self.on_another_thread(stop, async move |check, stop| check.mark(stop).await).await
    }

    pub(crate) async fn record(&self, ai: FoundAi, stop: CancellationToken) -> Result<Recording> {
        self.on_another_thread(stop, async move |check, stop| check.record(ai, stop).await).await
    }

    /// A check reads and copies files as well as waiting for its child process.
    async fn on_another_thread<T: Send + 'static>(
        &self,
        stop: CancellationToken,
        run: impl AsyncFnOnce(UploadCheck, &CancellationToken) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (upload, stop) = (self.clone(), stop.child_token());
        let at_the_limit = stop.clone();
        let mut running = spawn_blocking(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let check = UploadCheck { assignment: &upload.assignment, file: &upload.path };
            runtime.block_on(run(check, &stop))
        });
        // The grader does not count the time spent waiting for a core, which a program can stretch.
        let Ok(outcome) = timeout(TIME_FOR_AN_UPLOAD, &mut running).await else {
            at_the_limit.cancel();
            let _ = running.await;
            bail!(TOO_SLOW);
        };
        // The grader's own advice is for someone who can give it more time.
        outcome?.map_err(|error| if error.is::<OutOfBudget>() { anyhow!(TOO_SLOW) } else { error })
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
