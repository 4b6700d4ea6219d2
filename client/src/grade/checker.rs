//! Takes one submission from the archive to its outcome, in a temporary copy of its own.

use std::cell::RefCell;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;
use tokio::sync::{OnceCell, watch};

use super::archive::Archive;
use super::choose::{ChosenFile, choose};
use super::layout::Submission;
use super::options::GradeOptions;
use super::sheet::Graded;
use super::worker::{self, CheckJob, CheckResult};
use crate::program::Grading;
use crate::program::source::Language;
use crate::program::tools::Tool;
use crate::system;

pub(super) struct Checker {
    pub options: GradeOptions,
    archive: RefCell<Archive>,
    ascii: bool,
    stop: watch::Receiver<bool>,
    /// Java's and Python's are each looked for once, when the first submission needs it.
    java: OnceCell<Result<Tool, String>>,
    python: OnceCell<Result<Tool, String>>,
    tools_folder: TempDir,
}

impl Checker {
    pub(super) fn new(
        options: GradeOptions,
        archive: Archive,
        ascii: bool,
        stop: watch::Receiver<bool>,
    ) -> Result<Checker> {
        let tools_folder =
            TempDir::new().context("cannot make a temporary folder; check TMPDIR")?;
        let archive = RefCell::new(archive);
        let java = OnceCell::new();
        let python = OnceCell::new();
        Ok(Checker { options, archive, ascii, stop, java, python, tools_folder })
    }

    /// Whatever goes wrong is this student's error, and stops nobody else.
    pub(super) async fn check(&self, submission: &Submission) -> Graded {
        let mut graded =
            Graded { file: String::new(), note: String::new(), outcome: Err(String::new()) };
        let outcome = self.try_to_check(submission, &mut graded).await;
        graded.outcome = outcome.unwrap_or_else(|error| Err(format!("{error:#}")));
        graded
    }

    async fn try_to_check(
        &self,
        submission: &Submission,
        graded: &mut Graded,
    ) -> Result<CheckResult> {
        let own = TempDir::new()?;
        let root = system::path_as_programs_see_it(own.path());
        let copy = root.join("submission");
        let scratch = root.join("scratch");
        std::fs::create_dir(&scratch)?;
        self.archive.borrow_mut().unpack(submission, &copy)?;
        let ChosenFile { file, language, candidates } =
            choose(&copy, &self.options.adapters).context("no .java or .py file was handed in")?;
        graded.file = file.to_string_lossy().replace('\\', "/");
        if candidates > 1 {
            graded.note = format!(
                "{candidates} files have the function; {} seemed the likeliest.",
                graded.file
            );
        }
        let adapter =
            self.options.adapters.iter().find(|it| Language::of(it) == Some(language)).cloned();
        let confine_to = (!self.options.no_sandbox).then(|| root.clone());
        let job = CheckJob {
            file: file.file_name().unwrap_or_default().into(),
            grading: Grading { tool: self.tool(language).await?, confine_to, adapter },
            side: self.options.side,
            timeout: self.options.timeout,
            budget: self.options.budget,
            ascii: self.ascii,
        };
        let folder = copy.join(file.parent().unwrap_or(Path::new("")));
        let mut outcome = worker::start(&job, &folder, &scratch, self.stop.clone()).await?;
        // The copy's path means nothing to the student.
        let hide_path = |text: &mut String| {
            *text = text.replace(&format!("{}{MAIN_SEPARATOR}", copy.display()), "")
        };
        match &mut outcome {
            Ok(checked) => {
                [&mut checked.report, &mut checked.reason].into_iter().for_each(hide_path)
            }
            Err(error) => hide_path(error),
        }
        Ok(outcome)
    }

    async fn tool(&self, language: Language) -> Result<Tool> {
        let cell = if language == Language::Java { &self.java } else { &self.python };
        let find = || async {
            Tool::find(language, self.tools_folder.path()).await.map_err(|it| it.to_string())
        };
        let mut tool = cell.get_or_init(find).await.clone().map_err(|why| anyhow!(why))?;
        // PYTHONPATH or CLASSPATH may name a folder that holds the classmates' files too.
        let private: [PathBuf; 3] =
            [self.options.path.clone(), self.options.out.clone(), std::env::temp_dir()];
        tool.installation.retain(|folder| {
            folder
                .canonicalize()
                .is_ok_and(|folder| !private.iter().any(|it| it.starts_with(&folder)))
        });
        Ok(tool)
    }
}
