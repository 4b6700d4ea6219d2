//! All that the hub's parts want done: messages to send, records to keep and timers to run.
//! A part does none of these itself, so one argument gives it all that it may affect.

use std::sync::Arc;
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use ttt_protocol::ServerMessage;

use super::deadlines::Deadlines;
use super::dismissal::Dismissal;
use super::event::{ConnId, PlayerId};
use crate::journal::Record;

/// Something for a connection to send. It is passed around in an `Arc`, so that many can share one.
#[derive(Debug)]
pub(crate) enum Outgoing {
    Message(ServerMessage),
    /// The last thing sent. Each kind of connection puts it in its own words.
    Goodbye(Dismissal),
}

pub(super) fn shared(message: ServerMessage) -> Arc<Outgoing> {
    Arc::new(Outgoing::Message(message))
}

/// Work for a crowd is done in batches with this between them, so that it delays no move.
pub(super) const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(4);

#[derive(Default)]
pub(crate) struct Output {
    messages: Vec<(ConnId, Arc<Outgoing>)>,
    records: Vec<Record>,
    pub(super) timers: Deadlines,
    /// Where each player's messages go. This alone says who is connected.
    routes: HashMap<PlayerId, ConnId>,
    /// Connected players whose link has gone quiet.
    quiet: HashSet<PlayerId>,
}

// The driver takes the output away.
impl Output {
    pub(crate) fn take_messages(&mut self) -> impl Iterator<Item = (ConnId, Arc<Outgoing>)> {
        self.messages.drain(..)
    }

    pub(crate) fn take_records(&mut self) -> impl Iterator<Item = Record> {
        self.records.drain(..)
    }
}

// The hub's parts fill it.
impl Output {
    pub(super) fn record(&mut self, record: Record) {
        self.records.push(record);
    }

    pub(super) fn is_connected(&self, player: PlayerId) -> bool {
        self.routes.contains_key(&player)
    }

    /// Whether the player is connected, and their link works as far as we can tell.
    pub(super) fn is_reachable(&self, player: PlayerId) -> bool {
        self.is_connected(player) && !self.quiet.contains(&player)
    }

    pub(super) fn note_quiet(&mut self, player: PlayerId) {
        self.quiet.insert(player);
    }

    pub(super) fn note_heard(&mut self, player: PlayerId) {
        self.quiet.remove(&player);
    }

    /// Returns the connection that the player had.
    pub(super) fn set_route(&mut self, player: PlayerId, conn: Option<ConnId>) -> Option<ConnId> {
        self.quiet.remove(&player);
        match conn {
            Some(conn) => self.routes.insert(player, conn),
            None => self.routes.remove(&player),
        }
    }

    /// A player who is away misses nothing, because coming back brings a fresh snapshot.
    pub(super) fn send(&mut self, player: PlayerId, message: ServerMessage) {
        if let Some(&conn) = self.routes.get(&player) {
            self.reply(conn, message);
        }
    }

    pub(super) fn notify(&mut self, player: PlayerId, sentence: &str) {
        self.send(player, ServerMessage::Notice(sentence.into()));
    }

    /// `whom` completes "Waiting for …".
    pub(super) fn tell_waiting(&mut self, player: PlayerId, whom: &str) {
        self.send(player, ServerMessage::Waiting { whom: whom.into(), ai_in_ms: None });
    }

    pub(super) fn reply(&mut self, conn: ConnId, message: ServerMessage) {
        self.messages.push((conn, shared(message)));
    }

    pub(super) fn reply_shared(&mut self, conn: ConnId, message: Arc<Outgoing>) {
        self.messages.push((conn, message));
    }

    pub(super) fn say_goodbye(&mut self, conn: ConnId, why: Dismissal) {
        self.messages.push((conn, Arc::new(Outgoing::Goodbye(why))));
    }
}

pub(super) fn millis(duration: Duration) -> u64 {
    duration.as_millis() as u64
}
