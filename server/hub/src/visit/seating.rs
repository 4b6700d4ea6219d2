//! A player finds an opponent, and the two are seated.

use ttt_protocol::{Mark, Name, Opponent, Request};

use crate::hub::Hub;
use crate::ids::{MatchId, PlayerId};
use crate::matches::{Match, Sides};
use crate::outgoing::{Dismissal, Notice, Parting};
use crate::players::Place;
use crate::queues::{Meeting, Pair};
use crate::records::{Intent, MatchRecord, Record};
use crate::terms::{self, Guest};

impl Hub {
    /// Gives the player the game that they ask for, or makes them wait for it.
    pub(crate) fn find_game(&mut self, player: PlayerId) {
        if !self.world.links.is_connected(player) || self.players[player].is_seated() {
            return;
        }
        self.queues.leave_queue(player, &mut self.world);
        self.withdraw_rematch(player);
        if self.wait_for_tournament(player) {
            return;
        }
        let Intent { request, wants_game, .. } = self.players[player].intent.clone();
        if !wants_game {
            self.queues.leave_room(player);
            self.end_series(player, Some(Parting::Lobby));
            self.players.move_to(player, Place::InLobby, &self.world);
        } else if let Some(room) = request.room() {
            self.wait_in_room(player, room);
        } else if request.opponent == Opponent::Ai {
            self.queues.leave_room(player);
            self.seat_pair(Pair::requested(player, None), Meeting::AsAsked);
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
            self.seat_pair(pair, Meeting::AsAsked);
        }
    }

    fn wait_in_room(&mut self, player: PlayerId, room: &Name) {
        if !self.queues.enter_room(player, room) {
            // A client that redials made no mistake: its room was a tournament's, and may be again.
            if self.players[player].has_redialled {
                self.world.notify(player, Notice::RoomFull(room.clone()));
                return self.wait_apart(player, Place::AtCancelled);
            }
            return self.dismiss(player, Dismissal::RoomFull);
        }
        self.players.move_to(player, Place::InRoom, &self.world);
        let is_waiting = |member| self.players[member].place == Place::InRoom;
        if let [host, guest] = *self.queues.members(room)
            && is_waiting(host)
            && is_waiting(guest)
        {
            self.seat_pair(Pair::requested(host, Some(guest)), Meeting::AsAsked);
        }
    }

    pub(crate) fn seat_pair(&mut self, pair: Pair, meeting: Meeting) {
        self.seat(pair, meeting, None);
    }

    /// The one door to a game outside a tournament, however its players have met. An empty seat goes
    /// to the `recorded` AI of this name, or else to the server's own.
    pub(crate) fn seat(
        &mut self,
        pair: Pair,
        meeting: Meeting,
        recorded: Option<&Name>,
    ) -> MatchId {
        let mut players = [Some(pair.host), pair.guest];
        if pair.agreed.is_some() {
            for player in players.into_iter().flatten() {
                // This takes them from whatever they were doing, which is never a game against a person.
                self.leave_table(player);
                self.step_aside(player);
                self.call_off_game(player);
                self.queues.leave_room(player);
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
        let id = MatchId(self.matches.last_id().0 + 1);
        let guest = match (guest, recorded) {
            (Some(player), _) => Guest::Player(player),
            (None, Some(name)) => Guest::RecordedAi(name),
            (None, None) => Guest::Ai,
        };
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
        self.start_match(record, players, meeting);
        id
    }

    pub(crate) fn start_match(&mut self, record: MatchRecord, players: Sides, meeting: Meeting) {
        let id = record.id;
        let people = Mark::BOTH.into_iter().filter_map(|side| Some((side, players[side]?)));
        for (_, player) in people.clone() {
            self.queues.leave_queue(player, &mut self.world);
            self.end_series(player, Some(Parting::AnotherGame));
        }
        for (side, player) in people {
            self.players.move_to(player, Place::Seated(id, side), &self.world);
            self.set_news(player, meeting.cause(&record, side).map(Notice::Began));
            self.tell(player);
        }
        self.world.record(Record::Started(Box::new(record.clone())));
        self.add_match(record, players);
        self.update_match(id);
    }

    /// Sets up the clocks of a match that is new, or that a restart has brought back.
    pub(crate) fn add_match(&mut self, record: MatchRecord, players: Sides) {
        let is_against_ai = players.contains(&None);
        let move_time = if is_against_ai { None } else { self.settings.move_time };
        let tournament = record.tournament.map(|id| &self.tournaments[id]);
        let mut new = Match::new(record, players, move_time, self.settings.grace);
        if let Some(tournament) = tournament {
            new.follow_rules_of(tournament.record());
            new.set_tournament_waits(tournament.is_waiting());
            new.set_pace(tournament.pace());
        }
        for side in Mark::BOTH.into_iter().filter(|&side| players[side].is_none()) {
            let name = &new.record().seats[side].name;
            let recording = match tournament {
                Some(tournament) => tournament.recording_of(name),
                None => self.recorded_ai_named(name).map(|ai| &ai.recording),
            };
            if let Some(recording) = recording {
                new.set_recording(side, recording.clone());
            }
        }
        self.matches.add(new, &mut self.world);
        for player in players.into_iter().flatten() {
            self.limit_game_in_the_way(player);
        }
    }
}
