//! Finds the JDK on this machine, and starts the runner with it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use tokio::process::Command;

use super::cache::Cache;
use crate::run::language::words_for;
use crate::run::launch::Purpose;
use crate::run::tools::{Tool, run, settings_linked_from};

/// The name and the text of each of the runner's files.
const RUNNER: [(&str, &str); 2] = [
    ("TttRunner.java", include_str!("TttRunner.java")),
    ("TttHook.java", include_str!("TttHook.java")),
];

/// The `java` on the PATH may be older than `javac`, so the one from javac's own JDK is used.
pub(super) async fn find(folder: &Path) -> Result<Tool> {
    let (has_worked, printed) =
        javac(&["-J-XshowSettings:properties".into(), "-J-version".into()]).await?;
    let setting = |name: &str| {
        printed.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "))
    };
    let version = setting("java.version").unwrap_or("unknown");
    let does_not_work =
        || anyhow!("javac (version {version}) does not work; install a JDK, version 11 or later");
    let (true, Some(home)) = (has_worked, setting("java.home").map(PathBuf::from)) else {
        return Err(does_not_work());
    };
    let cache = Cache::for_build(&[version, RUNNER[0].1, RUNNER[1].1]);
    if cache.fetch(folder).is_err() {
        if !compile_runner(folder).await? {
            return Err(does_not_work());
        }
        // Without the cache, the next check is only slower.
        let _ = cache.store(folder);
    }
    let class_path = std::env::var_os("CLASSPATH").unwrap_or_default();
    let libraries = std::env::split_paths(&class_path).filter(|path| path.is_absolute());
    let libraries =
        libraries.map(|path| if path.ends_with("*") { path.with_file_name("") } else { path });
    // Some builds of Java keep libraries of their own in a `lib` folder above their home.
    let above = home.ancestors().find(|folder| folder.ends_with("lib")).map(Path::to_owned);
    let mut installation: Vec<PathBuf> = libraries.chain(above).collect();
    installation.extend([home.clone(), folder.into()]);
    installation.extend(settings_linked_from(&home.join("lib"), 1));
    installation.extend(settings_linked_from(&home.join("conf"), 3));
    // This one holds the passwords for managing a running Java from outside.
    installation.retain(|path| !path.to_string_lossy().contains("jmxremote"));
    Ok(Tool { program: home.join("bin").join("java"), runner: folder.into(), installation })
}

/// Returns whether it succeeded, and all that it printed.
async fn javac(arguments: &[OsString]) -> Result<(bool, String)> {
    let mut javac = Command::new("javac");
    javac.args([
        "-J-XX:TieredStopAtLevel=1",
        "-J-Dfile.encoding=UTF-8",
        "-J-Dstderr.encoding=UTF-8",
    ]);
    use_unicode(javac.args(arguments));
    let missing = "javac was not found; install a JDK, so that java and javac are on your PATH";
    run(&mut javac).await?.context(missing)
}

/// Returns whether it succeeded.
async fn compile_runner(folder: &Path) -> Result<bool> {
    // This way of joining text starts much faster than the usual one.
    let mut arguments: Vec<OsString> = vec!["-proc:none".into(), "-XDstringConcat=inline".into()];
    arguments.extend(["-cp".into(), folder.into(), "-d".into(), folder.into()]);
    for (name, text) in RUNNER {
        std::fs::write(folder.join(name), text)?;
        arguments.push(folder.join(name).into());
    }
    Ok(javac(&arguments).await?.0)
}

pub(super) fn runner_command(tool: &Tool, purpose: &Purpose, prefix: &str) -> Result<Command> {
    let libraries = std::env::var_os("CLASSPATH").unwrap_or_default();
    let libraries = std::env::split_paths(&libraries).filter(|path| !path.as_os_str().is_empty());
    let class_path = std::env::join_paths([tool.runner.clone()].into_iter().chain(libraries))?;
    // Without its statistics file, a JVM that is killed leaves nothing behind.
    let mut flags = vec!["-XX:-UsePerfData", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8"];
    if !matches!(purpose, Purpose::Play(_)) {
        // A check is short, so a quick start is worth more than the fastest code.
        flags.extend(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms32m"]);
        // A result must not depend on whether this machine has a screen.
        flags.push("-Djava.awt.headless=true");
    }
    let mut words = words_for(tool, &flags);
    if matches!(purpose, Purpose::Grade(_)) {
        words.push("-Xmx1g".into());
        // Java takes neither folder from the environment.
        for property in ["-Djava.io.tmpdir=", "-Duser.home="] {
            let mut flag = OsString::from(property);
            flag.push(std::env::temp_dir());
            words.push(flag);
        }
    }
    words.extend(["-cp".into(), class_path, "TttRunner".into(), prefix.into()]);
    let mut command = purpose.command(&words)?;
    use_unicode(&mut command);
    Ok(command)
}

/// Under a locale such as `C`, Java cannot open a path that has an accent in it.
fn use_unicode(command: &mut Command) {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable).unwrap_or_default();
    if !locale.to_lowercase().replace('-', "").contains("utf8") {
        command.env("LC_ALL", "C.UTF-8");
    }
}
