//! What the hub's parts share: the clock, the links, and what is to be sent and stored.
//! One argument then gives a part all that it may affect outside itself.

use std::sync::Arc;

use ttt_protocol::ServerMessage;

use crate::clock::Clock;
use crate::ids::{ConnId, PlayerId};
use crate::links::Links;
use crate::outgoing::{Notice, Outgoing, Wait};
use crate::records::Record;

/// The hub's lines in the log count as the server's, so that one filter covers both.
pub(crate) const LOG: &str = "ttt_server::hub";

/// What the hub wants done. Its owner takes this away after each batch of events.
#[derive(Default)]
pub(crate) struct Output {
    /// Each is in an `Arc`, so that many connections can share one.
    pub messages: Vec<(ConnId, Arc<Outgoing>)>,
    pub records: Vec<Record>,
}

#[derive(Default)]
pub(crate) struct World {
    pub clock: Clock,
    pub links: Links,
    pub output: Output,
}

impl World {
    pub(crate) fn record(&mut self, record: Record) {
        self.output.records.push(record);
    }

    /// Sends something on a connection, which need not be a player's.
    pub(crate) fn reply(&mut self, conn: ConnId, outgoing: Outgoing) {
        self.reply_shared(conn, Arc::new(outgoing));
    }

    pub(crate) fn reply_shared(&mut self, conn: ConnId, outgoing: Arc<Outgoing>) {
        self.output.messages.push((conn, outgoing));
    }

    /// Sends something to a player. `send`, `notify` and `tell_waiting` are short for this.
    ///
    /// A player who is away misses nothing, because coming back brings a fresh snapshot.
    pub(crate) fn tell(&mut self, player: PlayerId, outgoing: Outgoing) {
        if let Some(conn) = self.links.connection_of(player) {
            self.reply(conn, outgoing);
        }
    }

    pub(crate) fn send(&mut self, player: PlayerId, message: ServerMessage) {
        self.tell(player, Outgoing::Message(message));
    }

    pub(crate) fn notify(&mut self, player: PlayerId, notice: Notice) {
        self.tell(player, Outgoing::Notice(notice));
    }

    pub(crate) fn tell_waiting(&mut self, player: PlayerId, wait: Wait) {
        self.tell(player, Outgoing::Wait(wait));
    }
}
