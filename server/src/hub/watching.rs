//! Shows watchers one live match after another.

use std::sync::Arc;
use std::time::Duration;

use tracing::info;
use ttt_protocol::{ClientMessage, Kind, ServerMessage};

use super::Hub;
use super::state::audience::Gaze;
use super::state::deadlines::Timer;
use super::state::players::Activity;
use crate::dismissal::Dismissal;
use crate::event::{ConnId, Watcher};
use crate::record::MatchId;

pub(super) const TIME_TO_READ_A_RESULT: Duration = Duration::from_secs(2);

impl Hub {
    pub(crate) fn admit_watcher(&mut self, conn: ConnId, watcher: Watcher) {
        // Watchers are counted apart, so that an audience cannot keep players out.
        if self.audience.len() >= self.settings.max_players {
            return self.reply(
                conn,
                Dismissal::ServerFull(self.settings.max_players).goodbye(Kind::Terminal),
            );
        }
        info!(name = watcher.name.as_str(), address = %watcher.address, "watching");
        self.reply(conn, ServerMessage::Welcome { name: watcher.name.clone() });
        self.audience.add(conn, watcher);
        self.move_on(conn);
    }

    pub(super) fn hear_watcher(&mut self, conn: ConnId, message: &ClientMessage) {
        // A connection that has been dismissed may still have messages on their way.
        let Some((watcher, gaze)) = self.audience.get(conn) else { return };
        match (message, gaze) {
            (ClientMessage::Quit, _) => {
                self.forget_watcher(conn);
                self.reply(conn, Dismissal::Quit.goodbye(Kind::Terminal));
            }
            (&ClientMessage::Switch { forward }, &Gaze::On(id)) if watcher.follow.is_none() => {
                self.point(conn, self.live_match_beside(id, forward));
            }
            _ => self.reply(
                conn,
                ServerMessage::Refused("there is nothing for a watcher to do now".into()),
            ),
        }
    }

    pub(super) fn forget_watcher(&mut self, conn: ConnId) {
        self.audience.remove(conn);
        self.deadlines.cancel(Timer::MoveOn(conn));
    }

    /// Finds a watcher something to look at.
    pub(super) fn move_on(&mut self, conn: ConnId) {
        let next = match self.audience.follows(conn) {
            Some(name) => {
                match self.players.named(name).map(|player| self.players[player].activity) {
                    Some(Activity::Playing(id)) => Some(id),
                    _ => None,
                }
            }
            None => {
                let next = self.live_match_beside(self.audience.last_offered, true);
                self.audience.last_offered = next.unwrap_or_default();
                next
            }
        };
        self.point(conn, next);
    }

    fn live_match_beside(&self, id: MatchId, forward: bool) -> Option<MatchId> {
        let beside = match forward {
            true => self.live.range(id + 1..).next().or(self.live.first_key_value()),
            false => self.live.range(..id).next_back().or(self.live.last_key_value()),
        };
        beside.map(|(&id, _)| id)
    }

    fn point(&mut self, conn: ConnId, at: Option<MatchId>) {
        self.deadlines.cancel(Timer::MoveOn(conn));
        let waiting = |whom: String| ServerMessage::Waiting { whom: whom.into(), ai_in_ms: None };
        let (gaze, message) = match (at, self.audience.follows(conn)) {
            (Some(id), _) => (Gaze::On(id), ServerMessage::Match(self.snapshot(id, None))),
            (None, Some(name)) => {
                (Gaze::Expecting(name.folded()), waiting(format!("{name} to start a match")))
            }
            (None, None) => (Gaze::Idle, waiting("a match to start".into())),
        };
        self.audience.turn(conn, gaze);
        self.reply(conn, message);
    }

    /// A match has started: those who were waiting for it turn to it.
    pub(super) fn gather_watchers(&mut self, id: MatchId) {
        if self.audience.is_empty() {
            return;
        }
        let expected =
            self.live[&id].record.seats.each_ref().map(|seat| Gaze::Expecting(seat.name.folded()));
        for gaze in expected.into_iter().chain([Gaze::Idle]) {
            for conn in self.audience.with(gaze) {
                self.audience.turn(conn, Gaze::On(id));
            }
        }
    }

    pub(super) fn show_watchers(&mut self, id: MatchId) {
        let watchers = self.audience.with(Gaze::On(id));
        if !watchers.is_empty() {
            let message = Arc::new(ServerMessage::Match(self.snapshot(id, None)));
            watchers.into_iter().for_each(|conn| self.reply(conn, message.clone()));
        }
    }

    /// A match has ended. Its result stays on screen until there is something to replace it.
    pub(super) fn release_watchers(&mut self, id: MatchId) {
        for conn in self.audience.with(Gaze::On(id)) {
            if self.live.is_empty() || self.audience.follows(conn).is_some() {
                self.point(conn, None);
            } else {
                self.deadlines.set(Timer::MoveOn(conn), TIME_TO_READ_A_RESULT);
            }
        }
    }
}
