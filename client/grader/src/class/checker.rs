//! Takes one submission to its outcome, in a temporary copy of its own.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::options::GradeOptions;
use super::worker::{self, Job, Outcome};
use crate::program::Language;
use crate::program::launch::Grading;
use crate::program::tools::Tool;
use crate::system;

pub(super) struct Checker<'a> {
    options: &'a GradeOptions,
    ascii: bool,
    stop: &'a CancellationToken,
    warn: &'a dyn Fn(&str),
    /// Each is looked for once, when the first submission needs it.
    java: OnceCell<Result<Tool, String>>,
    python: OnceCell<Result<Tool, String>>,
    tools_folder: TempDir,
}

impl<'a> Checker<'a> {
    pub(super) fn new(
        options: &'a GradeOptions,
        ascii: bool,
        stop: &'a CancellationToken,
        warn: &'a dyn Fn(&str),
    ) -> Result<Checker<'a>> {
        let tools_folder =
            TempDir::new().context("cannot make a temporary folder; check TMPDIR")?;
        let (java, python) = (OnceCell::new(), OnceCell::new());
        Ok(Checker { options, ascii, stop, warn, java, python, tools_folder })
    }

    /// `unpack` fills a folder with the student's files. `file` is the path in it of the one to grade.
    pub(super) async fn check(
        &self,
        file: &Path,
        unpack: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Outcome> {
        let own = TempDir::new()?;
        let root = system::path_as_programs_see_it(own.path());
        let copy = root.join("submission");
        let scratch = root.join("scratch");
        std::fs::create_dir(&scratch)?;
        unpack(&copy)?;
        let language = Language::of(file).context("the file is in no language that ttt knows")?;
        let options = self.options;
        let job = Job {
            file: file.file_name().unwrap_or_default().into(),
            adapter: options.adapters.iter().find(|it| Language::of(it) == Some(language)).cloned(),
            assignment: options
                .marked()
                .map(|(assignment, points)| (assignment.name.into(), points.clone())),
            grading: Grading {
                tool: self.tool(language).await?,
                confine_to: self.confine_to(&root),
            },
            side: options.side,
            timeout: options.timeout,
            budget: options.budget,
            ascii: self.ascii,
        };
        let folder = copy.join(file.parent().unwrap_or(Path::new("")));
        let mut outcome = worker::start(&job, &folder, &scratch, self.stop).await?;
        // The copy's path means nothing to the student.
        for text in [&mut outcome.report, &mut outcome.reason] {
            *text = text.replace(&format!("{}{MAIN_SEPARATOR}", copy.display()), "");
        }
        Ok(outcome)
    }

    fn confine_to(&self, folder: &Path) -> Option<PathBuf> {
        (system::CAN_CONFINE && !self.options.no_sandbox).then(|| folder.to_owned())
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
        let out = self.options.out.clone().unwrap_or_default();
        let private = [self.options.path.clone(), out, std::env::temp_dir()];
        tool.installation.retain(|folder| {
            folder
                .canonicalize()
                .is_ok_and(|folder| !private.iter().any(|it| it.starts_with(&folder)))
        });
        let confine_to = self.confine_to(self.tools_folder.path());
        if confine_to.is_some() {
            Grading { tool: tool.clone(), confine_to }.try_sandbox(language).await?;
        }
        Ok(tool)
    }
}
