//! The life of one connection, whatever carries its messages.
//!
//! Each connection has a task of its own, and that task knows nothing about games. It only passes
//! messages between its socket and the hub. All waiting for a slow or silent client happens here,
//! so one bad link can never delay another player.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures_util::{Stream, StreamExt};
use tokio::time::{Instant, sleep, timeout};
use ttt_protocol::{ClientMessage, Kind, SILENCE_LIMIT, ServerMessage, WireError};

use super::admission::{Admission, Peer};
use super::heartbeat::{Beat, Heartbeat};
use super::pace::is_paced;
use crate::driver::Outbox;
use crate::net::goodbye::Goodbye;
use ttt_hub::ConnId;
use ttt_hub::Event;
use ttt_hub::{Outgoing, Reader};

/// A client is dropped when this many messages wait behind a write that is stuck.
pub(super) const MAX_UNSENT: usize = 64;
pub(super) const TIME_TO_CLOSE: Duration = Duration::from_secs(1);

/// How many connections there have been, so that each gets a number of its own.
static CONNECTIONS: AtomicU64 = AtomicU64::new(0);

/// Carries messages to and from one client. A terminal uses frames and a browser a WebSocket, and
/// this trait lets both share the rest of the file. A link
/// that has gone is a [`WireError::Io`].
pub(crate) trait Transport {
    const KIND: Kind;
    const READER: Reader;

    /// `select!` drops this future whenever something else is ready first. So it must be safe to
    /// cancel: half a message must stay in the transport's buffer, not in the future.
    async fn read_message(&mut self) -> Result<ClientMessage, Goodbye>;
    /// Only `flush` writes, so that several messages cost one call of the kernel.
    async fn queue(&mut self, message: &ServerMessage) -> Result<(), Goodbye>;
    async fn queue_goodbye(&mut self, why: &Goodbye) -> Result<(), Goodbye>;
    async fn flush(&mut self) -> Result<(), Goodbye>;
    /// Ends the link without losing what has been flushed.
    async fn close(&mut self);

    /// Describes a message that has only partly arrived, if there is one.
    fn unfinished_frame(&self) -> Option<Goodbye> {
        None
    }
}

pub(crate) async fn serve<T: Transport>(transport: &mut T, admission: &Admission, mut peer: Peer) {
    let conn = ConnId(CONNECTIONS.fetch_add(1, Ordering::Relaxed));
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
    why: &Goodbye,
) {
    if !matches!(why, Goodbye::Wire(WireError::Io(_))) {
        admission.report(peer, why).await;
        say_goodbye(transport, why).await;
    }
}

pub(crate) async fn say_goodbye(transport: &mut impl Transport, why: &Goodbye) {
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
) -> Result<Outbox, Goodbye> {
    let first = match peer.in_time(transport.read_message()).await {
        Err(Goodbye::SlowGreeting(limit)) => {
            return Err(transport.unfinished_frame().unwrap_or(Goodbye::SlowJoin(limit)));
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
) -> Result<(), Goodbye> {
    let mut heartbeat = Heartbeat::new();
    let mut awaits_answer = false;
    let mut last_lobby_request = None;
    loop {
        // This waits for three things at once, and goes on with the first that is ready.
        let first = tokio::select! {
            // They are tried in order. Sending comes first, so a client that never stops talking
            // cannot make its own answers pile up.
            biased;
            outgoing = outbox.next() => outgoing.ok_or(Goodbye::SHUTDOWN)?,
            message = transport.read_message() => {
                let mut message = message?;
                if let ClientMessage::Challenge(challenge) = &mut message {
                    admission.spell_as_on_roster(&mut challenge.to);
                }
                if is_paced(&message) {
                    // It is boxed, or every player's task would keep the memory that it needs.
                    let turn = Box::pin(admission.lobby_pace.wait_for_turn(last_lobby_request));
                    last_lobby_request = Some(turn.await);
                }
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
            beat = heartbeat.next_beat() => {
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
async fn send_all<T: Transport>(
    transport: &mut T,
    first: Arc<Outgoing>,
    outbox: &mut Outbox,
    heartbeat: &mut Heartbeat,
) -> Result<Sent, Goodbye> {
    let mut sent = Sent::Messages;
    let mut next = Some(first);
    while let Some(outgoing) = next {
        if let Outgoing::Goodbye(why) = &*outgoing {
            transport.queue_goodbye(&Goodbye::Dismissed(why.clone())).await?;
            sent = Sent::Goodbye;
            break;
        }
        let message = outgoing.to_message(T::READER);
        match &*message {
            ServerMessage::Refused(_) => heartbeat.note_refusal()?,
            ServerMessage::Match(shown) => heartbeat.note_shown(shown),
            _ => {}
        }
        transport.queue(&message).await?;
        next = outbox.try_recv().ok();
    }
    tokio::select! {
        biased;
        outcome = transport.flush() => outcome.map(|()| sent),
        () = wait_for_too_many_unsent(outbox) => Err(Goodbye::NotReading(MAX_UNSENT)),
    }
}

/// Only a stuck write counts against a client, however many messages come for it at once.
async fn wait_for_too_many_unsent(outbox: &Outbox) {
    for _ in 0..SILENCE_LIMIT.as_secs() {
        // It is boxed, or every player's task would keep the memory that it needs.
        Box::pin(sleep(Duration::from_secs(1))).await;
        let (unsent, _) = outbox.size_hint();
        if unsent > MAX_UNSENT {
            return;
        }
    }
}
