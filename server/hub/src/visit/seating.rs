//! A player finds an opponent, and the two are seated.

use ttt_protocol::{Mark, Name, Opponent};

use crate::hub::Hub;
use crate::ids::PlayerId;
use crate::matches::{Match, Sides};
use crate::outgoing::{Dismissal, Notice, Wait};
use crate::players::Place;
use crate::queues::Pair;
use crate::records::{MatchRecord, Record};
use crate::terms;

impl Hub {
    /// Gives the player the game that they ask for, or makes them wait for it.
    pub(crate) fn find_game(&mut self, player: PlayerId) {
        if !self.world.links.is_connected(player) || self.players[player].is_seated() {
            return;
        }
        self.queues.leave_queue(player, &mut self.world);
        self.series.withdraw_offer(player, &mut self.world);
        if self.tournaments_take_player(player) {
            return;
        }
        let request = self.players[player].request.clone();
        if let Some(room) = request.room() {
            return self.wait_in_room(player, room);
        }
        self.queues.leave_room(player);
        if request.opponent == Opponent::Ai {
            return self.seat_pair(Pair { host: player, guest: None });
        }
        self.players.move_to(player, Place::InQueue, &self.world);
        let fill_after = if request.opponent == Opponent::Anyone {
            Some(self.settings.fill_after)
        } else {
            None
        };
        if let Some(pair) =
            self.queues.join_queue(player, request.shape(), fill_after, &mut self.world)
        {
            self.seat_pair(pair);
        }
    }

    fn wait_in_room(&mut self, player: PlayerId, room: &Name) {
        if !self.queues.enter_room(player, room) {
            return self.find_room_full(player, room);
        }
        self.players.move_to(player, Place::InRoom, &self.world);
        let is_waiting = |member| self.players[member].place == Place::InRoom;
        match *self.queues.members(room) {
            [host, guest] if is_waiting(host) && is_waiting(guest) => {
                self.seat_pair(Pair { host, guest: Some(guest) })
            }
            _ => self.world.tell_waiting(player, Wait::Room(room.clone())),
        }
    }

    /// A client that reconnects by itself made no mistake. Its room was a tournament's, and may be again.
    fn find_room_full(&mut self, player: PlayerId, room: &Name) {
        if self.players[player].has_redialled {
            self.world.notify(player, Notice::RoomFull(room.clone()));
            self.wait_for_reopening(player, room);
        } else {
            self.dismiss(player, Dismissal::RoomFull);
        }
    }

    /// A room holds only two, so the class of a cancelled tournament cannot be sent there.
    pub(crate) fn wait_for_reopening(&mut self, player: PlayerId, room: &Name) {
        self.leave_casual_play(player);
        self.players.move_to(player, Place::AtCancelled, &self.world);
        self.world.tell_waiting(player, Wait::Reopening(room.clone()));
    }

    /// The one door to a game outside a tournament, however its players have met.
    pub(crate) fn seat_pair(&mut self, pair: Pair) {
        let host = &self.players[pair.host];
        let guest = pair.guest.map(|guest| &self.players[guest]);
        let series = self.series.of(pair.host);
        let is_rematch = series.is_some_and(|series| series.opponent_of(pair.host) == pair.guest);
        let last = series.map(|series| series.last());
        let record = terms::new_match(self.matches.new_id(), host, guest, last, &mut self.rng);
        if is_rematch {
            self.series.take(pair.host, &mut self.world);
        }
        let mut players = [Some(pair.host), pair.guest];
        for player in players.into_iter().flatten() {
            let has_new_request = self.players.take_new_request(player);
            if (has_new_request || !is_rematch)
                && let Some(notice) =
                    terms::unmet_wishes(&self.players[player], &self.players[pair.host], &record)
            {
                self.world.notify(player, notice);
            }
        }
        if record.host == Mark::O {
            players.reverse();
        }
        self.start_match(record, players);
    }

    pub(crate) fn start_match(&mut self, record: MatchRecord, players: Sides) {
        let id = record.id;
        for side in Mark::BOTH {
            if let Some(player) = players[side] {
                self.queues.leave_queue(player, &mut self.world);
                self.walk_out_of_series(player);
                self.players.move_to(player, Place::Seated(id, side), &self.world);
            }
        }
        self.world.record(Record::Started(Box::new(record.clone())));
        self.add_match(record, players);
        self.update_match(id);
    }

    /// Sets up the clocks of a match that is new, or that a restart has brought back.
    pub(crate) fn add_match(&mut self, record: MatchRecord, players: Sides) {
        let is_against_ai = players.contains(&None);
        let move_time = if is_against_ai { None } else { self.settings.move_time };
        let mut new = Match::new(record, players, move_time, self.settings.grace);
        self.tournaments_set_rules(&mut new);
        self.matches.add(new, &mut self.world);
        for player in players.into_iter().flatten() {
            self.tournaments_note_seat(player);
        }
    }
}
