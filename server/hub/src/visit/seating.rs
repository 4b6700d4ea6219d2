//! A player finds an opponent, and the two are seated.

use ttt_protocol::{Mark, Name, Opponent, Request};

use crate::hub::Hub;
use crate::ids::PlayerId;
use crate::matches::{Match, Sides};
use crate::outgoing::{Dismissal, Wait};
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
        if !self.players[player].wants_game {
            self.wait_for_nothing(player);
        } else if let Some(room) = request.room() {
            self.wait_in_room(player, room);
        } else if request.opponent == Opponent::Ai {
            self.queues.leave_room(player);
            self.seat_pair(Pair::requested(player, None));
        } else if !self.take_offer(player) {
            self.wait_for_stranger(player, &request);
        }
    }

    fn wait_for_stranger(&mut self, player: PlayerId, request: &Request) {
        self.queues.leave_room(player);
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
            if !self.tournaments_keep_waiting(player, room) {
                self.dismiss(player, Dismissal::RoomFull);
            }
            return;
        }
        self.players.move_to(player, Place::InRoom, &self.world);
        let is_waiting = |member| self.players[member].place == Place::InRoom;
        match *self.queues.members(room) {
            [host, guest] if is_waiting(host) && is_waiting(guest) => {
                self.seat_pair(Pair::requested(host, Some(guest)))
            }
            _ => self.world.tell_waiting(player, Wait::Room(room.clone())),
        }
    }

    /// The one door to a game outside a tournament, however its players have met.
    pub(crate) fn seat_pair(&mut self, pair: Pair) {
        let mut players = [Some(pair.host), pair.guest];
        if pair.agreed.is_some() {
            for player in players.into_iter().flatten() {
                self.free_for_another_game(player);
            }
        }
        let host = &self.players[pair.host];
        let guest = pair.guest.map(|guest| &self.players[guest]);
        let series = self.series.of(pair.host);
        let is_rematch = series.is_some_and(|series| series.opponent_of(pair.host) == pair.guest);
        let last = match series {
            Some(series) if is_rematch => Some(series.last()),
            _ => guest.and_then(|guest| terms::last_game_between(host, guest)),
        };
        let id = self.matches.new_id();
        let record = terms::new_match(id, host, guest, pair.agreed, last, &mut self.rng);
        if is_rematch {
            self.series.take(pair.host, &mut self.world);
        }
        for player in players.into_iter().flatten() {
            let has_new_request = self.players.take_new_request(player);
            if pair.agreed.is_none()
                && (has_new_request || !is_rematch)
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

    /// Takes the player from whatever they were doing. That is never a game against a person.
    fn free_for_another_game(&mut self, player: PlayerId) {
        self.tournaments_let_go(player);
        self.call_off_game(player);
        self.queues.leave_room(player);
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
