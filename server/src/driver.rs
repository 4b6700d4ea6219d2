//! The one loop: take a batch of events, step the hub, commit, then send.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until, timeout};
use tracing::warn;
use ttt_protocol::{Kind, ServerMessage};

use crate::command::{Command, Outcome};
use crate::dismissal::Dismissal;
use crate::engine::{Engine, Journal};
use crate::event::{ConnId, Event};
use crate::hub::Hub;

const BATCH: usize = 256;
const INBOX: usize = 1024;
pub(crate) const OUTBOX: usize = 64;
/// While any clock runs the loop wakes this often, because only a late wake reveals a stall.
const PULSE: Duration = Duration::from_millis(200);
const STALL: Duration = Duration::from_secs(1);
const TIME_TO_SAY_GOODBYE: Duration = Duration::from_secs(1);

pub(crate) type Outbox = mpsc::Receiver<Arc<ServerMessage>>;
type Outboxes = HashMap<ConnId, mpsc::Sender<Arc<ServerMessage>>>;

enum Input {
    Opened(ConnId, mpsc::Sender<Arc<ServerMessage>>),
    Event(Instant, Event),
    Command(Instant, Box<Command>, oneshot::Sender<Outcome>),
    Look(AfterCommit),
    Stop,
}

/// Like a player, the instructor hears only of what has been committed.
type AfterCommit = Box<dyn FnOnce(&Hub) + Send>;

/// The way in to the loop. Once the loop has stopped, what is sent is dropped.
#[derive(Clone)]
pub(crate) struct Driver(mpsc::Sender<Input>);

impl Driver {
    /// Returns the loop as well, for the caller to spawn. It fails only if the journal does.
    pub(crate) fn new<J: Journal>(
        engine: Engine<J>,
    ) -> (Driver, impl Future<Output = Result<(), J::Error>>) {
        let (sender, inbox) = mpsc::channel(INBOX);
        (Driver(sender), run(engine, inbox))
    }

    /// Gives a new connection the queue of what to send it.
    pub(crate) async fn open(&self, conn: ConnId) -> Outbox {
        let (sender, outbox) = mpsc::channel(OUTBOX);
        let _ = self.0.send(Input::Opened(conn, sender)).await;
        outbox
    }

    /// `at` is when the event arrived, so that a busy server costs no player time.
    pub(crate) async fn tell(&self, at: Instant, event: Event) {
        let _ = self.0.send(Input::Event(at, event)).await;
    }

    pub(crate) async fn command(&self, command: Command) -> Option<Outcome> {
        let (reply, outcome) = oneshot::channel();
        self.0.send(Input::Command(Instant::now(), Box::new(command), reply)).await.ok()?;
        outcome.await.ok()
    }

    /// Reads something from the hub, between two batches.
    pub(crate) async fn look<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Hub) -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, seen) = oneshot::channel();
        self.0.send(Input::Look(Box::new(|hub| drop(reply.send(read(hub)))))).await.ok()?;
        seen.await.ok()
    }

    pub(crate) async fn stop(&self) {
        let _ = self.0.send(Input::Stop).await;
    }
}

async fn run<J: Journal>(
    mut engine: Engine<J>,
    mut inbox: mpsc::Receiver<Input>,
) -> Result<(), J::Error> {
    let start = Instant::now();
    let mut outboxes = Outboxes::default();
    let mut batch = Vec::with_capacity(BATCH);
    let mut alarm = pin!(sleep_until(start));
    let mut now = start;
    let mut stopping = false;
    while !stopping {
        let deadline = engine.hub.next_deadline().map(|at| (start + at).min(now + PULSE));
        // An alarm that rings early does no harm, so it is not moved for every message.
        if let Some(at) = deadline.filter(|&at| alarm.deadline() <= now || at < alarm.deadline()) {
            alarm.as_mut().reset(at);
        }
        tokio::select! {
            biased;
            count = inbox.recv_many(&mut batch, BATCH) => stopping = count == 0,
            () = &mut alarm, if deadline.is_some() => {}
        }
        now = Instant::now();
        if deadline.is_some() && now > alarm.deadline() + STALL {
            warn!(late = ?now - alarm.deadline(), "the server stalled; every clock starts afresh");
            engine.handle(now - start, Event::Stalled)?;
        }
        let mut after_commit: Vec<AfterCommit> = Vec::new();
        for input in batch.drain(..) {
            match input {
                Input::Opened(conn, outbox) => drop(outboxes.insert(conn, outbox)),
                Input::Event(at, event) => {
                    if let Event::Closed(conn) = &event {
                        outboxes.remove(conn);
                    }
                    engine.handle(at - start, event)?;
                }
                Input::Command(at, command, reply) => {
                    engine.handle(at - start, Event::Tick)?;
                    let outcome = engine.obey(*command)?;
                    after_commit.push(Box::new(|_| drop(reply.send(outcome))));
                }
                Input::Look(look) => after_commit.push(look),
                Input::Stop => stopping = true,
            }
        }
        // A move that is still queued may have arrived in time.
        if inbox.is_empty() {
            engine.handle(now - start, Event::Tick)?;
        }
        for (conn, message) in engine.commit()? {
            // Never wait for a client. Dropping a full outbox ends its connection.
            if outboxes.get(&conn).is_some_and(|outbox| outbox.try_send(message).is_err()) {
                outboxes.remove(&conn);
            }
        }
        after_commit.into_iter().for_each(|answer| answer(&engine.hub));
    }
    drop(inbox);
    say_goodbye(outboxes).await;
    Ok(())
}

async fn say_goodbye(outboxes: Outboxes) {
    let goodbye = Arc::new(Dismissal::Shutdown.goodbye(Kind::Terminal));
    for outbox in outboxes.values() {
        let _ = outbox.try_send(goodbye.clone());
    }
    let all_sent = async {
        for outbox in outboxes.values() {
            outbox.closed().await;
        }
    };
    let _ = timeout(TIME_TO_SAY_GOODBYE, all_sent).await;
}
