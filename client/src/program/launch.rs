//! How to start a program: as given, or through the runner for its language.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tokio::process::Command;

use super::child::{Child, Reply};
use super::java::{self, JavaFile};
use super::options::{ProgramKind, ProgramOptions};
use super::output::restore_line_breaks;
use super::source::{self, Language};
use super::timer::within;
use super::tools::{Tool, use_unicode};
use crate::text::background::Printer;

/// Compiling and loading are not thinking, so a short `--timeout` does not shorten this.
const TIME_TO_LOAD: Duration = Duration::from_secs(60);

/// What `grade` sets up for a submission.
#[derive(Serialize, Deserialize)]
pub(crate) struct Grading {
    pub tool: Tool,
    /// The only folder that the program may write to. `None` leaves it free.
    pub confine_to: Option<PathBuf>,
    /// It is used only if the file has no function that ttt can call.
    pub adapter: Option<PathBuf>,
}

pub(crate) enum Purpose {
    Check,
    Grade(Grading),
    /// The program's debugging goes to this printer.
    Play(Printer),
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct NoFunction(String);

pub(super) struct Launch {
    pub kind: ProgramKind,
    /// A Python file with no function is run as a program. If it prints no move, this is the error.
    pub missing_function: Option<String>,
    /// A likely cause of failures, from reading the source.
    pub hint: Option<String>,
    words: Vec<OsString>,
    /// The runner starts its lines with this, so that no student's output is taken for one.
    prefix: String,
    time_to_load: Duration,
    purpose: Purpose,
    folder: Option<TempDir>,
}

impl Launch {
    /// Also returns the first process, loaded and ready.
    pub(super) async fn prepare(
        options: &ProgramOptions,
        purpose: Purpose,
    ) -> Result<(Launch, Child)> {
        let mut launch = Launch {
            kind: ProgramKind::Lines,
            missing_function: None,
            hint: None,
            words: options.command.clone(),
            prefix: format!("{:032x}", rand::random::<u128>()),
            time_to_load: options.timeout.max(TIME_TO_LOAD),
            purpose,
            folder: None,
        };
        let child = match &options.file {
            Some(file) => launch.load_file(file, options.adapter.as_deref()).await?,
            None => launch.start().await?,
        };
        Ok((launch, child))
    }

    async fn load_file(&mut self, file: &Path, adapter: Option<&Path>) -> Result<Child> {
        let shown = file.display();
        let not_source = format!(
            "{shown} is not a .java or .py file; put any other program after --, as in: -- ./my-ai"
        );
        let language = Language::of(file).context(not_source)?;
        let text = read(file)?;
        if let Some(adapter) = adapter {
            ensure!(
                Language::of(adapter) == Some(language),
                "the adapter must be in the same language as {shown}"
            );
            read(adapter)?;
        }
        let folder = TempDir::new().context("cannot make a temporary folder; check TMPDIR")?;
        let (tool, fallback_adapter) = match &self.purpose {
            Purpose::Grade(grading) => (grading.tool.clone(), grading.adapter.clone()),
            Purpose::Check | Purpose::Play(_) => (Tool::find(language, folder.path()).await?, None),
        };
        self.folder = Some(folder);
        self.hint = source::empty_square_hint(language, &text);
        // Compiling only to learn that there is no function would double the time.
        let needs_fallback = language == Language::Java && !JavaFile::read(file)?.has_move_ai();
        let adapter = adapter.or(fallback_adapter.as_deref().filter(|_| needs_fallback));
        let first_try = self.load_with(language, &tool, file, adapter).await;
        let has_no_function = self.missing_function.is_some()
            || first_try.as_ref().is_err_and(|it| it.is::<NoFunction>());
        if has_no_function && adapter.is_none() && fallback_adapter.is_some() {
            drop(first_try);
            self.missing_function = None;
            return self.load_with(language, &tool, file, fallback_adapter.as_deref()).await;
        }
        first_try
    }

    async fn load_with(
        &mut self,
        language: Language,
        tool: &Tool,
        file: &Path,
        adapter: Option<&Path>,
    ) -> Result<Child> {
        self.kind = ProgramKind::Function { language, adapted: adapter.is_some() };
        if adapter.is_some() {
            self.hint = None;
        }
        if language == Language::Java {
            self.words = self.java_command(tool, file, adapter)?;
            return self.start().await;
        }
        let file = std::path::absolute(file)?;
        let python = [tool.program.clone().into(), "-B".into()];
        self.words = python.to_vec();
        self.words.extend([tool.runner.clone().into(), (&self.prefix).into(), file.clone().into()]);
        self.words.extend(adapter.map(std::path::absolute).transpose()?.map(OsString::from));
        let (child, found) = self.start_runner().await?;
        let Some(missing_function) = found.strip_prefix("program") else { return Ok(child) };
        drop(child);
        self.missing_function =
            (!missing_function.is_empty()).then(|| restore_line_breaks(missing_function.trim()));
        self.kind = ProgramKind::Lines;
        self.hint = None;
        self.words = python.into_iter().chain([file.into()]).collect();
        self.start().await
    }

