//! All that differs between operating systems. `unix` and `windows` offer the same items.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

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

/// The error with which the client ends when it is not the player who chose to.
#[derive(Debug, thiserror::Error)]
#[error(
    "ttt was stopped from outside; if a game on a server was under way, the same command resumes it"
)]
pub(crate) struct Stopped;
