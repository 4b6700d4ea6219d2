//! The ways in which the system asks the client to stop.

use std::io;

pub(crate) enum Signal {
    /// Ctrl-C: the player has chosen to leave.
    Interrupt,
    /// Anything else, such as a closed terminal. A seat is held.
    #[cfg_attr(not(unix), allow(dead_code))]
    Terminate,
}

/// The error with which the client ends when it is not the player who chose to.
#[derive(Debug, thiserror::Error)]
#[error(
    "ttt was stopped from outside; if a game on a server was under way, the same command resumes it"
)]
pub(crate) struct Stopped;

#[cfg(unix)]
pub(crate) struct Signals([tokio::signal::unix::Signal; 4]);

#[cfg(unix)]
impl Signals {
    pub(crate) fn catch() -> io::Result<Signals> {
        use tokio::signal::unix::{SignalKind as Kind, signal};
        let [interrupt, terminate, hangup, quit] =
            [Kind::interrupt(), Kind::terminate(), Kind::hangup(), Kind::quit()].map(signal);
        Ok(Signals([interrupt?, terminate?, hangup?, quit?]))
    }

    pub(crate) async fn next(&mut self) -> Signal {
        let [interrupt, terminate, hangup, quit] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => Signal::Interrupt,
            _ = terminate.recv() => Signal::Terminate,
            _ = hangup.recv() => Signal::Terminate,
            _ = quit.recv() => Signal::Terminate,
        }
    }
}

#[cfg(windows)]
pub(crate) struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    pub(crate) fn catch() -> io::Result<Signals> {
        tokio::signal::windows::ctrl_c().map(Signals)
    }

    pub(crate) async fn next(&mut self) -> Signal {
        self.0.recv().await;
        Signal::Interrupt
    }
}
