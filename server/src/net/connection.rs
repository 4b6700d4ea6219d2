//! The life of one connection, whatever carries its messages.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};
use ttt_protocol::{ClientMessage, Kind, SILENCE_LIMIT, ServerMessage, WireError};

use super::door::{Door, Visit};
use crate::dismissal::Dismissal;
use crate::driver::{OUTBOX, Outbox};
use crate::event::{ConnId, Event, Hello, Watcher};

pub(crate) const PING_AFTER: Duration = Duration::from_secs(5);
const MAX_REFUSALS: u32 = 100;
const REFUSAL_WINDOW: Duration = Duration::from_secs(10);
const TIME_TO_CLOSE: Duration = Duration::from_secs(1);

/// Carries messages to and from one client. A link that has gone is a [`WireError::Io`].
pub(crate) trait Transport {
    const KIND: Kind;

    /// Must be safe to cancel.
    async fn receive(&mut self) -> Result<ClientMessage, Dismissal>;
    async fn queue(&mut self, message: &ServerMessage) -> Result<(), Dismissal>;
    async fn flush(&mut self) -> Result<(), Dismissal>;
    /// Ends the link without losing what has been flushed.
    async fn close(&mut self);
}

pub(crate) async fn serve<T: Transport>(transport: &mut T, door: &Door, mut visit: Visit) {
    let outcome = match admit(transport, door, &mut visit).await {
        Ok((conn, outbox)) => {
            let outcome = relay(transport, door, conn, outbox).await;
            door.driver.tell(Instant::now(), Event::Closed(conn)).await;
            outcome
        }
        Err(why) => Err(why),
    };
    end(transport, door, visit, outcome.err()).await;
}

/// Closes the link, first telling the client why if it has not been told and can still hear.
pub(crate) async fn end<T: Transport>(
    transport: &mut T,
    door: &Door,
    visit: Visit,
    why: Option<Dismissal>,
) {
    if matches!(why, Some(Dismissal::Wire(WireError::Io(_)))) {
        return;
    }
    if let Some(why) = &why {
        door.report(&visit, why).await;
    }
    part(transport, why).await;
}

/// As [`end`], when the instructor need not know.
pub(crate) async fn part<T: Transport>(transport: &mut T, why: Option<Dismissal>) {
    let last_words = async {
        if let Some(why) = why {
            let _ = transport.queue(&why.goodbye(T::KIND)).await;
            let _ = transport.flush().await;
        }
        transport.close().await;
    };
    let _ = timeout(TIME_TO_CLOSE, last_words).await;
}

async fn admit<T: Transport>(
    transport: &mut T,
    door: &Door,
    visit: &mut Visit,
) -> Result<(ConnId, Outbox), Dismissal> {
    let (conn, address) = (ConnId::unique(), visit.address);
    let (name, password, event) = match visit.in_time(transport.receive()).await?? {
        ClientMessage::Join(mut join) => (
            join.name.clone(),
            join.password.take(),
            Event::Joined(conn, Box::new(Hello::new(join, T::KIND, address))),
        ),
        ClientMessage::Watch { name, password, follow } => (
            name.clone(),
            password,
            Event::Watches(conn, Box::new(Watcher { name, follow, address })),
        ),
        _ => return Err(Dismissal::NotJoined),
    };
    visit.name = Some(name);
    door.check_password(password.as_ref()).await?;
    let outbox = door.driver.open(conn).await;
    door.driver.tell(Instant::now(), event).await;
    Ok((conn, outbox))
}

/// Passes messages both ways until the hub says goodbye, or something goes wrong.
async fn relay(
    transport: &mut impl Transport,
    door: &Door,
    conn: ConnId,
    mut outbox: Outbox,
) -> Result<(), Dismissal> {
    let mut heard = Instant::now();
    let mut sent = heard;
    let mut refusals = Refusals { since: heard, count: 0 };
    let mut unanswered_pings = 0u32;
    let mut spoke_last = false;
    // This timer is moved when it rings, not for every message.
    let mut heartbeat = pin!(sleep(PING_AFTER));
    loop {
        let message = tokio::select! {
            biased;
            message = outbox.recv() => message.ok_or(Dismissal::NotReading(OUTBOX))?,
            message = transport.receive() => {
                heard = Instant::now();
                match message? {
                    ClientMessage::Pong if unanswered_pings > 0 => unanswered_pings -= 1,
                    ClientMessage::Pong => refusals.add()?,
                    message => door.driver.tell(heard, Event::Said(conn, message)).await,
                }
                // A client that does not wait for answers waits for everyone else instead.
                if std::mem::replace(&mut spoke_last, true) {
                    tokio::task::yield_now().await;
                }
                continue;
            }
            () = &mut heartbeat, if door.heartbeats => {
                let (now, ping_at) = (Instant::now(), heard.min(sent) + PING_AFTER);
                if now >= heard + SILENCE_LIMIT {
                    return Err(Dismissal::Silent);
                } else if now < ping_at {
                    heartbeat.as_mut().reset(ping_at);
                    continue;
                }
                heartbeat.as_mut().reset((now + PING_AFTER).min(heard + SILENCE_LIMIT));
                unanswered_pings += 1;
                Arc::new(ServerMessage::Ping)
            }
        };
        let sending = send_all(transport, message, &mut outbox, &mut refusals);
        // The timer is only made if the write has to wait.
        let said_goodbye = tokio::select! {
            biased;
            outcome = sending => outcome?,
            () = async { sleep(SILENCE_LIMIT).await } => return Err(Dismissal::NotReading(OUTBOX)),
        };
        if said_goodbye {
            return Ok(());
        }
        (sent, spoke_last) = (Instant::now(), false);
    }
}

/// Sends `first` and all that is queued behind it in one write. Tells whether that was goodbye.
async fn send_all(
    transport: &mut impl Transport,
    first: Arc<ServerMessage>,
    outbox: &mut Outbox,
    refusals: &mut Refusals,
) -> Result<bool, Dismissal> {
    let mut next = Some(first);
    let mut goodbye = false;
    while let Some(message) = next {
        match *message {
            ServerMessage::Refused(_) => refusals.add()?,
            ServerMessage::Goodbye { .. } => goodbye = true,
            _ => {}
        }
        transport.queue(&message).await?;
        next = outbox.try_recv().ok();
    }
    transport.flush().await?;
    Ok(goodbye)
}

struct Refusals {
    since: Instant,
    count: u32,
}

impl Refusals {
    fn add(&mut self) -> Result<(), Dismissal> {
        if self.since.elapsed() >= REFUSAL_WINDOW {
            *self = Refusals { since: Instant::now(), count: 0 };
        }
        self.count += 1;
        if self.count > MAX_REFUSALS {
            return Err(Dismissal::Flood {
                count: MAX_REFUSALS,
                seconds: REFUSAL_WINDOW.as_secs(),
            });
        }
        Ok(())
    }
}
