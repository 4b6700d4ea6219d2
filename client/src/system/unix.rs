//! What Linux and macOS share.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::task::Poll;

use rustix::process::{self, Pid};
use tokio::process::{Child, Command};
use tokio::signal::unix::{self as signals, SignalKind, signal};

use super::Signal;
#[cfg(target_os = "linux")]
use super::linux as this;
#[cfg(not(target_os = "linux"))]
use super::macos as this;
pub(crate) use this::{CAN_CONFINE, missing_confinement, run_confined};

/// The commands that may start Python, best first.
pub(crate) const PYTHONS: &[&str] = &["python3", "python"];

pub(crate) struct Signals {
    interrupt: signals::Signal,
    others: Vec<signals::Signal>,
}

impl Signals {
    pub(crate) fn catch() -> io::Result<Signals> {
        let mut others = vec![
            SignalKind::terminate(),
            SignalKind::quit(),
            SignalKind::alarm(),
            SignalKind::user_defined1(),
            SignalKind::user_defined2(),
        ];
        if !this::is_under_nohup() {
            others.push(SignalKind::hangup());
        }
        let others = others.into_iter().map(signal).collect::<io::Result<_>>()?;
        Ok(Signals { interrupt: signal(SignalKind::interrupt())?, others })
    }

    pub(crate) async fn next(&mut self) -> Signal {
        let other = std::future::poll_fn(|context| {
            let caught = self.others.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
            if caught { Poll::Ready(()) } else { Poll::Pending }
        });
        tokio::select! {
            _ = self.interrupt.recv() => Signal::Interrupt,
            () = other => Signal::Terminate,
        }
    }
}

/// Calls `asked` whenever another process asks us to suspend.
pub(crate) fn on_suspend_signal(asked: impl Fn() + Send + 'static) -> io::Result<()> {
    let mut signals = signal(SignalKind::from_raw(process::Signal::TSTP.as_raw()))?;
    tokio::spawn(async move {
        while signals.recv().await.is_some() {
            asked();
        }
    });
    Ok(())
}

/// Returns when the shell continues us. As Ctrl-Z does, it also stops a script that ran us.
pub(crate) fn suspend() {
    let _ = if rustix::termios::tcgetpgrp(io::stdin()) == Ok(process::getpgrp()) {
        process::kill_current_process_group(process::Signal::STOP)
    } else {
        process::kill_process(process::getpid(), process::Signal::STOP)
    };
}

pub(crate) fn turn_on_escape_codes() -> bool {
    true
}

/// Only on Windows does a window close with its program.
pub(crate) fn keep_window_open() {}

/// A program is told its folder's real path, with every link followed.
pub(crate) fn path_as_programs_see_it(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or(path.into())
}

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub(crate) fn private_file_options() -> OpenOptions {
    let mut options = File::options();
    options.mode(0o600);
    options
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
