//! What Linux and macOS share.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;
use std::task::Poll;

use rustix::process;
use tokio::signal::unix::{self as signals, SignalKind, signal};

use super::Signal;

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
        if !is_under_nohup() {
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

/// `nohup` sets the hang-up signal to be ignored, and catching it would undo that.
#[cfg(target_os = "linux")]
fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    // The lowest bit is the hang-up's.
    ignored
        .and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok())
        .is_some_and(|mask| mask & 1 == 1)
}

/// `nohup` sends output to a file, and macOS gives no safe way to learn more.
#[cfg(not(target_os = "linux"))]
fn is_under_nohup() -> bool {
    use std::io::IsTerminal;
    !io::stdout().is_terminal() && !io::stderr().is_terminal()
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

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub(crate) fn private_file_options() -> OpenOptions {
    let mut options = File::options();
    options.mode(0o600);
    options
}
