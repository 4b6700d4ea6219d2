//! The life of one connection, whatever carries its messages.
//!
//! Each connection has a task of its own, and that task knows nothing about games. It only passes
//! messages between its socket and the hub. All waiting for a slow or silent client happens here,
//! so one bad link can never delay another player.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};
use ttt_protocol::{ClientMessage, Kind, SILENCE_LIMIT, ServerMessage, WireError};

use super::admission::{Admission, Peer};
use super::heartbeat::{Beat, Heartbeat};
use crate::driver::Outbox;
use crate::hub::dismissal::Dismissal;
use crate::hub::event::{ConnId, Event};
use crate::hub::output::Outgoing;

/// A client is dropped when this many messages wait behind a write that is stuck.
pub(super) const MAX_UNSENT: usize = 64;
pub(super) const TIME_TO_CLOSE: Duration = Duration::from_secs(1);

/// Carries messages to and from one client. A terminal uses frames and a browser a WebSocket, and
/// this trait lets both share the rest of the file. A link
/// that has gone is a [`WireError::Io`].
pub(crate) trait Transport {
    const KIND: Kind;

    /// `select!` drops this future whenever something else is ready first. So it must be safe to
    /// cancel: half a message must stay in the transport's buffer, not in the future.
    async fn receive(&mut self) -> Result<ClientMessage, Dismissal>;
    /// Only `flush` writes, so that several messages cost one call of the kernel.
    async fn queue(&mut self, message: &ServerMessage) -> Result<(), Dismissal>;
    async fn queue_goodbye(&mut self, why: &Dismissal) -> Result<(), Dismissal>;
    async fn flush(&mut self) -> Result<(), Dismissal>;
    /// Ends the link without losing what has been flushed.
    async fn close(&mut self);

    /// Describes a message that has only partly arrived, if there is one.
    fn unfinished_frame(&self) -> Option<Dismissal> {
        None
    }
}

pub(crate) async fn serve<T: Transport>(transport: &mut T, admission: &Admission, mut peer: Peer) {
    let conn = ConnId::unique();
    // It is boxed, or every player's task would keep the memory that it needs.
    let outcome = match Box::pin(admit(transport, admission, conn, &mut peer)).await {
        Ok(mut outbox) => {
            let outcome = relay(transport, admission, conn, &mut outbox).await;
            // However the link ended, the hub must hear of it, or the player would seem to be here.
            admission.driver.send_event(Instant::now(), Event::Closed(conn)).await;
            outcome
        }
        Err(why) => Err(why),
    };
    match outcome {
        Ok(()) => {
            let _ = timeout(TIME_TO_CLOSE, transport.close()).await;
        }
        Err(why) => Box::pin(refuse(transport, admission, &peer, &why)).await,
    }
}

/// Tells the instructor and the client why the link ends, unless it has gone already.
pub(crate) async fn refuse(
    transport: &mut impl Transport,
    admission: &Admission,
    peer: &Peer,
    why: &Dismissal,
) {
    if !matches!(why, Dismissal::Wire(WireError::Io(_))) {
        admission.report(peer, why).await;
        say_goodbye(transport, why).await;
    }
}

pub(crate) async fn say_goodbye(transport: &mut impl Transport, why: &Dismissal) {
    let send_and_close = async {
        let _ = transport.queue_goodbye(why).await;
        let _ = transport.flush().await;
        transport.close().await;
    };
    let _ = timeout(TIME_TO_CLOSE, send_and_close).await;
}

async fn admit<T: Transport>(
    transport: &mut T,
    admission: &Admission,
    conn: ConnId,
    peer: &mut Peer,
) -> Result<Outbox, Dismissal> {
    let first = match peer.in_time(transport.receive()).await {
        Err(Dismissal::SlowGreeting(limit)) => {
            return Err(transport.unfinished_frame().unwrap_or(Dismissal::SlowJoin(limit)));
        }
        other => other??,
    };
    let event = admission.admit(conn, first, T::KIND, peer).await?;
    // The outbox is opened first, because the hub answers a join at once.
    let outbox = admission.driver.open(conn).await;
    admission.driver.send_event(Instant::now(), event).await;
    Ok(outbox)
}

