//! `check --assignment`: marks one student's work as `grade` would, confined and in a copy.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use tokio_util::sync::CancellationToken;
use ttt_protocol::Recording;

use super::checker::{Checker, Settings};
use super::process::Answer;
use crate::ai::GradedSides;
use crate::assignment::{self, Assignment, FoundAi, Marking, Scorecard};
use crate::run::needs::files_needed_by;
use crate::run::{Purpose, SourceFile};
use crate::system;

pub struct SingleCheck<'a> {
    pub assignment: &'a Assignment,
    pub file: &'a Path,
    /// The rest of the student's work. A file that the program names is found without this.
    pub others: &'a [PathBuf],
    pub adapter: Option<&'a Path>,
    pub timeout: Duration,
    pub budget: Option<Duration>,
    pub ascii: bool,
    pub no_sandbox: bool,
}

impl SingleCheck<'_> {
    /// Fails if it is stopped, or if the fault is not the student's. Then there is no score.
    pub async fn run(&self, stop: &CancellationToken) -> Result<Scorecard> {
        let marks = self.mark(stop).await;
        ensure!(
            !stop.is_cancelled(),
            "the marking was stopped, so there is no score; run it again"
        );
        marks.or_else(|error| Scorecard::of_error(self.assignment, error))
    }

    /// Records the AI that `run` has found. An error says why it cannot play.
    pub async fn record(&self, ai: FoundAi, stop: &CancellationToken) -> Result<Recording> {
        let file = SourceFile::read(self.file)?;
        if self.needs_a_copy(&file) {
            return self.check_a_copy(file, None, Some(ai), stop).await?.into_recording();
        }
        assignment::record(self.marking(), ai, Purpose::Check, stop.cancelled()).await
    }

    async fn mark(&self, stop: &CancellationToken) -> Result<Scorecard> {
        let adapter = self.read_adapter()?;
        let file = SourceFile::read(self.file)?;
        if self.needs_a_copy(&file) {
            return self.check_a_copy(file, adapter, None, stop).await?.into_scorecard();
        }
        assignment::mark(self.marking(), Purpose::Check, stop.cancelled()).await
    }

    /// Only a copy can have the course's own files in it. A file in another language is never run.
    fn needs_a_copy(&self, file: &SourceFile) -> bool {
        let has_given_files = !self.assignment.handout.given.is_empty();
        (self.is_confined() || has_given_files) && file.language == self.assignment.language
    }

    fn marking(&self) -> Marking {
        Marking {
            assignment: self.assignment.clone(),
            file: self.file.into(),
            adapter: self.adapter.map(Path::to_owned),
            timeout: self.timeout,
            budget: self.budget,
            ascii: self.ascii,
        }
    }

    fn is_confined(&self) -> bool {
        !self.no_sandbox && system::check_that_programs_can_be_confined().is_ok()
    }

    /// The adapter is the instructor's, so none of its faults may become a score.
    fn read_adapter(&self) -> Result<Option<SourceFile>> {
        let Some(path) = self.adapter else { return Ok(None) };
        let adapter = SourceFile::read(&std::path::absolute(path)?);
        let adapter = adapter.map_err(|error| anyhow!("cannot use the adapter: {error}"))?;
        let Assignment { name, language, .. } = self.assignment;
        ensure!(
            adapter.language == *language,
            "{name} is in {language}, so its adapter must be too"
        );
        Ok(Some(adapter))
    }

    /// The copy has the `others`, and whatever else the file names.
    async fn check_a_copy(
        &self,
        mut file: SourceFile,
        adapter: Option<SourceFile>,
        ai_to_record: Option<FoundAi>,
        stop: &CancellationToken,
    ) -> Result<Answer> {
        let folder = std::path::absolute(&file.path)?.with_file_name("").canonicalize()?;
        file.path = folder.join(file.path.file_name().unwrap_or_default());
        let mut needed = files_needed_by(&file, adapter.as_ref());
        needed.extend(self.others.iter().cloned());
        let adapters: Vec<PathBuf> = adapter.into_iter().map(|adapter| adapter.path).collect();
        needed.retain(|path| *path == file.path || !adapters.contains(path));
        // A package is known by its folder's name, so the copy begins above the folder that holds all.
        let holds_all = |folder: &&Path| needed.iter().all(|path| path.starts_with(folder));
        let top =
            folder.ancestors().find(holds_all).and_then(Path::parent).unwrap_or(Path::new("/"));
        let in_copy = |path: &Path| -> PathBuf {
            let parts = path.strip_prefix(top).unwrap_or(path).components();
            parts.filter(|part| matches!(part, Component::Normal(_))).collect()
        };
        let copy_all = |copy: &Path| {
            for path in &needed {
                let target = copy.join(in_copy(path));
                fs::create_dir_all(target.parent().unwrap_or(copy))?;
                fs::copy(path, target)
                    .with_context(|| format!("cannot copy {}", path.display()))?;
            }
            Ok(())
        };
        let settings = Settings {
            adapters: &adapters,
            assignment: Some(self.assignment),
            ai_to_record,
            side: GradedSides::Both,
            timeout: self.timeout,
            budget: self.budget,
            ascii: self.ascii,
            is_confined: self.is_confined(),
            private: Vec::new(),
            temporary: std::env::temp_dir(),
        };
        Ok(Checker::new(&settings, stop, &|_| {})?.check(&in_copy(&file.path), copy_all).await)
    }
}
