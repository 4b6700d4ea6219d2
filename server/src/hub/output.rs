//! All that the hub's parts want done: messages to send, records to keep and timers to run.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use ttt_protocol::ServerMessage;

use super::deadlines::Deadlines;
use super::dismissal::Dismissal;
use super::event::{ConnId, PlayerId};
use super::refusal::InstructionResult;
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

#[derive(Default)]
pub(crate) struct Output {
    pub messages: Vec<(ConnId, Arc<Outgoing>)>,
    pub records: Vec<Record>,
    /// The answer to the latest instruction.
    pub outcome: Option<InstructionResult>,
    pub(super) deadlines: Deadlines,
    /// Where each connected player's messages go. Only `Players` changes it.
    pub(super) routes: HashMap<PlayerId, ConnId>,
}

impl Output {
    pub(super) fn is_connected(&self, player: PlayerId) -> bool {
        self.routes.contains_key(&player)
    }

    /// A player who is away misses nothing, because coming back brings a fresh snapshot.
    pub(super) fn send(&mut self, player: PlayerId, message: ServerMessage) {
        self.send_shared(player, shared(message));
    }

    pub(super) fn send_shared(&mut self, player: PlayerId, message: Arc<Outgoing>) {
        if let Some(&conn) = self.routes.get(&player) {
            self.messages.push((conn, message));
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

    pub(super) fn say_goodbye(&mut self, conn: ConnId, why: Dismissal) {
        self.messages.push((conn, Arc::new(Outgoing::Goodbye(why))));
    }
}

pub(super) fn millis(duration: Duration) -> u64 {
    duration.as_millis() as u64
}
