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
pub(crate) struct Signals {
    interrupt: tokio::signal::unix::Signal,
    others: Vec<tokio::signal::unix::Signal>,
}

#[cfg(unix)]
impl Signals {
    pub(crate) fn catch() -> io::Result<Signals> {
        use tokio::signal::unix::{SignalKind as Kind, signal};
        let others = [
            Kind::terminate(),
            Kind::hangup(),
            Kind::quit(),
            Kind::alarm(),
            Kind::user_defined1(),
            Kind::user_defined2(),
        ];
        Ok(Signals {
            interrupt: signal(Kind::interrupt())?,
            others: others.map(signal).into_iter().collect::<io::Result<_>>()?,
        })
    }

    pub(crate) async fn next(&mut self) -> Signal {
        use std::task::Poll;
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
