//! Finds each player an opponent, and settles the terms of their game.

use rand::RngExt;
use ttt_protocol::{
    First, Game, Kind, Mark, Name, Opponent, Reason, Request, ServerMessage, Shape,
};

use super::state::deadlines::Timer;
use super::state::players::{Activity, PlayerId};
use super::{Hub, millis};
use crate::dismissal::Dismissal;
use crate::record::{MatchRecord, RematchFirst, SeatRecord};

/// A game's options, from the side of the player who set them.
struct Terms {
    shape: Shape,
    mark: Mark,
    /// `None` is drawn, and then alternates.
    first: Option<First>,
    room: Option<Name>,
}

impl Hub {
    /// Gives an idle player the game that they asked for, or has them wait for it.
    pub(super) fn seek(&mut self, id: PlayerId) {
        let request = self.players[id].request.clone();
        if let Some(tournament) = self.tournament_asked_by(id) {
            self.leave_room(id);
            return self.step_in(id, tournament);
        }
        if self.players[id].room.as_ref().map(Name::folded) != request.room().map(Name::folded) {
            self.leave_room(id);
        }
        match &request.opponent {
            Opponent::Ai => self.seat_against_ai(id),
            Opponent::Room(word) => self.seek_in_room(id, word),
            Opponent::Anyone | Opponent::Human => self.seek_in_queue(id, &request),
        }
    }

    fn seek_in_queue(&mut self, id: PlayerId, request: &Request) {
        let shape = request.shape();
        if let Some(waiting) = self.lobby.pair_or_queue(shape, id) {
            return self.seat(
                waiting,
                Some(id),
                Terms { shape, mark: Mark::X, first: None, room: None },
            );
        }
        let fill_after = (request.opponent == Opponent::Anyone).then_some(self.settings.fill_after);
        if let Some(length) = fill_after {
            self.deadlines.set(Timer::Fill(id), length);
        }
        self.begin_waiting(id);
        self.send(
            id,
            ServerMessage::Waiting {
                whom: "another player".into(),
                ai_in_ms: fill_after.map(millis),
            },
        );
    }

    fn seek_in_room(&mut self, id: PlayerId, word: &Name) {
        if self.players[id].room.is_none() {
            if self.lobby.room(word).len() == 2 {
                return self.expel(id, Reason::Resigned, Dismissal::RoomFull);
            }
            self.enter_room(id, word);
        }
        self.begin_waiting(id);
        match *self.lobby.room(word) {
            [host, guest]
                if [host, guest].map(|id| self.players[id].activity) == [Activity::Waiting; 2] =>
            {
                let (hosts, guests) = (&self.players[host].request, &self.players[guest].request);
                let terms = Terms {
                    shape: hosts.shape(),
                    mark: hosts.mark.or(guests.mark.map(Mark::other)).unwrap_or(Mark::X),
                    first: hosts.first.or(guests.first.map(seen_from_across)),
                    room: Some(word.clone()),
                };
                self.seat(host, Some(guest), terms);
            }
            _ => self.tell_waiting(id, format!("the other player in room {word}")),
        }
    }

    pub(super) fn begin_waiting(&mut self, id: PlayerId) {
        self.players[id].activity = Activity::Waiting;
        self.players[id].waiting_since = self.deadlines.now();
    }

    pub(super) fn tell_waiting(&mut self, id: PlayerId, whom: String) {
        self.send(id, ServerMessage::Waiting { whom: whom.into(), ai_in_ms: None });
    }

    pub(super) fn enter_room(&mut self, id: PlayerId, word: &Name) {
        self.lobby.enter_room(word, id);
        self.players[id].room = Some(word.clone());
    }

    pub(super) fn leave_room(&mut self, id: PlayerId) {
        if let Some(word) = self.players[id].room.take() {
            self.lobby.leave_room(&word, id);
        }
    }

    pub(super) fn seat_against_ai(&mut self, id: PlayerId) {
        let request = &self.players[id].request;
        let (mark, first) = (request.mark.unwrap_or(Mark::X), request.first.or(Some(First::Me)));
        self.seat(id, None, Terms { shape: request.shape(), mark, first, room: None });
    }

    /// Starts a first game on the host's terms. With no guest, the AI plays.
    fn seat(&mut self, host: PlayerId, guest: Option<PlayerId>, terms: Terms) {
        self.withdraw(host);
        self.mention_overruled_options(host, &terms, terms.mark, terms.first);
        let guest_seat = match guest {
            Some(guest) => {
                self.mention_overruled_options(
                    guest,
                    &terms,
                    terms.mark.other(),
                    terms.first.map(seen_from_across),
                );
                self.players[guest].seat()
            }
            None => {
                let level = self.players[host].request.level;
                SeatRecord { name: Name::of_ai(level), kind: Kind::Ai(level), key: None, wins: 0 }
            }
        };
        let mut seats = [self.players[host].seat(), guest_seat];
        if terms.mark == Mark::O {
            seats.reverse();
        }
        let (first, rematch_first) = match terms.first {
            Some(First::Me) => (terms.mark, RematchFirst::Same),
            Some(First::Opponent) => (terms.mark.other(), RematchFirst::Same),
            Some(First::Random) => (self.draw_mark(), RematchFirst::Drawn),
            None => (self.draw_mark(), RematchFirst::Other),
        };
        let game = Game::new(terms.shape, first);
        let id = self.new_match_id();
        self.start(MatchRecord {
            id,
            seats,
            ties: 0,
            game,
            ending: None,
            rematch_first,
            room: terms.room,
            tournament: None,
        });
    }

    fn mention_overruled_options(
        &mut self,
        id: PlayerId,
        terms: &Terms,
        mark: Mark,
        first: Option<First>,
    ) {
        let asked = &self.players[id].request;
        let overruled = [
            (asked.shape.is_some_and(|shape| shape != terms.shape), "board"),
            (asked.mark.is_some_and(|asked| asked != mark), "mark"),
            (asked.first.is_some() && asked.first != first, "first move"),
        ];
        let overruled: Vec<_> =
            overruled.into_iter().filter_map(|(is, what)| is.then_some(what)).collect();
        if !overruled.is_empty() {
            let why = match terms.room {
                Some(_) => "whoever enters a room first sets its options",
                None => "between strangers the server decides",
            };
            self.notify(
                id,
                format!("Your choice of {} could not be followed: {why}.", overruled.join(" and ")),
            );
        }
    }

    pub(super) fn draw_mark(&mut self) -> Mark {
        if self.rng.random() { Mark::X } else { Mark::O }
    }
}

fn seen_from_across(first: First) -> First {
    match first {
        First::Me => First::Opponent,
        First::Opponent => First::Me,
        First::Random => First::Random,
    }
}
