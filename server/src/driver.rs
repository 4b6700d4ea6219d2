//! The one loop: take a batch of events, give them to the hub, commit, and then send.
//!
//! Many tasks want to change the games. They could share the hub behind a lock, but then each would
//! have to store its own change, and wait for the others. Here one task owns the hub, and the others
//! send it jobs through a channel. The jobs have one order, and a whole batch shares one commit.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use tokio::sync::{mpsc, oneshot};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use ttt_hub::{Done, InstructionError};
use ttt_sheets::Student;

use crate::journal::{Journal, date_now};
use crate::waking::Waking;
use ttt_hub::ConnId;
use ttt_hub::Dismissal;
use ttt_hub::Event;
use ttt_hub::Hub;
use ttt_hub::Instruction;
use ttt_hub::Outgoing;
use ttt_hub::Time;

const BATCH: usize = 256;
/// When this many jobs wait, a connection that sends one more waits too. It then stops reading its
/// socket, so a flood slows its sender and does not fill our memory.
const INBOX: usize = 1024;
/// While any clock runs the loop wakes this often, because only a late wake reveals a stall.
const LONGEST_SLEEP: Duration = Duration::from_millis(200);
const TIME_TO_SAY_GOODBYE: Duration = Duration::from_secs(1);

/// The hub joined to its journal, so that no message is sent before its facts are stored.
pub(crate) struct Engine<J> {
    pub hub: Hub,
    pub journal: J,
}

impl<J: Journal> Engine<J> {
    pub(crate) fn pass_to_hub(&mut self, at: Time, mut event: Event) -> Result<(), J::Error> {
        if let Event::Joined(_, arrival) = &mut event {
            // The match that this player missed may have ended a moment ago.
            self.hub.handle_event(at, Event::Tick);
            self.write()?;
            arrival.past = self.journal.recall(arrival.key, arrival.last_match)?;
        }
        self.hub.handle_event(at, event);
        Ok(())
    }

    /// Commit first: a move that was shown must survive a crash or a power cut.
    pub(crate) fn commit(
        &mut self,
    ) -> Result<impl Iterator<Item = (ConnId, Arc<Outgoing>)>, J::Error> {
        self.write()?;
        self.journal.commit()?;
        Ok(self.hub.take_messages())
    }

    /// Does the slow part of `commit` on another thread. While the disk works, this one goes on
    /// answering pings and noting when each move arrives.
    async fn wait_for_disk(mut self: Box<Self>) -> Result<Box<Self>, J::Error> {
        self.write()?;
        if !self.journal.has_uncommitted() {
            return Ok(self);
        }
        let commit = move || self.journal.commit().map(|()| self);
        spawn_blocking(commit).await.expect("a commit does not panic")
    }

    fn write(&mut self) -> Result<(), J::Error> {
        for record in self.hub.take_records() {
            self.journal.write(&record)?;
        }
        Ok(())
    }
}

/// The loop never waits for an outbox. A connection whose client stops reading ends itself.
/// Every player has one, and an empty channel of tokio's would cost each of them 800 bytes.
pub(crate) type Outbox = UnboundedReceiver<Arc<Outgoing>>;
type Outboxes = HashMap<ConnId, UnboundedSender<Arc<Outgoing>>>;

enum Job {
    Open(ConnId, UnboundedSender<Arc<Outgoing>>),
    Handle(Instant, Event),
    NoteStudent(Box<Student>),
    Instruct(Instant, Box<Instruction>, oneshot::Sender<Result<Done, InstructionError>>),
    Read(AfterCommit),
    Stop(Box<Dismissal>),
}

/// Like a player, the instructor hears only of what has been committed.
type AfterCommit = Box<dyn FnOnce(&Hub) + Send>;

/// Sends jobs to the loop. Once the loop has stopped, what is sent is dropped.
#[derive(Clone)]
pub(crate) struct Driver(mpsc::Sender<Job>);

impl Driver {
    /// Returns the loop as well, for the caller to spawn. It fails only if the journal does.
    pub(crate) fn new<J: Journal>(
        engine: Engine<J>,
    ) -> (Driver, impl Future<Output = Result<(), J::Error>>) {
        let (sender, inbox) = mpsc::channel(INBOX);
        let serve = async move {
            let mut outboxes = Outboxes::default();
            let (why, outcome) = match run_batches(Box::new(engine), inbox, &mut outboxes).await {
                Ok(why) => (why, Ok(())),
                Err(error) => (dismissal_for(&error), Err(error)),
            };
            say_goodbye(outboxes, why).await;
            outcome
        };
        (Driver(sender), serve)
    }

    /// Gives a new connection the queue of what to send it.
    pub(crate) async fn open(&self, conn: ConnId) -> Outbox {
        let (sender, outbox) = unbounded();
        let _ = self.0.send(Job::Open(conn, sender)).await;
        outbox
    }

