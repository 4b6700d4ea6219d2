//! Brings a lost link back.

use std::time::Duration;

use anyhow::{Result, bail};
use tokio::time::{Instant, sleep};
use ttt_protocol::{ClientMessage, RECONNECT_LIMIT, ServerMessage};

use super::dial::{Connection, Dialer};
use super::dial_error::DialError;
use super::link_task::{LinkEnd, LinkEvent, LinkTask};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// A forwarded port whose server is restarting looks like a server without TLS, but not for long.
const TIME_WITHOUT_TLS: Duration = Duration::from_secs(10);
const SWITCHED_TO_TLS: &str = "The server has a certificate, so this link is encrypted with TLS.";

/// Runs the task on one connection after another, until a quit or an error that redialling
/// cannot fix.
pub(super) async fn stay_connected(mut task: LinkTask, mut connection: Connection, dialer: Dialer) {
    let mut outage = None;
    let mut has_told_of_tls = false;
    let error = loop {
        if dialer.has_switched_to_tls() && !has_told_of_tls {
            has_told_of_tls = true;
            let notice = ServerMessage::Notice(SWITCHED_TO_TLS.into());
            let _ = task.incoming.send(Ok(LinkEvent::Message(notice))).await;
        }
        let why = match task.serve_connection(connection, true).await {
            LinkEnd::Quit => return,
            LinkEnd::Fatal(error) => break error,
            LinkEnd::Lost(why) => why,
        };
        // A connection that is never let in does not end the outage.
        if task.welcomed {
            outage = None;
        }
        if outage.is_none() {
            let _ = task.incoming.send(Ok(LinkEvent::Lost(why))).await;
        }
        let outage = outage.get_or_insert_with(|| Outage::begin(task.is_working()));
        let outcome = tokio::select! {
            outcome = outage.redial(|| dialer.dial()) => outcome,
            () = wait_for_quit(&mut task) => Err(anyhow::anyhow!("you left before it was back")),
        };
        match outcome {
            Ok((new, _)) => connection = new,
            Err(error) => break error.context(format!("lost the server at {}", dialer.address)),
        }
    };
    let _ = task.incoming.send(Err(error)).await;
}

async fn wait_for_quit(task: &mut LinkTask) {
    while let Some(message) = task.outgoing.recv().await
        && message != ClientMessage::Quit
    {
        task.note_sent(&message);
    }
}

struct Outage {
    since: Instant,
    pause: Duration,
    /// A student who works has no reason to give up.
    has_limit: bool,
}

impl Outage {
    fn begin(is_working: bool) -> Outage {
        Outage { since: Instant::now(), pause: FIRST_PAUSE, has_limit: !is_working }
    }

    async fn redial<W, F>(&mut self, dial: impl Fn() -> F) -> Result<W>
    where
        F: Future<Output = Result<W, DialError>>,
    {
        let mut lacks_tls_since = None;
        while !self.has_limit || self.since.elapsed() < RECONNECT_LIMIT {
            // The random part keeps a whole class from dialling at the same instant.
            sleep(self.pause.mul_f64(rand::random_range(0.5..1.0))).await;
            self.pause = (self.pause * 2).min(LONGEST_PAUSE);
            match dial().await {
                Ok(connection) => return Ok(connection),
                Err(
                    error @ (DialError::Version(_)
                    | DialError::Untrusted(_)
                    | DialError::CannotUseTls(_)),
                ) => bail!(error),
                Err(error @ DialError::NoTls(_))
                    if lacks_tls_since.get_or_insert_with(Instant::now).elapsed()
                        > TIME_WITHOUT_TLS =>
                {
                    bail!(error)
                }
                Err(_) => {}
            }
        }
        bail!("it was not back within ten minutes; when it is, run the same command")
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn redialling_backs_off_unevenly_and_ends_after_ten_minutes() {
        let start = Instant::now();
        let attempts = RefCell::new(vec![start]);
        let refuse = || async {
            attempts.borrow_mut().push(Instant::now());
            Err::<(), _>(DialError::Refused)
        };
        assert!(Outage::begin(false).redial(refuse).await.is_err());
        assert!((600..=603).contains(&start.elapsed().as_secs()));
        let pauses: Vec<_> =
            attempts.borrow().windows(2).map(|pair| (pair[1] - pair[0]).as_millis()).collect();
        assert!(pauses[0] <= 101 && pauses[6..].iter().all(|pause| (1500..=3001).contains(pause)));
        assert!(pauses[6..].iter().any(|&pause| pause != pauses[6]));
    }
}
