//! A player joins, or comes back.

use tracing::info;
use ttt_protocol::{Challenge, Mark, ServerMessage};

use super::restore::asks_for_another_game;
use crate::clock::Timer;
use crate::event::{Arrival, Failure, LobbyUse};
use crate::hub::Hub;
use crate::ids::{ConnId, MatchId, PlayerId};
use crate::outgoing::{Dismissal, Notice, Outgoing};
use crate::players::Place;
use crate::records::Record;
use crate::world::LOG;

impl Hub {
    pub(crate) fn join(&mut self, conn: ConnId, arrival: Arrival) {
        match self.players.admit(&arrival, &self.settings) {
            Ok(player) => self.welcome(player, conn, &arrival),
            Err(why) => self.turn_away(conn, arrival, why),
        }
    }

    fn turn_away(&mut self, conn: ConnId, arrival: Arrival, why: Dismissal) {
        let failure =
            Failure { address: arrival.address, name: Some(arrival.name), reason: why.to_string() };
        self.recent.note_failure(failure, self.real_now());
        self.world.reply(conn, Outgoing::Goodbye(why));
    }

    /// Puts the player back where they were, or else finds them a game.
    fn welcome(&mut self, player: PlayerId, conn: ConnId, arrival: &Arrival) {
        let before = &self.players[player];
        let has_changed_request = before.address.is_some() && before.request != arrival.request;
        // After a restart the old request is known only from the match that it led to.
        let wants_another_game = has_changed_request
            || (before.address.is_none()
                && asks_for_another_game(&before.request, &arrival.request));
        let was_reachable = self.world.links.is_reachable(player);

        self.note_connection_ends(player);
        self.players.connect(player, conn, arrival, &mut self.world);
        if wants_another_game && !arrival.redial {
            self.players.note_new_request(player);
        }
        info!(target: LOG, name = self.players[player].name.as_str(), address = %arrival.address, "joined");
        self.repeat_announcements(conn);
        if arrival.past.sent_away.is_some() {
            self.world.record(Record::Readmitted(arrival.key));
        }
        self.world.clock.cancel(Timer::Result(player));
        self.queues.leave_queue(player, &mut self.world);
        if self.players[player].place == Place::InQueue {
            self.players.move_to(player, Place::Nowhere, &self.world);
        }
        self.tournaments_note_arrival(player, arrival, has_changed_request);

        if let Some(ended) = &arrival.past.ended {
            self.world
                .send(player, ServerMessage::Match(ended.snapshot(ended.side_of(arrival.key))));
        }
        let mut needs_game = false;
        // Challenges come between these two halves: after a seat is known, and before a new one is taken.
        if let Place::Seated(id, side) = self.players[player].place {
            if wants_another_game && !arrival.redial {
                self.world.notify(player, Notice::OldGameResumes);
            }
            if was_reachable {
                self.show_match_again(player, id, side);
            } else {
                self.matches.change(id).return_to_seat(side, &mut self.world);
                self.update_match(id);
            }
        } else if let Some(ended) = &arrival.past.ended
            && self.may_be_asked_to_play_again(player, ended)
        {
            self.return_to_result(player);
        } else {
            needs_game = true;
        }
        self.take_up_challenges(player, arrival.challenge.clone());
        if !needs_game {
            return;
        }
        if arrival.wants_game && self.series.of(player).is_some() {
            self.play_again(player);
        } else {
            self.find_game(player);
        }
        if arrival.past.ended.is_none() {
            self.open_list(player);
        }
    }

    fn take_up_challenges(&mut self, player: PlayerId, own: Option<Challenge>) {
        self.deliver_waiting_challenges(player);
        if let Some(wish) = own
            && let Err(why) = self.challenge(player, wish)
        {
            self.world.tell(player, Outgoing::Refusal(why));
        }
        // The client may remember some that have ended while it was away.
        if self.players[player].lobby != LobbyUse::None {
            self.challenges.show(player, &mut self.world);
        }
    }

    /// Only the connection is new, so nobody else needs to know.
    fn show_match_again(&mut self, player: PlayerId, id: MatchId, side: Mark) {
        let snapshot = self.matches.change(id).snapshot(Some(side), &self.world);
        self.world.send(player, ServerMessage::Match(snapshot));
    }
}
