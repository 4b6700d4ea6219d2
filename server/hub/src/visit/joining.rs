//! A player joins, or comes back.

use tracing::info;
use ttt_protocol::{Challenge, Request, ServerMessage};

use super::lapsing::LOOK_EVERY;
use crate::clock::Timer;
use crate::event::{Arrival, Failure};
use crate::hub::Hub;
use crate::ids::{ConnId, PlayerId};
use crate::outgoing::{Dismissal, Notice, Outgoing};
use crate::players::Place;
use crate::presence::Presence;
use crate::records::{Intent, Record};
use crate::world::LOG;

impl Hub {
    pub(crate) fn join(&mut self, conn: ConnId, arrival: Arrival) {
        if arrival.is_working && self.classroom.is_none() {
            return self.turn_away(conn, arrival, Dismissal::NoLesson);
        }
        match self.players.admit(&arrival, &self.settings, self.world.date()) {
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

    /// A client that redials repeats its last wish, which the hub may have refused or ended since.
    fn intent_on_arrival(&self, id: PlayerId, arrival: &Arrival) -> Intent {
        let player = &self.players[id];
        let known = player.intent.clone();
        // An earlier schema did not store it.
        let is_guess = player.address.is_none() && known.request == Request::default();
        let is_engaged = self.world.links.is_connected(id)
            || player.is_seated()
            || self.tournaments.of(id).is_some();
        let is_repeated = known.request == arrival.request;
        if !arrival.redial {
            Intent { request: arrival.request.clone(), wants_game: arrival.wants_game, ..known }
        } else if is_engaged && (is_repeated || !is_guess) {
            known
        } else {
            let wants_game = arrival.wants_game && (known.wants_game || !is_repeated);
            Intent { request: arrival.request.clone(), wants_game, ..known }
        }
    }

    /// Puts the player back where they were, or else finds them a game.
    fn welcome(&mut self, player: PlayerId, conn: ConnId, arrival: &Arrival) {
        let has_new_request =
            !arrival.redial && self.players[player].intent.request != arrival.request;
        let was_waiting = matches!(self.players[player].place, Place::InQueue | Place::InRoom);
        let was_here = self.world.links.presence(player) == Presence::Here;

        self.note_connection_ends(player);
        self.players.connect(
            player,
            conn,
            arrival,
            self.intent_on_arrival(player, arrival),
            &mut self.world,
        );
        if let Some(classroom) = self.classroom.as_mut().filter(|_| arrival.is_working) {
            classroom.arrive(&self.players[player].name, conn, &mut self.world);
        }
        self.world.real_clock.set_once(Timer::Lapse, LOOK_EVERY);
        self.challenges.update_clock(player, &mut self.world);
        if has_new_request {
            self.players.note_new_request(player);
        }
        info!(target: LOG, name = self.players[player].name.as_str(), address = %arrival.address, "joined");
        if arrival.past.sent_away.is_some() {
            self.world.record(Record::Readmitted(arrival.key));
        }
        self.world.clock.cancel(Timer::Result(player));
        self.queues.leave_queue(player, &mut self.world);
        if matches!(self.players[player].place, Place::InQueue | Place::AtTable) {
            self.players.move_to(player, Place::Nowhere, &self.world);
        }
        self.note_arrival_in_tournament(player, arrival, has_new_request);
        self.look_for_missed_table(player, arrival);

        if let Some(ended) = &arrival.past.ended {
            self.world
                .send(player, ServerMessage::Match(ended.snapshot(ended.side_of(arrival.key))));
        }
        let mut needs_game = false;
        // Challenges come between these two halves: after a seat is known, and before a new one is taken.
        if let Place::Seated(id, side) = self.players[player].place {
            self.tell(player);
            if has_new_request {
                self.world.notify(player, Notice::OldGameResumes);
            }
            if was_here {
                // Only the connection is new, so nobody else needs to know.
                let snapshot = self.matches.get_mut(id).snapshot(Some(side), &self.world);
                self.world.send(player, ServerMessage::Match(snapshot));
            } else {
                self.update_match(id);
            }
        } else if let Some(ended) = &arrival.past.ended
            && self.may_be_asked_to_play_again(player, ended)
        {
            self.players.move_to(player, Place::AtResult, &self.world);
            self.withdraw_rematch(player);
        } else {
            needs_game = true;
        }
        self.deliver_waiting_challenges(player);
        // The hub keeps a challenge, so one that is out, or has been accepted, is not made again.
        let challenged = self.challenges.sent_by(player).map(|own| &own.to_name);
        let opponent = self.opponent_in_game(player).map(|opponent| &self.players[opponent].name);
        let is_out = |wish: &Challenge| {
            challenged.or(opponent).is_some_and(|name| name.folded() == wish.to.folded())
        };
        if let Some(wish) =
            arrival.challenge.clone().filter(|wish| !arrival.redial && !is_out(wish))
            && let Err(why) = self.challenge(player, wish)
        {
            self.world.tell(player, Outgoing::Refusal(why));
        }
        if !needs_game {
            return;
        }
        // A client that leaves its last match out has asked to play again, unless it was past that.
        let has_asked_again =
            arrival.wants_game && self.series.of(player).is_some() && !was_waiting;
        let offer_stands = arrival.redial && self.series.has_offered(player);
        if !offer_stands {
            if has_asked_again {
                self.play_again(player);
            } else {
                self.find_game(player);
            }
        }
        if arrival.past.ended.is_none() {
            self.open_list(player);
        }
    }
}