    /// `at` is when the event arrived, so that a busy server costs no player time.
    pub(crate) async fn send_event(&self, at: Instant, event: Event) {
        let _ = self.0.send(Job::Handle(at, event)).await;
    }

    pub(crate) async fn note_student(&self, student: Student) {
        let _ = self.0.send(Job::NoteStudent(Box::new(student))).await;
    }

    pub(crate) async fn instruct(
        &self,
        instruction: Instruction,
    ) -> Option<Result<Done, InstructionError>> {
        let (reply, outcome) = oneshot::channel();
        self.0.send(Job::Instruct(Instant::now(), Box::new(instruction), reply)).await.ok()?;
        outcome.await.ok()
    }

    /// Reads something from the hub, between two batches.
    pub(crate) async fn read_hub<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Hub) -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, seen) = oneshot::channel();
        self.0.send(Job::Read(Box::new(|hub| drop(reply.send(read(hub)))))).await.ok()?;
        seen.await.ok()
    }

    pub(crate) async fn stop(&self, why: Dismissal) {
        let _ = self.0.send(Job::Stop(Box::new(why))).await;
    }
}

/// Returns why it was stopped.
async fn run_batches<J: Journal>(
    mut engine: Box<Engine<J>>,
    mut inbox: mpsc::Receiver<Job>,
    outboxes: &mut Outboxes,
) -> Result<Dismissal, J::Error> {
    let start = Instant::now();
    let mut batch = Vec::with_capacity(BATCH);
    let mut timer = pin!(sleep_until(start));
    let mut now = start;
    let mut idle_since = Time::ZERO;
    let mut stop = None;
    loop {
        // The hub has thousands of clocks, but only the nearest needs a real timer.
        let deadline = engine.hub.next_deadline().map(|at| (start + at).min(now + LONGEST_SLEEP));
        // A timer that fires early does no harm, so it is not moved for every message.
        if let Some(at) = deadline.filter(|&at| timer.deadline() <= now || at < timer.deadline()) {
            timer.as_mut().reset(at);
        }
        tokio::select! {
            biased;
            count = inbox.recv_many(&mut batch, BATCH) => if count == 0 {
                stop = Some(Dismissal::Shutdown);
            },
            () = &mut timer, if deadline.is_some() => {}
        }
        now = Instant::now();
        let waking = Waking {
            idle_since,
            due: deadline.map(|_| timer.deadline() - start),
            now: now - start,
            date_ahead: date_now() - engine.hub.date_at(now - start),
        };
        for (at, event) in waking.events() {
            engine.pass_to_hub(at, event)?;
        }
        let mut after_commit: Vec<AfterCommit> = Vec::new();
        for job in batch.drain(..) {
            match job {
                Job::Open(conn, outbox) => {
                    outboxes.insert(conn, outbox);
                }
                Job::Handle(at, event) => {
                    if let Event::Closed(conn) = &event {
                        outboxes.remove(conn);
                    }
                    engine.pass_to_hub(at - start, event)?;
                }
                Job::NoteStudent(student) => engine.journal.write_student(&student)?,
                Job::Instruct(at, instruction, reply) => {
                    let outcome = engine.hub.instruct(at - start, *instruction);
                    after_commit.push(Box::new(|_| drop(reply.send(outcome))));
                }
                Job::Read(read) => after_commit.push(read),
                Job::Stop(why) => stop = Some(*why),
            }
        }
        // A move that is still queued may have arrived in time.
        if inbox.is_empty() {
            engine.pass_to_hub(now - start, Event::Tick)?;
        }
        // If the commit fails, the server stops here, before anyone has seen what was not stored.
        engine = engine.wait_for_disk().await?;
        for (conn, outgoing) in engine.commit()? {
            if let Some(outbox) = outboxes.get(&conn) {
                let _ = outbox.unbounded_send(outgoing);
            }
        }
        idle_since = start.elapsed();
        engine.hub.note_sent(idle_since);
        for answer in after_commit {
            answer(&engine.hub);
        }
        if let Some(why) = stop {
            return Ok(why);
        }
    }
}

/// Players hear the error's cause. The advice after its semicolon is for the instructor.
pub(crate) fn dismissal_for(error: &impl ToString) -> Dismissal {
    Dismissal::Failed(error.to_string().split(';').next().unwrap_or_default().into())
}

async fn say_goodbye(outboxes: Outboxes, why: Dismissal) {
    let goodbye = Arc::new(Outgoing::Goodbye(why));
    for outbox in outboxes.values() {
        let _ = outbox.unbounded_send(goodbye.clone());
    }
    let all_sent = async {
        while !outboxes.values().all(UnboundedSender::is_closed) {
            sleep(TIME_TO_SAY_GOODBYE / 200).await;
        }
    };
    let _ = timeout(TIME_TO_SAY_GOODBYE, all_sent).await;
}
