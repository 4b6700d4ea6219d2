//! Checks a file that a stranger has sent. It is always confined, and nothing is copied beside it.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use tokio_util::sync::CancellationToken;
use ttt_protocol::Recording;

use super::checker::{Checker, Settings};
use super::process::Answer;
use crate::ai::GradedSides;
use crate::assignment::{Assignment, FoundAi, Scorecard};
use crate::system;

pub const TIME_FOR_AN_UPLOAD: Duration = Duration::from_secs(60);

pub struct UploadCheck<'a> {
    pub assignment: &'a Assignment,
    /// All of the check's temporary files go in this file's folder.
    pub file: &'a Path,
}

impl UploadCheck<'_> {
    /// Fails if a program would be able to read one of these files or folders.
    pub async fn check_privacy_of(assignment: &Assignment, private: &[&Path]) -> Result<()> {
        let mut readable = assignment.find_tool().await?.installation;
        readable.extend(system::readable_by_all());
        for path in private {
            let path = path.canonicalize()?;
            let holds_it =
                |folder: &Path| folder.canonicalize().is_ok_and(|it| path.starts_with(it));
            if let Some(folder) = readable.iter().find(|folder| holds_it(folder)) {
                bail!(
                    "{} lies in {}, which every uploaded program must be able to read; move it elsewhere",
                    path.display(),
                    folder.display()
                );
            }
        }
        Ok(())
    }

    pub async fn mark(&self, stop: &CancellationToken) -> Result<Scorecard> {
        let marks = self.run(None, stop).await?.into_scorecard();
        marks.or_else(|error| Scorecard::of_error(self.assignment, error))
    }

    pub async fn record(&self, ai: FoundAi, stop: &CancellationToken) -> Result<Recording> {
        self.run(Some(ai), stop).await?.into_recording()
    }

    async fn run(&self, ai_to_record: Option<FoundAi>, stop: &CancellationToken) -> Result<Answer> {
        let settings = Settings {
            adapters: &[],
            assignment: Some(self.assignment),
            ai_to_record,
            side: GradedSides::Both,
            timeout: TIME_FOR_AN_UPLOAD,
            budget: Some(TIME_FOR_AN_UPLOAD),
            ascii: false,
            is_confined: true,
            private: Vec::new(),
            temporary: self.file.with_file_name(""),
        };
        let name = Path::new(self.file.file_name().unwrap_or_default());
        let copy = |folder: &Path| {
            fs::create_dir_all(folder)?;
            fs::copy(self.file, folder.join(name))?;
            Ok(())
        };
        Ok(Checker::new(&settings, stop, &|_| {})?.check(name, copy).await)
    }
}
