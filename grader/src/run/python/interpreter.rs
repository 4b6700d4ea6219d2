//! Finds Python on this machine.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use tokio::process::Command;

use crate::run::output::printable;
use crate::run::tools::{Tool, run, settings_linked_from};
use crate::system::PYTHONS;

const PYTHON_RUNNER: &str = include_str!("runner.py");
const PYTHON_IN_THE_SANDBOX: &str = include_str!("ttt_confined.py");
const OLDEST_PYTHON: (u32, u32) = (3, 8);
/// Every Python, however old, can run this.
const ASK_PYTHON: &str = "import json, sys; print(json.dumps([sys.version_info[:2], sys.executable, \
                          [sys.prefix, getattr(sys, 'base_prefix', '')], sys.path[1:]]))";

/// The runner is written into `folder`.
pub(super) async fn find(folder: &Path) -> Result<Tool> {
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
        let settings = installation.iter().flat_map(|folder| settings_linked_from(folder, 0));
        installation.extend(Vec::from_iter(settings));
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
