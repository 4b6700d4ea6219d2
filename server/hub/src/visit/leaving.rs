//! A player's link fails, or their visit ends.

use std::time::Duration;

use tracing::info;
use ttt_protocol::Reason;

use crate::clock::Timer;
use crate::event::Failure;
use crate::hub::Hub;
use crate::ids::PlayerId;
use crate::outgoing::{Dismissal, Notice, Outgoing};
use crate::players::Place;
use crate::records::{Record, SentAway};
use crate::world::LOG;

impl Hub {
    /// When Wi-Fi drops, a link goes quiet long before it is given up.
    pub(crate) fn note_quiet_link(&mut self, player: PlayerId, silence: Duration) {
        if let Place::Seated(id, side) = self.players[player].place {
            let since = self.now().saturating_sub(silence);
            self.matches.change(id).note_silence(side, since);
        }
        let clock_was_shown = self.is_clock_shown_to(player);
        self.world.links.note_quiet(player);
        self.update_clocks_of(player, clock_was_shown);
    }

    pub(crate) fn note_working_link(&mut self, player: PlayerId) {
        let clock_was_shown = self.is_clock_shown_to(player);
        self.world.links.note_heard(player);
        self.update_clocks_of(player, clock_was_shown);
    }

    fn is_clock_shown_to(&self, player: PlayerId) -> bool {
        let Place::Seated(id, _) = self.players[player].place else { return false };
        self.matches.get(id).is_some_and(|live| live.move_clock_counts(&self.world))
    }

    /// Only the move's clock is on the screens, so only a change to that needs a new snapshot.
    fn update_clocks_of(&mut self, player: PlayerId, clock_was_shown: bool) {
        self.tournaments_note_link(player);
        let Place::Seated(id, _) = self.players[player].place else { return };
        let now = self.now();
        self.matches.change(id).update_clocks(now, &mut self.world);
        if self.is_clock_shown_to(player) != clock_was_shown {
            self.update_match(id);
        }
    }

    /// The link has dropped, but the player has not quit, so their place is held.
    pub(crate) fn lose_link(&mut self, player: PlayerId) {
        self.note_connection_ends(player);
        self.players.disconnect(player, &mut self.world);
        info!(target: LOG, name = self.players[player].name.as_str(), "disconnected");
        self.tournaments_note_absence(player);
        if let Place::Seated(id, side) = self.players[player].place {
            self.matches.change(id).hold_seat(side, &mut self.world);
            self.update_match(id);
            return;
        }
        self.queues.leave_queue(player, &mut self.world);
        self.series.withdraw_offer(player, &mut self.world);
        self.hold_place_at_result(player);
    }

    /// Drops what belongs to the connection. Its client makes its challenge again when it is back.
    pub(crate) fn note_connection_ends(&mut self, player: PlayerId) {
        if let Place::Seated(id, side) = self.players[player].place {
            self.matches.change(id).drop_held_move(side, &mut self.world);
        }
        self.stop_watching(player);
        self.viewers.remove(player);
        self.take_challenge_back(player);
        self.challenges.hold_for(player);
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
        self.walk_out_of_series(player);
        self.players.move_to(player, Place::Nowhere, &self.world);
    }

    /// Takes a player who stays on the server out of any queue, room and series.
    pub(crate) fn leave_casual_play(&mut self, player: PlayerId) {
        self.queues.leave_queue(player, &mut self.world);
        self.queues.leave_room(player);
        self.end_series(player);
    }

    /// Ends a visit, and holds nothing for the player. A live match is lost.
    pub(crate) fn dismiss(&mut self, player: PlayerId, why: Dismissal) {
        self.log_dismissal(player, &why);
        if let Place::Seated(id, side) = self.players[player].place {
            let reason = if why == Dismissal::Quit { Reason::Resigned } else { Reason::Forfeit };
            self.give_up(id, side, reason);
            // The result has told the opponent already.
            self.end_series(player);
        }
        if matches!(why, Dismissal::Banned | Dismissal::Removed(_)) {
            self.recent.hide_results_of(&self.players[player].name);
        }
        self.tournaments_note_departure(player, &why);
        if why.is_by_instructor() {
            let tournament = match &why {
                Dismissal::Removed(room) => Some(room.clone()),
                _ => None,
            };
            self.world.record(Record::SentAway(self.players[player].key, SentAway { tournament }));
        }
        for pending in self.challenges.concerning(player) {
            let name = self.players[player].name.clone();
            if pending.from != player {
                self.end_challenge(&pending, Notice::OpponentLeft { name, had_offer: false });
            }
        }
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
