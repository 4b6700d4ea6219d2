//! Takes one submission to a worker, in a temporary copy of its own.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::process::{self, Answer, Failure, Job};
use crate::ai::GradedSides;
use crate::assignment::Assignment;
use crate::run::Language;
use crate::run::launch::Grading;
use crate::run::tools::Tool;
use crate::system;

/// How every submission is checked.
pub struct Settings<'a> {
    /// Their paths are absolute.
    pub adapters: &'a [PathBuf],
    pub assignment: Option<&'a Assignment>,
    pub side: GradedSides,
    pub timeout: Duration,
    pub budget: Option<Duration>,
    pub ascii: bool,
    pub is_confined: bool,
    /// No program may read these folders.
    pub private: Vec<PathBuf>,
}

pub struct Checker<'a> {
    settings: &'a Settings<'a>,
    stop: &'a CancellationToken,
    warn: &'a dyn Fn(&str),
    /// Each is looked for once, when the first submission needs it.
    java: OnceCell<Result<Tool, String>>,
    python: OnceCell<Result<Tool, String>>,
    tools_folder: TempDir,
}

impl<'a> Checker<'a> {
    pub fn new(
        settings: &'a Settings,
        stop: &'a CancellationToken,
        warn: &'a dyn Fn(&str),
    ) -> Result<Checker<'a>> {
        let tools_folder =
            TempDir::new().context("cannot make a temporary folder; check TMPDIR")?;
        let (java, python) = (OnceCell::new(), OnceCell::new());
        Ok(Checker { settings, stop, warn, java, python, tools_folder })
    }

    /// `unpack` fills a folder with the student's files. `file` is the path in it of the one to grade.
    pub async fn check(&self, file: &Path, unpack: impl FnOnce(&Path) -> Result<()>) -> Answer {
        match self.try_to_check(file, unpack).await {
            Ok(answer) => answer,
            Err(error) => Answer { found: Err(Failure::of(error)), was_greedy: false },
        }
    }

    async fn try_to_check(
        &self,
        file: &Path,
        unpack: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Answer> {
        let own = TempDir::new()?;
        let root = system::path_as_programs_see_it(own.path());
        let copy = root.join("submission");
        let scratch = root.join("scratch");
        std::fs::create_dir(&scratch)?;
        unpack(&copy)?;
        let language = Language::of(file).context("the file is in no language that ttt knows")?;
        let settings = self.settings;
        let mut adapters = settings.adapters.iter();
        let job = Job {
            file: file.file_name().unwrap_or_default().into(),
            adapter: adapters.find(|adapter| Language::of(adapter) == Some(language)).cloned(),
            assignment: settings.assignment.cloned(),
            grading: Grading {
                tool: self.tool(language).await?,
                confine_to: self.confine_to(&root),
            },
            side: settings.side,
            timeout: settings.timeout,
            budget: settings.budget,
            ascii: settings.ascii,
        };
        let folder = copy.join(file.parent().unwrap_or(Path::new("")));
        let answer = process::start(&job, &folder, &scratch, self.stop).await?;
        // The copy's path means nothing to the student.
        let in_json = serde_json::to_string(&format!("{}{MAIN_SEPARATOR}", copy.display()))?;
        Ok(serde_json::from_str(&answer.replace(in_json.trim_matches('"'), ""))?)
    }

    fn confine_to(&self, folder: &Path) -> Option<PathBuf> {
        self.settings.is_confined.then(|| folder.to_owned())
    }

    /// A language that cannot start is the instructor's to mend, so they are told once.
    async fn tool(&self, language: Language) -> Result<Tool> {
        let cell = if language == Language::Java { &self.java } else { &self.python };
        let find = || async {
            let found = self.find_tool(language).await.map_err(|error| error.to_string());
            if let Err(why) = found.as_ref()
                && !self.stop.is_cancelled()
            {
                (self.warn)(&format!("no {language} file can be graded: {why}"));
            }
            found
        };
        cell.get_or_init(find).await.clone().map_err(|why| anyhow!(why))
    }

    async fn find_tool(&self, language: Language) -> Result<Tool> {
        let mut tool = Tool::find(language, self.tools_folder.path()).await?;
        // PYTHONPATH or CLASSPATH may name a folder that holds the classmates' files too.
        let mut private = self.settings.private.clone();
        private.push(std::env::temp_dir());
        tool.installation.retain(|folder| {
            folder
                .canonicalize()
                .is_ok_and(|folder| !private.iter().any(|path| path.starts_with(&folder)))
        });
        let confine_to = self.confine_to(self.tools_folder.path());
        if confine_to.is_some() {
            Grading { tool: tool.clone(), confine_to }.try_sandbox(language).await?;
        }
        Ok(tool)
    }
}
