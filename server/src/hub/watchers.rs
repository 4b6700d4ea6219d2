//! The visit of someone who only watches.

use tracing::info;
use ttt_protocol::{ClientMessage, Name, ServerMessage, Snapshot};

use super::Hub;
use super::audience::Watching;
use super::dismissal::Dismissal;
use super::event::{ConnId, Watcher};
use super::players::Place;
use super::refusal::Refusal;

impl Hub {
    pub(super) fn admit_watcher(&mut self, conn: ConnId, watcher: Watcher) {
        // Watchers are counted apart, so that an audience cannot keep players out.
        if self.audience.len() >= self.settings.max_players {
            return self.out.say_goodbye(conn, Dismissal::ServerFull(self.settings.max_players));
        }
        info!(name = watcher.name.as_str(), address = %watcher.address, "watching");
        self.out.reply(conn, ServerMessage::Welcome { name: watcher.name.clone() });
        let first = match &watcher.follow {
            None => self.audience.take_next(&self.matches, &self.out),
            Some(name) => self.match_of(name),
        };
        self.audience.add(conn, watcher, first, &mut self.out);
    }

    pub(super) fn handle_watcher_message(&mut self, conn: ConnId, message: &ClientMessage) {
        match (message, self.audience.watching(conn)) {
            // A connection that has been dismissed may still have messages on their way.
            (_, None) => {}
            (ClientMessage::Quit, _) => {
                self.audience.remove(conn);
                self.out.say_goodbye(conn, Dismissal::Quit);
            }
            (&ClientMessage::Switch { forward }, Some(&Watching::Match(id))) => {
                let next = self.matches.beside(id, forward).map(|it| it.snapshot(None, &self.out));
                if let Some(watcher) = self.audience.remove(conn) {
                    self.audience.add(conn, watcher, next, &mut self.out);
                }
            }
            _ => self
                .out
                .reply(conn, ServerMessage::Refused(Refusal::NotForWatchers.to_string().into())),
        }
    }

    fn match_of(&self, name: &Name) -> Option<Snapshot> {
        let player = &self.players[self.players.named(name)?];
        let Place::Seated(id, _) = player.place else { return None };
        Some(self.matches.get(id)?.snapshot(None, &self.out))
    }
}
