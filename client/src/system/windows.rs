//! Windows. Files take their permissions from their folder, and a user's own folder is private.

use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use tokio::signal::windows::{CtrlBreak, CtrlC, CtrlClose, ctrl_break, ctrl_c, ctrl_close};

use super::Signal;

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

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub(crate) fn private_file_options() -> OpenOptions {
    File::options()
}
