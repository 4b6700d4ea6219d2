//! A player's link fails, or their visit ends.

use std::time::Duration;

use tracing::info;
use ttt_protocol::Reason;

use crate::clock::Timer;
use crate::event::Failure;
use crate::hub::Hub;
use crate::ids::{ConnId, PlayerId};
use crate::outgoing::{Dismissal, Outgoing, Parting, Unasked};
use crate::players::Place;
use crate::presence::Presence;
use crate::records::{Record, SentAway};
use crate::tournament::shared::Event;
use crate::world::LOG;

impl Hub {
    /// A link has been silent for this long, or works again. When Wi-Fi drops, a link goes quiet
    /// long before it is given up.
    pub(crate) fn note_link(&mut self, conn: ConnId, silence: Option<Duration>) {
        let Some(player) = self.players.on_connection(conn) else { return };
        let presence = if silence.is_some() { Presence::Quiet } else { Presence::Here };
        self.players.note_change(player);
        let Place::Seated(id, side) = self.players[player].place else {
            return self.world.links.set(player, conn, presence);
        };
        let live = self.matches.get_mut(id);
        if let Some(silence) = silence {
            live.note_silence(side, self.world.clock.time_ago(silence));
        }
        let clock_was_shown = live.move_clock_counts(&self.world);
        self.world.links.set(player, conn, presence);
        live.update_clocks(self.world.clock.now(), &mut self.world);
        // Only the move's clock is on the screens, so only a change to that needs a new snapshot.
        if live.move_clock_counts(&self.world) != clock_was_shown {
            self.update_match(id);
        }
    }

    /// The link has dropped, but the player has not quit, so their place is held.
    pub(crate) fn lose_link(&mut self, player: PlayerId) {
        self.note_connection_ends(player);
        self.players.disconnect(player, &mut self.world);
        self.challenges.update_clock(player, &mut self.world);
        info!(target: LOG, name = self.players[player].name.as_str(), "disconnected");
        if let Place::Seated(id, _) = self.players[player].place {
            return self.update_match(id);
        }
        self.queues.leave_queue(player, &mut self.world);
        self.withdraw_rematch(player);
        self.hold_place_at_result(player);
    }

    /// Whoever is still there redials, and finds their place held.
    pub(crate) fn lose_all_links(&mut self) {
        let mut connected: Vec<PlayerId> = self.players.iter().map(|player| player.id).collect();
        connected.retain(|&player| self.world.links.is_connected(player));
        for &player in &connected {
            self.world.tell(player, Outgoing::Goodbye(Dismissal::ServerSlept));
            self.lose_link(player);
        }
        if !connected.is_empty() {
            info!(target: LOG, "the server was asleep; whoever is still there will connect again");
        }
    }

    /// Drops what belongs to the connection.
    pub(crate) fn note_connection_ends(&mut self, player: PlayerId) {
        if let Place::Seated(id, side) = self.players[player].place {
            self.matches.get_mut(id).drop_held_move(side, &mut self.world);
        }
        self.stop_watching(player);
        self.viewers.remove(player);
        if let Some(classroom) = &mut self.classroom {
            classroom.leave(&self.players[player].name, &mut self.world);
        }
        self.told.remove(&player);
    }

    /// A place is held only while a rematch can follow.
    pub(crate) fn hold_place_at_result(&mut self, player: PlayerId) {
        if self.series.of(player).is_some() {
            self.players.move_to(player, Place::AtResult, &self.world);
            self.world.clock.set(Timer::Result(player), self.settings.grace);
        } else {
            self.free_place(player);
        }
    }

    pub(crate) fn free_place(&mut self, player: PlayerId) {
        self.queues.leave_queue(player, &mut self.world);
        self.queues.leave_room(player);
        self.end_series(player, Some(Parting::Away));
        self.players.move_to(player, Place::Nowhere, &self.world);
    }

    /// Ends a visit, and holds nothing for the player. A live match is lost.
    pub(crate) fn dismiss(&mut self, player: PlayerId, why: Dismissal) {
        self.log_dismissal(player, &why);
        if let Place::Seated(id, side) = self.players[player].place {
            let reason = if why == Dismissal::Quit { Reason::Resigned } else { Reason::Forfeit };
            self.give_up(id, side, reason);
            // The result has told the opponent already.
            self.end_series(player, None);
        }
        if matches!(why, Dismissal::Banned | Dismissal::Removed(_)) {
            self.recent.hide_results_of(&self.players[player].name);
        }
        self.leave_table(player);
        // Once a tournament has started, the entry waits for its player to come back.
        if why.is_by_instructor()
            || self.tournaments.of(player).is_some_and(|(own, _)| !own.has_started())
        {
            self.tell_own_tournament(player, Event::Withdrawn);
        }
        if why.is_by_instructor() {
            let tournament = match &why {
                Dismissal::Removed(room) => Some(room.clone()),
                _ => None,
            };
            self.world.record(Record::SentAway(self.players[player].key, SentAway { tournament }));
        }
        self.end_challenges_of(player, Unasked::Left);
        self.set_news(player, None);
        self.note_connection_ends(player);
        if let Some(conn) = self.players.disconnect(player, &mut self.world) {
            self.world.reply(conn, Outgoing::Goodbye(why));
        }
        self.free_place(player);
    }

    /// The instructor sees a refusal in `status`, because that student may need help.
    fn log_dismissal(&mut self, player: PlayerId, why: &Dismissal) {
        let name = self.players[player].name.clone();
        let is_refusal = *why != Dismissal::Quit && !why.is_by_instructor();
        if is_refusal && let Some(address) = self.players[player].address {
            let failure = Failure { address, name: Some(name), reason: why.to_string() };
            self.recent.note_failure(failure, self.real_now());
        } else {
            info!(target: LOG, name = name.as_str(), kicked = why.is_by_instructor(), "left");
        }
    }
}
