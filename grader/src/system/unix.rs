//! What Linux and macOS share.

use std::io;
use std::path::{Path, PathBuf};

use rustix::process::{self, Pid};
use tokio::process::{Child, Command};

#[cfg(target_os = "linux")]
use super::linux as this;
#[cfg(not(target_os = "linux"))]
use super::not_linux as this;

/// The commands that may start Python, best first.
pub(crate) const PYTHONS: &[&str] = &["python3", "python"];

/// A program is told its folder's real path, with every link followed.
pub(crate) fn path_as_programs_see_it(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or(path.into())
}

/// A child and every process that it starts. They are all killed when this is dropped.
pub(crate) struct ProcessTree(Option<Pid>);

impl ProcessTree {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, ProcessTree)> {
        this::adopt_orphans();
        let child = command.process_group(0).spawn()?;
        let group = child.id().and_then(|id| Pid::from_raw(id as i32));
        Ok((child, ProcessTree(group)))
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        if let Some(group) = self.0 {
            let _ = process::kill_process_group(group, process::Signal::KILL);
        }
        this::kill_orphans();
    }
}
