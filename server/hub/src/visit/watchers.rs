//! The visit of someone who only watches.

use tracing::info;
use ttt_protocol::{ClientMessage, Name, ServerMessage, Snapshot};

use crate::audience::Watching;
use crate::event::Watcher;
use crate::hub::Hub;
use crate::ids::ConnId;
use crate::outgoing::{Dismissal, Outgoing, Refusal};
use crate::players::Place;
use crate::records::SeatRecord;
use crate::world::LOG;

impl Hub {
    pub(crate) fn admit_watcher(&mut self, conn: ConnId, mut watcher: Watcher) {
        // Watchers are counted apart, so that an audience cannot keep players out.
        if self.audience.len() >= self.settings.max_players {
            let why = Dismissal::ServerFull(self.settings.max_players);
            self.world.reply(conn, Outgoing::Goodbye(why));
            return;
        }
        info!(target: LOG, name = watcher.name.as_str(), address = %watcher.address, "watching");
        self.world
            .reply(conn, Outgoing::Message(ServerMessage::Welcome { name: watcher.name.clone() }));
        for announcement in self.announcements.all() {
            self.world.reply(conn, Outgoing::Message(ServerMessage::Announcement(announcement)));
        }
        if let Some(name) = &mut watcher.follow
            && let [only] = self.players.called(name, |_| true)[..]
        {
            *name = self.players[only].name.clone();
        }
        let first = match &watcher.follow {
            None => self.audience.take_next(&self.matches, &self.world),
            Some(name) => self.match_of(name),
        };
        self.audience.add(conn, watcher, first, &mut self.world);
    }

    pub(crate) fn answer_watcher(&mut self, conn: ConnId, message: &ClientMessage) {
        match (message, self.audience.watching(conn)) {
            // A connection that has been dismissed may still have messages on their way.
            (_, None) => {}
            (ClientMessage::Quit, _) => {
                self.audience.remove(conn);
                self.world.reply(conn, Outgoing::Goodbye(Dismissal::Quit));
            }
            (&ClientMessage::Switch { forward }, Some(&Watching::Match(id))) => {
                let next =
                    self.matches.beside(id, forward).map(|live| live.snapshot(None, &self.world));
                if let Some(watcher) = self.audience.remove(conn) {
                    self.audience.add(conn, watcher, next, &mut self.world);
                }
            }
            _ => self.world.reply(conn, Outgoing::Refusal(Refusal::NotForWatchers)),
        }
    }

    pub(crate) fn match_of(&self, name: &Name) -> Option<Snapshot> {
        let live = match self.players.named(name).map(|player| self.players[player].place) {
            Some(Place::Seated(id, _)) => self.matches.get(id),
            Some(_) => None,
            // A recorded AI is no player.
            None => self.matches.iter().find(|live| {
                let is_it =
                    |seat: &SeatRecord| seat.is_recorded() && seat.name.folded() == name.folded();
                live.record().seats.iter().any(is_it)
            }),
        };
        Some(live?.snapshot(None, &self.world))
    }
}
