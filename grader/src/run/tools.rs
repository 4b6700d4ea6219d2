//! Finds Java or Python on this machine, and makes ttt's runner ready for it.

use std::io::{ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tokio::process::Command;

use super::language::Language;
use super::output::printable;
use super::timer::{Limit, within};
use crate::system::PYTHONS;

const JAVA_RUNNER: &str = include_str!("runners/TttRunner.java");
const PYTHON_RUNNER: &str = include_str!("runners/runner.py");
const PYTHON_IN_THE_SANDBOX: &str = include_str!("runners/ttt_confined.py");
const TIME_TO_ANSWER: Duration = Duration::from_secs(60);
const OLDEST_PYTHON: (u32, u32) = (3, 8);
/// Every Python, however old, can run this.
const ASK_PYTHON: &str = "import json, sys; print(json.dumps([sys.version_info[:2], sys.executable, \
                          [sys.prefix, getattr(sys, 'base_prefix', '')], sys.path[1:]]))";

/// A language's own program, ready to run students' files.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tool {
    /// Its real path, which skips any slow wrapper such as pyenv's at every start.
    pub program: PathBuf,
    /// Python's script, or the folder of Java's class.
    pub runner: PathBuf,
    /// All that it must be able to read.
    pub installation: Vec<PathBuf>,
}

impl Tool {
    /// The runner is kept in `folder`.
    pub(crate) async fn find(language: Language, folder: &Path) -> Result<Tool> {
        let mut tool = match language {
            Language::Java => find_java(folder).await?,
            Language::Python => find_python(folder).await?,
        };
        // A cluster's modules keep a language's libraries in folders of their own.
        let libraries = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        tool.installation
            .extend(std::env::split_paths(&libraries).filter(|path| path.is_absolute()));
        Ok(tool)
    }
}

/// Under a locale such as `C`, Java cannot open a path that has an accent in it.
pub(super) fn use_unicode(command: &mut Command) {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable).unwrap_or_default();
    if !locale.to_lowercase().replace('-', "").contains("utf8") {
        command.env("LC_ALL", "C.UTF-8");
    }
}

/// Returns whether it succeeded and all that it printed, or `None` if it is not installed.
pub(super) async fn run(command: &mut Command) -> Result<Option<(bool, String)>> {
    let name = command.as_std().get_program().to_string_lossy().into_owned();
    // A pipe would stay open for as long as any helper that the command leaves running.
    let mut output = tempfile::tempfile().context("cannot make a temporary file; check TMPDIR")?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
    let status = match within(Limit::of(TIME_TO_ANSWER), command.kill_on_drop(true).status()).await
    {
        Some(Ok(status)) => status,
        Some(Err(error)) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Some(Err(error)) => bail!("cannot run {name}: {error}; reinstall it"),
        None => bail!("{name} does not answer; reinstall it"),
    };
    let mut printed = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut printed)?;
    Ok(Some((status.success(), String::from_utf8_lossy(&printed).into_owned())))
}

/// The `java` on the PATH may be older than `javac`, so the one from javac's own JDK is used.
async fn find_java(folder: &Path) -> Result<Tool> {
    let source = folder.join("TttRunner.java");
    std::fs::write(&source, JAVA_RUNNER)?;
    let mut javac = Command::new("javac");
    javac.args([
        "-J-XX:TieredStopAtLevel=1",
        "-J-XshowSettings:properties",
        "-J-Dfile.encoding=UTF-8",
        "-J-Dstderr.encoding=UTF-8",
        "-proc:none",
    ]);
    // This way of joining text starts much faster than the usual one.
    javac.arg("-XDstringConcat=inline").arg("-cp").arg(folder).arg(source);
    use_unicode(&mut javac);
    let missing = "javac was not found; install a JDK, so that java and javac are on your PATH";
    let (has_worked, printed) = run(&mut javac).await?.context(missing)?;
    let setting = |name: &str| {
        printed.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "))
    };
    let (true, Some(home)) = (has_worked, setting("java.home").map(PathBuf::from)) else {
        let version = setting("java.version").unwrap_or("unknown");
        bail!("javac (version {version}) does not work; install a JDK, version 11 or later");
    };
    let class_path = std::env::var_os("CLASSPATH").unwrap_or_default();
    let libraries = std::env::split_paths(&class_path).filter(|path| path.is_absolute());
    let libraries =
        libraries.map(|path| if path.ends_with("*") { path.with_file_name("") } else { path });
    // Some builds of Java keep libraries of their own in a `lib` folder above their home.
    let above = home.ancestors().find(|folder| folder.ends_with("lib")).map(Path::to_owned);
    let installation = libraries.chain(above).chain([home.clone(), folder.into()]).collect();
    Ok(Tool { program: home.join("bin").join("java"), runner: folder.into(), installation })
}

async fn find_python(folder: &Path) -> Result<Tool> {
    type Facts = ((u32, u32), PathBuf, [PathBuf; 2], Vec<PathBuf>);
    let mut why_not = Vec::new();
    for name in PYTHONS {
        // It runs in an empty folder, so that a student's own json.py is not imported.
        let answer = run(Command::new(name).args(["-c", ASK_PYTHON]).current_dir(folder)).await?;
        let Some((_, printed)) = answer else { continue };
        let facts = printed.lines().find_map(|line| serde_json::from_str::<Facts>(line).ok());
        let Some((version @ (major, minor), program, prefixes, mut installation)) = facts else {
            let printed = printable(&printed);
            why_not.push(format!(
                "{name} is there, but does not start; repair it. It says:\n{printed}"
            ));
            continue;
        };
        if version < OLDEST_PYTHON {
            why_not.push(format!(
                "{name} is Python {major}.{minor}, which is too old; install Python 3.8 or later"
            ));
            continue;
        }
        let runner = folder.join("runner.py");
        std::fs::write(&runner, PYTHON_RUNNER)?;
        std::fs::write(folder.join("ttt_confined.py"), PYTHON_IN_THE_SANDBOX)?;
        installation.extend(
            prefixes
                .iter()
                .flat_map(|prefix| ["bin", "lib", "pyvenv.cfg"].map(|name| prefix.join(name))),
        );
        installation.extend([program.clone(), folder.into()]);
        return Ok(Tool { program, runner, installation });
    }
    let missing =
        format!("{} was not found; install Python 3, so that it is on your PATH", PYTHONS[0]);
    bail!(why_not.into_iter().next().unwrap_or(missing))
}
