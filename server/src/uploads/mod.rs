//! Checks the files that browsers send. Only this module runs a student's code, and only confined.

mod check;
mod queue;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use ttt_grader::assignment::Assignment;
use ttt_grader::worker::{UploadCheck, delete_folder};

pub(crate) use self::check::Upload;
pub(crate) use self::queue::{Job, Queue, Ticket};
use crate::system;

/// In the data folder.
const FOLDER: &str = "uploads";

pub(crate) struct Uploads {
    pub assignment: Arc<Assignment>,
    pub queue: Queue,
    folder: PathBuf,
}

/// Deletes what a server that was killed has left. It is for whoever has locked the data folder.
pub(crate) fn delete_leftovers(data: &Path) -> io::Result<()> {
    match delete_folder(&data.join(FOLDER)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

impl Uploads {
    /// Fails unless a check would be safe, and works. No upload may read `data` or `key`.
    pub(crate) async fn start(
        assignment: Assignment,
        has_password: bool,
        data: &Path,
        key: Option<&Path>,
    ) -> Result<Uploads> {
        ensure!(has_password, "it would run anyone's code; give the server a --password");
        if let Err(why) = ttt_grader::system::check_that_programs_can_be_confined() {
            bail!("this machine cannot confine a program: {why}. Let the students use ttt work");
        }
        let private: Vec<&Path> = [data].into_iter().chain(key).collect();
        UploadCheck::check_privacy_of(&assignment, &private).await?;
        let folder = data.canonicalize()?.join(FOLDER);
        system::create_private_folder(&folder)?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let queue = Queue::new((cores - 1).max(1));
        let uploads = Uploads { assignment: Arc::new(assignment), queue, folder };
        uploads.mark_the_starter().await.context("the starter cannot be marked")?;
        Ok(uploads)
    }

    async fn mark_the_starter(&self) -> Result<()> {
        let starter = &self.assignment.handout.starter;
        let upload = Upload::new(self, &starter.name).await?;
        fs::write(upload.path(), &starter.text)?;
        match upload.mark(Default::default()).await?.cause {
            Some(cause) => bail!(cause),
            None => Ok(()),
        }
    }
}
