//! Takes one submission to a worker, in a temporary copy of its own.

use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use super::clean_up::ProgramsFolder;
use super::process::{self, Answer, Failure, Job};
use crate::ai::GradedSides;
use crate::assignment::{Assignment, FoundAi};
use crate::run::language::language_of;
use crate::run::launch::Grading;
use crate::run::tools::Tool;
use crate::run::{Language, SourceFile};
use crate::system;

/// How every submission is checked.
pub struct Settings<'a> {
    /// Their paths are absolute.
    pub adapters: &'a [PathBuf],
    pub assignment: Option<&'a Assignment>,
    /// With this, the assignment's AI is recorded, and nothing is marked.
    pub ai_to_record: Option<FoundAi>,
    pub side: GradedSides,
    pub timeout: Duration,
    pub budget: Option<Duration>,
    pub ascii: bool,
    pub is_confined: bool,
    /// No program may read these folders.
    pub private: Vec<PathBuf>,
    /// The folder in which the copies are made.
    pub temporary: PathBuf,
}

pub struct Checker<'a> {
    settings: &'a Settings<'a>,
    stop: &'a CancellationToken,
    warn: &'a dyn Fn(&str),
    /// By the language's name. Each is looked for once, when the first submission needs it.
    tools: Mutex<HashMap<&'static str, Result<Tool, String>>>,
    tools_folder: TempDir,
}

impl<'a> Checker<'a> {
    pub fn new(
        settings: &'a Settings,
        stop: &'a CancellationToken,
        warn: &'a dyn Fn(&str),
    ) -> Result<Checker<'a>> {
        let tools_folder = TempDir::new_in(&settings.temporary)
            .context("cannot make a temporary folder; check TMPDIR")?;
        Ok(Checker { settings, stop, warn, tools: Mutex::default(), tools_folder })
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
        let own = ProgramsFolder(TempDir::new_in(&self.settings.temporary)?);
        let root = system::path_as_programs_see_it(own.0.path());
        let copy = root.join("submission");
        let scratch = root.join("scratch");
        std::fs::create_dir(&scratch)?;
        unpack(&copy)?;
        let language = language_of(file).context("the file is in no language that ttt knows")?;
        let settings = self.settings;
        if let Some(assignment) = settings.assignment {
            put_given_files_beside(&copy.join(file), assignment)?;
        }
        let mut adapters = settings.adapters.iter();
        let job = Job {
            file: file.file_name().unwrap_or_default().into(),
            adapter: adapters.find(|adapter| language_of(adapter) == Some(language)).cloned(),
            assignment: settings
                .assignment
                .map(|assignment| (assignment.handout.clone(), assignment.points())),
            ai_to_record: settings.ai_to_record.clone(),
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
    async fn tool(&self, language: &'static dyn Language) -> Result<Tool> {
        let mut tools = self.tools.lock().await;
        if !tools.contains_key(language.name()) {
            let found = self.find_tool(language).await.map_err(|error| error.to_string());
            if let Err(why) = found.as_ref()
                && !self.stop.is_cancelled()
            {
                (self.warn)(&format!("no {language} file can be graded: {why}"));
            }
            tools.insert(language.name(), found);
        }
        tools[language.name()].clone().map_err(|why| anyhow!(why))
    }

    async fn find_tool(&self, language: &'static dyn Language) -> Result<Tool> {
        let mut tool = Tool::find(language, self.tools_folder.path()).await?;
        // PYTHONPATH or CLASSPATH may name a folder that holds the classmates' files too.
        let mut private = self.settings.private.clone();
        private.push(self.settings.temporary.clone());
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

/// The course's own copies count, whether the student handed in none or changed ones.
fn put_given_files_beside(file: &Path, assignment: &Assignment) -> Result<()> {
    if assignment.handout.given.is_empty() {
        return Ok(());
    }
    for given in assignment.given_files_for(&SourceFile::read(file)?) {
        std::fs::write(file.with_file_name(&given.name), &given.text)?;
    }
    Ok(())
}
