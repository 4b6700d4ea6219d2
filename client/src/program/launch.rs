//! How to start a program: as given, or through the adapter for its language.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use tempfile::TempDir;
use tokio::process::Command;
use tokio::time::timeout;

use super::Options;
use super::child::{Child, Reply};
use super::listen::unfold;

const JAVA_ADAPTER: &str = include_str!("adapters/Adapter.java");
const PYTHON_ADAPTER: &str = include_str!("adapters/adapter.py");
/// Compiling and loading are not thinking, so a short `--timeout` does not shorten this.
const TIME_TO_START: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    Java,
    PythonFunction,
    PythonProgram,
    Any,
}

pub(super) struct Launch {
    pub language: Language,
    words: Vec<OsString>,
    marker: String,
    time_to_start: Duration,
    echo: bool,
    classes: Option<TempDir>,
}

impl Launch {
    pub(super) async fn prepare(options: &Options, echo: bool) -> Result<Launch> {
        let mut launch = Launch {
            language: Language::Any,
            words: options.command.clone(),
            marker: format!("{:032x}", rand::random::<u128>()),
            time_to_start: options.timeout.max(TIME_TO_START),
            echo,
            classes: None,
        };
        let Some(file) = &options.file else { return Ok(launch) };
        let shown = file.display();
        let language =
            file.extension().map(|ending| ending.to_ascii_lowercase()).unwrap_or_default();
        if language != "java" && language != "py" {
            bail!(
                "{shown} is not a .java or .py file; put any other program after --, as in: -- ./my-ai"
            );
        }
        std::fs::read(file).map_err(|error| {
            anyhow!("cannot read {shown}: {error}; check the name and the folder")
        })?;
        let file = std::path::absolute(file)?;
        if language == "java" {
            launch.use_java(&file).await?
        } else {
            launch.use_python(&file).await?
        }
        Ok(launch)
    }

    async fn use_java(&mut self, file: &Path) -> Result<()> {
        let folder = self
            .classes
            .insert(TempDir::new().context("cannot make a temporary folder; check TMPDIR")?)
            .path()
            .to_owned();
        let adapter = folder.join("Adapter.java");
        std::fs::write(&adapter, JAVA_ADAPTER)?;
        self.words = vec!["javac".into(), "-J-XX:TieredStopAtLevel=1".into(), adapter.into()];
        let mut javac = self.spawn(None)?;
        if !matches!(timeout(self.time_to_start, javac.reply()).await, Ok(Reply::Exited(status)) if status.success())
        {
            bail!(
                "javac does not work; install a JDK, version 11 or later\n{}",
                javac.last_words().await.join("\n")
            );
        }
        // Without its statistics file, a JVM that is killed leaves nothing in /tmp.
        self.words = ["java", "-XX:-UsePerfData", "-cp"].map(Into::into).into();
        self.words.extend([
            folder.clone().into(),
            "Adapter".into(),
            (&self.marker).into(),
            file.into(),
            folder.into(),
        ]);
        self.language = Language::Java;
        Ok(())
    }

    async fn use_python(&mut self, file: &Path) -> Result<()> {
        let adapter = |python: &str, mode: &str| {
            let words = [python, "-B", "-c", PYTHON_ADAPTER, &self.marker, mode];
            words.map(OsString::from).into_iter().chain([file.into()]).collect()
        };
        self.words = adapter("python3", "probe");
        let (_, found) = self.start_adapter().await?;
        // The interpreter's real path skips any slow wrapper, such as pyenv's, at every start.
        (self.language, self.words) = match found.split_once(' ') {
            Some(("function", python)) => (Language::PythonFunction, adapter(python, "serve")),
            Some((_, python)) => {
                (Language::PythonProgram, vec![python.into(), "-B".into(), file.into()])
            }
            None => bail!("python3 does not know where it is installed; reinstall it"),
        };
        Ok(())
    }

    pub(super) async fn start(&self) -> Result<Child> {
        match self.language {
            Language::Java | Language::PythonFunction => Ok(self.start_adapter().await?.0),
            Language::PythonProgram | Language::Any => self.spawn(None),
        }
    }

    /// Waits until the adapter is ready, and returns what else it said.
    async fn start_adapter(&self) -> Result<(Child, String)> {
        let mut child = self.spawn(Some(self.marker.clone()))?;
        let why = match timeout(self.time_to_start, child.reply()).await {
            Ok(Reply::Line(line)) => match line.strip_prefix("ready") {
                Some(rest) => return Ok((child, rest.trim().into())),
                None => bail!(unfold(line.trim_start_matches("fatal "))),
            },
            Ok(Reply::Exited(status)) => {
                format!("the file stopped while it was being loaded ({status})")
            }
            Err(_) => format!(
                "the file was still loading after {:?}; look for an endless loop outside its functions",
                self.time_to_start
            ),
        };
        bail!([vec![why], child.last_words().await].concat().join("\n"))
    }

    fn spawn(&self, marker: Option<String>) -> Result<Child> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        let name = self.words[0].to_string_lossy();
        Child::spawn(command, marker, self.echo).map_err(|error| match (error.kind(), &*name) {
            (io::ErrorKind::NotFound, "java" | "javac") => anyhow!(
                "{name} was not found; install a JDK, so that java and javac are on your PATH"
            ),
            (io::ErrorKind::NotFound, "python3") => {
                anyhow!("python3 was not found; install Python 3, so that it is on your PATH")
            }
            (io::ErrorKind::NotFound, _) => {
                anyhow!("{name} was not found; a program in this folder needs ./ before its name")
            }
            _ => anyhow!("cannot run {name}: {error}; check that it is a program that you may run"),
        })
    }
}
