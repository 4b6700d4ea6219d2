//! All that differs between operating systems. `unix` and `windows` offer the same items.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use tokio_util::sync::CancellationToken;

#[cfg(unix)]
pub(crate) use self::unix::*;
#[cfg(windows)]
pub(crate) use self::windows::*;

pub(crate) enum Signal {
    /// Ctrl-C: the player has chosen to leave.
    Interrupt,
    /// Anything else, such as a closed terminal. A seat is held.
    Terminate,
}

impl Signals {
    /// A token that the first signal cancels.
    pub(crate) fn into_token(mut self) -> CancellationToken {
        let stop = CancellationToken::new();
        let on_signal = stop.clone();
        tokio::spawn(async move {
            self.next().await;
            on_signal.cancel();
        });
        stop
    }
}

/// The error with which the client ends when it is not the player who chose to.
#[derive(Debug, thiserror::Error)]
#[error(
    "ttt was stopped from outside; if a game on a server was under way, the same command resumes it"
)]
pub(crate) struct Stopped;
