//! What the hub's parts share: the clocks, the links, and what is to be sent and stored.
//! One argument then gives a part all that it may affect outside itself.

use std::sync::Arc;

use ttt_protocol::ServerMessage;

use crate::clock::{Clock, Timer};
use crate::ids::{ConnId, Date, PlayerId, Time};
use crate::outgoing::{Notice, Outgoing};
use crate::presence::Links;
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
    /// The time of the games. A pause is this clock standing still, so no timer needs to know of one.
    pub clock: Clock,
    /// The time that never stops. It paces what is sent to a crowd, which must go on in a pause.
    pub real_clock: Clock,
    /// The date at which the real clock stood at zero.
    pub started: Date,
    /// The latest date at which anyone is known to have been connected.
    pub last_seen: Date,
    pub links: Links,
    pub output: Output,
}

impl World {
    /// The real time at which the next timer of either clock is due.
    pub(crate) fn next_deadline(&self) -> Option<Time> {
        [self.clock.next_deadline(), self.real_clock.next_deadline()].into_iter().flatten().min()
    }

    /// Moves both clocks on to the real time `to`, but stops at the first timer on the way and returns it.
    pub(crate) fn advance(&mut self, to: Time) -> Option<Timer> {
        let until = self.next_deadline().map_or(to, |due| due.min(to));
        self.clock.move_to(until);
        self.real_clock.move_to(until);
        self.clock.take_due().or_else(|| self.real_clock.take_due())
    }

    pub(crate) fn date(&self) -> Date {
        self.date_at(self.real_clock.now())
    }

    pub(crate) fn date_at(&self, real: Time) -> Date {
        self.started + real.as_secs() as Date
    }

    /// Someone is connected now. It is stored, because a server that is killed gets no chance to say so.
    pub(crate) fn note_someone_here(&mut self) {
        if self.last_seen != self.date() {
            self.last_seen = self.date();
            self.record(Record::Seen(self.last_seen));
        }
    }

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

    /// Sends something to a player. `send` and `notify` are short for this.
    ///
    /// A player who is away misses nothing, because coming back brings a fresh snapshot and their whole situation.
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
}
