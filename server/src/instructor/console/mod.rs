//! The console: the whole room in one terminal, and a line for the instructor's commands.
//!
//! It asks the server through the same socket as any command does, from a thread of its own. So it
//! can do nothing that a command cannot, and a terminal that is stuck holds up only the console.

mod class;
mod line;
mod screen;
mod session;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::sync::oneshot;

use self::session::{End, Server};
use super::log::Log;
use super::socket::{self, AdminRequest, Overview};
use crate::system;

/// The server waits this long for the terminal to be restored, and then stops all the same.
const TIME_TO_RESTORE: Duration = Duration::from_secs(2);

fn has_terminal() -> bool {
    io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && std::env::var("TERM").as_deref() != Ok("dumb")
        && system::is_in_foreground()
}

/// `ttt-server console`, for a server in another process.
pub(super) fn attach(folder: &Path) -> Result<()> {
    ensure!(has_terminal(), "the console needs a terminal; without one, use ttt-server status");
    let _: Overview = socket::ask(folder, &AdminRequest::Overview)?;
    let (_keep_open, closing) = mpsc::channel();
    session::run(folder, Server::Elsewhere, &closing)?;
    Ok(())
}

/// The console in the server's own terminal. Dropping it gives the terminal back.
pub(super) struct Console {
    /// Ctrl-C was pressed.
    stop: oneshot::Receiver<()>,
    close: mpsc::Sender<()>,
    /// Nothing is sent on this. It closes when the console's thread ends.
    ended: mpsc::Receiver<()>,
}

impl Console {
    /// It is `None` where there is no terminal to fill.
    pub(super) fn start(folder: &Path, log: Log) -> io::Result<Option<Console>> {
        if !has_terminal() {
            return Ok(None);
        }
        system::refuse_to_suspend()?;
        let (ask_to_stop, stop) = oneshot::channel();
        let (close, closing) = mpsc::channel();
        let (running, ended) = mpsc::channel();
        let folder = folder.to_owned();
        log.set_terminal_taken(true);
        std::thread::spawn(move || {
            let end = session::run(&folder, Server::Here, &closing);
            log.set_terminal_taken(false);
            if system::is_in_foreground() {
                log.print_hidden_warnings();
            }
            drop(running);
            if matches!(end, Ok(End::Interrupted)) {
                let _ = ask_to_stop.send(());
            }
        });
        Ok(Some(Console { stop, close, ended }))
    }

    /// If the console ends in any other way, the server goes on without it.
    pub(super) async fn wait_for_stop(&mut self) {
        if (&mut self.stop).await.is_err() {
            std::future::pending().await
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        let _ = self.close.send(());
        let _ = self.ended.recv_timeout(TIME_TO_RESTORE);
    }
}