    /// The runner compiles copies in UTF-8, which are in folders numbered from 0.
    fn java_command(
        &self,
        tool: &Tool,
        file: &Path,
        adapter: Option<&Path>,
    ) -> Result<Vec<OsString>> {
        let mut files = vec![JavaFile::read(file)?];
        if let Some(adapter) = adapter {
            let mut adapter = JavaFile::read(adapter)?;
            adapter.move_to_package_of(&files[0]);
            files.insert(0, adapter);
        }
        let own = self.folder.as_ref().context("there is no temporary folder")?.path();
        let work = own.join(if adapter.is_some() { "adapted" } else { "plain" });
        for (number, file) in java::with_needed_neighbours(files).iter().enumerate() {
            let folder = work.join(number.to_string());
            std::fs::create_dir_all(&folder)?;
            std::fs::write(folder.join(file.path.file_name().unwrap_or_default()), &file.text)?;
        }
        let libraries = std::env::var_os("CLASSPATH").unwrap_or_default();
        let libraries =
            std::env::split_paths(&libraries).filter(|path| !path.as_os_str().is_empty());
        let class_path = std::env::join_paths([tool.runner.clone()].into_iter().chain(libraries))?;
        // Without its statistics file, a JVM that is killed leaves nothing behind.
        let mut words: Vec<OsString> = vec![tool.program.clone().into(), "-XX:-UsePerfData".into()];
        if !matches!(self.purpose, Purpose::Play(_)) {
            // A check is short, so a quick start is worth more than the fastest code.
            words.extend(
                ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms32m"].map(OsString::from),
            );
        }
        if matches!(self.purpose, Purpose::Grade(_)) {
            words.push("-Xmx1g".into());
        }
        words.extend([
            "-cp".into(),
            class_path,
            "TttRunner".into(),
            (&self.prefix).into(),
            work.into(),
        ]);
        Ok(words)
    }

    pub(super) async fn start(&self) -> Result<Child> {
        match self.kind {
            ProgramKind::Function { .. } => Ok(self.start_runner().await?.0),
            ProgramKind::Lines => self.spawn(None),
        }
    }

    /// Waits until the runner is ready, and returns what else it said.
    async fn start_runner(&self) -> Result<(Child, String)> {
        let mut child = self.spawn(Some(self.prefix.clone()))?;
        let why = match within(self.time_to_load, child.reply()).await {
            Some(Reply::Line(line)) => {
                return match line.split_once(' ').unwrap_or((&line, "")) {
                    ("ready", rest) => Ok((child, rest.into())),
                    ("missing", why) => Err(NoFunction(restore_line_breaks(why)).into()),
                    (_, why) => Err(anyhow!(restore_line_breaks(why))),
                };
            }
            Some(Reply::Exited(status)) => {
                format!("the file stopped while it was being loaded ({status})")
            }
            None => format!(
                "the file was still loading after {:?}; look for an endless loop outside its functions",
                self.time_to_load
            ),
        };
        bail!([vec![why], child.kill_and_take_output().await].concat().join("\n"))
    }

    fn spawn(&self, prefix: Option<String>) -> Result<Child> {
        let mut words = Vec::new();
        if let Purpose::Grade(Grading { tool, confine_to: Some(writable), adapter }) = &self.purpose
        {
            words.extend([std::env::current_exe()?.into(), "confine".into(), writable.into()]);
            words.extend(tool.installation.iter().chain(adapter).map(OsString::from));
            words.push("--".into());
        }
        words.extend(self.words.iter().cloned());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        if let ProgramKind::Function { language: Language::Java, .. } = self.kind {
            use_unicode(&mut command);
        }
        let echo =
            if let Purpose::Play(printer) = &self.purpose { Some(printer.clone()) } else { None };
        let name = words[0].to_string_lossy();
        Child::spawn(command, prefix, echo).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                anyhow!("{name} was not found; a program in this folder needs ./ before its name")
            }
            _ => anyhow!("cannot run {name}: {error}; check that it is a program that you may run"),
        })
    }
}

fn read(file: &Path) -> Result<String> {
    source::read(file).map_err(|error| {
        anyhow!("cannot read {}: {error}; check the name and the folder", file.display())
    })
}
