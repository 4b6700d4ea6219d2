//! Windows. Files take their permissions from their folder, and a user's own folder is private.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tokio::process::{Child, Command};
use tokio::signal::windows::{CtrlBreak, CtrlC, CtrlClose, ctrl_break, ctrl_c, ctrl_close};
use win32job::{ExtendedLimitInfo, Job};

use super::Signal;

/// The commands that may start Python, best first. `python3` is often a stub that opens the Store.
pub(crate) const PYTHONS: &[&str] = &["py", "python", "python3"];

pub(crate) struct Signals(CtrlC, CtrlBreak, CtrlClose);

impl Signals {
    pub(crate) fn catch() -> io::Result<Signals> {
        Ok(Signals(ctrl_c()?, ctrl_break()?, ctrl_close()?))
    }

    pub(crate) async fn next(&mut self) -> Signal {
        tokio::select! {
            _ = self.0.recv() => Signal::Interrupt,
            _ = self.1.recv() => Signal::Terminate,
            _ = self.2.recv() => Signal::Terminate,
        }
    }
}

/// Nothing can be suspended here.
pub(crate) fn on_suspend_signal(_: impl Fn() + Send + 'static) -> io::Result<()> {
    Ok(())
}

pub(crate) fn suspend() {}

/// Tells whether the console now understands them.
pub(crate) fn turn_on_escape_codes() -> bool {
    ratatui::crossterm::ansi_support::supports_ansi()
}

/// After a double click, or a file dropped on the program, the window would close with the error.
pub(crate) fn keep_window_open() {
    let may_be_clicked = std::env::args_os().skip(1).all(|word| Path::new(&word).is_absolute());
    if may_be_clicked && io::stdin().is_terminal() && io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "Press Enter to close. ");
        let _ = io::stdin().read_line(&mut String::new());
    }
}

/// A real path here starts with `\\?\`, which many programs cannot use.
pub(crate) fn path_as_programs_see_it(path: &Path) -> PathBuf {
    path.into()
}

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub(crate) fn private_file_options() -> OpenOptions {
    File::options()
}

/// A child and every process that it starts. They are all killed when this is dropped.
pub(crate) struct ProcessTree {
    _job: Job,
}

impl ProcessTree {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<(Child, ProcessTree)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let child = command.kill_on_drop(true).spawn()?;
        if let Some(handle) = child.raw_handle() {
            // This fails if the child has ended already, which is no harm.
            let _ = job.assign_process(handle as isize);
        }
        Ok((child, ProcessTree { _job: job }))
    }
}

pub(crate) const CAN_CONFINE: bool = false;

pub(crate) fn missing_confinement() -> Option<&'static str> {
    Some("only Linux can confine programs, so they run with all your rights")
}

pub(crate) fn run_confined(_: &Path, _: &[PathBuf], _: &[OsString]) -> anyhow::Result<()> {
    anyhow::bail!("only Linux can confine programs")
}
