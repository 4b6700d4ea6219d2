//! Offline play: the server's own hub in this process, with no sockets, files or move clocks.
//!
//! Each link to it is a pipe in memory that carries the same bytes as TCP would. So the rest of the
//! client knows no difference, and `--trace` shows real frames.

use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use tokio::io::DuplexStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::Instant;
use tokio_util::codec::Framed;
use ttt_hub::{Arrival, ConnId, Event, Hub, Outgoing, Reader, Saved, Settings};
use ttt_protocol::{
    ClientMessage, Kind, ServerCodec, VERSION, WireError, read_greeting, write_greeting,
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
        let settings = Settings { move_time: None, ..Settings::DEFAULT };
        let hub = Hub::new(settings, seed.unwrap_or_else(rand::random), Saved::default());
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

/// Nobody is timed or waited for here, so the hub needs no ticks. Nothing is stored either.
async fn run_hub(mut hub: Hub, mut inbox: UnboundedReceiver<Job>) {
    let start = Instant::now();
    let mut outboxes = Vec::new();
    while let Some(job) = inbox.recv().await {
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
                    Some(message) => Event::Received(conn, message),
                    None => return Ok(()),
                };
                let _ = jobs.send(Job::Handle(event));
            }
        }
    }
}