/// Passes messages both ways until the hub says goodbye, or something goes wrong.
async fn relay(
    transport: &mut impl Transport,
    admission: &Admission,
    conn: ConnId,
    outbox: &mut Outbox,
) -> Result<(), Dismissal> {
    let mut heartbeat = Heartbeat::new();
    let mut awaits_answer = false;
    loop {
        // This waits for three things at once, and goes on with the first that is ready.
        let first = tokio::select! {
            // They are tried in order. Sending comes first, so a client that never stops talking
            // cannot make its own answers pile up.
            biased;
            outgoing = outbox.recv() => outgoing.ok_or(Dismissal::Shutdown)?,
            message = transport.receive() => {
                let message = message?;
                let was_quiet = heartbeat.is_quiet();
                let now = heartbeat.note_heard();
                if was_quiet {
                    admission.driver.send_event(now, Event::Heard(conn)).await;
                }
                match message {
                    ClientMessage::Pong => heartbeat.note_pong()?,
                    message => admission.driver.send_event(now, Event::Received(conn, message)).await,
                }
                // A client that sends without waiting for answers lets all others go first.
                if awaits_answer {
                    tokio::task::yield_now().await;
                }
                awaits_answer = true;
                continue;
            }
            // When Wi-Fi drops, TCP tells nobody. Only a ping with no answer shows it.
            beat = heartbeat.next_beat(), if admission.heartbeats => {
                match beat.map_err(|silent| transport.unfinished_frame().unwrap_or(silent))? {
                    Beat::Ping => Arc::new(Outgoing::Message(ServerMessage::Ping)),
                    Beat::Quiet(silence) => {
                        let event = Event::Quiet(conn, silence);
                        admission.driver.send_event(Instant::now(), event).await;
                        continue;
                    }
                }
            }
        };
        if send_all(transport, first, outbox, &mut heartbeat).await? == Sent::Goodbye {
            return Ok(());
        }
        heartbeat.note_sent();
        awaits_answer = false;
    }
}

#[derive(PartialEq)]
enum Sent {
    Messages,
    Goodbye,
}

/// Sends `first` and all that is queued behind it in one write.
async fn send_all(
    transport: &mut impl Transport,
    first: Arc<Outgoing>,
    outbox: &mut Outbox,
    heartbeat: &mut Heartbeat,
) -> Result<Sent, Dismissal> {
    let mut sent = Sent::Messages;
    let mut next = Some(first);
    while let Some(outgoing) = next {
        match &*outgoing {
            Outgoing::Message(message) => {
                match message {
                    ServerMessage::Refused(_) => heartbeat.note_refusal()?,
                    ServerMessage::Match(shown) => heartbeat.note_shown(shown),
                    _ => {}
                }
                transport.queue(message).await?;
            }
            Outgoing::Goodbye(why) => {
                transport.queue_goodbye(why).await?;
                sent = Sent::Goodbye;
                break;
            }
        }
        next = outbox.try_recv().ok();
    }
    tokio::select! {
        biased;
        outcome = transport.flush() => outcome.map(|()| sent),
        () = wait_for_too_many_unsent(outbox) => Err(Dismissal::NotReading(MAX_UNSENT)),
    }
}

/// Only a stuck write counts against a client, however many messages come for it at once.
async fn wait_for_too_many_unsent(outbox: &Outbox) {
    for _ in 0..SILENCE_LIMIT.as_secs() {
        // It is boxed, or every player's task would keep the memory that it needs.
        Box::pin(sleep(Duration::from_secs(1))).await;
        if outbox.len() > MAX_UNSENT {
            return;
        }
    }
}
