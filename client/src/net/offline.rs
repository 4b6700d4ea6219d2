//! Offline play: the server's own hub in this process, with no sockets, files or move clocks.
//!
//! Each link to it is a pipe in memory that carries the same bytes as TCP would. So the rest of the
//! client knows no difference, and `--trace` shows real frames.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::DuplexStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep_until};
use tokio_util::codec::Framed;
use ttt_hub::classroom::SavedClassroom;
use ttt_hub::{Arrival, ConnId, Event, Hub, Outgoing, Reader, Saved, Settings};
use ttt_protocol::{
    ClientMessage, Kind, Lesson, ServerCodec, VERSION, WireError, read_greeting, write_greeting,
};

const PIPE_BYTES: usize = 4096;

enum Job {
    /// A new connection, with the queue of what to send it.
    Open(UnboundedSender<Arc<Outgoing>>),
    Handle(Event),
}

/// The hub stops when this and all its connections have been dropped.
pub(crate) struct OfflineServer {
    jobs: UnboundedSender<Job>,
    connections: u64,
}

impl OfflineServer {
    /// The same `seed` gives the same draws and the same moves from the AI.
    pub(crate) fn start(seed: Option<u64>) -> OfflineServer {
        OfflineServer::from(Saved::default(), seed.unwrap_or_else(rand::random))
    }

    pub(super) fn with_lesson(lesson: Lesson) -> OfflineServer {
        let classroom = Some(SavedClassroom { lesson, students: Vec::new() });
        OfflineServer::from(Saved { classroom, ..Saved::default() }, rand::random())
    }

    fn from(saved: Saved, seed: u64) -> OfflineServer {
        // Nobody else can come, so nobody is waited for.
        let settings =
            Settings { move_time: None, fill_after: Duration::ZERO, ..Settings::DEFAULT };
        let hub = Hub::new(settings, seed, saved);
        let (jobs, inbox) = unbounded_channel();
        tokio::spawn(run_hub(hub, inbox));
        OfflineServer { jobs, connections: 0 }
    }

    pub(super) fn connect(&mut self) -> DuplexStream {
        let (ours, theirs) = tokio::io::duplex(PIPE_BYTES);
        let (sender, outbox) = unbounded_channel();
        let _ = self.jobs.send(Job::Open(sender));
        tokio::spawn(serve(ours, ConnId(self.connections), self.jobs.clone(), outbox));
        self.connections += 1;
        theirs
    }
}

/// Nothing is stored here.
async fn run_hub(mut hub: Hub, mut inbox: UnboundedReceiver<Job>) {
    let start = Instant::now();
    let mut outboxes = Vec::new();
    loop {
        let deadline = hub.next_deadline();
        let job = tokio::select! {
            job = inbox.recv() => job,
            () = sleep_until(start + deadline.unwrap_or_default()), if deadline.is_some() => Some(Job::Handle(Event::Tick)),
        };
        let Some(job) = job else { return };
        match job {
            Job::Open(outbox) => outboxes.push(outbox),
            Job::Handle(event) => hub.handle_event(start.elapsed(), event),
        }
        drop(hub.take_records());
        for (conn, outgoing) in hub.take_messages() {
            let _ = outboxes[conn.0 as usize].send(outgoing);
        }
        hub.note_sent(start.elapsed());
    }
}

async fn serve(
    mut pipe: DuplexStream,
    conn: ConnId,
    jobs: UnboundedSender<Job>,
    mut outbox: UnboundedReceiver<Arc<Outgoing>>,
) -> Result<(), WireError> {
    read_greeting(&mut pipe).await?;
    write_greeting(&mut pipe, VERSION).await?;
    let mut frames = Framed::new(pipe, ServerCodec::default());
    loop {
        tokio::select! {
            Some(outgoing) = outbox.recv() => frames.send(&*outgoing.to_message(Reader::Terminal)).await?,
            message = frames.next() => {
                let event = match message.transpose()? {
                    Some(ClientMessage::Join(join)) => Event::Joined(conn, Box::new(Arrival::new(join, Kind::Terminal))),
                    Some(ClientMessage::JoinWork(join)) => Event::Joined(conn, Box::new(Arrival::at_work(join, Kind::Terminal))),
                    Some(message) => Event::Received(conn, message),
                    None => return Ok(()),
                };
                let _ = jobs.send(Job::Handle(event));
            }
        }
    }
}
